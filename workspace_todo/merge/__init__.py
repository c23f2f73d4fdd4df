"""The three-way merge of a TODO file, task by task. `files.merge_files` is the way in."""
