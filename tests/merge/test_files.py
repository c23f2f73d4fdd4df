import sys

import pytest

from workspace_todo.errors import Refused
from workspace_todo.merge.files import Renumbered, merge_files
from workspace_todo.merge.ids import Numbering
from workspace_todo.merge.trio import Unsure


def merge(base, ours, theirs, **numbering):
    versions = (text.encode() if isinstance(text, str) else text for text in (base, ours, theirs))
    return merge_files(*versions, Numbering(**numbering))


def merged(base, ours, theirs, **numbering):
    result = merge(base, ours, theirs, **numbering)
    assert not result.clashes, result.data.decode()
    return result.data.decode()


def layout(tasks, trailer=""):
    return f"# Station\n\n## Tasks\n\n{tasks}{trailer}"


def trailer(times, links, second):
    return (
        f"\n---\n\n<!-- TASK_METADATA\n{times}-->\n\n<!-- TASK RELATIONSHIPS\n{links}-->\n\n"
        f"---\n**ai-todo** | Last Updated: 2026-03-02 10:30:0{second}\n"
    )


EITHER_WAY = {
    "the same new title": ("- [ ] a\n", "- [ ] b\n", "- [x] b\n", "- [x] b\n"),
    "replaced and removed": ("- [ ] a\n- [ ] z\n", "- [ ] b\n- [ ] z\n", "- [ ] z\n", "- [ ] b\n- [ ] z\n"),
    "removed by both, who add in two places": (
        "- [ ] a\n- [ ] z\n",
        "- [ ] b\n- [ ] z\n",
        "- [ ] z\n- [ ] c\n",
        "- [ ] b\n- [ ] z\n- [ ] c\n",
    ),
    "adjacent tasks": ("- [ ] a\n- [ ] b\n", "- [x] a\n- [ ] b\n", "- [ ] a\n- [x] b\n", "- [x] a\n- [x] b\n"),
    "ticked and annotated": ("- [ ] a\n", "- [x] a\n", "- [ ] a\n  > why\n", "- [x] a\n  > why\n"),
    "ticked and retitled": ("- [ ] **#1** a\n", "- [x] **#1** a\n", "- [ ] **#1** b\n", "- [x] **#1** b\n"),
    "ticked and reworded, with no id": ("- [ ] oil it\n", "- [x] oil it\n", "- [ ] oil it now\n", "- [x] oil it now\n"),
    "a mended typo": ("- [ ] calibarte\n", "- [x] calibarte\n", "- [ ] calibrate\n", "- [x] calibrate\n"),
    "struck and tagged": ("- a\n- b\n", "- ~~a~~\n- b\n", "- a #x\n- b\n", "- ~~a~~ #x\n- b\n"),
    "a tag goes before the date": (
        "- [ ] a\n",
        "- [x] a (2026-03-01)\n",
        "- [ ] a `#x`\n",
        "- [x] a `#x` (2026-03-01)\n",
    ),
    "one tag dropped, one added": ("- [ ] a #x #y\n", "- [ ] a #y\n", "- [ ] a #x #y #z\n", "- [ ] a #y #z\n"),
    "done outranks started": ("- [ ] a\n", "- [x] a\n", "- [/] a #inprogress\n", "- [x] a\n"),
    "done outranks started, by heading": (
        "## Todo\n- a\n## Doing\n## Done\n",
        "## Todo\n## Doing\n- a\n## Done\n",
        "## Todo\n## Doing\n## Done\n- a\n",
        "## Todo\n## Doing\n## Done\n- a\n",
    ),
    "a note follows its task to the archive": (
        "- [x] a\n- [ ] b\n",
        "- [ ] b\n\n## Archive\n\n- [x] a\n",
        "- [x] a\n  > why\n- [ ] b\n",
        "- [ ] b\n\n## Archive\n\n- [x] a\n  > why\n",
    ),
    "a note follows its task's indent": (
        "- [ ] a\n- [ ] b\n",
        "- [ ] a\n    - [ ] b\n",
        "- [ ] a\n- [ ] b\n  > why\n",
        "- [ ] a\n    - [ ] b\n      > why\n",
    ),
    "notes stay above a new subtask": (
        "- [ ] **#1** a\n",
        "- [ ] **#1** a\n  - [ ] **#1.1** b\n",
        "- [ ] **#1** a\n  > why\n",
        "- [ ] **#1** a\n  > why\n  - [ ] **#1.1** b\n",
    ),
    "each reorders another task": (
        "- a\n- b\n- c\n- d\n- e\n- f\n",
        "- c\n- a\n- b\n- d\n- e\n- f\n",
        "- a\n- b\n- c\n- e\n- f\n- d\n",
        "- c\n- a\n- b\n- e\n- f\n- d\n",
    ),
    "a renamed heading": ("## A\n- a\n", "## B\n- a\n", "## A\n- a\n- b\n", "## B\n- a\n- b\n"),
    "a heading that is still needed": ("- a\n\n## B\n- b\n", "- a\n", "- a\n\n## B\n- b\n- c\n", "- a\n\n## B\n- c\n"),
    "a section that left the archive": (
        "## Archive\n### B\n- [ ] a\n",
        "## Archive\n### B\n- [ ] a\n  > n\n",
        "### B\n- [ ] a\n- [ ] b\n",
        "### B\n- [ ] a\n  > n\n- [ ] b\n",
    ),
    "the same task from both": ("", "- [ ] **#1** a\n  > n\n", "- [x] **#1** a\n  > n\n", "- [x] **#1** a\n  > n\n"),
    "twins": (
        "- [ ] t\n" * 3,
        "- [x] t\n- [ ] t\n- [ ] t\n",
        "- [ ] t\n- [ ] t\n  > n\n- [ ] t\n",
        "- [x] t\n- [ ] t\n  > n\n- [ ] t\n",
    ),
    "twins under two parents": (
        "- [ ] a\n  - [ ] t\n- [ ] b\n  - [ ] t\n",
        "- [ ] b\n  - [ ] t\n",
        "- [ ] a\n  - [ ] t\n- [ ] b\n  - [x] t\n",
        "- [ ] b\n  - [x] t\n",
    ),
    "twins told apart by their neighbours": (
        "- [ ] t\n- [ ] a\n- [ ] t\n- [ ] b\n",
        "- [ ] a\n- [ ] t\n- [ ] b\n",
        "- [ ] t\n- [ ] a\n- [x] t\n- [ ] b\n",
        "- [ ] a\n- [x] t\n- [ ] b\n",
    ),
    "a list that got boxes": ("- a\n", "- [ ] **#1** a\n", "- a\n  - n\n- b\n", "- [ ] **#1** a\n  - n\n- [ ] b\n"),
    "prose around the tasks": ("one\ntwo\n\n- a\n", "ONE\ntwo\n\n- a\n", "one\nTWO\n\n- a\n", "ONE\nTWO\n\n- a\n"),
    "no final newline": ("- [ ] a", "- [x] a", "- [ ] a\n- [ ] b", "- [x] a\n- [ ] b"),
    "mixed line endings": (
        "- [ ] a\r\n- [ ] b\r",
        "- [x] a\r\n- [ ] b\r",
        "- [ ] a\r\n- [x] b\r",
        "- [x] a\r\n- [x] b\r",
    ),
    "one side went over to CRLF": ("- a\n", "- a\r\n", "- a\n- b\n", "- a\r\n- b\r\n"),
    "odd spacing": ("*\t[ ]  a  \n \n", "*\t[x]  a  \n \n", "*\t[ ]  a #x  \n \n", "*\t[x]  a #x  \n \n"),
    "a subtask id follows a parent that was renumbered before": (
        "- [ ] **#8** mine\n  - [ ] **#8.1** Test\n",
        "- [ ] **#8** other\n  - [ ] **#8.1** Test\n- [ ] **#9** mine\n  > renumbered-from: 8\n  - [ ] **#9.1** Test\n",
        "- [ ] **#8** mine\n  - [x] **#8.1** Test\n  - [ ] **#8.2** Ship\n    > depends-on: #8.1\n",
        "- [ ] **#8** other\n  - [ ] **#8.1** Test\n- [ ] **#9** mine\n  > renumbered-from: 8\n  - [x] **#9.1** Test\n"
        "  - [ ] **#9.2** Ship\n    > depends-on: #9.1\n",
    ),
}


