import os

import pytest

from tests.support import PROJECT


@pytest.fixture
def new_git(monkeypatch):
    """Puts the git that `make test-interop` installs first on PATH."""
    folder = PROJECT / ".peers" / "git" / "bin"
    assert (folder / "git").exists(), "run `make test-interop`"
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture(params=["system git", pytest.param("new git", marks=pytest.mark.interop)])
def either_git(request):
    if request.param == "new git":
        request.getfixturevalue("new_git")
