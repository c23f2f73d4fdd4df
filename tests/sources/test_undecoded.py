"""Task files that are not UTF-8."""

import pytest

from tests.support import warnings_of

TITLES = {
    "gbk": "修复登录页面的错误",
    "cp932": "ログイン画面の表示を直す",
    "cp1251": "Починить вход",
    "cp1252": "Mend the café",
}
each_encoding = pytest.mark.parametrize("encoding", TITLES)


def todo_in(encoding):
    return f"# TODO\n\n- [ ] {TITLES[encoding]}\n- [ ] Oil the gate\n".encode(encoding)


@each_encoding
def test_every_task_is_listed_and_each_listing_names_the_file_and_both_remedies(space, encoding):
    space.repo("a", todo_in(encoding))
    for command in ("list", "list", "status", "next"):
        said = space.run(command).err
        assert [part for part in ("TODO.md", "Save the file as UTF-8", "`encoding`") if part not in said] == []
    assert len(space.tasks()) == 2


@each_encoding
def test_only_ascii_is_written_beside_bytes_that_do_not_decode(space, encoding):
    space.repo("a", todo_in(encoding))
    assert "only ASCII" in space.fails("add", "Peindre l'été", "--repo", "a")["message"]
    assert space.read("a") == todo_in(encoding)
    space.ok("done", space.tasks()[0]["ref"])
    assert space.read("a") == todo_in(encoding).replace(b"[ ]", b"[x]", 1)


@each_encoding
def test_a_repos_encoding_is_used_to_read_and_to_write(space, encoding):
    space.repo("a", todo_in(encoding), encoding=encoding)
    assert space.titles() == [TITLES[encoding], "Oil the gate"]
    assert warnings_of(space.ok("list")) == ""
    space.ok("add", f"{TITLES[encoding]} 2", "--repo", "a")
    assert space.read("a") == todo_in(encoding) + f"- [ ] {TITLES[encoding]} 2\n".encode(encoding)


@each_encoding
@pytest.mark.parametrize("is_named", [False, True])
def test_a_ref_from_the_reading_as_windows_1252_still_resolves(space, encoding, is_named):
    as_once_read = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in todo_in(encoding))
    space.repo("a", as_once_read, **({"encoding": encoding} if is_named else {}))
    space.write("a", b"\xef\xbb\xbf" + as_once_read.encode())
    stored_ref = space.tasks()[0]["ref"]
    space.write("a", todo_in(encoding))
    space.ok("done", stored_ref)
    assert space.read("a") == todo_in(encoding).replace(b"[ ]", b"[x]", 1)


def test_garbled_text_is_not_moved_into_another_file(space):
    space.repo("a", todo_in("gbk"))
    space.repo("b", "- [ ] Paint the fence\n")
    assert "could not be decoded" in space.fails("move", space.tasks()[0]["ref"], "b")["message"]
    assert space.read("a") == todo_in("gbk")


@pytest.mark.parametrize("name", ["klingon", "utf-16", "rot13", ""])
def test_an_encoding_that_cannot_be_used_is_refused(space, name):
    space.repo("a", "- [ ] Oil the gate\n", encoding=name)
    assert "cannot use the encoding" in space.fails("list")["message"]


def test_a_workspace_file_that_is_not_utf_8_is_refused_with_its_line(space):
    space.config.write_bytes("version = 1\n[[repo]]\npath = 'café'\n".encode("cp1252"))
    assert "WORKSPACE.toml:3" in space.run("list").err
