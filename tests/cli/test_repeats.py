import os

from tests.systems import posix_only

BAD_DATE = "- [ ] Pay due:2026-13-45\n"


def test_a_warning_comes_again_for_a_change_a_new_day_or_another_session(space, set_clock):
    set_clock("2026-03-01T09:00")
    space.repo("r", BAD_DATE)
    assert "2026-13-45" in space.run("list").err
    space.write("r", f"- [ ] It moves down\n{BAD_DATE}")
    assert space.run("status").err == ""
    assert "2026-13-45" in space.run("--session", "s", "list").err
    space.write("r", BAD_DATE.replace("45", "46"))
    assert ["2026-13-46" in space.run("list").err for _ in range(2)] == [True, False]
    set_clock("2026-03-02T09:01")
    assert "2026-13-46" in space.run("list").err


def test_some_answers_always_have_it(space):
    space.repo("r", BAD_DATE)
    space.run("list")
    for arguments in (["list", "--json"], ["list", "--strict"], ["doctor"], ["report"]):
        result = space.run(*arguments)
        assert "2026-13-45" in result.out + result.err, arguments
    assert "2026-13-45" in space.run("report", "--format", "html").out


def test_a_conflict_and_an_unreadable_source_are_always_said(space):
    space.repo("r", BAD_DATE * 4 + "<<<<<<< ours\n- [ ] a\n=======\n- [ ] b\n>>>>>>> theirs\n")
    space.repo("broken", b"\0")
    space.run("list")
    again = space.run("list").err
    assert "conflict" in again
    assert "NUL bytes" in again
    assert "2026-13-45" not in again


@posix_only
def test_a_terminal_gets_whole_words(space):
    space.repo("r", BAD_DATE)
    words = space.run("list", "--strict").err.split()
    leader, follower = os.openpty()
    space.spawn("list", "--strict", stderr=follower, env=os.environ | {"COLUMNS": "30", "NO_COLOR": "1"}).communicate()
    text = os.read(leader, 65536).decode()
    os.close(follower)
    os.close(leader)
    assert text.split() == words
    assert all(len(line) <= 30 or " " not in line.strip() for line in text.splitlines())


def test_a_link_to_a_reworded_task_is_said_once(space):
    space.repo("r", "- [ ] Paint\n- [ ] Add an OIDC client to the server\n- [ ] Ship\n")
    space.ok("link", "ship", "--depends-on", "oidc")
    space.write("r", space.text("r").replace("OIDC client", "OIDC login client"))
    assert ["reworded by hand" in space.run(command).err for command in ("list", "next")] == [True, False]
