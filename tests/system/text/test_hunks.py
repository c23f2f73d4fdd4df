from hypothesis import given
from hypothesis import strategies as st

from workspace_todo.system.text.hunks import Hunk, hunks_between

RUNS = st.lists(st.tuples(st.integers(0, 300), st.integers(0, 80), st.sampled_from([2, 50, 1000])), max_size=8)


def lines_of(runs):
    return [str(number % kinds) for start, length, kinds in runs for number in range(start, start + length)]


@given(RUNS, RUNS)
def test_the_hunks_turn_one_text_into_the_other(old_runs, new_runs):
    old, new = lines_of(old_runs), lines_of(new_runs)
    text = list(old)
    for start, end, new_start, new_end in reversed(hunks_between(old, new)):
        text[start:end] = new[new_start:new_end]
    assert text == new


def test_lines_that_stay_are_in_no_hunk_though_many_others_moved():
    old = [str(number) for number in range(3000)]
    new = [line for line in old if int(line) % 3] + old[::3]
    assert hunks_between(old, new) == [
        *(Hunk(3 * n, 3 * n + 1, 2 * n, 2 * n) for n in range(1000)),
        Hunk(3000, 3000, 2000, 3000),
    ]
