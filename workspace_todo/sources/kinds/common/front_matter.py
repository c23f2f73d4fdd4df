"""The fields of a page's YAML front matter, or of a small YAML file, as people really write them."""

from typing import Any

from workspace_todo.errors import Refused

_LONGEST_YAML = 64 * 1024
_DEEPEST_YAML = 16

Fields = dict[str, str | list[str]]


def front_matter(lines: list[str]) -> tuple[list[str], int]:
    """Its lines, and how many lines come before the body."""
    start = next((place for place, line in enumerate(lines) if line), 0)
    if lines[start : start + 1] != ["---"] or "---" not in lines[start + 1 :]:
        return [], 0
    end = lines.index("---", start + 1)
    return lines[start + 1 : end], end + 1


def fields_of(lines: list[str]) -> Fields:
    """People and agents write `assignee: @sam` and `title: Fix: this`. Such a field spoils no other."""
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
    """The texts and lists of texts at the top of a YAML mapping, or None if it is not one.

    Reading the parser's events builds no object and expands no alias, and it keeps `1.10` and `no` as they are written.
    """
    import yaml

    anchors: dict[str, Any] = {}
    document: list[Any] = []
    open_nodes = [document]
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if isinstance(event, yaml.AliasEvent):
                open_nodes[-1].append(anchors.get(event.anchor or ""))
            elif isinstance(event, yaml.ScalarEvent):
                is_null = not event.style and event.value in ("null", "~")
                anchors[event.anchor or ""] = value = "" if is_null else event.value
                open_nodes[-1].append(value)
            elif isinstance(event, yaml.CollectionStartEvent):
                is_a_list_at_the_top = open_nodes[-1] is document and isinstance(event, yaml.SequenceStartEvent)
                if is_a_list_at_the_top or len(open_nodes) > _DEEPEST_YAML:
                    return None
                # A mapping is its keys and values in turn. Of one below the top, nothing is kept.
                node: list[Any] = []
                is_kept = open_nodes[-1] is document or isinstance(event, yaml.SequenceStartEvent)
                anchors[event.anchor or ""] = node if is_kept else None
                open_nodes[-1].append(node if is_kept else None)
                open_nodes.append(node)
            elif isinstance(event, yaml.CollectionEndEvent):
                open_nodes.pop()
    except (yaml.YAMLError, ValueError, OverflowError):  # the parser in Python lets a bad `\U` escape through
        return None
    if not (document and isinstance(document[0], list)):
        return None
    pairs = zip(document[0][::2], document[0][1::2], strict=True)
    return {name: value for name, value in pairs if isinstance(name, str) and value is not None}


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
