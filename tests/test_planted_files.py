"""Whatever lies at a path that wtodo uses, nothing outside the workspace is read or changed, and nothing breaks down.

The paths are found by watching every command and hook, so a file that wtodo comes to use is covered by itself.
"""

import builtins
import json
import os
import random
import shlex
import shutil
import signal
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

from tests.agent import KINDS, Agent
from tests.support import Space, git
from tests.systems import posix_only
from workspace_todo.agents.harnesses.failures import recent_failures
from workspace_todo.cli.main import JOBS

SECRET = "zebra-4711"
CHECKLIST = '{"todos": [{"content": "a step", "status": "in_progress"}]}'
COMMANDS = """
init; sync; status; list; show api#1; merge; search zebra; next; brief; route 'a signing key'; triage; time; log
report --since last; doctor --fix; verify --accept why; add new --repo api; start api#2; note api#1 why
edit api#1 --title other; link api#2 --depends-on web#1; unlink api#3 web#1; stop api#1; done api#2; cancel api#2
reopen api#4; delete api#2; restore api#5; archive; prune api#5; convert old; move api#2 web; undo
checkpoint --next on --decision so; todos write; todos; todos list; todos promote; todos clear
repo add extra; repo list; repo clone; repo remove old; install git; uninstall git
install claude; uninstall codex; install pi; install agents-md; uninstall agents-md
install; install opencode; install copilot; install skill; uninstall skill
"""
# `mcp` calls the same operations, and `merge-driver` works on the files that git hands it.
NOT_RUN = {"board", "mcp", "merge-driver"}
STEPS = [command.strip() for command in COMMANDS.replace("\n", ";").split(";") if command.strip()]
STEPS += [f"hook {kind}" for kind in (*KINDS, "checklist_item", "SubagentStart")]
# A link that the user's own WORKSPACE.toml names as a member is meant to be followed.
MEMBERS = ("api", "web", "old", "extra")
STEPS_FOR_EACH_PATH = 2


class Hung(BaseException):
    pass


@contextmanager
def unless_it_hangs():
    def give_up(*_):
        raise Hung

    earlier = signal.signal(signal.SIGALRM, give_up)
    signal.alarm(20)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, earlier)


def take(space, step):
    """Runs a command or a hook, and returns all that it said."""
    if not step.startswith("hook"):
        return "".join(space.run("--session", "s1", *shlex.split(step), stdin=CHECKLIST)[1:])
    agent, kind = Agent(space), step.removeprefix("hook ")
    fields = {"prompt": "1. a\n2. b\n3. c", "last_assistant_message": "so", **agent.edit_of("web/x")}
    if kind == "checklist_item":
        kind, fields = "after_tool", {"tool_name": "TaskUpdate", "tool_input": {"taskId": "1", "subject": "a"}}
    return "".join(space.run("hook", "claude", stdin=json.dumps(agent.payload(kind, **fields)))[1:])


def entries_below(folder):
    """By path: "folder", or else what shows a change."""
    found = {}
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                found |= {entry.path: "folder"} | entries_below(entry.path)
            else:
                status = entry.stat(follow_symlinks=False)
                found[entry.path] = status.st_ctime_ns, status.st_size
    return found


