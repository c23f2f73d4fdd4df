"""The list "Needs you", as JSON and in words. `status`, the report and the board share it."""

import time
from collections import Counter
from datetime import datetime

from workspace_todo.output.common.page import BAD, GOOD, NOTICE, QUIET, REF, Page, Row, Span, Table
from workspace_todo.output.common.task_rows import title_span
from workspace_todo.output.common.view import Data
from workspace_todo.sessions.needs.model import Need, NeedKind
from workspace_todo.system.text.durations import spell_span
from workspace_todo.system.text.quoting import and_more

HEADING = "Needs you"
_STYLES = {NeedKind.WAITING: NOTICE, NeedKind.UNMERGED: GOOD, NeedKind.ABANDONED: BAD}


def need_data(need: Need) -> Data:
    since = datetime.fromtimestamp(need.since).astimezone() if need.since else None
    return {
        "kind": need.kind,
        "repo": need.repo,
        "ref": need.task.ref if need.task else None,
        "title": need.task.title if need.task else None,
        "since": since.isoformat(timespec="seconds") if since else None,
        "seconds": max(round(time.time() - need.since), 0) if since else None,
        "reason": need.reason,
        "agent": need.agent,
        "harness": need.harness,
        "session": need.session,
        "branch": need.branch,
        "worktree": need.worktree,
        "command": need.command,
    }


def agent_name(agent: str, harness: str | None, branch: str | None) -> str:
    """All that tells one agent from another: `ann (claude, login)`."""
    details = [detail for detail in (harness, branch) if detail and detail != agent]
    return f"{agent} ({', '.join(details)})" if details else agent


def place_of(need: Need) -> str:
    """The task's ref, or else the repo."""
    return need.task.ref if need.task else need.repo or "no repo"


def waited(need: Need) -> str:
    return spell_span(time.time() - need.since) if need.since else "?"


def what_is_needed(need: Need) -> Span:
    who = f"{agent_name(need.agent, need.harness, need.branch)} " if need.agent else ""
    return who + need.reason, _STYLES.get(need.kind, NOTICE)


def in_one_sentence(need: Need) -> str:
    """All but its place and its task's title."""
    words, _ = what_is_needed(need)
    if need.since:
        words += f", {waited(need)} ago"
    return f"{words}: {need.command}" if need.command else words


def add_needs(page: Page, needs: list[Need], *, most_of_a_kind: int | None = None) -> None:
    """With `most_of_a_kind`, the rest are counted, so that a heap of one kind hides no other."""
    if not needs:
        return
    by_kind = {kind: [need for need in needs if need.kind is kind] for kind in NeedKind}
    shown = [need for some in by_kind.values() for need in some[:most_of_a_kind]]
    add_need_rows(page.heading(HEADING), shown, may_cut=most_of_a_kind is not None)
    if left_out := Counter(need.kind for need in needs) - Counter(need.kind for need in shown):
        kinds = ", ".join(f"{number:,} {kind}" for kind, number in left_out.items())
        page.line((f"{and_more(left_out.total())} ({kinds}): wtodo report", QUIET), indent=2)


def add_need_rows(page: Page, needs: list[Need], *, may_cut: bool = True) -> None:
    page.table(Table([_row(need) for need in needs], numbers=(1,), shrink=(2,) if may_cut else (), indent=2))
    # A command has a line of its own, since it is of no use once it is cut.
    for command, place in {need.command: place_of(need) for need in needs if need.command}.items():
        page.line((f"for {place}: ", QUIET), command, indent=2)


def _row(need: Need) -> Row:
    words = [what_is_needed(need)]
    if need.task:
        words += [(": ", ""), title_span(need.task)]
    return [(place_of(need), REF), (waited(need), QUIET), words]
