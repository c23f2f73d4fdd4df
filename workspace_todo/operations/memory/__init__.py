"""What changes a session's memory: saving a checkpoint, writing and promoting the checklist, and forgetting."""
