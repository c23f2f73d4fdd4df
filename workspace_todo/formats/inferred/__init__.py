"""Markdown and plain text with no box, whose tasks are rows, headings, bullets or lines. Begin at `reader`."""
