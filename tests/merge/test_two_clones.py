"""Two people edit one workspace at random, each in a clone, and real git merges their work."""

import random
import subprocess
from collections import Counter

import pytest

from tests.support import Space, commit_all, git

AI_TODO = """\
# ai-todo Task List

## Tasks

- [ ] **#3** gamma `#web`
  > first
  - [ ] **#3.2** gamma two
  - [ ] **#3.1** gamma one

- [ ] **#2** beta

- [ ] **#1** alpha

---

<!-- TASK_METADATA
1:2026-03-01T09:00:00.120000
-->

---
**ai-todo** | Last Updated: 2026-03-02 10:30:00
"""
DIALECTS = {
    "managed": AI_TODO.encode(),
    "ids": b"- [ ] **#1** alpha\n- [ ] **#2** beta\n  - [ ] **#2.1** beta one\n- [ ] **#3** gamma",
    "boxes": b"# Plan\r\n\r\n* [ ] alpha\r\n\t* [ ] alpha one\r\n* [ ] beta\r\n\r\n## Later\r\n* [ ] gamma\r\n",
    "bullets": b"Things to do:\n\n- alpha\n  - a remark\n- beta\n- gamma\n\nThat is all.\n",
    "numbered": "1. [ ] alpha 📅 2026-05-01\n2. [ ] beta\n3. [ ] gamma\n".encode("utf-16"),
    "bare": b"caf\xe9\n\n[ ] alpha\n[ ] beta\n[x] gamma\n",
}
OWNERS_EDITS = ("done", "start", "cancel", "reopen", "archive", "archive", "delete", "restore", "subtask")


def tasks_of(space):
    """What must survive, by repo and title, with every ref turned into a title."""
    listed = space.tasks()
    titles = {task["ref"]: task["title"] for task in listed}
    found = {
        (task["repo"], task["title"]): {
            "ref": task["ref"],
            "state": (task["state"], task["archived"]),
            "parent": titles.get(task["parent"]),
            "notes": {note for note in task["notes"] if not note.startswith(("depends-on", "renumbered-from"))},
            "tags": set(task["tags"]) - {"inprogress", "cancelled", "deleted"},
            "depends_on": {titles.get(ref, ref) for ref in task["depends_on"]},
        }
        for task in listed
    }
    assert len(found) == len(listed), "a task is there twice"
    ids = Counter((task["repo"], task["id"]) for task in listed if task["id"])
    assert set(ids.values()) <= {1}, "an id is doubled"
    return found


def root_of(tasks, key):
    parent = tasks[key]["parent"]
    return root_of(tasks, (key[0], parent)) if parent else key


def edit_at_random(space, chance, name, owners, count):
    """Anyone adds tasks, notes, tags and links. A family in `owners` has its state changed by that person alone."""
    for repo in DIALECTS:
        space.ok("add", f"first of {name}", "--repo", repo)
    for number in range(count):
        tasks, word = tasks_of(space), f"{name}x{number}"
        key = chance.choice(sorted(tasks))
        repo, ref = key[0], tasks[key]["ref"]
        owner = owners.get(root_of(tasks, key), name)
        allowed = OWNERS_EDITS if owner == name else ("subtask",) if owner is None else ()
        other = chance.choice([task["ref"] for (its_repo, _), task in sorted(tasks.items()) if its_repo == repo])
        commands = {
            "add": ["add", f"task {word}", "--repo", repo],
            "subtask": ["add", f"step {word}", "--parent", ref],
            "note": ["note", ref, f"note {word}"],
            "tag": ["edit", ref, "--tag", word],
            "link": ["link", ref, "--depends-on", other],
        }
        edit = chance.choice(["add", "add", "note", "tag", "link", *allowed, *allowed[-1:]])
        if edit == "archive":
            space.run("done", ref, "--with-subtasks")
        space.run(*commands.get(edit, [edit, ref]))  # some are refused, as a link that makes a cycle is


def expected_merge(base, ours, theirs):
    expected = {}
    for key in ours | theirs:
        sides = [side[key] for side in (ours, theirs) if key in side]
        expected[key] = {
            "state": next(
                (s["state"] for s in sides if s["state"] != base.get(key, {}).get("state")), sides[0]["state"]
            ),
            "parent": sides[0]["parent"],
            **{part: set().union(*(side[part] for side in sides)) for part in ("notes", "tags", "depends_on")},
        }
    return expected


def without_refs(tasks):
    return {key: {part: value for part, value in task.items() if part != "ref"} for key, task in tasks.items()}


def make_workspace(root):
    space = Space(root)
    for name, content in DIALECTS.items():
        space.repo(name, content)
    (root / "managed" / ".ai-todo").mkdir()
    (root / "managed" / ".ai-todo" / ".ai-todo.serial").write_text("3")
    space.ok("sync")
    space.ok("add", "in the inbox", "--repo", "workspace")
    return space


@pytest.fixture
def clones(tmp_path):
    first = make_workspace(tmp_path / "ann")
    git(tmp_path, "init", "-q", "--bare", "-b", "main", "hub.git")
    git(first.root, "init", "-q", "-b", "main")
    commit_all(first.root)
    git(first.root, "remote", "add", "origin", str(tmp_path / "hub.git"))
    git(first.root, "push", "-qu", "origin", "main")
    git(tmp_path, "clone", "-q", "hub.git", "bob")
    both = first, Space(tmp_path / "bob", None)
    for space in both:
        space.ok("install", "git")
    return both


@pytest.mark.parametrize(("seed", "how"), [(1, "--no-rebase"), (2, "--rebase")])
def test_no_task_or_note_is_lost_and_no_id_is_doubled(clones, seed, how):
    ann, bob = clones
    chance, base = random.Random(seed), tasks_of(ann)
    owners = {key: chance.choice(["ann", "bob", None]) for key in sorted(base)}
    for space in clones:
        edit_at_random(space, chance, space.root.name, owners, 40)
        commit_all(space.root)
    expected = expected_merge(base, tasks_of(ann), tasks_of(bob))
    published = {key: task["ref"] for key, task in tasks_of(ann).items()}

    git(ann.root, "push", "-q")
    git(bob.root, "pull", "-q", how)
    git(bob.root, "push", "-q")
    git(ann.root, "pull", "-q", "--ff-only")

    merged = tasks_of(ann)
    assert without_refs(merged) == expected
    assert {key: merged[key]["ref"] for key in published} == published
    assert "renumbered-from: 4" in ann.text("ids")
    assert any(archived for _, archived in (task["state"] for task in merged.values()))


def test_edits_that_contradict_each_other_lose_no_text_either(clones):
    ann, bob = clones
    chance = random.Random(3)
    for space in clones:
        edit_at_random(space, chance, space.root.name, {}, 25)
        space.ok("edit", "ids#1", "--title", f"as {space.root.name} puts it")
        commit_all(space.root)
    texts = {
        (key[0], text) for space in clones for key, task in tasks_of(space).items() for text in [key[1], *task["notes"]]
    }
    texts.discard(("ids", "alpha"))

    git(ann.root, "push", "-q")
    pulled = subprocess.run(["git", "pull", "--no-rebase"], cwd=bob.root, capture_output=True, text=True)

    assert pulled.returncode == 1
    assert "<<<<<<< ours" in bob.text("ids")
    for repo, text in texts:
        assert text in bob.read(repo).decode("utf-16" if repo == "numbered" else "latin-1")
