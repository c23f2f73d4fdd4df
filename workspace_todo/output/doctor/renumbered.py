"""Links that a merge may have turned to another task."""

from workspace_todo.formats.markdown.renumber import RENUMBERED_FROM, former_ids
from workspace_todo.model import Ref, Task
from workspace_todo.output.doctor.finding import Finding
from workspace_todo.system.text.quoting import shortened
from workspace_todo.tasks.task_set import TaskSet


def links_to_renumbered(task_set: TaskSet) -> list[Finding]:
    """A finding for each link that names an id which a merge has taken from one task and left to another.

    A merge rewrites the links in its own file. One in another repo could mean either task, so a person decides.
    """
    renumbered: dict[str, dict[str, Task]] = {}
    findings = []
    for task, kind, written, target in task_set.dependencies.links():
        ref = task_set.dependencies.full_ref(task.repo, written)
        name = ref.repo
        key = ref.key
        repo = task_set.workspace.find_repo(name) if "#" in written and task.unfinished else None
        if repo is None:
            continue
        if name not in renumbered:
            renumbered[name] = {old: moved for moved in task_set.main_file(repo).tasks for old in former_ids(moved)}
        old = key  # its own id, or else the nearest ancestor's that was renumbered
        while old and old not in renumbered[name]:
            old = old.rpartition(".")[0]
        moved = renumbered[name].get(old)
        meant = task_set.at(Ref(moved.ref + key[len(old) :])) if moved else None
        if moved and meant and meant is not target.task:
            message = f"{task.ref} {kind} {ref}, but “{shortened(meant.title)}” had that id, and is now {meant.ref}"
            remedy = (
                f"If it means that task, run `wtodo unlink {task.ref} {ref}` and "
                f"`wtodo link {task.ref} --{kind} {meant.ref}`. "
                f"If not, take the `{RENUMBERED_FROM}:` note off {moved.ref}."
            )
            findings.append(Finding("renumbered-link", task.repo, task_set.path_of(task), task.line, message, remedy))
    return findings
