"""A dated workspace whose repos keep tasks in more than their main file."""

import subprocess

from tests.dated import Dated

LOGIN = "specs/003-login/tasks.md"
STEPS = "- [ ] T001 Model\n- [ ] T002 Form\n"


class SourcesStory(Dated):
    def put(self, path, text, repo="api"):
        file = self.space.root / repo / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        self.touch(file)
        return self

    def change(self, path, old, new, repo="api"):
        text = (self.space.root / repo / path).read_text()
        assert old in text
        return self.put(path, text.replace(old, new, 1), repo)

    def move(self, old, new, repo="api"):
        target = self.space.root / repo / new
        target.parent.mkdir(parents=True, exist_ok=True)
        (self.space.root / repo / old).rename(target)
        return self

    def api(self, files):
        """A repo with one task in its main file, and these files committed on 03-01."""
        folder = self.repo("api", "[ ] **#1** Ship")
        for path, text in files.items():
            self.put(path, text)
        self.commit("api")
        return folder

    def later_log(self, *arguments):
        return self.log("--since", "2026-03-02", *arguments)

    def news(self, *arguments):
        """The refs that a report gives as completed, added and removed."""
        report = self.space.ok("report", *arguments)
        removed = [finding["ref"] for finding in report["findings"] if finding["kind"] == "removed"]
        return [task["ref"] for task in report["completed"]], [task["ref"] for task in report["added"]], removed


def record_git_calls(monkeypatch):
    """The arguments of each git process from now on."""
    calls, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda words, **options: calls.append(words) or popen(words, **options))
    return calls
