"""One repo's copy on disk: a file for each part with an issue on each line, and the record of the last sync.

Reading it needs no forge's code, since the record has the forge's addresses and commands.
"""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.sources.forges.issue import ISSUES, PULLS, Ending, Issue, IssueKey
from workspace_todo.system import clock
from workspace_todo.system.storage.format_version import DAMAGE, TooNew, check_format_version
from workspace_todo.system.storage.state import PUBLIC_MARK, StateFolder, file_name_for
from workspace_todo.system.text.durations import spell_span

FORMAT = 1
MAX_ISSUES = 20_000
"""With the pull requests. Past it, the oldest closed ones are left out."""
MAX_BYTES = 256 * 1024 * 1024
PARTS = (ISSUES, PULLS)
_TYPES_THAT_JSON_LACKS = {"ending": Ending, "assignees": tuple, "labels": tuple, "blocked_by": tuple}


class SyncRecord(NamedTuple):
    """What the last good sync learnt of the project."""

    forge: str
    """Its key in the registry."""
    remote: str
    """The URL that the checkout gave."""
    project_id: int
    urls: list[str]
    """The project's, and then those that it had before or is also reached at."""
    pages: dict[str, str]
    commands: dict[str, dict[str, str]]
    needs_login: bool
    """The server shows nothing without one."""
    logged_in: bool
    user: str
    synced: float
    listed: float
    """When it was last listed whole. Both are on our own clock."""
    since: int
    """The copy has every change before this second."""
    uncounted: int
    """How many more open issues the forge counts than it lists, as it may for those that it hides as spam."""
    is_cut: bool
    """Some closed ones are left out."""

    def url_of(self, key: IssueKey) -> str:
        return f"{self.urls[0]}/{self.pages[key.part]}/{key.number}"


class FailedSync(NamedTuple):
    message: str
    host: str
    logged_in: bool = False
    not_before: float = 0.0
    """When the rate limit ends that stopped it."""


class PartHeading(NamedTuple):
    """The first line of a part, so that its tasks rest on its own bytes alone."""

    url: str
    user: str


class StoredCopy:
    def __init__(self, state: StateFolder, repo_name: str) -> None:
        self._state = state
        self._gate = state.gate
        self.folder = os.path.join(state.forge_copies, file_name_for(repo_name))

    def path_of(self, part: str) -> str:
        return os.path.join(self.folder, f"{part}.jsonl")

    def record(self) -> SyncRecord | None:
        """None if there is none that can be used."""
        with suppress(OSError, Refused, *DAMAGE):
            record = SyncRecord(**self._fields_in("sync.json"))
            # Every view uses these, so a damaged one must show here.
            if record.synced > 0 and all(record.url_of(IssueKey(part, 1)) for part in PARTS):
                return record
        return None

    def failure(self) -> FailedSync | None:
        """Why the last sync failed, if it did."""
        with suppress(OSError, Refused, *DAMAGE):
            return FailedSync(**self._fields_in("failure.json"))
        return None

    def age_in_words(self) -> str:
        record = self.record()
        return age_in_words(record.synced) if record else "not synced"

    def warning_if_older(self, seconds: float) -> str | None:
        record = self.record()
        if record and clock.now().timestamp() - record.synced <= seconds:
            return None
        failure = self.failure()
        remedy = f"The last try failed: {failure.message}" if failure else "Run `wtodo sync`."
        return f"its issues and pull requests were {self.age_in_words()}. {remedy}"

    def issues(self) -> dict[IssueKey, Issue] | None:
        """None if a part is missing or damaged. Raises TooNew for a copy that must not be replaced."""
        found: dict[IssueKey, Issue] = {}
        try:
            self._fields_in("sync.json")
            for part in PARTS:
                _, issues = read_part(self._gate.read(self.path_of(part), MAX_BYTES) or b"")
                found |= {issue.key: issue for issue in issues}
        except TooNew:
            raise
        except (Refused, *DAMAGE):
            return None
        return found

    def save(self, record: SyncRecord, issues: Iterable[Issue], *, is_private: bool) -> None:
        """The record goes last, so that after a crash the next sync asks for the same changes again."""
        in_order = sorted(issues, key=lambda issue: issue.number)
        heading = PartHeading(record.urls[0], record.user)
        parts = {part: b"".join(_lines_of(heading, in_order, part)) for part in PARTS}
        if any(len(data) > MAX_BYTES for data in parts.values()):
            raise Refused(f"its copy would be over the limit of {MAX_BYTES >> 20} MB", "Set `issues = false` for it.")
        if is_private:
            self.make_private()
        for part, data in parts.items():
            # One that is left alone stays in the cache.
            if not self._has(self.path_of(part), data):
                self._gate.write(self.path_of(part), data, durable=True)
        self._write("sync.json", record._asdict())
        self._gate.remove(os.path.join(self.folder, "failure.json"))
        if not is_private:
            self._gate.create_empty(os.path.join(self.folder, PUBLIC_MARK))

    def save_failure(self, failure: FailedSync) -> None:
        self._write("failure.json", failure._asdict())

    def make_private(self) -> None:
        self._gate.remove(os.path.join(self.folder, PUBLIC_MARK))

    def _has(self, path: str, data: bytes) -> bool:
        with suppress(Refused):
            return self._gate.read(path, MAX_BYTES) == data
        return False

    def _fields_in(self, name: str) -> dict[str, Any]:
        path = os.path.join(self.folder, name)
        fields: dict[str, Any] = json.loads(self._gate.read(path) or b"")
        check_format_version(fields.pop("v"), FORMAT, path)
        return fields

    def _write(self, name: str, fields: dict[str, Any]) -> None:
        self._gate.write(os.path.join(self.folder, name), _line({"v": FORMAT, **fields}), durable=True)


def age_in_words(synced: float) -> str:
    """Such as `synced 2h 05m ago`."""
    return f"synced {spell_span(clock.now().timestamp() - synced)} ago"


def read_part(data: bytes) -> tuple[PartHeading, list[Issue]]:
    """Raises TooNew, or one of DAMAGE."""
    first, *lines = data.splitlines()
    fields = json.loads(first)
    check_format_version(fields.pop("v"), FORMAT, "it")
    if fields.pop("issues") != len(lines):
        raise ValueError("it is cut short")
    return PartHeading(**fields), [read_issue(line) for line in lines]


def read_issue(line: bytes) -> Issue:
    """Raises one of DAMAGE."""
    fields = json.loads(line)
    for name, kind in _TYPES_THAT_JSON_LACKS.items():
        if name in fields:
            fields[name] = kind(fields[name])
    return Issue(**fields)


def issues_in(data: bytes | None) -> list[Issue]:
    """Empty if it cannot be read, which its source says."""
    with suppress(Refused, *DAMAGE):
        return read_part(data or b"")[1]
    return []


def _lines_of(heading: PartHeading, issues: list[Issue], part: str) -> Iterator[bytes]:
    own = [issue for issue in issues if issue.part == part]
    yield _line({"v": FORMAT, **heading._asdict(), "issues": len(own)})
    defaults = Issue._field_defaults
    for issue in own:
        fields = issue._asdict().items()
        yield _line({name: value for name, value in fields if name not in defaults or value != defaults[name]})


def _line(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, ensure_ascii=False).encode("utf-8", "replace") + b"\n"
