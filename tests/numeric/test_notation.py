from decimal import Decimal
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest
import sympy
from flint import fmpq
from hypothesis import example, given
from hypothesis import strategies as st

from verify import Enclosure, InputError
from verify.factor_model.sequences import is_concave, is_symmetric, sequence, symmetric_concave
from verify.numeric import exact
from verify.numeric.notation import number, text

rationals = st.builds(fmpq, st.integers(-(10**40), 10**40), st.integers(1, 10**40))


@pytest.mark.parametrize(
    "typed", ["0.1", " .1 ", "1/10", "1e-1", "1E−1", "+0.10", "1 / 10", 0.1, np.float64(0.1), Fraction(1, 10),
              Decimal("0.1"), sympy.Rational(1, 10), sympy.Float(0.1)]
)  # fmt: skip
def test_every_spelling_of_a_tenth_is_a_tenth(typed):
    assert number(typed) == fmpq(1, 10)


@pytest.mark.parametrize(
    "typed", ["log(27/11)", "−log(11/27)", "ln(27) - LOG(11)", "log(729/121)/2", "3*log(3)-log(11)"]
)
def test_logarithms_are_compared_exactly(typed):
    assert exact.sign(number(typed) - exact.log(fmpq(27, 11))) == 0
    assert exact.sign(number(typed + "+1e-400") - exact.log(fmpq(27, 11))) == 1


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("0,5", "comma"),
        ("nan", "finite"),
        (float("inf"), "finite"),
        ("", "finite"),
        ("1 2", "finite"),
        ("1/0", "zero"),
        ("log(0)", "zero"),
        ("log(-2)", "finite"),
        ("1e999999999", "exponent"),
        ("9" * 30_000, "characters"),
        ("__import__('os')", "finite"),
        (True, "finite"),
        (None, "expected a number"),
        (sympy.pi, "not a rational"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_number_is_refused_with_its_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        number(typed)


def test_numbers_longer_than_pythons_limit_pass_both_ways():
    assert text(number("7" * 6000 + "/3")).endswith("9")


@given(rationals, rationals, rationals.filter(lambda x: x > 0))
def test_a_written_number_reads_back(constant, coefficient, argument):
    value = exact.log(argument) * coefficient + constant
    assert number(text(value)) == value


def typed_texts(draw, count):
    """Mostly of the characters that numbers have, and otherwise of any."""
    for _ in range(count):
        yield "".join(draw.choices("0123456789.,;/*+-−eE lognxi()[]\t", k=int(25 * draw.random() ** 2)))
        yield "".join(chr(draw.randrange(draw.choice((0x80, 0x3000, 0x110000)))) for _ in range(draw.randrange(9)))


def test_any_text_is_read_or_refused_in_one_line():
    for typed, read in product(typed_texts(Random(0), 300), (number, sequence)):
        try:
            assert read(typed) is not None
        except InputError as error:
            assert "\n" not in str(error)


@pytest.mark.parametrize(
    "typed",
    ["-1,0.5,0.5,-1", "[−1, 1/2, 1/2, −1]", "(-1; 0,5; 0,5; -1)", "-1 .5 .5 -1", "-1\t1 / 2\t1/2\n-1", "{-1,.5,.5,-1,}",
     [-1, 0.5, "1/2", -1], np.array([-1, 0.5, 0.5, -1])],
)  # fmt: skip
def test_a_sequence_reads_the_same_however_it_is_typed(typed):
    assert sequence(typed) == (-1, fmpq(1, 2), fmpq(1, 2), -1)


@pytest.mark.parametrize(
    ("typed", "k", "cause"),
    [
        ("0,1,2,0", None, r"not symmetric at index 1: h\[1\] = 1, h\[2\] = 2"),
        ("0,1,3,1,0", None, r"not concave at index 1: h\[0\] = 0, h\[1\] = 1, h\[2\] = 3"),
        ([0, 0.1 + 0.2, 0.3, 0], None, r"h\[1\] = 7500000000000001/25000000000000000, h\[2\] = 3/10$"),
        ("0 0,5 0", None, "mixes blanks with commas"),
        ("0; 1,000; 0", None, "comma"),
        ("0,1,,0", None, r"h\[2\]"),
        ("0,0", None, "entries"),
        (range(10**12), None, "entries"),
        (np.array(3), None, "must be a list"),
        ("0,1,0", 3, "k = 3 needs 4"),
        ("unanimity", None, "needs k"),
        ("unanimty", 4, "unknown family"),
        ("quadratic", 10**9, "k must be from 2"),
    ],
)
def test_a_bad_sequence_is_refused_with_its_cause(typed, k, cause):
    with pytest.raises(InputError, match=cause):
        symmetric_concave(typed, k)


def test_any_sequence_is_read_and_its_shape_is_told_apart():
    shapes = {"0,1,0": (True, True), "0,0,0,-1": (False, True), "1,0,1": (True, False), "0,0,0,1": (False, False)}
    assert {h: (is_symmetric(sequence(h)), is_concave(sequence(h))) for h in shapes} == shapes
    assert is_symmetric(sequence("log(4), 2, 2*log(2)"))


def test_a_tight_enclosure_of_a_round_number_shows_all_that_is_known():
    assert repr(Enclosure(number("1.2346-1e-40"), number("1.2346+1e-40"))) == "1.2346 ± 1e-40"


@example(fmpq(3, 4) - fmpq(1, 10**40), 35, 30)
@given(rationals, st.integers(0, 60), st.integers(1, 40))
def test_an_enclosure_is_written_outward_and_shown_with_certain_digits_only(lo, tightness, digits):
    enclosure = Enclosure(lo, lo + abs(lo) / 10**tightness, digits)
    ends = enclosure.to_json()
    assert number(ends["lo"]) <= enclosure.lo and enclosure.hi <= number(ends["hi"])
    if "±" in repr(enclosure):
        centre, radius = map(number, repr(enclosure).split("±"))
        assert centre - radius <= lo and enclosure.hi <= centre + radius
    elif not repr(enclosure).startswith("["):
        shown = Decimal(repr(enclosure).replace("…", ""))
        last_place = fmpq(10) ** shown.as_tuple().exponent
        assert all(abs(number(shown)) <= abs(end) < abs(number(shown)) + last_place for end in (lo, enclosure.hi))


@pytest.mark.parametrize("typed", ["h = (0, 1/8, 0)", '["0", "1/8", "0"]', "0;0,125;0"])
def test_a_sequence_is_read_as_we_print_it_or_with_decimal_commas(typed):
    assert sequence(typed) == (0, fmpq(1, 8), 0)


@given(st.integers(-(10**19), 10**19), st.integers(1, 10**19))
def test_a_plain_fraction_or_logarithm_is_read_as_the_parser_reads_it(p, q):
    for typed in (f"{p}", f"{p}/{q}", f"log({q})", f"log({abs(p) + 1}/{q})"):
        assert number(typed) == number(f"({typed})")
