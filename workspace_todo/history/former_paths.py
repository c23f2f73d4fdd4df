"""Which source a file belonged to, now that it has been moved or deleted. Paths are relative to the checkout."""

from typing import NamedTuple

from workspace_todo.sources.listed import RepoFolder, SourceRow, is_folder, sources_among
from workspace_todo.sources.source import Source


class Handover(NamedTuple):
    """The files that went and came at one moment."""

    gone: list[str]
    new: list[str]


def former_sources(
    folder: RepoFolder, present: dict[str, Source], missing: set[str], handovers: list[Handover]
) -> dict[str, SourceRow]:
    """By each of the `missing` paths that was a source's. `handovers` are newest first.

    A source keeps its name through a move, as when a plan is archived. One that was deleted gets a name of its own.
    """
    if not missing:
        return {}
    workspace = next(iter(present.values())).workspace
    listed = {path: one for one in sources_among(workspace, folder, [*present, *missing]) for path in one.files}
    by_location = {folder.in_checkout(source.path): source.name for source in present.values() if is_folder(source)}
    names = {path: source.name for path, source in present.items()}
    taken = set(names.values())
    former: dict[str, SourceRow] = {}
    for gone, new in handovers:
        arrived = {names[path] for path in new if path in names}
        for path in gone:
            if path in names or path not in missing or not (source := listed.get(path)):
                continue
            name_kept = by_location.get(source.path) or next((name for name in source.names if name in arrived), None)
            if name := name_kept or source.free_name(taken):
                names[path], former[path] = name, source._replace(files=[path]).row(folder, name)
                by_location[source.path] = name
                taken.add(name)
    return former
