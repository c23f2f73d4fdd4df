"""The fake GitHub, and what wtodo asks of it, against GitHub's own OpenAPI description."""

import json
import re

import jsonschema
import pytest

from tests.sources.forges.support import member_on
from tests.support import PROJECT

pytestmark = pytest.mark.interop

_FOLDER = PROJECT / ".peers/github-api/node_modules/@octokit/openapi/generated"
_OPERATIONS = {
    "/meta",
    "/user",
    "/user/teams",
    "/repos/{owner}/{repo}",
    "/repos/{owner}/{repo}/issues",
    "/repos/{owner}/{repo}/issues/{issue_number}",
    "/repos/{owner}/{repo}/issues/{issue_number}/dependencies/blocked_by",
    "/repos/{owner}/{repo}/pulls",
}


class Description:
    def __init__(self, name):
        self._document = json.loads((_FOLDER / name).read_bytes(), object_hook=_with_null_as_a_type)

    def faults(self, request, answer):
        operation = self._document["paths"][operation_of(request)]["get"]
        parameters = {one["name"]: one["schema"] for one in map(self._resolved, operation.get("parameters", []))}
        for name, value in request.query.items():
            yield from self._faults(int(value) if value.isdigit() else value, parameters[name])
        response = self._resolved(operation["responses"][str(answer.status)])
        yield from self._faults(answer.body, response["content"]["application/json"]["schema"])

    def _faults(self, value, schema):
        validator = jsonschema.Draft4Validator({**schema, "components": self._document["components"]})
        return [fault.message[:200] for fault in validator.iter_errors(value)]

    def _resolved(self, node):
        if "$ref" not in node:
            return node
        _, _, kind, name = node["$ref"].split("/")
        return self._document["components"][kind][name]


def _with_null_as_a_type(node):
    """OpenAPI's `nullable` is not JSON Schema's."""
    return {"anyOf": [{"type": "null"}, node]} if node.get("nullable") is True else node


def operation_of(request):
    path = re.sub(r"/(repos/[^/]+/[^/]+|repositories/\d+)", "/repos/{owner}/{repo}", request.path)
    return re.sub(r"/\d+", "/{issue_number}", path.removeprefix("/api/v3"))


@pytest.fixture
def exchanges(space, github, app, as_sam):
    """Of syncs that meet every kind of thing."""
    github.page_size = 3
    lib = github.project("sam/lib", private=True)
    member_on(space, "lib", lib.url)
    member_on(space, "none", f"{github.url}/sam/none")
    epic = app.add("Epic", body="Text", labels=["bug"], assignees=["sam"], milestone=("1.0", "2031-01-01T08:00:00Z"))
    app.add("Step", parent=epic, blocked_by=[lib.add("Base")])
    app.add("No", state="closed", reason="not_planned")
    app.add("Merged", branch="a", state="closed", merged=True)
    app.add("Draft", branch="b", draft=True, reviewers=["sam"], fork=github.project("kim/app"), labels=["bug"])
    app.add("For the team", branch="c", teams=[2])
    spam, misplaced = app.add("Spam"), app.add("Misplaced")
    space.run("sync")
    epic.change(title="Saga")
    app.remove(spam)
    app.remove(misplaced, to=lib)
    lib.rename("sam/library")
    space.run("sync")
    # The question whether it is a Gitea is no request to GitHub.
    return [pair for pair in zip(github.requests, github.answers, strict=True) if "/api/v3/" in pair[0].path]


@pytest.mark.parametrize("name", ["api.github.com.json", "ghes-3.19.json"])
def test_each_request_and_each_reply_is_as_described(exchanges, name):
    description = Description(name)
    assert {operation_of(request) for request, _ in exchanges} == _OPERATIONS
    assert {answer.status for _, answer in exchanges} == {200, 301, 404, 410}
    assert [fault for exchange in exchanges for fault in description.faults(*exchange)] == []

    request, answer = next(one for one in exchanges if one[0].path.endswith("/issues") and one[1].body)
    answer.body[0]["number"] = "7"
    assert list(description.faults(request, answer)) == ["'7' is not of type 'integer'"]
