"""Editing a task in the form in which it is written. What a form cannot hold is refused, with the reason."""
