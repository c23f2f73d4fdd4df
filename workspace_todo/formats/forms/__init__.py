"""The ways that people write tasks beyond a list of boxes: how each is read, and how it is edited.

Like `todofile`, on which it builds, it has only pure functions over lines.
"""
