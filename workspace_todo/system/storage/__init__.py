"""The gate to our own files, locks, atomic writes, the journal and the cache."""
