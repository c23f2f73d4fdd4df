import pytest

from workspace_todo.system.git.closing_words import names_closed_by


@pytest.mark.parametrize(
    "text",
    [
        "fix: a#1",
        "Mend the bearing. Fixes a#1.",
        "Mend the bearing. fixes a#1",
        "Bump to 1.2. Closes `a#1`",
        "Mend the bearing\nFixes a#1",
        "Mend it\n\ncloses a#1",
        "Mend it\n\nRefs #4\ncloses a#1",
        "Mend it\n\nChanges\n- fixes a#1",
        "Mend it\n\n1. Resolved a#1 with a lock",
        "Mend it\n\n**Fixes:** a#1",
        "Don't wait for the users' `lock`. Fixes a#1",
        "Say \"hello\" and 'bye'. Fixes a#1",
        'Fit the 3" disk\n\nFixes a#1',
        "Mend it\n\n```\ncode\n```\n\nFixes a#1",
        "Fixes a#1, a#2 is still open",
        "Fixes a#1. Does not fix a#2",
    ],
)
def test_a_closing_word_counts_at_the_start_of_a_line_a_bullet_or_a_sentence(text):
    assert names_closed_by(text) == ["a#1"]


@pytest.mark.parametrize(
    "text",
    [
        "**Does not** fix a#1",
        "Noted rather than fixed: a#1",
        "Ne corrige pas, kein fix a#1",
        "Mend it\n\nThis does not\nfix a#1",
        "Mend it\n\n- this does not\n  close a#1",
        "MEND IT\n\nTHIS DOES NOT\nFIX a#1",
        "Mend it\n\nWrite it so, e.g. Fixes a#1",
        "Mend it\n\nIt may... fix a#1",
        "Mend it\n\n- [ ] Fix a#1",
        "Fixes a#1?",
        "Fix a#1's test",
        "Mend it\n\n> Done. Fixes a#1",
        "Mend it\n\n    Fixes a#1",
        "Mend it\n\n~~~\n\nFixes a#1\n~~~",
        "Mend it\n\n<!--\nFixes a#1\n-->",
        "Mend it\n\n~~Done. Fixes a#1~~",
        "Say `Done. Fixes a#1`",
        'Say "Done.\nFixes a#1"',
        "Say 'It's done. Fixes a#1'",
        "Say “Done. Fixes a#1”",
    ],
)
def test_anywhere_else_it_closes_nothing(text):
    assert names_closed_by(text) == []
