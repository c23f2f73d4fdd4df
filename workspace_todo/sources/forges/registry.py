"""The forges. An unknown server is probed for each in turn."""

from workspace_todo.sources.forges.forge import Forge
from workspace_todo.sources.forges.gitea import Gitea
from workspace_todo.sources.forges.github import GitHub

FORGES: dict[str, type[Forge]] = {
    "gitea": Gitea,
    "github": GitHub,
}
