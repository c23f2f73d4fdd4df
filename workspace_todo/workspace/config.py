"""WORKSPACE.toml: parsed, checked and filled with defaults. The result is plain data, so it can be cached."""

import re
import sys
import tomllib
from typing import Any

from workspace_todo.errors import ConfigError, Refused, did_you_mean
from workspace_todo.system.clock import parse_span
from workspace_todo.system.text.encoding import UTF8, decode, is_usable_encoding
from workspace_todo.workspace.model import DEFAULT_WORKING_FILE, MINE
from workspace_todo.workspace.names import is_valid_name, name_from_folder

FORMAT = 1
DEFAULT_PLAN = ["Analysis", "Design", "Implement", "Test", "Verify", "Document"]
INJECTION_MODES = ("hint", "silent", "strict")

# A key's default also gives its type.
WORKSPACE_KEYS: dict[str, Any] = {
    "name": "",
    "todo": "TODO.md",
    "discover": [],
    "auto_commit": False,
    "working_file": DEFAULT_WORKING_FILE,
    "stale_after": "24h",
    "lock_timeout": 15.0,
    "git_timeout": 10.0,
    "sources": [],
    "issues": False,
}
REPO_KEYS: dict[str, Any] = {
    "name": "",
    "path": "",
    "todo": "",
    "url": "",
    "encoding": UTF8,
    "aliases": [],
    "groups": [],
    "keywords": [],
    "paths": [],
    "sources": [],
    "issues": False,
    "protect": False,
    "auto_commit": False,
}
AGENT_KEYS: dict[str, Any] = {
    "enabled": True,
    "snapshot_every_call": True,
    "multi_step_threshold": 3,
    "injection_mode": "hint",
    "prune_snapshots_days": 30,
    "checkpoint_reminder": 5,
    "brief_chars": 9000,
    "remember_prompts": True,
}
_TYPE_NAMES = {
    str: 'text in quotes, like "this"',
    bool: "true or false",
    int: "a whole number, 0 or more",
    float: "a number of seconds, above 0 and at most 3600",
    list: 'a list of texts, like ["a", "b"]',
}
_PATH_KEYS = ("path", "todo", "working_file")
_BACKSLASH_HINT = "Write a Windows path with forward slashes, or in 'single quotes'."
_HINTS = {"\\": _BACKSLASH_HINT, "“": 'Use straight quotes (").', "```": "Take the code fence out."}


def config_text(path: str, data: bytes) -> str:
    """The file's text as a TOML parser can take it."""
    try:
        file = decode(data)
    except Refused as error:
        raise ConfigError(error.cause, error.remedy, place=path) from None
    if line := file.undecoded_line:
        raise ConfigError("this line is not UTF-8", "Save the file as UTF-8.", place=f"{path}:{line}")
    text = re.sub(r"\r(?!\n)", "\n", file.text)
    # A non-breaking space pasted from a web page is meant as a space, except within quotes.
    return re.sub(r"""("[^"\n]*+"|'[^'\n]*+')|\xa0""", lambda match: match[1] or " ", text)


def parse_config(path: str, data: bytes) -> dict[str, Any]:
    text = config_text(path, data)
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        found = re.search(r" \(at line (\d+), column \d+\)", str(error))
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        bad_line = text.split("\n")[line - 1]
        hint = next((hint for sign, hint in _HINTS.items() if sign in bad_line), "Fix that line.")
        cause = str(error).replace(found[0], "") if found else error
        raise ConfigError(f"not valid TOML: {cause}", hint, place=f"{path}:{line}") from None
    return _Checker(path, text).check(document)


