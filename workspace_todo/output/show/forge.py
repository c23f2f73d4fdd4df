"""What `show REPO` says of the repo's forge."""

from workspace_todo.errors import WtodoError
from workspace_todo.output.common.page import BAD, QUIET, Row, Span
from workspace_todo.sources.forges.remotes import remote_of
from workspace_todo.sources.forges.stored import StoredCopy
from workspace_todo.workspace.model import MINE, Repo, Workspace

_OTHER_FORGES = ("gitlab", "bitbucket", "sr.ht", "dev.azure.com")


def forge_facts(workspace: Workspace, repo: Repo) -> list[Row]:
    spans = _state_of_the_copy(workspace, repo) if repo.issues else _how_to_turn_it_on(workspace, repo)
    return [[("issues", QUIET), spans]] if spans else []


def _state_of_the_copy(workspace: Workspace, repo: Repo) -> list[Span]:
    copy = StoredCopy(workspace.state, repo.name)
    record, failure = copy.record(), copy.failure()
    spans = [("not copied yet: `wtodo sync` does that", "")]
    if record:
        whose = "yours on " if repo.issues == MINE else ""
        spans = [(f"{whose}{record.urls[0]}, {copy.age_in_words()}", "")]
        if record.is_cut:
            spans.append((", without the older closed ones", QUIET))
    if failure:
        spans.append((f". The last try failed: {failure.message}", BAD))
    return spans


def _how_to_turn_it_on(workspace: Workspace, repo: Repo) -> list[Span]:
    try:
        remote = remote_of(repo, workspace.git_timeout, ask_ssh=False) if repo.is_checkout else None
    except WtodoError:
        return []  # the row for git has failed too
    if remote is None or any(name in remote.host for name in _OTHER_FORGES):
        return []
    return [(f"to see those of {remote.url}, set `issues = true` in WORKSPACE.toml and run `wtodo sync`", QUIET)]