@pytest.mark.parametrize("case", EITHER_WAY)
def test_edits_merge_the_same_from_either_side(case):
    base, ours, theirs, expected = EITHER_WAY[case]
    assert merged(base, ours, theirs) == expected
    assert merged(base, theirs, ours) == expected


@pytest.mark.parametrize("keeper", ["ours", "theirs"])
def test_a_task_that_was_picked_and_renumbered_before_is_not_doubled(keeper):
    ours = "- [ ] **#1** other\n- [ ] **#2** mine\n  > renumbered-from: 1\n"
    assert merged("", ours, "- [ ] **#1** mine\n  > why\n", keeper=keeper) == f"{ours}  > why\n"


CONFLICTS = {
    "two titles": ("- [ ] **#1** a\n", "- [ ] **#1** b\n", "- [ ] **#1** c\n"),
    "two titles, with no id": ("- [ ] Original title\n", "- [ ] Ours title\n", "- [ ] Theirs title\n"),
    "two titles of a subtask": ("- [ ] a\n  - [ ] b\n", "- [ ] a\n  - [ ] c\n", "- [ ] a\n  - [ ] d\n"),
    "two titles of a parent": tuple(f"- [ ] a\n  - [ ] test\n- [ ] {title}\n  - [ ] test\n" for title in "bcd"),
    "a rewording and a new title": ("- [ ] oil it\n", "- [ ] oil it now\n", "- [ ] grease\n"),
    "done and cancelled": ("- [ ] a\n", "- [x] a\n", "- [x] a `#cancelled`\n"),
    "two marks": ("- [ ] a\n", "- [?] a\n", "- [!] a\n"),
    "two priorities": ("- [ ] a\n", "- [ ] a #p1\n", "- [ ] a #p2\n"),
    "two due dates": ("- [ ] a\n", "- [ ] a\n  > due: 2026-03-01\n", "- [ ] a\n  > due: 2026-04-01\n"),
    "two rewordings of a note": ("- [ ] a\n  > n\n", "- [ ] a\n  > one\n", "- [ ] a\n  > two\n"),
    "two values in the front matter": ("---\na: 1\n---\n", "---\na: 1\nb: 2\n---\n", "---\na: 1\nb: 3\n---\n"),
    "removed and annotated": ("- [ ] a\n- [ ] b\n", "- [ ] b\n", "- [ ] a\n  > why\n- [ ] b\n"),
    "replaced and ticked": ("- [ ] buy milk\n", "- [ ] buy eggs\n", "- [x] buy milk\n"),
    "archived and reopened": ("- [x] a\n", "## Archive\n- [x] a\n", "- [ ] a\n"),
    "archived and given a subtask": ("- [x] a\n", "## Archive\n- [x] a\n", "- [x] a\n  - [ ] more\n"),
    "moved to two places": ("- [ ] a\n## B\n## C\n", "## B\n- [ ] a\n## C\n", "## B\n## C\n- [ ] a\n"),
}


