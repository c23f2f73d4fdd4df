"""Reading the examples out of the manual's pages."""

import re

from tests.support import PROJECT


def blocks_of(page):
    """The language and the text of each fenced block, in order."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", (PROJECT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


def shows(shown, printed):
    """Whether a page shows exactly what was printed. `…` stands for the rest of a line or, alone, for any lines."""
    pattern = ""
    for line in shown.strip().splitlines():
        pattern += r"(?:.*\n)*" if line == "…" else ".*".join(map(re.escape, line.split("…"))) + "\n"
    return bool(re.fullmatch(pattern, "".join(f"{line.rstrip()}\n" for line in printed.strip().splitlines())))
