"""Paths at which a file with the name of a task list holds someone else's tasks, or only samples."""

from workspace_todo.sources.bookkeeping import BOOKKEEPING_NAMES

_VENDORED = (
    "node_modules bower_components jspm_packages vendor vendors vendored _vendor third_party third-party thirdparty "
    "3rdparty 3rd_party 3rd-party external externals extern deps _deps site-packages venv pods carthage godeps dist "
    "__pycache__"
)
_SAMPLES = (
    "template templates _template _templates fixture fixtures __fixtures__ test-fixtures test_fixtures testdata "
    "test-data test_data snapshots __snapshots__"
)
_SKIPPED = frozenset(f"{_VENDORED} {_SAMPLES}".split())
_NOT_OUR_CODE = _SKIPPED - {"template", "templates"}
_TESTS = frozenset(("test", "tests", "__tests__"))
_HIDDEN_BUT_OURS = frozenset((".github", ".planning", ".kiro"))
# There, `todo.md` and `plan.md` tell an agent how to make a list. A capital name is a list, as anywhere.
_PROMPTS = frozenset(("commands", "prompts", "skills", "agents", "rules", "workflows"))


def is_not_our_code(path: str) -> bool:
    """Whether the file's TODO comments are someone else's. Those in tests and hidden folders are ours."""
    folders = path.lower().split("/")[:-1]
    is_bookkeeping = any(folder in BOOKKEEPING_NAMES for folder in folders)
    return is_bookkeeping or not _NOT_OUR_CODE.isdisjoint(folders) or path.endswith((".min.js", ".map", ".lock"))


def holds_no_tasks_of_ours(path: str) -> bool:
    """Whether a task list there is someone else's, or a sample. The path is relative, and a folder's ends in `/`."""
    *folders, name = path.lstrip("/").split("/")
    folders = [folder.lower() for folder in folders]
    is_hidden = any(folder.startswith(".") and folder not in _HIDDEN_BUT_OURS for folder in folders)
    is_a_template = any("{{" in folder or folder.endswith(("-template", "_template")) for folder in folders[:2])
    # `tests/TODO.md` is about the tests, but what lies deeper is their input.
    is_test_input = not _TESTS.isdisjoint(folders[:-1])
    is_a_prompt = name.islower() and not _PROMPTS.isdisjoint(folders)
    return is_hidden or is_a_template or is_test_input or is_a_prompt or not _SKIPPED.isdisjoint(folders)
