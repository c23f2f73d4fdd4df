"""Finding words in tasks, their headings, notes, pruned archives, checkpoints and the memory folder."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workspace_todo.errors import Refused, UsageError
from workspace_todo.model import COMMENTS, Task
from workspace_todo.sessions.checkpoints import FIELDS, all_checkpoints, read_checkpoint
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.storage.files import is_within, list_folder
from workspace_todo.system.text.encoding import decode
from workspace_todo.system.text.letters import composed, folded
from workspace_todo.tasks.branches.model import in_words
from workspace_todo.tasks.query import files_in_scope, guests_in, in_sources
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.memory_files import read_memory_file
from workspace_todo.workspace.model import INBOX, Repo, Workspace

MAX_WORDS = 32
_WEIGHTS = {"task": 4.0, "heading": 3.5, "note": 3.0, "checkpoint": 2.0, "memory": 2.0, "comment": 2.0, "pruned": 1.5}
_BONUS_OF_AN_UNFINISHED_TASK = 2
_BONUS_OF_AN_UNFINISHED_SECTION = 1
_EXCERPT = 240


class Hit(NamedTuple):
    kind: str
    repo: str
    ref: str | None
    file: str
    line: int
    text: str
    score: float
    url: str | None = None
    on_branches: str | None = None
    """What other branches say of its task, in words."""


def search(task_set: TaskSet, text: str, repos: list[Repo], sources: Sequence[str] = ()) -> list[Hit]:
    """All that holds every word of the text, the best first.

    Letter case and Unicode form make no difference. A task may hold some words in its title and others in its notes.
    """
    query = _Query(text)
    if sources:
        files = files_in_scope(task_set, repos, sources)
    else:
        files = [*task_set.files(repos), *task_set.comments_in(repos)]
    files += [file for repo in repos for file in task_set.pruned_files(repo) if in_sources(file.source, sources)]
    for file in files:
        file.complete_notes(task_set.listed(file))
    hits = [hit for file in files for hit in _in_tasks(query, task_set, task_set.listed(file))]
    hits += [hit for file in files if not file.source.is_archive for hit in _in_headings(query, task_set, file)]
    hits += _in_tasks(query, task_set, guests_in(task_set, repos, sources))
    if not sources:
        names = {repo.name for repo in repos}
        hits += [hit for hit in [*_in_checkpoints(query, task_set), *_in_memory(query, task_set)] if hit.repo in names]
    return sorted(hits, key=lambda hit: -hit.score)


class _Query:
    def __init__(self, text: str) -> None:
        self.words = folded(text).split()
        if not 0 < len(self.words) <= MAX_WORDS:
            raise UsageError(f"search for between 1 and {MAX_WORDS} words")
        self._phrase = " ".join(self.words)
        self._whole_words = [re.compile(rf"(?<!\w){re.escape(word)}(?!\w)") for word in self.words]

    def is_in(self, text: str) -> bool:
        plain = folded(text)
        return all(word in plain for word in self.words)

    def score(self, text: str) -> float:
        """Higher for more of the words, for whole words, for the phrase itself, and for a short text."""
        plain = folded(text)
        words_found = sum(word in plain for word in self.words)
        whole_words_found = sum(bool(pattern.search(plain)) for pattern in self._whole_words)
        score = (words_found + whole_words_found) / len(self.words)
        if self._phrase in plain:
            score += 1
        shortness = len(self._phrase) / (len(plain) + len(self._phrase))
        return score + shortness

    def hit(self, kind: str, repo: str, ref: str | None, file: str, line: int, text: str, bonus: float = 0) -> Hit:
        score = round(_WEIGHTS[kind] * self.score(text) + bonus, 2)
        return Hit(kind, repo, ref, file, line, self._excerpt(text).strip(), score)

    def _excerpt(self, text: str) -> str:
        """The part of a long text that lies around the first word."""
        if len(text) <= _EXCERPT:
            return text
        text = composed(text)  # so that a place in the folded text is the same place in this one
        start = max(folded(text).find(self.words[0]) - _EXCERPT // 4, 0)
        excerpt = text[start : start + _EXCERPT] + "…"
        return f"…{excerpt}" if start else excerpt


def _in_tasks(query: _Query, task_set: TaskSet, tasks: list[Task]) -> Iterator[Hit]:
    for task in tasks:
        if query.is_in("\n".join([task.title, *task.tags, *task.notes])):
            line, text = _best_line(query, task)
            kind = _kind_of_hit(task_set.file_of(task), is_in_the_title=line == task.line and text == task.title)
            bonus = _BONUS_OF_AN_UNFINISHED_TASK if task.unfinished else 0
            hit = query.hit(kind, task.repo, task.ref, task_set.path_of(task), line, text, bonus)
            on_branches = task_set.branches.worth_saying(task)
            yield hit._replace(url=task_set.url_of(task), on_branches=in_words(on_branches) if on_branches else None)


def _kind_of_hit(file: TaskFile, *, is_in_the_title: bool) -> str:
    if file.source.is_archive:
        return "pruned"
    if file.source.kind == COMMENTS:
        return "comment"
    return "task" if is_in_the_title else "note"


def _in_headings(query: _Query, task_set: TaskSet, file: TaskFile) -> Iterator[Hit]:
    """One hit for each heading over tasks. Its ref is that of the first task under it, an unfinished one if any."""
    if file.source.kind == COMMENTS:
        return
    sections: dict[tuple[str, ...], list[Task]] = {}
    for task in task_set.listed(file):
        for depth in range(len(task.headings)):
            sections.setdefault(task.headings[: depth + 1], []).append(task)
    for (*_, heading), tasks in sections.items():
        if query.is_in(heading):
            first = next((task for task in tasks if task.unfinished), tasks[0])
            line = _line_of_heading(file, heading, tasks[0])
            bonus = _BONUS_OF_AN_UNFINISHED_SECTION if first.unfinished else 0
            hit = query.hit("heading", first.repo, first.ref, task_set.path_of(tasks[0]), line, heading, bonus)
            yield hit._replace(url=task_set.url_of(first))


def _line_of_heading(file: TaskFile, heading: str, first: Task) -> int:
    """The nearest line above the task that has the heading's text, or else the task's own line."""
    if first.file or file.source.is_copy:
        return first.line
    try:
        above = file.source.decode(file.data or b"").lines[: first.line - 1]
    except Refused:
        return first.line
    holding = [number for number, line in enumerate(above, 1) if heading in line]
    like_a_heading = [number for number in holding if above[number - 1].lstrip().startswith("#")]
    return max(like_a_heading or holding, default=first.line)


def _best_line(query: _Query, task: Task) -> tuple[int, str]:
    if query.is_in(" ".join([task.title, *task.tags])):
        return task.line, task.title
    lines = [(task.line, task.title), *zip(task.note_lines, task.notes, strict=True)]
    return max(lines, key=lambda line: query.score(line[1]))


def _in_checkpoints(query: _Query, task_set: TaskSet) -> Iterator[Hit]:
    for path in all_checkpoints(task_set.workspace):
        lines = _lines_of(task_set, path)
        # JSON escapes these two, so only other words can rule a file out unparsed.
        may_match = query.is_in("".join(lines)) or any('"' in word or "\\" in word for word in query.words)
        checkpoint = read_checkpoint(task_set.context, path) if may_match else None
        if not checkpoint:
            continue
        numbers = {line.strip().rstrip(","): number for number, line in enumerate(lines, 1)}
        for written_for, fields in checkpoint.written.items():
            task = task_set.follow(written_for) if written_for else None
            family = task.ref if task else written_for
            texts = [text for field in FIELDS for text in fields.get(field, [])]
            for text in filter(query.is_in, texts):
                line = numbers.get(json.dumps(text, ensure_ascii=False), 1)
                yield query.hit("checkpoint", family.repo or INBOX, family or None, path, line, text)


def _in_memory(query: _Query, task_set: TaskSet) -> Iterator[Hit]:
    workspace = task_set.workspace
    folders = {os.path.join(workspace.root, "memory"), os.path.dirname(workspace.working_file)} - {workspace.root}
    paths = {os.path.join(folder, name) for folder in folders for name in list_folder(folder) if name.endswith(".md")}
    for path in sorted(paths | {workspace.working_file}, reverse=True):
        for number, line in enumerate(_lines_of(task_set, path), 1):
            if query.is_in(line):
                yield query.hit("memory", workspace.inbox.name, None, path, number, line.strip())


def _bytes_of(workspace: Workspace, path: str) -> bytes | None:
    is_ours = is_within(path, workspace.state.path)
    return workspace.state.gate.read(path) if is_ours else read_memory_file(workspace, path)


def _lines_of(task_set: TaskSet, path: str) -> list[str]:
    try:
        return decode(_bytes_of(task_set.workspace, path) or b"").lines
    except (Refused, OSError) as error:
        task_set.context.warn(None, f"{path} was not searched: {error}")
        return []
