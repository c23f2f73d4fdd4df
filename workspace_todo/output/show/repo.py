"""`show REPO`: its facts, its sources, and its tasks as a tree."""

from collections.abc import Sequence
from dataclasses import dataclass

from workspace_todo.model import Task
from workspace_todo.output.common.copies import copy_age
from workspace_todo.output.common.page import INFERRED, QUIET, REF, Page, Row, Span, Table, aside, short_path
from workspace_todo.output.common.repos import (
    branch_of,
    git_news,
    has_other_sources,
    repo_data,
    source_cells,
    source_name,
)
from workspace_todo.output.common.task_json import tasks_data
from workspace_todo.output.common.task_rows import task_row, tree_rows
from workspace_todo.output.common.view import Data, View
from workspace_todo.output.show.forge import forge_facts
from workspace_todo.output.show.not_counted import add_not_counted
from workspace_todo.sources.dormancy import DORMANT_DAYS
from workspace_todo.sources.taskfile import TaskFile
from workspace_todo.system.git.status import GitState
from workspace_todo.system.text.quoting import counted, first_few
from workspace_todo.tasks.overview import DORMANT, FINISHED, RepoStatus, SourceStatus, survey
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo

_MOST_DIRTY_FILES = 8
_MOST_SOURCES = 20
_MOST_TASKS_OF_OTHERS = 40
_COLUMNS = ("Source", "Open", "Active", "Blocked", "Progress", "File")
_OPEN, _ACTIVE, _BLOCKED, _PROGRESS, _FILE = 1, 2, 3, 4, 5


@dataclass
class RepoView(View):
    task_set: TaskSet
    status: RepoStatus
    tasks: list[Task]
    comments: int | None
    """How many TODO and FIXME comments its code has. None if git cannot say."""
    in_full: bool
    """Whether it shows every source and task, where a summary would only count them."""

    def data(self) -> Data:
        return {
            "tasks": tasks_data(self.task_set, self.tasks),
            "repo": repo_data(self.task_set, self.status),
            "uncounted": sum(source.file.uncounted for source in self.status.sources),
            "comments": self.comments,
        }

    def page(self) -> Page:
        main_file = self.status.file
        repo = main_file.repo
        page = Page().line((repo.name, f"bold {REF}"), "  ", repo.path).table(Table(self._facts()))
        if has_other_sources(self.status):
            self._add_sources(page)

        by_file: dict[TaskFile, list[Task]] = {}
        for task in self.tasks:
            by_file.setdefault(self.task_set.file_of(task), []).append(task)
        unfinished_in_others = sum(file.unfinished for file in by_file if file.source.name)
        has_room = self.in_full or unfinished_in_others <= _MOST_TASKS_OF_OTHERS
        for file, tasks in by_file.items():
            if self.in_full or not file.source.name:
                self._add_tasks(page, file, tasks, notes=True)
            elif has_room:
                self._add_tasks(page, file, [task for task in tasks if task.unfinished], notes=False)

        if guests := [task for task in self.status.on_branches if task in self.task_set.guests]:
            page.heading("Only on other branches").table(
                Table([task_row(self.task_set, task) for task in guests], indent=2)
            )
        if not has_room:
            page.gap().line((f"`wtodo show {repo.name} --source NAME` shows the tasks of another source.", QUIET))
        for remark in self._remarks(by_file.get(main_file, [])):
            page.gap().line((remark, QUIET))
        add_not_counted(page, repo, self.status.not_counted, in_full=self.in_full)
        page.explains_inferred = main_file.inferred  # one of the remarks does
        return page

    def _facts(self) -> list[Row]:
        file, git = self.status.file, self.status.git
        path = short_path(file.path, file.repo.path)
        if file.data is None:
            path += " (none yet)"
        counts = ", ".join(f"{number} {name}" for name, number in self.status.counts._asdict().items())
        facts: list[Row] = [[("file", QUIET), path], [("tasks", QUIET), counts]]
        if self.comments:
            how = f"  wtodo list --repo {file.repo.name} --source comments"
            facts.append([("comments", QUIET), [(f"{self.comments:,} TODO or FIXME in code", ""), (how, QUIET)]])
        if git:
            facts.append([("git", QUIET), self._git_spans(git)])
        if git and git.dirty_files:
            facts.append([("dirty", QUIET), first_few(git.dirty_files, _MOST_DIRTY_FILES)])
        return facts + forge_facts(self.task_set.workspace, file.repo)

    def _git_spans(self, git: GitState) -> list[Span]:
        spans = [(branch_of(git), "")]
        for text, style in git_news(self.task_set, self.status):
            spans.append((f" {text}", style))
        if git.upstream:
            spans.append((f" tracks {git.upstream}", QUIET))
        return spans

    def _add_sources(self, page: Page) -> None:
        sources = self.status.sources
        if self.in_full:
            _add_source_table(page, sources)
            return
        live = [source for source in sources if not source.folded and (source.file.total or source.file.error)]
        finished = [source for source in sources if source.folded == FINISHED]
        dormant = [source for source in sources if source.folded == DORMANT]
        _add_source_table(page, live[:_MOST_SOURCES])
        folded = []
        if len(live) > _MOST_SOURCES:
            folded.append(f"{len(live) - _MOST_SOURCES:,} more")
        if finished:
            folded.append(f"{len(finished):,} finished")
        if dormant:
            plans = counted(len(dormant), "plan")
            unfinished = sum(source.file.unfinished for source in dormant)
            folded.append(f"{plans} untouched for {DORMANT_DAYS} days, with {unfinished:,} unfinished")
        if folded:
            page.line((f"Folded: {'; '.join(folded)}. --all shows them.", QUIET))

    def _add_tasks(self, page: Page, file: TaskFile, tasks: list[Task], *, notes: bool) -> None:
        shown = set(tasks)
        rows_by_section: dict[str | None, list[Row]] = {}
        for task in tasks:
            if self.task_set.parent(task) not in shown:
                rows = rows_by_section.setdefault(task.section, [])
                rows += tree_rows(self.task_set, task, shown, notes=notes)
        for section, rows in rows_by_section.items():
            heading = ": ".join(name for name in (file.source.name, section) if name)
            if heading:
                page.heading(heading)
            else:
                page.gap()
            page.table(Table(rows, indent=2))

    def _remarks(self, shown_of_main_file: list[Task]) -> list[str]:
        main_file = self.status.file
        remarks = []
        if any(source.file is main_file for source in self.status.sources):
            put_away = set(self.task_set.listed(main_file)) - set(shown_of_main_file)
            if put_away:
                remarks.append(f"{counted(len(put_away), 'task')} archived or deleted: add --all.")
            if main_file.inferred:
                remarks.append(
                    "The file has no checkbox, so its tasks are inferred. "
                    f"`wtodo convert {main_file.repo.name}` gives a list boxes."
                )
        hidden = {task for source in self.status.sources for task in source.file.hidden} - set(self.tasks)
        if hidden:
            remarks.append(f"{counted(len(hidden), 'task')} hidden: add --all.")
        uncounted = self._uncounted_bullets()
        if uncounted:
            remarks.append(f"Not counted: {', '.join(uncounted[:_MOST_SOURCES])}.")
        return remarks

    def _uncounted_bullets(self) -> list[str]:
        phrases = []
        for source in self.status.sources:
            if source.file.uncounted and not source.folded:
                phrase = counted(source.file.uncounted, "other bullet")
                if len(self.status.sources) > 1:
                    phrase += f" in {source_name(source.file)}"
                phrases.append(phrase)
        return phrases


