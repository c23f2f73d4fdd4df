"""The commits whose messages name tasks, and which of those they close once reverts are taken into account."""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from workspace_todo.system.git.closing_words import names_closed_by, names_in
from workspace_todo.system.git.run import run_git

_REVERTED_HASH = r"This reverts commit\s+([0-9a-f]{7,64})"
_REVERTING_SUBJECT = r"(?i)(revert(?:s|ed)?|reapply)\b:?\s*(.*)"
_HEADING_IN_GITS_SQUASH = r"(?m)^commit ([0-9a-f]{40,64})\b.*\n(?:\w+: .*\n)+"
_BULLET_IN_A_FORGES_SQUASH = r"(?m)^(?=[*-] )"
_SHORTEST_HASH = 7


class ClosingCommit(NamedTuple):
    sha: str
    authored: int
    committed: int
    subject: str
    names: tuple[str, ...]
    """What it closes, such as `api#3`, `#3` or `owner/api#3`."""
    mentions: tuple[str, ...]
    """Its other names, and those whose fix was reverted."""


class _Logged(NamedTuple):
    sha: str
    authored: int
    committed: int
    parents: tuple[str, ...]
    subject: str
    message: str


class _MessagePart(NamedTuple):
    """The message of a commit, or of one that was squashed into it."""

    commit: _Logged
    sha: str
    """Empty where a squash does not tell."""
    text: str
    after_closing_words: list[str]

    @property
    def subject(self) -> str:
        return _plain_subject(self.text.partition("\n")[0])

    @property
    def is_a_revert(self) -> bool:
        return bool(re.match(_REVERTING_SUBJECT, self.subject) or re.search(_REVERTED_HASH, self.text))

    @property
    def closed(self) -> list[str]:
        # A revert's subject repeats that of another commit.
        repeated = names_in(self.subject) if self.is_a_revert else []
        return [name for name in self.after_closing_words if name not in repeated]


def closing_commits(checkout: str, tip: str, since: float, timeout: float) -> list[ClosingCommit]:
    """Newest first."""
    layout = ("--no-show-signature", "--encoding=UTF-8", "--date-order", "-z", "--format=%H %at %ct %P%n%s%n%B")
    output = run_git(checkout, "log", *layout, f"--max-age={int(since)}", tip, "--", timeout=timeout)
    log = [_logged(record) for record in output.decode("utf-8", "replace").split("\0") if record]
    closed = _History(log).names_closed()
    found = []
    for commit in log:
        names = tuple(closed[commit.sha])
        mentions = tuple(name for name in dict.fromkeys(names_in(commit.message)) if name not in closed[commit.sha])
        if names or mentions:
            found.append(ClosingCommit(commit.sha, commit.authored, commit.committed, commit.subject, names, mentions))
    return found


class _History:
    """The parts of all messages, newest first. Each is known by its position."""

    def __init__(self, log: list[_Logged]) -> None:
        self._log = log
        self._parts = [part for commit in log for part in _parts_of(commit)]
        self._by_commit: dict[str, list[int]] = {}
        self._by_hash: dict[str, list[int]] = {}
        self._by_subject: dict[str, list[int]] = {}
        """Each list ends with the newest."""
        for position, part in reversed(list(enumerate(self._parts))):
            self._by_commit.setdefault(part.commit.sha, []).append(position)
            self._by_hash.setdefault(part.sha[:_SHORTEST_HASH], []).append(position)
            self._by_subject.setdefault(part.subject, []).append(position)

    def names_closed(self) -> dict[str, dict[str, None]]:
        """By commit. Once a fix is reverted, nothing older closes its task: a merge may repeat the same words."""
        closed: dict[str, dict[str, None]] = {commit.sha: {} for commit in self._log}
        reverted: set[int] = set()
        withdrawn: set[str] = set()
        for position, part in enumerate(self._parts):
            self._by_subject[part.subject].pop()  # which leaves the older ones
            if position in reverted:
                continue  # so a revert that was itself reverted takes nothing back
            closed[part.commit.sha].update(dict.fromkeys(name for name in part.closed if name not in withdrawn))
            if not part.is_a_revert:
                continue
            if not (targets := self._reverted_by(position)):
                # Its words are all that there is to go by, and it may undo anything that was squashed before it.
                withdrawn.update(names_in(part.subject))
                targets = {other for other in self._by_commit[part.commit.sha] if other > position}
            withdrawn.update(name for target in targets - reverted for name in self._parts[target].closed)
            reverted |= targets
        return closed

    def _reverted_by(self, position: int) -> set[int]:
        revert = self._parts[position]
        named = [
            other
            for sha in re.findall(_REVERTED_HASH, revert.text)
            for other in self._by_hash.get(sha[:_SHORTEST_HASH], [])
            if self._parts[other].sha.startswith(sha)
        ]
        # A rebase or a squash changes the hash, and a forge's revert names none.
        if not named and (subject := _subject_reverted_by(revert.subject)):
            named = self._by_subject.get(subject, [])[-1:]
        targets = set(named)
        for target in (self._parts[other] for other in named):
            commit = target.commit
            if commit is revert.commit:
                targets.add(self._by_commit[commit.sha][0])  # the squash's own message may tell of what is undone
            elif target.sha == commit.sha:
                targets.update(other for sha in self._brought_by(commit) for other in self._by_commit.get(sha, []))
        return targets

    def _brought_by(self, commit: _Logged) -> set[str]:
        """The commit and, if it is a merge, those that it merged in."""
        if not commit.parents[1:]:
            return {commit.sha}
        return {commit.sha} | (self._ancestry(commit.parents[1:]) - self._ancestry(commit.parents[:1]))

    def _ancestry(self, tips: tuple[str, ...]) -> set[str]:
        reached = set(tips)
        for commit in self._log:  # each comes before its parents
            if commit.sha in reached:
                reached.update(commit.parents)
        return reached


def _logged(record: str) -> _Logged:
    heading, subject, message = record.split("\n", 2)
    sha, authored, committed, *parents = heading.split(" ")
    message = message.replace("\r\n", "\n")
    return _Logged(sha, int(authored or 0), int(committed or 0), tuple(filter(None, parents)), subject, message)


def _parts_of(commit: _Logged) -> Iterator[_MessagePart]:
    """Newest first, and last the commit's own words."""
    own, *squashed = re.split(_HEADING_IN_GITS_SQUASH, commit.message)
    for sha, indented in zip(squashed[::2], squashed[1::2], strict=True):
        text = dedent(indented).strip()
        yield _MessagePart(commit, sha, text, names_closed_by(text))
    # A fence or a quotation may run across bullets, so a name must count in the whole message too.
    counting = set(names_closed_by(own))
    first, *bullets = re.split(_BULLET_IN_A_FORGES_SQUASH, own)
    for text in reversed(bullets):
        yield _MessagePart(commit, "", text[2:], [name for name in names_closed_by(text) if name in counting])
    yield _MessagePart(commit, commit.sha, first, names_closed_by(first))


def _plain_subject(subject: str) -> str:
    """Without the number of the pull request, which a forge adds."""
    return re.sub(r" \(#\d+\)$", "", subject.strip())


def _subject_reverted_by(subject: str) -> str:
    if not (match := re.match(_REVERTING_SUBJECT, subject)):
        return ""
    verb, quoted = match.groups()
    if verb.lower() == "reapply":
        return f"Revert {quoted}"
    return _plain_subject(quoted.removeprefix('"').removesuffix('"'))
