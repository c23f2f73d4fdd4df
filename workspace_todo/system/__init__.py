"""What wtodo needs of the machine: git, files, text and the clock. Nothing here knows what a task is."""
