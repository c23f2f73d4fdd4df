import errno
import os
from contextlib import contextmanager
from types import SimpleNamespace
from unittest import mock

import pytest

from workspace_todo.errors import Refused, WtodoError
from workspace_todo.system.storage import busy, journal
from workspace_todo.system.storage.incidents import incidents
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


@pytest.fixture
def killed_at(pair, tmp_path, monkeypatch):
    """Call it to commit the pair with a log entry, and be killed just before the file of that name is replaced."""

    def commit(name):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            fail_to_replace(patch, name, KeyboardInterrupt())
            journal.commit(*pair, [Append(str(tmp_path / LOG), "moved\n")])

    return commit


def fail_to_replace(patch, name, error):
    replace = os.replace

    def failing(staged, target):
        if os.path.basename(target) == name:
            raise error
        replace(staged, target)

    patch.setattr(os, "replace", failing)


@pytest.mark.parametrize("name", ["a", "b"])
def test_the_steps_that_a_kill_left_waiting_are_made(pair, tmp_path, killed_at, name):
    killed_at(name)
    assert journal.recover(pair[0], anywhere) == "an interrupted change was finished"
    assert contents(tmp_path) == {"a": "task", "b": "", "log": "moved\n"}


def test_a_change_whose_new_text_is_gone_is_rolled_back(pair, tmp_path, killed_at):
    killed_at("b")
    next(tmp_path.glob(".b.*")).unlink()
    assert "rolled back, because the new text" in journal.recover(pair[0], anywhere)
    assert contents(tmp_path) == {"a": "", "b": "task", "log": ""}


def test_a_change_that_is_left_half_made_is_logged_and_kept_for_doctor(pair, tmp_path, killed_at):
    killed_at("b")
    (tmp_path / "b").write_text("task, edited")
    assert "could not be finished" in journal.recover(pair[0], anywhere)
    assert contents(tmp_path) == {"a": "task", "b": "task, edited", "log": "moved\n"}
    assert [incident.needs_a_look for incident in incidents(pair[0])] == [True]


def test_a_file_that_cannot_be_replaced_puts_the_other_back(pair, tmp_path, monkeypatch):
    fail_to_replace(monkeypatch, "b", OSError(errno.ENOSPC, "No space left"))
    with pytest.raises(WtodoError, match=r"b: No space left\. Nothing was changed"):
        journal.commit(*pair)
    assert contents(tmp_path) == {"a": "", "b": "task"}


def test_a_refusal_says_that_nothing_was_changed(pair, tmp_path):
    (tmp_path / "b").chmod(0o444)
    with pytest.raises(Refused, match=r"read-only.*Nothing was changed"):
        journal.commit(*pair)
    assert contents(tmp_path) == {"a": "", "b": "task"}


def test_files_of_our_own_are_written_and_removed_with_the_change(pair, tmp_path):
    state, _ = pair
    new, old = os.path.join(state.local, "new"), os.path.join(state.local, "old")
    state.gate.write(old, b"old")
    removal = Write(str(tmp_path / "b"), None, b"task")
    journal.commit(state, [removal, Write(new, b"new", ours=True), Write(old, None, ours=True)])
    assert contents(tmp_path) == {"a": ""}
    assert contents(tmp_path / ".wtodo/local") == {"new": "new"}


def test_a_log_that_fails_late_is_written_by_the_next_command(pair, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left")

    with monkeypatch.context() as patch, pytest.raises(WtodoError, match="not logged yet"):
        patch.setattr(journal, "_log_once", full)
        journal.commit(*pair, [Append(str(tmp_path / LOG), "moved\n")])
    journal.recover(pair[0], anywhere)
    assert contents(tmp_path) == {"a": "task", "b": "", "log": "moved\n"}


def test_a_kill_while_tidying_up_does_not_decide_the_change_again(pair, tmp_path, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(journal, "_remove_journal_files", die)
        journal.commit(*pair)
    (tmp_path / "a").write_text("edited since")
    assert journal.recover(pair[0], anywhere) is None
    assert contents(tmp_path) == {"a": "edited since", "b": ""}


def test_a_damaged_journal_is_set_aside_whatever_lies_there(pair, tmp_path):
    state, _ = pair
    state.gate.write(os.path.join(state.local, "journal.committed"), b"{")
    state.gate.make_folder(os.path.join(state.local, "unusable-journal"))
    assert "is damaged" in journal.recover(state, anywhere)
    assert contents(tmp_path / ".wtodo/local") == {"unusable-journal": "{"}


OLD, NEW = b"- [ ] Water the ferns\n- [ ] Feed the cat\n", b"- [ ] Call\n- [ ] Water the ferns\n- [ ] Feed the cat\n"


@pytest.fixture
def kept_open(monkeypatch):
    """The file `a` is open in an editor on Windows, so it can be written but not replaced."""
    monkeypatch.setattr(busy, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(busy, "_PAUSES", ())
    fail_to_replace(monkeypatch, "a", PermissionError(errno.EACCES, "Access is denied"))


@contextmanager
def killed_while_writing(text, count):
    """The process dies when it has written so many bytes of that text in place."""
    fill, is_dead = busy._fill, False

    def dying(file, data):
        nonlocal is_dead
        if data != text and not is_dead:
            return fill(file, data)
        if not is_dead:
            file.seek(0)
            file.write(data[:count])
        is_dead = True
        raise KeyboardInterrupt

    with mock.patch.object(busy, "_fill", dying), pytest.raises(KeyboardInterrupt):
        yield


@pytest.mark.parametrize(("old", "new"), [(OLD, NEW), (NEW, OLD)])
@pytest.mark.parametrize("count", [0, 15, len(OLD), len(OLD) + 3, len(NEW)])
def test_a_write_in_place_that_a_kill_cut_short_is_finished(pair, tmp_path, kept_open, old, new, count):
    (tmp_path / "a").write_bytes(old)
    with killed_while_writing(new, count):
        journal.commit(pair[0], [Write(str(tmp_path / "a"), new, old)])
    assert journal.recover(pair[0], anywhere) == "an interrupted change was finished"
    assert contents(tmp_path) == {"a": new.decode(), "b": "task"}


def test_a_kill_while_a_file_is_put_back_in_place_loses_nothing(pair, tmp_path, kept_open, monkeypatch):
    (tmp_path / "a").write_bytes(OLD)
    fail_to_replace(monkeypatch, "b", OSError(errno.ENOSPC, "No space left"))
    with killed_while_writing(OLD, 15):
        journal.commit(pair[0], [Write(str(tmp_path / "a"), NEW, OLD), pair[1][1]])
    assert "rolled back" in journal.recover(pair[0], anywhere)
    assert contents(tmp_path) == {"a": OLD.decode(), "b": "task"}


def test_what_the_editor_saved_after_such_a_kill_stays(pair, tmp_path, kept_open):
    (tmp_path / "a").write_bytes(OLD)
    with killed_while_writing(NEW, 15):
        journal.commit(pair[0], [Write(str(tmp_path / "a"), NEW, OLD)])
    (tmp_path / "a").write_bytes(OLD + b"- [ ] Go\n")
    assert "could not be finished" in journal.recover(pair[0], anywhere)
    assert contents(tmp_path) == {"a": OLD.decode() + "- [ ] Go\n", "b": "task"}
