"""Writing WORKSPACE.toml: making one, and adding or removing a repo with every comment kept."""

import os
import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import unquote

import tomlkit

from workspace_todo.errors import NotFound, Refused, UsageError, WtodoError, explain
from workspace_todo.operations.sync import sync_workspace
from workspace_todo.operations.transaction.index import with_only_main_links
from workspace_todo.sources.repo_sources import read_main_file
from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.system.git.run import GitFailed, run_git
from workspace_todo.system.storage.files import is_within, relative_path, reserved_part, write_atomically
from workspace_todo.system.storage.spelling import real_path
from workspace_todo.system.text.encoding import decode
from workspace_todo.tasks.recovery import try_to_recover
from workspace_todo.workspace.acceptance import accept
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.config import config_text, parse_config
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.discover import checkouts_below, free_names
from workspace_todo.workspace.load import (
    blank_workspace,
    read_config_bytes,
    reloaded,
    resolve_path,
    working_folder,
    workspace_as_written,
)
from workspace_todo.workspace.model import Reach, Repo, Workspace
from workspace_todo.workspace.names import is_valid_name, name_from_folder
from workspace_todo.workspace.reach import reaches_of, reaches_of_config, reaches_of_repo, within_reach

_TEMPLATE = """\
# The repos whose TODO files `wtodo` shows as one. Paths are relative to this file.
version = 1

[workspace]
# todo = "TODO.md"               # the meta-TODO: an index of the repos, the inbox, and shared goals
# discover = ["*", "!vendor"]    # git repos that match these gitignore patterns join by themselves
# auto_commit = true             # commit each change in its own repo

# Besides its name and path, a repo may have:
#   aliases = ["gp"]             # other names in refs
#   groups = ["media"]           # for --group
#   keywords = ["firmware"]      # a new task with such a word goes to this repo
#   paths = ["*.mp4"]            # and so does one that mentions such a file
#   todo = "docs/PLAN.md"        # if its tasks are not in TODO.md
"""
_LINK_TO_A_TODO = re.compile(
    r"\]\(<?([^()<>\n:]{1,300}/(?:TODO|TASKS)(?:\.md|\.txt)?)>?(?:#[^()\n]{0,100})?\)", re.IGNORECASE
)


class Initialised(NamedTuple):
    context: Context
    """A request to the workspace as it now is."""
    wrote_config: bool
    accepted: list[Reach]


def initialise(root: str, cwd: str, actor: Actor) -> Initialised:
    """Make `root` a workspace, and accept all that it reaches outside the root. A config that is there stays."""
    blank = blank_workspace(root)
    context = Context(blank, cwd, actor)
    is_new = not os.path.exists(blank.config_file)
    if is_new:
        _write_first_config(context)
    reaches = [*reaches_of_config(root), *reaches_of(workspace_as_written(root))]
    _accept(context, reaches, keep_others=False)
    return Initialised(reloaded(context), is_new, reaches)


def _accept(context: Context, reaches: list[Reach], *, keep_others: bool) -> None:
    root = context.workspace.root
    if reaches:
        # A journal that came with the folder is settled first, while it can reach nothing that is new.
        so_far = within_reach(workspace_as_written(root))._replace(notices=())
        try_to_recover(context.seeing(so_far))
    try:
        accept(root, reaches, keep_others=keep_others)
    except (OSError, WtodoError) as error:
        if reaches:
            context.warn(None, f"the paths outside the root could not be recorded as accepted: {explain(error)}")


def _write_first_config(context: Context) -> None:
    blank, root = context.workspace, context.workspace.root
    if os.path.islink(blank.config_file):
        raise Refused(f"{blank.config_file} is a link to a file that does not exist", "Mend or remove the link.")
    linked = _linked_todo_files(blank)
    folders = [
        relative_path(path, root)
        for path in dict.fromkeys([*checkouts_below(blank, partial(context.warn, None)), *linked])
    ]
    tables = [
        _table(blank, name, resolve_path(folder, root), {"todo": linked.get(resolve_path(folder, root))})
        for name, folder in free_names(blank, folders)
    ]
    write_atomically(blank.config_file, "".join([_TEMPLATE, *map(_spell_table, tables)]).encode("utf-8", "replace"))


