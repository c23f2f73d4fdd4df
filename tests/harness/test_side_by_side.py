"""Two real harnesses at work in one checkout at once. Each is set up by `wtodo install`."""

import json
import threading
from contextlib import suppress

import pytest

from tests.harness.drivers.claude import ClaudeCode
from tests.harness.drivers.codex import Codex
from tests.harness.drivers.copilot import CopilotCli
from tests.harness.drivers.gemini import GeminiCli
from tests.harness.drivers.openclaw import OpenClaw
from tests.harness.drivers.opencode import OpenCode
from tests.harness.drivers.pi import Pi
from tests.harness.model import text_of
from tests.harness.peers import wait_until
from tests.support import make_checkout

pytestmark = pytest.mark.harness
DRIVERS = (ClaudeCode, Codex, GeminiCli, OpenCode, CopilotCli, Pi, OpenClaw)


def needs(agent, kind):
    listed = json.loads(agent.wtodo("status", "--json"))["needs_you"]
    return {need["harness"]: need for need in listed if need["kind"] == kind}


def wait_for_need(agent, kind, reason):
    def is_listed():
        need = needs(agent, kind).get(agent.name)
        return need and need["reason"] == reason

    wait_until(is_listed, lambda: agent.wtodo("status"))


@pytest.mark.parametrize("driver", DRIVERS, ids=lambda driver: driver.name)
def test_each_is_told_of_the_others_edit_and_both_are_seen_to_wait(launch, model, driver):
    agent = launch(driver)
    # Copilot would run Claude Code's hooks too, so the partner is pi, whose hooks nobody else reads.
    partner = launch(ClaudeCode if driver is Pi else Pi, space=agent.space)
    make_checkout(agent.space.root / "web")
    page = agent.space.root / "web" / "page.html"
    agent.stay_open()

    partner.say("Darken the footer.", partner.shell(f"echo dark >> {page}"))
    agent.say("Widen the footer.", agent.shell(f"echo wide >> {page}"))
    assert f'"page.html" in web was also edited by "robin" ({partner.name})' in text_of(model.last)
    wait_for_need(agent, "waiting", "has ended its turn")
    assert needs(agent, "waiting").keys() == {agent.name, partner.name}

    partner.say("Go on.", partner.shell(f"echo darker >> {page}"), partner.shell("wtodo status > status.txt"))
    assert f'"page.html" in web was also edited by "robin" ({agent.name})' in text_of(model.last)
    while_it_worked = (agent.space.root / "status.txt").read_text()
    assert f"robin ({agent.name}, main) has ended its turn" in while_it_worked
    assert f"robin ({partner.name}, main) has ended its turn" not in while_it_worked

    partner.quit()
    wait_for_need(partner, "abandoned", "left 1 file uncommitted")
    command = needs(partner, "abandoned")[partner.name]["command"]
    assert "Darken the footer." in agent.wtodo(*command.split()[1:])


@pytest.mark.parametrize("driver", [d for d in DRIVERS if hasattr(d, "must_ask")], ids=lambda driver: driver.name)
def test_one_that_asks_for_a_permission_is_seen_to_wait(launch, driver):
    agent = launch(driver)
    step = agent.must_ask()

    def say_and_leave_unanswered():
        with suppress(AssertionError, OSError):  # the harness is killed while it waits
            agent.say("Tidy up.", step)

    threading.Thread(target=say_and_leave_unanswered, daemon=True).start()
    wait_for_need(agent, "waiting", "asks for a permission")
