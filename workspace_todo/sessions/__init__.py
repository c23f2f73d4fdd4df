"""What is kept of each session: its hooks' state and its checkpoints."""