def add_repo(context: Context, typed_path: str, name: str | None, settings: dict[str, Any]) -> Repo:
    """Make a folder a member, and give it a row in the index. One that is listed already is only accepted."""
    context.workspace.require_config()
    name = _list_repo(context, typed_path, name, settings)
    # The user has just named this one. Whatever else the file reaches is no more accepted than it was.
    root = context.workspace.root
    if reaches := reaches_of_repo(root, workspace_as_written(root).repo(name)):
        _accept(context, reaches, keep_others=True)
    for notice in context.workspace.notices:
        context.warnings.pop((None, notice), None)  # those that still hold come again
    context = reloaded(context)
    sync_workspace(context, add_index=False)
    return context.workspace.repo(name)


def _list_repo(context: Context, typed_path: str, name: str | None, settings: dict[str, Any]) -> str:
    workspace = context.workspace
    path = real_path(os.path.join(context.cwd, os.path.expanduser(typed_path)))
    if part := reserved_part(path, workspace.root):
        raise Refused(f"{path} leads into {part}, where no member may lie", "Name the repo's own folder.")
    path = working_folder(path, settings.get("todo") or "")
    withheld = next((reach.repo for reach in workspace.withheld if (reach.key, reach.path) == ("path", path)), None)
    if withheld:
        if any(reach.repo == withheld and not is_within(reach.path, path) for reach in workspace.withheld):
            raise Refused(f"{path} is listed already, with a `todo` that lies elsewhere", "See `wtodo doctor`.")
        return withheld
    if not os.path.isdir(path) and not settings.get("url"):
        raise NotFound(f"{path} is not a folder", "Give its --url too, if `wtodo repo clone` is to fetch it.")
    if path == workspace.root and not settings.get("todo"):
        raise Refused(
            "the root's TODO.md is the meta-TODO", "To list the root as well, give it another file with --todo."
        )
    if name is not None and not is_valid_name(name):
        raise UsageError(f"{name!r} cannot be part of a ref", f"Use a name like {name_from_folder(name)!r}.")
    member = next((r for r in workspace.members if r.home == path and r.todo == (settings.get("todo") or r.todo)), None)
    if member and _is_listed(workspace, member):
        context.warn(member.name, f"{path} is already a member. Change its settings in {workspace.config_file}.")
        return member.name
    name = name or (member.name if member else free_names(workspace, [relative_path(path, workspace.root)])[0][0])
    for wanted in (name, *settings.get("aliases", ())):
        if (holder := workspace.find_repo(wanted)) and holder is not member:
            raise Refused(f"the name {wanted!r} is taken by {holder.home}", "Choose another.")
    table = _table(workspace, name, path, settings)
    _rewrite(workspace, lambda text: _with_table(text, table))
    return name


def remove_repo(context: Context, repo: Repo) -> None:
    """Its folder and its TODO file stay as they are."""
    workspace = context.workspace
    if repo is workspace.inbox:
        raise Refused("the meta-TODO is part of every workspace, and cannot be removed")

    def without(text: str) -> str:
        document = tomlkit.parse(text)
        listed = [settings["name"] for settings in parse_config(workspace.config_file, text.encode())["repos"]]
        if workspace.discover and repo.is_checkout and is_within(repo.home, workspace.root):
            folder = re.sub(r"[\\*?\[\]]", r"\\\g<0>", relative_path(repo.home, workspace.root))
            document["workspace"]["discover"].append(f"!/{folder}")
        if repo.name not in listed:
            return document.as_string()
        return _without_table(document, listed.index(repo.name))

    _rewrite(workspace, without)
    sync_workspace(reloaded(context), add_index=False)


