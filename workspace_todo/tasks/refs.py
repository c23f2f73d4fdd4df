"""From what someone typed to exactly one task."""

from collections.abc import Callable

from workspace_todo.errors import Ambiguous, NotFound, Refused, UsageError, did_you_mean
from workspace_todo.formats.core.handles import handle_of
from workspace_todo.model import Ref, State, Task, split_written
from workspace_todo.system.text.quoting import shortened
from workspace_todo.tasks.forge_refs import after_transfers, is_a_forge_address, ref_for_address, why_not_copied
from workspace_todo.tasks.guessing import Guess, better_fit_of_late, earlier_rounds, guess_at, told_apart
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo

MAX_REF_LENGTH = 1500
_MOST_CANDIDATES = 8
_MOST_KEYS_COMPARED = 5_000


class _OnlyGuessed(Refused):
    """A ref that is gone, and the task that seems to have taken its place. That may be read, but not changed."""

    def __init__(self, task: Task, guess: str) -> None:
        self.task = task
        self.guess = guess
        super().__init__(f"{self.guess}: “{shortened(task.title, 80)}”", f"If you mean that task, write {task.ref}.")


class _NotCopied(NotFound):
    """An issue that no copy has. Its words are not to be taken for those of some other task."""


class OnAnotherBranch(Refused):
    """A task that the caller's copy of the repo does not have. It can be read, but not changed."""

    def __init__(self, task_set: TaskSet, task: Task) -> None:
        self.task = task
        first = next(iter(task_set.branches.of(task)), None)
        if first is None:
            cause = f"{task.ref} is in the main checkout, and not on this branch"
            remedy = f"Change it in {task_set.repo_of(task).home}, or merge that into this branch."
        else:
            cause = f"{task.ref} is only on the branch {first.branch}"
            remedy = f"Change it in {first.worktree}." if first.worktree else "Merge that branch, or check it out."
        super().__init__(cause, remedy)


def is_unfinished(task: Task) -> bool:
    return task.unfinished


def has_ended(task: Task) -> bool:
    return not task.unfinished


def is_outside_the_main_file(task: Task) -> bool:
    return task.unfinished and bool(task.source)


def is_in_progress(task_set: TaskSet, task: Task) -> bool:
    """Whether it is marked or claimed. A claim outlives a mark that a checkout took away."""
    return task.unfinished and (task.state == State.ACTIVE or task.ref in task_set.ledger.claims)


def resolve(
    task_set: TaskSet,
    typed: str,
    *,
    pruned: bool = False,
    among: Callable[[Task], bool] = is_unfinished,
    comments: bool = False,
) -> Task:
    """The task that a change is meant for: by its ref, or else by its words or the start of its handle.

    Of the tasks that the words fit best, exactly one must be of `among`, and no other may be finished.
    With `comments`, the words may also be those of a comment in code.
    """
    try:
        return resolve_ref(task_set, typed, pruned=pruned)
    except NotFound as no_such_ref:
        guess = _guess_or_raise(task_set, typed, no_such_ref, comments=comments)
    wanted = [task for task in guess.tasks if among(task) and (pruned or not task_set.is_pruned(task))]
    if not wanted:
        states = ", ".join(f"{task.ref} is {task.state}" for task in guess.tasks[:_MOST_CANDIDATES])
        cause = f"{typed[:60]!r} fits no task that this command looks at: {states}"
        raise NotFound(cause, "Give its ref if you mean it.")
    task = _the_only_one(task_set, typed, wanted)

    finished = [other for other in guess.tasks if other is not task and has_ended(other)]
    rounds = set(earlier_rounds(task_set, task, finished))
    if rivals := [other for other in finished if other not in rounds]:
        places = told_apart(task_set, [task, *rivals])
        cause = f"{typed[:60]!r} could be {listing([task], places)}, or the finished {listing(rivals, places)}"
        raise Ambiguous(cause, "Give the ref of the one that you mean.")
    if event := better_fit_of_late(task_set, guess, task):
        cause = f"{typed[:60]!r} named {event.to or event.ref} until a recent {event.action}, and now fits another"
        raise Ambiguous(f"{cause}: {listing([task])}", "Give the ref of the one that you mean.")
    return task


def resolve_to_read(task_set: TaskSet, typed: str, *, pruned: bool = False, by_words: bool = True) -> Task:
    """As `resolve`, but it may guess: at a rewording by hand, and that words mean the task that is unfinished."""
    try:
        return resolve_ref(task_set, typed, pruned=pruned)
    except OnAnotherBranch as elsewhere:
        return elsewhere.task
    except _OnlyGuessed as reworded:
        task_set.context.warn(reworded.task.repo, reworded.guess)
        return reworded.task
    except NotFound as no_such_ref:
        if not by_words:
            raise
        found = [
            task
            for task in _guess_or_raise(task_set, typed, no_such_ref).tasks
            if pruned or not task_set.is_pruned(task)
        ]
        if not found:
            raise
    return _the_only_one(task_set, typed, [task for task in found if task.unfinished] or found)


