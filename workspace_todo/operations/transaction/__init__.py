"""The one way that task files are written: the transaction, undo and tamper baselines."""