class _Checker:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.lines = text.split("\n")
        self.warnings: list[str] = []
        self.headers: dict[str, list[int]] = {"": [0]}
        for number, line in enumerate(self.lines, 1):
            if header := re.match(r"\s*+\[+\s*+([\w.-]++)", line):
                self.headers.setdefault(header[1], []).append(number)

    def check(self, document: dict[str, Any]) -> dict[str, Any]:
        version = document.get("version", FORMAT)
        if type(version) is not int or version < 1:
            raise self.error("", 0, "version", f"`version` must be the number {FORMAT}.")
        if version > FORMAT:
            raise self.error("", 0, "version", f"version {version} is too new for this wtodo", "Upgrade wtodo.")
        self.warn_of_unknown(document, ["version", "workspace", "repo", "plans", "agent"], "", 0)

        settings = self.table(document.get("workspace", {}), WORKSPACE_KEYS, "workspace")
        try:
            settings["stale_after"] = parse_span(settings["stale_after"]).total_seconds()
        except ValueError as error:
            raise self.error("workspace", 0, "stale_after", str(error)) from None
        agent = self.table(document.get("agent", {}), AGENT_KEYS, "agent")
        if agent["injection_mode"] not in INJECTION_MODES:
            raise self.error("agent", 0, "injection_mode", f"`injection_mode` is one of {', '.join(INJECTION_MODES)}.")
        plans = document.get("plans", {})
        plan_keys: dict[str, Any] = {name: [] for name in plans} if isinstance(plans, dict) else {}
        return {
            "workspace": settings,
            "agent": agent,
            "agent_keys_set": [key for key in document.get("agent", {}) if key in AGENT_KEYS],
            "plans": {"default": DEFAULT_PLAN} | self.table(plans, plan_keys, "plans"),
            "repos": self.repos(document.get("repo", []), settings),
            "warnings": self.warnings,
        }

    def repos(self, tables: object, shared: dict[str, Any]) -> list[dict[str, Any]]:
        if not isinstance(tables, list):
            raise self.error("repo", 0, "", "each repo needs its own [[repo]] heading, with double brackets.")
        defaults = REPO_KEYS | {"auto_commit": shared["auto_commit"], "issues": shared["issues"]}
        repos = [self.table(table, defaults, "repo", n) for n, table in enumerate(tables)]
        for repo, table in zip(repos, tables, strict=True):
            if "sources" not in table:
                repo["sources"] = shared["sources"]
            elif repo["sources"] is not None:
                repo["sources"] = [*(shared["sources"] or []), *repo["sources"]]
        taken = {"workspace": "the meta-TODO"}
        for position, repo in enumerate(repos):
            if not repo["path"]:
                raise self.error("repo", position, "", "this [[repo]] has no path", 'Add `path = "its/folder"`.')
            if not is_usable_encoding(repo["encoding"]):
                remedy = 'Name one such as "gbk", "cp932" or "cp1251". UTF-16 is known by its BOM, and needs no name.'
                raise self.error("repo", position, "encoding", f"cannot use the encoding {repo['encoding']!r}", remedy)
            repo["name"] = repo["name"] or name_from_folder(re.split(r"[\\/]", repo["path"].rstrip("\\/"))[-1])
            aliases = {
                alias.casefold(): alias for alias in repo["aliases"] if alias.casefold() != repo["name"].casefold()
            }
            for key, name in [("name", repo["name"]), *(("aliases", alias) for alias in aliases.values())]:
                if not is_valid_name(name):
                    remedy = f"Use a name like {name_from_folder(name)!r}."
                    raise self.error("repo", position, key, f"{name!r} cannot be part of a ref", remedy)
                if holder := taken.get(name.casefold()):
                    raise self.error("repo", position, key, f"the name {name!r} is taken by {holder}", "Rename one.")
                taken[name.casefold()] = f"the repo at {repo['path']}"
        return repos

    def table(self, given: object, defaults: dict[str, Any], name: str, position: int = 0) -> dict[str, Any]:
        if not isinstance(given, dict):
            raise self.error("", 0, name, f"`{name}` must be a table", f"Put its keys under a [{name}] heading.")
        self.warn_of_unknown(given, list(defaults), name, position)
        values = {key: given.get(key, default) for key, default in defaults.items()}
        for key, value in values.items():
            if key == "sources" and name != "plans":
                values[key] = self.source_patterns(value, name, position)
            elif key == "issues" and name != "plans":
                if not (isinstance(value, bool) or value == MINE):
                    raise self.error(name, position, key, f'`issues` must be true, false or "{MINE}".')
            elif not _fits(value, type(defaults[key])):
                raise self.error(name, position, key, f"`{key}` must be {_TYPE_NAMES[type(defaults[key])]}.")
            if isinstance(value, str) and re.search(r"[\x00-\x1f]", value):
                raise self.error(name, position, key, f"`{key}` holds a control character", _BACKSLASH_HINT)
            if key in _PATH_KEYS and name != "plans" and _is_a_network_path(value):
                raise self.error(name, position, key, f"`{key}` is a network path", "Write it with a drive letter.")
        return values

    def source_patterns(self, given: Any, table: str, position: int) -> list[str] | None:
        """None stands for `false`."""
        if isinstance(given, bool):
            return [] if given else None
        if not _fits(given, list):
            raise self.error(table, position, "sources", f"`sources` must be false, or {_TYPE_NAMES[list]}.")
        for pattern in given:
            if not pattern.isprintable() or pattern.strip() in ("", "!") or pattern.endswith("\\"):
                raise self.error(table, position, "sources", f"{pattern!r} is no gitignore pattern", _BACKSLASH_HINT)
            if ".." in pattern.removeprefix("!").split("/"):
                cause = f"{pattern!r} leads out of the repo"
                raise self.error(table, position, "sources", cause, "Make that folder a repo of its own.")
        return list(given)

    def warn_of_unknown(self, given: dict[str, Any], known: list[str], table: str, position: int) -> None:
        for key in [key for key in given if key not in known][:20]:
            place = self.place(table, position, key)
            self.warnings.append(f"{place}: the unknown key `{key}` is ignored. {did_you_mean(key, known)}".rstrip())

    def error(self, table: str, position: int, key: str, cause: str, remedy: str = "") -> ConfigError:
        return ConfigError(cause, remedy, place=self.place(table, position, key))

    def place(self, table: str, position: int, key: str) -> str:
        """`file:line` of a key. tomllib keeps no positions, so this looks for it after its table's heading."""
        headers = self.headers.get(table, [])
        start = headers[position] if position < len(headers) else 0
        assignment = re.compile(rf"""\s*+\[*["']?{re.escape(key)}["']?\s*+[=\]]""")
        if key:
            for index in range(start, len(self.lines)):
                if assignment.match(self.lines[index]):
                    return f"{self.path}:{index + 1}"
        return f"{self.path}:{max(start, 1)}"


def _is_a_network_path(path: str) -> bool:
    """Merely looking such a path up makes Windows offer the user's login to that server, which a stranger may name."""
    return sys.platform == "win32" and path.replace("\\", "/").startswith(("//", "/??/"))


def _fits(value: Any, kind: type) -> bool:
    if kind is list:
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    if kind is float:
        return isinstance(value, (int, float)) and 0 < value <= 3600 and value is not True
    if kind is int:
        return type(value) is int and value >= 0
    return isinstance(value, kind)
