"""The entry point."""

import gc
import sys


def main() -> None:
    # A command is over before its garbage matters, and collecting while 100,000 tasks load doubles the time.
    gc.disable()
    arguments = sys.argv[1:]
    if len(arguments) == 2 and arguments[0] == "hook" and not arguments[1].startswith("-"):
        # Harnesses run this on every prompt and tool call, and loading click would double what it costs.
        from workspace_todo.hooks.run import run_hook

        run_hook(arguments[1])
        status = 0
    else:
        from workspace_todo.cli.main import run

        status = run(arguments)
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
