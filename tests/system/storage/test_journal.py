import pytest

from workspace_todo.system.storage import journal
from workspace_todo.system.storage.journal import ChangedMeanwhile, Write
from workspace_todo.system.storage.journal_format import Append
from workspace_todo.system.storage.state import StateFolder

LOG = ".wtodo/events/log.jsonl"


@pytest.fixture
def pair(tmp_path):
    """A journal's folder, and the writes that move a line from one file to another."""
    state = StateFolder(str(tmp_path))
    (tmp_path / "a").write_text("")
    (tmp_path / "b").write_text("task")
    return state, [Write(str(tmp_path / "a"), b"task", b""), Write(str(tmp_path / "b"), b"", b"task")]


def contents(folder):
    return {path.stem: path.read_text() for path in [*folder.iterdir(), folder / LOG] if path.is_file()}


def anywhere(_):
    return True


def test_all_files_and_the_log_change_together(pair, tmp_path):
    journal.commit(*pair, [Append(str(tmp_path / LOG), "moved\n")])
    assert contents(tmp_path) == {"a": "task", "b": "", "log": "moved\n"}
    assert contents(tmp_path / ".wtodo/local") == {}


def test_nothing_changes_if_one_file_was_edited_meanwhile(pair, tmp_path):
    (tmp_path / "b").write_text("task, edited")
    with pytest.raises(ChangedMeanwhile):
        journal.commit(*pair)
    assert contents(tmp_path) == {"a": "", "b": "task, edited"}


def test_a_change_that_was_decided_is_finished_once(pair, tmp_path, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(journal, "_finish", die)
        journal.commit(*pair, [Append(str(tmp_path / LOG), "moved\n")])
    assert journal.recover(pair[0], anywhere) == "an interrupted change was finished"
    assert journal.recover(pair[0], anywhere) is None
    assert contents(tmp_path) == {"a": "task", "b": "", "log": "moved\n"}


@pytest.mark.parametrize(("edited", "outcome"), [("a", "could not be finished"), ("b", "rolled back")])
def test_a_file_that_only_looks_written_proves_no_earlier_step(pair, tmp_path, monkeypatch, edited, outcome):
    """Another program may write the very serial that we had staged."""

    def die(*_):
        raise KeyboardInterrupt

    state, writes = pair
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(journal, "_replace_files", die)
        journal.commit(state, [*writes, Write(str(tmp_path / "serial"), b"2")])
    if edited == "a":
        next(tmp_path.glob(".a.*")).unlink()
    (tmp_path / edited).write_text((tmp_path / edited).read_text() + " and more")
    (tmp_path / "serial").write_text("2")
    assert outcome in journal.recover(state, anywhere)
    assert "task" in (tmp_path / "b").read_text()
