"""Exact values of one unknown at which a circuit vanishes: rationals, radicals, logarithms, or isolated roots."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise, zip_longest

from flint import arb, fmpq, fmpq_poly

from verify.budget import check_time
from verify.errors import Undecided
from verify.kernel.terms import Term, replaced, variable
from verify.numeric import circuits
from verify.numeric.arithmetic import ARB
from verify.numeric.bounds import Range
from verify.numeric.bracketing import zero_between
from verify.numeric.circuits import Circuit, Gate, add, build, inverse, mul
from verify.numeric.programs import CircuitProgram
from verify.numeric.unrolling import root
from verify.provers.counterexamples.points import approximation, ball, midpoint

Polynomial = list[Circuit]  # coefficients, from the constant up
X = variable("x")

_HIGHEST_DEGREE = 16
_BITS = 256
_ROOT_DIGITS = (24, 20, 16, 12, 8, 5)  # an interval must be wider than the doubt that earlier roots leave
_PROBES = 12
_BRANCH_PROBES = 5
_INVERSES: dict[str, Callable[[Circuit], Circuit]] = {
    "exp": lambda y: build("log", [y]),
    "log": circuits.exp,
    "sqrt": lambda y: circuits.power(y, 2),
    "inverse": inverse,
}


def _has(x: Term, circuit: Circuit) -> bool:
    return isinstance(circuit, Gate) and x in circuit.inputs


@lru_cache(maxsize=4_096)
def degree(circuit: Circuit, x: Term) -> float:
    """A bound on the degree in x, which is infinite if the circuit is no polynomial in x."""
    if not isinstance(circuit, Gate) or x not in circuit.inputs:
        return 0
    degrees = [degree(arg, x) for arg in circuit.args]
    if circuit.op == "power":
        return degrees[0] * circuit.data
    return {"input": 1, "add": max(degrees, default=0), "mul": sum(degrees)}.get(circuit.op, float("inf"))


def _sum(first: Polynomial, second: Polynomial) -> Polynomial:
    return [add(a, b) for a, b in zip_longest(first, second, fillvalue=0)]


def _product(first: Polynomial, second: Polynomial) -> Polynomial:
    if len(first) + len(second) > _HIGHEST_DEGREE + 2:
        raise Undecided("the degree is too high")
    total: Polynomial = []
    for shift, a in enumerate(first):
        total = _sum(total, [*[0] * shift, *[mul(a, b) for b in second]])
    return total


def _fraction(circuit: Circuit, x: Term) -> tuple[Polynomial, Polynomial]:
    """The numerator and the denominator. It raises Undecided if the circuit is no such fraction in x."""
    if not isinstance(circuit, Gate) or x not in circuit.inputs:
        return [circuit], [1]
    if circuit.op == "input":
        return [0, 1], [1]
    if circuit.op not in ("add", "mul", "power", "inverse") or (circuit.data or 0) > _HIGHEST_DEGREE:
        raise Undecided("it is no fraction of polynomials")
    (top, bottom), *rest = [_fraction(arg, x) for arg in circuit.args] * (circuit.data or 1)
    for above, below in rest:
        if circuit.op != "add":
            top, bottom = _product(top, above), _product(bottom, below)
        elif bottom == below:
            top = _sum(top, above)
        else:
            top, bottom = _sum(_product(top, below), _product(above, bottom)), _product(bottom, below)
    return (bottom, top) if circuit.op == "inverse" else (top, bottom)


def _square_root(value: Circuit) -> Circuit:
    """With the small square factors of a rational taken out."""
    if isinstance(value, Gate):
        return build("sqrt", [value])
    inside, outside = int(value.numerator * value.denominator), fmpq(1, value.denominator)
    for prime in (2, 3, 5, 7, 11, 13):
        while inside and inside % prime**2 == 0:
            inside, outside = inside // prime**2, outside * prime
    return mul(outside, build("sqrt", [inside]))


def _by_radicals(coefficients: Polynomial) -> list[Circuit]:
    if len(coefficients) == 2:
        return [mul(-1, coefficients[0], inverse(coefficients[1]))]
    constant, linear = (mul(c, inverse(coefficients[2])) for c in coefficients[:2])
    centre = mul(fmpq(-1, 2), linear)
    square = add(circuits.power(centre, 2), mul(-1, constant))
    return [add(centre, mul(sign, _square_root(square))) for sign in (1, -1)] if approximation(square) >= 0 else []


def decimal_exponent(value: fmpq) -> int:
    """About the logarithm of the value's size to the base 10."""
    return int((value.p.bit_length() - value.q.bit_length()) * 0.30103)


def _isolated(circuit: Circuit, x: Term, near: fmpq) -> Iterator[Circuit]:
    """The root between two decimals around `near`, if the circuit changes sign between some."""
    run = CircuitProgram([circuit], [x]).bind(ARB, _BITS)
    for digits in _ROOT_DIGITS:
        step = fmpq(10) ** (decimal_exponent(near) - digits)
        low, high = ((near / step + fmpq(1, 2)).floor() * step + side * step for side in (-1, 1))
        with ARB.precision(_BITS):
            is_crossed = run(arb(low))[0] * run(arb(high))[0] < 0 and run(arb(low).union(arb(high)))[0].is_finite()
        if is_crossed:
            term = root(X, replaced(circuits.term_of(circuit), {x: X}), low, high)
            yield circuits.gate("root", (circuits.number(low), circuits.number(high)), term)
            return


