import pytest

from workspace_todo.formats.core.same_title import NEARLY_ALL_WORDS, is_surely_reworded, seems_reworded


@pytest.mark.parametrize(
    ("old", "new", "is_sure"),
    [
        ("Parse the header", "Parse the whole header, and check it", True),
        ("Fix `LOGIN`", "fix login", True),
        ("Improve perfomance", "Improve performance", True),
        ("Back up the staging database", "Back up the production database", False),
        ("Migrate the second shard 12", "Migrate the second shard 13", False),
        ("Enable the cache for the public api", "Disable the cache for the public api", False),
        ("Encrypt the nightly backups", "Decrypt the nightly backups", False),
        ("Mend the valve", "Mend the valv", True),
        ("Mend the pump", "Mend the bump", False),
        ("Get the flag", "Set the flag", False),
        ("Calibarte teh seperate probes", "Calibrate the separate probes", True),
        ("🎉", "🔥", False),
    ],
)
def test_only_added_words_or_a_mended_typo_are_sure(old, new, is_sure):
    assert (is_surely_reworded(old, new), is_surely_reworded(new, old)) == (is_sure, is_sure)


@pytest.mark.parametrize(
    ("new", "keeps_most", "keeps_nearly_all"),
    [
        ("Back up the production database", True, True),
        ("Back up the mail server", True, False),
        ("Back up every mail server", False, False),
    ],
)
def test_a_guess_needs_a_share_of_the_words(new, keeps_most, keeps_nearly_all):
    old = "Back up the staging database"
    assert seems_reworded(old, new) == keeps_most
    assert seems_reworded(old, new, keeping=NEARLY_ALL_WORDS) == keeps_nearly_all


def test_a_typo_in_a_short_title_seems_a_rewording_and_another_word_does_not():
    assert seems_reworded("Improve perfomance", "Improve performance")
    assert not seems_reworded("Improve conformance", "Improve performance")
