from tests.support import make_checkout
from workspace_todo.system.storage.files import relative_path


def test_each_finding_has_a_place_and_a_remedy(space):
    space.repo("r", "- [ ] **#1** a\n- [ ] **#1** b\n- [ ] **#4.1** c\n- [ ] d ✅\n<<<<<<< HEAD\n\n- stray\n")
    space.repo("prose", "Nothing here.\n")
    space.repo("gone").rmdir()
    make_checkout(space.root / "outsider")
    result = space.run("doctor", "--json")
    findings = result.json["findings"]
    assert {(f["kind"], relative_path(f["file"], str(space.root)), f["line"]) for f in findings} == {
        ("missing-repo", "WORKSPACE.toml", 11),
        ("not-a-member", "WORKSPACE.toml", 1),
        ("duplicate-id", "r/TODO.md", 2),
        ("orphan", "r/TODO.md", 3),
        ("checked", "r/TODO.md", 4),
        ("conflict", "r/TODO.md", 5),
        ("uncounted", "r/TODO.md", 1),
        ("no-tasks", "prose/TODO.md", 1),
    }
    assert result.code == 1
    assert all(finding["remedy"] for finding in findings)


def test_fix_renumbers_duplicate_ids(space):
    space.repo("r", "- [ ] **#1** a\n- [ ] **#1** b\n")
    assert len(space.ok("doctor", "--fix")["fixed"]) == 1
    assert sorted(task["id"] for task in space.tasks()) == ["1", "2"]


def test_a_healthy_workspace(demo):
    assert demo.run("doctor") == (0, "No problems.\n", "")
