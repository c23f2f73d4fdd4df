import pytest

from workspace_todo.agents.harnesses.registry import all_harnesses, session_variables
from workspace_todo.workspace.actor import session_in_environment

VARIABLES = [variable for harness in all_harnesses() for variable in harness.session_variables]


@pytest.mark.parametrize("variable", VARIABLES)
def test_each_harnesss_session_variable_is_found(monkeypatch, variable):
    monkeypatch.setenv(variable, "s7")
    assert session_in_environment(session_variables()) == "s7"


def test_a_codex_subagent_is_in_the_session_and_not_in_its_own_thread(monkeypatch):
    for variable, value in {
        "CODEX_THREAD_ID": "t2",
        "CODEX_SESSION_ID": "s7",
        "CLAUDE_CODE_SESSION_ID": "outer",
    }.items():
        monkeypatch.setenv(variable, value)
    assert session_in_environment(session_variables()) == "s7"
