"""Paths at which a file with the looks of a task list holds someone else's tasks, or only samples."""

from workspace_todo.sources.bookkeeping import BOOKKEEPING_NAMES

_VENDORED = (
    "node_modules bower_components jspm_packages vendor vendors vendored _vendor third_party third-party thirdparty "
    "3rdparty 3rd_party 3rd-party external externals extern deps _deps site-packages venv pods carthage godeps dist "
    "__pycache__ .venv .tox .yarn .cache .history .trash"
)
_SAMPLES = (
    "template templates _template _templates fixture fixtures __fixtures__ test-fixtures test_fixtures testdata "
    "test-data test_data snapshots __snapshots__"
)
_SKIPPED = frozenset(f"{_VENDORED} {_SAMPLES}".split())
_NOT_OUR_CODE = _SKIPPED - {"template", "templates"}
_TESTS = frozenset(("test", "tests", "__tests__"))
_HIDDEN_BUT_READ = frozenset((".github", ".planning", ".kiro"))
_PROMPTS = frozenset(("commands", "prompts", "skills", "agents", "rules", "workflows"))


def is_not_our_code(path: str) -> bool:
    """Whether the file's TODO comments are someone else's. Those in tests and hidden folders are ours."""
    folders = _folders_of(path)
    is_bookkeeping = any(folder in BOOKKEEPING_NAMES for folder in folders)
    return is_bookkeeping or not _NOT_OUR_CODE.isdisjoint(folders) or path.endswith((".min.js", ".map", ".lock"))


def holds_no_tasks_of_ours(path: str) -> bool:
    """Whether a task list there is someone else's, or a sample. The path is relative, and a folder's ends in `/`."""
    folders = _folders_of(path)
    is_a_template = any("{{" in folder or folder.endswith(("-template", "_template")) for folder in folders[:2])
    # `tests/TODO.md` is about the tests, but what lies deeper is their input.
    is_test_input = not _TESTS.isdisjoint(folders[:-1])
    # Among prompts, `todo.md` tells an agent how to make a list. A capital name is a list, as anywhere.
    is_a_prompt = path.rpartition("/")[2].islower() and is_among_prompts(path)
    return is_a_template or is_test_input or is_a_prompt or not _SKIPPED.isdisjoint(folders)


def is_worth_a_walk(folder: str) -> bool:
    """Whether to search a folder for files that git may not track."""
    return not (holds_no_tasks_of_ours(f"{folder}/") or is_hidden(f"{folder}/"))


def is_among_prompts(path: str) -> bool:
    """Whether it lies in a folder of instructions for agents."""
    return not _PROMPTS.isdisjoint(_folders_of(path))


def is_hidden(path: str) -> bool:
    """Whether it lies in a hidden folder that is some tool's own, where a name such as README promises little."""
    return any(folder.startswith(".") and folder not in _HIDDEN_BUT_READ for folder in _folders_of(path))


def _folders_of(path: str) -> list[str]:
    return path.lstrip("/").lower().split("/")[:-1]
