import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.systems import posix_only
from workspace_todo.errors import Refused
from workspace_todo.system.storage.gate import Gate

USES = {
    "read": lambda gate, path: gate.read(path),
    "read_end": lambda gate, path: gate.read_end(path, 5),
    "append": lambda gate, path: gate.append(path, b"x"),
    "touch": lambda gate, path: gate.touch(path),
    "make_folder": lambda gate, path: gate.make_folder(path),
    "lock": lambda gate, path: gate.lock(path, 0),
    "write": lambda gate, path: gate.write(path, b"x"),
    "create_empty": lambda gate, path: gate.create_empty(path),
    "stat": lambda gate, path: gate.stat(path),
    "rename": lambda gate, path: gate.rename(path, f"{gate.top}/new"),
    "remove": lambda gate, path: gate.remove(path),
    "remove_tree": lambda gate, path: gate.remove_tree(path),
}


@pytest.fixture
def top(tmp_path):
    (tmp_path / "top").mkdir()
    return tmp_path / "top"


@pytest.fixture
def gate(top):
    return Gate(str(top))


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    (file := tmp_path / "outside/file").write_text("precious")
    before = file.stat().st_mtime_ns
    yield file
    assert os.listdir(file.parent) == ["file"]
    assert file.read_text() == "precious"
    assert file.stat().st_mtime_ns == before


@posix_only
@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("way", ["top/link/file", "top/../outside/file", "outside/file"])
def test_no_way_leads_out(gate, top, outside, use, way):
    (top / "link").symlink_to(outside.parent)
    with pytest.raises(Refused):
        USES[use](gate, f"{top.parent}/{way}")
    assert gate.names(os.path.dirname(f"{top.parent}/{way}")) == []


@posix_only
@pytest.mark.parametrize("use", ["read", "read_end", "append", "touch", "make_folder", "lock"])
def test_a_link_or_a_pipe_is_not_opened(gate, top, outside, use):
    (top / "link").symlink_to(outside)
    os.mkfifo(top / "pipe")
    for name in ("link", "pipe"):
        with pytest.raises(Refused, match=f"it is a {name}"):
            USES[use](gate, str(top / name))


@posix_only
@pytest.mark.parametrize("use", ["write", "rename", "remove", "remove_tree"])
def test_a_link_itself_is_replaced_or_removed(gate, top, outside, use):
    (top / "link").symlink_to(outside)
    USES[use](gate, str(top / "link"))
    assert not (top / "link").is_symlink()


@posix_only
def test_removing_a_tree_leaves_what_it_links_to(gate, top, outside):
    (top / "a/b").mkdir(parents=True)
    (top / "a/b/link").symlink_to(outside.parent)
    gate.remove_tree(str(top / "a"))
    assert os.listdir(top) == []


def test_a_read_is_bounded(gate, top):
    gate.write(path := str(top / "a/b"), b"x" * 11)
    assert gate.read(path, 11) == b"x" * 11
    assert gate.read(str(top / "c/d")) is None
    with pytest.raises(Refused, match="over the limit"):
        gate.read(path, 10)


@posix_only
def test_what_many_do_at_once(gate, top):
    with ThreadPoolExecutor(8) as pool:
        made = list(pool.map(gate.create_empty, [str(top / "new/flag")] * 40))
        taken = list(pool.map(gate.remove, [str(top / "new/flag")] * 40))
        list(pool.map(lambda number: gate.append(str(top / "log"), b"%d\n" % number), range(40)))
    assert sum(made) == 1
    assert sum(taken) == 1
    assert sorted(map(int, (top / "log").read_text().split())) == list(range(40))
    assert stat.S_IMODE((top / "log").stat().st_mode) == 0o600


def test_the_end_of_a_file_is_read(gate, top):
    gate.write(path := str(top / "log"), b"abcdef")
    assert gate.read_end(path, 2) == b"ef"
    assert gate.read_end(path, 9) == b"abcdef"
    assert gate.read_end(str(top / "missing"), 2) == b""


def test_nothing_is_opened_below_a_folder_that_was_missing(gate, top, monkeypatch):
    """The folder may become a link between the check and the opening."""
    opened = []
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", lambda *arguments: opened.append(arguments))
        assert gate.read(str(top / "missing/file")) is None
    assert opened == []
