"""Naming a forge's issue by its URL or as `owner/repo#12`, and saying how a link to one stands."""

import re
from typing import NamedTuple

from workspace_todo.model import Ref, State, Task
from workspace_todo.sources.forges.issue import ISSUES, PULLS, TRANSFERRED_TO, IssueKey
from workspace_todo.sources.forges.stored import StoredCopy
from workspace_todo.sources.source import Source
from workspace_todo.tasks.tree import TaskTree
from workspace_todo.workspace.model import Repo

_NUMBER = r"(?P<number>[0-9]{1,12})"
_URL = rf"<?https?://(?P<project>\S+?)/(?P<page>issues|pulls?)/{_NUMBER}(?:[/?#]\S*)?>?"
_SHORT = rf"(?P<project>[\w.-]++/[\w.-]++)#{_NUMBER}"
_KEY = rf"(?:forge/)?(?P<part>{ISSUES}|{PULLS})/{_NUMBER}"


class ForgeTarget(NamedTuple):
    ref: Ref
    task: Task | None
    problem: str | None = None


def is_a_forge_address(text: str) -> bool:
    return bool(re.fullmatch(_URL, text) or re.fullmatch(_SHORT, text))


def ref_for_address(tree: TaskTree, text: str) -> Ref | None:
    """For an issue's URL or `owner/repo#12`, if a repo has a copy of that project. No task need have the ref."""
    url, short = re.fullmatch(_URL, text), re.fullmatch(_SHORT, text)
    if not (address := url or short):
        return None
    project = address["project"].lower().removeprefix("www.")
    homes = [repo for repo in tree.workspace.repos if repo.issues and project in _names_of(tree, repo, whole=bool(url))]
    if len(homes) != 1:
        return None
    parts = (PULLS, ISSUES) if url and url["page"] != ISSUES else (ISSUES, PULLS)
    copies = _copies_of(tree, homes[0])
    refs = [Ref.of(homes[0].name, f"{copies[part].name}/{int(address['number'])}") for part in parts if part in copies]
    # The forge leads from the address of an issue to the pull request with that number.
    return next(filter(tree.at, refs), refs[0]) if refs else None


def _copies_of(tree: TaskTree, repo: Repo) -> dict[str, Source]:
    """By part."""
    return {source.kind: source for source in tree.sources(repo) if source.is_copy}


def issue_key_in(ref: Ref) -> IssueKey | None:
    found = re.fullmatch(_KEY, ref.key)
    return IssueKey(found["part"], int(found["number"])) if found else None


def forge_target(tree: TaskTree, holder: Task, ref: Ref) -> ForgeTarget | None:
    """What a link of `holder` stands for, if it is to an issue or a pull request. `ref` may be an address."""
    has_a_part = f"{ISSUES}/" in ref or f"{PULLS}/" in ref
    if not (has_a_part or "/" in ref.repo):  # which spares the patterns for a tracker's thousand links
        return None
    # The forge itself waits only for what is open.
    is_the_forges_own = tree.is_from_a_forge(holder)
    if is_a_forge_address(ref):
        if (known := ref_for_address(tree, ref)) is None:
            return ForgeTarget(ref, None, "is in no project that this workspace has a copy of")
        ref = known
    task = tree.follow(ref) if issue_key_in(ref) else None
    if task is None:
        if (missing := why_not_copied(tree, ref)) is None:
            return None
        return ForgeTarget(ref, None, None if is_the_forges_own else missing)
    if not tree.is_from_a_forge(task):
        return None
    task = after_transfers(tree, task)
    return ForgeTarget(task.ref, task, None if is_the_forges_own else _problem_of(task))


def after_transfers(tree: TaskTree, task: Task) -> Task:
    """The task that an issue has become, as far as the copies tell."""
    seen = {task}
    while (url := _new_address_of(task)) and (ref := ref_for_address(tree, url)):
        if (moved := tree.at(ref)) is None or moved in seen:
            break
        seen.add(task := moved)
    return task


def why_not_copied(tree: TaskTree, ref: Ref) -> str | None:
    """For a ref that no task has. None if it does not look like one of a forge's."""
    repo, key = tree.workspace.find_repo(ref.repo), issue_key_in(ref)
    if repo is None or key is None:
        return None
    copy = _copies_of(tree, repo).get(key.part)
    if copy and not tree.read(copy).error:
        age = StoredCopy(tree.workspace.state, repo.name).age_in_words()
        return f"is not in the copy, which was {age}; `wtodo sync` refreshes it"
    if repo.issues:
        return "is not copied yet, which `wtodo sync` does"
    is_a_file = key.part in tree.repo_sources(repo).by_name
    return None if is_a_file else f"is not copied, since {repo.name} lacks `issues = true` in WORKSPACE.toml"


def _names_of(tree: TaskTree, repo: Repo, *, whole: bool) -> list[str]:
    """Each `owner/name` that its project goes by, or with `whole` each URL without its scheme."""
    record = StoredCopy(tree.workspace.state, repo.name).record()
    urls = [url.lower().partition("://")[2] for url in record.urls] if record else []
    return urls if whole else ["/".join(url.split("/")[-2:]) for url in urls]


def _new_address_of(task: Task) -> str | None:
    return task.notes[0].removeprefix(TRANSFERRED_TO) if task.state == State.DELETED and task.notes else None


def _problem_of(task: Task) -> str | None:
    if task.state == State.DELETED:
        return f"was transferred to {url}" if (url := _new_address_of(task)) else "was deleted"
    is_unmerged = task.state == State.CANCELLED and task.source.endswith(PULLS)
    return "was closed without being merged" if is_unmerged else None
