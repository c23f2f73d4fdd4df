"""`list` and titles on a terminal."""

import os
import re

import pytest

from tests.output.test_views import on_a_terminal, without_colour
from tests.systems import posix_only


@pytest.fixture
def shown(space, monkeypatch):
    def run(*arguments, **options):
        with monkeypatch.context() as patch:
            for name, value in {"FORCE_COLOR": "1", "COLUMNS": "160", "TERM": "xterm"}.items():
                patch.setenv(name, value)
            patch.delenv("NO_COLOR", raising=False)
            return space.run(*arguments, **options).out

    return run


def test_the_callers_repo_comes_first_unless_it_is_sorted(space, shown):
    space.repo("a", "- [ ] **#1** Feed all the animals\n")
    space.repo("b", "- [ ] **#1** Water all the plants\n")
    assert without_colour(shown("ls", "--limit", "1", cwd="b")) == "b  1 task\n  b#1  Water all the plants\n"
    assert without_colour(shown("ls", "--sort", "file", cwd="b")).startswith("a#1  Feed all the animals\nb#1")
    assert shown("ls", "--refs", cwd="b") == "a#1\nb#1\n"


def test_twins_get_what_tells_them_apart(space, shown):
    twins = "".join(f"## {name}\n### Checks\n- [ ] write the unit tests\n" for name in ("Parser", "Lexer"))
    space.repo("r", f"{twins}- [x] Ship the beta\n  - [ ] docs\n- [ ] Say a great deal alone\n")
    text = without_colour(shown("list"))
    assert re.findall("‹ (.*)", text) == ["Parser", "Lexer", "Ship the beta"]


@posix_only
def test_deferred_tasks_are_counted_on_a_terminal_and_marked_in_a_pipe(space, shown):
    space.repo("r", "- [ ] **#1** Renew defer:2999-01-01\n- [ ] **#2** Sweep 🔁 every week\n")
    assert "Renew" not in shown("list")
    assert "1 task deferred until 2999-01-01" in shown("list")
    assert "Renew" in shown("list", "--all")
    assert space.run("list").out == "r#1  open  Renew  (deferred until 2999-01-01)\nr#2  open  Sweep  (every week)\n"


@pytest.mark.parametrize("view", [["list"], ["status"], ["next"], ["show", "r"], ["search", "keep"], ["done", "r#1"]])
def test_markup_is_shown_as_such(space, shown, view):
    space.repo("r", "- [/] **#1** Keep **this** `a**b**` [doc](http://x.example) __init__.py src/**/a/**/b f[i](x)\n")
    text = shown(*view)
    assert "Keep this a**b** doc __init__.py src/**/a/**/b f[i](x)" in without_colour(text)
    assert "\x1b[1mthis" in text
    assert "\x1b[4mdoc" in text


def test_a_task_in_full_keeps_its_links_address(space, shown):
    space.repo("r", "- [ ] **#1** Read [doc](http://x.example)\n")
    assert "Read doc (http://x.example)" in without_colour(shown("show", "r#1"))


def test_tags_and_dates_are_said_once(space, shown):
    space.repo("r", "- [ ] **#1** Pay due:2999-01-01 the #infra bill #money\n")
    assert "Pay the #infra bill  #money (due 2999-01-01)\n" in without_colour(shown("list"))


@posix_only
@pytest.mark.parametrize(("tasks", "is_paged"), [(3, False), (40, True)])
def test_only_a_long_list_goes_to_the_pager(space, tmp_path, tasks, is_paged):
    space.repo("r", "".join(f"- [ ] task {n}\n" for n in range(tasks)))
    paged, (leader, follower) = tmp_path / "paged", os.openpty()
    environment = os.environ | {"PAGER": f"tee {paged}", "LINES": "24", "TERM": "xterm"}
    with space.spawn("list", stdin=follower, stdout=follower, env=environment) as process:
        assert process.wait() == 0
    os.close(follower)
    os.close(leader)
    assert (paged.exists() and "task 39" in paged.read_text()) == is_paged


@posix_only
def test_inferred_is_explained_below_its_first_mention(space):
    space.repo("r", "- Paint the fence\n- Mend the gate\n")
    heading, legend, *rows = without_colour(on_a_terminal(space, 100, "list")).splitlines()
    assert heading == "r  2 tasks (inferred)"
    assert legend[:9] == "inferred:"
    assert len(rows) == 2