def polynomial_zeros(polynomial: fmpq_poly) -> Iterator[Circuit]:
    """Every real zero."""
    for factor, _ in polynomial.factor()[1] if polynomial.degree() > 1 else [(polynomial, 1)]:
        coefficients: Polynomial = [circuits.number(c) for c in factor.coeffs()]
        if len(coefficients) <= 3:
            yield from _by_radicals(coefficients) if len(coefficients) > 1 else ()
            continue
        unknown = circuits.gate("input", (), X)
        circuit = add(*[mul(c, circuits.power(unknown, n)) for n, c in enumerate(coefficients)])
        with ARB.precision(_BITS // 2):
            centres = [midpoint(zero.real) for zero, _ in factor.complex_roots() if zero.imag.is_zero()]
        for centre in centres:
            yield from _isolated(circuit, X, centre)


def _peeled(circuit: Gate, x: Term, target: Circuit) -> tuple[Gate, Circuit]:
    """An equation that follows from circuit = target, with the operations that can be undone taken off its left."""
    while True:
        moving = [arg for arg in circuit.args if _has(x, arg)]
        rest = [arg for arg in circuit.args if not _has(x, arg)]
        if len(moving) != 1 or degree(circuit, x) <= _HIGHEST_DEGREE:
            return circuit, target
        if circuit.op == "add":
            target = add(target, mul(-1, add(*rest)))
        elif circuit.op == "mul":
            target = mul(target, inverse(mul(*rest)))
        elif circuit.op == "power" and not target:
            target = 0
        elif circuit.op in _INVERSES and (circuit.op != "sqrt" or approximation(target) >= 0):
            target = _INVERSES[circuit.op](target)
        else:
            return circuit, target
        circuit = moving[0]  # type: ignore[assignment]


def _by_bracketing(circuit: Circuit, x: Term, probe: Callable[[], fmpq]) -> Iterator[Circuit]:
    run = CircuitProgram([circuit], [x]).bind(ARB, _BITS)
    with ARB.precision(_BITS):
        values = [(at, run(arb(at))[0]) for at in sorted(probe() for _ in range(_PROBES))]
        exact = [at for at, value in values if value.is_zero()]
        crossings = [(a, b) for (a, at_a), (b, at_b) in pairwise(values) if at_a * at_b < 0]
        tolerance = arb(2) ** (-_BITS // 2)
        found = [zero_between(lambda y: run(y)[0].mid(), arb(a), arb(b), tolerance) for a, b in crossings[:2]]
    yield from exact
    for zero in found:
        yield from _isolated(circuit, x, midpoint(zero))


def _on_branches(circuit: Gate, x: Term, probe: Callable[[], fmpq]) -> Iterator[Circuit]:
    """The zeros of the branches that the `if`s take at a few places, as far as they lie on those branches."""
    choices = [node for node in circuits.gates_of([circuit]) if node.op == "if"]
    tests = CircuitProgram([node.args[0] for node in choices], [x]).bind(ARB, _BITS)

    def truths(value: Circuit) -> tuple[bool | None, ...]:
        with ARB.precision(_BITS):
            return tests(ball(value, _BITS))

    def branch(taken: tuple[bool | None, ...]) -> Circuit:
        picked = {node: node.args[1 if truth else 2] for node, truth in zip(choices, taken, strict=True)}

        def visit(node: Gate) -> Circuit | None:
            return circuits.rebuilt(picked[node], visit) if node in picked else None

        return circuits.rebuilt(circuit, visit)

    for plain in dict.fromkeys(map(branch, dict.fromkeys(truths(probe()) for _ in range(_BRANCH_PROBES)))):
        yield from (
            zero for zero in _zeros(plain, x, probe) if None not in (at := truths(zero)) and branch(at) is plain
        )


def _zeros(circuit: Circuit, x: Term, probe: Callable[[], fmpq]) -> Iterator[Circuit]:
    check_time()
    if not isinstance(circuit, Gate) or x not in circuit.inputs:
        return
    if circuit.has_branches:
        if all(node.op != "floor" for node in circuits.gates_of([circuit])):
            yield from _on_branches(circuit, x, probe)
        return
    inner, target = _peeled(circuit, x, 0)
    if inner.op in ("sin", "cos") and not target:
        quarters = (0, 2, -2, 4) if inner.op == "sin" else (1, -1, 3, 5)
        for angle in (mul(fmpq(n, 2), circuits.gate("pi")) for n in quarters):
            yield from _zeros(add(inner.args[0], mul(-1, angle)), x, probe)
        return
    try:
        coefficients = _fraction(add(inner, mul(-1, target)), x)[0]
    except Undecided:
        yield from _by_bracketing(circuit, x, probe)
        return
    while coefficients and not coefficients[-1]:
        coefficients.pop()
    if not coefficients:
        yield probe()
    elif all(not isinstance(c, Gate) for c in coefficients):
        yield from polynomial_zeros(fmpq_poly(coefficients))
    elif len(coefficients) > 1:
        yield from _by_radicals(coefficients) if len(coefficients) <= 3 else _by_bracketing(circuit, x, probe)


def zeros(circuit: Circuit, x: Term, allowed: Range, probe: Callable[[], fmpq]) -> list[tuple[Circuit, fmpq]]:
    """Some zeros in the range, each with a rational near it. x is the only input, and `probe` gives places to look.

    It raises Undecided if a coefficient is undefined or too large.
    """
    found: list[tuple[Circuit, fmpq]] = []
    for zero in _zeros(circuit, x, probe):
        with suppress(Undecided):
            near = approximation(zero)
            if allowed.admits(near) and (not x.is_integer or (not isinstance(zero, Gate) and near.q == 1)):
                found.append((zero if isinstance(zero, Gate) else near, near))
    return found
