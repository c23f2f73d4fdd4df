"""`show REF`: one task with everything around it."""

from dataclasses import dataclass

from workspace_todo.history.timing import time_and_contexts
from workspace_todo.model import Task
from workspace_todo.output.common.copies import copy_age
from workspace_todo.output.common.page import BAD, MAIN_TITLE, QUIET, REF, Page, Row, Span, Table
from workspace_todo.output.common.task_json import tasks_data
from workspace_todo.output.common.task_rows import (
    STATE_STYLES,
    file_and_line,
    holder_of,
    labels_of,
    set_off,
    shown_title,
    task_row,
    title_span,
    tree_rows,
)
from workspace_todo.output.common.view import Data, View
from workspace_todo.system.text.durations import spell_hours
from workspace_todo.tasks.branches.model import OnBranch, in_words
from workspace_todo.tasks.dependencies import LinkTarget
from workspace_todo.tasks.events import Event
from workspace_todo.tasks.task_set import TaskSet

_MOST_BLOCKERS = 40


@dataclass
class TaskView(View):
    task_set: TaskSet
    task: Task
    seconds: float
    """Spent on it and its subtasks."""
    contexts: list[Event]
    """Every working context that it has had."""

    def data(self) -> Data:
        task_set, task = self.task_set, self.task
        blockers = task_set.dependencies.blockers(task)
        return {
            "tasks": tasks_data(task_set, task_set.family(task)),
            "ancestors": tasks_data(task_set, task_set.ancestors(task)),
            "blocked_by": [{"ref": blocker.ref, "problem": blocker.problem} for blocker in blockers],
            "seconds": round(self.seconds),
            "journal": [{"time": event.time, "agent": event.agent, "text": event.text} for event in self.contexts],
        }

    def page(self) -> Page:
        task_set, task = self.task_set, self.task
        labels = set_off(labels_of(task_set, task))
        page = Page().line((task.ref, f"bold {REF}"), "  ", (shown_title(task), MAIN_TITLE), labels)
        page.table(Table(self._facts()))
        ancestors = task_set.ancestors(task)
        _add_part(page, "Part of", [task_row(task_set, ancestor, depth) for depth, ancestor in enumerate(ancestors)])
        if task.notes:
            page.heading("Notes")
            for note in task.notes:
                page.line(note, indent=2)
        _add_part(page, "Subtasks", self._subtask_rows())
        if task_set.dependencies.is_blocked(task):
            page.heading("Blocked by")
            self._add_blockers(page, task, "", {task})
        for heading, targets in self._links().items():
            _add_part(page, heading, [self._target_row(target) for target in targets])
        _add_part(page, "Pull requests", [self._pull_row(pull.task) for pull in task_set.pulls.finishing(task)])
        if pull := task_set.pulls.behind(task):
            _add_part(page, "Finishes", [task_row(task_set, done) for done in task_set.pulls.finished_by(pull)])
        _add_part(page, "Working contexts", [_context_row(event) for event in self.contexts])
        return page

    def _facts(self) -> list[Row]:
        task_set, task = self.task_set, self.task
        facts: list[Row] = [
            [("state", QUIET), self._state()],
            [("repo", QUIET), task_set.repo_of(task).path],
            [("url" if task_set.url_of(task) else "file", QUIET), file_and_line(task_set, task)],
        ]
        if age := copy_age(task_set.file_of(task)):
            facts.append([("copy", QUIET), age])
        if pull := task_set.pulls.behind(task):
            facts.append([("branch", QUIET), pull.branch])
        facts += [[("branch", QUIET), _on_branch(one)] for one in task_set.branches.of(task)]
        if task.section:
            facts.append([("section", QUIET), task.section])
        if self.seconds:
            facts.append([("time", QUIET), spell_hours(self.seconds)])
        return facts

    def _state(self) -> list[Span]:
        task = self.task
        spans: list[Span] = [(task.state, STATE_STYLES[task.state])]
        if task.closed:
            spans.append((f" {task.closed}", ""))
        holder = holder_of(self.task_set, task)
        if holder:
            spans += [(" ", ""), *holder]
        return spans

    def _subtask_rows(self) -> list[Row]:
        family = set(self.task_set.family(self.task))
        rows: list[Row] = []
        for child in self.task_set.children(self.task):
            rows += tree_rows(self.task_set, child, family)
        return rows

    def _links(self) -> dict[str, list[LinkTarget]]:
        """By their heading. What blocks the task now is left out, since the tree of blockers has it."""
        task, dependencies = self.task, self.task_set.dependencies
        related = []
        duplicated = []
        for linking_task, kind, _, target in dependencies.links():
            if linking_task is task and kind == "related-to":
                related.append(target)
            elif linking_task is task and kind == "duplicate-of":
                duplicated.append(target)
            elif target.task is task and kind in ("related-to", "duplicate-of"):
                related.append(LinkTarget(linking_task.ref, linking_task))
        return {
            "Depends on": [target for target in dependencies.of(task) if not (target.blocks and task.unfinished)],
            "Blocks": [LinkTarget(waiter.ref, waiter) for waiter in dependencies.waiting_on(task)],
            "Related": related,
            "Duplicate of": duplicated,
        }

    def _add_blockers(self, page: Page, task: Task, stem: str, seen: set[Task]) -> None:
        """Draw what the task waits for as a tree. `stem` has the lines of the branches further out."""
        dependencies = self.task_set.dependencies
        blockers = dependencies.blockers(task)
        for target in blockers:
            if target is blockers[-1]:
                branch, stem_below = f"{stem}└─ ", f"{stem}   "
            else:
                branch, stem_below = f"{stem}├─ ", f"{stem}│  "
            ref, state, title = self._target_row(target)
            cells: Row = [(branch, QUIET), ref, "  ", state, "  ", title]
            if target.task in seen:
                page.line(*cells, (" (see above)", QUIET), indent=2)
                continue
            page.line(*cells, indent=2)
            if target.task is None:
                continue
            seen.add(target.task)
            if len(seen) < _MOST_BLOCKERS:
                self._add_blockers(page, target.task, stem_below, seen)
            elif dependencies.is_blocked(target.task):
                page.line((f"{stem_below}└─ more: wtodo show {target.ref}", QUIET), indent=2)

    def _pull_row(self, pull: Task) -> Row:
        return [*task_row(self.task_set, pull), (self.task_set.url_of(pull) or "", QUIET)]

    def _target_row(self, target: LinkTarget) -> Row:
        if target.task and target.problem and self.task_set.is_from_a_forge(target.task):
            ref, state, _ = task_row(self.task_set, target.task)
            return [ref, state, [title_span(target.task), (f"  {target.problem}", BAD)]]
        if target.task:
            return task_row(self.task_set, target.task)
        if target.problem:
            return [(target.ref, REF), ("unknown", BAD), target.problem]
        return [(target.ref, REF), "pruned", ""]


def task_view(task_set: TaskSet, task: Task) -> TaskView:
    task_set.file_of(task).complete_notes([task])
    seconds, contexts = time_and_contexts(task_set, task)
    return TaskView(task_set, task, seconds, contexts)


def _on_branch(one: OnBranch) -> str:
    words = in_words([one])
    if not one.committed:
        words += ", not committed"
    return f"{words} ({one.worktree})" if one.worktree else words


def _add_part(page: Page, heading: str, rows: list[Row]) -> None:
    if rows:
        page.heading(heading).table(Table(rows, indent=2))


def _context_row(event: Event) -> Row:
    return [(f"{event.moment.astimezone():%Y-%m-%d %H:%M}", QUIET), (event.agent, QUIET), event.text or ""]
