import os

import pytest

from tests.support import snapshot, warnings_of
from tests.systems import posix_only
from workspace_todo.operations.routing import files, learning

CAMERA = "- [ ] Decode the GPMF telemetry track\n- [ ] Rename clips by capture date\n- [ ] Add tests for the importer\n"
CLUSTER = "- [ ] Scrub the ZFS pool weekly\n- [ ] Export the NFS share\n- [ ] Rotate the wireguard keys\n"


@pytest.fixture
def two(space):
    space.repo("GoProX", CAMERA, aliases=["gp"], keywords=["gopro", "sd card", "c++", "固件"], paths=["*.mp4"])
    space.repo("pi-infra", CLUSTER, keywords=["ansible"], paths=["roles/**"])
    return space


def route(space, text, *options, cwd="."):
    (answer,) = space.ok("route", text, *options, cwd=cwd)["routes"]
    return answer


def touch(space, *paths):
    for path in paths:
        (space.root / path).parent.mkdir(parents=True, exist_ok=True)
        (space.root / path).touch()


def test_each_kind_of_evidence_outranks_those_after_it(two):
    touch(two, "GoProX/src/lens.py")
    words = "scrub the ZFS pool"
    ladder = [
        (words, ".", "pi-infra", "its words are those of pi-infra"),
        (f"{words} lens.py", ".", "GoProX", "only GoProX has lens.py"),
        (f"{words} lens.py ansible", ".", "pi-infra", "“ansible” is a keyword"),
        (f"{words} lens.py ansible", "GoProX/src", "GoProX", "you are in GoProX"),
        (f"{words} ansible for gp", ".", "GoProX", "the text names GoProX"),
        (f"pi-infra: {words} for gp", "GoProX", "pi-infra", "starts with “pi-infra:”"),
    ]
    for text, cwd, repo, reason in ladder:
        answer = route(two, text, cwd=cwd)
        assert answer["repo"] == repo
        assert answer["candidates"] == [repo]
        assert reason in answer["reason"]


def test_a_parent_outranks_everything(two):
    parent = two.ref("Export the NFS share")
    assert two.ok("add", "Mount it in GoProX", "--parent", parent, cwd="GoProX")["tasks"][0]["repo"] == "pi-infra"


@pytest.mark.parametrize("text", ["GoProX: Do it", "GP:Do it", "goprox：Do it", "**GoProX:** Do it", "`gp`: Do it"])
def test_a_prefix_is_taken_off_the_title(two, text):
    (task,) = two.ok("add", text, cwd="pi-infra")["tasks"]
    assert task["repo"] == "GoProX"
    assert task["title"] == "Do it"


@pytest.mark.parametrize("text", ["gp://host is down", "gp::Clip leaks", "gp:8080 is closed", "Note: buy milk"])
def test_other_colons_stay_in_the_title(two, text):
    assert two.ok("add", text)["tasks"][0]["title"] == text


def test_the_workspace_prefix_means_the_inbox_but_the_word_does_not(two):
    (task,) = two.ok("add", "workspace: Plan the year", cwd="GoProX")["tasks"]
    assert task["repo"] == "workspace"
    assert task["title"] == "workspace: Plan the year"
    assert route(two, "Tidy the workspace", cwd="GoProX")["repo"] == "GoProX"


def test_a_misspelt_prefix_does_not_land_where_you_stand(two):
    two.repo("core")
    answer = route(two, "GoPorX: do it", cwd="pi-infra")
    assert answer["repo"] is None
    assert answer["candidates"] == ["GoProX"]
    assert route(two, "chore: do it", cwd="pi-infra")["repo"] == "pi-infra"


def test_naming_one_repo_from_another_goes_to_the_inbox_with_both(two):
    result = two.run("add", "Ask GoProX for a version", cwd="pi-infra")
    assert two.task("Ask GoProX for a version")["repo"] == "workspace"
    assert "the text names GoProX, but you are in pi-infra" in result.out


@pytest.mark.parametrize("cwd", [".", "GoProX"])
def test_naming_two_repos_decides_nothing(two, cwd):
    answer = route(two, "Run GoProX on pi-infra", cwd=cwd)
    assert answer["repo"] is None
    assert answer["candidates"] == ["GoProX", "pi-infra"]


