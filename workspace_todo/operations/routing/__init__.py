"""Which repo a task belongs to. A wrong guess is worse than none."""
