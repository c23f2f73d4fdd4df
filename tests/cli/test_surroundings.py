"""A deleted folder, a checkout of another user's, an old git and an ASCII locale."""

import json
import os

import pytest

from tests.support import Space, make_checkout, warnings_of
from tests.systems import posix_only


def findings(space):
    return " ".join(f"{f['message']}. {f['remedy']}" for f in space.run("doctor", "--json").json["findings"])


@posix_only
@pytest.mark.parametrize(
    ("arguments", "code"), [(["list"], 1), (["init"], 1), (["list", "-w", "."], 1), (["list", "-w", "ROOT"], 0)]
)
def test_from_a_deleted_folder_only_a_named_workspace_works(space, arguments, code):
    (gone := space.root / "gone").mkdir()
    arguments = [argument.replace("ROOT", str(space.root)) for argument in arguments]
    process = space.spawn(*arguments, cwd=gone, preexec_fn=gone.rmdir)
    complaint = process.communicate()[1]
    assert process.returncode == code
    assert ("has been deleted" in complaint) == bool(code)


def test_dubious_ownership_names_the_setting(space, monkeypatch):
    folder = space.repo("r", "- [ ] **#1** a\n", git=True)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    remedy = f"git config --global --add safe.directory {folder.as_posix()}"
    for command in (["status"], ["log"], ["done", "r#1", "--commit"]):
        assert remedy in warnings_of(space.ok(*command))
    assert remedy in findings(space)


@posix_only
@pytest.mark.parametrize(("version", "is_too_old"), [("2.28.1", True), ("2.9.5", True), ("2.29.0.windows.1", False)])
def test_doctor_checks_the_version_of_git(space, tmp_path, monkeypatch, version, is_too_old):
    (tmp_path / "git").write_text(f"#!/bin/sh\necho git version {version}\n")
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert ("Install git 2.29 or later" in findings(space)) == is_too_old


def test_in_an_ascii_locale_other_text_works(space):
    space.repo("café", "- [ ] a\n")
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    answer = space.spawn("add", "Größe 日本", "--repo", "café", "--json", env=environment).communicate()[0]
    assert json.loads(answer)["tasks"][0]["title"] == "Größe 日本"
    assert "Größe 日本" in space.text("café")


def test_a_huge_folder_hides_no_repo_from_init_and_is_warned_of(tmp_path, monkeypatch):
    monkeypatch.setattr("workspace_todo.workspace.discover.MAX_FOLDERS", 20)
    space = Space(tmp_path / "src", config=None)
    for number in range(30):
        (space.root / f"photos/{number}").mkdir(parents=True)
    make_checkout(space.root / "team/org/deep")
    answer = space.ok("init")
    assert [repo["name"] for repo in answer["repos"]] == ["deep"]
    assert "stopped looking" in warnings_of(answer)
