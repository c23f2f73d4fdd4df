"""What has become of a repo's tasks on its other branches and in its worktrees. Nothing here writes to a repo.

Start at `remembered.py`, which answers from the cache, and asks `survey.py` only after a change.
"""
