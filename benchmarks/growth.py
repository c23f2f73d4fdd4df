"""Every command at 1 and 10 times the tasks, links, claims, sessions and events. None may take 12 times as long."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from measure import Contender, race
from workspaces import add_long_session, add_past

WTODO = Path(sys.executable).parent / "wtodo"
MOST_GROWTH = 12
TURNS = 3
TASKS, CLAIMS, SESSIONS, DAYS_OF_EVENTS = 1000, 50, 50, 10

_EDIT = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": "repo0/main.py"}}
_CHECKLIST = json.dumps({"todos": [{"content": "Sweep", "status": "in_progress"}]})
# Each with what must be run before it, and its standard input. Task 1 of each repo is open, and task 2 is done.
COMMANDS: dict[str, tuple[str, str]] = {
    **dict.fromkeys(
        (
            *("status", "list", "list --ready", "list --blocked", "show repo0", "show repo0#1", "merge", "search case"),
            *("next", "next --start", "route cache", "triage", "triage --apply", "brief", "brief --session new"),
            *("brief repo0#1", "checkpoint --decision yes", "checkpoint --forget case", "todos", "report", "log"),
            *("log repo0#1", "time", "init", "repo list", "sync", "doctor", "doctor --fix", "verify"),
            *("add New --repo repo0", "add New --start", "start repo0#1", "done repo0#1", "done repo0#1 --next"),
            *("reopen repo0#2", "cancel repo0#1", "delete repo0#1", "edit repo0#1 --title New", "note repo0#1 New"),
            *("archive", "prune --older-than 0d", "convert repo1 --ids", "move repo0#1 repo1"),
            "link repo0#1 --depends-on repo0#3",
        ),
        ("", ""),
    ),
    "stop repo0#1": ("start repo0#1", ""),
    "restore repo0#2": ("archive", ""),
    "unlink repo0#1 repo0#3": ("link repo0#1 --depends-on repo0#3", ""),
    "undo": ("archive", ""),
    "todos write": ("", _CHECKLIST),
    "todos promote": ("todos write", _CHECKLIST),
    "merge-driver base.md ours.md theirs.md": ("", ""),
    **{
        f"hook claude ({event['hook_event_name']})": ("", json.dumps({"session_id": "s", **event}))
        for event in (
            {"hook_event_name": "SessionStart", "session_id": "new"},
            {"hook_event_name": "UserPromptSubmit", "prompt": "Go on with the cache."},
            _EDIT,
            {"hook_event_name": "PreCompact"},
        )
    },
}


def growth_table(folder: Path, words: list[str]) -> Iterator[str]:
    small, large = (_make_workspace(folder / f"growth-{scale}", scale) for scale in (1, 10))
    yield "| Command | At 1 × | At 10 × | Ratio | Within 12 |\n|---|--:|--:|--:|---|"
    for command in COMMANDS:
        if not words or any(word in command for word in words):
            ours, base = _contender(large, command), _contender(small, command)
            race([ours, base], TURNS)
            ratio = ours.ratio_to(base)
            times = f"{base.median * 1000:,.0f} ms | {ours.median * 1000:,.0f} ms"
            yield f"| `{command}` | {times} | {ratio:.1f} | {'yes' if ratio <= MOST_GROWTH else '**no**'} |"


def _contender(root: Path, command: str) -> Contender:
    """Each turn starts from the same task files and log, with the cache warm."""
    before, stdin = COMMANDS[command]
    saved = root.with_suffix(".saved")

    def prepare() -> None:
        for path in [*root.glob("repo*/TODO*.md"), *root.glob(".wtodo/events/*"), *root.glob("*.md")]:
            original = saved / path.relative_to(root)
            if not original.exists():
                path.unlink()
            elif original.read_bytes() != path.read_bytes():
                path.write_bytes(original.read_bytes())
        for line in filter(None, (before, "brief")):
            _run(root, *line.split(), stdin=stdin)

    arguments = command.partition(" (")[0].split()
    # `doctor` exits 1 for what it finds.
    return Contender(
        [WTODO, *arguments], root, stdin, {"WTODO_SESSION": "s"}, prepare, may_fail=arguments[0] == "doctor"
    )


def _make_workspace(root: Path, scale: int) -> Path:
    """One repo with ids, in which half of the tasks form a chain that the others feed, and one without."""
    count = TASKS * scale // 2
    chain = []
    for n in range(1, count + 1):
        chain.append(f"- [{'x' if n % 4 == 2 and n < count // 2 else ' '}] **#{n}** Test the cache for case {n}\n")
        if n > count // 2:
            chain.append(f"  > depends-on: #{n - 1}, #{n - count // 2}\n")
    plain = [f"- [{'x' if n % 2 else ' '}] Port the parser for case {n}\n" for n in range(count)]
    inbox = [f"- [ ] Review the cache {n}\n" for n in range(count // 50)]
    for name, lines in (("repo0", chain), ("repo1", plain)):
        (root / name).mkdir(parents=True)
        (root / name / "TODO.md").write_text("".join(lines))
        for step in ("init -q", "add .", "-c user.name=Robin -c user.email=robin@example.com commit -qm start"):
            subprocess.run(["git", *step.split()], cwd=root / name, check=True)
    (root / "TODO.md").write_text("".join(inbox))
    for name, lines in (("base", chain), ("ours", ["- [ ] Ours\n", *chain]), ("theirs", [*chain, "- [ ] Theirs\n"])):
        (root / f"{name}.md").write_text("".join(lines))
    _run(root, "init")
    add_past(root, DAYS_OF_EVENTS * scale)
    _add_claims(root, CLAIMS * scale)
    for number in range(SESSIONS * scale):
        add_long_session(root, f"earlier{number}", 2)
    add_long_session(root, "s", 100 * scale)
    shutil.copytree(root, root.with_suffix(".saved"), ignore=shutil.ignore_patterns(".git", "local", "cache"))
    return root


def _add_claims(root: Path, count: int) -> None:
    """Each by another agent, and each with notes that keep it fresh."""
    common = {"v": 1, "time": datetime.now().astimezone().isoformat()}
    with (root / f".wtodo/events/{datetime.now():%Y-%m}-claims.jsonl").open("w") as log:
        for action in ("start", *["note"] * 5):
            for n in range(count):
                ref = {"ref": f"repo0#{4 * n + 4}", "title": f"Test the cache for case {4 * n + 4}"}
                print(
                    json.dumps(common | ref | {"change": f"{action}{n}", "agent": f"a{n}", "action": action}), file=log
                )


def _run(root: Path, *arguments: str, stdin: str = "") -> None:
    subprocess.run(
        [WTODO, "--session", "s", *arguments], cwd=root, input=stdin, text=True, capture_output=True, check=True
    )
