"""Telling an agent that another one has uncommitted edits in a file that it has just edited."""

import os
import time
from typing import NamedTuple

from workspace_todo.errors import Refused
from workspace_todo.sessions.activity import SessionRecord, Touch
from workspace_todo.sessions.edits import folder_of, not_yet_committed
from workspace_todo.sessions.state import Session, all_sessions
from workspace_todo.system.git.checkouts import checkout_above
from workspace_todo.system.storage.files import modified_or_zero, relative_path
from workspace_todo.system.text.durations import spell_span
from workspace_todo.system.text.quoting import and_more, name_for_model, quoted, quoted_path

_MOST_FILES_NAMED = 3


class OthersEdit(NamedTuple):
    path: str
    """Whole, so that it tells one checkout from another."""
    session: Session
    touch: Touch

    @property
    def was_the_last(self) -> bool:
        """Whether nobody has written to the file since."""
        return modified_or_zero(self.path) <= self.touch.time


def edits_by_others(own: Session, paths: list[str]) -> list[OthersEdit]:
    """For each of the files that another running session has edited, the latest such edit."""
    if not paths:
        return []
    names = {os.path.basename(path) for path in paths}
    found: list[OthersEdit] = []
    for session in all_sessions(own.workspace):
        if session.folder == own.folder or not _has_not_ended(session):
            continue
        touches = [touch for touch in SessionRecord(session).edits() if os.path.basename(touch.path) in names]
        edits = [OthersEdit(_path_of(session, touch), session, touch) for touch in touches]
        edits = [edit for edit in edits if edit.path in paths]
        if edits and session.is_running():
            found += edits
    found.sort(key=lambda edit: edit.touch.time)
    return list({edit.path: edit for edit in found}.values())


def collision_warning(own: Session, edits: list[OthersEdit]) -> str:
    """One line. Each edit of another's is told once, and only while it is uncommitted."""
    new = [edit for edit in edits if own.latch(f"collided {edit.touch.time} {edit.path}") and _is_uncommitted(edit)]
    if not new:
        return ""
    facts = [_fact(edit) for edit in new[:_MOST_FILES_NAMED]]
    if more := len(new[_MOST_FILES_NAMED:]):
        facts.append(and_more(more))
    return (
        f"wtodo: {'; '.join(facts)}. That agent is still running in the same checkout, and its edit is uncommitted. "
        "Keep its changes, and leave them out of your commit."
    )


def _has_not_ended(session: Session) -> bool:
    """Quicker than asking for its process."""
    try:
        return bool(session.read()["running"])
    except (OSError, Refused):
        return False


def _path_of(session: Session, touch: Touch) -> str:
    folder = folder_of(session.workspace, touch) or session.workspace.root
    return os.path.normpath(os.path.join(folder, touch.path))


def _is_uncommitted(edit: OthersEdit) -> bool:
    top = checkout_above(os.path.dirname(edit.path))
    if top is None:
        return True
    return bool(not_yet_committed(top, {relative_path(edit.path, top): edit.touch}, edit.session.workspace.git_timeout))


def _fact(edit: OthersEdit) -> str:
    state, touch = edit.session.read(), edit.touch
    file = f"{quoted(touch.path)} in {name_for_model(touch.repo)}" if touch.repo else quoted_path(edit.path)
    who = f"{quoted(state['agent'])} ({name_for_model(state['harness'])})"
    return f"{file} was also edited by {who} {spell_span(time.time() - touch.time)} ago"
