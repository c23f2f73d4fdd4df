"""What the hooks saw the agent do: its files, its commands and its commits."""

import os
from collections.abc import Iterator, Sequence

from workspace_todo.agents.brief.budget import Fact, Parts, Quote
from workspace_todo.agents.brief.common import listed, repo_line
from workspace_todo.agents.brief.drift import file_names
from workspace_todo.agents.brief.ranks import Rank
from workspace_todo.agents.brief.situation import Situation
from workspace_todo.sessions.activity import Touch
from workspace_todo.sessions.edits import folder_of
from workspace_todo.system.storage.files import with_slashes
from workspace_todo.system.text.quoting import name_for_model, quoted_lines, quoted_path
from workspace_todo.tasks.uncommitted import uncommitted_work
from workspace_todo.workspace.model import INBOX

_FILES_PER_LINE = 4
_LINES_OF_FILES = 10
_COMMITS_SHOWN = 10


def what_was_done(now: Situation) -> Iterator[Fact]:
    is_own = now.focus.is_own or now.focus.lead is None
    yield from _files(now, "Edited, latest first" if is_own else "It edited, latest first", now.edits, Rank.LAST_FILES)
    last_edit = now.edits[-1].time if now.edits else 0
    reads = [read for read in now.reads if read.time > last_edit and read.path != "."]
    latest_reads = reads[-2 * _FILES_PER_LINE :]
    if now.edits:
        yield from _files(now, "Read since", latest_reads, Rank.MORE_FILES)
    else:
        yield from _files(now, "Read, latest first", latest_reads, Rank.LAST_FILES)
    if now.commands and now.commands[-1].failed:
        last = now.commands[-1]
        names_its_folder = last.text.startswith("cd ")
        place = f" (in {name_for_model(last.repo)})" if last.repo and not names_its_folder else ""
        yield Fact("Last command failed", (Quote(last.text), place), Rank.FAILED_COMMAND)
        if last.error:
            yield Fact("Its output ended", (quoted_lines(last.error),), Rank.ERROR)
    yield from _uncommitted(now)
    committing = [command for command in reversed(now.commands) if command.commit]
    commits: list[Parts] = [(f"{name_for_model(command.repo)} ", Quote(command.commit)) for command in committing]
    yield from listed("Committed", commits[:_COMMITS_SHOWN], Rank.COMMITS, Rank.MORE_FILES)
    edited = {edit.repo for edit in now.edits}
    others = [repo for repo in now.checkouts if repo.name in edited and repo is not now.focus.repo]
    yield from listed(
        "Also worked in", [repo_line(repo, now.git.get(repo.name)).parts for repo in others], Rank.COMMITS
    )


def touched_files(touches: Sequence[Touch], repo: str) -> list[str]:
    """Those in one repo, the latest first."""
    return list(dict.fromkeys(touch.path for touch in reversed(touches) if touch.repo == repo and touch.path != "."))


def _files(now: Situation, section: str, touches: list[Touch], rank: Rank) -> Iterator[Fact]:
    """A line for each repo and checkout, and more lines for its earlier files."""
    by_checkout: dict[tuple[str, str], list[Touch]] = {}
    for touch in reversed(touches):
        by_checkout.setdefault((touch.repo, touch.worktree), []).append(touch)
    lead = now.focus.lead.repo if now.focus.lead else None
    for place, ((repo, _), latest_first) in enumerate(by_checkout.items()):
        paths = touched_files(latest_first[::-1], repo)[: _FILES_PER_LINE * _LINES_OF_FILES]
        if not repo:
            root = now.task_set.workspace.root
            paths = [with_slashes(os.path.normpath(os.path.join(root, path))) for path in paths]
        label = _label_of(now, latest_first[0])
        for start in range(0, len(paths), _FILES_PER_LINE):
            is_first_line_that_counts = start == 0 and (repo == lead or place == 0)
            parts = (label, Quote(", ".join(paths[start : start + _FILES_PER_LINE]), whole=True))
            yield Fact(section, parts, rank if is_first_line_that_counts else Rank.MORE_FILES, start + place)


def _label_of(now: Situation, touch: Touch) -> str:
    """The touch's repo, with its folder if that is not the one which the brief gives for the repo."""
    if not touch.repo:
        return "outside every repo: "
    folder = folder_of(now.task_set.workspace, touch)
    is_elsewhere = any(repo.name == touch.repo and repo.path != folder for repo in now.checkouts)
    if folder and is_elsewhere:
        return f"{name_for_model(touch.repo)}, in another checkout ({quoted_path(folder)}): "
    return f"{name_for_model(touch.repo)}: "


def _uncommitted(now: Situation) -> list[Fact]:
    """The uncommitted work in each repo that the session touched. With none, in all, which may show where it was."""
    workspace = now.task_set.workspace
    dirty: list[Parts] = []
    for repo in now.checkouts or workspace.members:
        git = now.git.get(repo.name)
        if git is None or repo.name == INBOX:
            continue
        # The task set may have read another checkout of this repo, in which the task files have the same names.
        paths = uncommitted_work(now.task_set, workspace.repo(repo.name), git.dirty_files)
        if paths:
            dirty.append((f"{name_for_model(repo.name)}: ", *file_names(paths)))
    if now.checkouts:
        return listed("Uncommitted", dirty, Rank.UNCOMMITTED, rest="wtodo status")
    return listed("Uncommitted", dirty, Rank.CHECKLIST, Rank.GIT_DRIFT, rest="wtodo status")