@pytest.mark.parametrize(
    ("text", "repo"),
    [
        ("Release pi-infra", "pi-infra"),
        ("Release pi-infra-old.", "pi-infra-old"),
        ("Release pi", "pi"),
        ("Release ＰＩ-infra's next", "pi-infra"),
        ("升级pi-infra的依赖", "pi-infra"),
        ("升级相机工具的依赖", "相机工具"),
        ("After pi-infra#3", "pi-infra"),
        ("Buy a pi-zero", None),
        ("Buy a raspberry-pi", None),
        ("Spin a pipe", None),
    ],
)
def test_names_count_only_whole(space, text, repo):
    for name in ("pi", "pi-infra", "pi-infra-old", "相机", "相机工具"):
        space.repo(name)
    answer = route(space, text)
    assert (answer["repo"] if "names" in answer["reason"] else None) == repo


@pytest.fixture
def plain_names(space):
    space.repo("api", "- [ ] Paginate the invoices endpoint\n- [ ] Throttle webhooks\n")
    space.repo("docs", "- [ ] Proofread the glossary\n")
    space.repo("web", "- [ ] Restyle the navbar\n")
    return space


@pytest.mark.parametrize("text", ["Fix the login in api", "Tidy the api repo", "[api] tidy", "See api#3", "Tidy `api`"])
def test_an_ordinary_word_used_as_a_name_counts(plain_names, text):
    assert route(plain_names, text)["repo"] == "api"


def test_an_ordinary_word_alone_is_only_a_candidate(plain_names):
    assert route(plain_names, "Update the docs", cwd="web")["repo"] == "web"
    assert route(plain_names, "Rewrite docs/intro.md", cwd="web")["repo"] == "web"
    assert route(plain_names, "Scrape the web for prices", cwd="api")["repo"] == "api"
    answer = route(plain_names, "Update the docs")
    assert answer["repo"] is None
    assert answer["candidates"] == ["docs"]


def test_an_ordinary_word_counts_when_the_other_words_agree(plain_names):
    assert route(plain_names, "The api drops invoices")["reason"] == "the text names api"
    assert route(plain_names, "The api drops invoices", cwd="web")["candidates"] == ["api", "web"]


def test_a_session_at_work_elsewhere_makes_the_place_doubtful(two):
    ref = two.ref("Export the NFS share")
    two.ok("start", ref, "--session", "one")
    answer = route(two, "Tidy up", "--session", "one", cwd="GoProX")
    assert answer["repo"] is None
    assert answer["candidates"] == ["GoProX", "pi-infra"]
    assert ref in answer["reason"]
    assert route(two, "Tidy up", "--session", "one", cwd="pi-infra")["repo"] == "pi-infra"
    assert route(two, "Tidy up GoProX", "--session", "one", cwd="GoProX")["repo"] == "GoProX"
    assert route(two, "Tidy up", "--session", "two", cwd="GoProX")["repo"] == "GoProX"
    assert route(two, "Tidy up", cwd="GoProX")["repo"] == "GoProX"
    assert route(two, "Tidy up", "--session", "one")["candidates"] == ["pi-infra"]


def test_an_active_goal_conflicts_with_no_place(two):
    two.write("workspace", "- [ ] Ship it all\n")
    two.ok("start", two.ref("Ship it all"), "--session", "one")
    assert route(two, "Tidy up", "--session", "one", cwd="GoProX")["repo"] == "GoProX"


@pytest.mark.parametrize(
    ("text", "repo"),
    [
        ("Charge both GoPros", "GoProX"),
        ("Format the SD  cards", "GoProX"),
        ("Split SdCardReader", "GoProX"),
        ("Port it to C++", "GoProX"),
        ("升级固件版本", "GoProX"),
        ("Trim GX0101.mp4.", "GoProX"),
        ("剪辑intro.mp4文件", "GoProX"),
        ("See `roles\\dns\\main.yml:12`", "pi-infra"),
        ("Port it to C", None),
        ("Is it transible?", None),
        ("Ansible should copy a.mp4", None),
    ],
)
def test_keywords_and_paths(two, text, repo):
    assert route(two, text)["repo"] == repo


