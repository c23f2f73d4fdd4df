"""The formats in which people write tasks, each with its reader beside its writer. These are pure functions over text.

A new format is a folder here and a line in `registry`. Its reader makes an `Item` of each task, and hands them to
`core.assembly`. Its writer is a `TaskWriter`, which the `Form` of those items names.
"""
