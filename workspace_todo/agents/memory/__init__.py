"""What an agent needs to resume: the brief, checkpoints and the session checklist."""
