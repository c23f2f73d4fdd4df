"""No word of a row or of a heading's task is lost: a change keeps it, or is refused."""

import itertools
import random
import re

import pytest

from tests.support import put, snapshot

HEADER = "# Debt\n\n| ID | Task | Status | Priority | Due | Owner | Depends on |\n|--|--|--|--|--|--|--|\n"
OTHER = "| D-2 | Paint the shed | Open | Low (Bob says) | | | |\n| D-3 | Mend the vane | Done | Low | | | |\n"
PLAIN = {"Status": "Open", "Priority": "High", "Due": "2031-03-01", "Owner": "sam", "Depends on": "D-2"}


def table_with(column, cell):
    return f"{HEADER}| D-1 | Oil the gate | {' | '.join((PLAIN | {column: cell}).values())} |\n{OTHER}"


@pytest.mark.parametrize(
    ("column", "before", "command", "after"),
    [
        ("Status", "Blocked: Bosch owes a part", "done", "Done: Bosch owes a part"),
        ("Status", "Ask Bosch first", "done", "Done (Ask Bosch first)"),
        ("Status", "Triaged", "done", "Done"),
        ("Priority", "High (ACME renews)", "edit --priority 3", "Low (ACME renews)"),
        ("Priority", "🔴 **High** for ACME", "edit --priority 3", "Low for ACME"),
        ("Priority", "P1 (high)", "edit --priority 3", "Low"),
        ("Due", "1 Mar 2031, for the audit", "edit --due 2031-05-06", "2031-05-06, for the audit"),
        ("Due", "after the audit", "edit --due 2031-05-06", "2031-05-06 (after the audit)"),
        ("Due", "Q3", "edit --due 2031-05-06", "2031-05-06"),
        ("Owner", "Sam Lee (until March)", "edit --owner kim", "kim (until March)"),
        ("Owner", "@sam<br>ask Bosch", "edit --owner kim", "kim<br>ask Bosch"),
        ("Depends on", "D-2 (the ladder), D-3", "unlink a#D-2", "(the ladder), D-3"),
    ],
)
def test_an_edit_replaces_the_value_and_keeps_the_remark(space, column, before, command, after):
    space.repo("a", table_with(column, before))
    verb, *arguments = command.split()
    space.ok(verb, "a#D-1", *arguments)
    assert space.text("a") == table_with(column, after)


@pytest.mark.parametrize(
    ("column", "cell", "command", "words"),
    [
        ("Status", "Blocked: Bosch owes parts", "move b", "bosch owes parts"),
        ("Status", "Triaged", "move b", "triaged"),
        ("Priority", "High (ACME)", "move b", "acme"),
        ("Priority", "High (ACME)", "edit --priority none", "acme"),
        ("Priority", "🔴 ACME", "edit --priority none", "acme"),
        ("Due", "Q3", "move --section Later", "q3"),
        ("Owner", "sam (until March)", "move b", "until march"),
        ("Depends on", "D-2, vendor Lima", "move b", "vendor lima"),
    ],
)
def test_a_change_that_would_lose_words_is_refused_and_names_them(space, column, cell, command, words):
    space.repo("a", table_with(column, cell))
    space.repo("b", "- [ ] One\n")
    before = snapshot(space.root)
    verb, *arguments = command.split()
    assert f"would lose the words “{words}”" in space.fails(verb, "a#D-1", *arguments)["message"]
    assert snapshot(space.root) == before


def test_a_row_of_plain_values_moves_with_all_of_them(space):
    space.repo("a", table_with("Status", "Blocked"))
    space.repo("b", "- [ ] One\n")
    space.ok("move", "a#D-1", "b")
    task = space.task("Oil the gate")
    assert (task["repo"], task["priority"], task["due"], task["owner"]) == ("b", 1, "2031-03-01", "sam")
    assert "#blocked" in space.text("b") and "a#D-2" in space.text("b")


def test_the_fields_that_share_a_line_outlive_an_edit_of_the_first(space):
    task = "\n## T-{}: Oil gate\n**Status:** Open\n**Owner:** sam | **Area:** yard\n**Context:** rust | **Size:** big\n"
    space.repo("a", f"# Debt\n{task.format(1)}{task.format(2)}")
    space.ok("edit", "a#T-1", "--owner", "kim")
    assert "**Owner:** kim | **Area:** yard\n" in space.text("a")
    assert "“size big”" in space.fails("note", "a#T-1", "--context", "oiled")["message"]


def test_a_remark_on_the_owner_stays_in_org_too(space):
    put(space.repo("a"), {"TODO.org": "* TODO Oil the gate\nowner: sam (until March)\n"})
    space.ok("edit", "oil the gate", "--owner", "kim")
    assert (space.root / "a/TODO.org").read_text() == "* TODO Oil the gate\nowner: kim (until March)\n"


