import math
import subprocess
import sys
from pathlib import Path

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import InputError, Relation, limits
from verify.language import functions
from verify.language.definedness import conditions
from verify.language.importer import term
from verify.language.latex import latex
from verify.language.parser import parse
from verify.language.statements import Statement
from verify.language.text import text
from verify.numeric.notation import number


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("x^2 ≤ π·y − 1", "x**2 <= pi*y - 1"),
        ("x² + y⁻¹ ≥ 0", "x**2 + y**-1 >= 0"),
        ("\ufeffln(abs(x))\t≠\n arctan(β)", "log(Abs(x)) != atan(beta)"),
        ("𝑥 ⩾ 𝜋", "x >= pi"),
        ("0 < x <= 1", "And(Lt(0, x), Le(x, 1))"),
        ("(x > 0) & ~(y > 0) | (x = y)", "x > 0 and not y > 0 or Eq(x, y)"),
        ("0.25*x > 1e-2", "Rational(1, 4)*x > 1/100"),
        ("E**x > max(x, y, 1)", "exp(x) > Max(x, Max(y, 1))"),
        ("diff(x*y, x, 2) == 0", "Derivative(diff(x*y, x), x) == 0"),
        ("Sum(a[i, j], (i, 1, j), (j, 1, 3)) > 0", "Sum(Sum(a[p, q], (p, 1, q)), (q, 1, 3)) > 0"),
        ("x**(1/2) > log(x, 2)", "sqrt(x) > log(x)/log(2)"),
    ],
)
def test_a_statement_reads_the_same_however_it_is_typed(typed, clean):
    assert parse(typed) is parse(clean)


@pytest.mark.parametrize(
    ("typed", "value"),
    [("-2**2", "-4"), ("2**-1**2", None), ("8/4/2", "1"), ("1 - 2 - 3", "-4"), ("2*3/4*5", "15/2"), ("1/2/-3", "-1/6"),
     ("2/3**2", "2/9"), ("-(1 - 3)*-2", "-4"), ("10^-3", "0.001"), ("3*log(2)/4", "0.75*log(2)"),
     ("0.88797…", "0.88797"), ("1.25…e-3", "0.00125"), ("(1.25)e2", "125"), ('"1/3"', "1/3")],
)  # fmt: skip
def test_numbers_follow_pythons_precedence_and_our_own_output_is_read(typed, value):
    if value is None:
        assert parse(typed) is parse("2**(-(1**2))")
    else:
        assert number(typed) == number(value)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("x + * y > 0", r"column 5: x \+ ▸\* y"),
        ("2x > 0", r"operator such as \*, at column 2"),
        ("(x > 0", r"expected '\)', at column 7"),
        ("gamma(x) > 0", "the function gamma is not supported"),
        ("x(y + 1) > 0", r"write \* for a product"),
        ("e**x > 0", "ambiguous"),
        ("x < oo", "not a finite number"),
        ("n! > 0", "factorial"),
        ("xⁿ > 0", "raised"),
        ("sin > 0", "parentheses"),
        ("sin(x, y) > 0", "takes 1 argument, not 2"),
        ("x > 0, y > 0", "column 6"),
        ("(x > 0) + 1 > 0", "expected a number"),
        ("x and y > 0", "expected a relation"),
        ("x + 1", "expected a relation"),
        ("a[1] > a", "two ways"),
        ("a[1] > a[1, 2]", "two ways"),
        ("Sum(i, i) > 0", "a range such as"),
        ("Sum(i, (i, 1, n)) > 0", "n is in the range of a sum"),
        ("diff(x, x, 101) > 0", "order"),
        ("__import__('os').system('true')", "column 12"),
        ("x > 1e99999", "exponent"),
        ("(" * 5_000 + "x" + ")" * 5_000 + " > 0", "nested too deeply"),
        ("x" * (limits.MAX_STATEMENT_LENGTH + 1), "characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_refused_with_its_cause_and_place(typed, cause):
    with pytest.raises(InputError, match=cause):
        Statement(typed).proposition  # noqa: B018


@pytest.mark.parametrize(
    ("typed", "needed"),
    [
        ("x/x == 1", ["x != 0"]),
        ("exp(log(x)) == x", ["x > 0"]),
        ("0*log(1/x) == 0", ["x != 0", "1/x > 0"]),
        ("log(exp(x)) + 1/(3 - 1) > 0", []),
        ("1/(2 - 2) > 0", ["2 - 2 != 0"]),
        ("sqrt(x) + x**(1/3) + y**(-1/3) > 0", ["x >= 0", "y > 0"]),
        ("xlogy(x, y) > 0", ["y > 0 or x == 0"]),
        ("x <= 0 or log(x) < x", ["Implies(not (x <= 0), x > 0)"]),
        ("Piecewise((1/x, x > 1), (1, x < 0)) > 0",
         ["Implies(x > 1, x != 0)", "Implies(not (x > 1), Implies(not (x < 0), 0 != 0))"]),
        ("Sum(1/i, (i, 0, 2)) > 0", ["for all integer j with 0 <= j and j <= 2: j != 0"]),
        ("diff(Abs(x), x) > 0", ["differentiable(Abs(y), y, x)"]),
    ],
)  # fmt: skip
def test_nothing_cancels_so_a_text_keeps_its_conditions(typed, needed):
    assert [text(condition) for condition in conditions(parse(typed))] == needed


@pytest.mark.parametrize("name", sorted({f.name for f in functions.FUNCTIONS.values()} - {"xlogy"}))
def test_a_function_means_the_same_in_text_and_in_sympy(name):
    arguments = sympy.symbols("x y")[: functions.FUNCTIONS[name].arity]
    expression = getattr(sympy, name)(*arguments)
    assert term(Relation(expression, ">", 0)) is parse(f"{name}({', '.join(map(str, arguments))}) > 0")


LEAVES = st.sampled_from(["x", "y", "2", "0", "1", "1/3", "0.5", "pi", "a[1]", "`e`", "`a b`", "t_{k-1}"])
FORMS = ["{} + {}", "{} - {}", "({}) - ({})", "{}*{}", "({})*({})", "({})/({})", "{}/{}", "({})**({})", "-({}) + -{}",
         "({})**-2*sqrt({})", "Max({}, exp({}))", "Sum({}*i, (i, 1, 2))*({})", "Piecewise(({}, x > 1), ({}, True))",
         "Product({}, (i, 0, 1))**3/({})"]  # fmt: skip
EXPRESSIONS = st.recursive(
    LEAVES, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner), max_leaves=8
)


