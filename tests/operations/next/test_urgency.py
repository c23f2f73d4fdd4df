"""What `next` makes of due dates, priorities and holds. Today is 4 March 2026."""

import pytest

from tests.support import put


@pytest.fixture(autouse=True)
def today(set_clock):
    set_clock("2026-03-04T10:00")


def order(space):
    return [task["title"] for task in space.ok("next", "--limit", "20")["tasks"]]


def test_overdue_then_due_today_then_priority_then_the_nearest_date(space):
    space.repo(
        "r",
        "- [ ] plain\n- [ ] later due:2026-05-01\n- [ ] high #p1\n- [ ] today due:2026-03-04\n"
        "- [ ] late due:2026-03-01\n",
    )
    assert order(space) == ["late", "today", "high", "later", "plain"]
    assert space.titles("--overdue") == ["late"]


def test_a_task_is_as_urgent_as_whatever_waits_for_it(space):
    space.repo(
        "a", "- [ ] **#1** high #p1\n- [ ] **#2** job #p3\n  - [ ] **#2.1** step\n- [ ] **#3** for the late one\n"
    )
    space.repo(
        "b", "- [ ] **#1** between\n  - depends-on: a#2\n- [ ] **#2** late due:2026-03-01\n  - depends-on: a#3\n"
    )
    space.write("workspace", "- [ ] **#1** goal #p0\n  - depends-on: b#1\n")
    picks = space.ok("next", "--limit", "3")["tasks"]
    assert [pick["title"] for pick in picks] == ["for the late one", "step", "high"]
    assert "b#2 waits for it and is overdue since 2026-03-01" in picks[0]["reason"]
    assert "priority 0 from workspace#1" in picks[1]["reason"]


def test_a_low_waiter_makes_no_task_less_urgent(space):
    space.repo("r", "- [ ] **#1** first\n- [ ] **#2** second\n- [ ] **#3** waits #p3\n  - depends-on: #1\n")
    assert order(space) == ["first", "second"]


@pytest.mark.parametrize(
    "held",
    [
        "- [ ] held #blocked\n",
        "- [ ] job #in-review\n  - [ ] held\n",
        "- [-] job\n  - [ ] held\n",
        "- [ ] held (blocked by legal)\n",
        "- [ ] [BLOCKED] held\n",
        "- [ ] held\n  - Status: in review\n",
        "## In Review\n### Parser\n- [ ] held\n",
        "## 🚫 Blocked\n- [ ] held\n",
    ],
)
def test_nothing_is_offered_that_is_on_hold(space, held):
    space.repo("r", f"- [ ] Unblock the blocked review queue\n\n{held}")
    assert order(space) == space.titles("--ready") == ["Unblock the blocked review queue"]


def test_section_keeps_what_is_under_a_heading(space):
    space.repo("r", "# Parser notes\n\n## Parser\n### Errors\n- [ ] one\n## Lexer\n- [ ] two\n")
    assert space.titles("--section", "parser") == ["one"]


def test_what_is_due_comes_before_a_mark_that_nobody_claims_but_after_what_you_started(space):
    space.repo("a", "- [ ] fire #p0\n- [/] marked\n- [ ] mine\n")
    space.repo("b", "- [ ] today due:2026-03-04\n- [ ] late due:2026-03-01\n")
    space.ok("start", "mine")
    assert order(space) == ["mine", "late", "today", "marked", "fire"]


@pytest.mark.parametrize("main_file", ["TODO.md", "todo.txt"])
def test_a_copy_stands_in_for_a_read_only_task_until_it_is_finished(space, main_file):
    roadmap = "<!-- Generated. Do not edit. -->\n\n- [ ] audit the UI #p0\n"
    put(space.repo("r"), {"ROADMAP.md": roadmap, main_file: "- [ ] plain\n" if main_file == "TODO.md" else "plain\n"})
    original = space.ref("audit the UI")
    assert f"add --from {original}" in space.fails("edit", "audit", "-p", "2")["message"]
    space.ok("add", "--from", "audit")
    space.ok("edit", "audit", "--defer", "next month")
    assert order(space) == ["plain"]
    assert space.ok("status")["attention"] == []
    space.ok("done", "audit")
    assert [task["ref"] for task in space.ok("status")["attention"]] == [original]


def test_a_generated_main_file_is_refused_with_a_remedy_that_works(space):
    space.repo("r", "<!-- Generated. Do not edit. -->\n\n- [ ] one\n")
    assert "`todo` in WORKSPACE.toml" in space.fails("add", "two", "--repo", "r")["message"]
    space.configure('todo = "TASKS.md"')
    space.ok("add", "two", "--repo", "r")
    assert space.titles() == ["two", "one"]


def test_a_goal_is_named_once_in_a_reason_and_offered_for_closing_after_its_steps(space):
    space.repo("r", "- [ ] **#1** step\n")
    space.write("workspace", "- [ ] **#1** goal #p1 due:2026-03-04\n  - depends-on: r#1\n")
    reason = space.ok("next")["tasks"][0]["reason"]
    assert reason == "workspace#1 waits for it and is due today, priority 1, it unblocks 1 task"
    space.ok("done", "r#1")
    assert "`wtodo done workspace#1` may be all it needs" in space.ok("next")["tasks"][0]["reason"]
