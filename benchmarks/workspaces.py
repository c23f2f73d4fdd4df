"""Seeded workspaces of any size, and the same tasks in Taskwarrior's store."""

import json
import random
import subprocess
import time
import uuid
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path

from workspace_todo.agents.harnesses.registry import harness_named
from workspace_todo.agents.hooks.respond import respond
from workspace_todo.sources.forges.issue import ISSUES, Issue
from workspace_todo.sources.forges.stored import PARTS, StoredCopy, SyncRecord
from workspace_todo.system.storage.state import StateFolder
from workspace_todo.workspace.actor import Actor, default_agent
from workspace_todo.workspace.load import open_context

VERBS = ["Fix", "Add", "Remove", "Document", "Test", "Port", "Profile", "Review"]
NOUNS = ["parser", "cache", "importer", "login", "exporter", "scheduler", "webhook", "index", "upload", "retry"]


def titles(repo: int, count: int) -> list[str]:
    rng = random.Random(repo)
    return [f"{rng.choice(VERBS)} the {rng.choice(NOUNS)} for {rng.choice(NOUNS)} case {n}" for n in range(count)]


def todo_text(repo: int, count: int, ticked: int = 0) -> str:
    """Every other repo has ids. One task in five has a tag, one in ten a note, and one in four is a subtask."""
    lines = ["# TODO", "", "## Tasks", ""]
    root = 0
    for n, title in enumerate(titles(repo, count)):
        is_child = n % 4 == 3
        root += not is_child
        label = f"**#{root}{'.1' * is_child}** " if repo % 2 == 0 else ""
        lines.append(f"{'  ' * is_child}- [{'x' if n < ticked else ' '}] {label}{title}{' `#api`' * (n % 5 == 0)}")
        if n % 10 == 0:
            lines.append("  > A note on how it should be done.")
    return "\n".join([*lines, ""])


