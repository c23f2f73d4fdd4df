import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.dialects import AI_TODO, DIALECTS
from tests.support import snapshot, warnings_of


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- [ ] old", "- [ ] old\n- [ ] new"),
        ("* [ ] a\r\n* [x] b\r\n", "* [ ] a\r\n* [ ] new\r\n* [x] b\r\n"),
        ("1. [ ] a\n2. [x] b\n", "1. [ ] a\n2. [x] b\n3. [ ] new\n"),
        ("- a\n  - detail\n", "- a\n  - detail\n- new\n"),
        ("- [ ] a\n\n- [ ] b\n", "- [ ] a\n\n- [ ] b\n\n- [ ] new\n"),
        ("- [ ] **#1** a\n- [ ] **#2** b\n", "- [ ] **#1** a\n- [ ] **#2** b\n- [ ] **#3** new\n"),
        ("- [ ] **#2** b\n- [ ] **#1** a\n", "- [ ] **#3** new\n- [ ] **#2** b\n- [ ] **#1** a\n"),
        ("## Done\n- [x] a\n\n## Next\n- [ ] b\n", "## Done\n- [x] a\n\n## Next\n- [ ] b\n- [ ] new\n"),
        ("# T\n\n## Done\n- a\n", "# T\n\n## Tasks\n\n- new\n\n## Done\n- a\n"),
        ("## Backlog\n## In Progress\n- [ ] a\n", "## Backlog\n\n- [ ] new\n\n## In Progress\n- [ ] a\n"),
        ("Prose.\n```\nopen fence\n", "Prose.\n\n## Tasks\n\n- [ ] **#1** new\n\n```\nopen fence\n"),
        (None, "# TODO\n\n## Tasks\n\n- [ ] **#1** new\n"),
    ],
)
def test_a_new_task_goes_among_the_open_ones_in_the_files_dialect(space, before, after):
    space.repo("r", before)
    assert space.ok("add", "new", "--repo", "r")["tasks"][0]["state"] == "open"
    assert space.text("r") == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- [ ] **#2** p\n- [ ] **#1** a\n", "- [ ] **#2** p\n  - [ ] **#2.1** sub\n- [ ] **#1** a\n"),
        ("1. [ ] p\n   > why\n2. [ ] a\n", "1. [ ] p\n   > why\n   - [ ] sub\n2. [ ] a\n"),
        ("* [ ] a\n\t* [ ] b\n* [ ] p\n", "* [ ] a\n\t* [ ] b\n* [ ] p\n\t* [ ] sub\n"),
        (
            "## Tasks\n- [ ] **#1** p\n  > why\n  - [ ] **#1.4** b\n",
            "## Tasks\n- [ ] **#1** p\n  > why\n  - [ ] **#1.5** sub\n  - [ ] **#1.4** b\n",
        ),
    ],
)
def test_a_subtask(space, before, after):
    space.repo("r", before)
    space.ok("add", "sub", "--parent", space.ref("p"))
    assert space.text("r") == after


@pytest.mark.parametrize("dialect", DIALECTS)
def test_details_read_back_in_every_dialect(space, dialect):
    space.repo("r", DIALECTS[dialect])
    flags = ["--tag", "x", "--priority", "1", "--due", "2 Mar 2027", "--owner", "sam", "--note", "one\ntwo"]
    space.ok("add", "new", "--repo", "r", *flags)
    task = space.task("new")
    assert (task["priority"], task["due"], task["owner"], task["notes"][-2:]) == (
        1,
        "2027-03-02",
        "sam",
        ["one", "two"],
    )
    assert "x" in task["tags"]


def test_plans(space):
    space.repo("r", AI_TODO)
    space.configure('[plans]\nbug = ["Reproduce", "Fix"]')
    steps = space.ok("add", "--plan", "Big job", "--repo", "r")["tasks"]
    assert [(t["id"], t["title"]) for t in steps[:2] + steps[-1:]] == [
        ("4", "Big job"),
        ("4.1", "Analysis"),
        ("4.6", "Document"),
    ]
    assert [t["title"] for t in space.ok("add", "Crash", "--repo", "r", "--plan", "bug")["tasks"]] == [
        "Crash",
        "Reproduce",
        "Fix",
    ]
    assert "Did you mean bug?" in space.fails("add", "x", "--repo", "r", "--plan", "bugs")["message"]


def test_a_whole_list_from_stdin(space):
    space.repo("r", "- [ ] old\n")
    answer = space.ok(
        "add", "-", "--repo", "r", stdin="# Plan\n- a #x\n    1. b\n       > why\n       - owner: sam\n- c\n"
    )
    assert space.text("r") == "- [ ] old\n- [ ] a #x\n  - [ ] b\n    > why\n    > owner: sam\n- [ ] c\n"
    assert "left out: 1" in warnings_of(answer)


def test_a_plain_list_needs_converting_for_subtasks(space):
    space.repo("r", "- a\n  - note\n- ~~b~~\n")
    ref = space.ref("a")
    assert "wtodo convert r" in space.fails("add", "sub", "--parent", ref)["message"]
    space.ok("convert", "r", "--ids")
    space.ok("add", "sub", "--parent", ref)
    assert space.text("r") == "- [ ] **#1** a\n  - note\n  - [ ] **#1.1** sub\n- [x] **#2** ~~b~~\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["  \n", "--repo", "r"], "empty"),
        (["x" * 2001, "--repo", "r"], "2,000"),
        (["x", "--repo", "GoPorX"], "Did you mean GoProX?"),
        (["x", "--repo", "r", "--due", "03/04/2026"], "ambiguous"),
        (["x", "--repo", "r", "--tag", "a b"], "cannot be a tag"),
        (["日本", "--repo", "r"], "only ASCII"),
    ],
)
def test_bad_input_changes_nothing(space, arguments, cause):
    space.repo("r", b"- [ ] caf\xe9\n")
    space.repo("GoProX")
    before = snapshot(space.root)
    assert cause in space.fails("add", *arguments)["message"]
    assert snapshot(space.root) == before


markup = st.lists(
    st.sampled_from(
        ["a", " ", "\n", "\u2028", "- [x] ", "<!--", "-->", "```", "**#9**", "# ", "> ", "~~", "1. ", "---", "[ ]"]
    ),
    min_size=1,
    max_size=4,
).map("".join)


@pytest.mark.parametrize("dialect", ["github", "ai-todo", "plain", "bare"])
@settings(max_examples=25)
@given(text=markup.filter(str.strip))
@example(text="Release (2026-03-01)")
@example(text="**ID**: 2")
@example(text="Use `#api` here")
def test_text_stays_text(space, dialect, text):
    if "repo" not in space.config.read_text():
        space.repo("r")
    space.write("r", DIALECTS[dialect])
    before = [(task["ref"], task["state"], task["notes"]) for task in space.tasks()]
    added = space.ok("add", "--repo", "r", f"--note={text}", "--", text)["tasks"][0]
    assert (added["title"], added["state"]) == (" ".join(text.split()), "open")
    assert [note.strip() for note in added["notes"]] == [line.strip() for line in text.splitlines() if line.strip()]
    assert [(t["ref"], t["state"], t["notes"]) for t in space.tasks() if t["ref"] != added["ref"]] == before


def test_text_that_is_not_utf_8_is_refused(space):
    space.repo("r", "")
    piped = space.fails("add", "-", "--repo", "r", stdin="été\n".encode() + b"caf\xe9\n")
    assert "line 2 of standard input is not UTF-8" in piped["message"]
    assert "could not be decoded" in space.fails("add", "été caf\udce9", "--repo", "r")["message"]
    assert space.read("r") == b""
