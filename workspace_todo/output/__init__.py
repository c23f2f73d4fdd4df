"""Each command's answer, as a view: its JSON and its page, together in the file that has the command's name.

`changes.py` answers every command that changes tasks. A long answer has a folder, which starts at `view.py`.
`common/` holds what the views share.
"""
