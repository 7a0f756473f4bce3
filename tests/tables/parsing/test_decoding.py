import pytest
from hypothesis import given
from hypothesis import strategies as st

from playprint.tables.parsing.decoding import decode

LETTERS = st.characters(codec="utf-8", exclude_characters="\0")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@given(name=st.text(LETTERS), end=st.sampled_from(["", "\n"]))
def test_any_text_in_unicode_comes_back(encoding, name, end):
    text = f"t,player\n0,{name}{end}"
    assert decode(text.encode(encoding), "a.csv") == (text, [])


@pytest.mark.parametrize("name", ["José", "Müller\n", "€™ ±\n", "Søren,ß\n"])
def test_windows_text_comes_back(name):
    text = f"t,player\n0,{name}"
    assert decode(text.encode("cp1252"), "a.csv")[0] == text


def test_a_crash_spoils_only_the_last_letter():
    assert decode("José\nJosé".encode()[:-1], "a.csv")[0] == "José\nJos\ufffd"
    assert decode("José\n".encode() + bytes(4001), "a.csv")[0] == "José\n"
