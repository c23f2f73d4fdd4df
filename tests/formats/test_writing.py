"""Every edit in every form: written in the file's own style, or refused with the reason."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import Space, put
from workspace_todo.formats.markdown.reader import scan

FILES = {
    "words": ("TODO.md", "# TODO\n\n## [TODO] Fold code\nBy syntax.\n\n## [IN-PROGRESS] Hover\n\n## [DONE] Themes\n"),
    "fields": (
        "TODO.md",
        "# TODO\n\n## T-01: Fold code\n\n**Status:** Open\n**Priority:** P2\n\n## T-02: Themes\n\n**Status:** Done\n",
    ),
    "prose": ("TODO.md", "# TODO\n\n## Fold code\n\nIt should follow the syntax tree of the file.\n- in `fold.c`\n"),
    "filed": (
        "TODO.md",
        "# TODO\n\n## Editor\n\n### Fold code\n**What:** By syntax\n**Why:** Long files\n\n"
        "## Completed\n\n### Themes\n- dark\n",
    ),
    "table": (
        "TODO.md",
        "| ID | Task | Priority | Status | Owner | Notes |\n|--|--|--|--|--|--|\n"
        "| D-1 | Fold code | High | Open | | |\n| D-2 | Themes | Low | ✅ Closed | kim | Dark |\n",
    ),
    "bare table": ("TODO.md", "Task | Area\n---|---\nFold code | editor\n"),
    "emoji": ("TODO.md", "- ✅ Themes\n- ⬜ Fold code\n"),
    "ticks": ("TODO.md", "- ✅ Themes\n- Fold code\n"),
    "lines": ("TODO.md", "Fold code\n\nAdd a hover box\n"),
    "todo.txt": ("todo.txt", "(B) 2026-01-02 Fold code +editor @home\nx 2026-01-05 2026-01-01 Themes\n"),
    "org": ("TODO.org", "#+TODO: TODO DOING | DONE KILL\n* Editor\n** TODO [#B] Fold code :ui:\n** DONE Themes\n"),
    "org list": ("TODO.org", "* Editor\n- [ ] Fold code\n- [X] Themes\n"),
    "bare org": ("TODO.org", "* Editor\n** Fold code\n** +Themes+\n"),
}


def set_up(space, form):
    name, text = FILES[form]
    put(space.repo("r"), {name: text})
    return space.root / "r" / name, text


@pytest.fixture(autouse=True)
def today(set_clock):
    set_clock("2026-03-02T10:00")


@pytest.mark.parametrize(
    ("form", "before", "after"),
    [
        ("words", "[TODO] Fold", "[DONE] Fold"),
        ("fields", "** Open", "** Done"),
        ("prose", "## Fold code", "## ~~Fold code~~"),
        ("filed", "### Fold code", "### ~~Fold code~~"),
        ("table", "| Open |", "| ✅ Closed |"),
        ("bare table", "Fold code", "~~Fold code~~"),
        ("emoji", "⬜", "✅"),
        ("ticks", "- Fold", "- ✅ Fold"),
        ("lines", "Fold code", "~~Fold code~~"),
        ("todo.txt", "(B) 2026-01-02 Fold code +editor @home", "x 2026-03-02 2026-01-02 Fold code +editor @home pri:B"),
        ("org", "** TODO", "** DONE"),
        ("org list", "[ ]", "[X]"),
        ("bare org", "Fold code", "+Fold code+"),
    ],
)
def test_done_changes_the_tasks_own_mark_and_reopen_takes_it_back(space, form, before, after):
    file, text = set_up(space, form)
    (task,) = space.ok("done", space.ref("Fold code"))["tasks"]
    assert (file.read_text(), task["state"]) == (text.replace(before, after), "done")
    assert space.ok("reopen", task["ref"])["tasks"][0]["state"] == "open"
    respelled = {"fields": ("Open", "Todo"), "table": ("| Open", "| ⬜ Todo"), "ticks": ("- Fold", "- ⬜ Fold")}
    assert file.read_text() == text.replace(*respelled.get(form, ("", "")))


@pytest.mark.parametrize(
    ("form", "after", "added"),
    [
        ("words", "## [IN-PROGRESS] Hover\n", "\n## [TODO] Oil it\n"),
        ("fields", "**Priority:** P2\n", "\n## T-03: Oil it\n\n**Status:** Open\n"),
        ("prose", "`fold.c`\n", "\n## Oil it\n"),
        ("filed", "Long files\n", "\n## Other tasks\n\n### Oil it\n"),
        ("table", "| Dark |\n", "| D-3 | Oil it |  | Open |  |  |\n"),
        ("bare table", "editor\n", "Oil it |  |\n"),
        ("emoji", "Fold code\n", "- ⬜ Oil it\n"),
        ("lines", "hover box\n", "\nOil it\n"),
        ("todo.txt", "Themes\n", "2026-03-02 Oil it\n"),
        ("org", ":ui:\n", "** TODO Oil it\n"),
        ("org list", "Fold code\n", "- [ ] Oil it\n"),
        ("bare org", "Fold code\n", "** Oil it\n"),
    ],
)
def test_add_follows_the_files_form(space, form, after, added):
    file, text = set_up(space, form)
    assert space.ok("add", "Oil it", "--repo", "r")["tasks"][0]["title"] == "Oil it"
    assert file.read_text() == text.replace(after, after + added)


@pytest.mark.parametrize(
    ("form", "command", "before", "after"),
    [
        ("words", ["start"], "[TODO] Fold", "[IN-PROGRESS] Fold"),
        ("words", ["cancel"], "[TODO] Fold", "[CANCELLED] Fold"),
        ("words", ["edit", "--title", "Fold", "--tag", "ui"], "Fold code", "Fold #ui"),
        ("words", ["note", "# not a heading"], "By syntax.\n", "By syntax.\n\n> # not a heading\n"),
        ("fields", ["edit", "--priority", "0"], "P2", "P0"),
        ("table", ["edit", "--priority", "3", "--owner", "sam"], "High | Open | |", "Low | Open | sam |"),
        ("table", ["edit", "--title", "a | b", "--due", "2030-01-02"], "Fold code", "a \\| b due:2030-01-02"),
        ("table", ["note", "slow"], "Open | | |", "Open | | slow |"),
        ("table", ["start"], "| Open", "| In progress"),
        ("bare table", ["start"], "", ""),
        ("todo.txt", ["start"], "", ""),
        (
            "todo.txt",
            ["cancel"],
            "(B) 2026-01-02 Fold code +editor @home",
            "x 2026-03-02 2026-01-02 Fold code +editor @home +cancelled pri:B",
        ),
        ("todo.txt", ["edit", "--priority", "0", "--title", "Fold"], "(B) 2026-01-02 Fold code", "(A) 2026-01-02 Fold"),
        ("todo.txt", ["edit", "--untag", "home", "--due", "2030-01-02"], "@home", "due:2030-01-02"),
        ("org", ["start"], "** TODO", "** DOING"),
        ("org", ["cancel"], "** TODO", "** KILL"),
        ("org", ["edit", "--priority", "1", "--tag", "api"], "[#B] Fold code :ui:", "[#A] Fold code :ui:api:"),
        ("org", ["edit", "--due", "2030-01-02"], ":ui:\n", ":ui:\nDEADLINE: <2030-01-02 Wed>\n"),
        ("org", ["note", "* not a headline"], ":ui:\n", ":ui:\n: * not a headline\n"),
    ],
)
def test_other_edits_go_where_the_form_holds_them(space, form, command, before, after):
    file, text = set_up(space, form)
    space.ok(command[0], space.ref("Fold code"), *command[1:])
    assert file.read_text() == text.replace(before, after)


@pytest.mark.parametrize(
    ("form", "command", "reason"),
    [
        ("todo.txt", ["note", "x"], "cannot hold notes"),
        ("todo.txt", ["delete"], "cannot hold a deleted task"),
        ("bare table", ["note", "x"], "without a column"),
        ("bare table", ["edit", "--owner", "sam"], "without a column"),
        ("org list", ["edit", "--priority", "1"], "on an item of a list"),
        ("bare org", ["cancel"], "without a keyword"),
    ],
)
def test_what_a_form_cannot_hold_is_refused(space, form, command, reason):
    file, text = set_up(space, form)
    error = space.fails(command[0], space.ref("Fold code"), *command[1:])
    assert (error["code"], reason in error["message"], str(file) in error["message"], file.read_text()) == (
        "refused",
        True,
        True,
        text,
    )


@pytest.mark.parametrize("form", ["words", "table", "todo.txt", "org"])
def test_only_a_list_is_archived_or_converted(space, form):
    file, text = set_up(space, form)
    assert space.fails("archive", space.ref("Themes"))["code"] == space.fails("convert", "r")["code"] == "refused"
    space.ok("archive")
    space.ok("prune", "--older-than", "0d")
    assert file.read_text() == text


def test_a_heading_that_is_reopened_leaves_the_completed_ones(space):
    file, _ = set_up(space, "filed")
    space.ok("reopen", space.ref("Themes"))
    assert file.read_text().endswith("Long files\n\n## Other tasks\n\n### Themes\n- dark\n\n## Completed\n")


def test_the_last_open_mark_of_a_plan_can_be_ticked(space):
    put(space.repo("r"), {"PLAN.md": "# Plan\n\n- ✅ Dark theme\n- ⬜ Light theme\n"})
    space.ok("done", "light")
    assert [task["state"] for task in space.tasks()] == ["done", "done"]


@pytest.mark.parametrize("form", FILES)
def test_a_task_moves_out_of_any_form_and_another_into_it(space, form):
    file, _ = set_up(space, form)
    space.repo("other", "- [ ] Oil the hinge #p1\n")
    was = space.task("Fold code")
    if form in ("prose", "filed"):  # a bare heading is a task only beside one that is described
        space.ok("add", "Rework the gutter", "--repo", "r", "--note", "It is too wide on a small screen")
        file.write_text(file.read_text().replace("> It is", "**What:** Its width\n**Why:** It is"))
    arrived = space.ok("move", space.ref("Oil the hinge"), "r")["tasks"][0]
    left = space.ok("move", was["ref"], "other")["tasks"][0]
    assert (arrived["repo"], arrived["title"], arrived["priority"]) == ("r", "Oil the hinge", 1)
    assert (left["title"], left["priority"]) == (was["title"], was["priority"])
    assert set(was["tags"]) <= set(left["tags"]) and set(was["notes"]) <= set(left["notes"])


def test_a_ref_to_a_bullet_that_is_now_a_note_forwards_to_its_task(space):
    _, text = set_up(space, "prose")
    old = f"r#{scan(text.splitlines()).tasks[0].key}"
    space.write("workspace", f"- [ ] Goal\n  - depends-on: {old}\n")
    assert space.task("Goal")["depends_on"] == [space.ref("Fold code")]
    answer = space.ok("show", old)
    assert (answer["tasks"][0]["title"], "is now" in answer["warnings"][0]["message"]) == ("Fold code", True)


def test_a_line_keeps_its_ref_when_it_moves_to_done_txt(space):
    file, _ = set_up(space, "todo.txt")
    ref = space.ref("Fold code")
    put(file.parent, {"todo.txt": "", "done.txt": "x 2026-03-02 2026-01-02 Fold code +editor @home\n"})
    (task,) = space.ok("show", ref)["tasks"]
    assert (task["source"], task["state"], task["archived"]) == ("done", "done", True)


COMMANDS = [
    *(["start"], ["stop"], ["done"], ["reopen"], ["cancel"], ["delete"], ["restore"], ["archive"]),
    *(["note", "A remark"], ["note", "--context", "Halfway"], ["edit", "--title", "Rework the gutter"]),
    *(["edit", "--tag", "x"], ["edit", "--untag", "x"], ["edit", "--owner", "sam"], ["edit", "--owner", "none"]),
    *(
        ["edit", "--priority", "0"],
        ["edit", "--priority", "none"],
        ["edit", "--due", "2030-01-02"],
        ["edit", "--due", "none"],
    ),
    ["add"],
]


@settings(max_examples=120)
@given(
    form=st.sampled_from(list(FILES)),
    newline=st.sampled_from(["\n", "\r\n"]),
    steps=st.lists(st.tuples(st.sampled_from(COMMANDS), st.integers(0, 5)), min_size=1, max_size=5),
)
def test_an_edit_touches_one_task_and_undo_restores_the_bytes(tmp_path_factory, form, newline, steps):
    space = Space(tmp_path_factory.mktemp("work"))
    file, text = set_up(space, form)
    versions = [text.replace("\n", newline).encode()]
    file.write_bytes(versions[0])
    for number, (command, which) in enumerate(steps):
        tasks = space.tasks()
        task = None if command == ["add"] else tasks[which % len(tasks)]
        arguments = (
            [command[0], task["ref"], *command[1:]] if task else ["add", f"Polish the knob {number}", "--repo", "r"]
        )
        answer = space.run("--json", *arguments).json
        others = {(other["title"], other["state"]) for other in tasks if other is not task}
        assert others <= {(other["title"], other["state"]) for other in space.tasks()}
        if "error" in answer:
            assert (answer["error"]["code"], file.read_bytes()) == ("refused", versions[-1])
            assert task is not None
        elif any(change["action"] != "unchanged" for change in answer["changes"]):
            versions.append(file.read_bytes())
    for expected in reversed(versions[:-1]):
        space.ok("undo")
        assert file.read_bytes() == expected


def test_a_row_keeps_the_section_that_describes_it_when_it_gains_tags_and_dates(space):
    table = "| Status | Task |\n|---|---|\n| Open | [Cache the feed](#cache-the-feed) |\n| Open | Sign in |\n"
    space.repo("r", f"# TODO\n\n{table}\n## Cache the feed\n\nFor an hour.\n")
    space.ok("edit", "cache", "--tag", "speed", "--due", "2031-03-04", "--defer", "2031-03-01", "--every", "1w")
    task = space.task("Cache the feed")
    assert (task["tags"], task["due"], task["notes"]) == (["speed"], "2031-03-04", ["For an hour."])


ONE_TASK = {
    "TODO.md": "- [ ] Plain\n",
    "TODO.org": "* TODO Plain\n",
    "todo.txt": "Plain\n",
    "TASKS.md": "| Task | Status |\n|---|---|\n| Plain | Open |\n",
    "TODOS.md": "# TODO\n\n## [TODO] Plain\n",
}


@pytest.mark.parametrize("name", ONE_TASK)
@pytest.mark.parametrize("priority", range(4))
def test_every_priority_reads_back_in_every_form(space, name, priority):
    put(space.repo("r"), {name: ONE_TASK[name]})
    space.ok("edit", "plain", "--priority", priority)
    space.ok("add", "Added", "--repo", "r", "--priority", priority)
    assert [task["priority"] for task in space.tasks()] == [priority, priority]


@pytest.mark.parametrize("target", ONE_TASK)
@pytest.mark.parametrize("origin", ONE_TASK)
def test_a_task_keeps_its_schedule_when_it_moves_between_forms(space, origin, target):
    put(space.repo("a"), {origin: ONE_TASK[origin]})
    put(space.repo("b"), {target: ONE_TASK[target]})
    space.ok("add", "Pay rent", "--repo", "a", "--due", "2031-03-04", "--defer", "2031-03-01", "--every", "1m")
    space.ok("move", "pay rent", "b")
    space.ok("done", "pay rent")
    following = space.tasks("--repo", "b", "--due-before", "2032-01-01")
    assert [(task["title"], task["due"], task["defer"]) for task in following] == [
        ("Pay rent", "2031-04-04", "2031-04-01")
    ]


def test_an_org_repeater_moves_with_its_task(space):
    put(space.repo("a"), {"TODO.org": "* TODO Pay rent\nDEADLINE: <2031-03-04 Tue +1m>\n"})
    space.repo("b", "- [ ] Plain\n")
    space.ok("move", "pay rent", "b")
    assert space.text("b") == "- [ ] Plain\n- [ ] Pay rent\n  > due: 2031-03-04\n  > every: month\n"


def test_a_ref_to_a_bullet_that_is_now_a_note_changes_no_task(space):
    file, text = set_up(space, "prose")
    error = space.fails("done", f"r#{scan(text.splitlines()).tasks[0].key}")
    assert space.ref("Fold code") in error["message"]
    assert file.read_text() == text
