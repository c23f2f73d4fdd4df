"""All tasks at one moment: refs, queries, claims and dependencies."""
