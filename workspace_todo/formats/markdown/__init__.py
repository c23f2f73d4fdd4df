"""Markdown lists of boxes, with ai-todo's layout and Obsidian's emoji. Begin at `reader` or `writer`."""
