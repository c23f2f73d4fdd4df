"""The fields of a page's YAML front matter, or of a small YAML file, as people really write them."""

from workspace_todo.errors import Refused

_LONGEST_YAML = 64 * 1024
_DEEPEST_YAML = 16
_NULLS = ("null", "~")

Fields = dict[str, object]
"""Each value is text, a list or a mapping. Through aliases one may be huge, so none is ever walked whole."""


def front_matter(lines: list[str]) -> tuple[list[str], int]:
    """Its lines, and how many lines come before the body."""
    start = next((place for place, line in enumerate(lines) if line), 0)
    if lines[start : start + 1] != ["---"] or "---" not in lines[start + 1 :]:
        return [], 0
    end = lines.index("---", start + 1)
    return lines[start + 1 : end], end + 1


def fields_of(lines: list[str]) -> Fields:
    """The fields in these lines. One that is not valid YAML, as `title: Fix: this`, is taken as it is written."""
    text = "\n".join(lines)
    if len(text) > _LONGEST_YAML:
        raise Refused(f"its YAML is longer than {_LONGEST_YAML // 1024} KB", "Shorten it.")
    if (fields := _valid_fields(text)) is not None:
        return fields
    entries: list[list[str]] = []
    for line in lines:
        if line[:1].isalpha() and ":" in line:
            entries.append([line])
        elif entries and line.startswith((" ", "\t", "-")):
            entries[-1].append(line)
    fields = {}
    for entry in reversed(entries):  # so that the first of a name wins
        fields |= _valid_fields("\n".join(entry)) or _field_as_written(entry)
    return fields


def _valid_fields(text: str) -> Fields | None:
    """The fields of a YAML mapping, or None if it is not one. `1.10` and `no` stay text, as they are written."""
    import yaml

    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    try:
        # Loading is recursive, and deep nesting would overflow the stack. Parsing is not.
        depth = 0
        for event in yaml.parse(text, loader):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > _DEEPEST_YAML:
                return None
        document = yaml.load(text, loader)
    except (yaml.YAMLError, ValueError, OverflowError):  # the last two come of a bad `\\U` escape
        return None
    if not isinstance(document, dict):
        return None
    return {name: "" if value in _NULLS and name != "title" else value for name, value in document.items()}


def _field_as_written(entry: list[str]) -> Fields:
    name, _, first = entry[0].partition(":")
    rest = [line.strip() for line in entry[1:]]
    value = " ".join([first, *rest]).strip()
    if not first.strip() and value.startswith("-"):
        return {name.strip(): [_unquoted(line[1:]) for line in rest if line.startswith("-")]}
    if name != "title" and value.startswith("[") and value.endswith("]"):
        return {name.strip(): [_unquoted(item) for item in value[1:-1].split(",")]}
    return {name.strip(): _unquoted(value)}


def _unquoted(text: str) -> str:
    text = text.strip()
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return text[1:-1] if is_quoted else text
