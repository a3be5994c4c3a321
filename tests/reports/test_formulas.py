"""Formulas on a page are the objects that were checked, and values show only what is certain."""

import mpmath
import pytest
import sympy
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from proofs_checks import lemma_21
from verify import Model, Relation, beta, d, k, t
from verify.checker.counterexamples import from_json
from verify.claims.catalogue import Catalogue, paper_ids
from verify.claims.obligations import step_of, with_premises
from verify.proofs import Statement, Step, every
from verify.reports.latex import latex
from verify.reports.names import Names
from verify.reports.typesetting import Typesetter
from verify.reports.values import shown

M, M4 = Model(), Model(k=4)
x, y = sympy.symbols("x y")


def named(expression):
    return latex(Names().named(expression)).replace(r"\,", " ")


def typeset(conclusion, given=()):
    return "\n".join(Typesetter().statement(Statement(conclusion, given)))


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (M.slope, r"\partial_{t} F(\beta, 0)"),
        (M.slope.diff(beta), r"\partial_{t} \partial_{\beta} F(\beta, 0)"),
        (-M.F.xreplace({t: -t}), r"- F(\beta, - t)"),
        (M.F.xreplace({beta: beta + x}), r"F(\beta + x, t)"),
        (M4.F.diff(t, 2), r"\partial_{t}^{2} F(\beta, t)"),
        (M4.F.diff(t).diff(t), r"\partial_{t}^{2} F(\beta, t)"),
        (M4.F.diff(t) ** 2, r"\left(\partial_{t} F(\beta, t)\right)^{2}"),
        (Model(3, 4).F, r"2 m(\beta, t) - t"),
        (M.F2.diff(M.ts[-1], 2, simplify=False), r"\partial_{t_{k-1}}^{2} F_2(\mathbf{t}_{k - 1})"),
        (M.bethe.xreplace({t: M.largest_zero()}), r"\Phi(\beta, t^{+}(\beta))"),
        (M4.A * M4.D, r"A(\mathbf{t}_{k - 2}) D(\mathbf{t}_{k - 2})"),
        (M.f(x) / M.g(y), r"\frac{f(x)}{g(y)}"),
        (M.q(1 / x, y), r"q_{y}(\frac{1}{x})"),
        (M.f(2) / M.g(2), r"\frac{f(2)}{g(2)}"),
        (M.message.xreplace({M.ts[-1]: x}), r"m(\mathbf{t}_{k - 2}, x)"),
        (lemma_21.quotient(x), r"\frac{\bar{e}_{x + 1}}{\bar{e}_{x}}"),
        (lemma_21.folded(x), r"\frac{\bar{e}_{k - x} + \bar{e}_{x}}{N_{x}}"),
        (M.t_v * sympy.log(M.t_v), r"\log\left(t_v\right) t_v"),
    ],
)
def test_the_papers_quantities_go_by_name(expression, expected):
    assert named(expression) == expected


@pytest.mark.parametrize(
    "wrong", [M.F.xreplace({d: d + 1}), M.F + t / 2, M.F.xreplace({k: k + 1}), M4.F.subs(M4.h[2], 0)]
)
def test_a_formula_that_differs_from_f_is_not_called_f(wrong):
    assert "F(" not in named(wrong)


@pytest.mark.parametrize("name", paper_ids())
def test_putting_the_formulas_back_for_their_names_gives_what_was_checked(name):
    claim, names = Catalogue()[name], Names()
    for step in with_premises([*map(step_of, claim.parts), *(s for s in claim.steps if isinstance(s, Step))]):
        for side in (side for part in (step.statement.conclusion, *step.statement.given) for side in part.sides):
            assert names.named(side).xreplace(names.meanings) == side


def test_the_notation_defines_the_names_used_and_those_that_they_need():
    setter = Typesetter()
    setter.statement(Statement(M.slope >= -1))
    notation = "\n".join(setter.notation())
    assert notation.count("```math") == 2
    assert f"m(\\beta, t) = {latex(M.m)}" in notation


def test_a_wide_formula_gets_letters_whose_definitions_give_it_back():
    wide = sum((x + n * y + n**2 * x * y + y**n) ** 2 / (x**n + y**n + x * y + n) for n in range(2, 6))
    setter = Typesetter()
    blocks = "\n".join(setter.statement(Statement(wide >= 0)))
    assert setter.letters
    assert all(f"{latex(letter)} &= {latex(piece)}" in blocks for piece, letter in setter.letters.items())
    assert r"\cdots" not in blocks


@pytest.mark.parametrize(
    "huge",
    [
        lambda: sympy.Add(*(n * x**n * y ** (n % 7) for n in range(2_000))),
        lambda: sympy.Mul(*(x + n for n in range(500))),
        lambda: sympy.exp(sum(x**n for n in range(100))),
        lambda: Model(3, 40, "quadratic").F.diff(t, 2),
        lambda: Model(k=30).F.diff(t).xreplace({t: x * y + 1}),
        lambda: x + sympy.Integer(10) ** 5_000 / 3,
        lambda: sympy.Symbol("x" * 10_000),
    ],
)
def test_a_huge_formula_takes_little_room_and_shows_that_it_is_cut(huge):
    blocks = typeset(Relation(huge(), ">=", 0), given=[y > n for n in range(100)])
    assert len(blocks) < 3_000
    assert "The dots stand for" in blocks or "…" in blocks
    assert "and 88 more" in blocks


def test_bounds_on_one_symbol_make_a_chain():
    j = sympy.Symbol("j", integer=True)
    blocks = typeset(x > 0, [every(j, M.h[j] > 0, given=[j >= 1, j < k]), x > 0, x <= y, y >= 1, x < 2])
    assert r"with $`1 \le j \lt k`$; $`0 \lt x \le y`$; $`y \ge 1`$; $`x \lt 2`$" in blocks


def test_hypotheses_over_one_range_share_it():
    blocks = typeset(x > 0, lemma_21.in_box)
    assert r"$`r \ge 0`$; $`- r \le t_{j} \le r`$ for all $`j`$ with $`1 \le j \le k`$:" in blocks


def test_values_at_the_known_counterexamples():
    point = from_json({"d": 4, "h": [0, 1, 1, 1, 1, 0], "beta": "log(17/7)"})
    assert shown(M.slope, point) == "−1/61 = −0.01639344262…"
    assert shown(M.positive_zeros(), point) == "2"
    assert shown(M.bethe.xreplace({t: M.largest_zero()}), point).startswith("0.051535")
    assert shown(M.largest_zero(beta / 2), point) == "0"


@given(st.fractions(-50, 50, max_denominator=1000).filter(bool), st.integers(0, 300))
def test_every_digit_shown_is_right_even_after_cancellation(value, scale):
    digits = shown((sympy.exp(x / 10**scale) - 1) * sympy.log(3), {"x": fmpq(value.numerator, value.denominator)})
    assert "…" in digits
    with mpmath.workdps(700):
        true = mpmath.expm1(mpmath.mpf(value.numerator) / value.denominator / 10**scale) * mpmath.log(3)
        assert 0 <= 1 - mpmath.mpf(digits.replace("…", "").replace("−", "-")) / true < 1e-9
