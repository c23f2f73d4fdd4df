"""Answers as terminal text, plain lines, JSON, Markdown and HTML."""