def test_a_row_never_stands_under_the_columns_of_another_table(space):
    table = "## {}\n\n| Task | Status | {} |\n|--|--|--|\n| {} | Open | 3 |\n\n"
    space.repo("a", table.format("Yard", "Days", "Oil the gate") + table.format("Roof", "Cost", "Mend the vane"))
    assert "different forms" in space.fails("move", "oil the gate", "--after", "mend the vane")["message"]


# In these, each @ becomes a word that occurs nowhere else, and that no command asks to change.
CELLS = {
    "ID": ["D-{n}", "D-{n}", "[D-{n}](@)", "D-{n} @"],
    "Status": ["Open", "Open", "Done", "In progress", "Blocked: @", "✅ Done (@)", "@ @", "**Open** - @", ""],
    "Priority": ["High", "P2", "", "Low (@)", "🔴 @", "P1 - @ @", "@ @"],
    "Due": ["", "", "2031-03-01", "2031-03-01 (@)", "@ @"],
    "Owner": ["", "sam", "TBD", "sam (@)", "kim, who @"],
    "Depends on": ["", "-", "D-1", "D-1 (@)", "D-2, @ @"],
    "Notes": ["", "@", "@<br>@", r"@ \| @", "`@`"],
    "Area": ["", "@", "[@](@)"],
}
FIELDS = ("Status", "Priority", "Due", "Owner", "Depends on", "Area")
BODIES = ["@ and @.", "- @\n  - @", "1. @", "```\n# @\n\n@\n```", "> @", "<!-- @ -->", "| @ | x |\n|-|-|\n| @ | y |"]
TARGETS = {"TODO.md": "- [ ] One\n", "todo.txt": "(A) One\n", "TODO.org": "* TODO One\n", "TASKS.md": ""}
COMMANDS = [
    *("done A", "start A", "stop A", "reopen A", "cancel A", "delete A", "restore A", "archive A", "note A why"),
    *("edit A --title Renamed", "edit A --tag x", "edit A --untag x", "edit A --defer 2032-01-02"),
    *("edit A --priority 0", "edit A --priority none", "edit A --due 2032-01-02", "edit A --due none"),
    *("edit A --owner ann", "edit A --owner none", "edit A --every week", "link A --depends-on B", "unlink A B"),
    *("move A a", "move A b", "move A c", "move A c", "move A --section Later", "move A --before B"),
    *("move A --parent B", "convert a --ids", "prune --older-than 0d", "add Another --repo a"),
]


def some_table(rng):
    columns = ["Task", "Status", *(name for name in CELLS if name != "Status" and rng.random() < 0.6)]
    rng.shuffle(columns)
    choices = CELLS | {"Task": ["Oil gate {n}", "Mend **vane** {n} #yard"]}
    rows = [[rng.choice(choices[name]).format(n=n) for name in columns] for n in range(1, 5)]
    rows[0] += ["@"] * rng.randrange(2)  # a cell beyond the last column
    lines = (f"| {' | '.join(row)} |\n" for row in [columns, ["--"] * len(columns), *rows])
    return "# Debt\n\n## Yard\n\n" + "".join(lines)


def some_headings(rng):
    text = "# Debt\n\n## Yard\n"
    for n in range(1, 5):
        names = [name for name in FIELDS if name == "Status" or rng.random() < 0.4]
        fields = [f"**{name}:** {rng.choice(CELLS[name])}" for name in names]
        text += f"\n### D-{n}: Oil gate {n}\n\n" + rng.choice(["\n", "\n", " | "]).join(fields) + "\n"
        text += "".join(f"\n{body}\n" for body in rng.sample(BODIES, rng.randrange(3)))
    return text


def unique_words(space):
    return set(re.findall(r"zq[0-9]+z", b"".join(snapshot(space.root).values()).decode()))


@pytest.mark.parametrize("seed", range(16))
def test_no_run_of_commands_loses_a_word(space, seed):
    rng, numbers = random.Random(seed), itertools.count()
    for name in "ab":
        text = rng.choice([some_table, some_headings])(rng)
        space.repo(name, re.sub("@", lambda _: f"zq{next(numbers)}z", text))
    put(space.repo("c"), dict([rng.choice(list(TARGETS.items()))]))
    words, made = unique_words(space), 0
    for command in rng.sample(COMMANDS, 20):
        refs = dict(zip("AB", rng.sample([task["ref"] for task in space.tasks()], 2), strict=True))
        before = snapshot(space.root)
        result = space.run(*(refs.get(word, word) for word in command.split()))
        assert unique_words(space) == words, (command, refs)
        assert result.code == 0 or snapshot(space.root) == before
        made += snapshot(space.root) != before
    assert made
