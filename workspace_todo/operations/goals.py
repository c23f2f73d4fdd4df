"""Filing a list whose steps belong to several repos: each step goes to its repo, and its parent waits for it."""

from collections.abc import Callable
from dataclasses import replace

from workspace_todo.formats.core.draft import Draft
from workspace_todo.formats.core.links import NewLink
from workspace_todo.formats.core.outline import Outline
from workspace_todo.model import Action
from workspace_todo.operations.inputs import Extras
from workspace_todo.operations.linking import sighting_of
from workspace_todo.operations.routing.mentions import split_prefix
from workspace_todo.operations.transaction.change import Change
from workspace_todo.workspace.model import Repo


def add_with_steps_elsewhere(
    change: Change,
    outlines: list[Outline],
    add: Callable[[list[Outline], Repo, Extras], list[tuple[Draft, int]]],
    home: Repo | None,
    extras: Extras,
) -> list[Outline]:
    """Adds each outline that has a step with another repo's prefix, as in `web: add the button`. Returns the others.

    Such a task with no prefix of its own is a goal, and goes to the meta-TODO.
    """
    others = []
    for outline in outlines:
        named, title = _without_prefix(change, outline)
        repo = home or named or change.workspace.inbox
        steps = {child: _without_prefix(change, child) for child in outline.children}
        abroad = {child: (there, bare) for child, (there, bare) in steps.items() if there and there is not repo}
        if not abroad:
            others.append(outline)
            continue
        at_home = [replace(child, title=steps[child][1]) for child in outline.children if child not in abroad]
        own_title = title if named is repo else outline.title
        ((draft, goal),) = add([replace(outline, title=own_title, children=at_home)], repo, extras)
        added = []
        for child, (there, bare) in abroad.items():
            added += add([replace(child, title=bare)], there, Extras())
        for its_draft, token in added:
            step = its_draft.task(token)
            with change.writing_at(draft, goal) as (writer, task):
                writer.add_links([NewLink(task, "depends-on", step.ref)])
            said = f"depends-on {step.ref}"
            change.record(Action.LINK, draft, goal, said, text=said, seen=sighting_of(its_draft.document.tasks, step))
    return others


def _without_prefix(change: Change, outline: Outline) -> tuple[Repo | None, str]:
    prefix, title = split_prefix(outline.title)
    repo = change.workspace.find_repo(prefix)
    return (repo, title) if repo else (None, outline.title)
