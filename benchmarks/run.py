"""`make bench`: wtodo against Python's start-up and its peers. `ONLY=word` runs the rows with that word.

`ONLY=board` and `ONLY=growth` each run one of the other two tables, and `ONLY="growth undo"` some of its rows.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from board import board_table
from growth import growth_table
from measure import Contender, race
from workspaces import (
    add_issues,
    add_long_session,
    add_past,
    add_topics,
    add_worktrees,
    make_taskwarrior,
    make_workspace,
)

BIN = Path(sys.executable).parent
TASKWARRIOR = shutil.which("task", path=f"{BIN.parent}/taskwarrior/usr/bin{os.pathsep}{os.environ['PATH']}")
SCRATCH = tempfile.TemporaryDirectory(prefix="wtodo-bench-")
HOME = Path(SCRATCH.name)


class Row(NamedTuple):
    work: str
    ours: Callable[[], Contender]
    against: str
    theirs: Callable[[], Contender | None]
    target: float | None
    """The most that ours may take, as a multiple of theirs."""
    turns: int = 41


@cache
def workspace(
    repos: int = 50, tasks: int = 1000, commits: int = 0, past_days: int = 0, events: int = 0, plans: int = 0
) -> Path:
    root = make_workspace(
        HOME / f"{repos}-{tasks}-{commits}-{past_days}-{events}-{plans}", repos, tasks, commits, plans
    )
    add_past(root, past_days)
    for arguments in (
        ["sync"],
        ["next", "--start", "--repo", "repo0", "--session", "s"],
        ["checkpoint", "--next", "x", "--session", "s"],
    ):
        subprocess.run([BIN / "wtodo", *arguments], cwd=root, capture_output=True, check=True)
    add_long_session(root, "s", events)
    return root


def wtodo(*arguments: str, **size: int) -> Callable[[], Contender]:
    return lambda: Contender([BIN / "wtodo", *arguments], workspace(**size))


def after(preparation: list[str], *arguments: str, **size: int) -> Callable[[], Contender]:
    def prepare() -> None:
        subprocess.run([BIN / "wtodo", *preparation], cwd=workspace(**size), capture_output=True)

    return lambda: Contender([BIN / "wtodo", *arguments], workspace(**size), prepare=prepare)


def uncached(*arguments: str, **size: int) -> Callable[[], Contender]:
    def prepare() -> None:
        delete_cache(workspace(**size))

    return lambda: Contender([BIN / "wtodo", *arguments], workspace(**size), prepare=prepare)


def delete_cache(root: Path) -> None:
    shutil.rmtree(root / ".wtodo/cache")


@cache
def workspace_with_topics() -> Path:
    root = make_workspace(HOME / "topics", repos=50, tasks=1000)
    add_topics(root, commits=500)
    subprocess.run([BIN / "wtodo", "sync"], cwd=root, capture_output=True, check=True)
    return root


@cache
def workspace_with_issues() -> Path:
    root = make_workspace(HOME / "issues", repos=1, tasks=20, commits=20)
    add_issues(root, 5000)
    return root


def by_commits(*arguments: str, prepare: Callable[[Path], None] = lambda _: None) -> Callable[[], Contender]:
    def contender() -> Contender:
        root = workspace_with_topics()
        return Contender([BIN / "wtodo", *arguments], root, prepare=lambda: prepare(root))

    return contender


@cache
def workspace_with_worktrees(count: int) -> Path:
    root = make_workspace(HOME / f"worktrees-{count}", repos=50, tasks=1000, commits=20)
    add_worktrees(root, count)
    subprocess.run([BIN / "wtodo", "sync"], cwd=root, capture_output=True, check=True)
    return root


def with_worktrees(command: str, count: int) -> Callable[[], Contender]:
    return lambda: Contender([BIN / "wtodo", command], workspace_with_worktrees(count))


def hook(**event: object) -> Callable[[], Contender]:
    def contender() -> Contender:
        root = workspace(events=5000)
        payload = json.dumps({"session_id": "s", "cwd": str(root), **event}).replace("ROOT", str(root))
        return Contender([BIN / "wtodo", "hook", "claude"], root, stdin=payload)

    return contender


def finishing_rounds(count: int) -> Callable[[], Contender]:
    """`done` on so many repeating tasks, in a file with four times as many."""

    def contender() -> Contender:
        root = make_workspace(HOME / f"rounds-{count}", repos=1, tasks=1)
        text = "".join(f"- [ ] **#{n}** Job {n} 🔁 every week 📅 2091-03-01\n" for n in range(1, 4 * count + 1))

        def prepare() -> None:
            shutil.rmtree(root / ".wtodo", ignore_errors=True)
            (root / "repo0/TODO.md").write_text(text)

        return Contender([BIN / "wtodo", "done", *(f"repo0#{n}" for n in range(1, count + 1))], root, prepare=prepare)

    return contender


def start_up() -> Contender:
    return Contender([sys.executable, "-c", "pass"])


def gita() -> Contender | None:
    if not (BIN / "gita").exists():
        return None
    subprocess.run([BIN / "gita", "add", *workspace(commits=20).glob("repo*")], capture_output=True, check=True)
    return Contender([BIN / "gita", "ll"])


def task_list(repos: int, tasks: int) -> Callable[[], Contender | None]:
    def contender() -> Contender | None:
        if not TASKWARRIOR or not subprocess.run([TASKWARRIOR, "--version"], capture_output=True).stdout.startswith(
            b"2."
        ):
            return None
        rc = make_taskwarrior(Path(tempfile.mkdtemp(dir=HOME)) / "task", repos, tasks)
        return Contender([TASKWARRIOR, "list"], environment={"TASKRC": str(rc)})

    return contender


def rows() -> Iterator[Row]:
    prompt = hook(hook_event_name="UserPromptSubmit", prompt="Why does the importer skip the second card?")
    tool = hook(hook_event_name="PostToolUse", tool_name="Edit", tool_input={"file_path": "ROOT/repo0/main.py"})
    request = hook(
        hook_event_name="UserPromptSubmit",
        prompt="Fix the token refresh in importer/auth.py, then add tests.\nKeep the key names.\nDo not commit.",
    )
    shell = hook(hook_event_name="PostToolUse", tool_name="Bash", tool_input={"command": "cd repo0 && make | tail"})
    brief, huge, history = ["brief", "--session", "s"], {"repos": 200, "tasks": 100_000}, {"commits": 1000}
    yield Row("`hook` on a question, 50 repos, 5,000 events", prompt, "start-up", start_up, 3.5)
    yield Row("`hook` on a request of three lines", request, "start-up", start_up, 3.5)
    yield Row("`hook` on an edit", tool, "start-up", start_up, 3.5)
    yield Row("`hook` on a shell command", shell, "start-up", start_up, 3.5)
    yield Row("`list`, 50 repos, 1,000 tasks", wtodo("list"), "start-up", start_up, 7)
    with_sources = wtodo("list", commits=20, plans=1)
    yield Row("`list`, 50 git repos, each with a README, a plan and 40 pages", with_sources, "start-up", start_up, 7)
    with_issues = partial(Contender, [BIN / "wtodo", "list"])
    yield Row("`list`, 5,000 open issues", lambda: with_issues(workspace_with_issues()), "start-up", start_up, 10)
    many_plans = wtodo("status", repos=1, tasks=20, commits=20, plans=600)
    yield Row("`status`, one repo with 600 plans", many_plans, "start-up", start_up, None, 11)
    yield Row("`add --repo`", after(["undo"], "add", "New", "--repo", "repo2"), "start-up", start_up, 10)
    yield Row("`done`", after(["reopen", "repo4#1"], "done", "repo4#1"), "start-up", start_up, 10)
    yield Row("`brief`, 50 git repos, one active task", wtodo(*brief, commits=20), "start-up", start_up, 10)
    yield Row("`brief`, the same after 5,000 events", wtodo(*brief, commits=20, events=5000), "start-up", start_up, 10)
    long_brief = wtodo(*brief, commits=20, events=5000, plans=3)
    yield Row("`brief`, the same with a README and 3 plans in each repo", long_brief, "start-up", start_up, 10)
    yield from rows_of_one_large_file("note", "repo0#2000", "Look again")
    yield from rows_of_one_large_file("done", "repo0#2000")
    yield Row("`status` with git, 50 repos", wtodo("status", commits=20), "`gita ll`", gita, 1 / 3)
    yield Row("`list`, 10,000 tasks", wtodo("list", tasks=10_000), "`task list`", task_list(50, 10_000), 1, 11)
    yield Row("`list`, 200 repos, 100,000 tasks", wtodo("list", **huge), "`task list`", task_list(**huge), 0.5, 5)
    yield Row(
        "`list`, 100,000 tasks, cache deleted", uncached("list", **huge), "`task list`", task_list(**huge), 0.5, 5
    )
    for command in ("list", "status"):
        live, none = with_worktrees(command, 5), with_worktrees(command, 0)
        yield Row(f"`{command}`, 50 repos with 5 live branches each", live, "no branches", none, 1.5, 21)
    route = ["route", "Profile the webhook scheduler"]
    yield Row("`route` by vocabulary, 100,000 tasks", wtodo(*route, **huge), "start-up", start_up, None, 5)
    yield Row("`route`, the same, cache deleted", uncached(*route, **huge), "start-up", start_up, None, 3)
    learned = ["route", "Back off when the lidar calibration stalls"]
    yield Row("`route`, 50 repos of 500 commits, warm", by_commits(*learned), "start-up", start_up, 8)
    cold = by_commits(*learned, prepare=delete_cache)
    yield Row("`route`, 50 repos of 500 commits, cache deleted", cold, "start-up", start_up, None, 3)
    routed = after(["undo"], "add", "Profile the webhook scheduler")
    yield Row("`add` that routes by vocabulary", routed, "start-up", start_up, 10)
    report, status = ["report", "--since", "7d"], wtodo("status", **history)
    yield Row("`report`, 7 days, 50 repos of 1,000 commits", wtodo(*report, **history), "`status`", status, 5, 7)
    yield Row("`report`, the same, cache deleted", uncached(*report, **history), "`status`", status, 7, 7)
    yield Row(
        "`list`, 10 × the tasks", wtodo("list", tasks=100_000), "10,000 tasks", wtodo("list", tasks=10_000), 10, 5
    )
    yield Row("`done`, 10 × the repeating tasks", finishing_rounds(1000), "100 tasks", finishing_rounds(100), 10, 5)
    yield Row("`status`, 10 × the repos", wtodo("status", repos=500, tasks=10_000), "50 repos", wtodo("status"), 10, 7)
    yield Row("`time`, 10 × the events", wtodo("time", past_days=365), "36 days", wtodo("time", past_days=36), 10, 3)
    yield Row("`status` after a year of events", wtodo("status", past_days=365), "no events", wtodo("status"), 1.1)
    yield Row("`brief` after a year of events", wtodo(*brief, past_days=365), "no events", wtodo(*brief), 1.1)


def rows_of_one_large_file(*arguments: str) -> Iterator[Row]:
    large, huge = (after(["undo"], *arguments, repos=1, tasks=tasks) for tasks in (10_000, 100_000))
    yield Row(f"`{arguments[0]}` in one file of 10,000 tasks", large, "start-up", start_up, 10, 21)
    yield Row(f"`{arguments[0]}` in one file of 100,000 tasks", huge, "10,000 tasks", large, 10, 5)


def main(words: list[str]) -> None:
    for name in [name for name in os.environ if name.startswith(("WTODO_", "XDG_", "GIT_"))]:
        del os.environ[name]
    os.environ["HOME"] = str(HOME)
    tables = {"board": board_table(HOME), "growth": growth_table(HOME, words[1:])}
    if not words or words[0] not in tables:
        print_targets(words)
    for name, lines in tables.items():
        if words[:1] in ([], [name]):
            print()
            for line in lines:
                print(line, flush=True)


def print_targets(words: list[str]) -> None:
    print("| Work | wtodo | Memory | Against | Its time | Ratio | Target | Met |\n|---|--:|--:|---|--:|--:|--:|---|")
    for row in (row for row in rows() if not words or any(word in row.work for word in words)):
        ours, theirs = row.ours(), row.theirs()
        race([ours, theirs] if theirs else [ours], row.turns)
        cells = [
            row.work,
            f"{ours.median * 1000:,.0f} ms",
            f"{ours.megabytes:.0f} MB" if ours.megabytes else "",
            row.against,
        ]
        if theirs:
            ratio = ours.ratio_to(theirs)
            verdict = [f"≤ {row.target:.2g}", "yes" if ratio <= row.target else "**no**"] if row.target else ["", ""]
            cells += [f"{theirs.median * 1000:,.0f} ms", f"{ratio:.2f}", *verdict]
        else:
            cells += ["not installed", "", "", ""]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with SCRATCH:
        main(sys.argv[1:])
