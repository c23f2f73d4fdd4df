import os
import shutil

import pytest

from tests.support import snapshot, warnings_of
from tests.systems import posix_only


def make_huge(file):
    with file.open("wb") as handle:
        handle.truncate(21 * 1024 * 1024)


@posix_only
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.write_bytes(b"- [ ] a\0"), "binary"),
        (lambda file: os.mkfifo(file), "not a regular file"),
        (os.mkdir, "not a regular file"),
        (make_huge, "20 MB"),
        (lambda file: file.symlink_to(file.parents[2] / "home/.gitconfig"), "outside both"),
        (lambda file: file.symlink_to("gone.md"), "does not exist"),
        (lambda file: file.write_text("".join(f"{'  ' * n}- [ ] a\n" for n in range(70))), "64 levels"),
        (lambda file: shutil.rmtree(file.parent), "is missing"),
    ],
)
def test_one_broken_repo_keeps_its_row_and_hides_no_other(space, spoil, cause):
    space.repo("broken")
    space.repo("fine", "- [ ] b\n")
    spoil(space.file("broken"))
    answer = space.ok("status")
    broken, fine, _ = answer["repos"]
    assert cause in broken["error"]
    assert fine["counts"]["open"] == 1
    assert [warning["repo"] for warning in answer["warnings"]] == ["broken"]
    assert "\nbroken " in space.run("status").out
    assert cause in space.fails("add", "x", "--repo", "broken")["message"]
    assert space.run("doctor").code == 1


def test_text_with_no_task_is_never_a_bare_zero(space):
    space.repo("r", "We should paint it.\n")
    assert "no task was recognised" in warnings_of(space.ok("list"))
    assert "1 not counted" in space.run("status").out


def test_the_cache_sees_an_edit_of_the_same_size_and_time(space):
    space.repo("r", "- [ ] aaa\n")
    assert space.titles() == ["aaa"]
    was = space.file("r").stat()
    space.write("r", "- [ ] bbb\n")
    os.utime(space.file("r"), ns=(was.st_atime_ns, was.st_mtime_ns))
    assert space.titles() == ["bbb"]


@pytest.mark.parametrize(
    "spoil", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"Port", b"Fort")]
)
def test_a_corrupt_or_unwritable_cache_is_only_slower(demo, spoil):
    demo.ok("start", "GoProX#14")
    expected = demo.ok("status")
    cache = demo.root / ".wtodo/cache"
    for path in cache.iterdir():
        path.write_bytes(spoil(path.read_bytes()))
    assert demo.ok("status") == expected
    shutil.rmtree(cache)
    cache.write_text("a file where the folder should be")
    assert demo.ok("status") == expected


def test_reading_changes_nothing(demo):
    before = snapshot(demo.root)
    for command in ("status", "list", "merge", "next", "brief", "doctor", "verify", "time"):
        demo.ok(command)
    assert snapshot(demo.root) == before