class Site:
    """A workspace that has been worked in, and can be put back as it was."""

    def __init__(self, folder):
        self.space = space = Space(folder / "work")
        self.outside = folder / "outside"
        tasks = ["[ ] **#1** Rotate keys", "[ ] **#2** b", "[ ] **#3** c\n  > depends-on: web#1", "[x] **#4** d"]
        space.repo("api", "".join(f"- {task}\n" for task in [*tasks, "[x] **#5** e", "[x] **#6** f"]))
        git(space.repo("web", "## Tasks\n\n- [ ] **#1** Darken it\n"), "init", "-q", "--template=")
        (space.root / "web/.ai-todo/state").mkdir(parents=True)
        (space.root / "web/.ai-todo/state/checksum").touch()
        space.repo("old", "- a bullet\n")
        (space.root / "extra").mkdir()
        space.configure('[agent]\ninjection_mode = "strict"')
        first = ["init", "archive api#5 api#6", "prune api#6", "start api#1", "todos write", "install codex", "report"]
        for step in [
            *first,
            "install agents-md",
            "checkpoint --next on",
            "hook start",
            "hook prompt",
            "hook compacting",
        ]:
            take(space, step)
        self.entries = entries_below(space.root)
        self.contents = {path: Path(path).read_bytes() for path in self.entries if os.path.isfile(path)}
        (self.outside / "folder/sub").mkdir(parents=True)
        for name in ("file", "folder/TODO.md", "folder/working.md", "folder/a.json", "folder/sub/state.json"):
            (self.outside / name).write_text(f"- [ ] {SECRET} #inprogress\n")
        for path in self.outside.rglob("*"):
            os.utime(path, (1, 1))  # old enough for any housekeeping to sweep
        self.untouched = self.look_outside()

    def look_outside(self):
        return entries_below(self.outside)

    def reset(self):
        """Only what differs is put back, which is far quicker than a new copy."""
        now = entries_below(self.space.root)
        changed = {path for path in now.keys() | self.entries.keys() if now.get(path) != self.entries.get(path)}
        for path in sorted(changed & now.keys(), reverse=True):
            (shutil.rmtree if now[path] == "folder" else os.unlink)(path)
        for path in sorted(changed & self.entries.keys()):
            if self.entries[path] == "folder":
                os.mkdir(path)
            else:
                Path(path).write_bytes(self.contents[path])
                self.entries[path] = os.lstat(path).st_ctime_ns, os.lstat(path).st_size

    def steps_by_path(self):
        """For each path under the root, the steps that opened it, looked for it or wrote it."""
        found, root = defaultdict(list), f"{self.space.root}/"
        for step in STEPS:
            self.reset()
            with ExitStack() as stack:
                names = ("stat", "lstat", "open", "listdir", "scandir", "replace", "unlink", "mkdir")
                places = [(builtins, "open"), *((os, name) for name in names)]
                spies = [stack.enter_context(mock.patch.object(*place, wraps=getattr(*place))) for place in places]
                take(self.space, step)
            arguments = {str(argument) for spy in spies for call in spy.call_args_list for argument in call.args[:2]}
            for path in {os.path.normpath(argument) for argument in arguments}:
                parts = Path(path.removeprefix(root)).parts
                if path.startswith(root) and ".git" not in parts and not path.endswith(".tmp"):
                    found[path.removeprefix(root)].append(step)
        return dict(sorted(found.items()))

    def plant(self, kind, name, chance, *, is_folder):
        path = self.space.root / name
        if path.is_dir():
            shutil.rmtree(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        if kind in ("link", "dangling link"):
            path.symlink_to(self.outside / ("absent" if kind != "link" else "folder" if is_folder else "file"))
        elif kind == "pipe":
            os.mkfifo(path)
        elif kind == "folder":
            (path / "inside").mkdir(parents=True)
        else:
            shapes = [b"[]", b"{}", b'{"version": 1, "v": 1}', b'{"version": "x", "v": null}', b"[" * 5000]
            path.write_bytes(chance.choice([chance.randbytes(200), *shapes]))

    def faults_of(self, step):
        try:
            with unless_it_hangs():
                said = take(self.space, step)
        except (Exception, Hung) as error:
            return [repr(error)]
        faults = ["shows what is outside"] if SECRET in said else []
        for path, _, failure in recent_failures():
            os.unlink(path)
            if failure["code"] == "bug":
                faults.append(failure["message"])
        if (now := self.look_outside()) != self.untouched:
            faults.append("changes what is outside")
            self.untouched = now
        return faults


def test_every_command_is_among_the_steps():
    commands = {name for _, names in JOBS.values() for name in names.split()}
    assert commands - NOT_RUN == {step.split()[0] for step in STEPS}


@posix_only
def test_a_link_a_pipe_a_folder_or_junk_at_any_path_does_no_harm(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    site, chance = Site(tmp_path), random.Random(13)
    steps_by_path = site.steps_by_path()
    assert {".wtodo/local/clone-id", ".wtodo/cache/.gitignore", "memory/working.md"} <= set(steps_by_path)
    folders = {str(parent) for name in steps_by_path for parent in Path(name).parents}
    faults = []

    def trial(kind, names, steps):
        site.reset()
        for name in names:
            site.plant(kind, name, chance, is_folder=name in folders)
        place = names[0] if len(names) == 1 else f"every file like {names[0]}"
        faults.extend(f"{kind} at {place}: `{step}` {fault}" for step in steps for fault in site.faults_of(step))

    cache_entries = [name for name in steps_by_path if name.startswith(".wtodo/cache/")]
    for kind in ("link", "dangling link", "pipe", "folder", "junk"):
        # No entry of the cache can stop a command, so all of them are planted at once, for every step.
        trial(kind, cache_entries, STEPS)
        for name, steps in steps_by_path.items():
            if name not in cache_entries and not (name in MEMBERS and "link" in kind):
                trial(kind, [name], chance.sample(steps, min(STEPS_FOR_EACH_PATH, len(steps))))
    assert faults == [], "\n".join(faults)