@pytest.mark.parametrize("case", CONFLICTS)
def test_a_true_conflict_gets_markers_and_keeps_every_new_line(case):
    base, *sides = CONFLICTS[case]
    for ours, theirs in (sides, sides[::-1]):
        result = merge(base, ours, theirs)
        lines = result.data.decode().splitlines()
        assert [lines[clash.line - 1] for clash in result.clashes] == ["<<<<<<< ours"]
        assert {*ours.splitlines(), *theirs.splitlines()} - set(base.splitlines()) <= set(lines)


def test_markers_cover_only_the_conflict_and_a_removed_task_is_shown_whole():
    base = "- [ ] a\r\n  > old\r\n- [ ] b\r\n- [ ] c"
    result = merge(base, "- [x] b\r\n- [ ] c", "- [ ] a\r\n  > old\r\n  > new\r\n- [ ] b\r\n- [x] c")
    assert result.data.decode().split("\r\n") == [
        *("<<<<<<< ours", "=======", "- [ ] a", "  > old", "  > new", ">>>>>>> theirs"),
        *("- [x] b", "- [x] c", ""),
    ]


def test_both_added_task_8():
    old = "- [ ] **#7** old\n"
    base = layout(old, trailer("7:2026-03-01T09:00:00\n", "7:related-to:1\n", 0))
    ours = layout(
        f"- [ ] **#8** ours\n\n{old}",
        trailer("7:2026-03-01T09:00:00:2026-03-03T09:00:00\n8:2026-03-02T09:00:00\n", "7:related-to:1 8\n", 5),
    )
    theirs = layout(
        f"- [ ] **#8** theirs\n  - [ ] **#8.1** step\n\n{old}  > depends-on: #8.1 (see #80), far#8\n",
        trailer(
            "7:2026-03-01T09:00:00:2026-03-04T09:00:00\n8:2026-03-02T11:00:00\n", "7:related-to:8\n8:blocks:7\n", 3
        ),
    )
    result = merge(base, ours, theirs)
    assert result.renumbered == [Renumbered("8", "9", "theirs")]
    assert result.data.decode() == layout(
        "- [ ] **#9** theirs\n  > renumbered-from: 8\n  - [ ] **#9.1** step\n\n- [ ] **#8** ours\n\n"
        f"{old}  > depends-on: #9.1 (see #80), far#8\n",
        trailer(
            "7:2026-03-01T09:00:00:2026-03-04T09:00:00\n8:2026-03-02T09:00:00\n9:2026-03-02T11:00:00\n",
            "7:related-to:8 9\n9:blocks:7\n",
            5,
        ),
    )


