import pytest
from hypothesis import given
from hypothesis import strategies as st

from workspace_todo.errors import Refused
from workspace_todo.todofile.encoding import decode, encode, split_lines


@given(st.binary().filter(lambda data: b"\0" not in data and data[:2] not in (b"\xff\xfe", b"\xfe\xff", b"\xef\xbb")))
def test_any_bytes_survive_a_round_trip(data):
    assert encode(*decode(data)) == data


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_encoding_gives_the_same_text(encoding):
    assert decode("café – x".encode(encoding))[0] == "café – x"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"a\0b", "NUL"),
        ("a".encode("utf-16-le"), "without a BOM"),
        ("a".encode("utf-32"), "UTF-32"),
        (b"\xff\xfea", "damaged"),
    ],
)
def test_what_cannot_be_read_names_the_cause(data, cause):
    with pytest.raises(Refused, match=cause):
        decode(data)


def test_only_lf_crlf_and_cr_end_a_line():
    assert split_lines("a\r\nb\rc\x0c\u2028d\ne") == ["a\r\n", "b\r", "c\x0c\u2028d\n", "e"]


@pytest.mark.parametrize("text", ["„groß“ für Zoë", "l’été\xa0» à Noël"])
def test_windows_1252_that_is_partly_valid_utf_8_is_still_windows_1252(text):
    assert decode(text.encode("cp1252")) == (text, "windows-1252")
