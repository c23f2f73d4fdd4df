"""`show`: `view.py` chooses between the answer for a repo and the one for a task."""
