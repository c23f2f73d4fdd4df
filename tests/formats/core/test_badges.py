"""Tags in every script, Obsidian's and Dataview's syntax, and the handles of the tasks that use them."""

from unicodedata import normalize

import pytest

from workspace_todo.formats.core.handles import handle_of
from workspace_todo.formats.markdown.reader import scan
from workspace_todo.system.text.encoding import split_lines


def read(text):
    return scan(split_lines(text))


def task_with(text):
    (task,) = read(f"- [ ] {text}\n").tasks
    return task


@pytest.mark.parametrize(
    "tag", ["काम", "किताब", "ที่บ้าน", "வேலை", "عَمَل", "می\u200cروم", "仕事", "café", "한글", "col·legi"]
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_tag_is_read_whole_in_any_script_and_form(tag, form):
    written = normalize(form, tag)
    for text in (
        f"a #{written}",
        f"a #{written}, b",
        f"a `#{written}`",
        f"a\u3000#{written}",
        f"a\n  - **Tags**: {written}",
    ):
        assert task_with(text).tags == (normalize("NFC", tag),)
    assert task_with(f"a #{written}").title == "a"


@pytest.mark.parametrize(
    "text",
    [
        'make it <span style="color: #fff">white</span>',
        '<font color="a > b #red"> it',
        "use <code>a #define b</code>",
        "see [issue #abc](https://example.com/a_(b)#c)",
        "see [the #p0 list][ref]",
        "see [[Plans #spring|then]]",
        "run ``a ` #b c`` now",
        "a <!-- #hidden --> b",
        "a %% #hidden ⏫ %% b",
        "press #️⃣ twice",
    ],
)
def test_nothing_in_html_a_link_code_or_a_comment_is_a_tag(text):
    task = task_with(f"#first {text} #last")
    assert (task.tags, task.priority, task.title) == (("first", "last"), None, f"#first {text}")


@pytest.mark.parametrize(
    "marks",
    [
        "#home ⏫ 📅 2031-03-01 ^k7p2",
        "#home ⏫ 🔁 every Monday, Friday ➕ 2031-01-01 🛫 2031-02-01 ⌛ 2031-02-02 📆 2031-03-01 🆔 ab12 🏁 keep",
        "#home  [priority:: high]  [repeat:: every day]  [due:: 2031-03-01] (room:: [[Hall]])",
        "[due::[[2031-03-01]]] #home #p1 %% ask #mum first %%",
        "#p1 🗓️2031-03-01 #home",
        "#home\n  due:: 2031-03-01\n  priority:: high",
    ],
)
def test_obsidians_marks_are_read_and_are_no_part_of_the_title(marks):
    task = task_with(f"Water {marks}")
    assert (task.title, task.due, task.priority, "home" in task.tags) == ("Water", "2031-03-01", 1, True)


@pytest.mark.parametrize("title", ["Update to ^18", "Handle ^C", "Use (std::vector)", "Deploy ⛔ blocked", "At 100%%"])
def test_what_only_looks_like_obsidians_stays_in_the_title(title):
    assert task_with(title).title == title


@pytest.mark.parametrize(
    ("text", "counted"),
    [
        ("Water #home ^k7p2", "Water #home ^k7p2"),
        ("Water #काम #home", "Water #काम"),
        ("Water #café", "Water"),
        ("Water 🔁 every week 📅 2031-03-01", "Water 🔁 every week"),
        ("Water [due:: 2031-03-01] #home", "Water [due:: 2031-03-01]"),
        ("Water %% later %%", "Water %% later %%"),
    ],
)
def test_a_handle_is_derived_as_the_format_has_it(text, counted):
    task = task_with(text)
    assert (task.title, task.key) == ("Water", handle_of(counted))


def test_a_box_in_an_obsidian_comment_is_no_task_but_its_twin_keeps_its_handle():
    (task,) = read("- [ ] a\n\n%%\n- [ ] a\n%%\n").tasks
    assert task.key == read("- [ ] a\n\ntext\n- [ ] a\n").tasks[0].key != handle_of("a")
    assert len(read("%% never closed\n- [ ] a\n").tasks) == 1


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ("- [ ] a\n\n> [!todo]- Soon\n> - [ ] b\n> - [x] c\n> > 1. [ ] d\n", [(4, "quoted-box"), (6, "quoted-box")]),
        ("- [ ] a\n\ntext\n> - [ ] b\n", [(4, "quoted-box")]),
        ("- [ ] a\n  > - [ ] a note\n", []),
        ("- [ ] a ⛔ ab12cd\n- [x] b [dependsOn:: ab12cd]\n", [(1, "obsidian-dependency")]),
        ("- [ ] a [due:: soon]\n", [(1, "date")]),
    ],
)
def test_what_is_not_read_is_said(text, problems):
    assert [(problem.line, problem.kind) for problem in read(text).problems] == problems


def test_a_callout_is_no_note_of_the_task_above():
    (task,) = read("- [ ] **#1** a\n\n> [!note]\n> owner: sam\n").tasks
    assert (task.end, task.notes, task.owner) == (1, (), None)
