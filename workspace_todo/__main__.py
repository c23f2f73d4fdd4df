"""The entry point."""

import atexit
import gc
import os
import sys


def main() -> None:
    _leave_an_ascii_locale()
    if sys.platform == "win32":
        # Or Windows would seek each program in the current folder first, which may be a stranger's clone.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    # A command is over before its garbage matters, and collecting while 100,000 tasks load doubles the time.
    gc.disable()
    arguments = sys.argv[1:]
    if len(arguments) == 2 and arguments[0] == "hook" and not arguments[1].startswith("-"):
        # Harnesses run this on every prompt and tool call, and loading click would double what it costs.
        from workspace_todo.agents.hooks.run import run_hook

        run_hook(arguments[1])
        os._exit(0)  # its answer is flushed and its files are closed, and tearing Python down would add a tenth
    from workspace_todo.cli.main import run

    _exit_at_once(run(arguments))


def _exit_at_once(status: int) -> None:
    """Tearing Python down would add a tenth to a command, and far more once it has loaded many tasks."""
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except (OSError, ValueError):
            continue  # its reader has gone
    os._exit(status)


def _leave_an_ascii_locale() -> None:
    """ASCII only means that no locale is set. Arguments and file names are UTF-8 all the same.

    Python mostly sees to this itself. Where it was told not to, only a new start can change how it reads them.
    """
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


if __name__ == "__main__":
    main()
