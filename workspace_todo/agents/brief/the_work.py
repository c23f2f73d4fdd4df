"""What was decided and written down about the work, and what comes next."""

from collections.abc import Iterator

from workspace_todo.agents.brief import common
from workspace_todo.agents.brief.budget import Fact, Parts, Quote
from workspace_todo.agents.brief.common import listed
from workspace_todo.agents.brief.ranks import Rank
from workspace_todo.agents.brief.situation import Situation, is_to_be_continued
from workspace_todo.model import Ref, State, Task
from workspace_todo.operations.memory.checklist import SYMBOLS
from workspace_todo.sessions import working_file
from workspace_todo.sessions.checkpoints import NEXT_NOTED_ON
from workspace_todo.sessions.focus.focus import Focus
from workspace_todo.system import clock
from workspace_todo.system.text.durations import spell_span
from workspace_todo.system.text.quoting import quoted_path, ref_for_model
from workspace_todo.tasks.claims import claim_on
from workspace_todo.tasks.ledger import Decision


def decisions(now: Situation) -> list[Fact]:
    """Those that were recorded, and then those that someone wrote into the working file."""
    recorded = {decision.text for decision in now.decided}
    by_hand = [text for text in now.by_hand.get("decisions", []) if text not in recorded]
    # Those in the working file are anyone's, so they lead only where there is no other work.
    first = Rank.OLDER_DECISION if now.focus.lead else Rank.DECISION
    return [*recorded_decisions(now.focus, now.decided), *_from_working_file(now, "Decisions", by_hand[::-1], first)]


def recorded_decisions(focus: Focus, decided: list[Decision]) -> list[Fact]:
    """Those that the lead's task carries, and each of `decided`, whichever task it was under."""
    task_set = focus.task_set
    carried = common.decisions(task_set, focus.task) if focus.task else {}
    own: dict[str, Fact] = {}
    for later_ones, decision in enumerate(reversed(decided)):
        task = task_set.follow(decision.ref) if decision.ref.key else None
        if task and not any(decision.text in text for text in common.decisions_on(task_set, task)):
            continue  # someone has struck it out
        is_elsewhere = task is not None and task_set.top(task).ref != focus.family
        parts = (Quote(decision.text), common.of(task.ref) if task and is_elsewhere else "")
        own.setdefault(decision.text, Fact("Decisions", parts, Rank.DECISION, later_ones))
    return [*(fact for text, fact in carried.items() if text not in own), *reversed(own.values())]


def facts(now: Situation) -> Iterator[Fact]:
    task_set, task = now.task_set, now.task
    rank = Rank.NOTES if now.focus.lead else Rank.NEXT_STEP
    yield from _from_working_file(now, "Working file says", now.by_hand.get("task", []), rank)
    yield from _next_steps(now)
    if task:
        yield from common.blockers(task_set, task)
        yield from common.working_context(task_set, task)
    yield from _written(now, "Progress", "progress")
    captured: list[Parts] = [(Quote(part),) for part in now.captured]
    yield from listed("Last exchange", captured, Rank.NOTED_STATE)
    yield from _written(now, "Last exchange", "exchange")
    if task and not (now.captured or now.conversation.prompts) and "exchange" not in now.focus.written:
        yield from _inherited_exchange(now, task)
    yield from _written(now, "Pending", "pending")
    yield from _provenance(now)
    yield from _from_working_file(now, "Working file", now.by_hand.get(working_file.OTHER, []), Rank.NEIGHBOURS)
    yield from _checklist(now)
    if task:
        yield from common.plain_notes(task_set, task, Rank.NOTES)
        yield from common.steps("Its steps", task_set, task)
        if parent := task_set.parent(task):
            yield from common.steps("Sibling steps", task_set, parent, task)
        yield from common.needed_by(task_set, task)


def suggested_task(now: Situation) -> Task | None:
    """What stands under "Next step". An unrelated ready task does so only when nothing else is going on."""
    if is_to_be_continued(now.focus):
        return now.following
    if now.has_request:
        return _ready_sequel(now)
    is_repo_on_offer = now.focus.lead is not None and now.task is None and bool(now.edits)
    if is_repo_on_offer or not now.ready:
        return None
    return now.ready[0]


def _ready_sequel(now: Situation) -> Task | None:
    """The first ready task that waited for the session's last one, or is a step of one that did."""
    if now.task is None or not now.focus.task_is_own:
        return None
    sequels = now.task_set.dependencies.needing(now.task)
    for task in now.ready:
        if any(one in sequels for one in [task, *now.task_set.ancestors(task)]):
            return task
    return None


def _next_steps(now: Situation) -> Iterator[Fact]:
    outdated = _why_outdated(now)
    said: list[Parts] = [(Quote(step), outdated) for step in now.focus.written.get("next", [])]
    written = listed("Next step", said, Rank.PLANNED_STEP if outdated else Rank.NEXT_STEP, Rank.MORE_NOTED)
    is_all_there_is = (outdated or not said) and not now.conversation.prompts
    planned = list(_planned_step(now, Rank.NEXT_STEP if is_all_there_is else Rank.PLANNED_STEP))
    if outdated:
        yield from planned + written
    else:
        yield from written + planned
    rank = Rank.MORE_NOTED if said or now.has_request else Rank.CONTEXT
    yield from _from_working_file(now, "Next step", now.by_hand.get("next", []), rank)


