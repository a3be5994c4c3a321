"""The rule polynomial, for the checkers of Fractions.v and Signs.v."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from flint import fmpq, fmpq_mpoly

from verify.coq.arithmetic import Expressions, checked, constant, linear
from verify.coq.code import Code, call, listed, natural, positive, whole
from verify.coq.terms import from_left, translated
from verify.kernel.expansion import comparison
from verify.kernel.fractions import Field, Fraction
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, halves, multiplied, plain_sign, read_polynomial, shifted
from verify.kernel.terms import ONE, ZERO, Term, equal, make, rational


def _balanced(head: str, parts: Sequence[Code]) -> Code:
    half = len(parts) // 2
    return call(head, _balanced(head, parts[:half]), _balanced(head, parts[half:])) if half else parts[0]


def _monomial(powers: Sequence[int], coefficient: fmpq | int = 1) -> Code:
    factors = [] if coefficient == 1 and any(powers) else [constant(fmpq(coefficient))]
    for n, power in enumerate(powers, 1):
        if power:
            atom = call("Atom", positive(n))
            factors.append(atom if power == 1 else call("Pow", atom, natural(int(power))))
    return from_left("Mul", factors)


def _written(polynomial: fmpq_mpoly) -> Code:
    return _balanced("Add", [_monomial(*term) for term in polynomial.terms()] or [constant(fmpq(0))])


def _by_factors(problem: Problem, factors: Any, known: int) -> Code:
    """Prove each factor that needs it as a further fact, and subtract their product."""
    lemmas: list[tuple[Code, Code]] = []
    product = []
    for data, power, own in factors:
        factor, number = read_polynomial(data, problem), known + len(lemmas)
        if power % 2 or problem.kind != ">=":
            lemmas.append((_written(factor), _certificate(replace(problem, goal=factor), own, number)))
            product += [call("Given", natural(number))] * power
        else:
            product.append(call("Plain", call("Pow", _written(factor), natural(power))))
    code = call("Subtract", constant(fmpq(1)), from_left("Times", product))
    for lemma in reversed(lemmas):
        code = call("Have", *lemma, code)
    return code


def _by_subtraction(problem: Problem, certificate: Any) -> Code:
    times = read_polynomial(certificate.get("times", [["1", {}]]), problem)
    rest, taken = multiplied(problem.goal, times), []
    for data, numbers, root in certificate.get("terms", []):
        multiplier, base = read_polynomial(data, problem), read_polynomial(root, problem)
        plain = call("Plain", call("Mul", _written(multiplier), call("Pow", _written(base), natural(2))))
        taken.append(from_left("Times", [plain, *(call("Given", natural(n)) for n in numbers)]))
        rest -= multiplied(multiplier, base, base, *(problem.facts[n][0] for n in numbers))
    for payers, target, amount in certificate.get("moves", []) if problem.kind != "==" else ():
        *large, small = (rest.monomial(n) for n in (*payers, target))
        excess = [max(0, sum(powers) - len(large) * n) for n, *powers in zip(small, *large, strict=True)]
        mean = call("Mean", listed("expr", [_monomial(m) for m in large]), _monomial(small), _monomial(excess))
        taken.append(call("Times", call("Plain", constant(rational(amount) / len(large))), mean))
    return call("Subtract", _written(times), _balanced("Plus", taken or [call("Plain", constant(fmpq(0)))]))


def _certificate(problem: Problem, certificate: Any, known: int) -> Code:
    """`known` counts the facts that Coq has at this point: the problem's, and the factors already proved."""
    shifts = certificate.get("shift", [])
    problem = shifted(problem, shifts)
    if "split" in certificate:
        variable, text, *proofs = certificate["split"]
        point = rational(text)
        sides = zip(halves(problem, variable, point), proofs, strict=True)
        both = [_certificate(half, own, known) for half, own in sides]
        code = call("Split", positive(variable + 1), whole(point.p), positive(point.q), *both)
    elif "factors" in certificate:
        code = _by_factors(problem, certificate["factors"], known)
    else:
        code = _by_subtraction(problem, certificate)
    for variable in reversed(shifts):
        code = call("Shift", positive(variable + 1), code)
    return code


def _sparse(builder: str, of_type: str, entries: Mapping[int, Code]) -> Code:
    """A list along the factors, by its entries that are not the default."""
    code, places = listed(of_type, []), sorted(entries)
    for previous, place in reversed(list(zip([-1, *places], places, strict=False))):
        code = call(builder, natural(place - previous - 1), entries[place], code)
    return code


