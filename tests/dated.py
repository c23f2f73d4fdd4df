"""A workspace whose history is written at chosen times: wtodo's clock, git's dates and files' times all agree."""

import os
from datetime import datetime
from pathlib import Path

from tests.support import commit_all, git


def tasks_file(*lines):
    return "# Project\n\n## Tasks\n\n" + "".join(f"- {line}\n" for line in lines)


class Dated:
    def __init__(self, space, set_clock):
        self.space = space
        self._set_clock = set_clock
        self.at("03-01 09:00")

    def at(self, moment):
        """A local time in 2026, such as `03-01 09:00`."""
        self.now = datetime.fromisoformat(f"2026-{moment}").astimezone()
        self._set_clock(self.now.isoformat())
        return self

    def repo(self, name, *lines, author="Ada", **settings):
        folder = self.space.repo(name, tasks_file(*lines), **settings)
        git(folder, "init", "-q", "-b", "main")
        self.commit(name, author)
        return folder

    def publish(self, name):
        """Give the repo an upstream, and return the bare repo."""
        bare = self.space.root.parent / f"{name}.git"
        git(self.space.root, "init", "-q", "--bare", "-b", "main", bare)
        git(self.space.root / name, "remote", "add", "origin", bare)
        git(self.space.root / name, "push", "-qu", "origin", "main")
        return bare

    def git(self, repo, *arguments, author="Ada"):
        git(self.space.root / repo, *arguments, env=self.environment(author))

    def commit(self, repo, author="Ada"):
        commit_all(self.space.root / repo, env=self.environment(author))
        return git(self.space.root / repo, "rev-parse", "HEAD")

    def environment(self, author):
        dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), self.now.isoformat())
        return os.environ | dates | {"GIT_AUTHOR_NAME": author}

    def edit(self, repo, old, new):
        """By hand. With `old` empty, `new` goes at the end."""
        text = self.space.text(repo)
        assert old in text
        self.space.write(repo, text.replace(old, new, 1) if old else text + new)
        self.touch(self.space.file(repo))
        return self

    def touch(self, path):
        os.utime(path, (self.now.timestamp(), self.now.timestamp()))
        # Git would miss a tick that keeps a file's size and time, unless the file is newer than its index.
        for index in (folder / ".git/index" for folder in Path(path).parents):
            if index.is_file():
                os.utime(index, (1, 1))
                break

    def wtodo(self, *arguments, agent="robin"):
        answer = self.space.ok("--agent", agent, *arguments)
        for path in answer.get("files", []):
            self.touch(path)
        return answer

    def log(self, *arguments):
        """Oldest first, each entry as one line."""
        entries = self.space.ok("log", "--limit", "1000", *arguments)["entries"]
        return [f"{when(entry)} {entry['agent']} {entry['action']} {entry['ref']}" for entry in reversed(entries)]


def when(entry):
    return entry["time"][5:16].replace("T", " ")


def refs(tasks):
    return [task["ref"] for task in tasks]


def findings(report):
    return [(finding["kind"], finding["ref"] or finding["repo"]) for finding in report["findings"]]
