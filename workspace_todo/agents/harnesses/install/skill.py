"""The working habits as an Agent Skill, which costs a model one line until it is needed."""

import os

from workspace_todo.agents.harnesses.install.agents_md import HABITS
from workspace_todo.agents.harnesses.install.shim_files import SIGNATURE, OwnFile


def skill_file(folder: str) -> OwnFile:
    text = skill_text(f"{SIGNATURE}; `wtodo uninstall skill` removes it.")
    return OwnFile(os.path.join(folder, "skills", "wtodo", "SKILL.md"), text)


def skill_text(origin: str) -> str:
    """`origin` is a sentence for whoever opens the file."""
    return f"""---
name: wtodo
description: Track tasks across repos with the wtodo command. Use it to plan work of several steps, to find, add or
  finish a task in a TODO.md, or to learn where work stands at the start of a session or after compaction.
---

<!-- {origin} -->

# Tasks (wtodo)

{HABITS}
- `wtodo next` picks a ready task, `wtodo list` and `wtodo search WORDS` find others, and `wtodo --help` has the rest.
"""
