"""A GitHub Enterprise Server on loopback. `test_github_description.py` holds it to GitHub's OpenAPI description."""

import json
import re
import time
from dataclasses import dataclass, field
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from threading import Thread
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.sources.forges import github_shapes as shapes

TOKEN = "made-up-token-for-sam"
_PROJECT = r"/api/v3/(?:repos/(?P<path>[^/]+/[^/]+)|repositories/(?P<id>\d+))(?P<rest>/.*)?"


class Answer(NamedTuple):
    status: int
    body: object
    """Bytes are sent as they are, and anything else as JSON."""
    headers: tuple = ()


class Request(NamedTuple):
    path: str
    query: dict
    authorization: str | None


def error(status, message, **headers):
    named = tuple((name.replace("_", "-"), str(value)) for name, value in headers.items())
    return Answer(status, {"message": message, "documentation_url": "https://example.com/rest"}, named)


@dataclass(eq=False)
class FakeIssue:
    """With a branch, it is a pull request."""

    project: "FakeProject"
    number: int
    title: str
    created: int
    updated: int
    state: str = "open"
    reason: str | None = None
    body: str | None = None
    author: str = "kim"
    assignees: tuple = ()
    labels: tuple = ()
    milestone: tuple = ()
    parent: "FakeIssue | None" = None
    blocked_by: tuple = ()
    branch: str = ""
    fork: "FakeProject | None" = None
    draft: bool = False
    merged: bool = False
    reviewers: tuple = ()
    teams: tuple = ()
    """The ids of those that are asked to review it. Sam is in team 2, whose parent is team 1."""

    def change(self, **fields):
        vars(self).update(fields, updated=self.project.forge.tick())

    @property
    def url(self):
        return shapes.issue(self.project.forge.url, self)["html_url"]


@dataclass(eq=False)
class FakeProject:
    forge: "FakeGitHub"
    id: int
    path: str
    private: bool = False
    hidden: int = 0
    """Open issues that it counts and does not list."""
    issues: dict = field(default_factory=dict)
    gone: dict = field(default_factory=dict)
    """By number, what a transferred issue has become. None for a deleted one."""

    @property
    def url(self):
        return f"{self.forge.url}/{self.path}"

    def add(self, title, **fields):
        number, now = len(self.issues) + len(self.gone) + 1, self.forge.tick()
        self.issues[number] = FakeIssue(self, number, title, **{"created": now, "updated": now} | fields)
        return self.issues[number]

    def remove(self, issue, to=None):
        del self.issues[issue.number]
        self.gone[issue.number] = to.add(issue.title) if to else None

    def rename(self, path):
        self.path = path
        self.forge.projects[path] = self


class FakeGitHub:
    def __init__(self):
        self.projects = {}
        self.requests = []
        self.answers = []
        self.page_size = 100
        self.headers = {}
        self.interfere = lambda request: None
        """It may return an Answer in place of the usual one."""
        self._clock = count(int(time.time()) - 7200)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.forge = self
        self._server.handle_error = lambda *_: None  # a client that gives up
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.host}"
        Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def tick(self):
        """Its issues' times lie in the last two hours, a second apart."""
        return min(next(self._clock), int(time.time()) - 2)

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def project(self, path, **fields):
        self.projects[path] = FakeProject(self, len(self.projects) + 1, path, **fields)
        return self.projects[path]

    def answer(self, request):
        self.requests.append(request)
        self.answers.append(self.interfere(request) or self._usual_answer(request))
        return self.answers[-1]

    def _usual_answer(self, request):
        if request.authorization not in (None, f"Bearer {TOKEN}"):
            return error(401, "Bad credentials")
        if request.path == "/api/v3/meta":
            return Answer(200, {"verifiable_password_authentication": True, "installed_version": "3.19.0"})
        if request.path == "/api/v3/user":
            return Answer(200, shapes.own_user(self.url, "sam"))
        if request.path == "/api/v3/user/teams":
            return Answer(200, [shapes.own_team(self.url, 2, parent=1)])
        found = re.fullmatch(_PROJECT, request.path)
        by_id = {str(project.id): project for project in self.projects.values()}
        project = found and (self.projects.get(found["path"]) or by_id.get(found["id"]))
        if not project or (project.private and not request.authorization):
            return error(404, "Not Found")
        rest = found["rest"] or ""
        if found["path"] not in (None, project.path):
            return error(301, "Moved Permanently", location=f"{self.url}/api/v3/repositories/{project.id}{rest}")
        return self._about(project, rest, request.query)

    def _about(self, project, rest, query):
        issues = sorted(project.issues.values(), key=lambda one: getattr(one, query.get("sort", "number")))[::-1]
        issues = [one for one in issues if query.get("state", "open") in (one.state, "all")]
        if not rest:
            return Answer(200, shapes.repo(self.url, project))
        if rest == "/issues":
            since = datetime.fromisoformat(query.get("since", "2000-01-01T00:00:00Z")).timestamp()
            return self._page(project, rest, query, [one for one in issues if one.updated >= since], shapes.issue)
        if rest == "/pulls":
            return self._page(project, rest, query, [one for one in issues if one.branch], shapes.pull)
        number = int(rest.split("/")[2])
        if moved := project.gone.get(number):
            location = f"{self.url}/api/v3/repositories/{moved.project.id}/issues/{moved.number}"
            return error(301, "Moved Permanently", location=location)
        if number not in project.issues:
            return error(410, "This issue was deleted") if number in project.gone else error(404, "Not Found")
        if rest.endswith("/dependencies/blocked_by"):
            return self._page(project, rest, query, project.issues[number].blocked_by, shapes.issue)
        return Answer(200, shapes.issue(self.url, project.issues[number]))

    def _page(self, project, rest, query, items, shape):
        size, page = min(int(query.get("per_page", 30)), self.page_size), int(query.get("page", 1))
        following = f"{self.url}/api/v3/repositories/{project.id}{rest}?{urlencode(query | {'page': page + 1})}"
        headers = (("Link", f'<{following}>; rel="next"'),) if page * size < len(items) else ()
        return Answer(200, [shape(self.url, one) for one in items[(page - 1) * size : page * size]], headers)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, forge = urlsplit(self.path), self.server.forge
        answer = forge.answer(Request(url.path, dict(parse_qsl(url.query)), self.headers["Authorization"]))
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        for name, value in ({"Content-Length": len(body)} | forge.headers | dict(answer.headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
