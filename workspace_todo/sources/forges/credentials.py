"""The user's own login for one host. It is asked for at each sync, and neither stored nor shown."""

import os
from dataclasses import dataclass, field

from workspace_todo.sources.forges.remotes import Remote
from workspace_todo.system.git.run import GitFailed, call_git
from workspace_todo.system.programs import output_of

_TOKENS_FOR_ANY_HOST = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_GH_UNATTENDED = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "false"}


@dataclass(frozen=True)
class Credential:
    user: str = field(repr=False)
    secret: str = field(repr=False)
    """A token or a password."""


def from_git(remote: Remote, folder: str, timeout: float) -> Credential | None:
    """What git's credential helper has. Nobody is prompted."""
    question = f"protocol={remote.scheme}\nhost={remote.host}\npath={remote.path}.git\n"
    if remote.user:
        question += f"username={remote.user}\n"
    try:
        answer = call_git(folder, "credential", "fill", timeout=timeout, stdin=f"{question}\n".encode(), online=True)
    except GitFailed:
        return None
    lines = answer.output.decode("utf-8", "replace").splitlines()
    fields = dict(line.split("=", 1) for line in lines if "=" in line)
    if answer.status or not fields.get("password"):
        return None
    return Credential(fields.get("username", ""), fields["password"])


def from_gh(remote: Remote, timeout: float) -> Credential | None:
    """The token that `gh` would use for this host."""
    environment = os.environ | _GH_UNATTENDED
    # gh would hand these to whichever server a remote names, so they count only for the one that GH_HOST names.
    if environment.get("GH_HOST", "").lower() != remote.host:
        environment = {name: value for name, value in environment.items() if name not in _TOKENS_FOR_ANY_HOST}
    token = output_of(["gh", "auth", "token", "--hostname", remote.host], timeout, environment).strip()
    return Credential("", token) if token else None
