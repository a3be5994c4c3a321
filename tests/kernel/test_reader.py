"""Reading a certificate, and printing what it shows."""

import json

import pytest

from verify.errors import InvalidProof, TooLarge
from verify.kernel.__main__ import main
from verify.kernel.certificates import check

TERMS = [["variable", ["x", "real"]], ["number", "0"], [">=", None, 0, 1], ["implies", None, 2, 2]]
PROOF = {"format": 2, "terms": TERMS, "steps": [["assume", 2], ["discharge", 2, 0]], "statement": 3, "witness": None}
REFUTATION = {
    "format": 2,
    "terms": [*TERMS[:3], ["number", "-1"], [">=", None, 3, 1], ["not", None, 4]],
    "steps": [["linear", 5, [], []]],
    "statement": 2,
    "witness": [[0, 3]],
}


@pytest.fixture
def run(tmp_path, capsys):
    def on(content):
        path = tmp_path / "certificate.json"
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return main([str(path)]), *capsys.readouterr()

    return on


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"format": 1}, "format"),
        ({"format": 2.0}, "format"),
        ({"statement": -1}, "earlier entry"),
        ({"statement": 4}, "earlier entry"),
        ({"steps": [["assume", 2], ["discharge", 2, False]]}, "earlier entry"),
        ({"steps": [["remark", 0, "", []]]}, "earlier entry"),
        ({"steps": [["assume", 3]]}, "hypotheses left"),
        ({"statement": 2}, "something else"),
        ({"witness": []}, "something else"),
        ({"steps": []}, "malformed"),
        ({"steps": [["believe", 3]]}, "malformed"),
        ({"terms": None}, "malformed"),
    ],
)
def test_a_damaged_certificate_is_invalid(change, complaint):
    assert check(PROOF).witness is None
    with pytest.raises(InvalidProof, match=complaint):
        check(PROOF | change)


def test_a_sign_certificate_that_is_nested_too_deeply_is_too_large():
    nested = {}
    for _ in range(2_000):
        nested = {"factors": [[[["1", {}]], 1, nested]]}
    terms = [["number", "1"], ["number", "0"], [">", None, 0, 1]]
    with pytest.raises(TooLarge):
        check(PROOF | {"terms": terms, "steps": [["polynomial", 2, [], [], [], [], nested]], "statement": 2})


def test_the_command_prints_what_a_certificate_shows(run):
    status, output, _ = run(PROOF)
    assert status == 0 and "true for all values\n  statement: ((x >= 0) implies (x >= 0))" in output
    status, output, _ = run(REFUTATION)
    assert status == 0 and "false\n  statement: (x >= 0)\n  variable x: real\n  fails at: x = -1" in output


@pytest.mark.parametrize("content", ["", "{", "[]", "[" * 100_000, "9" * 5_000], ids=len)
def test_the_command_rejects_a_file_that_is_no_certificate(run, content):
    status, output, errors = run(content)
    assert (status, output) == (1, "") and "rejected" in errors


def test_the_command_rejects_a_statement_in_which_one_name_stands_for_two_variables(run):
    terms = [TERMS[0], ["variable", ["x", "integer"]], *TERMS[2:]]
    status, output, errors = run(PROOF | {"terms": terms})
    assert (status, output) == (1, "") and "one name stands for two things" in errors
