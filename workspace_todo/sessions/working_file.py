"""`memory/working.md`, which we share with agents that write it by hand.

A comment at the end lists a checksum of each line that we wrote. Only those lines are ever replaced, so a line
that someone added or edited is theirs for good.
"""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.formats.todofile.inline import escape, normalise, unescape
from workspace_todo.system.text.encoding import line_ending, split_lines

FORMAT = 1
TITLE = "Working Context"
SECTIONS = {
    "task": "Active Task",
    "progress": "Current State",
    "exchange": "Last Exchange",
    "pending": "Pending",
    "next": "Next Steps",
    "decisions": "Decisions",
}
OTHER = "other"

_SIGNATURE = re.compile(r"<!-- wtodo:working v([0-9]{1,9})((?: [0-9a-f]{8})*+) -->")
_HEADING = re.compile(r"(#{1,6}) ++(.*)")
_UPDATED = r"(?i)[*_> ]{0,4}last updated[*_]{0,2}:(.{0,60})"
_DATE_WORD = (
    "(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
    "|today|[ap]m|at|t|z|st|nd|rd|th|utc|gmt|[a-z]{1,2}[sde]t"
)
_BULLET = re.compile(r"(?:[-*+]|[0-9]{1,9}[.)]) ++")
_BY_WORDS = {title.lower().removesuffix("s"): name for name, title in SECTIONS.items()}


class _WorkingLine(NamedTuple):
    raw: str
    section: str
    kind: str
    """`title`, `heading`, `updated`, `signature`, `ours`, `blank` or `theirs`."""


def hand_written(text: str) -> dict[str, list[str]]:
    """By section, the lines that are not ours, without their bullets. `OTHER` has those under no known heading."""
    found: dict[str, list[str]] = {}
    for line in _read(text):
        if line.kind == "theirs" and line.raw.strip(" \t\r\n`~-=") and not line.raw.lstrip().startswith("```"):
            content = normalise(line.raw).strip()
            bullet = _BULLET.match(content)
            found.setdefault(line.section, []).append(unescape(content[bullet.end() :] if bullet else content))
    return found


def has_our_lines(text: str) -> bool:
    return any(line.kind == "ours" for line in _read(text))


def revised(text: str, updated: str, ours: dict[str, list[str]], decisions: list[str]) -> str:
    """The file with our lines replaced. Decisions accumulate, so they are added as if by hand."""
    lines = list(_read(text))
    newline = (line_ending(lines[0].raw) if lines else "") or "\n"
    bullets = {name: [_bullet(item) for item in ours.get(name, [])] for name in SECTIONS}
    signature = "".join(f" {_checksum(name, bullet)}" for name in SECTIONS for bullet in bullets[name])
    theirs = {normalise(line.raw).strip() for line in lines if line.kind == "theirs"}
    bullets["decisions"] = [bullet for bullet in map(_bullet, decisions) if bullet not in theirs]

    blocks: list[list[_WorkingLine]] = [[]]
    for line in lines:
        if line.kind == "heading":
            blocks.append([])
        if line.kind not in ("ours", "updated", "signature"):
            blocks[-1].append(line)
    present = {block[0].section for block in blocks[1:]}
    wanted = [name for name in SECTIONS if name not in present and (name != "decisions" or bullets[name])]
    blocks += [[_WorkingLine(f"## {SECTIONS[name]}", name, "heading")] for name in wanted]

    parts = [_opening(blocks[0], f"**Last updated:** {updated}")]
    for heading, *body in blocks[1:]:
        kept, new = _trimmed(body), bullets.pop(heading.section, [])
        # Ours lead, since what follows a hand-written line could end up inside its list or code block.
        content = [*kept, *new] if heading.section == "decisions" else [*new, *([""] if new and kept else []), *kept]
        parts.append([heading.raw.rstrip("\r\n"), *([""] if content else []), *content])
    parts.append([f"<!-- wtodo:working v{FORMAT}{signature} -->"])
    return (newline * 2).join(newline.join(part) for part in parts) + newline


def _opening(lines: list[_WorkingLine], updated: str) -> list[str]:
    title = next((position for position, line in enumerate(lines) if line.kind == "title"), None)
    if title is None:
        before, after = [f"# {TITLE}"], _trimmed(lines)
    else:
        before, after = _trimmed(lines[: title + 1]), _trimmed(lines[title + 1 :])
    return [*before, "", updated, *([""] if after else []), *after]


def _read(text: str) -> Iterator[_WorkingLine]:
    raws = split_lines(text)
    signatures = [match for raw in raws if (match := _SIGNATURE.fullmatch(raw.strip()))]
    if any(int(match[1]) > FORMAT for match in signatures):
        raise Refused("it was written by a newer wtodo", "Upgrade wtodo.")
    ours = {checksum for match in signatures for checksum in match[2].split()}
    section, level, in_opening = OTHER, 0, True
    fences_left = sum(raw.lstrip().startswith("```") for raw in raws) // 2 * 2
    for raw in raws:
        content = normalise(raw).strip()
        fences_left -= content.startswith("```") and fences_left > 0
        heading = None if fences_left % 2 else _HEADING.match(content)
        name = _section_named(heading[2]) if heading else None
        if heading and in_opening and len(heading[1]) == 1 and not name:
            yield _WorkingLine(raw, section, "title")
        elif heading and (name or len(heading[1]) <= level or section == OTHER):
            section, level, in_opening = name or OTHER, len(heading[1]), False
            yield _WorkingLine(raw, section, "heading")
        elif _SIGNATURE.fullmatch(content):
            yield _WorkingLine(raw, section, "signature")
        elif _checksum(section, content) in ours:
            yield _WorkingLine(raw, section, "ours")
        else:
            yield _WorkingLine(
                raw,
                section,
                "updated"
                if in_opening and not fences_left % 2 and _is_bare_timestamp(content)
                else "theirs"
                if content
                else "blank",
            )


def _section_named(title: str) -> str | None:
    words = " ".join(re.findall("[a-z]+", title[:200].lower()))
    return next((name for start, name in _BY_WORDS.items() if words.startswith(start)), None)


def _is_bare_timestamp(content: str) -> bool:
    """A "Last updated" line that says more than when is someone's note."""
    match = re.fullmatch(_UPDATED, content)
    return match is not None and all(
        re.fullmatch(_DATE_WORD, word) for word in re.findall(r"[^\W\d_]+", match[1].lower())
    )


def _trimmed(lines: list[_WorkingLine]) -> list[str]:
    filled = [position for position, line in enumerate(lines) if line.kind != "blank"]
    return [line.raw.rstrip("\r\n") for line in lines[filled[0] : filled[-1] + 1]] if filled else []


def _bullet(item: str) -> str:
    return f"- {escape(' '.join(item.split()), leads_item=True)}"


def _checksum(section: str, content: str) -> str:
    return f"{zlib.crc32(f'{section} {content}'.encode('utf-8', 'replace')):08x}"
