"""A file for each command, loaded on demand."""
