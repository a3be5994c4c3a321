"""The value of an expression at a counterexample: exact if it is rational, and otherwise its certain digits."""

from contextlib import suppress
from dataclasses import replace

import sympy
from flint import fmpq
from sympy import Expr

from verify.checker.context import Context
from verify.checker.counterexamples import Values
from verify.checker.fractions import Field
from verify.checker.statements import Statement, subterms
from verify.errors import InputError, Rejected, Undecided
from verify.factor_model.quantities import Formulas
from verify.factor_model.symbols import LargestZero, OfZeros
from verify.numeric import exact, notation
from verify.numeric.arithmetic import ARB, precisions
from verify.numeric.enclosure import Enclosure
from verify.numeric.exact import Exact
from verify.numeric.programs import Program
from verify.phases.checker.zeros import check_zeros
from verify.phases.search.zeros import isolate

_DIGITS, _ZERO_DIGITS = 10, 60
_FIRST_BITS, _LAST_BITS = 256, 1 << 13
_LONGEST_RATIONAL = 200  # bits


def _point(expression: Expr, values: Values) -> dict[Expr, Expr]:
    return {x: exact.to_sympy(values[x.name]) for x in expression.free_symbols if x.name in values}


def _written_at(expression: Expr, values: Values) -> Expr:
    """The expression with its sums written out for the k and the other indices among the values."""
    whole = {x: value for x, value in _point(expression, values).items() if x.is_integer and x.name != "d"}
    return Formulas(k=int(fmpq(values.get("k", 2)).p)).specialise(expression, whole)


def about_zeros(statement: Statement) -> OfZeros | None:
    """The first term of a statement that is read off the zeros of F."""
    sides = (side for part in (statement.conclusion, *statement.given) for side in part.sides)
    return next((node for node in subterms(*sides) if isinstance(node, OfZeros)), None)


def model_of(node: OfZeros, values: Values) -> tuple[int, tuple[Exact, ...], Exact]:
    """The d, h and β of the function F whose zeros the node is about."""
    degree, beta, *h = (notation.number(part.xreplace(_point(part, values))) for part in node.args)
    return int(fmpq(degree).p), tuple(h), beta


def positive_zeros(node: OfZeros, values: Values) -> list[Enclosure]:
    """Those zeros, passed by the checker."""
    model = model_of(node, values)
    return [replace(zero.t, digits=_DIGITS) for zero in check_zeros(*model, isolate(*model, _ZERO_DIGITS))]


def _rational(expression: Expr, values: Values) -> fmpq | None:
    point = _point(expression, values)
    with suppress(Rejected):
        form = Field([expression], point, Context(), peeled=point)(expression)
        if not form.powers:
            return form.constant
    return None


def _shown(expression: Expr, values: Values) -> str:
    if missing := sorted(x.name for x in expression.free_symbols if x.name not in values):
        raise Rejected(f"the counterexample has no {missing[0]}")
    zeros = {node: positive_zeros(node, values) for node in subterms(expression) if isinstance(node, OfZeros)}
    largest = {node: found[-1] for node, found in zeros.items() if found and isinstance(node, LargestZero)}
    expression = expression.xreplace({n: sympy.Integer(len(found)) for n, found in zeros.items() if n not in largest})
    if not largest and (number := _rational(expression, values)) is not None:
        decimal = repr(Enclosure(number, number, _DIGITS))
        if number.height_bits() > _LONGEST_RATIONAL:
            return decimal
        return str(number) if number.q == 1 else f"{number} = {decimal}"
    variables = list(_point(expression, values))
    program = Program([expression], [*variables, *largest])
    for bits in precisions(_FIRST_BITS, _LAST_BITS):
        with ARB.precision(bits):
            balls = [*(exact.enclose(values[x.name]) for x in variables), *(zero.ball() for zero in largest.values())]
            (ball,) = program.bind(ARB, bits)(*balls)
            if bits == _LAST_BITS or ball.rel_accuracy_bits() > 4 * _DIGITS + 10:
                break
    with ARB.precision(bits):
        return repr(Enclosure.of(ball, _DIGITS))


def shown(expression: Expr, values: Values) -> str:
    """The value as text, or the reason why it has none.

    >>> x = sympy.Symbol("x")
    >>> shown(sympy.exp(-x) / 3, {"x": exact.log(2)}), shown(x - 1, {"x": exact.log(2)})
    ('1/6 = 0.1666666666…', '−0.3068528194…')
    """
    try:
        return _shown(_written_at(expression, values), values).replace("-", "−")
    except (InputError, Rejected, Undecided) as error:
        return f"none ({error})"
