"""Locks, atomic writes, the journal and the cache."""
