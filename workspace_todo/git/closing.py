"""The commits whose messages say that they fix, close or resolve something."""

import re
from typing import NamedTuple

from workspace_todo.git.run import run_git

_NAME = r"[`*]{0,2}[\w./+-]*+#[\w./-]++[`*]{0,2}"
_GAP = r"[ \t]*+\n?[ \t]*+"  # a line may wrap, but a paragraph ends the list
_CLOSING = (
    r"(?i)(?P<denial>(?:\b(?:not|never|cannot|partly|partially)|n['’]t)\s++(?:(?:yet|fully|quite)\s++)?)?"
    r"(?<![\w/-])(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?)(?::|(?=\s))"
    rf"{_GAP}(?P<names>{_NAME}(?:(?:{_GAP}(?:,{_GAP}and\b|[,&]|and\b){_GAP}|[ \t]++){_NAME})*+)"
)
_REVERTED_HASH = r"This reverts commit ([0-9a-f]{7,64})"
_QUOTED_SUBJECT = r'(Revert|Reapply) "(.*)"'


class ClosingCommit(NamedTuple):
    sha: str
    authored: int
    committed: int
    subject: str
    names: tuple[str, ...]
    """Whatever it lists that has a `#`, such as `api#3`, `#3` or `owner/api#3`."""


class _Logged(NamedTuple):
    sha: str
    authored: int
    committed: int
    parents: list[str]
    subject: str
    body: str


def closing_commits(checkout: str, tip: str, since: float, timeout: float) -> list[ClosingCommit]:
    """Newest first, and without those that were reverted."""
    layout = ("--no-show-signature", "--encoding=UTF-8", "--date-order", "-z", "--format=%H %at %ct %P%n%s%n%b")
    output = run_git(checkout, "log", *layout, f"--max-age={int(since)}", tip, "--", timeout=timeout)
    log = [_logged(record) for record in output.decode("utf-8", "replace").split("\0") if record]
    reverted: set[str] = set()
    found = []
    for position, commit in enumerate(log):
        if commit.sha in reverted:
            continue  # so a revert that was itself reverted takes nothing back
        quotes_another = re.match(_QUOTED_SUBJECT, commit.subject)
        if quotes_another or re.search(_REVERTED_HASH, commit.body):
            reverted |= _taken_back_by(commit, log[position + 1 :])
        elif names := _names_in(f"{commit.subject}\n\n{commit.body}"):
            found.append(ClosingCommit(commit.sha, commit.authored, commit.committed, commit.subject, names))
    return found


def _logged(record: str) -> _Logged:
    heading, subject, body = record.split("\n", 2)
    sha, authored, committed, *parents = heading.split(" ")
    return _Logged(sha, int(authored or 0), int(committed or 0), list(filter(None, parents)), subject, body)


def _names_in(message: str) -> tuple[str, ...]:
    if "#" not in message:
        return ()
    lists = (match["names"] for match in re.finditer(_CLOSING, message) if not match["denial"])
    return tuple(name.strip("`*").rstrip("./-") for names in lists for name in re.findall(_NAME, names))


def _taken_back_by(revert: _Logged, earlier: list[_Logged]) -> set[str]:
    hashes = tuple(re.findall(_REVERTED_HASH, revert.body))
    targets = [commit for commit in earlier if commit.sha.startswith(hashes)]
    quoted = re.match(_QUOTED_SUBJECT, revert.subject)
    if not targets and quoted and quoted[1] == "Revert":
        # A rebase changes the hash, and a forge's revert names none.
        targets = [commit for commit in earlier if commit.subject == quoted[2]][:1]
    taken = {commit.sha for commit in targets}
    for merge in (commit for commit in targets if commit.parents[1:]):
        taken |= _ancestry(merge.parents[1:], earlier) - _ancestry(merge.parents[:1], earlier)
    return taken


def _ancestry(tips: list[str], log: list[_Logged]) -> set[str]:
    reached = set(tips)
    for commit in log:  # each comes before its parents
        if commit.sha in reached:
            reached.update(commit.parents)
    return reached
