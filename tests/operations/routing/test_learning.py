"""What routing learns beyond a TODO file and a README, and that the cache never changes an answer."""

import os
import random
import shutil

import pytest

from tests.support import commit_all, git, make_checkout, put, snapshot, warnings_of
from tests.systems import posix_only
from workspace_todo.operations.routing import committed, learning, texts
from workspace_todo.system.git import digest

LIDAR = "Recalibrate the lidar gimbal"
KILN = "Preheat the kiln thermocouple"


@pytest.fixture
def pair(space):
    """Two checkouts with nothing to tell them apart."""
    for name in ("rover", "pottery"):
        space.repo(name, "- [ ] Add tests\n", git=True)
    return space


@pytest.fixture
def git_calls(tmp_path, monkeypatch):
    """Puts a git on PATH that notes its arguments. Each call of the result gives the notes since the last."""
    notes = tmp_path / "git-calls"
    notes.touch()
    use_git(tmp_path, monkeypatch, f'echo "$*" >> "{notes}"; exec "{shutil.which("git")}" "$@"')

    def taken():
        lines = notes.read_text().splitlines()
        notes.write_text("")
        return lines

    return taken


def use_git(tmp_path, monkeypatch, script):
    put(tmp_path, {"bin/git": f"#!/bin/sh\n{script}\n"})
    (tmp_path / "bin/git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")


def route(space, text):
    (answer,) = space.ok("route", text)["routes"]
    return answer


def repo_for(space, text):
    return route(space, text)["repo"]


def test_commit_subjects_serve_route_add_and_triage(pair):
    pair.ok("add", "Oil the lidar gimbal")
    commit_all(pair.root / "rover", LIDAR)
    before = snapshot(pair.root)
    reason = route(pair, "The lidar gimbal drifts")["reason"]
    assert reason == "its words are those of rover: “lidar”, “gimbal”, seen in its commits"
    assert [proposal["repo"] for proposal in pair.ok("triage")["routes"]] == ["rover"]
    assert snapshot(pair.root) == before
    assert pair.ok("add", "The lidar gimbal drifts")["tasks"][0]["repo"] == "rover"


def test_file_and_folder_names(pair):
    put(pair.root / "pottery", {"glaze/CeladonRecipe.kt": "", "node_modules/lidar/gimbal.js": ""})
    assert repo_for(pair, "A celadon glaze") is None
    commit_all(pair.root / "pottery")
    assert route(pair, "A celadon glaze")["reason"].endswith("seen in its file names")
    assert repo_for(pair, "A lidar gimbal") is None


def test_a_repo_with_no_git_or_no_commit_has_only_its_texts(space):
    for name in ("plain", "unborn"):
        put(space.repo(name, f"- [ ] {KILN if name == 'plain' else LIDAR}\n"), {"glaze/celadon.kt": ""})
    git(space.root / "unborn", "init", "-q")
    answer = space.ok("route", "-", stdin=f"{KILN}\n{LIDAR}\nA celadon glaze")
    assert [route["repo"] for route in answer["routes"]] == ["plain", "unborn", None]
    assert answer["warnings"] == []
    commit_all(space.root / "unborn")
    assert repo_for(space, "A celadon glaze") == "unborn"


def test_other_sources(pair):
    put(pair.root / "pottery", {"specs/001-firing/tasks.md": f"# Tasks\n\n- [ ] T001 {KILN}\n"})
    assert route(pair, "The kiln thermocouple lags")["reason"].endswith("seen in its other task sources")
    put(pair.root / "pottery", {"specs/001-firing/tasks.md": "# Tasks\n\n- [ ] T001 Sweep\n"})
    assert repo_for(pair, "The kiln thermocouple lags") is None


def test_a_long_source_leaves_the_others_their_share(pair, monkeypatch):
    monkeypatch.setattr(texts, "MOST_OTHER_TASKS", 4)
    long_plan = "".join(f"- [ ] T00{n} Sweep shelf{n}\n" for n in range(8)) + f"- [ ] T009 {LIDAR}\n"
    put(pair.root / "pottery", {"specs/001-a/tasks.md": long_plan, "specs/002-b/tasks.md": f"- [ ] T001 {KILN}\n"})
    assert repo_for(pair, KILN) == "pottery"
    assert repo_for(pair, LIDAR) is None


