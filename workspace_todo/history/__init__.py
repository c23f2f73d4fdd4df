"""Who did what to which task, and when.

There are two kinds of evidence. The event log says what wtodo did. A file's commits, and its uncommitted edits, show
every change, but not always who made it or when. `reading.py` runs the steps that join the two:

1. The log gives the *logged* entries. `file_history.py` compares a file's versions, which gives the *observed* ones.
2. `identity.py` sorts all entries by task, although a task's ref and title change.
3. `matching.py` drops each observed entry that a logged one explains.
4. `timeline.py` puts the rest in order.
"""
