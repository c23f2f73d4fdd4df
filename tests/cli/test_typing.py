import pytest

from tests.support import git


def test_ls_short_flags_and_priority_words(space):
    space.repo("r", "- [ ] a #x #p1\n- [ ] b #x #p2\n- [ ] c #p0\n")
    space.repo("s", "- [ ] d #x #p0\n")
    for priority in ("high", "p1", "1"):
        assert [task["title"] for task in space.ok("ls", "-r", "r", "-t", "x", "-p", priority)["tasks"]] == ["a"]
    assert space.fails("ls", "-p", "7")["code"] == "usage"


@pytest.mark.parametrize("typed", ["duck", "MCP"])
def test_a_part_of_a_name_offers_the_repo(space, typed):
    space.repo("duckduckgo-mcp", "- [ ] a\n")
    assert "Did you mean duckduckgo-mcp?" in space.fails("show", typed)["message"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("done r#", ["r#1"]),
        ("start r#", ["r#1"]),
        ("reopen r#", ["r#2"]),
        ("show r#", ["r#1", "r#2"]),
        ("ls -t a", ["api"]),
    ],
)
def test_completion_offers_what_fits(space, monkeypatch, line, expected):
    space.repo("r", "- [ ] **#1** a #api #web\n- [x] **#2** b\n")
    monkeypatch.setenv("_WTODO_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"wtodo {line}")
    monkeypatch.setenv("COMP_CWORD", str(len(line.split())))
    assert space.spawn().communicate()[0].split() == [f"plain,{word}" for word in expected]


def test_a_commit_subject_ends_at_a_word_and_the_body_has_the_rest(space):
    title = " ".join(["internationalise"] * 6)
    folder = space.repo("r", f"- [ ] **#1** {title}\n", git=True)
    space.ok("done", "r#1", "--commit")
    assert git(folder, "log", "-1", "--format=%s") == f"wtodo: done r#1 {' '.join(['internationalise'] * 3)}…"
    assert title in git(folder, "log", "-1", "--format=%b")