def config_line_of(workspace: Workspace, repo: Repo) -> int:
    """The line of the repo's `[[repo]]` heading, or 1 if it has none."""
    data = read_config_bytes(workspace.config_file)
    names = [settings["name"] for settings in parse_config(workspace.config_file, data)["repos"]]
    lines = dict(zip(names, _table_starts(config_text(workspace.config_file, data).split("\n")), strict=False))
    return lines.get(repo.name, 0) + 1


def _is_listed(workspace: Workspace, repo: Repo) -> bool:
    repos = parse_config(workspace.config_file, read_config_bytes(workspace.config_file))["repos"]
    return any(settings["name"] == repo.name for settings in repos)


def _rewrite(workspace: Workspace, revise: Callable[[str], str]) -> None:
    workspace.require_config()
    workspace.state.prepare()
    path = workspace.config_file
    with workspace.state.gate.lock(workspace.state.local, workspace.lock_timeout):
        original = read_config_bytes(path)
        text = config_text(path, original)
        revised = revise(text.replace("\r\n", "\n"))
        data = decode(original).revised(revised.replace("\n", "\r\n") if "\r\n" in text else revised)
        parse_config(path, data)
        write_atomically(path, data)


def _with_table(text: str, table: dict[str, Any]) -> str:
    document = tomlkit.parse(text)
    if "repo" in document and not _table_starts(text.split("\n")):
        document["repo"].append(table)  # written inline, as `repo = [{…}]`
        return document.as_string()
    if text and not text.endswith("\n"):
        text += "\n"
    return text + _spell_table(table)


def _without_table(document: tomlkit.TOMLDocument, position: int) -> str:
    tables: Any = document["repo"]
    lines = document.as_string().split("\n")
    if not (starts := _table_starts(lines)):
        del tables[position]
        return document.as_string()
    # tomlkit counts the comments before the next table as part of this one, so the lines are cut here instead.
    start = end = starts[position]
    for number in range(start + 1, len(lines)):
        if re.match(r"\s*\[+\s*[\w.-]+\s*\]", lines[number]):
            break
        if lines[number].strip() and not lines[number].lstrip().startswith("#"):
            end = number
    if start and not lines[start - 1].strip():
        start -= 1
    return "\n".join(lines[:start] + lines[end + 1 :])


def _table_starts(lines: list[str]) -> list[int]:
    return [number for number, line in enumerate(lines) if re.match(r"\s*\[\[\s*repo\s*\]\]", line)]


def _table(workspace: Workspace, name: str, path: str, settings: dict[str, Any]) -> dict[str, Any]:
    table = {"name": name, "path": relative_path(path, workspace.root), **settings}
    table["url"] = settings.get("url") or _origin_url(workspace, path)
    return {key: value for key, value in table.items() if value}


def _origin_url(workspace: Workspace, path: str) -> str | None:
    if not os.path.exists(os.path.join(path, ".git")):
        return None
    try:
        url = (
            run_git(path, "config", "remote.origin.url", timeout=workspace.git_timeout).decode(errors="replace").strip()
        )
    except GitFailed:
        return None
    # WORKSPACE.toml gets committed, and a token in the URL must not go with it.
    return re.sub(r"^(https?://)[^/]*@", r"\1", url)


def _spell_table(table: dict[str, Any]) -> str:
    return f"\n[[repo]]\n{tomlkit.dumps(table)}"


def _linked_todo_files(workspace: Workspace) -> dict[str, str | None]:
    """The folders whose TODO files a hand-written meta-TODO links to, each with its `todo` if unusual."""
    linked: dict[str, str | None] = {}
    lines = with_only_main_links(decode(read_main_file(workspace, workspace.inbox).data or b"").lines)
    for target in _LINK_TO_A_TODO.findall("".join(lines)):
        file = os.path.join(workspace.root, os.path.expanduser(unquote(target)))
        folder = real_path(os.path.dirname(file))
        checkout = checkout_above(folder)
        home = checkout if checkout and not is_within(workspace.root, checkout) else folder
        if os.path.isfile(file) and home != workspace.root:
            file = os.path.join(folder, os.path.basename(file))
            linked.setdefault(home, None if Repo("", home, home).main_path() == file else relative_path(file, home))
    return linked
