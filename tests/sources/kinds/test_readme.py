"""Files that are written for readers."""

from tests.support import put

README = "# Kiln\n\n## Features\n\n- [x] Fast\n- [ ] Small\n\n## Platforms\n\n- [x] Linux\n"


def test_start_leaves_no_tag_in_a_readme(space):
    folder = space.repo("api")
    put(folder, {"README.md": README})
    assert space.ok("start", space.ref("Small"))["tasks"][0]["state"] == "active"
    assert (folder / "README.md").read_text() == README


def test_the_last_box_of_a_section_can_be_ticked_and_stays_known(space):
    folder = space.repo("api", "- [ ] Ship\n")
    put(folder, {"README.md": README})
    ref = space.ref("Small")
    space.ok("link", space.ref("Ship"), "--depends-on", ref)
    space.ok("done", ref)
    assert (folder / "README.md").read_text() == README.replace("[ ]", "[x]")
    assert space.titles("--all") == ["Ship", "Fast", "Small"]
    assert space.task("Ship")["blocked"] is False


def test_a_generated_file_is_read_only(space):
    folder = space.repo("api")
    put(folder, {"ROADMAP.md": "<!-- Generated from roadmap.yaml. Do not edit. -->\n\n- [ ] Dark theme\n"})
    ref = space.ref("Dark theme")
    assert "generated" in space.fails("done", ref)["message"]
    assert space.ok("add", "--from", ref)["tasks"][0]["file"] == str(folder / "TODO.md")
