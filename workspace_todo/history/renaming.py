"""What history calls a task that is on record under another name of its repo or its source."""

from workspace_todo.model import Ref
from workspace_todo.sources.source import Source, owners_among
from workspace_todo.tasks.task_set import TaskSet
from workspace_todo.workspace.model import Repo


def owners_of_files(task_set: TaskSet, repos: list[Repo]) -> dict[str, Source]:
    return owners_among(source for repo in repos for source in task_set.sources(repo))


class PresentRefs:
    def __init__(self, task_set: TaskSet, repos: list[Repo]) -> None:
        self._task_set = task_set
        self._owners = owners_of_files(task_set, repos)
        self._by_name: dict[tuple[str, str], Source] = {}
        self._by_other_name: dict[tuple[str, str], list[Source]] = {}
        for source in (source for repo in repos for source in task_set.sources(repo)):
            self._by_name[source.repo.name, source.name] = source
            for name in source.other_names:
                self._by_other_name.setdefault((source.repo.name, name), []).append(source)

    def of(self, ref: Ref, title: str) -> Ref:
        """A repo that was renamed may keep its old name as an alias."""
        repo = self._task_set.workspace.find_repo(ref.repo)
        if repo is None:
            return ref
        name, _, key = ref.key.rpartition("/")
        source = self._by_name.get((repo.name, name)) or self._formerly_named(repo, name, key, title)
        if source is None:
            return Ref.of(repo.name, ref.key)
        owner = self._owners[source.real_path]
        return Ref.of(owner.repo.name, f"{owner.name}/{key}" if owner.name else key)

    def _formerly_named(self, repo: Repo, name: str, key: str, title: str) -> Source | None:
        """Sources that want one name all give it up, so the title has to tell which of them had it."""
        for source in self._by_other_name.get((repo.name, name), []):
            task = self._task_set.read(source).by_key.get(f"{source.name}/{key}")
            if task and task.title == title:
                return source
        return None
