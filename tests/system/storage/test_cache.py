import os

import pytest

from workspace_todo.system.storage import cache as cache_module
from workspace_todo.system.storage import versions
from workspace_todo.system.storage.cache import Cache
from workspace_todo.system.storage.versions import version_of


@pytest.fixture
def cache(tmp_path):
    return Cache(str(tmp_path / "cache"))


@pytest.fixture
def coarse_clock(monkeypatch):
    """A file system on which every write falls in one tick."""
    real = os.stat

    class Status:
        def __init__(self, status):
            self._status = status

        def __getattr__(self, name):
            return now if name in ("st_mtime_ns", "st_ctime_ns") else getattr(self._status, name)

    now = versions.time.time_ns()
    monkeypatch.setattr(versions.time, "time_ns", lambda: now)
    monkeypatch.setattr(os, "stat", lambda path, **options: Status(real(path, **options)))


def test_an_entry_counts_only_under_an_equal_key(cache):
    cache.put("n", ("a", 1), [1])
    assert cache.get("n", ("a", 1)) == [1]
    assert cache.get("n", ("a", 2)) is None
    assert cache.get("m", ("a", 1)) is None


def test_new_code_empties_it(cache, monkeypatch):
    cache.put("n", "key", 1)
    monkeypatch.setattr(cache_module, "_code_version", lambda: ("next",))
    assert cache.get("n", "key") is None


@pytest.mark.parametrize("change", ["edit", "remove", "create"])
def test_an_entry_goes_with_a_change_to_its_files(cache, tmp_path, change):
    there, absent = tmp_path / "there", tmp_path / "absent"
    there.write_text("- [ ] a")
    cache.put("n", "key", 1, [version_of(str(there)), version_of(str(absent))])
    assert cache.get("n", "key") == 1
    {"edit": lambda: there.write_text("- [x] a"), "remove": there.unlink, "create": absent.touch}[change]()
    assert cache.get("n", "key") is None


def test_an_edit_that_the_stamp_cannot_show_is_seen(cache, tmp_path, coarse_clock):
    file = tmp_path / "TODO.md"
    file.write_text("- [ ] a")
    version = version_of(str(file))
    cache.put("n", "key", 1, [version])
    file.write_text("- [x] a")
    assert version_of(str(file))[1] == version[1]
    assert cache.get("n", "key") is None


def test_a_file_that_has_settled_is_no_longer_read(cache, tmp_path, monkeypatch):
    file = tmp_path / "log"
    file.write_text("one")
    cache.put("n", "key", 1, [version_of(str(file))])
    later = versions.time.time_ns() + 10**10
    monkeypatch.setattr(versions.time, "time_ns", lambda: later)
    assert cache.get("n", "key") == 1
    monkeypatch.setattr(versions, "_checksum", lambda _: pytest.fail("read again"))
    assert cache.get("n", "key") == 1


@pytest.mark.parametrize("damage", [b"", b"junk", b"\0" * 64])
def test_a_damaged_entry_is_a_miss(cache, tmp_path, damage):
    cache.put("n", "key", 1)
    (entry,) = (tmp_path / "cache").glob("[0-9a-f]*")
    entry.write_bytes(damage)
    assert cache.get("n", "key") is None


def test_with_no_folder_nothing_is_kept():
    Cache(None).put("n", "key", 1)
    assert Cache(None).get("n", "key") is None
