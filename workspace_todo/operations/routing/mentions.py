"""What a text says outright: a repo's name, one of its keywords, or a path."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from workspace_todo.operations.routing.terms import UNSPACED, is_ordinary, split_humps
from workspace_todo.workspace.model import Repo, Workspace

# A URL, `std::vector`, a drive and `web:8080` have no prefix.
_PREFIX = re.compile(r"\s*[*`]{0,2}([^\s:：*`]{1,100})[*`]{0,2} ?(?:：|:(?![:/\\0-9]))(?:\*\*(?=\s))?\s*(\S.*)", re.S)
_REPO_WORDS_UNSPACED = "仓库|项目|倉庫|專案|リポジトリ|プロジェクト|저장소|프로젝트"
_SET_OFF_BEFORE = re.compile(r"(?:[`\[@#]|\b(?:repo|repository) )$")
_SET_OFF_AFTER = re.compile(rf"#\w|['’]s\b| (?:repo|repository|project)\b| ?(?:{_REPO_WORDS_UNSPACED})")
_PLACED_BEFORE = re.compile(r"\b(?:in|to|for|from) $")
_ENDS_CLAUSE = re.compile(r"$|[,;:.)]")
_LOOK_AROUND = 16
_LONGEST_PATH = 300


class Names(NamedTuple):
    certain: list[Repo]
    possible: list[Repo]
    """Those whose name is an ordinary word, and may be no more than that here."""
    rest: str
    """The text without the names."""


def split_prefix(text: str) -> tuple[str, str]:
    """`GoProX` and `fix it` for `GoProX: fix it`. With no prefix, the first is empty."""
    match = _PREFIX.match(text)
    return (match[1], match[2].rstrip()) if match else ("", text)


def misspelt_repos(workspace: Workspace, prefix: str) -> list[Repo]:
    """The repos that an unknown prefix may have been meant for."""
    if len(prefix) < 4 or is_ordinary(prefix):
        return []
    names = {name.casefold(): repo for repo in workspace.members for name in (repo.name, *repo.aliases)}
    near = get_close_matches(prefix.casefold(), names, cutoff=0.8)
    # An ordinary word has near neighbours that are words too, as `core` has `chore`.
    return list(dict.fromkeys(names[name] for name in near if not is_ordinary(name)))


class NameFinder:
    def __init__(self, repos: Sequence[Repo]) -> None:
        names = [(_folded(name), repo) for repo in repos for name in (repo.name, *repo.aliases)]
        self._longest_first = sorted(names, key=lambda entry: -len(entry[0]))

    def find(self, text: str) -> Names:
        text = _folded(text)
        certain: dict[Repo, int] = {}
        possible: dict[Repo, int] = {}
        taken: set[int] = set()
        for name, repo in self._longest_first:
            for start, end in _occurrences(name, text):
                if start in taken or _is_part_of_more(text, start, end):
                    continue
                taken.update(range(start, end))
                if is_ordinary(name) and not _is_used_as_a_name(text, start, end):
                    possible.setdefault(repo, start)
                else:
                    certain.setdefault(repo, start)
        rest = "".join(character for place, character in enumerate(text) if place not in taken)
        return Names(sorted(certain, key=certain.__getitem__), sorted(possible, key=possible.__getitem__), rest)


def keywords_in(text: str, repos: Sequence[Repo]) -> dict[Repo, str]:
    """The first keyword of each repo that the text holds as whole words, in a plural, or as part of an identifier."""
    forms = {_folded(text), _folded(split_humps(text))}
    found: dict[Repo, str] = {}
    for repo in repos:
        for keyword in repo.keywords:
            word = _folded(keyword)
            spellings = (word, f"{word}s", f"{word}es") if word[-3:].isalpha() and len(word) > 2 else (word,)
            if word and any(_occurrences(spelling, form) for spelling in spellings for form in forms):
                found.setdefault(repo, keyword)
    return found


def paths_in(text: str) -> list[str]:
    """The words that could be a file or a folder, with forward slashes and without a line number."""
    words = re.findall(r"[\w.~@+/\\:-]+", text)
    if not text.isascii():
        # Chinese and Japanese put no space around a file's name, and yet may use their own script in one.
        words += re.findall(r"[\w.~@+/\\:-]+", text, re.ASCII)
    words = [word.replace("\\", "/") for word in words if len(word) <= _LONGEST_PATH and "://" not in word]
    paths = (re.sub(r"(?<=..):.*", "", word).rstrip(".").removeprefix("./") for word in words)
    return list(dict.fromkeys(path for path in paths if _looks_like_a_path(path)))


def _looks_like_a_path(word: str) -> bool:
    if "/" in word:
        return any(character.isalpha() for character in word)
    return (
        word.lower() not in ("e.g", "i.e")
        and re.search(r"\.(?:[A-Za-z]|[0-9][a-z])\w*$|^[A-Z]\w+file$", word) is not None
    )


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _occurrences(word: str, text: str) -> list[tuple[int, int]]:
    """Where the word stands, other than inside a longer one."""
    spans = []
    start = text.find(word)
    while start >= 0:
        end = start + len(word)
        if not (_joined(text[start - 1 : start], word[0]) or _joined(word[-1], text[end : end + 1])):
            spans.append((start, end))
        start = text.find(word, start + 1)
    return spans


def _joined(left: str, right: str) -> bool:
    both = left + right
    return len(both) == 2 and both.isalnum() and (both.isascii() or not re.search(f"[{UNSPACED}]", both))


def _is_part_of_more(text: str, start: int, end: int) -> bool:
    """As `pi` is of `pi-zero`, `pi_zero`, `pi.conf` and `raspberry-pi`."""
    before, after = text[max(start - 2, 0) : start], text[end : end + 2]
    return bool(re.search(r"(?:_|\w[.+-])$", before) or re.match(r"_|[.+-]\w", after))


def _is_used_as_a_name(text: str, start: int, end: int) -> bool:
    """As in "the api repo", "api#3", "[api]" and "fix the login in api"."""
    before, after = text[max(start - _LOOK_AROUND, 0) : start], text[end : end + _LOOK_AROUND]
    if after.startswith("/"):
        return False
    placed = _PLACED_BEFORE.search(before) and _ENDS_CLAUSE.match(after)
    return bool(placed or _SET_OFF_BEFORE.search(before) or _SET_OFF_AFTER.match(after))
