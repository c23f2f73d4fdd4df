"""The read-only copy of a repo's issues and pull requests: fetching it from a forge, and keeping it."""