def repo_view(task_set: TaskSet, repo: Repo, *, everything: bool, sources: Sequence[str]) -> RepoView:
    """`everything` includes its archived and deleted tasks, and the sources that would be folded."""
    task_set.search_afresh(repo)
    main_file, *others = task_set.files_of(repo)
    if main_file.error and not others:
        raise main_file.error.at(f"{repo.name} cannot be read")
    (status,) = survey(task_set, [repo], sources=sources)
    files = [source.file for source in status.sources if everything or not source.folded]
    listed = [task for file in files for task in task_set.listed(file, with_hidden=everything)]
    tasks = [task for task in listed if everything or not task.put_away]
    return RepoView(task_set, status, tasks, _count_comments(task_set, repo), in_full=everything or bool(sources))


def _count_comments(task_set: TaskSet, repo: Repo) -> int | None:
    (comments,) = task_set.comments_in([repo])
    if comments.error:
        return None
    if not comments.total and not repo.is_checkout:
        return None
    return comments.total


def _add_source_table(page: Page, sources: list[SourceStatus]) -> None:
    if sources:
        rows = [_source_row(source) for source in sources]
        numbers = (_OPEN, _ACTIVE, _BLOCKED)
        page.gap().table(Table(rows, _COLUMNS, numbers, shrink=(_FILE,), optional=(_PROGRESS, _BLOCKED)))


def _source_row(source: SourceStatus) -> Row:
    file = source.file
    notes = []
    if source.folded:
        notes.append(source.folded)
    if file.inferred:
        notes.append("inferred")
    if not file.takes_changes:
        notes.append("read-only")
    if file.error:
        notes.append("error")
    style = INFERRED if file.inferred else QUIET
    place = [(copy_age(file) or short_path(file.path, file.repo.path), ""), aside(", ".join(notes), style)]
    return [(source_name(file), REF), *source_cells(source), place]
