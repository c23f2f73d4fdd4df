"""Whether git ignores a file. Hooks may ask this, so git's answer is cached until a file of rules changes."""

import os
import stat

from workspace_todo.errors import WtodoError
from workspace_todo.system.git.checkouts import common_folder_of, git_folder_of
from workspace_todo.system.git.lookups import look_up
from workspace_todo.system.storage.cache import Cache
from workspace_todo.system.storage.files import is_within
from workspace_todo.system.storage.versions import Version, version_of
from workspace_todo.system.text.raw import from_raw, to_raw


def is_ignored(top: str, path: str, cache: Cache, timeout: float) -> bool | None:
    """By the rules alone: the file need not exist, and may be tracked. None if git cannot say."""
    answer: bool | None = cache.get(f"ignored {path}", path)
    if answer is not None:
        return answer
    try:
        versions = _rule_files(top, path, _users_rule_file(top, timeout))
        answer = bool(_ignored_among(top, [path], timeout))
    except WtodoError:
        return None
    cache.put(f"ignored {path}", path, answer, versions)
    return answer


def ignored_folders(top: str, folders: list[str], timeout: float) -> tuple[set[str], list[Version]]:
    """Those that git ignores, and the files of rules that say so. If git cannot say, it ignores none."""
    try:
        own_rules = _users_rule_file(top, timeout)
        versions = [version for folder in folders for version in _rule_files(top, folder, own_rules)]
        return _ignored_among(top, folders, timeout), list(dict.fromkeys(versions))
    except WtodoError:
        return set(), []


def _ignored_among(top: str, paths: list[str], timeout: float) -> set[str]:
    asked = b"".join(to_raw(path) + b"\0" for path in paths)
    output = look_up(top, "check-ignore", "--no-index", "--stdin", "-z", timeout=timeout, stdin=asked, may_say_no=True)
    return set(from_raw(output).split("\0")[:-1])


def _users_rule_file(top: str, timeout: float) -> str:
    """Empty if no setting names one."""
    return from_raw(look_up(top, "config", "--path", "core.excludesFile", timeout=timeout, may_say_no=True)).strip()


def _is_a_pipe(path: str) -> bool:
    return os.path.exists(path) and stat.S_ISFIFO(os.stat(path).st_mode)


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
    if any(map(_is_a_pipe, paths)):
        raise WtodoError("a file of ignore rules is a pipe, which git would wait on")
    return [version_of(rules) for rules in paths]
