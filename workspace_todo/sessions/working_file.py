"""`memory/working.md`, which we share with agents that write it by hand.

A comment at the end lists a checksum of each line that we wrote. Only those lines are ever replaced, so a line
that someone added or edited is theirs for good.
"""

import re
import zlib
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from workspace_todo.formats.core.inline import escape, normalise, unescape
from workspace_todo.system.storage.format_version import check_format_version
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


class _LineKind(Enum):
    TITLE = auto()
    HEADING = auto()
    UPDATED = auto()
    SIGNATURE = auto()
    OURS = auto()
    THEIRS = auto()
    BLANK = auto()


_REWRITTEN = (_LineKind.OURS, _LineKind.UPDATED, _LineKind.SIGNATURE)


class _WorkingLine(NamedTuple):
    raw: str
    section: str
    kind: _LineKind


def hand_written(text: str) -> dict[str, list[str]]:
    """By section, the lines that are not ours, without their bullets. `OTHER` has those under no known heading."""
    found: dict[str, list[str]] = {}
    for line in _read(text):
        is_a_rule_or_fence = not line.raw.strip(" \t\r\n`~-=") or line.raw.lstrip().startswith("```")
        if line.kind is not _LineKind.THEIRS or is_a_rule_or_fence:
            continue
        content = normalise(line.raw).strip()
        if bullet := _BULLET.match(content):
            content = content[bullet.end() :]
        found.setdefault(line.section, []).append(unescape(content))
    return found


def has_our_lines(text: str) -> bool:
    return any(line.kind is _LineKind.OURS for line in _read(text))


def revised(text: str, updated: str, ours: dict[str, list[str]], decisions: list[str]) -> str:
    """The file with our lines replaced. Decisions accumulate, so they are added as if by hand."""
    lines = list(_read(text))
    bullets = {name: [_bullet(item) for item in ours.get(name, [])] for name in SECTIONS}
    signature = "".join(f" {_checksum(name, bullet)}" for name in SECTIONS for bullet in bullets[name])
    theirs = {normalise(line.raw).strip() for line in lines if line.kind is _LineKind.THEIRS}
    bullets["decisions"] = [bullet for bullet in map(_bullet, decisions) if bullet not in theirs]

    opening, *sections = _split_at_headings([line for line in lines if line.kind not in _REWRITTEN])
    present = {section[0].section for section in sections}
    for name, title in SECTIONS.items():
        is_needed = name != "decisions" or bullets[name]
        if is_needed and name not in present:
            sections.append([_WorkingLine(f"## {title}", name, _LineKind.HEADING)])

    paragraphs = _opening(opening, f"**Last updated:** {updated}")
    for heading, *body in sections:
        paragraphs.append([heading.raw.rstrip("\r\n")])
        kept, new = _trimmed(body), bullets.pop(heading.section, [])
        if heading.section == "decisions":
            paragraphs.append(kept + new)
        else:
            # Ours lead, since what follows a hand-written line could end up inside its list or code block.
            paragraphs += [new, kept]
    paragraphs.append([f"<!-- wtodo:working v{FORMAT}{signature} -->"])

    newline = "\n"
    if lines:
        newline = line_ending(lines[0].raw) or newline
    return (newline * 2).join(newline.join(paragraph) for paragraph in paragraphs if paragraph) + newline


def _split_at_headings(lines: list[_WorkingLine]) -> list[list[_WorkingLine]]:
    """The lines before the first heading, and then each heading with its lines."""
    blocks: list[list[_WorkingLine]] = [[]]
    for line in lines:
        if line.kind is _LineKind.HEADING:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _opening(lines: list[_WorkingLine], updated: str) -> list[list[str]]:
    """The paragraphs before the first section, with the line `updated` right after the title."""
    for position, line in enumerate(lines):
        if line.kind is _LineKind.TITLE:
            return [_trimmed(lines[: position + 1]), [updated], _trimmed(lines[position + 1 :])]
    return [[f"# {TITLE}"], [updated], _trimmed(lines)]


def _read(text: str) -> Iterator[_WorkingLine]:
    raws = split_lines(text)
    ours = _our_checksums(raws)
    section, level, in_opening = OTHER, 0, True
    fences = sum(raw.lstrip().startswith("```") for raw in raws)
    fences_left = fences - fences % 2  # a last one that is never closed opens nothing
    for raw in raws:
        content = normalise(raw).strip()
        if content.startswith("```") and fences_left > 0:
            fences_left -= 1
        in_fence = fences_left % 2 == 1
        heading = None if in_fence else _HEADING.match(content)
        name = _section_named(heading[2]) if heading else None
        if heading and in_opening and len(heading[1]) == 1 and not name:
            kind = _LineKind.TITLE
        elif heading and (name or len(heading[1]) <= level or section == OTHER):
            kind = _LineKind.HEADING
            section, level, in_opening = name or OTHER, len(heading[1]), False
        elif _SIGNATURE.fullmatch(content):
            kind = _LineKind.SIGNATURE
        elif _checksum(section, content) in ours:
            kind = _LineKind.OURS
        elif in_opening and not in_fence and _is_bare_timestamp(content):
            kind = _LineKind.UPDATED
        elif content:
            kind = _LineKind.THEIRS
        else:
            kind = _LineKind.BLANK
        yield _WorkingLine(raw, section, kind)


def _our_checksums(raws: list[str]) -> set[str]:
    checksums: set[str] = set()
    for raw in raws:
        if signature := _SIGNATURE.fullmatch(raw.strip()):
            check_format_version(int(signature[1]), FORMAT, "it")
            checksums.update(signature[2].split())
    return checksums


def _section_named(title: str) -> str | None:
    words = " ".join(re.findall("[a-z]+", title[:200].lower()))
    return next((name for start, name in _BY_WORDS.items() if words.startswith(start)), None)


def _is_bare_timestamp(content: str) -> bool:
    """Whether it is a "Last updated" line that says only when. One that says more is someone's note."""
    match = re.fullmatch(_UPDATED, content)
    if match is None:
        return False
    words = re.findall(r"[^\W\d_]+", match[1].lower())
    return all(re.fullmatch(_DATE_WORD, word) for word in words)


def _trimmed(lines: list[_WorkingLine]) -> list[str]:
    filled = [position for position, line in enumerate(lines) if line.kind is not _LineKind.BLANK]
    return [line.raw.rstrip("\r\n") for line in lines[filled[0] : filled[-1] + 1]] if filled else []


def _bullet(item: str) -> str:
    return f"- {escape(' '.join(item.split()), leads_item=True)}"


def _checksum(section: str, content: str) -> str:
    data = f"{section} {content}".encode("utf-8", "replace")
    return f"{zlib.crc32(data):08x}"
