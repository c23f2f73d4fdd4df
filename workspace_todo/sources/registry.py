"""The kinds of source. Each is imported only when a repo has one, or is searched."""

from importlib import import_module

from workspace_todo.sources.source import Source

# Where two kinds find one file, the first keeps it.
KINDS = {
    "ai-todo": "workspace_todo.sources.kinds.aitodo.AiTodoFile",
    "kiro": "workspace_todo.sources.kinds.kiro.KiroPlan",
    "openspec": "workspace_todo.sources.kinds.openspec.OpenSpecPlan",
    "spec-kit": "workspace_todo.sources.kinds.speckit.SpecKitPlan",
    "backlog": "workspace_todo.sources.kinds.backlog.BacklogFolder",
    "beads": "workspace_todo.sources.kinds.beads.BeadsExport",
    "taskmaster": "workspace_todo.sources.kinds.taskmaster.TaskmasterFile",
    "todo": "workspace_todo.sources.kinds.todo.TodoFile",
    "done.txt": "workspace_todo.sources.kinds.donetxt.DoneTxt",
    "roadmap": "workspace_todo.sources.kinds.roadmap.Roadmap",
    "readme": "workspace_todo.sources.kinds.readme.Readme",
    "issues": "workspace_todo.sources.kinds.issues.ForgeIssues",
    "pulls": "workspace_todo.sources.kinds.issues.ForgePulls",
    "tickets": "workspace_todo.sources.kinds.tickets.TicketFolder",
    "document": "workspace_todo.sources.kinds.document.WorkingDocument",
}


def kind_named(kind: str) -> type[Source]:
    module_name, _, class_name = KINDS[kind].rpartition(".")
    found: type[Source] = getattr(import_module(module_name), class_name)
    return found
