"""Pure functions over the text of a TODO file: scan, dialects, splice, three-way merge."""
