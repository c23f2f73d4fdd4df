"""Telling git to merge the TODO files with wtodo: a driver in each checkout's config, and attributes that name it."""

import os
import re
import shlex
import sys
from typing import NamedTuple

from workspace_todo.errors import Refused, WtodoError, explain
from workspace_todo.model import MAX_BYTES
from workspace_todo.sources.kinds.todo import MERGE_DRIVER
from workspace_todo.sources.places import is_in_place
from workspace_todo.sources.repo_sources import sources_of
from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.system.git.run import GitFailed, call_git, run_git
from workspace_todo.system.storage.files import is_within, read_regular, relative_path, remove, write_atomically
from workspace_todo.system.storage.format_version import check_format_version
from workspace_todo.system.text.raw import from_raw, to_raw
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Repo, Workspace

FORMAT = 1


_START = f"# wtodo:merge v{FORMAT} (written by `wtodo install git`)"
_BROKE_LINE = ", which also ended the line above"
_END = "# /wtodo:merge"
_BLOCK = re.compile(rf"^# wtodo:merge v([0-9]{{1,9}})\b.*\n((?:[^#\n].*\n)*+){_END}\r?$\n?", re.MULTILINE)


class SettingEdit(NamedTuple):
    """To a file of attributes, or to the driver's entry in git's config. None stands for no file or no entry."""

    file: str
    before: str | None
    after: str | None


class Setup(NamedTuple):
    repo: Repo
    checkout: str | None
    """None if the repo is not in git."""
    edits: tuple[SettingEdit, ...] = ()
    error: str | None = None


def set_up_driver(context: Context, *, wanted: bool, shared: bool, dry_run: bool) -> list[Setup]:
    """Install or remove it for every repo. With `shared`, the attributes go in the .gitattributes that is committed."""
    workspace = context.workspace
    by_checkout: dict[str | None, list[Repo]] = {}
    for repo in workspace.repos:
        by_checkout.setdefault(_checkout_of(workspace, repo), []).append(repo)
    setups = {repo: Setup(repo, None) for repo in by_checkout.pop(None, [])}
    for top, repos in by_checkout.items():
        assert top
        try:
            edits, error = _Checkout(context, top, repos).set_up(wanted, shared, dry_run), None
        except (WtodoError, OSError) as failure:
            edits, error = (), explain(failure)
        setups |= {repo: Setup(repo, top, edits, error) for repo in repos}
    return [setups[repo] for repo in workspace.repos]


def driver_command() -> str:
    """It names this Python, since an editor's git may have another PATH. `-P` keeps the repo's own modules out.

    If wtodo is gone, git's line merge runs: a driver that merely fails would leave our side alone, with no markers.
    """
    python = f"{shlex.quote(sys.executable).replace('%', '%%')} -P"
    return (
        f"if {python} -c 'import workspace_todo' 2>/dev/null; "
        f"then {python} -m workspace_todo merge-driver -- %O %A %B %L %P; "
        "else git merge-file -L ours -L base -L theirs --marker-size=%L %A %O %B; fi"
    )


