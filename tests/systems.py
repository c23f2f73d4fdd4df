"""Marks for the tests that cannot run on every system."""

import os
import sys

import pytest

ON_WINDOWS = sys.platform == "win32"
UNDER_WINE = "UNDER_WINE" in os.environ
NO_SHELL = "the git under wine has no shell, so it cannot clone, or run a hook, a helper or a merge driver"

posix_only = pytest.mark.skipif(ON_WINDOWS, reason="needs POSIX: links, modes, signals, a terminal or /bin/sh")
windows_only = pytest.mark.skipif(not ON_WINDOWS, reason="needs Windows (make test-windows)")
needs_gits_shell = pytest.mark.skipif(UNDER_WINE, reason=NO_SHELL)
