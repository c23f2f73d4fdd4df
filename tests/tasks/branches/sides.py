"""Changing tasks on a side branch, and asking what wtodo makes of it."""

from tests.support import commit_all, git

TASKS = "- [ ] **#1** Oil the hinge\n- [ ] **#2** Sand the door\n- [ ] Paint the frame\n"
DONE = "done on side, not merged"


def worktree(repo, name):
    folder = repo.parent.parent / f"{repo.name}-{name}"
    git(repo, "worktree", "add", "-q", "-b", name, folder)
    return folder


def edit(folder, old, new, *, commit=True):
    file = folder / "TODO.md"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    if commit:
        commit_all(folder)


def tick(folder, words="**#1**", **options):
    edit(folder, f"[ ] {words}", f"[x] {words}", **options)


def add(folder, line, **options):
    edit(folder, "the frame\n", f"the frame\n{line}\n", **options)


def branches(space, cwd="."):
    """By title, for each task that has any: `state on branch`."""
    tasks = space.ok("list", "--all", cwd=cwd)["tasks"]
    found = {task["title"]: [f"{one['state']} on {one['branch']}" for one in task["branches"]] for task in tasks}
    return {title: states for title, states in found.items() if states}


def offered(space, cwd="."):
    return [task["title"] for task in space.ok("next", "--limit", 9, cwd=cwd)["tasks"]]


def needs(space):
    return [(need["kind"], need["ref"]) for need in space.ok("status")["needs_you"]]


def squash(app, branch="side"):
    git(app, "merge", "-q", "--squash", branch)
    commit_all(app)
