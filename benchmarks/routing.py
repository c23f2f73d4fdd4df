"""How often routing is right, on real repos. docs/routing.md has the figures, and says what the folders hold.

Each trial draws a workspace, and one more repo that stays outside it. The texts of that one are the strangers.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import takewhile
from pathlib import Path
from typing import Any

from workspaces import make_commits

WTODO = Path(sys.executable).parent / "wtodo"
HALVES = {"all": slice(None), "tuning": slice(0, None, 2), "held-out": slice(1, None, 2)}
FEWEST_TASKS, SHORTEST_TITLE, MOST_HIDDEN = 12, 12, 8


class Histories:
    """Repos as they stood some commits ago. The texts are the subjects of their later commits."""

    def __init__(self, root: Path, files: list[Path], *, with_git: bool) -> None:
        self._later: dict[str, list[str]] = {}
        for number, file in enumerate(files):
            history, folder = json.loads(file.read_text(encoding="utf-8")), root / f"zq{number}"
            tree = dict.fromkeys(history["paths"], "") | {"README.md": history["readme"]}
            make_commits(folder, history["earlier"], tree)
            if not with_git:
                (folder / ".git").rename(root / f".{folder.name}.git")
            self._later[folder.name] = history["later"]
        self.names = list(self._later)

    def texts(self, name: str, rng: random.Random) -> list[str]:
        return self._later[name]


class TodoFiles:
    """Repos that have only a TODO file. The texts are tasks that are taken out of it, anew for each trial."""

    def __init__(self, root: Path, files: list[Path]) -> None:
        self._root = root
        self._data = {f"zq{number}": file.read_bytes() for number, file in enumerate(files)}
        for name, data in self._data.items():
            (root / name).mkdir()
            (root / name / "TODO.md").write_bytes(data)
        write_config(root, list(self._data))
        tasks = wtodo(root, "list", "--all")["tasks"]
        uses = Counter((task["repo"], task["title"]) for task in tasks)
        self._titles: dict[str, dict[int, str]] = {name: {} for name in self._data}
        for task in tasks:
            if uses[task["repo"], task["title"]] == 1 and len(task["title"]) >= SHORTEST_TITLE:
                self._titles[task["repo"]][task["line"]] = task["title"]
        self.names = [name for name, titles in self._titles.items() if len(titles) >= FEWEST_TASKS]

    def texts(self, name: str, rng: random.Random) -> list[str]:
        titles = self._titles[name]
        hidden = rng.sample(sorted(titles), min(len(titles) // 4, MOST_HIDDEN))
        lines = self._data[name].splitlines(keepends=True)
        kept = (line for number, line in enumerate(lines, 1) if number not in hidden)
        (self._root / name / "TODO.md").write_bytes(b"".join(kept))
        # Of a wrapped title only the first line is taken out, so only that line is offered.
        return [_start_of(titles[number], lines[number - 1].decode(errors="replace")) for number in hidden]


def _start_of(title: str, line: str) -> str:
    words = title.split()
    return " ".join(takewhile(line.__contains__, words)) or title


def write_config(root: Path, names: list[str]) -> None:
    (root / "WORKSPACE.toml").write_text("version = 1\n" + "".join(f'[[repo]]\npath = "{name}"\n' for name in names))


def wtodo(root: Path, *arguments: str, stdin: str = "") -> Any:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("WTODO_")}
    command = [WTODO, "--json", *arguments]
    done = subprocess.run(command, cwd=root, env=environment, input=stdin.encode(), stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def measure(root: Path, data: Histories | TodoFiles, repos: int, trials: int) -> str:
    rng, tally = random.Random(0), Counter[str]()
    for _ in range(trials):
        drawn = rng.sample(data.names, repos + 1)
        write_config(root, drawn[1:])
        questions = [(name, text) for name in drawn for text in data.texts(name, rng)]
        routes = wtodo(root, "route", "-", stdin="\n".join(text for _, text in questions))["routes"]
        for (name, _), route in zip(questions, routes, strict=True):
            kind = "stranger" if name == drawn[0] else "own"
            tally.update({kind: 1, f"{kind} routed": route["repo"] is not None, "right": route["repo"] == name})
    return (
        f"{repos} of {len(data.names)} repos, {tally['own']:,} texts: {tally['own routed'] / tally['own']:.1%} routed, "
        f"{tally['right'] / max(tally['own routed'], 1):.1%} of those rightly; "
        f"{tally['stranger routed'] / tally['stranger']:.1%} of strangers routed"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds histories as *.json, or else TODO files")
    parser.add_argument("--repos", type=int, nargs="+", default=[8], help="the sizes of workspace to measure")
    parser.add_argument("--trials", type=int, default=60)
    parser.add_argument("--half", choices=HALVES, default="all", help="every other file, in the order of their names")
    parser.add_argument("--no-git", action="store_true", help="leave each history only its working files")
    options = parser.parse_args()
    histories = sorted(options.folder.glob("*.json"))
    files = (histories or sorted(options.folder.iterdir()))[HALVES[options.half]]
    with tempfile.TemporaryDirectory(prefix="wtodo-routing-") as scratch:
        root = Path(scratch)
        data = Histories(root, files, with_git=not options.no_git) if histories else TodoFiles(root, files)
        for repos in options.repos:
            if repos >= len(data.names):
                parser.error(f"{repos} repos and a stranger are more than the {len(data.names)} that can be used")
            print(measure(root, data, repos, options.trials), flush=True)


if __name__ == "__main__":
    main()
