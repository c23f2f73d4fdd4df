"""`list --format`: for a calendar, and for an editor."""

from datetime import date, timedelta

from icalendar import Calendar


def events(space, *filters):
    return Calendar.from_ical(space.run("list", "--format", "ics", *filters).out).walk("VEVENT")


def ids(space):
    return {event.decoded("dtstart").day: event["uid"] for event in events(space)}


def test_each_dated_task_is_an_event_with_a_reminder(space):
    title = "Pay; the café, \\ " + "长" * 60
    space.repo("r", f"- [ ] **#1** {title} #p1 #money 📅 2091-03-01\n  > END:VEVENT\n- [ ] b 🛫 2091-03-02\n- [ ] c\n")
    first, second = events(space)
    assert (first["summary"], first.decoded("dtstart"), first["priority"]) == (f"r: {title}", date(2091, 3, 1), 3)
    assert first["description"] == "r#1 (r/TODO.md:1)\nEND:VEVENT"
    assert [alarm.decoded("trigger") for alarm in first.walk("VALARM")] == [timedelta(hours=9)]
    assert second.decoded("dtstart") == date(2091, 3, 2)
    assert "1 task with no date" in space.run("list", "--format", "ics").err


def test_a_finished_task_reminds_of_nothing(space):
    space.repo("r", "- [x] a 📅 2091-03-01\n")
    assert events(space) == []
    assert events(space, "--all")[0].walk("VALARM") == []


def test_an_id_outlasts_a_new_title_and_a_move_and_is_never_anothers(space):
    space.repo("r", "- [ ] Pay 📅 2091-03-01\n")
    space.repo("other", "- [ ] a\n")
    before = ids(space)
    space.ok("edit", "pay", "--title", "Settle")
    space.ok("move", "settle", "other")
    space.ok("add", "Pay", "--repo", "r", "--due", "2091-03-02")
    assert ids(space)[1] == before[1] != ids(space)[2]


def test_locations_lead_from_where_one_stands(space):
    space.repo("api", "\n- [ ] **#1** Fix \x1b[2Jit\n")
    space.repo("web", "- [ ] **#2** Draw\n")
    lines = space.run("list", "--format", "locations", cwd="web").out.splitlines()
    assert lines[0].startswith("../api/TODO.md:2: api#1 Fix ")
    assert "\x1b" not in lines[0]
    assert lines[1] == "TODO.md:1: web#2 Draw"


def test_one_layout_at_a_time(space):
    assert space.fails("list", "--format", "ics")["code"] == "usage"
