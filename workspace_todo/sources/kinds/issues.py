"""A forge's issues and its pull requests, as `wtodo sync` last copied them into `.wtodo/local/`."""

import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import cached_property

from workspace_todo.errors import Refused
from workspace_todo.formats.core.fields import PRIORITY_WORDS, read_field
from workspace_todo.model import IN_REVIEW, MAX_TITLE, Action, State, Task
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.forges.issue import ISSUES, LONGEST_BODY, PULLS, TRANSFERRED_TO, Ending, Issue, IssueKey
from workspace_todo.sources.forges.stored import MAX_BYTES, PartHeading, StoredCopy, SyncRecord, read_issue, read_part
from workspace_todo.sources.kinds.common import trackers
from workspace_todo.sources.kinds.common.trackers import as_day, as_line, as_names, copy_command
from workspace_todo.sources.source import Contents, Found, Source
from workspace_todo.system.storage.format_version import DAMAGE
from workspace_todo.workspace.model import MINE

_STATE_AFTER = {
    None: State.OPEN,
    Ending.COMPLETED: State.DONE,
    Ending.MERGED: State.DONE,
    Ending.NOT_PLANNED: State.CANCELLED,
    Ending.DUPLICATE: State.CANCELLED,
    Ending.UNMERGED: State.CANCELLED,
    Ending.DELETED: State.DELETED,
    Ending.TRANSFERRED: State.DELETED,
}
_SAID_BY_THE_STATE = (Ending.COMPLETED, Ending.DELETED)
_WORDS_FOR_PRIORITY = {"priority", "prio", "pri", "p"}
_LEVELS = PRIORITY_WORDS | {"blocker": 0, "0": 0, "1": 1, "2": 2, "3": 3, "4": 3, "5": 3}
_SHORT_BODY = 200
_PRIORITY_BY_ITSELF = ("critical", "urgent")


class ForgeIssues(Source):
    kind = ISSUES
    is_copy = True
    max_bytes = MAX_BYTES

    @classmethod
    def find(cls, finder: SourceFinder) -> Iterable[Found]:
        return []  # it is no file of the repo

    @cached_property
    def record(self) -> SyncRecord | None:
        return StoredCopy(self.workspace.state, self.repo.name).record()

    def url_of(self, task: Task) -> str | None:
        return self.record.url_of(IssueKey(self.kind, int(task.id))) if self.record and task.id else None

    def refusal(self, action: Action, task: Task | None = None) -> Refused:
        cause = "it belongs to its forge, and wtodo only reads a copy"
        url = self.url_of(task) if task else None
        if not (task and url and self.record):
            return Refused(cause, "Make the change there, and then run `wtodo sync`.")
        command = self.record.commands.get(self.kind, {}).get(action)
        how = f"Run `{command.format(url=shlex.quote(url))}`" if command else f"Make the change at {url}"
        remedy = f"{how}, and then `wtodo sync`. `{copy_command(task)}` makes a task that wtodo can change."
        return Refused(cause, remedy, place=task.ref)

    def read(self, data: bytes) -> Contents:
        try:
            heading, issues = read_part(data)
            tasks = [self._task_of(issue, line, heading) for line, issue in enumerate(issues, 2)]
            by_url = {f"{heading.url}/issues/{task.key}": task for task in tasks if self.kind == ISSUES}
            for task, issue in zip(tasks, issues, strict=True):
                _relate(task, issue, by_url)
        except DAMAGE:
            raise Refused("this copy is damaged", "`wtodo sync` makes a new one.") from None
        trackers.cut_bad_parents(tasks)
        return Contents(tasks, [])

    def complete_notes(self, data: bytes, tasks: Iterable[Task]) -> None:
        lines = data.splitlines()
        for task in tasks:
            with suppress(*DAMAGE):
                if str((issue := read_issue(lines[task.line - 1])).number) == task.id:  # unless a sync came between
                    trackers.set_notes(task, [(task.line, note) for note in _notes_of(issue)])

    def _task_of(self, issue: Issue, line: int, heading: PartHeading) -> Task:
        number, notes = str(int(issue.number)), _first_notes_of(issue)
        labels = as_names(list(issue.labels))
        return Task(
            repo=self.repo.name,
            key=number,
            id=number,
            title=as_line(issue.title, MAX_TITLE) or number,
            state=_STATE_AFTER[issue.ending],
            archived=False,
            inferred=False,
            line=line,
            end=line,
            section=as_line(issue.milestone) or None,
            parent=None,
            tags=tuple(dict.fromkeys([*labels, *_tags_for_its_state(issue)])),
            priority=min((level for level in map(priority_in, labels) if level is not None), default=None),
            due=as_day(issue.due),
            owner=heading.user if heading.user in issue.assignees else trackers.as_owner(list(issue.assignees)),
            notes=tuple(notes),
            note_lines=(line,) * len(notes),
            closed=None if issue.is_open else date.fromtimestamp(issue.ended).isoformat(),
            unlisted=self.repo.issues == MINE and not issue.concerns(heading.user),
            held=IN_REVIEW if _awaits_someone_else(issue, heading.user) else None,
        )


