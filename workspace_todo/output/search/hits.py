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
from workspace_todo.tasks.query import files_in_scope, in_sources
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.memory_files import read_memory_file
from workspace_todo.workspace.model import INBOX, Repo, Workspace

MAX_WORDS = 32
_WEIGHTS = {"task": 4.0, "heading": 3.5, "note": 3.0, "checkpoint": 2.0, "memory": 2.0, "comment": 2.0, "pruned": 1.5}
_EXCERPT = 240


class Hit(NamedTuple):
    kind: str
    repo: str
    ref: str | None
    file: str
    line: int
    text: str
    score: float


def search(task_set: TaskSet, text: str, repos: list[Repo], sources: Sequence[str] = ()) -> list[Hit]:
    """Best first. A hit holds every word, however it is cased or composed; a task may hold them in title and notes."""
    query = _Query(text)
    files = (
        files_in_scope(task_set, repos, sources) if sources else [*task_set.files(repos), *task_set.comments_in(repos)]
    )
    files += [file for repo in repos for file in task_set.pruned_files(repo) if in_sources(file.source, sources)]
    hits = [hit for file in files for hit in _in_tasks(query, task_set, file)]
    hits += [hit for file in files if not file.source.is_archive for hit in _in_headings(query, task_set, file)]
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
        found = sum(word in plain for word in self.words) + sum(bool(w.search(plain)) for w in self._whole_words)
        return found / len(self.words) + (self._phrase in plain) + len(self._phrase) / (len(plain) + len(self._phrase))

    def hit(self, kind: str, repo: str, ref: str | None, file: str, line: int, text: str, bonus: float = 0) -> Hit:
        score = round(_WEIGHTS[kind] * self.score(text) + bonus, 2)
        if len(text) > _EXCERPT:
            text = composed(text)  # so that a place in the folded text is the same place in this one
            start = max(folded(text).find(self.words[0]) - _EXCERPT // 4, 0)
            text = f"{'…' * (start > 0)}{text[start : start + _EXCERPT]}…"
        return Hit(kind, repo, ref, file, line, text.strip(), score)


def _in_tasks(query: _Query, task_set: TaskSet, file: TaskFile) -> Iterator[Hit]:
    kind_of_all = "pruned" if file.source.is_archive else "comment" if file.source.kind == COMMENTS else None
    for task in task_set.listed(file):
        if query.is_in("\n".join([task.title, *task.tags, *task.notes])):
            line, text = _best_line(query, task)
            kind = kind_of_all or ("task" if (line, text) == (task.line, task.title) else "note")
            yield query.hit(kind, task.repo, task.ref, task_set.path_of(task), line, text, bonus=2 * task.unfinished)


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
            yield query.hit(
                "heading", first.repo, first.ref, task_set.path_of(tasks[0]), line, heading, first.unfinished
            )


def _line_of_heading(file: TaskFile, heading: str, first: Task) -> int:
    """A task knows its headings by their text alone. Where no line above has that text, the task's own line serves."""
    if first.file:
        return first.line
    try:
        above = file.source.decode(file.data or b"").lines[: first.line - 1]
    except Refused:
        return first.line
    holding = [(line.lstrip().startswith("#"), number) for number, line in enumerate(above, 1) if heading in line]
    return max(holding)[1] if holding else first.line


def _best_line(query: _Query, task: Task) -> tuple[int, str]:
    if query.is_in(" ".join([task.title, *task.tags])):
        return task.line, task.title
    return max(
        [(task.line, task.title), *zip(task.note_lines, task.notes, strict=True)], key=lambda line: query.score(line[1])
    )


def _in_checkpoints(query: _Query, task_set: TaskSet) -> Iterator[Hit]:
    for path in all_checkpoints(task_set.workspace):
        lines = _lines_of(task_set, path)
        # JSON escapes these two, so only other words can rule a file out unparsed.
        may_match = query.is_in("".join(lines)) or any('"' in word or "\\" in word for word in query.words)
        if not (may_match and (checkpoint := read_checkpoint(task_set.context, path))):
            continue
        numbers = {line.strip().rstrip(","): number for number, line in enumerate(lines, 1)}
        for written_for, fields in checkpoint.written.items():
            family = task.ref if written_for and (task := task_set.follow(written_for)) else written_for
            for text in (text for field in FIELDS for text in fields.get(field, []) if query.is_in(text)):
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
