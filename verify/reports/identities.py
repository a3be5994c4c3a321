"""Write out the identity by which the kernel saw that a polynomial has a sign."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from flint import fmpq, fmpq_mpoly

from verify.errors import Rejected
from verify.kernel.expansion import comparison
from verify.kernel.fractions import Field
from verify.kernel.rules import Theorem
from verify.kernel.signs import Problem, each_term, shifted
from verify.kernel.terms import ONE, ZERO, Term, as_term, make, rational
from verify.reports.document import Block, Inline, Paragraph, counted, joined, phrase, say, series
from verify.reports.typesetting import Typesetter
from verify.reports.widths import size
from verify.tactics.polynomials import atoms_of_fractions, product, raised, total

Certificate = Mapping[str, Any]
_MOST_TERMS, _MOST_SQUARES, _MOST_CUTS, _MOST_BITS = 40, 12, 12, 80
_SIGNS = {">": "positive", ">=": "not negative", "==": "zero"}


class _TooLong(Exception):
    """A polynomial has too many terms, or too long coefficients, to be of use on a page."""


def _expanded(polynomial: fmpq_mpoly, atoms: Sequence[Term]) -> Term:
    """With the positive terms first."""
    if len(polynomial) > _MOST_TERMS or any(c.height_bits() > _MOST_BITS for c in polynomial.coeffs()):
        raise _TooLong
    return total(
        product([as_term(c), *(raised(atom, int(n)) for atom, n in zip(atoms, powers, strict=False) if n)])
        for powers, c in sorted(each_term(polynomial), key=lambda term: term[1] < 0)
    )


def _factors(polynomial: fmpq_mpoly) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
    """Factored where that shortens it. Each factor has whole coefficients, and no more negative ones than positive."""
    if len(polynomial) > 20 * _MOST_TERMS or polynomial.total_degree() > 200:
        raise _TooLong
    constant, found = polynomial.factor()
    if sum(len(factor) for factor, _ in found if len(factor) > 1) > len(polynomial):
        content = polynomial.term_content()
        constant, found = fmpq(1), [(content, 1), (polynomial / content, 1)]
    factors = []
    for factor, power in sorted(found, key=lambda pair: (len(pair[0]), str(pair[0]))):
        balance = sum(1 if c > 0 else -1 for c in factor.coeffs())
        if balance < 0 or (balance == 0 and power % 2 and constant < 0):
            factor, constant = -factor, constant * (-1) ** power
        factors.append((factor, int(power)))
    return constant, factors


def _factored(polynomial: fmpq_mpoly, atoms: Sequence[Term]) -> Term:
    constant, factors = _factors(polynomial)
    return product([as_term(constant), *(raised(_expanded(factor, atoms), n) for factor, n in factors)])


def _as_product(field: Field, term: Term) -> Term:
    fraction, atoms = field(term), list(field.atoms)
    constant, parts = fraction.constant, []
    for number, power in fraction.powers.items():
        own, factors = _factors(field.factors[number])
        constant *= own**power
        parts += [(len(factor), raised(_expanded(factor, atoms), n * power)) for factor, n in factors]
    return product([as_term(constant), *(part for _, part in sorted(parts, key=lambda part: part[0]))])


def _read(data: Any, problem: Problem) -> fmpq_mpoly:
    """A polynomial as a certificate writes it."""
    places = range(len(problem.ranges))
    terms = {tuple(powers.get(str(n), powers.get(n, 0)) for n in places): rational(c) for c, powers in data}
    return problem.goal.context().from_dict(terms)


def _cuts(certificate: Certificate, problem: Problem) -> Iterator[tuple[int, fmpq]]:
    """Each variable that is cut, and where. The certificate gives a point in the coordinates of its piece."""

    def inside(proof: Certificate, back: Mapping[int, Callable[[fmpq], fmpq]]) -> Iterator[tuple[int, fmpq]]:
        if proof and "split" in proof:
            n, point = proof["split"][0], rational(proof["split"][1])
            least, outer = 0 if n in back else problem.ranges[n].least, back.get(n, fmpq)
            yield n, outer(point)
            below = (lambda x: outer(point - x)) if least is None else (lambda x: outer((least + point * x) / (1 + x)))
            yield from inside(proof["split"][2], {**back, n: below})
            yield from inside(proof["split"][3], {**back, n: lambda x: outer(point + x)})

    return inside(certificate, {})


def _is_plain(certificate: Certificate | None) -> bool:
    """Whether each piece of the certificate only looks at the signs of coefficients."""
    if certificate and "split" in certificate:
        return all(map(_is_plain, certificate["split"][2:]))
    return not certificate or certificate.keys() <= {"shift"}


class Identity:
    """The blocks for one use of the kernel's rule `polynomial`."""

    def __init__(self, theorem: Theorem, setter: Typesetter) -> None:
        self.setter = setter
        goal, *premises, self.certificate = theorem.arguments
        self.facts, self.bounds, equations, nonzero = ([part.conclusion for part in parts] for parts in premises)
        sides = [side for formula in (goal, *self.facts) for side in comparison(formula)[:2]]
        self.field = Field(sides, self.bounds, equations, nonzero)
        self.problem, self.atoms = self.field.problem(goal, self.facts), list(self.field.atoms)
        self.larger, self.smaller, self.kind = comparison(goal)

    def _gap(self) -> tuple[Term, bool]:
        """The larger side less the smaller, as a product; and whether it is the problem's polynomial itself."""
        gap = self.field(self.larger - self.smaller)
        is_whole = min(gap.powers.values(), default=0) >= 0
        is_same = is_whole and self.field.polynomial(gap.constant, gap.powers) == self.problem.goal
        return _as_product(self.field, self.larger - self.smaller), is_same

    def _ranges(self) -> list[Block]:
        """The bounds that a reader would not take for granted."""
        degrees = dict(zip(self.atoms, self.problem.goal.degrees(), strict=False))
        telling = [
            bound
            for bound in self.bounds
            if (self.facts or degrees[bound.args[0]] > 0 or len(self.bounds) < 5)
            and (bound.args[1] is ONE or bound.args[0].op not in ("exp", "binomial", "elementary"))
        ]
        return [say("Here {}.", self.setter.conditions(telling)), *self.setter.where()] if telling else []

    def _subdivided(self, problem: Problem, atoms: Sequence[Term], certificate: Certificate) -> list[Block]:
        cuts = sorted(set(_cuts(certificate, problem)))
        places = []
        for n in dict.fromkeys(n for n, _ in cuts):
            points = [self.setter.inline(as_term(point)) for m, point in cuts if m == n]
            where: Inline = series(points) if len(cuts) <= _MOST_CUTS else counted(len(points), "point")
            places.append(phrase("{} at {}", self.setter.inline(atoms[n]), where))
        outcome = "no coefficient is negative" if _is_plain(certificate) else "the certificate shows the sign"
        words = (
            "Cut the range of {}. Map each piece onto the half-line from 0 by a fractional linear change of variable, "
            "and clear the denominator. Then {}."
        )
        return [say(words, joined(", and of ", places), outcome), *self.setter.where()]

    def _by_factors(self, problem: Problem, atoms: Sequence[Term], certificate: Certificate) -> list[Block]:
        blocks: list[Block] = []
        for data, power, proof in certificate["factors"]:
            if proof and (power % 2 or problem.kind != ">="):
                part = replace(problem, goal=_read(data, problem))
                blocks += self._signed(part, atoms, proof, f"This factor is {_SIGNS[problem.kind]}")
        factors = [raised(_expanded(_read(data, problem), atoms), n) for data, n, _ in certificate["factors"]]
        return [say("Factor it as"), *self.setter.display(product(factors)), *blocks]

    def _subtracted(
        self, problem: Problem, atoms: Sequence[Term], terms: Sequence[Any]
    ) -> tuple[list[Term], fmpq_mpoly]:
        """The certificate's multiples of facts and squares, and their sum."""
        if len(terms) > _MOST_SQUARES:
            raise _TooLong
        parts, whole = [], problem.goal * 0
        for data, numbers, root in terms:
            multiplier, square = _read(data, problem), _read(root, problem)
            facts = [problem.facts[n][0] for n in numbers]
            squared = ONE if square.is_one() else _factored(square, atoms) ** 2
            parts.append(product([_factored(multiplier, atoms), *(_expanded(fact, atoms) for fact in facts), squared]))
            for factor in (square, square, *facts):
                multiplier *= factor
            whole += multiplier
        return parts, whole

    def _moved(self, rest: fmpq_mpoly, atoms: Sequence[Term], moves: Sequence[Any]) -> tuple[list[Term], fmpq_mpoly]:
        """For each move, the mean of the larger monomials less the smaller one; and what is left."""
        monomials, parts = [rest.context().term(1, powers) for powers, _ in each_term(rest)], []
        if len(moves) > _MOST_SQUARES:
            raise _TooLong
        for payers, target, amount in moves:
            excess = sum(monomials[n] for n in payers) - len(payers) * monomials[target]
            share, content = rational(amount) / len(payers), excess.term_content()
            parts.append(product([as_term(share), _expanded(content, atoms), _expanded(excess / content, atoms)]))
            rest -= share * excess
        return parts, rest

    def _reasons(self, problem: Problem, atoms: Sequence[Term], certificate: Certificate) -> list[Block]:
        blocks: list[Block] = []
        for n in sorted({n for _, numbers, _ in certificate.get("terms", []) for n in numbers}):
            polynomial, kind = problem.facts[n]
            cleared = make(kind, _expanded(polynomial, atoms), 0)
            opening = "What is known above says, once positive factors are dropped, that" if not blocks else "and"
            blocks += [say(opening), *self.setter.display(cleared)]
        reasons = []
        if any(len(payers) > 1 for payers, _, _ in certificate.get("moves", [])):
            reasons.append("by the inequality of arithmetic and geometric means")
        if problem.kind != "==":
            blocks.append(say("So no summand on the right is negative{}.", "".join(f", {x}" for x in reasons)))
        return blocks

    def _signed(self, problem: Problem, atoms: Sequence[Term], certificate: Certificate, opening: str) -> list[Block]:
        """Why the problem's polynomial has its sign."""
        shown, moved = _factored(problem.goal, atoms), certificate.get("shift", [])
        problem = shifted(problem, moved)
        atoms = [atom + -1 if n in moved else atom for n, atom in enumerate(atoms)]
        if certificate.keys() & {"split", "factors"}:
            method = self._subdivided if "split" in certificate else self._by_factors
            return [say(f"{opening}:"), *self.setter.display(shown), *method(problem, atoms, certificate)]
        rest = problem.goal
        if "times" in certificate:
            multiplier = _read(certificate["times"], problem)
            shown, rest = product([_factored(multiplier, atoms), shown]), rest * multiplier
            opening += ", here with a positive factor in front"
        terms, subtracted = self._subtracted(problem, atoms, certificate.get("terms", []))
        means, rest = self._moved(rest - subtracted, atoms, certificate.get("moves", []))
        right = total([*terms, *means, _expanded(rest, atoms)])
        return [say(f"{opening}:"), *self.setter.chain(shown, ("==", right)), *self._reasons(problem, atoms, certificate)]

    def _summary(self) -> list[Block]:
        goal, certificate = self.problem.goal, self.certificate
        variables = sum(degree > 0 for degree in goal.degrees())
        extent = f"a polynomial of degree {goal.total_degree()} in {counted(variables, 'unknown')}"
        blocks: list[Block] = [say(f"With positive factors dropped, this is {extent}, with {counted(len(goal), 'term')}.")]
        if "split" in certificate and not certificate.get("shift"):
            return blocks + self._subdivided(self.problem, self.atoms, certificate)
        means = {
            "shift": "writes each unknown that is at least 1 as 1 plus a new one",
            "split": "cuts the ranges into pieces",
            "factors": "takes it factor by factor",
            "times": "multiplies it by a positive polynomial",
            "terms": f"takes away {counted(len(certificate.get('terms', [])), 'product')} of squares and known facts",
            "moves": "bounds negative terms by means of positive ones",
        }
        used = [words for key, words in means.items() if certificate.get(key)]
        ending = "Nothing is left." if self.kind == "==" else "No negative term is left."
        words = phrase("The certificate {}. {}", series(used), ending) if used else "None of them is negative."
        return [*blocks, Paragraph(words), *self._ranges()]

    def _whole(self) -> list[Block]:
        gap, is_same = self._gap()
        subject = "The larger side less the smaller" if self.kind in (">", ">=") else "The difference of the sides"
        if gap is ZERO:
            return [say("The two sides are the same once they are multiplied out over a common denominator.")]
        if not any(self.certificate.values()):
            blocks = [say(f"{subject} is"), *self.setter.display(gap)]
            return [*blocks, *self._ranges(), say("So each factor has a sign that can be read off.")]
        if is_same:
            return [*self._signed(self.problem, self.atoms, self.certificate, f"{subject} is"), *self._ranges()]
        opening = "Without the factors whose sign is plain, this is"
        rest = self._signed(self.problem, self.atoms, self.certificate, opening)
        return [say(f"{subject} is"), *self.setter.display(gap), *rest, *self._ranges()]

    def blocks(self) -> list[Block]:
        state = self.setter.saved()
        try:
            return self._whole()
        except _TooLong:
            self.setter.restore(state)
            return self._summary()


def factored(term: Term) -> Term:
    """The term as a product, if that is shorter. It has the same value wherever the term's denominators are not 0."""
    divisors = [atom.args[0] for atom in atoms_of_fractions(term) if atom.op == "inverse"]
    with suppress(_TooLong, Rejected):
        field = Field([term], [], [], [make("not", make("==", divisor, 0)) for divisor in divisors])
        return min(term, _as_product(field, term), key=size)
    return term
