"""Where wtodo is installed already."""

import re

from workspace_todo.agents.harnesses.harness import raw_text
from workspace_todo.agents.harnesses.install.edits import read_part
from workspace_todo.agents.harnesses.install.targets import InstallTarget, Part
from workspace_todo.errors import Refused


def installs_of(name: str, root: str | None) -> list[InstallTarget]:
    """The one in the home folder first. A workspace may be the home folder, and then there is only one."""
    targets = {target.folder: target for target in (InstallTarget(name, None), InstallTarget(name, root))}
    return list(filter(_is_installed, targets.values()))


def _is_installed(target: InstallTarget) -> bool:
    sign = rf"\bhook {target.name}\b|`wtodo install`|<!-- wtodo:(begin v|end -->)"
    return any(re.search(sign, raw_text(part.path)) and _holds_ours(part) for part in target.parts())


def _holds_ours(part: Part) -> bool:
    """Whether `uninstall` would change the file. One that cannot be parsed counts too."""
    try:
        text = read_part(part)[1] or ""
        return part.removed(text) != text
    except (OSError, Refused):
        return True