def test_a_bad_pattern_is_skipped_with_a_warning(two):
    two.repo("odd", paths=["!"])
    answer = two.ok("route", "Trim a.mp4")
    assert answer["routes"][0]["repo"] == "GoProX"
    assert "bad pattern" in warnings_of(answer)


@posix_only
def test_a_mentioned_file(two):
    touch(two, "GoProX/src/lens.py", "GoProX/src/util.py", "pi-infra/lib/util.py", "pi-infra/Vagrantfile")
    touch(two, "pi-infra/node_modules/lens.py", "pi-infra/.git/lens.py", "GoProX/CHANGELOG.md")
    (two.root / "pi-infra/loop").symlink_to(two.root)
    expected = {
        "Split lens.py:40": "GoProX",
        "Split ./lib/util.py": "pi-infra",
        "Split b/util.py": None,
        "Split util.py": None,
        "Split util.py for ZFS and NFS": "pi-infra",
        "Drop the Vagrantfile": "pi-infra",
        "Call lens.py from the Vagrantfile": None,
        "Start a CHANGELOG.md": None,
    }
    assert {text: route(two, text)["repo"] for text in expected} == expected
    assert route(two, "Split util.py")["candidates"] == ["GoProX", "pi-infra"]


def test_a_whole_path_and_a_repo_inside_another(space):
    space.repo("app")
    touch(space, "app/lib/src/lens.py")
    space.repo("inner", path="app/lib")
    for path in ("lens.py", "src/lens.py", "app/lib/src/lens.py", space.root / "app/lib/src/lens.py"):
        assert route(space, f"Split {path}")["repo"] == "inner"


def test_the_search_for_a_file_is_bounded_and_says_so(two, monkeypatch):
    touch(two, "GoProX/a/b/c/d/lens.py")
    monkeypatch.setattr(files, "MOST_ENTRIES", 4)
    answer = two.ok("route", "Split lens.py")
    assert answer["routes"][0]["repo"] is None
    assert "stopped after 4 names" in warnings_of(answer)
    assert route(two, "Split a/b/c/d/lens.py")["repo"] == "GoProX"


def test_early_evidence_pays_for_no_later_kind(two, monkeypatch):
    monkeypatch.setattr(files.FileFinder, "holders", lambda *_: pytest.fail("searched for a file"))
    monkeypatch.setattr(learning, "learn_vocabularies", lambda *_: pytest.fail("counted words"))
    for text, cwd in [("gp: a.py", "."), ("a.py of gp", "."), ("a.py", "GoProX"), ("a.py gopro", ".")]:
        assert route(two, text, cwd=cwd)["repo"] == "GoProX"


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"\0\1"),
        lambda path: path.write_text("<<<<<<< a\n- [ ] x\n=======\n- [ ] y\n>>>>>>> b\n"),
        lambda path: path.chmod(0o444),
        lambda path: os.rename(path.parent, path.parent.with_name("gone")),
    ],
)
def test_a_task_for_a_broken_repo_waits_in_the_inbox(two, damage):
    damage(two.file("GoProX"))
    answer = two.ok("add", "GoProX: Do it")
    assert [(task["repo"], task["title"]) for task in answer["tasks"]] == [("workspace", "GoProX: Do it")]
    assert ", but GoProX " in answer["changes"][0]["remark"]
    assert route(two, "Scrub the ZFS pool twice")["repo"] == "pi-infra"


def test_each_line_gets_a_route_and_nothing_is_written(two):
    before = snapshot(two.root)
    lines = ["gp: one", "", "  ", "form\x0cfeed \x1b[2J", "x" * 2001, "Scrub the ZFS pool"]
    answer = two.ok("route", "-", stdin="\r\n".join(lines).encode("utf-16"))
    assert [route["text"] for route in answer["routes"]] == lines
    assert [route["repo"] for route in answer["routes"]] == ["GoProX", None, None, None, None, "pi-infra"]
    plain = two.run("route", "-", stdin="\n".join(lines)).out
    assert plain.count("\n") == len(lines)
    assert "\x1b" not in plain
    assert two.ok("route", "-")["routes"] == []
    assert snapshot(two.root) == before


def test_no_text_is_misuse_and_no_repo_is_not(space):
    assert space.fails("route", " ")["code"] == "usage"
    assert space.run("route", "Split a.py").out == "(unsure)  nothing points to a repo\n"
