def test_hand_edits_are_shown_and_welcome(space):
    space.repo("r", "- [ ] a\n")
    assert space.ok("verify")["repos"][0]["diff"] is None
    space.ok("add", "b", "--repo", "r")
    assert space.ok("verify")["repos"][0]["diff"] == ""
    space.write("r", "- [ ] a\n- [x] b\n")
    assert "-- [ ] b\n+- [x] b\n" in space.run("verify").out
    space.ok("add", "c", "--repo", "r")


def test_a_protected_repo_stops_writes_until_the_edit_is_accepted(space):
    space.repo("r", "- [ ] a\n", protect=True)
    space.ok("add", "b", "--repo", "r")
    space.write("r", "- [ ] a\n")
    assert space.run("verify").code == 1
    assert "--accept" in space.fails("add", "c", "--repo", "r")["message"]
    assert space.fails("undo")["code"] == "conflict"
    space.ok("verify", "--accept", "b was a mistake")
    space.ok("add", "c", "--repo", "r")
    assert "b was a mistake" in next((space.root / ".wtodo/events").iterdir()).read_text()


def test_a_refreshed_index_is_no_outside_change(demo):
    demo.ok("add", "x", "--repo", "workspace")
    demo.ok("done", "GoProX#14")
    assert not any(repo["changed"] for repo in demo.ok("verify")["repos"])
