import hashlib
import shutil
import subprocess

import pytest

from tests.support import Space, commit_all, git
from tests.systems import needs_gits_shell

START = "- [ ] **#7** old\n"


@pytest.fixture
def repo(space):
    folder = space.repo("app", START, git=True)
    space.ok("install", "git")
    return folder


def on_branch(folder, branch, *texts):
    """A commit for each text, on a branch that starts at the first commit."""
    git(folder, "switch", "-qC", branch, git(folder, "rev-list", "--max-parents=0", "HEAD"))
    for text in texts:
        (folder / "TODO.md").write_text(text)
        commit_all(folder)


def try_git(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True)


def drive(folder, base, ours, theirs, *more):
    for name, content in zip("OAB", (base, ours, theirs), strict=True):
        (folder / name).write_bytes(content)
    return Space(folder, None).run("merge-driver", "O", "A", "B", *more), (folder / "A").read_bytes()


@needs_gits_shell
@pytest.mark.parametrize("how", ["merge", "cherry-pick"])
def test_two_branches_one_id_with_no_workspace_at_hand(space, repo, how):
    space.config.unlink()
    (repo / "click.py").write_text("raise SystemExit('a module of the repo was imported')")
    on_branch(repo, "side", f"{START}- [ ] **#8** theirs\n")
    on_branch(repo, "main", f"{START}- [ ] **#8** ours\n")
    done = try_git(repo, how, "side")
    assert done.returncode == 0, done.stderr
    assert "TODO.md: #8 is taken, so “theirs” is now #9" in done.stderr
    assert space.text("app") == f"{START}- [ ] **#8** ours\n- [ ] **#9** theirs\n  > renumbered-from: 8\n"


@needs_gits_shell
@pytest.mark.parametrize("edit", ["- [x] **#8** Fix the vane\n", "- [ ] **#8** Fix the vane\n  > a note\n"])
def test_a_picked_edit_does_not_land_on_another_task_with_that_id(space, repo, edit):
    on_branch(repo, "side", f"{START}- [ ] **#8** Fix the vane\n", START + edit)
    on_branch(repo, "main", f"{START}- [ ] **#8** Order paint\n")
    done = try_git(repo, "cherry-pick", "side")
    assert (done.returncode, "may be another task" in done.stderr) == (1, True)
    assert "- [ ] **#8** Order paint\n=======" in space.text("app")


def test_a_picked_edit_follows_a_task_that_this_branch_retitled(space, repo):
    on_branch(repo, "side", START.replace("[ ]", "[x]"))
    on_branch(repo, "main", "- [ ] **#7** Order paint\n")
    git(repo, "cherry-pick", "side")
    assert space.text("app") == "- [x] **#7** Order paint\n"


def test_later_commits_of_a_rebase_follow_the_renumbered_task(space, repo):
    on_branch(repo, "main", f"{START}- [ ] **#8** upstream\n")
    on_branch(
        repo,
        "side",
        f"{START}- [ ] **#8** mine\n",
        f"{START}- [x] **#8** mine, reworded\n- [ ] **#9** next\n  > depends-on: #8\n",
    )
    git(repo, "rebase", "main")
    assert space.text("app") == (
        f"{START}- [ ] **#8** upstream\n- [x] **#9** mine, reworded\n  > renumbered-from: 8\n"
        "- [ ] **#10** next\n  > depends-on: #9\n  > renumbered-from: 9\n"
    )


def test_an_id_that_moved_to_another_repo_is_not_issued_again(space, repo):
    on_branch(repo, "side", f"{START}- [ ] **#8** theirs\n")
    on_branch(repo, "main", f"{START}- [ ] **#8** ours\n")
    space.ok("add", "leaves", "--repo", "app")
    space.ok("move", "app#9", "workspace")
    git(repo, "merge", "side")
    assert space.ref("theirs") == "app#10"


@needs_gits_shell
def test_a_true_conflict_stops_the_merge(space, repo):
    on_branch(repo, "side", "- [ ] **#7** theirs\n")
    on_branch(repo, "main", "- [ ] **#7** ours\n")
    done = try_git(repo, "merge", "side")
    assert done.returncode == 1
    assert "TODO.md:1: conflict: both sides changed it" in done.stderr
    assert space.text("app") == "<<<<<<< ours\n- [ ] **#7** ours\n=======\n- [ ] **#7** theirs\n>>>>>>> theirs\n"