def _why_outdated(now: Situation) -> str:
    """A remark for a noted next step whose task has ended since, so that it was probably taken. Empty otherwise."""
    focus = now.focus
    during = filter(None, (now.task_set.follow(Ref(ref)) for ref in focus.written.get(NEXT_NOTED_ON, [])))
    if ended := next((task for task in during if not task.unfinished), None):
        return f" (noted before {ref_for_model(ended.ref)} ended)"
    was_on_a_task = focus.checkpoint and focus.checkpoint.tasks
    return " (noted before that task ended)" if was_on_a_task and not focus.is_under_way else ""


def _planned_step(now: Situation, rank: Rank) -> Iterator[Fact]:
    task, following = now.task, suggested_task(now)
    if task is None or not (task.unfinished and is_to_be_continued(now.focus)):
        if following:
            yield Fact("Next step", common.named(following), rank)
        return
    is_active = task.state == State.ACTIVE or claim_on(now.task_set, task) is not None
    condition = "" if now.focus.task_is_own else "if you take it up, "
    if following and is_active:
        is_within = task in now.task_set.ancestors(following) or now.task_set.dependencies.is_blocked(task)
        yield Fact("Next step", (condition if is_within else "after this task, ", *common.named(following)), rank)
    elif not now.task_set.children(task):
        if now.focus.task_is_own:
            verb = "finish" if is_active else "start"
            yield Fact("Next step", (f"{verb} {ref_for_model(task.ref)}",), Rank.PLANNED_STEP)
    elif following:
        yield Fact("Next step", (condition, *common.named(following)), rank)


def _inherited_exchange(now: Situation, task: Task) -> list[Fact]:
    """The exchange that was noted on a family which this task depends on. What the user asked there still holds."""
    task_set, checkpoint = now.task_set, now.focus.checkpoint
    if checkpoint is None:
        return []
    for ref, fields in checkpoint.written.items():
        earlier = task_set.follow(ref) if ref and fields.get("exchange") else None
        if earlier and task_set.dependencies.path_between([task], set(task_set.family(earlier))):
            during = f" (during {ref_for_model(earlier.ref)})"
            entries: list[Parts] = [(Quote(part), during) for part in fields["exchange"]]
            return listed("Last exchange", entries, Rank.NOTED_STATE, Rank.MORE_NOTED)
    return []


def _written(now: Situation, section: str, field: str) -> Iterator[Fact]:
    items = now.focus.written.get(field, [])
    yield from listed(section, [(Quote(item),) for item in items], Rank.NOTED_STATE, Rank.MORE_NOTED)
    rank = Rank.MORE_NOTED if items or now.has_request else Rank.NOTED_STATE
    yield from _from_working_file(now, section, now.by_hand.get(field, []), rank)


def _from_working_file(now: Situation, section: str, lines: list[str], first: Rank) -> list[Fact]:
    """Lines of the working file, labelled as such, since the file is shared and they may be about other work."""
    label = "" if section.startswith("Working file") else " (working file)"
    entries: list[Parts] = [(Quote(line), label) for line in lines]
    return listed(
        section, entries, first, max(first, Rank.MORE_NOTED), rest=quoted_path(now.task_set.workspace.working_file)
    )


def _provenance(now: Situation) -> Iterator[Fact]:
    checkpoint = now.focus.checkpoint
    if checkpoint is None:
        if not now.has_request:
            yield Fact(
                "Checkpoint",
                ("none. This brief is worked out from the task files, the log and git.",),
                Rank.PLANNED_STEP,
            )
        return
    whose: Parts = ()
    if not checkpoint.is_from(now.actor):
        whose = (", from another session (", Quote(checkpoint.session or checkpoint.agent), ")")
    says_something = bool(whose) or any(now.focus.written.values())
    age = f"{spell_span(clock.age(checkpoint.time))} ago"
    yield Fact("Checkpoint", (age, *whose), Rank.CHECKPOINT if says_something else Rank.GIT_DRIFT)


def _checklist(now: Situation) -> list[Fact]:
    checklist = now.checklist
    if not checklist.items:
        return []
    tally = Fact("Checklist", (checklist.tally, "" if checklist.own else ", from an earlier session"), Rank.CHECKLIST)
    left = [item for item in checklist.items if item.status != "completed"]
    left.sort(key=lambda item: item.status == "pending")
    entries: list[Parts] = [(f"{SYMBOLS[item.status]} ", Quote(item.with_ref)) for item in left]
    return [
        tally,
        *listed("Checklist", entries[:1], Rank.CHECKLIST),
        *listed("Checklist", entries[1:], Rank.MORE_NOTED, rest="wtodo todos"),
    ]
