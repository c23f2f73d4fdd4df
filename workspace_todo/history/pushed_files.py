"""A repo's sources as its upstream has them. Like a reading from disk, one that fails carries its error."""

import os
import posixpath
from typing import Any

from workspace_todo.errors import Refused
from workspace_todo.history.listing import Branch
from workspace_todo.sources.listed import RepoFolder, SourceRow, is_folder, source_from, sources_among
from workspace_todo.sources.places import is_in_place
from workspace_todo.sources.source import Source
from workspace_todo.sources.taskfile import Summary, TaskFile, parse, parse_parts, summarise
from workspace_todo.sources.written import source_at
from workspace_todo.system.git.history import GitCheckout
from workspace_todo.system.git.run import GitFailed
from workspace_todo.system.storage.files import is_within
from workspace_todo.system.text.raw import from_raw
from workspace_todo.workspace.edited import MARKDOWN_SUFFIXES
from workspace_todo.workspace.main_file import main_file_candidates
from workspace_todo.workspace.model import Repo

_LINK_MODE = "120000"

_Reading = tuple[tuple[Any, ...], tuple[Any, ...] | str]
"""Plain data for the cache: a `SourceRow`, with its `Summary` or else why it cannot be read."""


def pushed_main_file(source: Source, branch: Branch, local_path: str) -> tuple[TaskFile, str]:
    """With its path in the checkout."""
    checkout, path = branch.checkout, local_path
    try:
        path = _main_path_at(source.repo, checkout, str(branch.tip), local_path)
        if path != local_path:
            source = source_at(source.workspace, source.repo, os.path.normpath(os.path.join(checkout.path, path)))
        name = f"{branch.tip}:{path}"
        data = checkout.blobs([name]).get(name)
        return TaskFile(source, data, summarise(parse(source, data or b""))), path
    except (Refused, GitFailed) as error:
        return TaskFile(source, None, error=error.at(f"{branch.git.upstream}:{path}")), path


def pushed_other_files(main: Source, local: list[Source], branch: Branch) -> list[TaskFile]:
    workspace, repo = main.workspace, main.repo
    if repo.sources is None:
        return []
    layout = [(source.kind, source.path, source.name) for source in local]
    entry = (f"pushed:{repo.name}:{repo.path}", (branch.tip, main.path, layout, workspace.layout))
    if (readings := workspace.cache.get(*entry)) is None:
        try:
            readings = _read_others(main, local, branch)
        except GitFailed as error:
            return [TaskFile(source, None, error=error) for source in local]
        workspace.cache.put(*entry, readings)
    as_on_disk = {source.path: source for source in local if not is_folder(source)}
    files = []
    for plain_row, summary in readings:
        row = SourceRow(*plain_row)
        source = as_on_disk.get(row.path) or source_from(workspace, repo, row)
        if isinstance(summary, str):
            files.append(TaskFile(source, None, error=Refused(summary, place=f"{branch.git.upstream}: {source.path}")))
        else:
            files.append(TaskFile(source, None, Summary(*summary)))
    return files


def _read_others(main: Source, local: list[Source], branch: Branch) -> list[_Reading]:
    folder = RepoFolder.of(main.repo, branch.checkout)
    tree = branch.checkout.files_at(str(branch.tip))
    paths = _sources_in(tree, folder, main, local)
    blobs = branch.checkout.blobs(tree[path] for _, some in paths for path in some)
    readings: list[_Reading] = []
    for row, some in paths:
        source = source_from(main.workspace, main.repo, row)
        parts = {part: blobs.get(tree[path], b"") for part, path in zip(source.parts, some, strict=True)}
        try:
            readings.append((tuple(row), tuple(summarise(parse_parts(source, parts)))))
        except Refused as error:
            readings.append((tuple(row), error.cause))
    return readings


def _sources_in(
    tree: dict[str, str], folder: RepoFolder, main: Source, local: list[Source]
) -> list[tuple[SourceRow, list[str]]]:
    """Each with its files' paths in the tree. One that is on disk too keeps the name that it has there."""
    listed = {folder.on_disk(one.path): one for one in sources_among(main.workspace, folder, tree)}
    found: dict[str, tuple[SourceRow, list[str]]] = {}
    for source in local:
        pushed = listed.pop(source.path, None)
        if is_folder(source):
            if pushed:
                found[source.name] = pushed.row(folder, source.name), pushed.files
            elif source.is_found_by_content and (paths := _markdown_below(folder.in_checkout(source.path), tree)):
                parts = [folder.on_disk(path) for path in paths]
                found[source.name] = SourceRow(source.kind, source.path, source.name, parts), paths
        elif (path := folder.paths_of(source)[0]) in tree and is_in_place(source, source.path):
            found[source.name] = SourceRow(source.kind, source.path, source.name, [source.path]), [path]
    for path, pushed in listed.items():
        # A file that is on disk and is no source was left out for a reason.
        is_new = path != main.path and not os.path.isfile(path)
        if is_new and (name := pushed.free_name(found)):
            found[name] = pushed.row(folder, name), pushed.files
    return [found[name] for name in sorted(found, key=str.casefold)]


def _markdown_below(top: str, tree: dict[str, str]) -> list[str]:
    return [path for path in tree if path.startswith(f"{top}/") and path.lower().endswith(MARKDOWN_SUFFIXES)]


def _main_path_at(repo: Repo, checkout: GitCheckout, tip: str, local: str) -> str:
    """The file that `Repo.main_path` would choose in that commit, which may have added or renamed it."""
    if repo.todo or not is_within(os.path.realpath(repo.path), checkout.path):
        return local
    folder = RepoFolder.of(repo, checkout).prefix
    files: dict[str, list[str]] = {}

    def names_in(below: str) -> list[str]:
        wanted = f"{folder}{below}/" if below else folder or "."
        listing = from_raw(checkout.git("--literal-pathspecs", "ls-tree", "-z", tip, "--", wanted))
        entries = [entry.partition("\t") for entry in listing.split("\0") if entry]
        files.update({path: about.split() for about, _, path in entries if " blob " in about})
        return [posixpath.basename(path) for _, _, path in entries]

    names_in("docs")
    path = next((folder + path for path in main_file_candidates(names_in) if folder + path in files), None)
    if path is None:
        return local
    mode, _, blob = files[path]
    if mode != _LINK_MODE:
        return path
    if os.path.islink(os.path.join(checkout.path, path)):
        return local
    target = from_raw(checkout.blobs([blob]).get(blob, b""))
    path = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
    return path if path.isprintable() and not path.startswith(("/", "../")) else local
