"""Which task of one version is which task of another.

A wrong pair would carry a tick or a note to another task, while a missed one costs at most a conflict.
So the passes go from sure to less sure, and stop early.
"""

from collections import Counter
from collections.abc import Hashable
from itertools import groupby, zip_longest

from workspace_todo.formats.core.document import Document
from workspace_todo.formats.core.recurrence import recurrence_of
from workspace_todo.formats.core.same_title import is_surely_reworded
from workspace_todo.formats.markdown.renumber import former_ids
from workspace_todo.merge.trio import Pairing, Trio, trios_of
from workspace_todo.model import State, Task

_COMPARED_LENGTH = 120


def match_tasks(base: Document, ours: Document, theirs: Document) -> list[Trio[Task]]:
    def pair_additions(across: Pairing[Task], our_tasks: list[Task], their_tasks: list[Task]) -> None:
        rounds = _pair_next_rounds(across, to_ours, to_theirs)
        _Matcher(ours, theirs, across).pair_additions({*our_tasks, *their_tasks} - rounds)

    to_ours, to_theirs = _Matcher(base, ours, Pairing()), _Matcher(base, theirs, Pairing())
    edits = to_ours.pair_edits(), to_theirs.pair_edits()
    _pair_rivals(to_ours, to_theirs)
    return trios_of(base.tasks, ours.tasks, theirs.tasks, edits, pair_additions)


def _pair_next_rounds(across: Pairing[Task], ours: "_Matcher", theirs: "_Matcher") -> set[Task]:
    """Where both sides finished one round, the rounds that they added after it are the same, whatever their ids.

    Returns all the added rounds. Those of two series are two tasks, however alike they look.
    """
    our_rounds, their_rounds = ours.added_rounds(), theirs.added_rounds()
    for finished in our_rounds.keys() & their_rounds.keys():
        across.add(zip(our_rounds[finished], their_rounds[finished], strict=False))
    return {task for rounds in (*our_rounds.values(), *their_rounds.values()) for task in rounds}


def _pair_rivals(ours: "_Matcher", theirs: "_Matcher") -> None:
    """Where each side put a different task in the place of the same one, pair all three, so that the titles clash."""
    sides = ours, theirs
    gone = {task for task in ours.old.tasks if not any(side.pairing.is_paired(task) for side in sides)}
    if not gone:
        return
    our_titles, their_titles = ({t.title for t in side.new.tasks if not side.pairing.is_paired(t)} for side in sides)
    contested = (our_titles ^ their_titles) - {task.title for task in gone}
    found = False
    for levels in zip(ours.levels, theirs.levels, strict=False):
        if found:
            for side, level in zip(sides, levels, strict=True):
                side.pair_level(*level)  # the subtasks of those just paired
        our, their = (side.replacements(*level, gone, contested) for side, level in zip(sides, levels, strict=True))
        for old in our.keys() & their.keys():
            ours.pairing.add([(old, our[old])])
            theirs.pairing.add([(old, their[old])])
            found = True


def paired_by_id_alone(trio: Trio[Task]) -> Task | None:
    """The side with an unrelated title, if the other side edited the task.

    That is a new title in a merge or a rebase, but in a cherry-pick it may be another task with the same id.
    """
    if trio.base and trio.base.id and trio.ours and trio.theirs:
        for one, other in ((trio.ours, trio.theirs), (trio.theirs, trio.ours)):
            if one.title != other.title and _looks(other) != _looks(trio.base) and not _is_rewording(trio.base, one):
                return one
    return None