@pytest.mark.parametrize(
    ("spelling", "taken", "new"),
    [
        ("- [ ] **#{}** {}\n", "5.2", "5.3"),
        ("- [ ] **#{}** {}\n", "feature-1", "feature-2"),
        ("- [ ] {1}\n  - **ID**: {0}\n", "auth", "auth-2"),
    ],
)
def test_every_sort_of_id_gets_a_sibling(spelling, taken, new):
    text = merged("", spelling.format(taken, "a"), spelling.format(taken, "b"))
    assert text.startswith(spelling.format(taken, "a") + spelling.format(new, "b"))
    assert text.endswith(f"renumbered-from: {taken}\n")


def test_the_keeper_and_the_ids_that_left_the_file_decide_the_new_id():
    result = merge("", "- [ ] **#1** a\n", "- [ ] **#1** b\n", keeper="theirs", issued=6)
    assert result.renumbered == [Renumbered("1", "7", "a")]


def test_a_new_task_with_an_old_title_is_not_taken_for_the_old_one():
    assert merged("- [ ] **#1** weekly\n", "- [ ] **#2** weekly\n", "") == "- [ ] **#2** weekly\n"


def test_a_new_archive_and_a_new_trash_both_come_before_the_footer():
    end = "\n---\n**ai-todo** | Last Updated: 2026-03-02 10:30:00\n"
    archive, trash = "\n---\n\n## Archived Tasks\n- [x] **#1** a\n", "\n---\n\n## Deleted Tasks\n- [D] **#2** b\n"
    base = layout("- [ ] **#3** c\n\n- [ ] **#2** b\n\n- [x] **#1** a\n", end)
    ours = layout(f"- [ ] **#3** c\n\n- [x] **#1** a\n{trash}", end)
    theirs = layout(f"- [ ] **#3** c\n\n- [ ] **#2** b\n{archive}", end)
    assert merged(base, ours, theirs) == layout(f"- [ ] **#3** c\n{archive}{trash}", end)


