import json

from tests.agent import Agent, two_repos
from tests.support import commit_all, make_checkout, put


def test_it_opens_with_what_needs_attention_and_no_reason_hides_another(space, set_clock):
    set_clock("2026-03-20T09:00")
    late = "".join(f"- [ ] Late {day} due:2026-03-0{day}\n" for day in range(1, 9))
    space.repo("r", f"- [ ] Fire #p0\n- [ ] Now due:2026-03-20\n- [ ] Later #p0 defer:2026-04-01\n{late}")
    reasons = [(task["title"], task["reason"]) for task in space.ok("status")["attention"]]
    assert reasons == [*((f"Late {n}", "overdue") for n in range(1, 9)), ("Now", "due_today"), ("Fire", "priority_0")]
    text = space.run("status").out
    assert text.startswith(f"Needs attention\n  {space.ref('Late 1')}  19d overdue  Late 1\n")
    assert all(part in text for part in ("due today    Now", "priority 0   Fire", "and 3 more overdue"))
    assert "Late 6" not in text


def test_old_marks_fold_into_a_count_and_json_keeps_its_counts(space, monkeypatch):
    folder = space.repo("r", "- [/] **#1** Forgotten\n- [ ] **#2** Fresh\n")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_AUTHOR_DATE", "2019-01-01T00:00:00")
        patch.setenv("GIT_COMMITTER_DATE", "2019-01-01T00:00:00")
        make_checkout(folder)
    assert "r: 2 open\n" in space.run("brief").out.replace(";", "\n")
    space.ok("start", "r#2")
    text, answer = space.run("status").out, space.ok("status")
    assert "Fresh" in text
    assert "Forgotten" not in text
    assert "1 old in-progress mark" in text
    assert answer["old_marks"] == ["r#1"]
    assert answer["repos"][0]["counts"]["active"] == 2


def test_it_says_who_works_where_in_no_word_of_the_users(space):
    agent = Agent(two_repos(space), "codex")
    agent.send("start")
    agent.asks("Repaint the zebra crossing")
    agent.edits("web/page.html")
    space.ok("--agent", "claw", "start", "api#1")
    answer, text = space.ok("status"), space.run("status").out
    found = {(one["repo"], one["harness"], one["basis"], one["running"], *one["refs"]) for one in answer["agents"]}
    assert found == {("web", "codex", "edits", True), ("api", None, "task", False, "api#1")}
    assert "editing" in text.partition("Agents")[2]
    assert "zebra" not in text + json.dumps(answer)
    assert [one["agent"] for one in space.ok("status", "-r", "api")["agents"]] == ["claw"]
    agent.runs("start", "web#1")
    assert [one["refs"] for one in space.ok("status", "-r", "web")["agents"]] == [["web#1"]]
    agent.send("end")
    assert [one["agent"] for one in space.ok("status")["agents"]] == ["claw"]


def test_edited_tasks_are_told_from_uncommitted_work(space):
    folder = space.repo("r", "- [ ] **#1** One\n", git=True)

    def check(*, dirty, only_tasks):
        git = space.ok("status")["repos"][0]["git"]
        assert git["dirty"] is dirty
        assert git["only_tasks_changed"] is only_tasks
        assert ("tasks edited" in space.run("status").out) is only_tasks

    check(dirty=False, only_tasks=False)
    space.ok("done", "r#1")
    put(folder, {"docs/ROADMAP.md": "- [ ] Two\n"})
    check(dirty=True, only_tasks=True)
    put(folder, {"docs/guide.md": "words"})
    check(dirty=True, only_tasks=False)
    commit_all(folder)
    check(dirty=False, only_tasks=False)


def test_a_goal_loses_its_prefix_and_inferred_is_explained_once(space):
    space.repo("r", "- Paint the fence\n- Mend the gate\n")
    space.write("workspace", f"- [ ] workspace: Ship it\n  > depends-on: {space.ref('Mend the gate')}\n")
    text = space.run("status").out
    assert "  Ship it" in text
    assert "workspace: Ship" not in text
    assert text.count("inferred: ") == 1


def test_the_html_report_shows_goals_and_all_finished_tasks_outside_any_fold(space):
    space.repo("r", "".join(f"- [ ] **#{n}** Step {n}\n" for n in range(1, 10)), git=True)
    space.write("workspace", "- [ ] Ship it\n  > depends-on: r#1, r#9\n")
    space.ok("done", *(f"r#{n}" for n in range(1, 9)))
    page = space.run("report", "--format", "html").out
    for words in ("Ship it", "1 of 2 done", *(f"Step {n}<" for n in range(1, 9))):
        before = (page[:start] for start in range(len(page)) if page.startswith(words, start))
        assert any(text.count("<details") == text.count("</details>") for text in before), words


def test_the_word_inferred_is_explained_after_the_whole_table(space):
    space.repo("r", "- Fix the fire\n")
    space.repo("s", "- [ ] Real\n")
    before, _, after = space.run("status").out.partition("inferred: the file")
    assert "Total" in before
    assert after


def test_a_dormant_plan_keeps_a_repo_from_looking_finished(space, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T12:00:00")
    folder = space.repo("r", "- [x] Oil the hinge\n")
    put(folder, {".kiro/specs/shed/tasks.md": "- [ ] 1. Patch the roof\n"})
    make_checkout(folder)
    shown = space.run("status", "--all").out
    assert "50%" in next(line for line in shown.splitlines() if line.startswith("r "))
    assert "and 1 dormant" in shown
