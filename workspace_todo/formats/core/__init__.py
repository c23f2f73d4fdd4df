"""What all formats share: a file's tasks as a document, a draft of its edits, and what a task's words say.

Nothing here asks which format it holds. What differs is an attribute of a `Form`, or a method of a `TaskWriter`.
"""