def test_two_new_tasks_on_top_keep_the_list_tight():
    base = layout("- [ ] **#2** b\n- [ ] **#1** a\n")
    ours, theirs = (base.replace("- [ ] **#2**", f"- [ ] **#{n}** new\n- [ ] **#2**") for n in (3, 4))
    assert merged(base, ours, theirs) == layout("- [ ] **#4** new\n- [ ] **#3** new\n- [ ] **#2** b\n- [ ] **#1** a\n")


def test_two_new_code_blocks_stay_whole():
    base, one, two = "- [ ] a\n", "  ```\n  one\n  ```\n", "  ```\n  two\n  ```\n"
    assert merged(base, base + one, base + two) == base + one + two


def test_the_index_adds_up_both_changes():
    def index(*rows):
        return "\n".join(["<!-- wtodo:index v1 -->", *rows, "", "<!-- /wtodo:index -->", ""])

    base = index("| [a](a/TODO.md) | 5 | 0 | 1 |  |")
    ours = index("| [a](a/TODO.md) | 4 | 0 | 2 |  |", "| [b](b/TODO.md) | 1 | 0 | 0 |  |")
    theirs = index("| [a](a/TODO.md) | 7 | 1 | 1 | `a#3` oil |", "| [b](b/TODO.md) | | | | cannot be read |")
    assert merged(base, ours, theirs) == index(
        "| [a](a/TODO.md) | 6 | 1 | 2 | `a#3` oil |", "| [b](b/TODO.md) | 1 | 0 | 0 |  |"
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_stays(encoding):
    base, ours, theirs, expected = (
        f"- [{a}] café\r\n- [{b}] b\r\n".encode(encoding) for a, b in ("  ", "x ", " x", "xx")
    )
    assert merge(base, ours, theirs).data == expected


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        ("- [ ] a\n- [ ] b\n", "- [ ] a\n  - [ ] b\n", "- [ ] b\n  - [ ] a\n"),
        ("- [ ] a\n", "- [ ] a\n\n<!--\n", "- [ ] a\n\ntext\n\n- [ ] b\n"),
        ("- [ ] a\n", "- [ ] a\n- [ ] é\n".encode("cp1252"), "- [ ] a\n- [ ] 風\n"),
    ],
)
def test_a_result_that_would_mean_something_else_is_not_vouched_for(base, ours, theirs):
    with pytest.raises(Unsure):
        merge(base, ours, theirs)


@pytest.mark.parametrize("ours", [b"\0", b"<<<<<<< HEAD\n- [ ] a\n=======\n>>>>>>> x\n"])
def test_what_cannot_be_read_as_tasks_is_refused(ours):
    with pytest.raises(Refused):
        merge("- [ ] a\n", ours, "- [x] a\n")


def calls_made(function, *arguments):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        function(*arguments)
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize(
    "versions",
    [
        lambda n: ("- [ ] t\n" * n, "- [x] t\n" + "- [ ] t\n" * n, "- [ ] t\n" * (n - 1) + "- [x] t\n"),
        lambda n: ("", *("".join(f"- [ ] **#{i + 1}** {side} {i}\n" for i in range(n)) for side in "ab")),
        lambda n: tuple("- [ ] a\n" + "  > same\n" * n + end for end in ("", "  > b\n", "  > c\n")),
        lambda n: tuple(f"- [{box}] a{' #t' * n}{end}\n" for box, end in ((" ", ""), ("x", ""), (" ", " #u"))),
    ],
    ids=["twins", "collisions", "notes", "tags"],
)
def test_the_work_is_linear(versions):
    assert calls_made(merged, *versions(200)) < 4.5 * calls_made(merged, *versions(50))


