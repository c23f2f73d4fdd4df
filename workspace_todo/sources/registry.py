"""The kinds of source. Each is imported only when a repo has one, or is searched."""

import sys

from workspace_todo.sources.source import Source

# Where two kinds find one file, the first keeps it.
KINDS = {
    "ai-todo": "workspace_todo.sources.aitodo.AiTodoFile",
    "kiro": "workspace_todo.sources.kiro.KiroPlan",
    "openspec": "workspace_todo.sources.openspec.OpenSpecPlan",
    "spec-kit": "workspace_todo.sources.speckit.SpecKitPlan",
    "backlog": "workspace_todo.sources.backlog.BacklogFolder",
    "beads": "workspace_todo.sources.beads.BeadsExport",
    "taskmaster": "workspace_todo.sources.taskmaster.TaskmasterFile",
    "todo": "workspace_todo.sources.todo.TodoFile",
    "done.txt": "workspace_todo.sources.donetxt.DoneTxt",
    "roadmap": "workspace_todo.sources.roadmap.Roadmap",
    "readme": "workspace_todo.sources.readme.Readme",
}


def kind_named(kind: str) -> type[Source]:
    module, _, name = KINDS[kind].rpartition(".")
    if module not in sys.modules:
        __import__(module)
    found: type[Source] = getattr(sys.modules[module], name)
    return found
