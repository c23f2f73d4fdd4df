"""What `show REPO` says of the repo's forge."""

from workspace_todo.errors import WtodoError
from workspace_todo.output.common.page import BAD, QUIET, Row, Span
from workspace_todo.sources.forges.remotes import Remote, remote_of
from workspace_todo.sources.forges.stored import StoredCopy
from workspace_todo.workspace.model import MINE, Repo, Workspace

_OTHER_FORGES = ("gitlab", "bitbucket", "sr.ht", "dev.azure.com")


def forge_facts(workspace: Workspace, repo: Repo) -> list[Row]:
    spans = _state_of_the_copy(workspace, repo) if repo.issues else _how_to_turn_it_on(workspace, repo)
    return [[("issues", QUIET), spans]] if spans else []


def _state_of_the_copy(workspace: Workspace, repo: Repo) -> list[Span]:
    copy = StoredCopy(workspace.state, repo.name)
    record, failure = copy.record(), copy.failure()
    if record is None:
        has_a_forge = _remote_or_none(workspace, repo) is not None
        spans = [("not copied yet: run `wtodo sync`" if has_a_forge else "it has no remote on a forge", "")]
    else:
        whose = "yours on " if repo.issues == MINE else ""
        spans = [(f"{whose}{record.urls[0]}, {copy.age_in_words()}", "")]
        if record.is_cut:
            spans.append((", without the older closed ones", QUIET))
    if failure:
        spans.append((f". The last try failed: {failure.message}", BAD))
    return spans


def _how_to_turn_it_on(workspace: Workspace, repo: Repo) -> list[Span]:
    remote = _remote_or_none(workspace, repo) if repo.is_checkout else None
    if remote is None or any(name in remote.host for name in _OTHER_FORGES):
        return []
    return [(f"to see those of {remote.url}, set `issues = true` in WORKSPACE.toml and run `wtodo sync`", QUIET)]


def _remote_or_none(workspace: Workspace, repo: Repo) -> Remote | None:
    try:
        return remote_of(repo, workspace.git_timeout, ask_ssh=False)
    except WtodoError:
        return None  # a warning says that git has failed