def test_new_ids_in_the_place_of_a_pruned_task_are_new_tasks():
    result = merged("- [x] **#1** a\n", "- [ ] **#2** b\n", "- [ ] **#2** c\n")
    assert result == "- [ ] **#2** b\n- [ ] **#3** c\n  > renumbered-from: 2\n"


ROUND = "- [{}] {}Water 🔁 every week 📅 2091-03-{:02}\n"


def rounds(*lines):
    return "".join(ROUND.format(box, f"**#{number}** " if number else "", day) for box, number, day in lines)


def test_a_round_that_both_sides_finished_is_followed_once_whatever_ids_they_gave():
    base, ours = rounds((" ", 1, 1)), rounds(("x", 1, 1), (" ", 2, 8))
    theirs = rounds(("x", 1, 1)) + "- [ ] **#2** Buy soil\n" + rounds((" ", 3, 8))
    for one, other in ((ours, theirs), (theirs, ours)):
        text = merged(base, one, other)
        assert (text.count("[ ]"), text.count("2091-03-08"), text.count("Buy soil")) == (2, 1, 1)


@pytest.mark.parametrize("ids", [(0, 0, 0), (1, 2, 3)])
def test_one_side_may_be_a_round_ahead(ids):
    first, second, third = ids
    ahead = rounds((" ", third, 15), ("x", second, 8), ("x", first, 1))
    behind = rounds((" ", second, 8), ("x", first, 1))
    assert merged(rounds((" ", first, 1)), ahead, behind) == ahead
    assert merged(rounds((" ", first, 1)), behind, ahead) == ahead


def test_a_note_on_a_round_stays_with_it_when_the_other_side_finishes_it():
    base, finished = rounds((" ", 0, 1)), rounds((" ", 0, 8), ("x", 0, 1))
    assert merged(base, finished, f"{base}  > dry\n") == f"{finished}  > dry\n"


def test_two_series_with_one_title_both_go_on_after_a_merge():
    base = rounds((" ", 1, 1), (" ", 2, 3))
    ours, theirs = rounds(("x", 1, 1), (" ", 2, 3), (" ", 3, 8)), rounds((" ", 1, 1), ("x", 2, 3), (" ", 3, 10))
    assert merged(base, ours, theirs).count("[ ]") == 2


def test_a_task_that_one_side_finished_and_the_other_also_archived_is_no_conflict():
    base = "## Tasks\n\n- [ ] **#1** Build\n- [ ] **#2** Ship\n\n## Archived Tasks\n"
    archived = "## Tasks\n\n- [ ] **#2** Ship\n\n## Archived Tasks\n- [x] **#1** Build\n"
    assert merged(base, base.replace("[ ] **#1**", "[x] **#1**"), archived) == archived


def merged_todo_txt(*texts):
    return merge_files(*(text.encode() for text in texts), Numbering(), name="docs/Todo.txt")


LAST_ROUND, NEXT_ROUND = "Water rec:1w due:2091-03-01\n", "Water rec:1w due:2091-03-08\n"
FINISHED = f"x 2091-03-01 {LAST_ROUND}"


def test_a_round_of_todo_txt_that_both_sides_finished_is_followed_once():
    theirs = f"{FINISHED}Buy soil\n{NEXT_ROUND}"
    assert merged_todo_txt(LAST_ROUND, FINISHED + NEXT_ROUND, theirs).data.decode() == theirs


def test_two_dates_for_the_next_round_of_todo_txt_conflict():
    result = merged_todo_txt(LAST_ROUND, FINISHED + NEXT_ROUND, FINISHED + NEXT_ROUND.replace("-08", "-09"))
    assert [clash.line for clash in result.clashes] == [2]
