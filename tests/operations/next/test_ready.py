import json
import random

import pytest

from tests.support import git, put

PLAN = """\
## Tasks
- [ ] **#6** low `#p3`
- [ ] **#5** late
  > due: 2020-01-01
- [ ] **#4** urgent `#p0`
- [ ] **#3** needed
- [ ] **#2** waits
  > depends-on: 3
- [ ] **#1** plan
  - [ ] **#1.10** step ten
  - [ ] **#1.2** step two
"""


def upcoming(space, *arguments):
    return [(task["title"], task["reason"]) for task in space.ok("next", "--limit", "9", *arguments)["tasks"]]


def test_the_order_and_its_reasons(space):
    space.repo("r", PLAN)
    assert upcoming(space) == [
        ("late", "overdue since 2020-01-01"),
        ("urgent", "priority 0"),
        ("needed", "it unblocks 1 task"),
        ("step two", "first in plan order"),
        ("step ten", "first in plan order"),
        ("low", "priority 3"),
    ]
    assert str(space.root / "r") in space.run("next").out


def test_what_you_started_comes_first_and_is_not_offered_to_others(space):
    space.repo("r", PLAN)
    space.ok("start", "r#1.10")
    assert [title for title, _ in upcoming(space)[:2]] == ["step ten", "step two"]
    assert "step ten" not in dict(upcoming(space, "--agent", "ann"))


def test_16_agents_at_once_get_16_tasks(space):
    space.repo("r", "".join(f"- [ ] task {n}\n" for n in range(20)))
    space.configure("[workspace]\nlock_timeout = 120")
    agents = [space.spawn("next", "--start", "--json", "--agent" if n % 2 else "--session", f"a{n}") for n in range(16)]
    taken = {json.loads(agent.communicate()[0])["tasks"][0]["ref"] for agent in agents}
    assert len(taken) == 16
    assert taken == {task["ref"] for task in space.tasks("--state", "active")}


def test_claims_hold_across_worktrees(space, tmp_path):
    folder = space.repo("r", "- [ ] **#1** a\n- [ ] **#2** b\n", git=True)
    git(folder, "worktree", "add", "-q", tmp_path / "side")
    assert space.ok("next", "--start", "--agent", "ann", cwd=tmp_path / "side")["tasks"][0]["file"] == str(
        tmp_path / "side/TODO.md"
    )
    assert "inprogress" not in space.text("r")
    assert space.fails("start", "r#1", "--agent", "bob")["code"] == "conflict"
    assert space.ok("next", "--agent", "bob")["tasks"][0]["title"] == "b"
    assert f'r at "{tmp_path.as_posix()}/side", branch "side"' in space.run("brief", "--agent", "ann").out


def test_finding_nothing_is_success(space):
    assert space.ok("next", "--start")["tasks"] == []


def test_what_a_worktree_does_neither_repeats_nor_breaks_the_main_checkout(space, tmp_path):
    side = tmp_path / "side"
    git(space.repo("r", "- [ ] one\n- [ ] two\n- [ ] three\n", git=True), "worktree", "add", "-q", side)
    one, two = space.ref("one"), space.ref("two")
    space.repo("s", f"- [ ] waits\n  > depends-on: {two}\n")
    space.ok("start", two, "--agent", "ann")
    space.ok("done", one, cwd=side)
    space.ok("edit", two, "--title", "dos", cwd=side)
    assert [title for title, _ in upcoming(space, "--agent", "bob")] == ["three"]
    assert space.task("waits")["depends_on"] == [two]
    assert space.ok("list", "--blocked", cwd=side)["tasks"][0]["depends_on"] != [two]


def test_among_equals_what_waited_for_your_last_work_comes_first(space):
    space.repo("a", "- [ ] **#1** library\n- [ ] **#2** unrelated\n- [ ] **#3** urgent `#p1`\n")
    space.repo("b", "- [ ] **#1** unrelated too\n- [ ] **#2** caller\n  > depends-on: a#1\n")
    space.ok("done", "a#1")
    assert upcoming(space, "--limit", "2") == [("urgent", "priority 1"), ("caller", "it follows a#1, your last work")]
    assert upcoming(space, "--agent", "ann")[1] == ("unrelated too", "first in plan order")


def test_a_parent_whose_steps_are_finished_says_so(space):
    space.repo("r", "- [ ] **#1** plan\n  - [x] **#1.1** step\n")
    assert upcoming(space) == [("plan", "its steps are finished, so `wtodo done r#1` may be all it needs")]


@pytest.mark.parametrize("seed", range(12))
def test_the_first_few_are_the_start_of_the_whole_order(space, seed):
    """Most tasks are passed over without being ranked, which must never change the answer."""
    rng = random.Random(seed)
    marks = [
        "",
        "",
        "",
        "",
        "",
        "",
        " #p1",
        " #p2",
        " #p3",
        " #p0",
        " due:2020-01-01",
        " due:2999-01-01",
        " #inprogress",
    ]
    for repo in ("a", "b", "c"):
        depth, lines = 0, []
        for number in range(25):
            depth = rng.randint(0, min(depth + 1, 2)) if lines else 0
            mark = rng.choice(marks) if seed % 3 and rng.random() < 0.4 else ""
            lines.append(f"{'  ' * depth}- [ ] Task {repo}{number}{mark}\n")
        put(space.repo(repo, "".join(lines[:20])), {"ROADMAP.md": "".join(line.lstrip() for line in lines[20:])})
    refs = [task["ref"] for task in space.tasks()]
    space.run("link", rng.choice(refs), "--depends-on", rng.choice(refs))
    space.run("--agent", "other", "start", rng.choice(refs))
    if seed % 2:
        space.run("start", rng.choice(refs))
    whole = [task["ref"] for task in space.ok("next", "--limit", "100")["tasks"]]
    assert len(whole) > 20
    for limit in (1, 3, 8):
        assert [task["ref"] for task in space.ok("next", "--limit", limit)["tasks"]] == whole[:limit]