class _Matcher:
    def __init__(self, old: Document, new: Document, pairing: Pairing[Task]) -> None:
        self.old, self.new, self.pairing = old, new, pairing
        self.parents = {task: doc.by_key[task.parent] for doc in (old, new) for task in doc.tasks if task.parent}
        # Parents are paired before their children, since six plans may each have a step called Test.
        self.levels = list(zip_longest(_levels(old), _levels(new), fillvalue=list[Task]()))

    def pair_additions(self, added: set[Task]) -> None:
        def key(task: Task) -> Hashable:
            if task not in added:
                return None
            is_known_by_its_section = not task.id and not task.parent
            return self._name(task), _section(task) if is_known_by_its_section else None

        for olds, news in self.levels:
            self.pairing.in_order(olds, news, key)

    def pair_edits(self) -> Pairing[Task]:
        for olds, news in self.levels:
            self.pair_level(olds, news)
        self._pair_regrouped()
        return self.pairing

    def pair_level(self, olds: list[Task], news: list[Task]) -> None:
        self._pair_by_name(olds, news)
        self._pair_by_id(olds, news)
        self._pair_retitled(olds, news)

    def added_rounds(self) -> dict[Task, list[Task]]:
        """For each old round of a repeating task that this side finished, the rounds that it added after it."""
        added: dict[Hashable, list[Task]] = {}
        for task in self.new.tasks:
            if not self.pairing.is_paired(task) and (series := self._series(task)):
                added.setdefault(series, []).append(task)
        finished: dict[Hashable, list[Task]] = {}
        for old in self.old.tasks:
            new = self.pairing.new_of.get(old)
            if new and old.unfinished and new.state == State.DONE and (series := self._series(new)):
                finished.setdefault(series, []).append(old)
        rounds = {}
        for series, olds in finished.items():
            # Several series may look the same. Their rounds then take turns.
            by_day = sorted(added.get(series, []), key=_day)
            for turn, old in enumerate(sorted(olds, key=_day)):
                rounds[old] = by_day[turn :: len(olds)]
        return rounds

    def _series(self, task: Task) -> Hashable:
        """What a new round has from the last. A version of a file holds no other sign that they belong together."""
        repeats = recurrence_of(task, self.new.items[task].text) is not None
        return (self._parent(task), task.title) if repeats else None

    def replacements(self, olds: list[Task], news: list[Task], gone: set[Task], titles: set[str]) -> dict[Task, Task]:
        """The new task, with one of these titles, that stands where each of `gone` stood. Two ids are two tasks."""
        rows = (list(row) for tasks in (olds, news) for _, row in groupby(tasks, lambda t: (t.parent, t.section)))
        anchors = self.pairing.anchors(rows)

        def place(task: Task) -> Hashable:
            return self._parent(task) or _section(task), anchors[task]

        groups = self.pairing.groups([t for t in olds if t in gone], [t for t in news if t.title in titles], place)
        pairs = (pair for group in groups for pair in zip(*group, strict=False))
        return {old: new for old, new in pairs if not (old.id and new.id)}

    def _parent(self, task: Task) -> Task | None:
        return self.pairing.origin(self.parents.get(task))

    def _place(self, task: Task, task_id: str | None) -> Hashable:
        """An id in a form that stays the same when an ancestor is renumbered."""
        return self._parent(task), task_id and (task_id.rpartition(".")[2] if task.parent else task_id)

    def _name(self, task: Task) -> Hashable:
        return self._place(task, task.id and [*former_ids(task), task.id][0]), task.title

    def _pair_by_name(self, olds: list[Task], news: list[Task]) -> None:
        pairing = self.pairing
        pairing.unique(olds, news, lambda task: task.id and (self._place(task, task.id), task.title))
        for old, new in pairing.groups(olds, news, self._name):
            self._pair_twins(old, new)
        for old, new in pairing.groups(olds, news, lambda task: (self._parent(task), task.title)):
            if not (any(task.id for task in old) and any(task.id for task in new)):
                self._pair_twins(old, new)  # one side gave them ids

    def _pair_twins(self, olds: list[Task], news: list[Task]) -> None:
        pairing = self.pairing
        if len(olds) == len(news) == 1:
            pairing.add([(olds[0], news[0])])
            return
        pairing.unique(olds, news, lambda task: task.every and (task.planned, task.id))
        pairing.unique(olds, news, lambda task: task.notes or None)
        pairing.evenly(olds, news, _section)
        pairing.unique(olds, news, lambda task: (_section(task), self._title_after(task)))
        for old, new in pairing.groups(olds, news, _section):
            while old and new and _looks(old[-1]) == _looks(new[-1]) and _looks(old[0]) != _looks(new[0]):
                pairing.add([(old.pop(), new.pop())])
            pairing.in_order(old, new, _looks if len(old) > len(new) else lambda _: True)
        pairing.in_order(olds, news, lambda _: True)

    def _title_after(self, task: Task) -> str | None:
        following = (self.old if task in self.old.items else self.new).following(task)
        return following.title if following else None

    def _pair_by_id(self, olds: list[Task], news: list[Task]) -> None:
        # Once a task has given up an id, that id alone does not tell it from the one that kept it.
        single = (task for task in news if not self.pairing.is_paired(task))
        given_up = {self._place(task, former) for task in single for former in former_ids(task)}

        def key(task: Task) -> Hashable:
            return place if task.id and (place := self._place(task, task.id)) not in given_up else None

        self.pairing.unique(olds, news, key)

    def _pair_retitled(self, olds: list[Task], news: list[Task]) -> None:
        anchors = self.pairing.anchors([olds, news])

        def key(task: Task) -> Hashable:
            return self._parent(task), anchors[task]

        titles = {task.title for task in olds} & {task.title for task in news}
        for old, new in self.pairing.groups(olds, news, key):
            self.pairing.add(
                (before, after)
                for before, after in zip(old, new, strict=False)
                if not (before.id and after.id) and not {before.title, after.title} & titles
                if _is_rewording(before, after)
            )

    def _pair_regrouped(self) -> None:
        """Tasks whose parent is another now, or is gone."""
        olds, news = self.old.tasks, self.new.tasks
        uses = Counter(task.title for task in [*olds, *news])
        self.pairing.unique(olds, news, lambda task: (task.id, task.title) if uses[task.title] == 2 else None)
        self.pairing.unique(olds, news, self._name)


def _levels(document: Document) -> list[list[Task]]:
    levels = [document.children.get(None, [])]
    while children := [child for task in levels[-1] for child in document.children.get(task.key, ())]:
        levels.append(children)
    return levels


def _section(task: Task) -> str:
    return (task.section or "")[:_COMPARED_LENGTH]


def _day(task: Task) -> str:
    return task.planned or ""


def _looks(task: Task) -> Hashable:
    return task.state, task.tags, task.notes


def _is_rewording(before: Task, after: Task) -> bool:
    """By their titles, or because the notes give it away."""
    has_the_same_notes = bool(before.notes) and before.notes == after.notes
    return has_the_same_notes or is_surely_reworded(before.title, after.title)
