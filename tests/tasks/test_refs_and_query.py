import pytest


@pytest.mark.parametrize(
    ("typed", "cwd"),
    [("GoProX#12.3", "."), ("GP#12.3", "pi-infra"), ("12.3", "GoProX"), ("#12.3", "."), ("`gp#12.3`", ".")],
)
def test_ways_to_name_a_task(demo, typed, cwd):
    assert demo.ok("show", typed, cwd=cwd)["tasks"][0]["ref"] == "GoProX#12.3"


@pytest.mark.parametrize(
    ("typed", "cwd", "code", "hint"),
    [
        ("2", ".", "ambiguous", "pi-infra#2 (Give the cluster shared storage), workspace#2"),
        ("12.3", "pi-infra", "not_found", "Did you mean GoProX#12.3"),
        ("GoPorX#1", ".", "not_found", "Did you mean GoProX?"),
        ("GoProX#12.33", ".", "not_found", "12.3"),
        ("imeshift", ".", "not_found", "GoProX#12.4"),
        ("GoProX#", ".", "usage", "not a ref"),
    ],
)
def test_a_ref_that_names_no_single_task(demo, typed, cwd, code, hint):
    error = demo.fails("done", typed, cwd=cwd)
    assert error["code"] == code
    assert hint in error["message"]


def test_a_bare_id_cannot_lead_a_session_into_another_repo(demo):
    demo.ok("start", "GoProX#12.4", "--session", "s")
    assert "GoProX#12.4" in demo.fails("done", "2.2", "--session", "s", cwd="pi-infra")["message"]
    demo.ok("done", "pi-infra#2.2", "--session", "s", cwd="pi-infra")
    demo.ok("done", "2.3", "--session", "other", cwd="pi-infra")


def test_tasks_that_share_an_id_each_get_a_ref_that_works(space):
    space.repo("r", "- [ ] **#1** a\n- [ ] **#1** b\n")
    assert space.fails("done", "r#1")["code"] == "ambiguous"
    space.ok("done", space.ref("b"))
    assert space.titles() == ["a"]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ([], "a b c x"),
        (["--all"], "a b c d shelved trash x"),
        (["--repo", "TWO"], "x"),
        (["--group", "g"], "x"),
        (["--tag", "#API"], "a b"),
        (["--tag", "api", "--tag", "ui"], "b"),
        (["--not-tag", "api"], "c x"),
        (["--state", "done", "--state", "active"], "c d"),
        (["--state", "open", "--repo", "one"], "a b"),
        (["--priority", "1"], "b"),
        (["--owner", "Sam"], "a"),
        (["--due-before", "2026-03-02"], "c"),
        (["needle", "LONG"], "a"),
        (["--sort", "priority", "--limit", "2"], "b a"),
        (["--sort", "due"], "c b a x"),
        (["nothing-like-it"], ""),
    ],
)
def test_filters(space, filters, expected):
    space.repo(
        "one",
        "- [ ] a #api #p2\n  > owner: sam\n  > a long needle\n- [ ] b #api #ui #p1 due:2026-03-02\n"
        "- [/] c due:2026-03-01\n- [x] d\n## Archive\n- [ ] shelved\n## Deleted Tasks\n- [ ] trash\n",
    )
    space.repo("two", "- [ ] x\n", groups=["g"])
    assert space.titles(*filters) == expected.split()


def test_the_default_is_the_whole_workspace_and_dot_is_where_you_stand(demo):
    assert demo.ok("list", cwd="pi-infra")["tasks"] == demo.ok("list")["tasks"]
    assert {task["repo"] for task in demo.ok("list", "--repo", ".", cwd="pi-infra")["tasks"]} == {"pi-infra"}
