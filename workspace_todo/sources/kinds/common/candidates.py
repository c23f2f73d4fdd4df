"""Which other Markdown files may hold work, and which of those someone is working through."""

from workspace_todo.errors import WtodoError
from workspace_todo.sources.finder import SourceFinder
from workspace_todo.sources.kinds.common.glances import Glance, glances_in
from workspace_todo.sources.kinds.common.path_words import PathWords
from workspace_todo.sources.naming import names_of_file
from workspace_todo.sources.source import Found, Omission
from workspace_todo.system.git.lately import LateChanges
from workspace_todo.system.storage.files import relative_path
from workspace_todo.workspace.edited import KnownEdits, folder_of_edits
from workspace_todo.workspace.model import Workspace


def find_candidates(finder: SourceFinder) -> list[Found]:
    """Each that does not count has an omission."""
    glances = glances_in(finder)
    if not (glances and finder.workspace):
        return []
    finder.watch(folder_of_edits(finder.workspace, finder.repo.name))
    edits = KnownEdits(finder.workspace, finder.repo)
    free = [path for path in glances if not (finder.is_taken(path) or path in finder.selected)]
    candidates = {path: glances[path] for path in free if _is_a_candidate(path, glances[path])}
    worked_on = _being_worked_on(finder, finder.workspace, candidates, edits)

    # An edit may make one of these count. Any other file is looked at again when git's index changes.
    for path in free:
        if path not in worked_on and ((path in candidates and glances[path].unfinished) or edits.is_noted(path)):
            finder.watch(finder.absolute(path))
    return [
        Found(path, names_of_file(path), omission=None if path in worked_on else _omission(path, glance))
        for path, glance in candidates.items()
    ]


def _is_a_candidate(path: str, glance: Glance) -> bool:
    """One whose boxes are all ticked is kept too, so that a file does not vanish with its last open box."""
    has_boxes = glance.unfinished or glance.ticked
    if not (has_boxes or glance.has_a_list):
        return False
    words = PathWords(path)
    if words.is_put_away:
        return False
    if words.is_a_plan:
        return True
    # A how-to's boxes are for each reader to tick, so one that has ticks in it may be someone's work.
    return bool(has_boxes) and not words.is_a_readme and bool(glance.ticked or not words.is_a_how_to)


def _being_worked_on(
    finder: SourceFinder, workspace: Workspace, candidates: dict[str, Glance], edits: KnownEdits
) -> set[str]:
    """Those whose changes show it, and those that a session or wtodo has edited lately."""
    edited = {path: time for path in candidates if (time := edits.last_edit(path))}
    hopeful = [path for path, glance in candidates.items() if glance.ticked and not PathWords(path).holds_criteria]
    if not (finder.checkout and (hopeful or edited)):
        return set()
    in_checkout = {relative_path(finder.absolute(path), finder.checkout): path for path in hopeful}
    lately = LateChanges(finder.checkout, workspace.cache, workspace.git_timeout)
    try:
        is_revised = {in_checkout[path]: revised for path, revised in lately.among(list(in_checkout)).items()}
        worked_on = {path for path, time in edited.items() if time >= lately.since}
    except WtodoError as error:
        finder.note_git_failure(error)
        return set(edited)
    for path, revised in is_revised.items():
        # Reports, transcripts and copies are added with their ticks already in them.
        if revised or PathWords(path).is_a_current_plan:
            worked_on.add(path)
    return worked_on


def _omission(path: str, glance: Glance) -> Omission:
    if not (glance.unfinished or glance.ticked):
        return Omission("it has no box", 0)
    if not glance.unfinished:
        return Omission("", 0)
    if not glance.ticked:
        return Omission("none is ticked", glance.unfinished)
    if PathWords(path).holds_criteria:
        return Omission("it may be a checklist", glance.unfinished)
    return Omission("not worked on lately", glance.unfinished)