def _guess_or_raise(task_set: TaskSet, typed: str, no_such_ref: NotFound, *, comments: bool = False) -> Guess:
    if isinstance(no_such_ref, _NotCopied):
        raise no_such_ref
    guess = guess_at(task_set, typed, comments=comments)
    if guess.tasks:
        return guess
    if " " in typed.strip() and "#" not in typed:
        remedy = "`wtodo search` also looks in notes and comments."
        raise NotFound(f"no task has the words {typed[:60]!r}", remedy) from None
    raise no_such_ref


def _the_only_one(task_set: TaskSet, typed: str, found: list[Task]) -> Task:
    if len(found) > 1:
        found = [task for task in found if not task_set.readiness.is_taken_over(task)] or found
    if len(found) > 1:
        candidates = listing(found, told_apart(task_set, found))
        remedy = "Add a word of its repo, section or parent, or give its ref."
        raise Ambiguous(f"{typed[:60]!r} could be {candidates}", remedy)
    return found[0]


def resolve_ref(task_set: TaskSet, typed: str, *, pruned: bool = False) -> Task:
    """`repo#key`, or a bare key: in the caller's repo, or elsewhere in the only repo that has it. It never guesses."""
    name, key = split_ref(_address_as_a_ref(task_set, typed))
    workspace = task_set.workspace
    if not name and (named := workspace.find_repo(key)) and not _everywhere(task_set, key):
        raise NotFound(f"{key} is a repo, and a task is needed here", f"See `wtodo list --repo {named.name}`.")
    repo = task_set.context.repo(name) if name else task_set.context.here()
    if repo:
        return _in_repo(task_set, repo, key, pruned=pruned, bare=not name)
    found = _everywhere(task_set, key)
    if len(found) > 1:
        raise Ambiguous(f"{key} could be {listing(found)}", "Give the repo too.")
    if not found:
        for repo in workspace.repos:
            task = _forwarded(task_set, repo, key)
            if task is None and pruned:
                task = _among_pruned(task_set, repo, key)
            if task:
                found.append(task)
    if len(found) != 1:
        raise NotFound(f"no repo has a task {key}", _by_title(task_set, workspace.repos, key) or "See `wtodo list`.")
    return found[0]


def repo_or_task(task_set: TaskSet, typed: str) -> Repo | Task:
    workspace = task_set.workspace
    if typed == "." or workspace.find_repo(typed.rstrip("/")):
        return task_set.context.repo(typed)
    try:
        # `show duck` is likelier to mean the repo duckduckgo-mcp than a task about ducks.
        starts_a_name = any(repo.name.casefold().startswith(typed.casefold()) for repo in workspace.repos)
        return resolve_to_read(task_set, typed, pruned=True, by_words=not starts_a_name)
    except NotFound:
        if "#" not in typed and not typed.strip()[0].isdigit() and not is_a_forge_address(typed):
            hint = did_you_mean(typed, [repo.name for repo in workspace.repos]) or _by_title(
                task_set, workspace.repos, typed
            )
            raise NotFound(f"there is no repo or task {typed!r}", hint or "See `wtodo status`.") from None
        raise


def split_ref(typed: str) -> tuple[str, str]:
    """The repo part, which may be empty, and the key. Backticks and bold from a pasted ref are dropped."""
    name, key = split_written(typed.strip().strip("`*"))
    if not key or len(typed) > MAX_REF_LENGTH:
        raise UsageError(f"{typed[:60]!r} is not a ref", "A ref looks like GoProX#12.3; `wtodo list` shows them.")
    return name, key


def listing(tasks: list[Task], places: dict[Task, str] | None = None) -> str:
    def described(task: Task) -> str:
        title = shortened(task.title, 40)
        if places and places.get(task):
            return f"{task.ref} ({title} ‹ {shortened(places[task], 40)})"
        return f"{task.ref} ({title})"

    more = len(tasks) - _MOST_CANDIDATES
    shown = ", ".join(map(described, tasks[:_MOST_CANDIDATES]))
    return f"{shown} and {more} more" if more > 0 else shown


def _address_as_a_ref(task_set: TaskSet, typed: str) -> str:
    """For an issue's URL or `owner/repo#12`. Anything else stays as it is."""
    address = typed.strip()[:MAX_REF_LENGTH]
    if not is_a_forge_address(address):
        return typed
    if ref := ref_for_address(task_set, address):
        return ref
    remedy = "Set `issues = true` for its repo in WORKSPACE.toml, and run `wtodo sync`."
    raise _NotCopied(f"{address} is in no project that this workspace has a copy of", remedy)


