"""What is peculiar to the real OpenClaw."""

import json

import pytest

from tests.harness.drivers.openclaw import OpenClaw
from tests.harness.model import OVERFLOW, text_of
from tests.harness.peers import assert_knows_the_work, begin_work, words_kept

pytestmark = pytest.mark.harness
NEXT = "revoke the staging key"


def test_overflow_compaction_in_mid_run_knows_what_that_run_did(launch, model):
    claw = launch(OpenClaw)
    claw.say("The code word is tangerine.")
    claw.say("Go on.", claw.shell(begin_work(NEXT)), OVERFLOW)
    assert_knows_the_work(model.first_after_compaction(), NEXT)
    assert "tangerine" in claw.wtodo("brief", "--session", claw.session)
    assert "tangerine" not in claw.wtodo("brief", "--session", "another")


def test_the_system_prompt_holds_from_turn_to_turn_and_a_reset_drops_the_conversation(launch, model):
    claw = launch(OpenClaw)
    claw.say("The code word is tangerine.", claw.shell(begin_work(NEXT)))
    system_prompt = model.last["messages"][0]
    claw.say("Now fix the footer.")
    assert model.last["messages"][0] == system_prompt
    claw.call("sessions.reset", key=claw.session)
    claw.say("Darken the header.")
    assert_knows_the_work(text_of(model.last), NEXT)
    assert "tangerine" not in text_of(model.last)
    assert [words.partition(".")[0] for words in words_kept(claw.space)] == ["Darken the header"]


def test_one_shot_runs_from_a_global_install_are_no_crashes(space, home, model):
    claw = OpenClaw(space, home, model, install=["--global"])
    config = json.loads((path := home / ".openclaw" / "openclaw.json").read_text())
    entry = {"hooks": {"allowConversationAccess": True}, "config": {"workspace": str(space.root)}}
    config["plugins"]["entries"] = {"wtodo": entry}
    path.write_text(json.dumps(config))
    model.will(claw.shell(begin_work(NEXT)))
    for _ in range(2):
        claw.run("openclaw", "agent", "--local", "--agent", "main", "-m", "Go on.")
    assert_knows_the_work(text_of(model.last), NEXT)
    assert "this is a recovery" not in text_of(model.last)
