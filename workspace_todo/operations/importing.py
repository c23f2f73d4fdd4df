"""Bringing Taskwarrior's tasks over. What a task's new file cannot hold is left out, and said."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from workspace_todo.errors import Refused, UsageError
from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.links import NewLink
from workspace_todo.formats.core.outline import Outline
from workspace_todo.formats.core.writer import TaskWriter
from workspace_todo.formats.taskwarrior import Export, Exported
from workspace_todo.model import MAX_TITLE, PRIORITY_TAGS, STATE_TAGS, Action, State, Task
from workspace_todo.operations import inserting
from workspace_todo.operations.add_request import AddRequest
from workspace_todo.operations.editing import repeat_rule
from workspace_todo.operations.inputs import MAX_NOTE, Extras, note_lines, one_line, tag_names
from workspace_todo.operations.linking import refuse_new_cycle
from workspace_todo.operations.routing.router import Router
from workspace_todo.operations.states import write_states
from workspace_todo.operations.transaction.apply import Operation
from workspace_todo.operations.transaction.change import Change
from workspace_todo.system.text.letters import composed, marks_as_letters
from workspace_todo.system.text.quoting import shortened
from workspace_todo.workspace.model import Repo


class _Imported(NamedTuple):
    draft: Draft
    token: int

    @property
    def task(self) -> Task:
        return self.draft.task(self.token)


class _Landing(NamedTuple):
    repo: Repo
    title: str
    reason: str
    is_named_by_the_project: bool = False


def import_tasks(export: Export, request: AddRequest) -> Operation:
    if request._replace(repo=None, tags=()) != AddRequest(Extras()):
        raise UsageError("tasks from Taskwarrior bring their own details", "Give no option but --repo and --tag.")
    if not export.tasks:
        raise UsageError("the export has no unfinished task")
    return lambda change: _Import(change, export, request).run()


class _Import:
    def __init__(self, change: Change, export: Export, request: AddRequest) -> None:
        self._change = change
        self._tasks = export.tasks
        self._repo = change.context.repo(request.repo) if request.repo else None
        self._extra_tags = tag_names(list(request.tags))
        self._router = Router(change.task_set)
        self._left_out = Counter(export.left_out)
        self._arrivals: dict[Exported, _Imported] = {}

    def run(self) -> None:
        destinations = {task: self._destination_of(task) for task in self._tasks}
        by_repo: dict[Repo, dict[Exported, _Landing]] = {}
        for task, destination in destinations.items():
            by_repo.setdefault(destination.repo, {})[task] = destination
        for repo, its_tasks in by_repo.items():
            self._write(repo, its_tasks)
        for task, destination in destinations.items():
            draft, token = self._arrivals[task]
            remark = "; ".join(filter(None, [destination.reason, *inserting.schedule_in_words(draft.task(token))]))
            self._change.record(Action.ADD, draft, token, remark)
        self._link()
        for what, count in self._left_out.items():
            self._change.context.warn(None, f"left out: {what} ({count:,})")

    def _destination_of(self, task: Exported) -> _Landing:
        """A project is a path such as `work.api`, and any part of it may name the repo."""
        title = one_line(shortened(" ".join(task.title.split()), MAX_TITLE), "title")
        workspace = self._change.workspace
        named = next(filter(None, map(workspace.find_repo, [task.project, *task.project.split(".")[::-1]])), None)
        if named and self._repo in (None, named):
            return _Landing(named, title, "its project", workspace.find_repo(task.project) is named)
        if self._repo:
            return _Landing(self._repo, title, "")
        return _Landing(*self._router.home_for(title))

    def _write(self, repo: Repo, destinations: dict[Exported, _Landing]) -> None:
        change, file = self._change, self._change.task_set.main_file(repo)
        draft = change.draft(file)
        outlines = {task: _outline_of(task, destination.title) for task, destination in destinations.items()}
        inserting.write_batches(change, file, inserting.batches_by_priority(draft, list(outlines.values())))
        self._arrivals.update((task, _Imported(draft, outline.token)) for task, outline in outlines.items())

        tasks = list(outlines)
        tags = {task: self._tags_of(task, destinations[task]) for task in tasks}
        self._edit_each(tasks, "tags", lambda writer, now, task: _add_tags(writer, now, tags[task]))
        self._edit_each([task for task in tasks if task.defer], "waiting dates", _defer)
        self._edit_each([task for task in tasks if task.every], "repeats", _repeat)
        self._edit_each([task for task in tasks if _notes_of(task)], "annotations", _annotate)
        started = [outlines[task].token for task in tasks if task.is_started]
        write_states(change, draft, dict.fromkeys(started, State.ACTIVE))

    def _tags_of(self, task: Exported, destination: _Landing) -> list[str]:
        """A project that says more than the repo's name is kept as a tag."""
        project = [] if destination.is_named_by_the_project else [task.project.replace(".", "/")]
        tags = []
        for written in filter(None, [*project, *task.tags]):
            if tag := _as_tag(written):
                tags.append(tag)
            else:
                self._left_out[f"the tag {written[:40]}, which wtodo cannot use"] += 1
        return list(dict.fromkeys([*tags, *self._extra_tags]))

    def _edit_each(
        self, tasks: Sequence[Exported], what: str, edit: Callable[[TaskWriter, Task, Exported], None]
    ) -> None:
        """For tasks of one file."""

        def edit_if_it_can(writer: TaskWriter, now: Task, task: Exported) -> None:
            try:
                edit(writer, now, task)
            except Refused:
                self._left_out[f"{what} that the file of {now.repo} cannot hold"] += 1

        if tasks:
            by_token = {self._arrivals[task].token: task for task in tasks}
            self._change.write_each(self._arrivals[tasks[0]].draft, by_token, edit_if_it_can)

    def _link(self) -> None:
        by_uuid = {task.uuid: arrival for task, arrival in self._arrivals.items()}
        refs = {uuid: arrival.task.ref for uuid, arrival in by_uuid.items()}
        waiting: dict[Draft, list[Exported]] = {}
        for task, arrival in self._arrivals.items():
            self._left_out.update(
                "dependencies on tasks outside the export" for one in task.depends_on if one not in refs
            )
            if any(uuid in refs for uuid in task.depends_on):
                waiting.setdefault(arrival.draft, []).append(task)

        def add_links(writer: TaskWriter, now: Task, task: Exported) -> None:
            targets = [refs[uuid] for uuid in dict.fromkeys(task.depends_on) if uuid in refs]
            writer.add_links([NewLink(now, "depends-on", target.written_in(now.repo)) for target in targets])
            for target in targets:
                said = f"depends-on {target}"
                self._change.record(Action.LINK, writer.draft, self._arrivals[task].token, said, text=said)

        for tasks in waiting.values():
            self._edit_each(tasks, "dependencies", add_links)
        if waiting:
            refuse_new_cycle(self._change)


