"""From a checkout's remote to the project that it names."""

import ipaddress
import os
import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.system.git.run import run_git
from workspace_todo.system.programs import output_of
from workspace_todo.system.text.raw import from_raw
from workspace_todo.workspace.model import Repo

_PREFERRED = ("upstream", "origin")
_SCP_FORM = r"(?P<login>(?:[^@/:]++@)?(?:\[[0-9a-fA-F:]++\]|[^@/:]{2,}+)):(?!//)(?P<path>.++)"
_HOST = r"[a-z0-9][a-z0-9._-]*+|[0-9a-f:]++"
_SEGMENT = r"(?!\.++$)[\w.~+-]++"
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Remote(NamedTuple):
    """As an address on the web. It holds no password."""

    scheme: str
    host: str
    """With its port, if that is not the usual one."""
    path: str
    """Such as `owner/name`. A forge that is served from a folder has that before it."""
    user: str = ""
    """Whom the URL names, which tells a credential helper whose password is wanted."""

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.host}/{self.path}"

    @property
    def is_safe_for_a_login(self) -> bool:
        return self.scheme == "https" or is_this_machine(urlsplit(self.url).hostname or "")


def is_this_machine(hostname: str) -> bool:
    try:
        return ipaddress.ip_address(hostname).is_loopback
    except ValueError:
        return hostname == "localhost"


def remote_of(repo: Repo, timeout: float, *, ask_ssh: bool = True) -> Remote | None:
    """`upstream`, or else `origin`, or else the only one that lies on a server. It uses no network.

    With `ask_ssh`, a name from the user's ssh settings is replaced by the host that it stands for.
    """
    if not (os.path.isdir(repo.home) and (top := checkout_above(repo.home))):
        return None
    listing = from_raw(run_git(top, "remote", "--verbose", timeout=timeout))
    urls = dict(re.findall(r"(?m)^(\S++)\t(.+?) \(fetch\)", listing))
    on_servers = [name for name, url in urls.items() if parse_remote(url)]
    preferred = [name for name in _PREFERRED if name in on_servers]
    if not preferred and len(on_servers) != 1:
        return None
    url = urls[(preferred or on_servers)[0]]
    remote = parse_remote(url)
    if remote and ask_ssh and not url.lower().startswith("http"):
        return remote._replace(host=_web_host_behind(remote.host, timeout))
    return remote


def parse_remote(url: str) -> Remote | None:
    """None for a folder, and for whatever else names no project on a server."""
    if scp := re.fullmatch(_SCP_FORM, url):
        url = f"ssh://{scp['login']}/{scp['path']}"
    try:
        parts = urlsplit(url)
        hostname, port = (parts.hostname or "").replace("www.github.com", "github.com"), parts.port
    except ValueError:
        return None
    segments = parts.path.strip("/").removesuffix(".git").split("/")
    names_a_project = len(segments) >= 2 and all(re.fullmatch(_SEGMENT, segment) for segment in segments)
    if not (names_a_project and re.fullmatch(_HOST, hostname)):
        return None
    host = f"[{hostname}]" if ":" in hostname else hostname
    if parts.scheme in ("ssh", "git", "git+ssh", "ssh+git"):
        return Remote("https", host, "/".join(segments))  # the port of ssh says nothing of the web's
    if parts.scheme not in _DEFAULT_PORTS:
        return None
    if port and port != _DEFAULT_PORTS[parts.scheme]:
        host += f":{port}"
    user = unquote(parts.username or "")
    return Remote(parts.scheme, host, "/".join(segments), user if user.isprintable() else "")


def _web_host_behind(ssh_host: str, timeout: float) -> str:
    """People with two accounts give a host a second name, such as `work` or `github.com-work`."""
    found = re.search(rf"(?m)^hostname ({_HOST})$", output_of(["ssh", "-G", "--", ssh_host], timeout))
    real = found[1] if found else ssh_host
    # Otherwise the real one may be an address at which only ssh answers.
    is_an_alias = "." not in ssh_host or real.removeprefix("ssh.").partition(".")[0] in ssh_host
    return (real if is_an_alias else ssh_host).removeprefix("ssh.")
