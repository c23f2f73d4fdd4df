"""Giving a new file the owner, group and access list of the one that it is to replace."""

import os
import sys
from contextlib import suppress

from workspace_todo.errors import Refused

if sys.platform == "win32":
    from workspace_todo.system.storage import windows
elif sys.platform == "darwin":
    import ctypes

_COPYFILE_ACL_AND_XATTR = 0b101


def keep_access(temporary: str, target: str, like: os.stat_result) -> None:
    """As far as the system lets us. `like` is the status of the target."""
    if sys.platform == "win32":
        windows.copy_access_list(target, temporary)
        return
    _keep_owner_and_group(temporary, target, like)
    if sys.platform == "darwin":
        ctypes.CDLL(None).copyfile(os.fsencode(target), os.fsencode(temporary), None, _COPYFILE_ACL_AND_XATTR)
    elif sys.platform == "linux":
        _keep_attributes(temporary, target)


def _keep_owner_and_group(temporary: str, target: str, like: os.stat_result) -> None:
    # Only root can give a file away, but anyone can give it to a group of their own.
    for owner in (like.st_uid, -1):
        try:
            os.chown(temporary, owner, like.st_gid)
        except OSError:
            continue
        return
    group_has_more_access = (like.st_mode >> 3) & ~like.st_mode & 0o6
    if group_has_more_access and os.stat(temporary).st_gid != like.st_gid:
        raise Refused(
            f"{target} belongs to a group that you are not in, which would lose its access",
            "Join that group, or give the file to one of yours with `chgrp`.",
        )


def _keep_attributes(temporary: str, target: str) -> None:
    """Copies the extended attributes, in which Linux holds the access list."""
    try:
        names = os.listxattr(target)
    except OSError:
        return
    for name in names:
        with suppress(OSError):
            os.setxattr(temporary, name, os.getxattr(target, name))
