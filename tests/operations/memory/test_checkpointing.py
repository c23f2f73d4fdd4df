import stat

import pytest

from tests.agent import Agent
from tests.systems import posix_only

BY_HAND = """\
# Working Context
Last updated: Tuesday 10:00

## Active task
Rewriting GoProX

## Next steps
1. Ask about the MAX
   ```
   ## not a heading
   ```

## Links
- the wiki
"""


def brief(space, *arguments):
    return space.ok("brief", *arguments)["text"]


def test_fields_carry_over_within_a_family_and_come_back_with_it(demo):
    demo.ok("start", "GoProX#12.3")
    demo.ok("checkpoint", "--progress", "half", "--pending", "review", "--pending", "CI")
    demo.ok("done", "GoProX#12.3")
    demo.ok("start", "GoProX#12.4")
    demo.ok("checkpoint", "--pending", "")
    assert '"half"' in brief(demo)
    assert '"review"' not in brief(demo)
    demo.ok("start", "pi-infra#2.2")
    demo.ok("checkpoint")
    assert '"half"' not in brief(demo)
    demo.ok("stop", "pi-infra#2.2")
    assert '"half"' in brief(demo)


def test_decisions_accumulate_under_the_top_ancestor(demo):
    for decision in ("Use uv", "No GUI", "Use uv"):
        demo.ok("checkpoint", "--decision", decision)
    assert demo.ok("show", "GoProX#12")["tasks"][0]["notes"][1:] == ["decision: Use uv", "decision: No GUI"]


def test_with_no_active_task_a_decision_goes_to_the_working_file(space):
    space.ok("checkpoint", "--decision", "Use uv", "--next", "Pick a repo")
    space.ok("checkpoint", "--decision", "No GUI")
    assert "## Decisions\n\n- Use uv\n- No GUI\n" in (space.root / "memory/working.md").read_text()
    assert all(part in brief(space) for part in ("Use uv", "No GUI", "Pick a repo"))


def test_the_working_file_has_its_sections(demo):
    demo.ok("checkpoint", "--progress", "# half\n## Pending", "--next", "test")
    text = (demo.root / "memory/working.md").read_text()
    sections = ["Active Task", "Current State", "Last Exchange", "Pending", "Next Steps"]
    assert [line for line in text.splitlines() if line[:1] == "#"] == [
        "# Working Context",
        *(f"## {s}" for s in sections),
    ]
    assert "**Last updated:** 20" in text


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_what_was_written_by_hand_is_read_and_kept(demo, encoding, newline):
    path = demo.root / "memory/working.md"
    path.parent.mkdir()
    path.write_text(BY_HAND, encoding, newline=newline)
    assert all(part in brief(demo) for part in ("Rewriting GoProX", 'Ask about the MAX"', "the wiki"))
    demo.ok("checkpoint", "--next", "first", "--progress", "ours")
    path.write_text(path.read_text(encoding).replace("- ours", "- ours, amended"), encoding, newline=newline)
    demo.ok("checkpoint", "--next", "second", "--progress", "newer")
    text = path.read_text(encoding)
    remaining = iter(text.splitlines())
    assert all(line in remaining for line in BY_HAND.splitlines() if line and "updated" not in line)
    assert "- first" not in text
    assert "- second" in text
    assert "- ours, amended" in text
    assert text.count("Last updated") == 1


@pytest.mark.parametrize(
    "text",
    [
        "Last updated: 2026-03-01 by Oliver (do not push)",
        "## Notes\nLast updated deps to 2.4",
        "```\nlast updated: 1\n```",
    ],
)
def test_only_a_bare_timestamp_at_the_top_is_replaced(demo, text):
    path = demo.root / "memory/working.md"
    path.parent.mkdir()
    path.write_text(f"{text}\n")
    demo.ok("checkpoint")
    assert set(text.splitlines()) <= set(path.read_text().splitlines())


@posix_only
def test_captured_text_is_private_and_an_automatic_checkpoint_erases_nothing(demo):
    demo.ok("start", "GoProX#12.3", "--session", "s")
    demo.ok("checkpoint", "--next", "written", "--session", "s")
    for session in ("s", "bystander"):
        agent = Agent(demo, "claude", session)
        agent.asks(f"Mind the secret of {session}")
        agent.send("end", reason="exit")
    holders = [path for path in demo.root.rglob("*") if path.is_file() and b"secret" in path.read_bytes()]
    assert {(path.parents[2].name, stat.S_IMODE(path.stat().st_mode)) for path in holders} == {("local", 0o600)}
    assert all(part in brief(demo, "--session", "s") for part in ("secret of s", "written"))
    assert "secret" not in brief(demo, "--session", "new") + brief(demo)
    assert "written" in brief(demo, "--session", "new")
    assert demo.ok("search", "secret")["hits"] == []
    assert "- written" in (demo.root / "memory/working.md").read_text()
