import os

import pytest

from tests.agent import two_repos
from tests.support import snapshot


@pytest.mark.parametrize("is_first_change", [True, False])
@pytest.mark.parametrize("command", [["done", "api#1"], ["checkpoint", "--next", "on"]], ids=lambda words: words[0])
def test_where_only_a_member_may_be_written_nothing_changes(space, monkeypatch, command, is_first_change):
    two_repos(space).ok(*(["list"] if is_first_change else ["start", "api#1"]))
    before, access = snapshot(space.root / "api"), os.access
    # Permissions do not bind root. The real sandbox is in the tests of the real Codex.
    monkeypatch.setattr(
        os, "access", lambda path, mode, **more: access(path, mode, **more) and (mode != os.W_OK or "/api" in str(path))
    )
    assert f"`--add-dir {space.root}`" in space.fails(*command, cwd="api")["message"]
    assert snapshot(space.root / "api") == before
    assert "Rotate" in space.run("brief", cwd="api").out
