"""Random commands over every dialect. Only what a command names may change, and undoing it all restores the bytes."""

import tempfile
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from tests.dialects import DIALECTS
from tests.support import Space, snapshot

picks = st.integers(0, 50)
repos = st.sampled_from(["a", "b"])
ENDED = ("done", "cancelled", "deleted")


@dataclass
class Expected:
    repo: str
    state: str
    archived: bool = False
    parent: str | None = None
    notes: list = field(default_factory=list)


class Commands(RuleBasedStateMachine):
    @initialize(first=st.sampled_from(list(DIALECTS)), second=st.sampled_from(list(DIALECTS)))
    def set_up(self, first, second):
        self.folder = tempfile.TemporaryDirectory()
        self.space = Space(Path(self.folder.name))
        self.space.repo("a", DIALECTS[first])
        self.space.repo("b", _renamed(DIALECTS[second]))
        self.start = snapshot(self.space.root)
        self.names = (f"task {number}" for number in count())
        self.before_deletion = {}
        self.model = self.observe()

    def observe(self):
        self.tasks = {task["title"]: task for task in self.space.tasks()}
        titles = {task["ref"]: title for title, task in self.tasks.items()}
        return {
            title: Expected(
                t["repo"],
                t["state"],
                t["archived"],
                titles.get(t["parent"]),
                [n for n in t["notes"] if n[:5] == "note "],
            )
            for title, t in self.tasks.items()
        }

    def pick(self, number, wanted):
        titles = sorted(title for title, task in self.model.items() if wanted(task))
        return titles[number % len(titles)] if titles else None

    def family(self, title):
        return [title, *(m for child, task in self.model.items() if task.parent == title for m in self.family(child))]

    def run(self, command, title, *arguments):
        self.space.ok(command, self.tasks[title]["ref"], *arguments)

    def is_plain(self, repo):
        return any(task["inferred"] for task in self.tasks.values() if task["repo"] == repo)

    @rule(repo=repos)
    def add(self, repo):
        title = next(self.names)
        self.space.ok("add", title, "--repo", repo)
        self.model[title] = Expected(repo, "open")

    @rule(number=picks)
    def add_subtask(self, number):
        if parent := self.pick(number, lambda task: _is_live(task) and not self.is_plain(task.repo)):
            title = next(self.names)
            self.space.ok("add", title, "--parent", self.tasks[parent]["ref"])
            self.model[title] = Expected(self.model[parent].repo, "open", parent=parent)

    @rule(
        number=picks,
        move=st.sampled_from([("done", "done"), ("cancel", "cancelled"), ("start", "active"), ("stop", "open")]),
    )
    def change_state(self, number, move):
        if title := self.pick(number, lambda task: _is_live(task) and task.state not in ENDED):
            self.run(move[0], title)
            self.model[title].state = move[1]

    @rule(number=picks)
    def reopen(self, number):
        if title := self.pick(number, lambda task: _is_live(task) and task.state in ENDED):
            self.run("reopen", title)
            self.model[title].state = "open"

    @rule(number=picks)
    def note(self, number):
        if title := self.pick(number, lambda task: True):
            note = f"note {next(self.names)}"
            self.run("note", title, note)
            self.model[title].notes.append(note)

    @rule(number=picks)
    def retitle(self, number):
        if title := self.pick(number, _is_live):
            new = next(self.names)
            self.run("edit", title, "--title", new, "--tag", "edited", "--due", "2027-01-01")
            self.model[new] = self.model.pop(title)
            for task in self.model.values():
                task.parent = new if task.parent == title else task.parent

    @rule(number=picks, other=picks, where=st.sampled_from(["--before", "--after", "--parent"]))
    def move_to_another_task(self, number, other, where):
        title = self.pick(number, _is_live)
        anchor = self.pick(other, lambda task: _is_live(task) and task.state not in ENDED)
        if not (title and anchor) or anchor in self.family(title):
            return
        parent, repo = anchor if where == "--parent" else self.model[anchor].parent, self.model[anchor].repo
        if self.is_plain(repo) and (parent or self.family(title)[1:]):
            return
        if all(_is_live(self.model[member]) for member in self.family(title)):
            self.run("move", title, where, self.tasks[anchor]["ref"])
            self.model[title].parent = parent
            for member in self.family(title):
                self.model[member].repo = repo

    @rule(number=picks, section=st.sampled_from(["Kitchen", "Garden"]))
    def move_to_a_section(self, number, section):
        if title := self.pick(number, lambda task: _is_live(task) and not task.parent and task.state not in ENDED):
            self.run("move", title, "--section", section)

    @rule(number=picks, other=picks, day=st.sampled_from(["friday", "none"]))
    def edit_two(self, number, other, day):
        if title := self.pick(number, _is_live):
            self.run("edit", title, self.tasks[self.pick(other, _is_live)]["ref"], "--defer", day, "--priority", "2")

    @rule(repo=repos)
    def finish_one_that_repeats(self, repo):
        title, following = next(self.names), next(self.names)
        ref = self.space.ok("add", title, "--repo", repo, "--every", "1w")["tasks"][0]["ref"]
        added = self.space.ok("done", ref)["tasks"][1]
        self.space.ok("edit", added["ref"], "--title", following, "--every", "none")
        self.space.ok("edit", self.space.ref(title), "--every", "none")
        self.model |= {title: Expected(repo, "done"), following: Expected(repo, "open")}

    @rule(number=picks)
    def delete_and_perhaps_restore(self, number):
        if title := self.pick(number, _is_live):
            self.run("delete", title)
            if number % 2:
                self.observe()
                self.run("restore", title)
            for member in map(self.model.get, self.family(title)):
                member.state = {"active": "open"}.get(member.state, member.state) if number % 2 else "deleted"

    @rule(number=picks)
    def archive(self, number):
        title = self.pick(number, lambda task: _is_live(task) and task.state in ENDED and not task.parent)
        if title and all(self.model[member].state in ("done", "cancelled") for member in self.family(title)):
            self.run("archive", title)
            for member in self.family(title):
                self.model[member].archived = True

    @rule(number=picks, repo=repos)
    def move(self, number, repo):
        title = self.pick(number, lambda task: _is_live(task) and task.repo != repo)
        if title and not (self.is_plain(repo) and self.family(title)[1:]):
            self.run("move", title, repo)
            self.model[title].parent = None
            for member in self.family(title):
                self.model[member].repo = repo

    @rule(repo=repos)
    def convert(self, repo):
        self.space.ok("convert", repo, "--ids")

    @invariant()
    def the_files_say_what_the_model_says(self):
        assert self.observe() == self.model

    def teardown(self):
        if hasattr(self, "model"):
            while (result := self.space.run("undo")).code == 0:
                pass
            assert "nothing to undo" in result.err
            assert snapshot(self.space.root) == self.start
            self.folder.cleanup()


def _is_live(task):
    return not task.archived and task.state != "deleted"


def _renamed(data):
    for encoding in ("ascii", "utf-16-le"):
        for old, new in (("alpha", "delta"), ("beta", "zeta"), ("gamma", "omega")):
            data = data.replace(old.encode(encoding), new.encode(encoding))
    return data


def test_random_commands():
    run_state_machine_as_test(Commands, settings=settings(max_examples=30, stateful_step_count=15))
