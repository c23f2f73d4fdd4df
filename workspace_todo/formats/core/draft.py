"""A file being edited.

Edits are queued against the line numbers of `document`. They are applied, and the file is read again, when a task is
next asked for by its token, and at the end of `editing`. Each line carries its token through all this, so a task can be
found after its line, title and handle have changed. A line of the original file has its line number as its token.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.formats.core.dialect import dialect_of
from workspace_todo.formats.core.document import Document
from workspace_todo.model import MAX_BYTES, State, Task, put_in_source
from workspace_todo.system.text.encoding import UTF8, Decoded, can_hold, decode, encode

Reader = Callable[[list[str]], Document]


class NeedsTheWholeFile(Exception):
    """A draft that leaves lines unread cannot make this edit, or cannot prove it harmless."""


class DraftLine(NamedTuple):
    token: int
    text: str
    ending: str = ""


class _TaskMeaning(NamedTuple):
    title: str
    state: State
    archived: bool
    parent: int | None


class Draft:
    def __init__(
        self,
        data: bytes,
        repo: str = "",
        source: str = "",
        *,
        reader: Reader,
        managed: bool = False,
        encoding: str = UTF8,
        unread: Set[int] = frozenset(),
    ) -> None:
        """`managed` says that ai-todo also writes this file, and keeps only what it understands.

        The lines whose numbers are in `unread` are kept, and read as if they were blank. See `excerpt.py`.
        """
        self._unread = unread
        self._file = decode(data, encoding)
        self._is_decoded = self._file.undecoded_line is None
        raw = self._file.lines
        self.repo = repo
        self.source = source
        self._reader = reader
        texts = [line.rstrip("\r\n") for line in raw]
        endings = [line[len(text) :] for line, text in zip(raw, texts, strict=True)]
        self.lines = list(map(DraftLine._make, zip(count(1), texts, endings)))
        self.original = self.document = self._scan(raw)
        self.dialect = dialect_of(self.original, raw, managed)
        self._ends_bare = bool(raw) and not self.lines[-1].ending
        self._tokens = count(len(raw) + 1)
        self._rewritten: set[int] = set()
        """The tokens of the lines that may come to read differently."""
        self._placed: set[int] = set()
        """The tokens of the lines that were inserted or moved."""
        self._inserted: dict[int, list[DraftLine]] = defaultdict(list)
        self._removed: set[int] = set()
        self._pending = False
        self.touched: list[tuple[int, str]] = []
        """Each text that was written or taken away, with the token of its line, or of the line that it follows."""
        self.original_texts = self._texts = texts
        self._by_token = {task.line: task for task in self.document.tasks}

    def text(self, number: int) -> str:
        """A line's text with any queued replacement; empty outside the file."""
        return self.lines[number - 1].text if 1 <= number <= len(self.lines) else ""

    def texts(self) -> list[str]:
        """The text of every line, as `document` was read from it."""
        return self._texts

    def last_text_line(self, end: int) -> int:
        """The last line up to `end` that is not blank, or 0."""
        while end and not self.text(end).strip():
            end -= 1
        return end

    def token(self, task: Task) -> int:
        return self.lines[task.line - 1].token

    def line_of(self, token: int) -> int:
        """Where a line stands after the edits so far, also if it no longer reads as a task."""
        self._settle()
        return next(number for number, line in enumerate(self.lines, 1) if line.token == token)

    def find(self, token: int) -> Task | None:
        """The task on a line after the edits so far."""
        self._settle()
        if token in self._unread:
            raise NeedsTheWholeFile
        return self._by_token.get(token)

    def task(self, token: int) -> Task:
        """As `find`, but Refused if the line is no task any more."""
        self._settle()
        return self._as_last_read(token)

    def family(self, token: int) -> list[Task]:
        """The task on a line and its descendants, after the edits so far."""
        task = self.task(token)
        return self.document.family(task)

    def each(self, tokens: Iterable[int]) -> Iterator[Task]:
        """The tasks on these lines, for edits that do not touch each other. The file is not read again in between."""
        self._settle()
        for token in tokens:
            yield self._as_last_read(token)

    @contextmanager
    def editing(self) -> Iterator[None]:
        """After this block, `document` shows the edits that were made in it."""
        yield
        self._settle()

    def can_hold(self, text: str) -> bool:
        """Whether these characters may be written to the file."""
        return text.isascii() or (self._is_decoded and can_hold(self._file.encoding, text))

    def new_line(self, text: str) -> DraftLine:
        return DraftLine(next(self._tokens), text)

    def replace(self, number: int, text: str) -> None:
        line = self.lines[number - 1]
        if text != line.text:
            self.lines[number - 1] = line._replace(text=text)
            self._rewritten.add(line.token)
            self.touched += [(line.token, line.text), (line.token, text)]
            self._pending = True

    def expect_change(self, number: int) -> None:
        """Let the task on this line read differently, though it is another of its lines that is edited."""
        self._rewritten.add(self.lines[number - 1].token)

    def insert(self, after: int, lines: Iterable[DraftLine | str]) -> None:
        """Queue lines to follow line `after`; 0 is the top. A line of this file that is inserted again has moved."""
        added = [self.new_line(line) if isinstance(line, str) else line for line in lines]
        self._inserted[after] += added
        above = self.lines[after - 1].token if after else 0
        self.touched += [(above, line.text) for line in added]
        self._rewritten.update(line.token for line in added)
        self._placed.update(line.token for line in added)
        self._pending = True

    def remove(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self._removed.add(number)
            self.touched.append((self.lines[number - 1].token, self.text(number)))
        self._pending = True

    def result(self, earlier: Decoded | None = None) -> bytes:
        """The new file. Refused if a task or note that no edit touched would now read differently.

        `earlier` is a version of the file whose lines were put back, with whatever bytes they had.
        """
        self._settle()
        if harmed := self._first_side_effect():
            raise Refused(f"the edit would change how line {harmed} is read", "Make it by hand.")
        text = "".join(line.text + line.ending for line in self.lines)
        data = encode(text, self._file, earlier) if earlier else self._file.revised(text)
        if len(data) > MAX_BYTES:
            raise Refused(f"the file would pass the limit of {MAX_BYTES >> 20} MB", "Run `wtodo prune` first.")
        return data

    def _as_last_read(self, token: int) -> Task:
        if token in self._unread:
            raise NeedsTheWholeFile
        if token not in self._by_token:
            raise Refused("the edited text would not read back as a task", "Edit the file by hand.")
        return self._by_token[token]

    def _settle(self) -> None:
        """Apply the queued edits, and read the file again. This is the only place where that is done."""
        if not self._pending:
            return
        self.lines = self._edited_lines()
        self._inserted.clear()
        self._removed.clear()
        self._pending = False
        self._texts = [line.text for line in self.lines]
        self.document = self._scan(self._texts)
        self._by_token = {self.token(task): task for task in self.document.tasks}

    def _edited_lines(self) -> list[DraftLine]:
        """A line that has no ending gets that of the line above it."""
        ending = next((line.ending for line in self.lines if line.ending), "\n")
        lines = [_ended(new, ending) for new in self._inserted.get(0, [])]
        for number, line in enumerate(self.lines, 1):
            ending = line.ending or ending
            if number not in self._removed:
                lines.append(line if line.ending else _ended(line, ending))
            if number in self._inserted:
                lines += [_ended(new, ending) for new in self._inserted[number]]
        if self._ends_bare and lines:
            lines[-1] = lines[-1]._replace(ending="")
        return lines

    def _scan(self, lines: list[str]) -> Document:
        if unread := self._unread:
            lines = ["" if line.token in unread else line.text for line in self.lines]
        document = self._reader(lines)
        put_in_source(document.tasks, self.source)
        return document

    def _first_side_effect(self) -> int | None:
        """The token of the first line whose meaning has changed by accident."""
        if self.document is self.original:
            return None
        tokens = [0, *(line.token for line in self.lines)]
        before = _meanings(self.original, range(len(self.original_texts) + 1))
        after = _meanings(self.document, tokens)
        # When a file loses its last box, its other bullets become inferred tasks. That is the rule, not an accident.
        lost_last_box = self.document.is_boxless and not self.original.is_boxless
        remaining = set(tokens)
        for token in sorted(before.keys() | after.keys()):
            was, now = before.get(token), after.get(token)
            if was == now or token not in remaining or (was is None and lost_last_box):
                continue
            if token not in self._rewritten:
                return token
            # A task may read differently where it was moved to, but must still be one.
            if token in self._placed and isinstance(was, _TaskMeaning) and not isinstance(now, _TaskMeaning):
                return token
        return None


def _ended(line: DraftLine, ending: str) -> DraftLine:
    return line if line.ending else line._replace(ending=ending)


def _meanings(document: Document, tokens: Sequence[int]) -> dict[int, _TaskMeaning | int]:
    """What each line means, by its token. A note is given as the token of its task. `tokens` are by line number."""
    token_of = {task.key: tokens[task.line] for task in document.tasks}
    meanings: dict[int, _TaskMeaning | int] = {}
    for task, item in document.items.items():
        token = tokens[task.line]
        # Ids name the parent by themselves; only a parent by indentation can change by accident.
        parent = token_of[task.parent] if task.parent and not item.head["id"] else None
        meanings[token] = _TaskMeaning(task.title, task.state, task.archived, parent)
        for number, note in zip(task.note_lines, task.notes, strict=True):
            if note:
                meanings[tokens[number]] = token
    return meanings
