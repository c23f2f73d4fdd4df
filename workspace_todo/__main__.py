"""The entry point."""

import gc
import sys


def main() -> None:
    # A command is over before its garbage matters, and collecting while 100,000 tasks load doubles the time.
    gc.disable()
    arguments = sys.argv[1:]
    from workspace_todo.cli.main import run

    status = run(arguments)
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
