"""What all views share: the page, its two ways of being shown, and how a task and a repo appear."""
