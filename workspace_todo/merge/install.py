"""Telling git to merge the TODO files with wtodo: a driver in each checkout's config, and attributes that name it."""

import os
import re
import shlex
import sys
from typing import NamedTuple

from workspace_todo.errors import Refused, WtodoError, explain
from workspace_todo.git.run import GitFailed, git_in, run_git
from workspace_todo.model import MAX_BYTES
from workspace_todo.sources.aitodo import ai_todo_state
from workspace_todo.storage.files import is_within, read_regular, relative_path, remove, write_atomically
from workspace_todo.workspace.locate import checkout_above
from workspace_todo.workspace.model import ARCHIVE_NAME, Repo, Workspace

FORMAT = 1
NAME = "wtodo"

_START = f"# wtodo:merge v{FORMAT} (written by `wtodo install git`)"
_BROKE_LINE = ", which also ended the line above"
_END = "# /wtodo:merge"
_BLOCK = re.compile(rf"^# wtodo:merge v([0-9]{{1,9}})\b.*\n((?:[^#\n].*\n)*+){_END}\r?$\n?", re.MULTILINE)
_AI_TODO_FILES = {"*.serial": NAME, "state/checksum": NAME, "state/TODO.md": NAME, "archives/*.md": NAME}
_AI_TODO_FILES |= {"*.log": "union", "state/*.log": "union"}


class Edit(NamedTuple):
    """To a file of attributes, or to the driver's entry in git's config. None stands for no file or no entry."""

    file: str
    before: str | None
    after: str | None


class Setup(NamedTuple):
    repo: Repo
    checkout: str | None
    """None if the repo is not in git."""
    edits: tuple[Edit, ...] = ()
    error: str | None = None


def set_up_driver(workspace: Workspace, *, wanted: bool, shared: bool, dry_run: bool) -> list[Setup]:
    """Install or remove it for every repo. With `shared`, the attributes go in the .gitattributes that is committed."""
    by_checkout: dict[str | None, list[Repo]] = {}
    for repo in workspace.repos:
        by_checkout.setdefault(_checkout_of(workspace, repo), []).append(repo)
    setups = {repo: Setup(repo, None) for repo in by_checkout.pop(None, [])}
    for top, repos in by_checkout.items():
        assert top
        try:
            edits, error = _Checkout(workspace, top, repos).set_up(wanted, shared, dry_run), None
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
    def __init__(self, workspace: Workspace, top: str, repos: list[Repo]) -> None:
        self.workspace, self.top = workspace, top
        self.files = {repo: os.path.realpath(repo.todo_file()) for repo in repos}

    def set_up(self, wanted: bool, shared: bool, dry_run: bool) -> tuple[Edit, ...]:
        config, local = (self._git_path(name) for name in ("config", "info/attributes"))
        committed = os.path.join(self.top, ".gitattributes")
        places = [committed if shared else local] if wanted else [local, committed] if shared else [local]
        current = self._git("config", "--local", "--default=", "--get", f"merge.{NAME}.driver") or None
        edits = [Edit(config, current, driver_command() if wanted else None)]
        for place in places:
            if place == committed and os.path.islink(place):
                raise Refused(f"{place} is a link, which git does not follow", "Leave out --shared.")
            before = None if (data := read_regular(place, MAX_BYTES)) is None else os.fsdecode(data)
            edits.append(Edit(place, before, _with_rules(place, before, self._rules() if wanted else [])))
        edits = [edit for edit in edits if edit.before != edit.after]
        if wanted and edits:
            self._warn_of_other_drivers()
        for edit in [] if dry_run else edits:
            if edit.file == config:
                self._configure(edit.after)
            elif edit.after is None:
                remove(edit.file)
            else:
                write_atomically(edit.file, os.fsencode(edit.after))
        return tuple(edits)

    def _rules(self) -> list[str]:
        rules = []
        for file in self.files.values():
            folder = os.path.dirname(file)
            drivers = {self._pattern(file): NAME, self._pattern(os.path.join(folder, ARCHIVE_NAME)): NAME}
            if state := ai_todo_state(file):
                drivers |= {f"{self._pattern(state.folder)}/{name}": how for name, how in _AI_TODO_FILES.items()}
            rules += [f"{_quoted(pattern)} merge={driver}" for pattern, driver in drivers.items()]
        working = os.path.realpath(self.workspace.working_file)
        if checkout_above(os.path.dirname(working)) == self.top:
            rules.append(f"{_quoted(self._pattern(working))} merge={NAME}")
        return rules

    def _pattern(self, path: str) -> str:
        return "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", relative_path(path, self.top))

    def _warn_of_other_drivers(self) -> None:
        for repo, file in self.files.items():
            driver = self._git("check-attr", "merge", "--", file).rpartition(": ")[2]
            if driver not in (NAME, "unspecified", "set", "text"):
                message = f"{file} had the attribute merge={driver}. `wtodo uninstall git` puts that back in force."
                self.workspace.warn(repo.name, message)

    def _configure(self, command: str | None) -> None:
        change = (
            ["--replace-all", f"merge.{NAME}.driver", command] if command else ["--remove-section", f"merge.{NAME}"]
        )
        status, _, complaint = git_in(self.top).execute(
            ["git", "config", "--local", *change], with_extended_output=True, with_exceptions=False
        )
        if status:
            raise GitFailed(f"git could not change its settings in {self.top}: {complaint}")

    def _git_path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.top, self._git("rev-parse", "--git-path", name)))

    def _git(self, *arguments: str) -> str:
        return os.fsdecode(run_git(self.top, *arguments, timeout=self.workspace.git_timeout)).removesuffix("\n")


def _checkout_of(workspace: Workspace, repo: Repo) -> str | None:
    """A checkout around the workspace, such as one of dotfiles, counts only if it tracks the file."""
    file = os.path.realpath(repo.todo_file())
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
    if block and int(block[1]) > FORMAT:
        raise Refused(f"wtodo's part of {path} has version {block[1]}, which is too new", "Upgrade wtodo.")
    if not rules:
        return _without(block) if block else text
    if text and "\0" in text:
        raise Refused(f"{path} is not UTF-8 text, so git cannot read it", "Save it as UTF-8.")
    newline = "\r\n" if text and "\r\n" in text else "\n"
    present = re.findall(r"[^\r\n]+", block[2]) if block else []
    unended = _BROKE_LINE in block[0] if block else bool(text and not text.endswith("\n"))
    written = "".join(
        line + newline for line in [_START + _BROKE_LINE * unended, *dict.fromkeys([*present, *rules]), _END]
    )
    if block:
        return block.string[: block.start()] + written + block.string[block.end() :]
    return (text or "") + newline * unended + written


def _without(block: re.Match[str]) -> str | None:
    before, after = block.string[: block.start()], block.string[block.end() :]
    if _BROKE_LINE in block[0] and not after:
        before = before.removesuffix("\n").removesuffix("\r")
    return before + after or None


def _quoted(pattern: str) -> str:
    if not re.search(r'[\s"]', pattern):
        return pattern
    return '"' + re.sub(r'[\\"\x00-\x1f]', lambda match: f"\\{ord(match[0]):03o}", pattern) + '"'
