"""A board of Obsidian's Kanban plugin."""
