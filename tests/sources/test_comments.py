"""TODO and FIXME comments in code."""

import pytest

from tests.support import commit_all, put, snapshot


@pytest.fixture
def api(space):
    folder = space.repo("api", "- [ ] Ship\n  - TODO: a note\n", git=True)
    put(folder, {"src/a.py": "x = 1\n# TODO(sam): retry the upload\n", "vendor/b.c": "// TODO: theirs\n"})
    commit_all(folder)
    put(folder, {"new.py": "# TODO: not tracked\n"})
    return folder


@pytest.mark.parametrize(
    ("name", "text", "titles"),
    [
        ("a.py", "x = 1  # TODO: handle zero\n", ["handle zero"]),
        (
            "a.py",
            "# FIXME this breaks when the\n# cache is cold.\n# Unrelated.\n",
            ["this breaks when the cache is cold."],
        ),
        ("a.c", "/* TODO - free it */ int x;\n/*\n * FIXME: leaks\n */\n", ["free it", "leaks"]),
        ("a.html", "<!-- TODO: alt text -->\n", ["alt text"]),
        ("a.sql", "-- TODO\nselect 1;\n", ["TODO in a.sql"]),
        ("a.py", '"""Parse.\n\nTODO: accept tabs\n"""\n', ["accept tabs"]),
        ("a.py", 'x = "# TODO: a string"\nTODO = 3\nstate = State.TODO\n# see TODO.md\n# TODO.md has more\n', []),
        ("a.js", "/**\n * @todo handle none\n */\n/** @TODO and one */\n", ["handle none", "and one"]),
        ("a.c", "/*\n  \\todo free it\n  TODO: twice\n*/\n// todo: thrice\n", ["free it", "twice", "thrice"]),
        ("a.rst", ".. todo:: Explain it\n", ["Explain it"]),
        ("a.js", 'const labels = {\n  TODO: "Not started",\n  todo: 1,\n};\n// todo items are drawn here\n', []),
        ("a.py", "class State:\n    TODO: int = 1\n\n@todo\ndef f(): return 7 % TODO\n", []),
        ("a.yml", "TODO: grey\n", []),
        ("Makefile", "TODO: notes.txt\n", []),
        ("a.el", "(setq x 1) ; TODO: why\n", ["why"]),
        ("a.md", "# TODO\n\nThe TODO list.\n", []),
        ("a.bin", b"\0# TODO: binary\n", []),
        ("a.py", b"# TODO: caf\xe9\r\n", ["café"]),
    ],
)
def test_a_comments_words_are_its_title(space, name, text, titles):
    folder = space.repo("api", git=True)
    put(folder, {name: text})
    commit_all(folder)
    assert space.titles("--source", "comments") == titles


def test_they_count_only_when_asked_for(space, api):
    (comment,) = space.tasks("--source", "comments")
    assert comment["source"] == "comments"
    assert comment["owner"] == "sam"
    assert comment["file"] == str(api / "src/a.py")
    assert comment["line"] == 2
    assert space.titles() == ["Ship"]
    assert space.ok("status")["repos"][0]["counts"]["open"] == 1
    assert space.ok("show", "api")["comments"] == 1
    assert [(hit["kind"], hit["ref"]) for hit in space.ok("search", "upload")["hits"]] == [("comment", comment["ref"])]


def test_add_from_makes_a_task_of_one_once(space, api):
    ref = space.tasks("--source", "comments")[0]["ref"]
    before = snapshot(api / "src")
    assert f"add --from {ref}" in space.fails("done", ref)["message"]
    (task,) = space.ok("add", "--from", ref, "--priority", "1")["tasks"]
    assert task["repo"] == "api"
    assert task["source"] is None
    assert task["title"] == "retry the upload"
    assert task["priority"] == 1
    assert task["notes"] == ["owner: sam", f"from: {ref} (src/a.py:2)"]
    assert space.ok("add", "--from", ref)["changes"][0]["action"] == "unchanged"
    assert snapshot(api / "src") == before


def test_a_ref_outlives_a_move_within_its_file(space, api):
    ref = space.tasks("--source", "comments")[0]["ref"]
    space.ok("start", ref)
    put(api, {"src/a.py": "\n\n\n# TODO(sam): retry the upload\n"})
    (task,) = space.ok("show", ref)["tasks"]
    assert task["line"] == 4
    assert task["state"] == "active"
    assert "retry the upload" in space.run("brief").out


def test_add_from_takes_a_comment_by_its_words_and_only_once(space, api):
    actions = [space.ok("add", "--from", "retry upload")["changes"][0]["action"] for _ in range(2)]
    assert actions == ["add", "unchanged"]
    assert space.titles() == ["Ship", "retry the upload"]
