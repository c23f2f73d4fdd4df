"""What other branches and worktrees say of the tasks here. `branches.py` answers, and `joining.py` pairs the tasks."""
