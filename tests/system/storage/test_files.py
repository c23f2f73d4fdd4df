import os

import pytest

from tests.systems import posix_only
from workspace_todo.errors import Locked, Refused
from workspace_todo.system.storage import files
from workspace_todo.system.storage.locks import lock_folder
from workspace_todo.system.storage.state import file_name_for


@posix_only
def test_a_replaced_file_keeps_its_mode_and_its_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    files.write_atomically(str(link), b"new")
    assert link.is_symlink()
    assert real.read_text() == "new"
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_failed_write_leaves_the_old_bytes_and_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (folder := tmp_path / "folder").mkdir()
    (folder / "file").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        files.write_atomically(str(folder / "file"), b"new")
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"file": "old"}


@posix_only
def test_a_read_is_bounded_and_opens_only_a_regular_file(tmp_path):
    (tmp_path / "big").write_bytes(b"x" * 11)
    os.mkfifo(tmp_path / "pipe")
    assert files.read_regular(str(tmp_path / "big"), 11) == b"x" * 11
    assert files.read_regular(str(tmp_path / "absent"), 11) is None
    with pytest.raises(Refused, match="over the limit"):
        files.read_regular(str(tmp_path / "big"), 10)
    with pytest.raises(Refused, match="not a regular file"):
        files.read_regular(str(tmp_path / "pipe"), 10)


@pytest.mark.parametrize(("path", "inside"), [("/src", True), ("/src/a", True), ("/src-extra", False), ("/", False)])
def test_within_means_by_whole_folders(path, inside):
    assert files.is_within(path, "/src") is inside


def test_any_text_gives_a_safe_and_distinct_file_name():
    names = [file_name_for(text) for text in ("a/b", "a:b", "../..", "", "é" * 500)]
    assert len(set(names)) == 5
    assert all(name.replace("-", "").isalnum() and len(name) < 60 for name in names)


def test_a_folder_lock_excludes_others_until_it_is_released(tmp_path):
    with lock_folder(str(tmp_path), 1), pytest.raises(Locked), lock_folder(str(tmp_path), 0):
        pass
    with lock_folder(str(tmp_path), 0):
        assert os.listdir(tmp_path) == ["home"]