def test_a_move_outweighs_a_commit_until_it_is_undone(pair):
    commit_all(pair.root / "rover", "Mend the thermocouple probe")
    later = "Replace the thermocouple probe"
    ref = pair.ok("add", "Shield the thermocouple probe")["tasks"][0]["ref"]
    assert repo_for(pair, later) == "rover"
    pair.ok("move", ref, "pottery")
    assert route(pair, later)["candidates"][0] == "pottery"
    pair.ok("undo")
    assert repo_for(pair, later) == "rover"


def test_a_moved_task_counts_after_it_is_gone_and_only_where_it_went_last(pair):
    ref = pair.ok("add", KILN)["tasks"][0]["ref"]
    ref = pair.ok("move", ref, "rover")["tasks"][0]["ref"]
    pair.ok("move", ref, "pottery")
    pair.write("pottery", "- [ ] Add tests\n")
    answer = route(pair, "The kiln thermocouple lags")
    assert answer["repo"] == "pottery"
    assert answer["reason"].endswith("seen in its moved tasks")


def test_recent_commits_count_for_more(pair, monkeypatch):
    monkeypatch.setattr(committed, "HALF_LIFE", 1)
    filler = [f"Tidy part{number}" for number in range(6)]
    for name, subjects in {"rover": [*filler, LIDAR], "pottery": [LIDAR, *filler]}.items():
        for subject in subjects:
            commit_all(pair.root / name, subject)
    assert route(pair, LIDAR)["candidates"][0] == "rover"


def test_merges_and_wtodos_own_commits_teach_nothing(pair):
    rover = pair.root / "rover"
    commit_all(rover, f"wtodo: added rover#1 {KILN}")
    git(rover, "switch", "-qc", "side")
    commit_all(rover)
    git(rover, "switch", "-q", "main")
    git(rover, "merge", "-q", "--no-ff", "-m", LIDAR, "side")
    assert repo_for(pair, KILN) is None
    assert repo_for(pair, LIDAR) is None


@posix_only
def test_members_that_share_a_checkout_get_their_own_commits_and_names(space):
    outer = space.repo("outer", git=True)
    put(outer, {"in*er/glaze/celadon.kt": ""})
    commit_all(outer, KILN)
    put(outer, {"inner/wheel.c": ""})
    commit_all(outer, LIDAR)
    assert repo_for(space, KILN) == "outer"
    space.repo("inner", path="outer/in*er")
    assert [repo_for(space, text) for text in (KILN, "A celadon glaze", LIDAR)] == ["inner", "inner", "outer"]


@posix_only
def test_git_runs_only_for_a_repo_whose_head_has_moved(pair, git_calls):
    route(pair, LIDAR)
    git_calls()
    pair.ok("add", KILN, "--repo", "pottery")
    pair.repo("newcomer")
    assert repo_for(pair, KILN) == "pottery"
    assert git_calls() == []
    commit_all(pair.root / "rover", LIDAR)
    git_calls()
    assert repo_for(pair, LIDAR) == "rover"
    assert {call.split()[1] for call in git_calls()} == {str(pair.root / "rover")}


def test_only_what_changed_is_counted_again(pair, monkeypatch):
    route(pair, LIDAR)
    counted, count = [], learning.count

    def noting(lines):
        counted.append(lines := list(lines))
        return count(lines)

    monkeypatch.setattr(learning, "count", noting)
    pair.write("pottery", f"- [ ] {KILN}\n")
    assert repo_for(pair, KILN) == repo_for(pair, KILN) == "pottery"
    (pair.root / "rover/README.md").write_text(LIDAR)
    assert repo_for(pair, LIDAR) == "rover"
    assert counted == [[(f"- [ ] {KILN}", 1)], [(LIDAR, 1)]]


def test_an_amended_commit_is_forgotten(pair):
    commit_all(pair.root / "rover", LIDAR)
    assert repo_for(pair, LIDAR) == "rover"
    git(pair.root / "rover", "commit", "-q", "--amend", "--allow-empty", "-m", KILN)
    git(pair.root / "rover", "reflog", "expire", "--expire=now", "--all")
    git(pair.root / "rover", "gc", "-q", "--prune=now")
    assert repo_for(pair, LIDAR) is None
    assert repo_for(pair, KILN) == "rover"


def test_a_shallow_clone_and_its_deepening(space, tmp_path):
    make_checkout(origin := tmp_path / "origin")
    commit_all(origin, LIDAR)
    commit_all(origin, KILN)
    git(space.root, "clone", "-q", "--depth=1", origin.as_uri(), "rover")
    space.repo("rover")
    assert repo_for(space, KILN) == "rover"
    assert repo_for(space, LIDAR) is None
    git(space.root / "rover", "fetch", "-q", "--unshallow")
    assert repo_for(space, LIDAR) == "rover"


