import sys

import pytest

from workspace_todo.model import Action, Ref
from workspace_todo.tasks.events import Event
from workspace_todo.tasks.ledger import Ledger


def event(action, key, *, to=None, minute=0, **fields):
    time = f"2026-01-01T10:{minute:02}:00+00:00"
    target = Ref.of("api", to) if to else None
    return Event(action, Ref.of("api", key), "t", to=target, time=time, change="c", agent="ann", **fields)


def summed(*batches):
    ledger = Ledger()
    for events in batches:
        ledger.take_in(events)
    return ledger


def lines_run_to_sum(events):
    lines = 0

    def count(*_):
        nonlocal lines
        lines += 1
        return count

    earlier_tracer = sys.gettrace()
    sys.settrace(count)
    try:
        summed(events)
    finally:
        sys.settrace(earlier_tracer)
    return lines


@pytest.mark.parametrize("action", list(Action))
def test_each_kind_of_event_costs_the_same_however_many_claims_are_held(action):
    def log(size):
        starts = [event(Action.START, str(number), session=f"s{number}") for number in range(size)]
        others = [event(action, str(number), text="decision: yes", file=f"{number}.md") for number in range(size)]
        return starts + others

    assert lines_run_to_sum(log(400)) < 5 * lines_run_to_sum(log(100))


def test_taking_old_refs_again_costs_the_same_however_long_the_chain_of_renamings():
    def log(size):
        chain = [event(Action.RENAME, f"h{number}", to=f"h{number + 1}") for number in range(size)]
        return chain + [event(Action.RENAME, f"new{number}", to=f"h{number}") for number in range(size)]

    assert lines_run_to_sum(log(400)) < 5 * lines_run_to_sum(log(100))


def test_a_claim_was_last_seen_at_the_latest_event_in_its_family():
    starts = [event(Action.START, "1.1", family=Ref("api#1")), event(Action.START, "2", minute=1)]
    later = [event(Action.NOTE, "1.2", family=Ref("api#1"), minute=5), event(Action.NOTE, "3", minute=9)]
    for ledger in (summed(starts + later), summed(starts, later)):
        assert {ref: claim.seen[14:16] for ref, claim in ledger.claims.items()} == {"api#1.1": "05", "api#2": "01"}


def test_a_task_that_gets_its_old_ref_back_is_no_earlier_holder_of_it():
    there = [event(Action.RENAME, "a", to="b"), event(Action.RENAME, "b", to="c")]
    assert summed(there, [event(Action.RENAME, "c", to="a")]).earlier_holder(Ref("api#a")) is None
    assert summed(there, [event(Action.RENAME, "x", to="a")]).earlier_holder(Ref("api#a")) == "api#b"
