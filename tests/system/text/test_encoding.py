import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workspace_todo.errors import Refused
from workspace_todo.system.text.encoding import decode, split_lines

ENCODINGS = ["utf-8", "cp1252", "gbk", "gb18030", "cp932", "big5", "euc-jp", "euc-kr"]
BOMS = [b"", b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE]


@pytest.mark.parametrize("encoding", ENCODINGS)
@given(bom=st.sampled_from(BOMS), body=st.binary().map(lambda data: data.replace(b"\0", b"\n")))
def test_any_bytes_survive_a_round_trip(encoding, bom, body):
    file = decode(bom + body, encoding)
    assert file.revised(file.text) == bom + body


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_bom_outranks_the_setting(encoding):
    assert decode("café – x".encode(encoding), "gbk").text == "café – x"


@pytest.mark.parametrize("data", [b"a\0b", "a".encode("utf-16-le")])
def test_binary_data_is_refused(data):
    with pytest.raises(Refused, match="NUL bytes"):
        decode(data)


def test_damaged_utf_16_keeps_its_text_and_its_bytes():
    data = "a\r\nb\n".encode("utf-16") + b"\x00\xd8c\x00!"
    file = decode(data)
    assert file.lines[:2] == ["a\r\n", "b\n"]
    assert file.undecoded_line == 3
    assert file.revised(file.text.replace("b", "x")) == data.replace(b"b", b"x")
    with pytest.raises(Refused, match="bytes beside it"):
        file.revised(file.text + "\nmore")


def test_untouched_lines_keep_either_spelling_of_a_character():
    windows, python = b"\xfb\xfc", "髙".encode("cp932")
    data = b"a %b\r\nb %b%b\nd %b%b\nc %b" % (windows, python, windows, windows, python, windows)
    file = decode(data, "cp932")
    assert file.text == "a 髙\r\nb 髙髙\nd 髙髙\nc 髙"
    edited = data.replace(b"b " + python + windows, b"x " + python + python)
    assert file.revised("新\n" + file.text.replace("b", "x", 1)) == b"\x90V\n" + edited


@pytest.mark.parametrize(("encoding", "character"), [("cp1252", "風"), ("shift_jis", "¥")])
def test_a_character_that_would_not_read_back_is_refused(encoding, character):
    with pytest.raises(Refused, match=f"cannot hold '{character}'"):
        decode(b"a", encoding).revised(f"a{character}")


def test_only_lf_crlf_and_cr_end_a_line():
    assert split_lines("a\r\nb\rc\x0c\u2028d\ne") == ["a\r\n", "b\r", "c\x0c\u2028d\n", "e"]
