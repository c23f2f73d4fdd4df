"""Files in which a heading is a task, and what follows it is its description.

Each heading is read (`title`, `fields`) and weighed by itself (`evidence`), and then siblings `vote`. What wtodo writes
on a task can only add to the evidence for it, so that an edit does not change which of the others are tasks.
"""
