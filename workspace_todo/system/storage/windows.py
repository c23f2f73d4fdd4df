"""The calls of Windows that Python does not offer. Import it only there."""

import ctypes
import msvcrt
import os
import sys
import time
from ctypes import wintypes

assert sys.platform == "win32"  # which tells mypy to pass over the rest elsewhere

_FILE_APPEND_DATA_AND_SYNCHRONIZE = 0x100004
_SHARE_EVERYTHING = 7
_OPEN_OR_CREATE = 4
_INVALID_HANDLE = wintypes.HANDLE(-1).value
_ACCESS_LIST = 4  # DACL_SECURITY_INFORMATION
_POLL_SECONDS = 0.002


def open_to_append(path: str) -> int:
    """A descriptor whose every write goes to the file's end in one step. O_APPEND seeks first, and then writes."""
    create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    create_file.restype = wintypes.HANDLE
    handle = create_file(path, _FILE_APPEND_DATA_AND_SYNCHRONIZE, _SHARE_EVERYTHING, None, _OPEN_OR_CREATE, 0, None)
    if handle == _INVALID_HANDLE:
        error = ctypes.WinError(ctypes.get_last_error())
        error.filename = path
        raise error
    return msvcrt.open_osfhandle(handle, os.O_WRONLY | os.O_NOINHERIT)


def wait_for_input(descriptor: int, seconds: float) -> bool:
    """Whether a read would return at once, now or within that time. `select` takes only sockets here."""
    peek = ctypes.WinDLL("kernel32").PeekNamedPipe
    handle, waiting = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor)), wintypes.DWORD()
    deadline = time.monotonic() + seconds
    # Peeking fails for a pipe that was closed, and for a file. Neither would keep a reader waiting.
    while peek(handle, None, 0, None, ctypes.byref(waiting), None) and not waiting.value:
        if time.monotonic() >= deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def copy_access_list(origin: str, copy: str) -> None:
    """Gives the copy the origin's list of who may use it. It does nothing where the file system keeps no lists."""
    security = ctypes.WinDLL("advapi32")
    size = wintypes.DWORD()
    security.GetFileSecurityW(origin, _ACCESS_LIST, None, 0, ctypes.byref(size))
    descriptor = ctypes.create_string_buffer(size.value)
    if security.GetFileSecurityW(origin, _ACCESS_LIST, descriptor, size, ctypes.byref(size)):
        security.SetFileSecurityW(copy, _ACCESS_LIST, descriptor)
