from hypothesis import given
from hypothesis import strategies as st

from workspace_todo.operations.routing.common_words import BANDS
from workspace_todo.operations.routing.counts import CountTable, code_of, count
from workspace_todo.operations.routing.terms import stem, terms_in, usual_share

LINES = st.lists(st.lists(st.sampled_from(["kiln", "glazes", "glaze", "窯", "7"]), max_size=4).map(" ".join))


@given(LINES)
def test_a_term_is_counted_once_for_each_different_line_that_has_it(lines):
    counts = count((line, 0.5) for line in lines)
    different = {tuple(terms_in(line)) for line in lines}
    for term in ("kiln", "glaz", "窯", "absent"):
        assert CountTable(counts.terms).count_of(code_of(term)) == sum(term in line for line in different) / 2
    with_pair = sum("kiln glaz" in " ".join(line) for line in different)
    assert CountTable(counts.pairs).count_of(code_of("kiln", "glaz")) == with_pair / 2
    assert counts.size == sum(len(set(line)) for line in different) / 2


def test_every_common_word_is_found_by_its_stem():
    assert [word for words, share in BANDS for word in words.split() if usual_share(stem(word)) < share] == []