def make_workspace(root: Path, repos: int, tasks: int, commits: int = 0, plans: int = 0) -> Path:
    """With `plans`, each repo also has a README with a roadmap, that many plans of ten steps, and 40 other pages."""
    config = "version = 1\n"
    for repo in range(repos):
        folder = root / f"repo{repo}"
        folder.mkdir(parents=True)
        (folder / "TODO.md").write_text(todo_text(repo, tasks // repos))
        if commits:
            _make_history(folder, repo, tasks // repos, commits)
        if plans:
            _add_sources(folder, repo, plans)
        config += f'\n[[repo]]\nname = "repo{repo}"\npath = "repo{repo}"\n'
    (root / "WORKSPACE.toml").write_text(config)
    return root


def add_issues(root: Path, count: int) -> None:
    """Give the first repo a copy of so many open issues, each with about 1,000 characters of text."""
    config = root / "WORKSPACE.toml"
    config.write_text(config.read_text().replace('path = "repo0"', 'path = "repo0"\nissues = true'))
    now, url = int(time.time()), "https://forge.example/sam/repo0"
    issues = []
    for number, title in enumerate(titles(0, count), 1):
        body = "\n".join(f"{line}, as it was seen in issue {number}." for line in titles(number, 15))
        labels = ("bug", "priority: high")[: number % 3]
        blockers = (f"{url}/issues/{number - 1}",) if number % 50 == 0 else ()
        issues.append(Issue(ISSUES, number, title, now, now, body=body, labels=labels, blocked_by=blockers))
    pages = {part: part for part in PARTS}
    record = SyncRecord("gitea", url, 1, [url], pages, {}, False, False, "", now, now, now, 0, False)
    StoredCopy(StateFolder(str(root)), "repo0").save(record, issues, is_private=False)


def add_worktrees(root: Path, count: int) -> None:
    """Gives each repo that many branches in worktrees. Each has committed a tick, and has added a task since."""
    who = ["-c", "user.name=Robin", "-c", "user.email=robin@example.com"]
    for folder in sorted(root.glob("repo*")):
        for number in range(count):
            worktree = root.with_name(f"{root.name}-worktrees") / f"{folder.name}-{number}"
            subprocess.run(["git", "worktree", "add", "-qb", f"side{number}", worktree], cwd=folder, check=True)
            file = worktree / "TODO.md"
            parts = file.read_text().split("[ ]")
            file.write_text("[ ]".join(parts[: number + 1]) + "[x]" + "[ ]".join(parts[number + 1 :]))
            subprocess.run(["git", *who, "commit", "-qam", "Finish a task"], cwd=worktree, check=True)
            file.write_text(f"{file.read_text()}- [ ] Follow up on case {number}\n")


def _add_sources(folder: Path, repo: int, plans: int) -> None:
    prose = "It takes what it is given, and gives back what was asked for.\n\n" * 30
    roadmap = "".join(f"- [ ] {title}\n" for title in titles(-repo - 1, 3))
    (folder / "README.md").write_text(f"# repo{repo}\n\n{prose}## Roadmap\n\n{roadmap}")
    for plan in range(plans):
        steps = (f"- [{'X' if n < 4 else ' '}] T{n + 1:03} [P] {title}\n" for n, title in enumerate(titles(plan, 10)))
        (folder / f"specs/{plan + 1:03}-feature").mkdir(parents=True)
        (folder / f"specs/{plan + 1:03}-feature/tasks.md").write_text(f"# Tasks\n\n## Phase 1\n\n{''.join(steps)}")
    (folder / "docs").mkdir()
    for page in range(40):  # five are candidates, and one of those counts
        boxes = f"- [{' ' if page else 'x'}] Draw it\n- [ ] Build it\n" if page < 5 else ""
        (folder / f"docs/page{page}.md").write_text(f"# Page {page}\n\n{prose}{boxes}")
    subprocess.run(["git", "add", "-A"], cwd=folder, check=True)
    who = ["-c", "user.name=Robin", "-c", "user.email=robin@example.com"]
    subprocess.run(["git", *who, "commit", "-qm", "Plan the work"], cwd=folder, check=True)


def _make_history(folder: Path, repo: int, tasks: int, commits: int) -> None:
    """A commit every 2.4 hours until now, to one of 20 files. Every tenth also adds a task and ticks one."""
    stream = []
    for n in range(commits):
        files = {f"src/module{n % 20}.py": f"VALUE = {n}\n"}
        if n % 10 == 0:
            files["TODO.md"] = todo_text(repo, tasks + n // 10, ticked=n // 10)
        when = int(time.time()) - (commits - n) * 8640
        stream.append(f"commit refs/heads/main\ncommitter Robin <robin@example.com> {when} +0000\ndata 4\nwork\n")
        stream += [f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items()]
    _import_commits(folder, "".join(stream))


def make_commits(folder: Path, subjects: list[str], files: dict[str, str]) -> None:
    """A checkout with a commit for each subject, the oldest first. The first commit has all the files."""
    stream = []
    for n, subject in enumerate(subjects):
        stream.append(f"commit refs/heads/main\ncommitter Robin <robin@example.com> {1_700_000_000 + n} +0000\n")
        stream.append(_data(subject))
        if n == 0:
            stream += [f"M 644 inline {path}\n{_data(text)}" for path, text in files.items()]
    _import_commits(folder, "".join(stream))


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"


def _import_commits(folder: Path, stream: str) -> None:
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=stream.encode(), check=True)
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=folder, check=True)


def add_topics(root: Path, commits: int) -> None:
    """Gives each repo a README, 400 files and a history, with about as many different words as a real one has.

    Only the commits of the first repo speak of a lidar.
    """
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    for number, folder in enumerate(sorted(root.glob("repo*"))):
        rng = random.Random(number)
        words = [*VERBS, "the", "when", *NOUNS, *("".join(rng.choices(syllables, k=3)) for _ in range(2000))]
        zipf = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
        phrases = [rng.choices(words, cum_weights=zipf, k=9) for _ in range(commits + 150 + 400)]
        subjects, prose, names = phrases[:commits], phrases[commits:-400], phrases[-400:]
        if number == 0:
            subjects[::50] = [[*subject[:5], "lidar", "calibration"] for subject in subjects[::50]]
        files = {f"src/{rng.choice(NOUNS)}/{'_'.join(name[:2])}.py": "" for name in names}
        files |= {"README.md": "\n".join(map(" ".join, prose)), "TODO.md": (folder / "TODO.md").read_text()}
        make_commits(folder, [" ".join(subject) for subject in subjects], files)


def add_past(root: Path, days: int) -> None:
    """For each day, 100 tasks started and finished, and 10 sessions that each left a checkpoint."""
    events, checkpoints = root / ".wtodo/events", root / ".wtodo/checkpoints"
    for folder in (events, checkpoints):
        folder.mkdir(parents=True, exist_ok=True)
    for day in range(days, 0, -1):
        moment = datetime.now().astimezone() - timedelta(days=day)
        with (events / f"{moment:%Y-%m}-past.jsonl").open("a") as log:
            for n in range(100):
                who = {
                    "time": (moment + timedelta(minutes=n)).isoformat(),
                    "agent": "robin",
                    "session": f"s{day}-{n // 10}",
                }
                event = {"v": 1, "change": f"{day}-{n}", "ref": f"repo{n % 50}#{100 + day}", "title": "Past", **who}
                log.writelines(json.dumps(event | {"action": action}) + "\n" for action in ("start", "done"))
                if n % 10 == 9:
                    name = f"{who['session']}.json"
                    log.write(json.dumps(event | {"action": "checkpoint", "file": name}) + "\n")
                    (checkpoints / name).write_text(
                        json.dumps({"version": 1, **who, "tasks": [], "repos": {}, "written": {}})
                    )


def make_taskwarrior(folder: Path, repos: int, tasks: int) -> Path:
    """Returns its rc file. The store is written directly, in the format of version 2, since `task import` is slow."""
    folder.mkdir(parents=True)
    rng = random.Random(0)
    with (folder / "pending.data").open("w") as store:
        for repo in range(repos):
            for title in titles(repo, tasks // repos):
                identity = uuid.UUID(int=rng.getrandbits(128), version=4)
                fields = f'description:"{title}" entry:"1760000000" project:"repo{repo}" status:"pending"'
                store.write(f'[{fields} uuid:"{identity}"]\n')
    (folder / "rc").write_text(f"data.location={folder}\nconfirmation=no\nnews.version=2.6.0\n")
    return folder / "rc"


def add_long_session(root: Path, session: str, events: int) -> None:
    """A session's hook events, sent in this process since 5,000 processes would take minutes."""
    context = open_context(Actor(default_agent(), session), str(root), str(root))
    harness = harness_named("claude")
    for number in range(events):
        file = {"file_path": f"{root}/repo0/src/part{number % 90}.py"}
        fields: dict[str, object] = [
            {
                "hook_event_name": "UserPromptSubmit",
                "prompt": f"Add a test for case {number}. Do not touch part {number}.",
            },
            *[{"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": file}] * 3,
            *[{"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": file}] * 4,
            *[{"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": f"make t{number}"}}]
            * 2,
        ][number % 10]
        event = harness.read({"session_id": session, "cwd": str(root), **fields})
        assert event
        respond(context, harness, event)
