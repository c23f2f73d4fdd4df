"""Telling a task list from data, configuration or code, which a line of Markdown would break."""

import os
import re

from workspace_todo.errors import Refused
from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.fences import FENCE_STARTS

_MARKDOWN = {".md", ".markdown", ".mdown", ".mkd", ".mdx", ".mdc", ".rmd", ".qmd"}
_TEXT = {".txt", ".text", ".rst", ".org", ".adoc", ".todo", ".taskpaper"}
_SUFFIXES = {
    "data": "json jsonc json5 jsonl ndjson geojson ipynb csv tsv xml svg plist ics vcf sql db sqlite po rtf pdf log",
    "configuration": "yaml yml toml ini cfg conf config properties env lock mod sum tf hcl nix gradle service desktop",
    "code": "py pyi js mjs cjs jsx ts tsx vue svelte html htm css scss c h cc cpp hpp cs java kt scala go rs rb php pl "
    "lua r jl swift m dart ex exs erl hs ml clj el vim zig sh bash zsh fish ps1 bat cmd mk cmake proto tex patch diff",
}
_TOOL_FILES = (
    r"(?:gnu)?makefile|(?:docker|container|just|jenkins|proc|gem|rake|vagrant|pip|brew|caddy)file(?:\..*)?|codeowners"
    r"|(?:requirements|constraints).*\.txt|(?:cmakelists|robots)\.txt|\.env\..*"
)
_NAMES_A_TASK_LIST = r"to-?do|task|backlog|roadmap|plan|notes|ideas|bugs|issues|inbox|checklist|wishlist"
# JSON that may have comments or be one object to a line, a script, and XML or HTML.
_OPENING = r"""\s*+(?:\{\s*+["}/]|\[\s*+(?:["{]|\]\s*+\Z)|#!/|<\?(?:xml|php)|(?i:<!doctype|<html))"""
_LINE_OF_CODE = (
    r"\[\[?[\w.\" -]{2,}+\]\]?$|(?:export )?[\w.\"-]++ *+[:+?]?=|.*[{}]$|.*\);$"
    r"|(?:import|from|package) [\w.]++(?:;?$| import )|(?:def|class) \w++.*:$|#include\b"
)
_LINE_OF_DATA = r"[a-z_][\w.-]*+:(?: \S++)?$|- [a-z_][\w.-]*+: |[^,;\t]*+(?:[,;\t](?! )[^,;\t]*+)++$"
_LINES_JUDGED, _LONGEST_JUDGED = 200, 300


def refuse_unless_task_list(path: str, lines: list[str], document: Document) -> None:
    """Refuses a file that looks like data or code. If `path` is a link, the name of its target counts too."""
    for name in dict.fromkeys(os.path.basename(each) for each in (os.path.realpath(path), path)):
        if kind := foreign_kind(name, lines, document):
            raise Refused(
                f"it is no task list, but looks like {kind}, so it is not written to",
                "Point the repo's `todo` in WORKSPACE.toml at a Markdown file. "
                "If it is a task list, name it TODO.md and write a task in it as `- [ ] title`.",
                place=path,
            )


def foreign_kind(name: str, lines: list[str], document: Document) -> str | None:
    """What a file of this name looks like, if that is no task list."""
    return _kind_by_name(name.lower()) or _kind_by_content(name.lower(), lines, document)


def _kind_by_name(name: str) -> str | None:
    suffix = os.path.splitext(name)[1]
    if suffix in _MARKDOWN:
        return None
    is_dotfile = name.startswith(".") and not suffix and not re.search(_NAMES_A_TASK_LIST, name)
    if is_dotfile or re.fullmatch(_TOOL_FILES, name):
        return "configuration"
    return next((kind for kind, suffixes in _SUFFIXES.items() if suffix[1:] in suffixes.split()), None)


def _kind_by_content(name: str, lines: list[str], document: Document) -> str | None:
    suffix = os.path.splitext(name)[1]
    has_boxes = bool(document.tasks) and not document.is_boxless
    has_items = any(not item.form.is_plain_text for item in document.items.values())
    if has_boxes and suffix in _MARKDOWN:
        return None
    start = [line.strip()[:_LONGEST_JUDGED] for line in lines[document.blocks.front_matter_end :][:_LINES_JUDGED]]
    if re.match(_OPENING, "\n".join(start)):
        return "data or code"
    is_prose = any(line.startswith(FENCE_STARTS) for line in start) or (suffix in _MARKDOWN and has_items)
    if has_boxes or is_prose:
        return None
    said = [line for line in start if line and not re.match(r"#++(?: |$)|//|;", line)]
    code = sum(bool(re.match(_LINE_OF_CODE, line)) for line in said)
    data = sum(bool(re.match(_LINE_OF_DATA, line)) for line in said)
    is_named_as_text = suffix in _MARKDOWN | _TEXT or re.search(_NAMES_A_TASK_LIST, name) is not None
    # One line such as `todo:` or `milk,eggs` proves nothing in a file with the name of a list.
    if is_named_as_text and data < 2:
        data = 0
    if said and 2 * (code + data) > len(said):
        return "data, configuration or code"
    if said and not (is_named_as_text or has_items):
        return "something else"
    return None
