"""What to do next: the ready tasks, best first."""
