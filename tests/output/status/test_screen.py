import re
import sys

import pytest

from tests.support import put
from tests.systems import posix_only

TASKS = """\
- [ ] **#1** A task that is long overdue, with a title that is too long for any line of the screen due:2020-01-01
- [ ] **#2** Urgent #p0
- [ ] **#3** Under way #inprogress
- [ ] **#4** To be looked at #review
- [ ] **#5** Badly dated due:2020-02-31
"""


@pytest.fixture
def crowded(space):
    for number in range(50):
        space.repo(f"repo{number:02}", TASKS if number % 2 else "- A guess\n")
    put(space.root, {"TODO.md": "".join(f"- [ ] Goal {n}\n  > depends-on: repo01#{n}\n" for n in range(1, 6))})
    return space


@pytest.fixture
def on_screen(crowded, monkeypatch):
    """Runs `status` on a terminal of that many lines, and gives the lines of both streams."""

    def run(lines, *arguments):
        monkeypatch.setenv("COLUMNS", "80")
        monkeypatch.setenv("LINES", str(lines))
        monkeypatch.setenv("TERM", "xterm")
        return re.sub(r"\x1b\[[0-9;]*m", "", on_a_terminal(crowded, "status", *arguments)).splitlines()

    return run


def on_a_terminal(space, *arguments):
    pty = pytest.importorskip("pty", reason=f"{sys.platform} has no pty")
    ours, theirs = pty.openpty()
    process = space.spawn(*arguments, stdout=theirs, stderr=theirs)
    with open(theirs, "wb"):
        pass  # closed, so that reading ends with the process
    shown = b""
    with open(ours, "rb", buffering=0) as screen:
        try:
            while chunk := screen.read(1 << 16):
                shown += chunk
        except OSError:
            pass  # Linux says this at the end
    assert process.wait() == 0
    return re.sub(r"\r(?!\n).*\r(\x1b\[2?K)?", "", shown.decode())


@posix_only
@pytest.mark.parametrize("lines", [24, 40])
def test_it_fills_the_screen_and_no_more(on_screen, lines):
    shown = on_screen(lines)
    assert lines - 3 <= len(shown) <= lines - 2
    assert max(map(len, shown)) <= 80


@posix_only
def test_every_section_gets_a_share_in_its_order(on_screen):
    headings = [line.partition(" (")[0] for line in on_screen(24) if " of " in line and not line.startswith(" ")]
    assert headings == ["Needs you", "Needs attention", "Working on", "Goals"]


@posix_only
def test_a_heap_of_overdue_tasks_hides_no_urgent_one(on_screen):
    assert any("priority 0" in line for line in on_screen(24))


@posix_only
def test_the_last_line_counts_the_rest_and_says_how_to_see_it(on_screen):
    assert re.fullmatch(r"\d+ more repos and 25 warnings. `wtodo status --all` shows everything.", on_screen(24)[-1])
    everything = "\n".join(on_screen(24, "--all"))
    assert len(set(re.findall(r"(?m)^repo\d\d", everything))) == 50
    assert everything.count("warning:") == 25


@posix_only
def test_the_repo_that_was_worked_on_last_comes_first(space, monkeypatch):
    for number in range(25):
        monkeypatch.setenv("GIT_COMMITTER_DATE", "2021-01-01T12:00:00" if number == 17 else "2020-01-01T12:00:00")
        space.repo(f"repo{number:02}", "- [ ] Task\n", git=True)
    monkeypatch.setenv("LINES", "24")
    assert re.findall(r"repo\d\d", on_a_terminal(space, "status"))[0] == "repo17"


def test_a_pipe_keeps_every_repo(crowded):
    assert len(set(re.findall(r"(?m)^repo\d\d", crowded.run("status").out))) == 50
