"""What the event log adds up to. It is cached, so a year of events costs a command no more than a day of them."""

from datetime import datetime
from typing import Any, NamedTuple

from workspace_todo.model import Action, Ref, is_a_handle, split_id
from workspace_todo.system.storage.versions import Version, version_of
from workspace_todo.tasks.events import Event, event_from_json, log_files, read_log, without_undone
from workspace_todo.workspace.context import Context
from workspace_todo.workspace.model import Workspace

ENDS_A_CLAIM = (Action.STOP, Action.DONE, Action.CANCEL, Action.DELETE, Action.ARCHIVE, Action.PRUNE, Action.HIDE)
OWN_WORK = (Action.START, Action.STOP, Action.DONE, Action.CANCEL)
"""These make a task the caller's last work."""
IN_THE_LOG_ALONE = "unwritten"
"""The `was` of a decision whose task's file could not take it as a note."""
_RECENT = 20
_MOST_KEPT = 200
_MOST_DECISIONS = 100
_MAX_HOPS = 1000

_Row = tuple[Any, ...]
"""The fields of a `Decision` or a `LastWork`, with the ref as plain text."""


class Claim(NamedTuple):
    agent: str
    session: str | None
    since: str
    seen: str
    """The last event anywhere in the task's family."""
    family: Ref
    worktree: str | None
    title: str
    branch: str | None


class LastWork(NamedTuple):
    """The task that someone last started, stopped or finished."""

    ref: Ref
    time: str
    worktree: str | None
    title: str = ""
    branch: str | None = None


class Decision(NamedTuple):
    text: str
    ref: Ref
    """The task that it was recorded under. It has no key if there was none."""
    time: str


