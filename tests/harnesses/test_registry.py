import pytest

from workspace_todo.harnesses.registry import all_harnesses, session_variables
from workspace_todo.workspace.actor import session_in_environment

VARIABLES = [harness.session_variable for harness in all_harnesses() if harness.session_variable]


@pytest.mark.parametrize("variable", VARIABLES)
def test_each_harnesss_session_variable_is_found(monkeypatch, variable):
    monkeypatch.setenv(variable, "s7")
    assert session_in_environment(session_variables()) == "s7"
