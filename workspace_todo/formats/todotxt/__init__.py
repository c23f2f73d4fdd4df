"""The todo.txt format."""
