"""What holds for every reader, whatever it is given."""

import codecs

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from tests.formats.readers import PIECES, READERS, check_sound, read
from workspace_todo.errors import Refused
from workspace_todo.system.text.encoding import decode, split_lines


def texts(reader):
    noise = st.text(st.characters(codec="utf-8", exclude_characters="\r\0\ufeff"), max_size=3)
    pieces = st.sampled_from(PIECES[reader])
    return st.lists(st.one_of(pieces, pieces, pieces, noise), min_size=5, max_size=40).map("".join)


def read_or_reject(text, reader):
    try:
        return read(text, reader)
    except Refused:
        reject()


def summary(document):
    return [(task.key, task.line, task.title, task.state, task.parent, task.notes) for task in document.tasks]


@pytest.mark.parametrize("reader", READERS)
@settings(max_examples=80)
@given(data=st.data())
def test_any_text_gives_sound_tasks_or_is_refused(reader, data):
    text = data.draw(texts(reader))
    check_sound(read_or_reject(text, reader), len(split_lines(text)))


@pytest.mark.parametrize("reader", READERS)
@settings(max_examples=30)
@given(data=st.data())
def test_line_endings_and_encodings_change_nothing(reader, data):
    text = data.draw(texts(reader))
    expected = summary(read_or_reject(text, reader))
    for saved in (text.replace("\n", "\r\n").encode(), codecs.BOM_UTF8 + text.encode(), text.encode("utf-16")):
        assert summary(read(decode(saved)[0], reader)) == expected
