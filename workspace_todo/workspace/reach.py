"""What a WORKSPACE.toml names outside its root, and leaving that out until the user has accepted it.

Hooks import this. A workspace that stays inside its root costs them no file.
"""

import os

from workspace_todo.errors import ConfigError
from workspace_todo.system.storage.files import is_within, reserved_part
from workspace_todo.workspace.acceptance import not_accepted
from workspace_todo.workspace.locate import CONFIG_NAME
from workspace_todo.workspace.model import DEFAULT_WORKING_FILE, INBOX, Reach, Repo, Workspace

_MOST_NAMED = 5


def reaches_of(workspace: Workspace) -> list[Reach]:
    """Every setting that can name a path must be looked at here."""
    root = workspace.root
    found = [reach for repo in workspace.repos for reach in reaches_of_repo(root, repo)]
    if not is_within(workspace.working_file, root):
        found.append(Reach(INBOX, "working_file", os.path.realpath(workspace.working_file)))
    return found


def reaches_of_repo(root: str, repo: Repo) -> list[Reach]:
    found = []
    if not is_within(repo.home, root):
        found.append(Reach(repo.name, "path", repo.home, repo.url))
    # A link from inside the root is no setting. Reading the file refuses that, accepted or not.
    if repo.todo and not is_within(file := repo.main_path(), root):
        found.append(Reach(repo.name, "todo", os.path.realpath(file)))
    return found


def reaches_of_config(root: str) -> list[Reach]:
    """The place of WORKSPACE.toml itself, if it is a link that leads outside. One into `.git` is refused."""
    path = os.path.join(root, CONFIG_NAME)
    if not os.path.islink(path):
        return []
    real = os.path.realpath(path)
    if reserved_part(real, root):
        raise ConfigError(f"it is a link to {real}", "Put the file itself there.", place=path)
    return [] if is_within(real, root) else [Reach(INBOX, CONFIG_NAME, real)]


def check_config_is_within_reach(root: str) -> None:
    """Call before reading it. `repo add` would also write through a link."""
    for reach in not_accepted(root, reaches_of_config(root)):
        cause = f"it is a link to {reach.path}, outside the root"
        raise ConfigError(cause, f"If you trust it, run `wtodo init` in {root}.", place=os.path.join(root, CONFIG_NAME))


def within_reach(workspace: Workspace) -> Workspace:
    """The workspace without what it may not reach yet, and with a warning that says so."""
    withheld = not_accepted(workspace.root, reaches_of(workspace))
    if not withheld:
        return workspace
    skipped = {(reach.repo, reach.key) for reach in withheld}
    if (INBOX, "working_file") in skipped:
        workspace = workspace._replace(working_file=os.path.join(workspace.root, *DEFAULT_WORKING_FILE.split("/")))
    if (INBOX, "todo") in skipped:
        workspace = workspace._replace(inbox=workspace.inbox._replace(todo="TODO.md"))
    names = {reach.repo for reach in withheld}
    workspace = workspace._replace(
        withheld=tuple(withheld), notices=(*workspace.notices, _warning(workspace, withheld))
    )
    return workspace.with_members(repo for repo in workspace.members if repo.name not in names)


def _warning(workspace: Workspace, withheld: list[Reach]) -> str:
    named = ", ".join(f"{reach.path} (`{reach.key}` of {reach.repo})" for reach in withheld[:_MOST_NAMED])
    more = f" and {len(withheld) - _MOST_NAMED} more" if withheld[_MOST_NAMED:] else ""
    return (
        "what lies outside the root is skipped until you accept it: "
        f"{named}{more}. If you trust it, run `wtodo init` in {workspace.root}."
    )
