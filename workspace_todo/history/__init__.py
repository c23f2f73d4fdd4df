"""Who did what to which task, and when.

There are two kinds of evidence. The event log says what wtodo did. The commits of a repo's sources, and their
uncommitted edits, show every change, but not always who made it or when. `reading.py` runs the steps that join the two:

1. The log gives the *logged* entries. `repo_history.py` gives the *observed* ones: a listing finds the commits, and
   `comparing.py` compares the versions.
2. `identity.py` sorts all entries by task, although a task's ref and title change.
3. `matching.py` drops each observed entry that a logged one explains.
4. `timeline.py` puts the rest in order.
"""
