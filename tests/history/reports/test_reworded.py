import pytest

from tests.support import commit_all

BEFORE = "## Todo\n\n- [ ] Oil the gate\n- [ ] Back up the database\n- [ ] Paint the shed\n\n## Done\n\n- [x] Sweep\n"
TASK = "- [ ] Back up the database\n"


def removed(report):
    return [finding["title"] for finding in report["findings"] if finding["kind"] == "removed"]


@pytest.fixture
def reported(space):
    space.repo("r", BEFORE, git=True)
    space.ok("report", "--since", "last")
    return space


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize(
    "after",
    [
        BEFORE.replace(TASK, "- [x] A nightly dump now goes to the other disk\n"),
        BEFORE.replace(TASK, "") + "- [x] Back up the database every night\n",
    ],
    ids=["in its place", "under Done"],
)
def test_a_task_that_was_reworded_and_ticked_is_completed(reported, after, is_committed):
    reported.write("r", after)
    if is_committed:
        commit_all(reported.root / "r")
    report = reported.ok("report", "--since", "last")
    assert removed(report) == []
    assert report["added"] == []
    assert len(report["completed"]) == 1


def test_an_unrelated_task_that_is_done_elsewhere_excuses_no_removal(reported):
    reported.write("r", BEFORE.replace(TASK, "") + "- [x] Mend the roof\n")
    assert removed(reported.ok("report", "--since", "last")) == ["Back up the database"]


def test_a_task_that_was_added_reworded_and_ticked_between_two_reports(reported):
    reported.ok("add", "Mend the roof", "--repo", "r")
    reported.write("r", reported.text("r").replace("[ ] Mend the roof", "[x] Mend the shed's roof"))
    assert removed(reported.ok("report", "--since", "last")) == []
