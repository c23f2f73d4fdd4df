"""A workspace on disk, and wtodo run in it as a user would run it."""

import contextlib
import io
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from tests.systems import NO_SHELL, UNDER_WINE
from workspace_todo.cli.main import run
from workspace_todo.workspace.actor import Actor
from workspace_todo.workspace.load import open_context

PROJECT = Path(__file__).parent.parent
WTODO = [sys.executable, "-m", "workspace_todo"]


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def git(folder, *arguments, **options):
    done = subprocess.run(["git", "-C", str(folder), *arguments], capture_output=True, text=True, **options)
    if UNDER_WINE and done.returncode and re.search("cannot spawn sh|'submodule' is not a git", done.stderr):
        pytest.skip(NO_SHELL)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def commit_all(folder, message="work", **options):
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", message, **options)


def make_checkout(folder):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-q", "-b", "main")
    commit_all(folder, "start")


def remove_tree(folder):
    """Git's objects are read-only, and Windows removes no such file."""
    for path in folder.rglob("*"):
        path.chmod(0o700)
    shutil.rmtree(folder)


def snapshot(folder):
    """Every file below a folder with its bytes, leaving out git's and wtodo's own."""
    paths = (path for path in folder.rglob("*") if path.is_file() and not {".git", ".wtodo"} & set(path.parts))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def put(folder, files):
    """Write files, given by their relative paths."""
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(as_bytes(content))


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


class Space:
    def __init__(self, root, config="version = 1\n"):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        if config is not None:
            self.config.write_text(config)

    @property
    def config(self):
        return self.root / "WORKSPACE.toml"

    def configure(self, text):
        self.config.write_text(f"{self.config.read_text()}\n{text}\n")

    def repo(self, name, content=None, *, git=False, **settings):
        """Add a member whose TODO.md holds `content`, and return its folder."""
        folder = self.root / name
        folder.mkdir(exist_ok=True)
        if content is not None:
            self.write(name, content)
        if git:
            make_checkout(folder)
        keys = {"name": name, "path": name} | settings
        self.configure("[[repo]]\n" + "\n".join(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in keys.items()))
        return folder

    def file(self, repo):
        return self.root / "TODO.md" if repo == "workspace" else self.root / repo / "TODO.md"

    def write(self, repo, content):
        self.file(repo).write_bytes(as_bytes(content))

    def read(self, repo):
        return self.file(repo).read_bytes()

    def text(self, repo):
        return self.read(repo).decode()

    def run(self, *arguments, cwd=".", stdin=""):
        """In this process, which is quick. `spawn` gives a real one."""
        streams = {name: io.TextIOWrapper(io.BytesIO(), "utf-8") for name in ("stdout", "stderr")}
        given = io.TextIOWrapper(io.BytesIO(as_bytes(stdin)), "utf-8")
        with mock.patch.multiple(sys, stdin=given, **streams), contextlib.chdir(self.root / cwd):
            code = run([str(argument) for argument in arguments])
        return Result(code, *(stream.detach().getvalue().decode() for stream in streams.values()))

    def context(self, session=None):
        """For a test that calls the library as a front end would."""
        return open_context(Actor("robin", session), cwd=str(self.root))

    def spawn(self, *arguments, cwd=".", **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen([*WTODO, *map(str, arguments)], cwd=self.root / cwd, **pipes | options)

    def ok(self, *arguments, **options):
        """The JSON answer of a command that must succeed."""
        result = self.run("--json", *arguments, **options)
        assert result.code == 0, result.out + result.err
        return result.json

    def fails(self, *arguments, **options):
        """The error of a command that must fail."""
        result = self.run("--json", *arguments, **options)
        assert result.code != 0, result.out
        return result.json["error"]

    def tasks(self, *filters):
        return self.ok("list", *(filters or ["--all"]))["tasks"]

    def titles(self, *filters):
        return [task["title"] for task in self.ok("list", *filters)["tasks"]]

    def task(self, title):
        (task,) = (task for task in self.tasks() if task["title"] == title)
        return task

    def ref(self, title):
        return self.task(title)["ref"]


def warnings_of(answer):
    return "\n".join(warning["message"] for warning in answer["warnings"])