@needs_gits_shell
def test_git_merges_by_lines_once_wtodo_is_gone(space, repo, monkeypatch):
    monkeypatch.setattr("sys.executable", "/no/such folder/100%A/python")
    space.ok("install", "git")
    on_branch(repo, "side", f"{START}- [ ] theirs\n")
    on_branch(repo, "main", f"{START}- [ ] ours\n")
    assert try_git(repo, "merge", "side").returncode == 1
    assert space.text("app") == f"{START}<<<<<<< ours\n- [ ] ours\n=======\n- [ ] theirs\n>>>>>>> theirs\n"


@pytest.mark.parametrize("tampered", [False, True])
def test_ai_todos_committed_state_merges_and_approves_only_what_it_had_accepted(space, tampered):
    repo = space.repo("app", f"## Tasks\n\n{START}")
    state = repo / ".ai-todo" / "state"
    state.mkdir(parents=True)
    shutil.copy(repo / "TODO.md", state)
    (state / "checksum").write_text(hashlib.sha256(space.read("app")).hexdigest() + "\n")
    (state / "audit.log").write_text("")
    (state.parent / ".ai-todo.serial").write_text("7")
    git(repo, "init", "-q")
    commit_all(repo)
    space.ok("install", "git")
    for branch, titles in (("side", ["b", "c"]), ("main", ["a"])):
        on_branch(repo, branch)
        shutil.rmtree(space.root / ".wtodo", ignore_errors=True)  # as on another machine
        for title in titles:
            space.ok("add", title, "--repo", "app")
        (state / "audit.log").write_text(f"{branch}\n")
        if tampered and branch == "side":
            space.write("app", space.text("app").replace("old", "forged"))
        commit_all(repo)

    git(repo, "merge", "side")

    assert {task["title"]: task["id"] for task in space.tasks("--all") if len(task["title"]) == 1} == {
        "a": "8",
        "c": "9",
        "b": "10",
    }
    accepted = (state / "TODO.md").read_bytes()
    assert (accepted == space.read("app")) != tampered
    assert (state / "checksum").read_text() == hashlib.sha256(accepted).hexdigest() + "\n"
    assert (state.parent / ".ai-todo.serial").read_text() == "9"
    assert (state / "audit.log").read_text() == "main\nside\n"


def test_it_answers_in_json_and_takes_a_marker_size(tmp_path):
    result, merged = drive(tmp_path, b"- [ ] a\n", b"- [x] a\n", b"- [-] a\n", "9", "TODO.md", "--json")
    assert (result.code, merged[:10]) == (1, b"<<<<<<<<< ")
    assert result.json["conflicts"] == [{"line": 1, "reason": "both sides changed it"}]


def test_an_edit_that_follows_an_id_to_an_unrelated_title_is_pointed_out(tmp_path):
    result, merged = drive(tmp_path, b"- [ ] **#8** oil it\n", b"- [ ] **#8** paint\n", b"- [x] **#8** oil it\n")
    assert (result.code, merged) == (0, b"- [x] **#8** paint\n")
    assert "the edits to #8 “oil it” went to “paint”" in result.err


def test_an_archive_issues_no_ids(tmp_path):
    result, merged = drive(tmp_path, b"", b"- [x] **#1** a\n", b"- [x] **#1** b\n", "7", "TODO-archive.md")
    assert (result.code, merged) == (0, b"- [x] **#1** a\n- [x] **#1** b\n")


def test_a_doubtful_merge_goes_by_lines_and_is_never_called_clean(tmp_path):
    result, merged = drive(
        tmp_path, b"a\n\nb\n\n- [ ] c\n", b"<!--\na\n\nb\n\n- [ ] c\n", b"a\n\nb\n\n- [ ] c\n- [ ] d\n"
    )
    assert (result.code, merged) == (1, b"<!--\na\n\nb\n\n- [ ] c\n- [ ] d\n")
    assert "was merged line by line" in result.err


def test_binary_data_and_missing_files_change_nothing(tmp_path):
    result, merged = drive(tmp_path, b"a\n", b"b\n", b"\0")
    assert (result.code, merged) == (1, b"b\n")
    assert "holds only our side" in result.err
    assert "nowhere is not a file" in Space(tmp_path, None).fails("merge-driver", "O", "A", "nowhere")["message"]
