"""The real Emacs, topydo and Taskwarrior, which `make test-interop` puts into `.peers/`."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.support import PROJECT

DEBIAN = PROJECT / ".peers/debian/usr"
TOPYDO = PROJECT / ".peers/topydo/bin"


def run(program, *arguments, **variables):
    """Nothing of whoever runs the tests reaches it, except where to find programs, and the time zone."""
    if not Path(program).exists():
        pytest.fail(f"{program} is not installed. Run `make test-interop`.")
    libraries = os.pathsep.join(map(str, DEBIAN.glob("lib/*-linux-gnu*")))
    inherited = {name: os.environ[name] for name in ("HOME", "PATH", "TZ") if name in os.environ}
    env = inherited | {"LC_ALL": "C.UTF-8", "LD_LIBRARY_PATH": libraries} | variables
    done = subprocess.run([program, *map(str, arguments)], env=env, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def emacs(file, expression):
    """The value of an expression in a buffer of that file, as JSON. `ask-org.el` is loaded."""
    lisp = next(DEBIAN.glob("share/emacs/*/lisp"), DEBIAN)
    dump = next(DEBIAN.glob("libexec/emacs/*/*/*.pdmp"), None)
    printed = run(
        DEBIAN / "bin/emacs-nox",
        *("--dump-file", dump, "--quick", "--batch", "--load", Path(__file__).with_name("ask-org.el"), file),
        *("--eval", f"(princ (json-encode {expression}))"),
        EMACSDATA=str(lisp.parent / "etc"),
        EMACSLOADPATH=f"{lisp}{os.pathsep}{lisp / 'emacs-lisp'}",
    )
    return json.loads(printed)


def topydo(file, *arguments):
    """With no archive, so that finished tasks stay in the file."""
    return run(TOPYDO / "topydo", "-t", file, "-a", *arguments)


def taskwarrior(*arguments):
    home = Path(os.environ["HOME"])
    (home / ".taskrc").write_text(
        f"data.location={home}/.task\nconfirmation=off\nverbose=nothing\nuda.size.type=string\n"
    )
    return run(DEBIAN / "bin/task", *arguments)
