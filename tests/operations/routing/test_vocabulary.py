import pytest

from tests.support import warnings_of
from tests.systems import posix_only
from workspace_todo.operations.routing.terms import terms_in


def repos_for(space, *texts):
    return [route["repo"] for route in space.ok("route", "-", stdin="\n".join(texts))["routes"]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("parses parsed parsing", "parse parse parse"),
        ("retries stopped caches", "retry stop cache"),
        ("PeerConnection", "peer_connection"),
        ("ＺＦＳ cafe\u0301", "zfs café"),
        ("step 12", "step 7"),
    ],
)
def test_forms_of_a_word_are_one_term(one, other):
    assert terms_in(one) == terms_in(other)


def test_identifiers_and_unspaced_scripts_are_split():
    assert terms_in("HTTPProxy") == ["http", "proxy", "httpproxy"]
    assert terms_in("用ZFS做快照") == ["用", "zfs", "做快", "快照"]


def test_the_demo(demo):
    expected = {
        "Oliver mishears the wake word": "pi-oliver",
        "Close the DataChannel with its PeerConnection": "pion-mcp",
        "Alert when the ZFS backups fail": "pi-infra",
        "Add tests": None,
        "Update the README": None,
        "Book the dentist": None,
    }
    assert dict(zip(expected, repos_for(demo, *expected), strict=True)) == expected


def test_chinese_and_japanese(space):
    space.repo("one", "- [ ] 实现订单退款流程\n- [ ] 修复购物车优惠券\n- [ ] 添加单元测试\n")
    space.repo("two", "- [ ] 实现地图瓦片缓存\n- [ ] 修复导航路线偏移\n")
    space.repo("six", "- [ ] カレンダーの祝日を表示する\n")
    texts = ["退款时返还优惠券", "离线地图瓦片", "祝日カレンダーを更新", "添加测试", "给猫买玩具"]
    assert repos_for(space, *texts) == ["one", "two", "six", None, None]


def test_a_lone_repo_does_not_get_everything(space):
    space.repo("solo", "- [ ] Add tests for the GPMF telemetry decoder\n- [ ] Fix the build\n")
    assert repos_for(space, "Plot GPMF telemetry", "Add tests", "Fix the fence") == ["solo", None, None]


def test_repos_that_share_the_words_are_both_candidates(space):
    for name in ("left", "right", "other"):
        space.repo(f"{name}-1", "- [ ] Brew tea\n" if name == "other" else "- [ ] Decode GPMF telemetry\n")
    (route,) = space.ok("route", "Plot GPMF telemetry")["routes"]
    assert route["repo"] is None
    assert sorted(route["candidates"]) == ["left-1", "right-1"]
    assert "left-1" in route["reason"]
    assert "right-1" in route["reason"]


def test_one_among_two_hundred(space):
    for number in range(200):
        space.repo(f"r{number}", f"- [ ] Tune the gizmo{number} sprocket{number}\n- [ ] Polish the flange\n")
    assert repos_for(space, "Oil the gizmo77 sprocket77", "Polish the flange") == ["r77", None]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_readme_is_enough_in_any_encoding(space, encoding):
    (space.repo("one") / "Readme.rst").write_bytes("Crème brûlée\r\n".encode(encoding))
    space.repo("two")
    assert repos_for(space, "Torch the crème brûlée") == ["one"]


@posix_only
def test_a_readme_that_cannot_be_used_is_left_out_with_a_warning(space, home):
    (home / "private").write_text("Saffron risotto\n")
    (space.repo("one") / "README.md").symlink_to(home / "private")
    (space.repo("two") / "README.md").write_bytes(b"\0")
    answer = space.ok("route", "Saffron risotto")
    assert answer["routes"][0]["repo"] is None
    assert "README of one" in warnings_of(answer)
    assert "README of two" in warnings_of(answer)


def test_everyday_words_make_no_candidate(demo):
    (route,) = demo.ok("route", "Book the dentist")["routes"]
    assert route["reason"] == "nothing points to a repo"
    assert route["candidates"] == []