def value_of(node, values):
    """In floating point, and with Python's errors where it is undefined."""
    if node.op == "defined" and node.data != functions.PRODUCT and node.data != functions.POW:
        return max(value_of(arg, values) for arg in node.args)
    if node.op in ("variable", "apply"):
        return values[len(text(node)) + ord(text(node)[0]) % 3]
    if node.op == "if":
        return value_of(node.args[1 if values[1] > 1 else 2], values)
    if node.args and node.args[-1].op == "function":
        terms = [value_of(node.args[2](i), values) for i in range(int(node.args[0].data), int(node.args[1].data) + 1)]
        return sum(terms) if node.op == "sum" else math.prod(terms)
    args = [value_of(arg, values) for arg in node.args]
    operations = {
        "number": lambda: float(node.data),
        "pi": lambda: math.pi,
        "add": lambda: math.fsum(args),
        "mul": lambda: math.prod(args),
        "inverse": lambda: 1 / args[0],
        "power": lambda: args[0] ** node.data,
        "defined": lambda: math.pow(*args),
    }
    return operations.get(node.op, lambda: getattr(math, node.op)(*args))()


@pytest.mark.slow
@settings(max_examples=400)
@given(EXPRESSIONS)
def test_printed_text_reads_back_with_the_same_value_and_the_same_poles(typed):
    def outcome(node):
        try:
            return pytest.approx(value_of(node, [0.3 + 0.37 * n for n in range(12)]), rel=1e-6, abs=1e-9, nan_ok=True)
        except (ArithmeticError, ValueError):
            return "undefined"

    first = parse(typed)
    again = parse(text(first))
    assert outcome(first) == getattr(outcome(again), "expected", "undefined") and first.variables == again.variables


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("-x/2 + 1 >= y**-2", r"1 - \frac{x}{2} \ge \frac{1}{y^{2}}"),
        ("a - (b - c) != 2*3*x**(1/3)", r"a - (b - c) \ne 2 \cdot 3 x^{1/3}"),
        ("(x**2)**3*exp(-beta*t_1)", r"\left(x^{2}\right)^{3} e^{-\beta t_{1}}"),
        ("Sum(a[i] + 1, (i, 0, 3))*Sum(i*a[i], (i, 0, 3))",
         r"\left(\sum_{i=0}^{3} (a_{i} + 1)\right) \sum_{i=0}^{3} i a_{i}"),
        ("Sum(i*j, (i, 0, 3))", r"\sum_{i=0}^{3} i j"),
        ("diff(sin(x)*y, x, 2)", r"\frac{\partial^{2}}{\partial x^{2}} (y \sin(x))"),
        ("for all integer j with j >= 1: a[j] > 0", r"a_{j} > 0 \quad \text{for all integer } j \text{ with } j \ge 1"),
        (r"`\input{a}$` > 0", r"{\backslash \text{input}\lbrace \text{a}\rbrace \$ } > 0"),
    ],
)  # fmt: skip
def test_latex_is_set_as_in_a_textbook(typed, expected):
    assert latex(parse(typed)) == expected


@pytest.mark.slow
def test_any_text_is_read_or_refused_in_one_line_within_a_cap_on_memory_and_time():
    done = subprocess.run([sys.executable, Path(__file__).with_name("fuzz.py"), "3000"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2_000:]
    read, refused = map(int, done.stdout.split())
    assert read > 300 and refused > 300
