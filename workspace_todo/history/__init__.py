"""Who did what to which task, and when: the event log joined with each file's git history."""
