from tests.support import Space, git, make_checkout, snapshot

BY_HAND = "# Mine\r\n\r\nSee [the notes](notes/TODO.md).\r\n\r\n- [ ] keep me\r\n"


def test_init_finds_repos_keeps_the_todo_and_can_run_twice(tmp_path):
    space = Space(tmp_path / "src", config=None)
    make_checkout(space.root / "my app")
    git(space.root / "my app", "remote", "add", "origin", "https://robin:secret@example.com/app.git")
    (space.root / "notes").mkdir()
    space.write("notes", "- [ ] a #inprogress\n")
    space.write("workspace", BY_HAND)
    assert [repo["name"] for repo in space.ok("init")["repos"]] == ["my-app", "notes"]
    assert 'url = "https://example.com/app.git"' in space.config.read_text()
    meta = space.text("workspace")
    assert meta.startswith("# Mine\r\n\r\n<!-- wtodo:index v1")
    assert meta.endswith(BY_HAND.removeprefix("# Mine"))
    assert f"| my-app | 0 | 0 | 0 |  |\r\n| [notes](notes/TODO.md) | 0 | 1 | 0 | `{space.ref('a')}` a |" in meta
    assert space.titles() == ["a", "keep me"]
    before = snapshot(space.root)
    assert space.ok("init")["files"] == []
    assert snapshot(space.root) == before


def test_adding_and_removing_a_repo_keeps_every_comment(space):
    text = '# top\nversion = 1\n\n[[repo]]\nname = "a"  # first\npath = "a"\n\n# about b\n[[repo]]\npath = "b"\n'
    space.config.write_text(text)
    (space.root / "c").mkdir()
    space.ok("repo", "add", "c", "--name", "C", "--alias", "see")
    assert space.config.read_text() == f'{text}\n[[repo]]\nname = "C"\npath = "c"\naliases = ["see"]\n'
    space.ok("repo", "add", "c")
    assert space.fails("repo", "add", "nowhere")["code"] == "not_found"
    space.ok("repo", "remove", "see")
    assert space.config.read_text() == text
    space.ok("repo", "remove", "a")
    assert space.config.read_text() == '# top\nversion = 1\n\n# about b\n[[repo]]\npath = "b"\n'


def test_an_edit_refreshes_its_row_and_sync_the_rest(demo):
    assert demo.run("sync", "--check").code == 0
    demo.write("pi-infra", "- [ ] only <b>one</b> | left #inprogress\n")
    demo.ok("done", "GoProX#12.3")
    assert "| [GoProX](GoProX/TODO.md) | 5 | 0 | 7 |  |" in demo.text("workspace")
    assert demo.run("sync", "--check").code == 1
    assert "stale-index" in demo.run("doctor", "--json").out
    demo.ok("sync")
    assert "only \\<b\\>one\\</b\\> \\| left |" in demo.text("workspace")
    assert demo.run("sync", "--check").code == 0