@pytest.mark.parametrize("seed", range(3))
def test_the_cache_never_changes_an_answer(pair, seed):
    rng, rover = random.Random(seed), pair.root / "rover"
    topics = [f"gizmo{number} sprocket{number}" for number in range(12)]
    steps = [
        lambda topic: commit_all(rover, topic),
        lambda topic: (put(rover, {f"{topic}.c": ""}), commit_all(rover)),
        lambda topic: git(rover, "commit", "-q", "--amend", "--allow-empty", "-m", topic),
        lambda topic: git(rover, "checkout", "-qf", "-B", topic.split()[0], rng.choice(commits)),
        lambda topic: git(rover, "checkout", "-qf", "--detach", rng.choice(commits)),
        lambda topic: (git(rover, "reset", "-q", "--hard", rng.choice(commits)), git(rover, "pack-refs", "--all")),
        lambda topic: put(rover, {"README.md": topic}),
    ]
    commits, routed, cache = [], set(), pair.root / ".wtodo/cache"
    for topic in topics:
        commits.append(git(rover, "rev-parse", "HEAD"))
        rng.choice(steps)(topic)
        warm = pair.ok("route", "-", stdin="\n".join(topics))
        cache.rename(aside := cache.with_name("aside"))
        assert pair.ok("route", "-", stdin="\n".join(topics)) == warm
        shutil.rmtree(cache)
        aside.rename(cache)
        routed |= {route["repo"] for route in warm["routes"]}
    assert routed == {"rover", None}


def test_a_corrupt_or_unwritable_cache_is_only_slower(pair):
    commit_all(pair.root / "rover", LIDAR)
    expected, cache = pair.ok("route", LIDAR), pair.root / ".wtodo/cache"
    assert expected["routes"][0]["repo"] == "rover"
    for entry in cache.glob("[0-9a-f]*"):
        entry.write_bytes(entry.read_bytes()[:-9] + b"corrupted")
    assert pair.ok("route", LIDAR) == expected
    shutil.rmtree(cache)
    cache.write_text("in the way")
    assert pair.ok("route", LIDAR)["routes"] == expected["routes"]


def test_a_broken_checkout_hides_no_other_and_is_read_once_mended(pair):
    commit_all(pair.root / "rover", LIDAR)
    commit_all(pair.root / "pottery", KILN)
    config = pair.root / "pottery/.git/config"
    good = config.read_text()
    config.write_text("[")
    answer = pair.ok("route", LIDAR)
    assert answer["routes"][0]["repo"] == "rover"
    assert "did not read the commits of pottery" in warnings_of(answer)
    config.write_text(good)
    assert repo_for(pair, KILN) == "pottery"


def test_without_git_the_texts_still_route(pair, monkeypatch, home):
    pair.write("rover", f"- [ ] {LIDAR}\n")
    monkeypatch.setenv("PATH", str(home))
    answer = pair.ok("route", LIDAR)
    assert answer["routes"][0]["repo"] == "rover"
    assert warnings_of(answer).count("routing reads no commits") == 1


@posix_only
def test_once_git_hangs_no_more_repos_are_asked(space, tmp_path, monkeypatch):
    space.configure("[workspace]\ngit_timeout = 0.2")
    make_checkout(space.root)
    for number in range(20):
        space.repo(f"r{number}")
    use_git(tmp_path, monkeypatch, f'echo >> "{tmp_path}/asked"; exec sleep 60')
    assert "Raise `git_timeout`" in warnings_of(space.ok("route", LIDAR))
    # Once by each worker that reads commits, and once for the tracked files.
    assert len((tmp_path / "asked").read_text()) <= 8 + 1


def test_only_the_latest_commits_and_the_topmost_names_count(pair, monkeypatch):
    monkeypatch.setattr(digest, "MOST_SUBJECTS", 2)
    monkeypatch.setattr(committed, "MOST_NAMES", 4)
    put(pair.root / "rover", {"a/b/celadon_glaze.c": "", "wombat_burrow.c": ""})
    for subject in (KILN, LIDAR, "Tidy"):
        commit_all(pair.root / "rover", subject)
    found = [repo_for(pair, text) for text in (LIDAR, "A wombat burrow", KILN, "A celadon glaze")]
    assert found == ["rover", "rover", None, None]
