"""A file for each kind of source, which says how it is found, read and edited. `registry.py` lists them."""
