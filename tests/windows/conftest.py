import subprocess

import pytest

from tests.support import Result, Space


class RealSpace(Space):
    """Each command is a process of `wtodo.exe`, with pipes for its streams, as under an agent."""

    def run(self, *arguments, cwd=".", stdin=""):
        done = subprocess.run(["wtodo", *arguments], cwd=self.root / cwd, input=stdin.encode(), capture_output=True)
        return Result(done.returncode, done.stdout.decode(), done.stderr.decode())


@pytest.fixture
def space(tmp_path):
    return RealSpace(tmp_path / "Jo's wörk")
