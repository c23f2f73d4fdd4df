"""What the event log adds up to. It is cached, so a year of events costs a command no more than a day of them."""

from typing import Any, NamedTuple

from workspace_todo.board.events import Event, log_files, read_log, without_undone
from workspace_todo.storage.files import change_stamp
from workspace_todo.todofile.model import last_number
from workspace_todo.workspace.model import Workspace

ENDS_A_CLAIM = ("stop", "done", "cancel", "delete", "archive", "prune")
_RECENT = 20
_MOST_TRACES = 200
_MAX_HOPS = 1000


class Claim(NamedTuple):
    agent: str
    session: str | None
    since: str
    seen: str
    """The last event anywhere in the task's family."""
    family: str
    worktree: str | None
    title: str


class Trace(NamedTuple):
    """The task that someone last started, stopped or finished."""

    ref: str
    time: str
    worktree: str | None
    title: str = ""


class Ledger:
    def __init__(self) -> None:
        self.claims: dict[str, Claim] = {}
        """By ref, the most recently started last."""
        self.pruned: set[str] = set()
        self.finished_in: dict[str, str | None] = {}
        """By ref, the worktree in which a task was lately finished. None is the main checkout."""
        self.recently_done: list[Event] = []
        self.checkpoints: list[str] = []
        """The file names of the latest ones, newest first."""
        self.problems: list[str] = []
        self._forwards: dict[str, str] = {}
        self._earlier_holders: dict[str, str] = {}
        self._issued: dict[str, int] = {}
        self._traces: dict[tuple[str, str], tuple[str, str, str | None, str]] = {}

    def forward(self, ref: str) -> list[str]:
        """The later refs of a task that was moved or renamed, in order."""
        chain: dict[str, None] = {}
        while (ref := self._forwards.get(ref, "")) and ref not in chain and len(chain) < _MAX_HOPS:
            chain[ref] = None
        return list(chain)

    def earlier_holder(self, ref: str) -> str | None:
        """For a ref that is in use: the later ref of another task that had it before."""
        return self._forwards.get(ref) or self._earlier_holders.get(ref)

    def trace_of(self, agent: str, session: str | None) -> Trace | None:
        """The session's or, with none, the agent's."""
        trace = self._traces.get(("session", session) if session else ("agent", agent))
        return Trace(*trace) if trace else None

    def issued(self, repo: str, parent_id: str) -> int:
        """The highest number ever seen directly under an id, or among a repo's roots for an empty one."""
        return self._issued.get(f"{repo}#{parent_id}", 0)

    def take_in(self, events: list[Event]) -> None:
        for event in events:
            self._note_id(event["ref"])
            self._note_id(event.get("to") or "")
        for event in without_undone(events):
            self._apply(event)

    def save(self, workspace: Workspace, key: object = None) -> None:
        claims = {ref: tuple(claim) for ref, claim in self.claims.items()}
        workspace.cache.put("ledger", key or _log_state(workspace), vars(self) | {"claims": claims})

    def _note_id(self, ref: str) -> None:
        repo, _, key = ref.partition("#")
        parent, _, last = key.rpartition(".")
        if last.isdigit() and (number := last_number(last)):
            self._issued[f"{repo}#{parent}"] = max(number, self.issued(repo, parent))

    def _apply(self, event: Event) -> None:
        action, ref = event["action"], event["ref"]
        self._follow_claims(event)
        self._follow_progress(event)
        if target := event.get("to"):
            self._forwards[ref] = target
            if (earlier := self._forwards.pop(target, None)) and ref not in (earlier, *self.forward(earlier)):
                self._earlier_holders[target] = earlier
        elif action == "prune":
            self.pruned.add(ref)
        elif action == "restore":
            self.pruned.discard(ref)
        elif action == "checkpoint" and (name := event.get("file")):
            self.checkpoints = list(dict.fromkeys([name, *self.checkpoints]))[:_RECENT]

    def _follow_claims(self, event: Event) -> None:
        action, ref, time, worktree = event["action"], event["ref"], event["time"], event.get("worktree")
        family, title = event.get("family") or ref, event.get("title") or ""
        if action == "edit" and ref in self.claims:
            self.claims[ref] = self.claims[ref]._replace(title=title)
        elif action == "start":
            self.claims.pop(ref, None)
            self.claims[ref] = Claim(event["agent"], event.get("session"), time, time, family, worktree, title)
        elif action in ENDS_A_CLAIM:
            self.claims.pop(ref, None)
        elif (target := event.get("to")) and (claim := self.claims.get(ref)):
            self.claims[target] = claim._replace(
                family=family, worktree=worktree if action == "move" else claim.worktree
            )
            # A new title on one branch leaves the task, and its claim, as they were on the others.
            if action == "move" or claim.worktree == worktree:
                del self.claims[ref]
        for held, claim in self.claims.items():
            if claim.family == family:
                self.claims[held] = claim._replace(seen=time)

    def _follow_progress(self, event: Event) -> None:
        action, ref, worktree = event["action"], event["ref"], event.get("worktree")
        if action in ("start", "stop", "done", "cancel"):
            for who in (("agent", event["agent"]), ("session", event.get("session") or "")):
                _keep_latest(self._traces, who, (ref, event["time"], worktree, event.get("title") or ""))
        if action in ("done", "cancel"):
            _keep_latest(self.finished_in, ref, worktree)
        elif action in ("reopen", "start", "restore"):
            self.finished_in.pop(ref, None)
        if action in ("done", "reopen"):
            others = [earlier for earlier in self.recently_done[-_RECENT:] if earlier["ref"] != ref]
            self.recently_done = [*others, event] if action == "done" else others


def _keep_latest(entries: dict[Any, Any], key: object, value: object) -> None:
    entries.pop(key, None)
    entries[key] = value
    if len(entries) > _MOST_TRACES:
        del entries[next(iter(entries))]


def load_ledger(workspace: Workspace) -> Ledger:
    key = _log_state(workspace)
    if not key:
        return Ledger()
    stored = workspace.cache.get("ledger", key)
    ledger = Ledger()
    if isinstance(stored, dict):
        vars(ledger).update(stored, claims={ref: Claim(*claim) for ref, claim in stored["claims"].items()})
    else:
        events, ledger.problems = read_log(workspace)
        ledger.take_in(events)
        ledger.save(workspace, key)
    for problem in ledger.problems:
        workspace.warn(None, problem)
    return ledger


def _log_state(workspace: Workspace) -> list[object]:
    return [change_stamp(path) for path in log_files(workspace)]