def _in_repo(task_set: TaskSet, repo: Repo, key: str, *, pruned: bool, bare: bool) -> Task:
    file = task_set.main_file(repo)
    if file.error and "/" not in key:
        raise file.error.at(f"{repo.name} cannot be read")
    if task := task_set.at(Ref.of(repo.name, key)) or task_set.at(Ref.of(repo.name, key.lower())):
        if task_set.is_from_a_forge(task) and (moved := after_transfers(task_set, task)) is not task:
            task_set.context.warn(repo.name, f"{task.ref} is now {moved.ref}")
            return moved
        # A handle comes from a title, so a new task with an old title gets the old one's handle.
        earlier = None if task.id else task_set.ledger.earlier_holder(task.ref)
        if earlier and (other := task_set.follow(earlier)) and other is not task:
            task_set.context.warn(
                repo.name, f"{task.ref} once named another task of that title, which is now {other.ref}"
            )
        return task
    if sharing := [task for task in file.tasks if task.id == key]:
        raise Ambiguous(f"several tasks have that id: {listing(sharing)}", "Name one, or run `wtodo doctor --fix`.")
    if task := _forwarded(task_set, repo, key):
        return task
    if task := _in_another_source(task_set, repo, key):
        return task
    if task := _among_pruned(task_set, repo, key):
        if pruned:
            return task
        raise NotFound(
            f"{task.ref} was pruned to {task_set.file_of(task).path}", f"`wtodo restore {task.ref}` brings it back."
        )
    if task := task_set.branches.guest_at(Ref.of(repo.name, key)):
        raise OnAnotherBranch(task_set, task)
    if task := task_set.reworded(Ref.of(repo.name, key)):
        raise _OnlyGuessed(task, f"{repo.name}#{key} seems to be {task.ref} now, reworded by hand")
    if missing := why_not_copied(task_set, Ref.of(repo.name, key)):
        raise _NotCopied(f"{repo.name}#{key} {missing}")
    elsewhere = _everywhere(task_set, key) if bare else []
    if elsewhere:
        hint = f"Did you mean {listing(elsewhere)}?"
    else:
        keys = [task.key for task in task_set.tasks_of(repo)[:_MOST_KEYS_COMPARED]]
        hint = _by_title(task_set, [repo], key) or did_you_mean(key, keys)
    raise NotFound(f"{repo.name} has no task {key}", f"{hint} See `wtodo list --repo {repo.name} --all`.".lstrip())


def _in_another_source(task_set: TaskSet, repo: Repo, key: str) -> Task | None:
    """In any letter case, and by the tool's own id alone if only one source has that. A number is the main file's."""
    name, _, own_key = key.casefold().rpartition("/")
    found = []
    for file in task_set.files_of(repo):
        is_named = name == file.source.name.casefold()
        if file.error and is_named:
            raise file.error.at(f"{file.source.name or repo.name} cannot be read")
        if is_named or not (name or _is_a_number(own_key)):
            found += [
                t for t in file.tasks if own_key in (t.key.rpartition("/")[2].casefold(), (t.id or "").casefold())
            ]
    if len(found) > 1:
        raise Ambiguous(f"{repo.name}#{key} could be {listing(found)}", "Name one.")
    return found[0] if found else None


def _is_a_number(key: str) -> bool:
    return key.replace(".", "").isdigit()


def _everywhere(task_set: TaskSet, key: str) -> list[Task]:
    """In the main files, and failing that in the other sources."""
    repos = task_set.workspace.repos
    found = [task for repo in repos for task in task_set.main_file(repo).tasks if key in (task.key, task.id)]
    if found or _is_a_number(key):
        return found
    others = (task for repo in repos for file in task_set.files_of(repo)[1:] for task in file.tasks)
    return [task for task in others if key in (task.key, task.id, task.key.rpartition("/")[2])]


def _forwarded(task_set: TaskSet, repo: Repo, key: str) -> Task | None:
    # A repo that was renamed keeps its old name as an alias, and the log knows it by that.
    for name in (repo.name, *repo.aliases):
        if task := task_set.follow(Ref.of(name, key)):
            file = task_set.file_of(task)
            if file.inferred and not task.source and file.former_keys.get(key) is task:
                raise _OnlyGuessed(task, f"the line of {repo.name}#{key} is now part of {task.ref}")
            task_set.context.warn(repo.name, f"{repo.name}#{key} is now {task.ref}")
            return task
    return None


def _among_pruned(task_set: TaskSet, repo: Repo, key: str) -> Task | None:
    files = task_set.pruned_files(repo)
    if exact := task_set.pruned_at(Ref.of(repo.name, key)):
        return exact
    # A recurring task has twins in the archive, where the latest is on top.
    return next((task for file in files for task in file.tasks if not task.id and handle_of(task.title) == key), None)


def _by_title(task_set: TaskSet, repos: list[Repo], words: str) -> str:
    """A hint that names the tasks whose titles hold these words, for someone who typed them in place of a ref."""
    if len(words) < 3 or words[0].isdigit():
        return ""
    found = [task for repo in repos for task in task_set.tasks_of(repo) if words.casefold() in task.title.casefold()]
    return f"Did you mean {listing(found)}?" if found else ""