class ForgePulls(ForgeIssues):
    kind = PULLS


def priority_in(label: str) -> int | None:
    """That of a label such as `P1`, `priority: high`, `Priority/Low` or `urgent`."""
    words = re.findall(r"[a-z0-9]++", re.sub(r"\b(p|prio|priority)(?=[0-9]\b)", r"\1 ", label.lower()))
    if len(words) == 1 and words[0] in _PRIORITY_BY_ITSELF:
        return 0
    if _WORDS_FOR_PRIORITY.isdisjoint(words):
        return None
    return next((_LEVELS[word] for word in words if word in _LEVELS), None)


def _tags_for_its_state(issue: Issue) -> list[str]:
    if issue.is_open:
        return ["draft"] if issue.is_draft else []
    return [] if issue.ending in _SAID_BY_THE_STATE else [str(issue.ending)]


def _awaits_someone_else(issue: Issue, user: str) -> bool:
    is_own_draft = issue.is_draft and issue.author == user
    return issue.part == PULLS and issue.is_open and not (issue.review_asked or is_own_draft)


def _first_notes_of(issue: Issue) -> list[str]:
    """Every command loads these, so a long text is left on disk until `complete_notes` is called."""
    if len(issue.body) <= _SHORT_BODY:
        return _notes_of(issue)
    return _notes_of(issue._replace(body=as_line(issue.body, _SHORT_BODY // 2)))


def _notes_of(issue: Issue) -> list[str]:
    if issue.moved_to:
        return [TRANSFERRED_TO + issue.moved_to]
    lines = [line for line in issue.body[:LONGEST_BODY].splitlines() if line.strip()]
    notes = [_inert(as_line(line, LONGEST_BODY)) for line in lines[: trackers.MAX_NOTES]]
    if len(lines) > len(notes) or len(issue.body) > LONGEST_BODY:
        notes.append("… (the rest is on the forge)")
    if issue.is_open and "" in (issue.blocked_by or ()):
        notes.insert(0, "It depends on an issue that you may not see.")
    return notes


def _inert(note: str) -> str:
    """Anyone can open an issue, and its line `decision: …` must not pass for the user's."""
    return f"> {note}" if ":" in note and read_field(note) else note


def _relate(task: Task, issue: Issue, by_url: dict[str, Task]) -> None:
    if task.unlisted:
        return
    links = []
    for url in filter(None, issue.blocked_by or ()):
        blocker = by_url.get(url)
        if blocker is not task:
            links.append(("depends-on", blocker.key if blocker else url))
    parent = by_url.get(issue.parent)
    if parent and parent.state != State.DELETED:
        task.parent = parent.key
    elif issue.parent and not parent:
        links.append(("blocks", issue.parent))  # a parent in another project ends after it
    task.links = tuple(links)