class Ledger:
    """The cache holds plain types only, so the large tables are keyed by plain text."""

    def __init__(self) -> None:
        self.claims: dict[Ref, Claim] = {}
        """The most recently started last."""
        self.recently_done: list[Event] = []
        self.checkpoints: list[str] = []
        """The file names of the latest ones, newest first."""
        self.problems: list[str] = []
        self.versions: list[Version] = []
        """Of the log's files, when they were read."""
        self.ordered: set[str] = set()
        """The groups of siblings that `move` has put in order."""
        self.moved: dict[str, str] = {}
        """By title, the repo that each task was lately moved to from another. Routing learns from these."""
        self.hidden: dict[str, str] = {}
        """By ref, the title of each task that is hidden."""
        self.last_event_in: dict[str, str] = {}
        """By repo, when wtodo last did something there. Hiding a task is no work on its repo."""
        self.carried_over: dict[str, str] = {}
        """The claims that `carry_over` has moved, by their refs in the log, until the log says so too."""
        self._endings: dict[str, dict[str, str]] = {}
        """By the title of a claimed task, when work last ended under each ref. A merge may have changed the ref."""
        self._sightings: dict[str, str] = {}
        self._pruned: set[str] = set()
        self._next_rounds: dict[str, str] = {}
        """For each task that has been finished before, the round that was added after it. Empty if none is known."""
        self._finished_in: dict[str, str | None] = {}
        self._forwards: dict[str, str] = {}
        self._first_names: dict[str, str] = {}
        self._earlier_holders: dict[str, str] = {}
        self._holders: dict[str, int] = {}
        """By ref, a number for the renamed task that last had it. A task keeps its number through every renaming."""
        self._renamed_tasks = 0
        self._issued: dict[str, int] = {}
        self._decisions: dict[tuple[str, str], list[_Row]] = {}
        self._last_work: dict[tuple[str, str], _Row] = {}

    @property
    def finished_in(self) -> dict[Ref, str | None]:
        """The worktree in which each task was lately finished. None is the main checkout."""
        return {Ref(ref): worktree for ref, worktree in self._finished_in.items()}

    def sighting_of(self, ref: Ref) -> str | None:
        return self._sightings.get(ref)

    def was_finished_before(self, ref: Ref) -> bool:
        """Whether it was reopened, or is a round that another was added after."""
        return ref in self._next_rounds

    def round_after(self, ref: Ref) -> Ref | None:
        """By the ref that it had when it was added."""
        following = self._next_rounds.get(ref)
        return Ref(following) if following else None

    def was_pruned(self, ref: Ref) -> bool:
        return ref in self._pruned

    def forward(self, ref: str) -> list[Ref]:
        """The later refs of a task that was moved or renamed, in order."""
        chain: dict[str, None] = {}
        later = self._forwards.get(ref)
        while later and later not in chain and len(chain) < _MAX_HOPS:
            chain[later] = None
            later = self._forwards.get(later)
        return [Ref(link) for link in chain]

    def first_name_of(self, ref: Ref) -> str:
        """What outlasts every move and renaming: its first ref, with a number if another task had that before."""
        return self._first_names.get(ref, ref)

    def earlier_holder(self, ref: Ref) -> Ref | None:
        """For a ref that is in use: the later ref of another task that had it before."""
        other = self._forwards.get(ref) or self._earlier_holders.get(ref)
        return Ref(other) if other else None

    def last_work_of(self, agent: str, session: str | None) -> LastWork | None:
        """The session's or, with none, the agent's."""
        work = self._last_work.get(_caller_key(agent, session))
        if work is None:
            return None
        ref, *other_fields = work
        return LastWork(Ref(ref), *other_fields)

    def decisions_of(self, agent: str, session: str | None) -> list[Decision]:
        """Those that the session recorded or, with none, that the agent recorded outside any. Oldest first."""
        rows = self._decisions.get(_caller_key(agent, session), [])
        return [Decision(text, Ref(ref), time) for text, ref, time in rows]

    def decisions_kept_for(self, ref: Ref) -> list[str]:
        """Those that its file could not take. Oldest first."""
        return [text for text, _, _ in self._decisions.get(("task", str(ref)), [])]

    def issued(self, repo: str, series: str) -> int:
        """The highest number that was ever logged in a series of keys. See `split_id`."""
        return self._issued.get(Ref.of(repo, series), 0)

    def has_ended_as(self, claim: Claim, ref: Ref) -> bool:
        """Whether the claim was ended under this ref, which its task got with no event to say so."""
        ended = self._endings.get(claim.title, {}).get(ref)
        return ended is not None and datetime.fromisoformat(ended) >= datetime.fromisoformat(claim.since)

    def carry_over(self, former: Ref, present: Ref, family: Ref) -> None:
        """Move a claim from a handle that an earlier release gave its task."""
        self.claims.setdefault(present, self.claims.pop(former)._replace(family=family))
        self.carried_over[str(former)] = str(present)

    def renamings_to_log(self) -> list[Event]:
        """The next change must log these first. Otherwise a claim that it ends would go on under its old handle."""
        return [
            Event(Action.RENAME, Ref(former), claim.title, claim.family, Ref(present), worktree=claim.worktree)
            for former, present in self.carried_over.items()
            if (claim := self.claims.get(Ref(present)))
        ]

    def take_in(self, events: list[Event]) -> None:
        for event in events:
            self._note_id(event.ref)
            if event.to:
                self._note_id(event.to)
        last_seen = {}
        for event in without_undone(events):
            self._apply(event)
            last_seen[event.family or event.ref] = event.time
        for ref, claim in self.claims.items():
            if claim.family in last_seen:
                self.claims[ref] = claim._replace(seen=last_seen[claim.family])
        titles = {claim.title for claim in self.claims.values()}
        self._endings = {title: endings for title, endings in self._endings.items() if title in titles}

    def save(self, workspace: Workspace) -> None:
        """For a writer that holds the lock, and has taken in what it appended."""
        self.versions = [version_of(path) for path in log_files(workspace)]
        _remember(workspace, self)

    def as_plain_data(self) -> dict[str, Any]:
        claims = {str(ref): claim._asdict() | {"family": str(claim.family)} for ref, claim in self.claims.items()}
        return vars(self) | {"claims": claims, "recently_done": [event.as_json() for event in self.recently_done]}

    @classmethod
    def from_plain_data(cls, data: dict[str, Any]) -> "Ledger":
        ledger = cls()
        vars(ledger).update(data)
        ledger.claims = {}
        for ref, fields in data["claims"].items():
            ledger.claims[Ref(ref)] = Claim(**fields)._replace(family=Ref(fields["family"]))
        ledger.recently_done = [event_from_json(event) for event in data["recently_done"]]
        return ledger

    def _note_id(self, ref: Ref) -> None:
        own_key = ref.key.rpartition("/")[2]
        if not (is_a_handle(own_key) and own_key.islower()) and (numbered := split_id(ref.key)):
            series, number = numbered
            self._issued[str(Ref.of(ref.repo, series))] = max(number, self.issued(ref.repo, series))

    def _apply(self, event: Event) -> None:
        action, ref = event.action, str(event.ref)
        self._follow_claims(event)
        self._follow_progress(event)
        self._follow_hiding(event)
        if action not in (Action.HIDE, Action.UNHIDE):
            self.last_event_in[str((event.to or event.ref).repo)] = event.time
        if action in (Action.DECISION, Action.NOTE) and event.text:
            self._follow_decisions(event, event.text)
        if event.seen:
            seen_ref, _, sighting = event.seen.partition("\t")
            self._sightings[seen_ref] = sighting
        if event.follows:
            self._next_rounds[str(event.follows)] = ref
        elif action == Action.REOPEN:
            self._next_rounds.setdefault(ref, "")
        if event.ordered:
            self.ordered.add(event.ordered)
        if action == Action.MOVE and event.to and event.to.repo != event.ref.repo:
            _keep_latest(self.moved, event.title, str(event.to.repo))
        if target := str(event.to or ""):
            self._follow_renaming(ref, target)
        elif action == Action.PRUNE:
            self._pruned.add(ref)
        elif action == Action.RESTORE:
            self._pruned.discard(ref)
        elif action == Action.CHECKPOINT and (name := event.file):
            self.checkpoints = list(dict.fromkeys([name, *self.checkpoints]))[:_RECENT]

    def _follow_renaming(self, ref: str, target: str) -> None:
        self.carried_over.pop(ref, None)
        if ref in self._next_rounds:
            self._next_rounds[target] = self._next_rounds.pop(ref)
        first_name = self.first_name_of(Ref(ref))
        self._first_names[ref], self._first_names[target] = f"{ref} {self._renamed_tasks}", str(first_name)
        # A ref that already forwards was taken by a new task since.
        if ref in self._forwards or ref not in self._holders:
            self._renamed_tasks += 1
            self._holders[ref] = self._renamed_tasks
        self._forwards[ref] = target
        earlier = self._forwards.pop(target, None)
        if earlier and self._holders[target] != self._holders[ref]:
            self._earlier_holders[target] = earlier
        self._holders[target] = self._holders[ref]

    def _follow_decisions(self, event: Event, text: str) -> None:
        lines = (line.partition(":") for line in text.split("\n"))
        made = [(value.strip(), str(event.ref), event.time) for name, _, value in lines if name.lower() == "decision"]
        if made:
            self._keep_decisions(_caller_key(event.agent, event.session), made)
        if event.was == IN_THE_LOG_ALONE:
            self._keep_decisions(("task", str(event.ref)), made)

    def _keep_decisions(self, key: tuple[str, str], made: list[_Row]) -> None:
        _keep_latest(self._decisions, key, [*self._decisions.get(key, []), *made][-_MOST_DECISIONS:])

    def _follow_claims(self, event: Event) -> None:
        action, ref, time, worktree = event.action, event.ref, event.time, event.worktree
        family, title = event.family or ref, event.title
        if action == Action.EDIT and ref in self.claims:
            self.claims[ref] = self.claims[ref]._replace(title=title)
        elif action == Action.START:
            self.claims.pop(ref, None)
            self.claims[ref] = Claim(event.agent, event.session, time, time, family, worktree, title, event.branch)
        elif action in ENDS_A_CLAIM or action == Action.REOPEN:  # a tick by hand is in no event
            self.claims.pop(ref, None)
            self._endings.setdefault(title, {})[str(ref)] = time
        elif (target := event.to) and (claim := self.claims.get(ref)):
            self.claims[target] = claim._replace(
                family=family, title=title, worktree=worktree if action == Action.MOVE else claim.worktree
            )
            # A new title on one branch leaves the task, and its claim, as they were on the others.
            if action == Action.MOVE or claim.worktree == worktree:
                del self.claims[ref]

    def _follow_hiding(self, event: Event) -> None:
        ref = str(event.ref)
        if event.action == Action.HIDE:
            self.hidden[ref] = event.title
        elif event.action in (Action.UNHIDE, Action.START, Action.ADD):
            self.hidden.pop(ref, None)
        elif event.to and ref in self.hidden:
            del self.hidden[ref]
            self.hidden[str(event.to)] = event.title

    def _follow_progress(self, event: Event) -> None:
        action, ref, worktree = event.action, str(event.ref), event.worktree
        if action in OWN_WORK:
            for who in (("agent", event.agent), ("session", event.session or "")):
                _keep_latest(self._last_work, who, (ref, event.time, worktree, event.title, event.branch))
        if action in (Action.DONE, Action.CANCEL):
            _keep_latest(self._finished_in, ref, worktree)
        elif action in (Action.REOPEN, Action.START, Action.RESTORE):
            self._finished_in.pop(ref, None)
        if action in (Action.DONE, Action.REOPEN):
            others = [earlier for earlier in self.recently_done[-_RECENT:] if earlier.ref != ref]
            self.recently_done = [*others, event] if action == Action.DONE else others


def _caller_key(agent: str, session: str | None) -> tuple[str, str]:
    return ("session", session) if session else ("agent", agent)


def _keep_latest(entries: dict[Any, Any], key: object, value: object) -> None:
    entries.pop(key, None)
    entries[key] = value
    if len(entries) > _MOST_KEPT:
        del entries[next(iter(entries))]


def load_ledger(context: Context) -> Ledger:
    workspace = context.workspace
    if not (paths := log_files(workspace)):
        return Ledger()
    if stored := workspace.cache.get("ledger", paths):
        ledger = Ledger.from_plain_data(stored)
    else:
        ledger = Ledger()
        ledger.versions = [version_of(path) for path in paths]
        events, ledger.problems = read_log(workspace)
        ledger.take_in(events)
        _remember(workspace, ledger)
    for problem in ledger.problems:
        context.warn(None, problem)
    return ledger


def _remember(workspace: Workspace, ledger: Ledger) -> None:
    paths = [path for path, _, _ in ledger.versions]
    workspace.cache.put("ledger", paths, ledger.as_plain_data(), ledger.versions)