def _outline_of(task: Exported, title: str) -> Outline:
    """With what every form can hold."""
    outline = Outline(title)
    if task.priority is not None:
        outline.tags.append(f"p{task.priority}")
    if task.due:
        outline.notes.append(f"due: {task.due}")
    return outline


def _as_tag(written: str) -> str | None:
    """None for one that has no letter, or would change the task's state or priority."""
    text = composed(written)
    words = re.finditer(r"\w[\w/-]*", marks_as_letters(text))
    tag = "_".join(text[word.start() : word.end()] for word in words)[:100]
    return None if not tag or tag.isdigit() or tag in (*STATE_TAGS, *PRIORITY_TAGS) else tag


def _add_tags(writer: TaskWriter, task: Task, tags: list[str]) -> None:
    if tags:
        writer.change_tags(task, [writer.nearest_tag(tag) for tag in tags], [])


def _defer(writer: TaskWriter, now: Task, task: Exported) -> None:
    writer.set_defer(now, task.defer)


def _repeat(writer: TaskWriter, now: Task, task: Exported) -> None:
    writer.set_every(now, repeat_rule(task.every or ""))


def _annotate(writer: TaskWriter, now: Task, task: Exported) -> None:
    writer.add_notes(now, [line for note in _notes_of(task) for line in note_lines(note[:MAX_NOTE])])


def _notes_of(task: Exported) -> list[str]:
    """A description that is too long for a title is kept whole as a note."""
    return [task.title, *task.notes] if len(task.title) > MAX_TITLE else task.notes