def _fraction(fraction: Fraction) -> tuple[Code, Code]:
    powers = {factor: whole(power) for factor, power in fraction.powers.items()}
    return constant(fraction.constant), _sparse("after_zeros", "Z", powers)


class _Steps(Expressions):
    """Follows the kernel's field through the terms. Each sum, quotient and given value becomes a further atom."""

    def __init__(self, theorem: Theorem, proved: Callable[[Theorem], Code]) -> None:
        self._goal, self._facts, bounds, equations, nonzero, self._certificate = theorem.arguments
        self._proved = proved
        formulas = [self._goal, *(fact.conclusion for fact in self._facts)]
        sides = [side for formula in formulas for side in comparison(formula)[:2]]
        self._field = Field(sides, *([part.conclusion for part in parts] for parts in (bounds, equations, nonzero)))
        super().__init__(list(self._field.atoms))
        self.new_atom(ZERO)  # the field's spare variable
        self._values = {equation.conclusion.args[0]: equation for equation in equations}
        self._nonzero = {}
        for fact in nonzero:
            first, second, _ = comparison(fact.conclusion)
            self._nonzero[second if first is ZERO else first] = fact, fmpq(-1 if first is ZERO else 1)
        self._reasons: dict[int, Code] = {}
        self._steps: list[tuple[str, Sequence[Code]]] = []
        self._premises: list[Code] = []
        for bound in bounds:
            term, least = bound.conclusion.args
            name = f"{'Above' if bound.conclusion.op == '>' else 'From'}{int(least is ONE)}"
            self._add("Bound", [positive(self.atoms.index(term) + 1), call(name)], proved(bound))

    def _add(self, name: str, data: Sequence[Code], *premises: Code) -> None:
        self._steps.append((name, data))
        self._premises += premises

    def expression(self, term: Term) -> Code:
        if term in self._values:
            value, equation = self(self._values[term].conclusion.args[1]), self._proved(self._values[term])
        elif term.op == "add":
            value, equation = self.operation(term), call("refl", translated(term))
        elif term.op == "inverse":
            [divisor] = term.args
            facts = [self._nonzero[divisor]] if divisor in self._nonzero else []
            formulas, weights = [fact.conclusion for fact, _ in facts], [weight for _, weight in facts]
            is_nonzero = linear(make("not", equal(divisor, 0)), formulas, weights, [self._proved(f) for f, _ in facts])
            inverted, number = self(divisor), self.new_atom(term)
            self._add("Invert", [number, inverted], call("refl", translated(term)), is_nonzero)
            return call("Atom", number)
        else:
            return self.operation(term)
        number = self.new_atom(term)
        self._add("Define", [number, value, *_fraction(self._field(term))], equation)
        return call("Atom", number)

    def _gap(self, formula: Term) -> tuple[list[Code], Fraction]:
        larger, smaller, _ = comparison(formula)
        relation, gap = self.relation(formula), self._field.difference(larger, smaller)
        reasons = {factor: self._reasons[factor] for factor in gap.powers if factor in self._reasons}
        return [relation, *_fraction(gap), _sparse("after_plain", "reason", reasons)], gap

    def _learn(self, number: int, gap: Fraction, polynomial: fmpq_mpoly) -> None:
        """A strict inequality with one factor of unknown sign gives that factor's sign, as in Field.problem."""
        field = self._field
        unknown = [
            factor
            for factor, power in gap.powers.items()
            if (power > 0 or power % 2)
            and factor not in self._reasons
            and plain_sign(field.factors[factor], field.ranges) != ">"
        ]
        if len(unknown) == 1 and gap.powers[unknown[0]] % 2:
            self._reasons[unknown[0]] = call("Earlier", natural(number), constant(polynomial.leading_coefficient()))

    def proof(self) -> Code:
        problem = self._field.problem(self._goal, [fact.conclusion for fact in self._facts])
        for number, fact in enumerate(self._facts):
            data, gap = self._gap(fact.conclusion)
            self._add("Assume", data, self._proved(fact))
            if comparison(fact.conclusion)[2] == ">":
                self._learn(number, gap, problem.facts[number][0])
        steps = call("Conclude", *self._gap(self._goal)[0], _certificate(problem, self._certificate, len(self._facts)))
        for name, fields in reversed(self._steps):
            steps = call(name, *fields, steps)
        count = len(problem.ranges)
        data = [natural(count), listed("expr", [_written(factor) for factor in self._field.factors[count:]]), steps]
        return checked("polynomial_sound", "check_polynomial", data, self.atoms, *self._premises)


def polynomial(theorem: Theorem, proved: Callable[[Theorem], Code]) -> Code:
    return _Steps(theorem, proved).proof()