class _Checkout:
    def __init__(self, context: Context, top: str, repos: list[Repo]) -> None:
        self.context, self.workspace, self.top = context, context.workspace, top
        self.sources = [source for repo in repos for source in sources_of(context.workspace, repo)]

    def set_up(self, wanted: bool, shared: bool, dry_run: bool) -> tuple[SettingEdit, ...]:
        config, local = (self._git_path(name) for name in ("config", "info/attributes"))
        committed = os.path.join(self.top, ".gitattributes")
        if not shared:
            places = [local]
        elif wanted:
            places = [committed]
        else:
            places = [local, committed]
        current = self._git("config", "--local", "--default=", "--get", f"merge.{MERGE_DRIVER}.driver") or None
        edits = [SettingEdit(config, current, driver_command() if wanted else None)]
        for place in places:
            if place == committed and os.path.islink(place):
                raise Refused(f"{place} is a link, which git does not follow", "Leave out --shared.")
            before = None if (data := read_regular(place, MAX_BYTES)) is None else from_raw(data)
            edits.append(SettingEdit(place, before, _with_rules(place, before, self._rules() if wanted else [])))
        edits = [edit for edit in edits if edit.before != edit.after]
        if wanted and edits:
            self._warn_of_other_drivers()
        if dry_run:
            return tuple(edits)
        for edit in edits:
            if edit.file == config:
                self._configure(edit.after)
            elif edit.after is None:
                remove(edit.file)
            else:
                write_atomically(edit.file, to_raw(edit.after))
        return tuple(edits)

    def _rules(self) -> list[str]:
        rules = []
        for source in self.sources:
            for path, drivers in source.merge_drivers().items():
                for below, driver in drivers.items():
                    pattern = f"{self._pattern(path)}/{below}" if below else self._pattern(path)
                    rules.append(f"{_quoted(pattern)} merge={driver}")
        working = os.path.realpath(self.workspace.working_file)
        if checkout_above(os.path.dirname(working)) == self.top:
            rules.append(f"{_quoted(self._pattern(working))} merge={MERGE_DRIVER}")
        return rules

    def _pattern(self, path: str) -> str:
        return "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", relative_path(path, self.top))

    def _warn_of_other_drivers(self) -> None:
        for source in self.sources:
            repo, file = source.repo, os.path.realpath(source.path)
            if not source.merge_drivers():
                continue
            driver = self._git("check-attr", "merge", "--", file).rpartition(": ")[2]
            if driver not in (MERGE_DRIVER, "unspecified", "set", "text"):
                message = f"{file} had the attribute merge={driver}. `wtodo uninstall git` puts that back in force."
                self.context.warn(repo.name, message)

    def _configure(self, command: str | None) -> None:
        if command:
            change = ["--replace-all", f"merge.{MERGE_DRIVER}.driver", command]
        else:
            change = ["--remove-section", f"merge.{MERGE_DRIVER}"]
        answer = call_git(self.top, "config", "--local", *change, timeout=self.context.workspace.git_timeout)
        if answer.status:
            raise GitFailed(f"git could not change its settings in {self.top}: {answer.complaint}")

    def _git_path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.top, self._git("rev-parse", "--git-path", name)))

    def _git(self, *arguments: str) -> str:
        return from_raw(run_git(self.top, *arguments, timeout=self.workspace.git_timeout)).removesuffix("\n")


def _checkout_of(workspace: Workspace, repo: Repo) -> str | None:
    """A checkout around the workspace, such as one of dotfiles, counts only if it tracks the file."""
    source = sources_of(workspace, repo)[0]
    if not is_in_place(source, source.path):
        return None
    file = os.path.realpath(source.path)
    top = checkout_above(os.path.dirname(file)) if os.path.isdir(repo.path) else None
    if top is None or is_within(top, repo.path) or is_within(top, workspace.root):
        return top
    try:
        return top if run_git(top, "ls-files", "--", f":(literal){file}", timeout=workspace.git_timeout) else None
    except GitFailed:
        return None


def _with_rules(path: str, text: str | None, rules: list[str]) -> str | None:
    """Our block with these rules added, since another workspace may have put its own there. No rules removes it."""
    block = _BLOCK.search(text or "")
    if block:
        check_format_version(int(block[1]), FORMAT, f"wtodo's part of {path}")
    if not rules:
        return _without(block) if block else text
    if text and "\0" in text:
        raise Refused(f"{path} is not UTF-8 text, so git cannot read it", "Save it as UTF-8.")
    newline = "\r\n" if text and "\r\n" in text else "\n"
    present = re.findall(r"[^\r\n]+", block[2]) if block else []
    rules = list(dict.fromkeys([*present, *rules]))
    breaks_a_line = _BROKE_LINE in block[0] if block else bool(text and not text.endswith("\n"))
    start = _START + _BROKE_LINE if breaks_a_line else _START
    written = "".join(line + newline for line in [start, *rules, _END])
    if block:
        return block.string[: block.start()] + written + block.string[block.end() :]
    if breaks_a_line:
        written = newline + written
    return (text or "") + written


def _without(block: re.Match[str]) -> str | None:
    before, after = block.string[: block.start()], block.string[block.end() :]
    if _BROKE_LINE in block[0] and not after:
        before = before.removesuffix("\n").removesuffix("\r")
    return before + after or None


def _quoted(pattern: str) -> str:
    if not re.search(r'[\s"]', pattern):
        return pattern
    return '"' + re.sub(r'[\\"\x00-\x1f]', lambda match: f"\\{ord(match[0]):03o}", pattern) + '"'
