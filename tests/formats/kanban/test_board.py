"""A board of Obsidian's Kanban plugin, which is written here as the plugin writes it."""

import json

import pytest

from tests.support import warnings_of


def board(todo="- [ ] Paint\n", done="", archive="", **settings):
    lanes = f"## Todo\n\n{todo}\n\n## In Progress\n\n\n\n## Done\n\n**Complete**\n{done}\n\n{archive}"
    return f"---\n\nkanban-plugin: board\n\n---\n\n{lanes}\n%% kanban:settings\n```\n{json.dumps(settings)}\n```\n%%"


def words(text):
    return [line for line in text.splitlines() if line]


@pytest.mark.parametrize("marker", ["**Complete**", "**Fertiggestellt**", "**完了**"])
@pytest.mark.parametrize("done", ["", "- [x] Sand\n"])
def test_a_finished_card_goes_below_the_lanes_marker(space, marker, done):
    space.repo("r", board(done=done).replace("**Complete**", marker))
    space.ok("done", "paint")
    assert words(space.text("r")) == words(board("", f"{done}- [x] Paint\n").replace("**Complete**", marker))


def test_an_empty_board_gets_a_card_in_its_first_lane(space):
    space.repo("r", board(todo=""))
    assert space.ok("list") == space.ok("list") | {"tasks": [], "warnings": []}
    space.ok("add", "Paint", "--repo", "r", "--due", "2091-03-01")
    assert words(space.text("r")) == words(board("- [ ] Paint @{2091-03-01}\n"))


@pytest.mark.parametrize(
    ("written", "settings", "changed"),
    [
        (" @{2091-03-01}", {}, " @{2091-04-02}"),
        (" @[[2091-03-01]]", {}, " @[[2091-04-02]]"),
        ("\n\t@{2091-03-01}", {}, "\n\t@{2091-04-02}"),
        (" !{01/03/2091}", {"date-trigger": "!", "date-format": "DD/MM/YYYY"}, " !{02/04/2091}"),
        (" @{Mar 1 91}", {"date-format": "MMM D YY"}, None),
    ],
)
def test_a_cards_date_is_its_due_date(space, written, settings, changed):
    space.repo("r", board(f"- [ ] Paint{written}\n", **settings))
    assert space.task("Paint")["due"][2:] == "91-03-01"
    if changed:
        space.ok("edit", "paint", "--due", "2091-04-02")
        assert space.text("r") == board(f"- [ ] Paint{changed}\n", **settings)
    space.ok("edit", "paint", "--due", "none")
    assert space.text("r") == board(**settings)


def test_a_date_outlasts_a_new_title_a_move_and_a_round(space):
    space.repo("r", board("- [ ] Paint @{2091-03-01} 🔁 every week\n"))
    space.repo("other", "- [ ] a\n")
    space.ok("edit", "paint", "--title", "Oil")
    following = space.ok("done", "oil")["tasks"][1]
    assert "- [ ] Oil @{2091-03-08} 🔁 every week\n" in space.text("r")
    (moved,) = space.ok("move", following["ref"], "other")["tasks"]
    assert (moved["title"], moved["due"]) == ("Oil", "2091-03-08")


def test_a_date_that_cannot_be_read_is_said(space):
    space.repo("r", board("- [ ] Paint @{01/03/2091}\n- [ ] Reset to HEAD@{1} @@{10:00}\n"))
    assert warnings_of(space.ok("list")).count("no due date") == 1


@pytest.mark.parametrize(
    ("archive", "after"),
    [
        ("", "***\n## Archive\n- [x] Sand\n"),
        ("***\n\n## Archiv\n\n- [ ] Old\n", "***\n## Archiv\n- [ ] Old\n- [x] Sand\n"),
    ],
)
def test_the_archive_stands_after_a_rule(space, archive, after):
    space.repo("r", board(done="- [x] Sand\n", archive=archive))
    space.ok("archive")
    assert (words(space.text("r")), space.titles()) == (words(board(archive=after)), ["Paint"])
    space.ok("reopen", "sand")
    assert space.titles() == ["Paint", "Sand"]


def test_a_date_in_a_new_cards_title_goes_where_the_plugin_shows_it(space):
    space.repo("r", board())
    space.ok("add", "Sand due:2091-03-01", "--repo", "r")
    assert "- [ ] Sand @{2091-03-01}\n" in space.text("r")
