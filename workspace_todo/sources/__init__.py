"""Where a repo keeps its tasks: finding its sources, reading them, and caching what they hold."""
