import random
import shutil

import pytest

from tests.support import Space
from workspace_todo.operations.transaction import excerpt

LINES = [
    *["- [ ] {id}Task {n}"] * 12,
    *["  - [ ] {step}Step {n}"] * 3,
    "- [x] {id}Finished {n}",
    "- [ ] {id}Tagged {n} #api",
    "- [ ] {id}A title {n} that goes on over the end of the line, and so it is wrapped\n  onto the next one",
    "- [ ] {id}Twin",
    "  > A note {n}",
    "  ```\n  [ ] only an example\n  ```",
    "  > a lone %% sign",
    "",
    "\n## Section {n}\n",
    "\nSome prose.\n",
    "<!--\n- [ ] commented out\n-->",
]
NOTES = ["Plain words", "%%", "-->", "```", "# Heading", "- [ ] A box", "id: other", "due: 2030-01-01", "one\n\ntwo"]


@pytest.fixture(autouse=True)
def excerpts_of_small_files(monkeypatch):
    monkeypatch.setattr(excerpt, "LEAST_TASKS", 1)
    monkeypatch.setattr(excerpt, "SAMPLES_OF_A_LOOK", 1)


@pytest.fixture
def quick_proofs(monkeypatch):
    """Gets an entry for each change that was made on an excerpt alone."""
    made, contents_after = [], excerpt.Excerpt.contents_after

    def counted(self, draft):
        made.append(len(self.unread))
        return contents_after(self, draft)

    monkeypatch.setattr(excerpt.Excerpt, "contents_after", counted)
    return made


def random_list(rng):
    has_ids, lines, number, steps = rng.random() < 0.5, ["- [ ] First"], 0, 0
    for n in range(50):
        line = rng.choice(LINES)
        if "{id}" in line:
            number, steps = number + 1, 0
        steps += 1
        ids = {"id": f"**#{number}** ", "step": f"**#{number}.{steps}** "}
        lines.append(line.format(n=n, **(ids if has_ids and number else {"id": "", "step": ""})))
    return rng.choice(["\n", "\r\n"]).join("\n".join(lines).split("\n")) + rng.choice(["", "\n"])


def random_command(rng, refs):
    ref = rng.choice(refs)
    return rng.choice(
        [
            ["note", "--", ref, rng.choice(NOTES)],
            ["note", "--context", "--", ref, rng.choice(NOTES)],
            ["done", ref, rng.choice(refs)],
            ["done", ref, "--next"],
            ["done", ref, "--with-subtasks"],
            ["start", ref],
            ["cancel", ref],
            ["reopen", ref],
            ["edit", ref, "--tag", "new", "--due", "2030-01-01"],
            ["edit", ref, "--title", "Twin"],
        ]
    )


def seen_in(space):
    return [task | {"file": ""} for task in space.tasks()]


@pytest.mark.parametrize("seed", range(12))
def test_an_excerpt_gives_what_the_whole_file_gives(tmp_path, monkeypatch, quick_proofs, seed):
    rng = random.Random(seed)
    quick, full = Space(tmp_path / "quick"), Space(tmp_path / "full")
    text = random_list(rng)
    for space in (quick, full):
        space.repo("r", text)
    for _ in range(10):
        command = random_command(rng, [task["ref"] for task in full.tasks()])
        answer = quick.run(*command)
        with monkeypatch.context() as patch:
            patch.setattr(excerpt, "LEAST_TASKS", 10**9)
            expected = full.run(*command)
        assert answer.code == expected.code, command
        assert answer.out.replace(str(quick.root), str(full.root)) == expected.out, command
        assert quick.read("r") == full.read("r"), command
        shutil.rmtree(full.root / ".wtodo/cache")
        assert seen_in(quick) == seen_in(full), command
    assert any(quick_proofs)


def long_list(first="- [ ] First\n"):
    return first + "".join(f"- [ ] Task {number}\n" for number in range(30))


def test_a_note_reads_only_a_few_lines(space, quick_proofs):
    space.repo("r", long_list())
    space.ok("note", "Task 15", "Look again")
    assert quick_proofs == [27]
    assert space.task("Task 29")["line"] == 32


def test_a_sign_that_pairs_up_with_an_unread_one_is_proved_on_the_whole_file(space, quick_proofs):
    space.repo("r", long_list())
    space.ok("note", "Task 15", "100%% sure")
    assert quick_proofs == []


def test_a_habit_that_only_a_far_task_shows_is_kept(space, quick_proofs):
    space.repo("r", long_list() + "- [X] Finished\n")
    space.ok("done", "Task 15")
    assert "- [X] Task 15\n" in space.text("r")
    assert quick_proofs
