import json

import pytest

from tests.support import warnings_of


@pytest.fixture
def at(space, set_clock):
    space.repo("a", "- [ ] **#1** p\n  - [ ] **#1.1** c\n")
    space.repo("b", "- [ ] **#1** x\n")

    def run(moment, *arguments):
        set_clock(f"2026-03-{moment}")
        return space.ok(*arguments)

    return run


def hours(answer):
    return {total["key"]: total["seconds"] / 3600 for total in answer["totals"]}


def test_sums_by_task_repo_agent_and_day(space, at):
    at("01T22:00", "start", "a#1")
    at("01T23:00", "start", "a#1.1")
    at("01T23:00", "start", "b#1", "--agent", "ann")
    at("02T01:00", "done", "a#1", "--with-subtasks")
    assert hours(at("02T03:00", "time")) == {"b#1": 4, "a#1": 3, "a#1.1": 2}
    assert hours(space.ok("time", "--by", "repo")) == {"b": 4, "a": 3}
    assert hours(space.ok("time", "--by", "agent", "--since", "2026-03-02")) == {"ann": 3, "robin": 1}
    assert hours(space.ok("time", "--by", "day")) == {"2026-03-01": 3, "2026-03-02": 4}
    assert "ann, 4h 00m" in space.run("status").out
    assert space.ok("show", "a#1")["seconds"] == 3 * 3600


def test_a_forgotten_timer_is_flagged_and_not_counted_as_days(at):
    at("01T09:00", "start", "a#1")
    at("01T11:00", "note", "a#1.1", "still at it")
    answer = at("09T09:00", "time")
    assert hours(answer) == {"a#1": 3}
    assert answer["forgotten"] == ["a#1"]


def test_a_clock_set_back_gives_no_negative_time(space, at):
    at("02T09:00", "start", "a#1")
    at("01T09:00", "stop", "a#1")
    assert space.ok("time")["seconds"] == 0
    space.ok("start", "a#1", "--agent", "ann")


def test_time_follows_a_move(at):
    at("01T09:00", "start", "b#1")
    at("01T10:00", "move", "b#1", "a")
    assert hours(at("01T11:00", "time")) == {"a#2": 2}


def test_an_event_has_its_facts_and_a_torn_line_costs_only_itself(space, at):
    at("01T09:00", "start", "a#1", "--session", "s")
    (log,) = (space.root / ".wtodo/events").iterdir()
    event = json.loads(log.read_text())
    assert [event[key] for key in ("v", "agent", "session", "ref", "action")] == [1, "robin", "s", "a#1", "start"]
    assert event["time"][-6] in "+-"
    log.write_text(log.read_text() + '{"v": 1, "ti')
    assert f"{log}:2 is damaged" in warnings_of(at("01T10:00", "brief"))
    at("01T10:00", "stop", "a#1")
    assert hours(at("01T12:00", "time")) == {"a#1": 1}
