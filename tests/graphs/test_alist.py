"""Alist files as people save them, and as they go wrong."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.errors import InputError
from verify.graphs.alist import read_alist
from verify.graphs.graph import FactorGraph

# The edges of K₄ as variables, and its vertices as factors.
K4 = """6 4
2 3
2 2 2 2 2 2
3 3 3 3
1 2
1 3
1 4
2 3
2 4
3 4
1 2 3
1 4 5
2 4 6
3 5 6
"""
MEMBERS = [[0, 1, 2], [0, 3, 4], [1, 3, 5], [2, 4, 5]]


def changed(**new):
    return "\n".join(new.get(f"line{number}", line) for number, line in enumerate(K4.splitlines(), 1))


SAVED = {
    "clean": K4,
    "trailing blanks": K4.replace("\n", "  \n"),
    "no final newline": K4.strip(),
    "tabs": K4.replace(" ", "\t"),
    "CRLF": K4.replace("\n", "\r\n"),
    "byte order mark": "\ufeff" + K4,
    "blank lines": K4.replace("\n", "\n\n"),
    "comments": "# K₄\n" + changed(line5="1 2 # first", line10="3 4\n% factors"),
    "unsorted": changed(line5="2 1", line14="6 3 5"),
    "padding": changed(line5="1 2 0", line11="1 2 3 0 0"),
    "padded to a larger degree": changed(line2="3 3", line5="1 2 0"),
    "wrapped degrees": changed(line3="2 2 2 2\n2 2"),
    "one degree on each line": changed(line3="2\n" * 6),
    "commas": K4.replace(" ", ","),
    "no-break spaces": K4.replace(" ", "\xa0"),
    "floats": K4.replace("2", "2.0"),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_saved_form_gives_the_same_graph(form, tmp_path):
    path = tmp_path / "code.txt"
    path.write_bytes(SAVED[form].encode())
    assert FactorGraph(path).members == MEMBERS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "ends before the numbers of variables"),
        (changed(line1="6 4 16"), "line 1: .*non-binary"),
        (changed(line1="0 4"), "line 1: the graph is empty"),
        (changed(line1="5 4"), "line 3: the header promises 5 variable degrees"),
        (changed(line1="999999999 4"), "cut short"),
        (changed(line2="2 4"), "line 2: the largest degrees are 2 and 3"),
        (changed(line3="2 2 3 2 2 2"), "not biregular: variable 3 has degree 3"),
        (changed(line4="3 3 3 2"), "not biregular: factor 4 has degree 2"),
        (changed(line4="4 4 4 4"), "line 1: 6 variables of degree 2 cannot meet 4 factors of degree 4"),
        (changed(line3="1 1 1 1 1 1"), "variable 1 has degree 1"),
        (changed(line5="0 1"), "line 5: variable 1 has degree 2, but 1 .*start at 1"),
        (changed(line6="1 5"), "line 6: variable 2 lists factor 5, but there are only 4"),
        (changed(line12="1 4 4"), "line 12: factor 2 lists variable 4 twice"),
        (changed(line7="1 −4"), "line 7: '−4' is not a whole number"),
        (changed(line7="1 4.5"), "line 7: '4.5' is not a whole number"),
        (changed(line7="1 " + "9" * 5000), "line 7: '9+' is not a whole number"),
        (changed(line14="3 5 1"), "line 14: factor 4 lists variable 1, but that variable's line 5"),
        (changed(line14=""), "cut short: .* factor 4 of 4"),
        (K4 + "1 2 3", "line 15: there is more"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_faulty_file_is_refused_by_its_line_or_node(text, message):
    with pytest.raises(InputError, match=message):
        read_alist(text)


def test_every_file_cut_short_is_refused():
    for length in range(len(K4.strip())):
        with pytest.raises(InputError):
            read_alist(K4[:length])


PIECES = st.sampled_from([*"0123456789 \n\t#%,;.-e²٣\x00", "", "10", "99999999999"])


@pytest.mark.slow
@settings(max_examples=1000)
@given(st.lists(st.tuples(st.integers(0, len(K4)), st.integers(0, 3), PIECES), min_size=1, max_size=2))
def test_a_damaged_file_is_refused_or_read_unchanged(edits):
    text = K4
    for position, length, piece in edits:
        text = text[:position] + piece + text[position + length :]
    try:
        assert read_alist(text).members.tolist() == MEMBERS
    except InputError as error:
        assert "\n" not in str(error)


@pytest.mark.slow
@settings(max_examples=300)
@given(st.binary(max_size=30) | st.text("?@ABC_`~:>\n", max_size=12).map(str.encode))
def test_any_bytes_are_a_biregular_graph_or_an_input_error(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_bytes(data)
    with contextlib.suppress(InputError):
        graph = FactorGraph(path)
        assert graph.variables * graph.d == graph.factors * graph.k > 0
