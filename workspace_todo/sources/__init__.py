"""Where a repo keeps its tasks: a file for each kind of source, which says how it is found, read and edited."""
