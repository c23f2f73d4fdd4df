"""ai-todo's state files. test_interop.py checks the same against ai-todo itself."""

from hashlib import sha256

import pytest

from tests.dialects import AI_TODO


@pytest.fixture
def state(space):
    folder = space.repo("r", AI_TODO) / ".ai-todo"
    (folder / "state").mkdir(parents=True)
    (folder / ".ai-todo.serial").write_text("7\n")
    (folder / "state/checksum").write_text(sha256(AI_TODO.encode()).hexdigest() + "\n")
    (folder / "config.yaml").write_text("mode: single-user\nsecurity:\n  # on\n  tamper_proof: true\n")
    return folder


def test_serial_checksum_and_copy_follow_each_write(space, state):
    assert space.ok("add", "x", "--repo", "r")["tasks"][0]["id"] == "8"
    assert (state / "state/checksum").read_text() == sha256(space.read("r")).hexdigest() + "\n"
    assert (state / "state/TODO.md").read_bytes() == space.read("r")
    space.ok("undo")
    assert (state / ".ai-todo.serial").read_text() == "8"
    assert (state / "state/TODO.md").read_text() == AI_TODO


def test_an_id_in_a_fence_is_taken_since_ai_todo_reads_it_as_a_task(space):
    (space.repo("r", "## Tasks\n- [ ] **#1** a\n\n```\n- [ ] **#9** sample\n```\n") / ".ai-todo").mkdir()
    assert space.ok("add", "x", "--repo", "r")["tasks"][0]["id"] == "10"


def test_we_never_approve_someone_elses_edit(space, state):
    space.write("r", AI_TODO.replace("beta", "tampered"))
    assert "ai-todo tamper accept" in space.fails("done", "r#3")["message"]
    (state / "config.yaml").write_text("security:\n  tamper_proof: false\nother:\n  tamper_proof: true\n")
    space.ok("done", "r#3")


def test_the_old_state_folder_is_used_and_no_new_one_made(space):
    folder = space.repo("r", AI_TODO)
    (folder / ".todo.ai").mkdir()
    (folder / ".todo.ai/.todo.ai.serial").write_text("11")
    space.ok("add", "x", "--repo", "r")
    assert (folder / ".todo.ai/.todo.ai.serial").read_text() == "12"
    assert not (folder / ".ai-todo").exists()
