"""The files and folders that only keep track of tasks. A change in one is no work on the repo."""

ARCHIVE_NAME = "TODO-archive.md"
# The first that exists is the one ai-todo uses. Making the new one beside the old would block its migration.
AI_TODO_FOLDERS = (".ai-todo", ".todo.ai")
BOOKKEEPING_NAMES = (".wtodo", ARCHIVE_NAME, *AI_TODO_FOLDERS)
COMMIT_PREFIX = "wtodo: "
"""Starts the subject of each commit that wtodo makes."""
