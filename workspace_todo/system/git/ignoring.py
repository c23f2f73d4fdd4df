"""Whether git ignores a file. Hooks may ask this, so git's answer is cached until a file of rules changes."""

import os
from pathlib import Path

from workspace_todo.system.git.checkouts import common_folder_of, git_folder_of
from workspace_todo.system.git.run import GitFailed, call_git
from workspace_todo.system.storage.cache import Cache
from workspace_todo.system.storage.files import is_within
from workspace_todo.system.storage.versions import Version, version_of


def is_ignored(top: str, path: str, cache: Cache, timeout: float) -> bool | None:
    """By the rules alone: the file need not exist, and may be tracked. None if git cannot say."""
    answer: bool | None = cache.get(f"ignored {path}", path)
    if answer is not None:
        return answer
    try:
        own_rules = call_git(top, "config", "--path", "core.excludesFile", timeout=timeout).output
        versions = _rule_files(top, path, os.fsdecode(own_rules).strip())
        status = call_git(top, "check-ignore", "--quiet", "--no-index", "--", path, timeout=timeout).status
    except GitFailed:
        return None
    if status not in (0, 1):
        return None
    cache.put(f"ignored {path}", path, status == 0, versions)
    return status == 0


def ignored_folders(top: str, folders: list[str], timeout: float) -> tuple[set[str], list[Version]]:
    """Those that git ignores, and the files of rules that say so. If git cannot say, it ignores none."""
    try:
        own_rules = os.fsdecode(call_git(top, "config", "--path", "core.excludesFile", timeout=timeout).output).strip()
        versions = [version for folder in folders for version in _rule_files(top, folder, own_rules)]
        asked = b"".join(os.fsencode(folder) + b"\0" for folder in folders)
        answer = call_git(top, "check-ignore", "--no-index", "--stdin", "-z", timeout=timeout, stdin=asked)
    except GitFailed:
        return set(), []
    return set(os.fsdecode(answer.output).split("\0")), list(dict.fromkeys(versions))


def _rule_files(top: str, path: str, own_rules: str) -> list[Version]:
    git_folder = git_folder_of(top)
    common = common_folder_of(git_folder) or git_folder
    settings = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")
    paths = [
        os.path.join(top, own_rules) if own_rules else os.path.join(settings, "ignore"),
        os.path.join(settings, "config"),
        os.path.expanduser("~/.gitconfig"),
        os.path.join(common, "config"),
        os.path.join(common, "info", "exclude"),
    ]
    while path != top and is_within(path, top):
        path = os.path.dirname(path)
        paths.append(os.path.join(path, ".gitignore"))
    if any(Path(rules).is_fifo() for rules in paths):
        raise GitFailed("a file of ignore rules is a pipe, which git would wait on")
    return [version_of(rules) for rules in paths]
