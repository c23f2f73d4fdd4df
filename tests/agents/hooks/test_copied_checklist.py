import json

import pytest

from tests.agent import Agent, two_repos


@pytest.fixture
def agent(space):
    return Agent(two_repos(space))


def checklist(agent):
    return [(todo["content"], todo["status"]) for todo in agent.runs("todos")["todos"]]


def creation(number, subject):
    task = {"id": str(number), "subject": subject}
    arguments = {"subject": subject, "description": "More words"}
    return {"tool_name": "TaskCreate", "tool_input": arguments, "tool_response": {"task": task}}


def update(agent, number, success=True, **changes):
    response = {"success": success, "taskId": str(number), "updatedFields": list(changes)}
    agent.send(
        "after_tool", tool_name="TaskUpdate", tool_input={"taskId": str(number), **changes}, tool_response=response
    )


def test_todowrite_replaces_the_list_but_a_subagents_does_not(agent):
    todos = [{"content": "Read\nit", "activeForm": "Reading", "status": "in_progress"}]
    assert agent.uses("TodoWrite", todos=todos) == ""
    agent.send("after_tool", tool_name="TodoWrite", tool_input={"todos": []}, agent_id="helper")
    assert checklist(agent) == [("Read it", "in_progress")]
    assert "Read it" in agent.hears("start", source="compact")


def test_tasks_are_created_updated_and_deleted(agent):
    for number, subject in [(10, "Ship"), (2, "Test"), (1, "Build"), (3, "Dither")]:
        agent.send("after_tool", **creation(number, subject))
    update(agent, 1, status="completed")
    update(agent, 2, status="in_progress", subject="Test well")
    update(agent, 3, status="deleted")
    update(agent, 10, success=False, status="completed")
    assert checklist(agent) == [("Build", "completed"), ("Test well", "in_progress"), ("Ship", "pending")]


def test_tasks_created_side_by_side_all_arrive(space, agent):
    processes = [space.spawn("hook", "claude") for _ in range(4)]
    for number, process in enumerate(processes):
        process.stdin.write(json.dumps(agent.payload("after_tool", **creation(number, f"Step {number}"))))
        process.stdin.close()
    assert [process.wait() for process in processes] == [0] * 4
    assert [content for content, _ in checklist(agent)] == [f"Step {number}" for number in range(4)]


def test_geminis_extra_states_are_fitted_in(agent):
    agent.harness = "gemini"
    agent.uses("write_todos", todos=[{"description": s, "status": s} for s in ("completed", "cancelled", "blocked")])
    assert checklist(agent) == [("completed", "completed"), ("blocked", "pending")]


def test_a_promoted_item_keeps_its_task(agent):
    todos = [{"content": "Write the guide", "activeForm": "Writing", "status": "pending"}]
    agent.uses("TodoWrite", todos=todos)
    (task,) = agent.runs("todos", "promote", "--repo", "api")["tasks"]
    agent.uses("TodoWrite", todos=[todos[0] | {"status": "in_progress"}])
    assert agent.runs("todos")["todos"][0]["ref"] == task["ref"]


def test_a_fork_takes_its_branchs_list_and_a_resumed_session_keeps_its_own(space, agent):
    early, late = ([{"content": text, "status": "in_progress"}] for text in ("Early", "Late"))
    parent, fork = Agent(space, "pi", "parent"), Agent(space, "pi", "fork")
    assert parent.hears("checklist", todos=late) == "▣ 0/1\n◐ Late"
    for session in (parent, fork):
        session.send("start", todos=early)
    assert checklist(parent) == [("Late", "in_progress")]
    assert checklist(fork) == [("Early", "in_progress")]
    assert "item 1" in parent.send("checklist", todos=[{"content": "x", "status": "soon"}])["deny"]
