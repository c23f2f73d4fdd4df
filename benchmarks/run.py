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
    """For a write. The run fails unless it changes a task file."""

    def prepare() -> None:
        subprocess.run([BIN / "wtodo", *preparation], cwd=workspace(**size), capture_output=True)

    def contender() -> Contender:
        root = workspace(**size)
        files = [root / "TODO.md", *root.glob("repo*/TODO.md")]
        return Contender([BIN / "wtodo", *arguments], root, prepare=prepare, must_change=files)

    return contender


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


def by_commits(*arguments: str) -> Callable[[], Contender]:
    return lambda: Contender([BIN / "wtodo", *arguments], workspace_with_topics())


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


def taskwarrior(*arguments: str, repos: int, tasks: int) -> Callable[[], Contender | None]:
    """Each turn starts from the same store, so that a write always has something to change."""

    def contender() -> Contender | None:
        version = subprocess.run([TASKWARRIOR, "--version"], capture_output=True).stdout if TASKWARRIOR else b""
        if not version.startswith(b"2."):
            return None
        rc = make_taskwarrior(Path(tempfile.mkdtemp(dir=HOME)) / "task", repos, tasks)
        pending = (rc.parent / "pending.data").read_bytes()

        written = [] if arguments == ("list",) else [rc.parent / "pending.data"]

        def restore() -> None:
            for store in rc.parent.glob("*.data"):
                store.unlink()
            (rc.parent / "pending.data").write_bytes(pending)

        return Contender(
            [TASKWARRIOR, *arguments], environment={"TASKRC": str(rc)}, prepare=restore, must_change=written
        )

    return contender


def rows() -> Iterator[Row]:
    prompt = hook(hook_event_name="UserPromptSubmit", prompt="Fix the token refresh, then add tests.\nDo not commit.")
    edit = hook(hook_event_name="PostToolUse", tool_name="Edit", tool_input={"file_path": "ROOT/repo0/main.py"})
    yield Row("A hook on a prompt, after 5,000 events", prompt, "start-up", start_up, 3.5)
    yield Row("A hook on an edit", edit, "start-up", start_up, 3.5)
    brief = wtodo("brief", "--session", "s", commits=20, events=5000)
    yield Row("`brief`, after 5,000 events", brief, "start-up", start_up, 10)
    yield Row("`list`", wtodo("list"), "start-up", start_up, 7)
    with_sources = wtodo("list", commits=20, plans=1)
    yield Row("`list`, with a README, a plan and 40 pages in each repo", with_sources, "start-up", start_up, 7)
    with_issues = partial(Contender, [BIN / "wtodo", "list"])
    yield Row("`list`, 5,000 open issues", lambda: with_issues(workspace_with_issues()), "start-up", start_up, 10)
    yield Row("`add --repo`", after(["undo"], "add", "New", "--repo", "repo2"), "start-up", start_up, 10)
    yield Row("`done`", after(["reopen", "repo4#1"], "done", "repo4#1"), "start-up", start_up, 10)
    yield Row("`status`", wtodo("status", commits=20), "`gita ll`", gita, 1 / 3, 21)
    for command in ("list", "status"):
        live, none = with_worktrees(command, 5), with_worktrees(command, 0)
        yield Row(f"`{command}`, 5 live branches in each repo", live, "no branches", none, 1.5, 21)

    one_file = {"repos": 1, "tasks": 10_000}
    note = after(["undo"], "note", "repo0#2000", "Look again", **one_file)
    annotate = taskwarrior("2000", "annotate", "Look again", **one_file)
    yield Row("`note` in one file of 10,000 tasks", note, "`task annotate`", annotate, 3, 21)
    done = after(["undo"], "done", "repo0#2000", **one_file)
    yield Row("`done` in the same file", done, "`task done`", taskwarrior("2000", "done", **one_file), 3, 21)
    huge = {"repos": 200, "tasks": 100_000}
    task_list = taskwarrior("list", **huge)
    yield Row("`list`, 200 repos and 100,000 tasks", wtodo("list", **huge), "`task list`", task_list, 0.5, 5)
    yield Row("The same with no cache", uncached("list", **huge), "`task list`", task_list, 0.5, 5)
    yield Row("`done` on 1,000 repeating tasks", finishing_rounds(1000), "100 tasks", finishing_rounds(100), 10, 5)

    route = by_commits("route", "Back off when the lidar calibration stalls")
    yield Row("`route`, 500 commits in each repo", route, "start-up", start_up, 8)
    report, status = wtodo("report", "--since", "7d", commits=1000), wtodo("status", commits=1000)
    yield Row("`report` on 7 days, 1,000 commits in each repo", report, "`status`", status, 5, 7)
    yield Row("`status` after a year of events", wtodo("status", past_days=365), "no events", wtodo("status"), 1.1)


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
