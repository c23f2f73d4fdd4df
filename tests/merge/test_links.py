import pytest

from tests.merge.test_files import merge, merged
from workspace_todo.formats.core.handles import handle_of

BASE = "- [ ] Build\n- [ ] Other\n- [ ] Ship\n"
LINKED = f"{BASE}  > depends-on: #{handle_of('Build')} (first)\n"


@pytest.mark.parametrize(
    ("retitled", "key"),
    [
        (BASE.replace("Build", "Build it"), handle_of("Build it")),
        (BASE.replace("Build", "Compile"), handle_of("Compile")),
        ("- [ ] **#1** Build\n- [ ] **#2** Other\n- [ ] **#3** Ship\n", "1"),
    ],
)
def test_a_link_follows_its_target_to_a_new_key(retitled, key):
    expected = f"{retitled}  > depends-on: #{key} (first)\n"
    assert merged(BASE, LINKED, retitled) == merged(BASE, retitled, LINKED) == expected


def test_a_link_that_follows_by_place_alone_is_reported():
    assert merge(BASE, LINKED, BASE.replace("Build", "Compile")).retitled == [(handle_of("Build"), "Build", "Compile")]
    assert merge(BASE, LINKED, BASE.replace("Build", "Build it")).retitled == []


def test_a_link_to_a_task_that_left_goes_to_no_other():
    theirs = "- [ ] Other\n- [ ] New\n- [ ] Ship\n"
    assert merged(BASE, LINKED, theirs) == theirs + LINKED.removeprefix(BASE)


def test_a_link_is_repointed_beside_a_conflict():
    ours, theirs = LINKED.replace("Other", "Other a"), BASE.replace("Build", "Build it").replace("Other", "Other b")
    result = merge(BASE, ours, theirs)
    assert result.clashes
    assert f"#{handle_of('Build it')} (first)" in result.data.decode()


def test_a_block_id_from_one_side_stays_after_a_tag_from_the_other():
    assert merged("- [ ] a\n", "- [x] a #x\n", "- [ ] a ^k7p2\n") == "- [x] a #x ^k7p2\n"


def test_snippets_from_both_sides_each_keep_their_fences():
    ours, theirs = (f"  > ```\n  > {word}\n  >\n  > ```\n" for word in ("one", "two"))
    assert merged("- [ ] a\n", f"- [ ] a\n{ours}", f"- [ ] a\n{theirs}") == f"- [ ] a\n{ours}{theirs}"


def test_a_link_to_a_finished_task_does_not_follow_to_the_open_one_in_its_place():
    finished = "- [x] Build\n- [ ] Ship\n"
    link = f"  > depends-on: #{handle_of('Build')}\n"
    assert merged(finished, finished + link, "- [ ] Paint\n- [ ] Ship\n") == f"- [ ] Paint\n- [ ] Ship\n{link}"
