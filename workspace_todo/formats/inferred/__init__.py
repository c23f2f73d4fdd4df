"""Markdown and plain text with no box, where rows, headings, bullets or lines are taken for tasks. Begin at `reader`."""
