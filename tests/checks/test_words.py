"""The shortcuts in front of the word lists must never hide a match."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks._text.words import built_in, expression, may_hold

ENTRIES = [(name, entry) for name in built_in("en")["needs"] for entry in built_in("en")[name]]


@pytest.mark.parametrize(("name", "entry"), ENTRIES, ids=[name for name, _ in ENTRIES])
@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_every_match_holds_a_needed_word(name, entry, data):
    without_lookarounds = re.sub(r"\(\?<?[=!](?:[^()]|\([^()]*\))*\)", "", expression(entry))
    text = data.draw(
        st.from_regex(re.compile(without_lookarounds, re.ASCII), fullmatch=True, alphabet=st.characters(codec="utf-8"))
    )
    assert may_hold(name, text)
