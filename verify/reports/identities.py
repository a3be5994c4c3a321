"""Write out the identity by which the kernel saw that a polynomial has a sign."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, reduce
from itertools import count
from operator import mul

from flint import fmpq, fmpq_mpoly

from verify.errors import Rejected
from verify.kernel.expansion import comparison
from verify.kernel.fractions import Field
from verify.kernel.signs import Problem, plain_sign, read_polynomial, shifted
from verify.kernel.terms import ONE, ZERO, Term, as_term, subterms, variable
from verify.reports import signs
from verify.reports.derivations import Inference
from verify.reports.document import Block, Inline, Paragraph, counted, joined, phrase, say, series
from verify.reports.signs import Certificate
from verify.reports.tidying import Factors, TooLong, factored, factors_in, monomial, multiplied_out, of_factors
from verify.reports.typesetting import Typesetter
from verify.tactics.polynomials import product
from verify.tactics.signs.search import certify

_MOST_CUTS, _MOST_SEARCHED, _MOST_EQUATIONS = 12, 60, 6
_WIDEST_ATOM = 7  # letters; in a long identity, a wider one gets a name
_EVIDENTLY_POSITIVE = ("exp", "binomial", "elementary", "factorial")


def _capital(words: str) -> str:
    return words[0].upper() + words[1:]


def _named(source: Inline) -> Inline:
    """The end of a sentence about a fact: the fact itself, or words that lead to its display."""
    return [source, "."] if source else "the known relation"


def _is_multiple(first: fmpq_mpoly, second: fmpq_mpoly) -> bool:
    return first * second.leading_coefficient() == second * first.leading_coefficient()


def _is_positive_multiple(first: fmpq_mpoly, second: fmpq_mpoly) -> bool:
    return _is_multiple(first, second) and first.leading_coefficient() * second.leading_coefficient() > 0


class Identity:
    """The blocks for one use of the kernel's rule `polynomial`."""

    def __init__(self, theorem: Inference, setter: Typesetter) -> None:
        self.setter = setter
        goal, *premises, self.certificate = theorem.arguments
        self.facts, bounds, self.equations, nonzero = ([part.conclusion for part in parts] for parts in premises)
        sides = [side for formula in (goal, *self.facts) for side in comparison(formula)[:2]]
        self.field = Field(sides, bounds, self.equations, nonzero)
        self.problem = self.field.problem(goal, self.facts)
        self.atoms = [setter.tidied(atom) for atom in self.field.atoms]
        self.larger, self.smaller, self.kind = comparison(goal)
        self._known: dict[int, Term] = {}  # how each fact's polynomial is written
        self._taken = {name[0] for name in setter.names_in(goal, *theorem.hypotheses)}

    def _free(self, letters: str) -> str:
        return next(letter for letter in (*letters, "Lambda") if letter not in self._taken)

    def _places(self, factors: Factors) -> list[int]:
        """The atoms in the factors, but for an exponential that is a factor by itself."""
        return [
            n
            for n, atom in enumerate(self.atoms)
            if any(factor.degrees()[n] > 0 and (len(factor) > 1 or atom.op != "exp") for factor, _ in factors)
        ]

    def _lettered(self, places: Sequence[int]) -> list[Term]:
        """The atoms, with a letter for each of these that is a sum, an exponential or wide."""
        letters, numbers, atoms = (self._free("uvw"), self._free("zyZ")), (count(1), count(1)), list(self.atoms)
        for n in places:
            if atoms[n].op in ("add", "exp") or self.setter.width(atoms[n]) > _WIDEST_ATOM:
                kind = atoms[n].op == "exp"
                atoms[n] = variable(f"{letters[kind]}_{next(numbers[kind])}")
        return atoms

    def _bounds(self, places: Sequence[int], atoms: Sequence[Term]) -> list[Block]:
        """The letters for these atoms, and the bounds on them that a reader would not take for granted."""
        said: list[Inline] = []
        for n in places:
            original, span = list(self.field.atoms)[n], self.problem.ranges[n]
            steps = [] if atoms[n] is self.atoms[n] else [("==", self.atoms[n])]
            is_evident = span.least == 0 and span.strict and original.op in _EVIDENTLY_POSITIVE
            if span.least is not None and (steps or not is_evident):
                steps.append((">" if span.strict else ">=", as_term(span.least)))
            said += [self.setter.inline_chain(atoms[n], *steps)] if steps else []
        verb = "Here" if all(atoms[n] is self.atoms[n] for n in places) else "Write"
        return [say("{} {}.", verb, series(said)), *self.setter.where()] if said else []

    def _written(self, polynomial: fmpq_mpoly) -> Term:
        """A polynomial whose sign need not be read off, in the statement's own terms."""
        return self.setter.tidied(multiplied_out(polynomial, self.atoms))

    @cached_property
    def _names(self) -> list[tuple[fmpq_mpoly, fmpq, list[tuple[Term, int]]]]:
        """Polynomials that are a named sum in the facts times an exponential: each as a constant and powers."""
        found = []
        for node in (node for fact in self.facts for node in subterms(fact) if node.op == "add" and not node.loose):
            if (name := self.setter.tidied(node)).op == "defined":
                with suppress(Rejected):
                    constant, parts = factors_in(self.field, node)
                    sums = [(x, n) for x, n in parts if len(x) > 1]
                    others = [(self._written(x), -n) for x, n in parts if len(x) == 1]
                    if [n for _, n in sums] == [1] and constant > 0 and all(x.op == "exp" for x, _ in others):
                        found.append((sums[0][0], 1 / constant, [(name, 1), *others]))
        return found

    def _product(self, constant: fmpq, factors: Factors) -> Term:
        """The product in the statement's own terms. A factor that hides a name is written by it."""
        powers: list[tuple[Term, int]] = []
        for factor, n in factors:
            named = ((scale, parts) for polynomial, scale, parts in self._names if polynomial == factor)
            scale, parts = next(named, (fmpq(1), [(self._written(factor), 1)]))
            constant *= scale**n
            powers += [(base, m * n) for base, m in parts]
        return monomial(constant, powers)

    def _source(self, number: int) -> tuple[Inline, list[Block]]:
        """The words for a fact, and its display if they cannot hold it."""
        known = self.setter.tidied(self.facts[number])
        return (self.setter.inline(known), []) if self.setter.is_short(known, 0.7) else ("", self.setter.display(known))

    def _fact(self, number: int) -> list[Block]:
        """What a fact says as a polynomial, which gets a letter unless it is short."""
        (polynomial, kind), (source, shown) = self.problem.facts[number], self._source(number)
        self._known[number] = written = self._written(polynomial)
        if polynomial.total_degree() <= 1 and self.setter.is_short(written, 0.25):
            return [say("We know {}.", self.setter.inline_chain(written, (kind, ZERO)))]
        self._known[number] = letter = variable(f"{self._free('QKL')}_{len(self._known)}")
        opening = [say("We know"), *shown, say("With positive factors dropped, this says")]
        opening = opening if shown else [say("With positive factors dropped, {} says", source), *self.setter.where()]
        return opening + self.setter.chain(letter, ("==", written), (kind, ZERO))

    def _subdivided(self, problem: Problem, atoms: Sequence[Term], certificate: Certificate) -> list[Block]:
        cuts = sorted(set(signs.cuts(certificate, problem)))
        places = []
        for n in dict.fromkeys(n for n, _ in cuts):
            points = [self.setter.inline(as_term(point)) for m, point in cuts if m == n]
            where: Inline = series(points) if len(cuts) <= _MOST_CUTS else counted(len(points), "point")
            places.append(phrase("{} at {}", self.setter.inline(atoms[n]), where))
        outcome = "no coefficient is negative" if signs.is_plain(certificate) else "the certificate shows the sign"
        if problem.goal.is_zero():
            outcome = "on each piece the signs of the coefficients show that the known relations cannot all hold"
        words = (
            "Cut the range of {}. Map each piece onto the half-line from 0 by a fractional linear change of variable, "
            "and clear the denominator. Then {}."
        )
        return [say(words, joined(", and of ", places), outcome), *self.setter.where()]

    def _signed(self, problem: Problem, atoms: Sequence[Term], certificate: Certificate, name: Term) -> list[Block]:
        """Why the problem's polynomial, which is written as `name`, has its sign."""
        if "split" in certificate:
            written = multiplied_out(problem.goal, atoms)
            shown = self.setter.chain(name, *([] if name is written else [("==", written)])) if name is not ZERO else []
            return shown + self._subdivided(problem, atoms, certificate)
        moved = certificate.get("shift", [])
        problem, atoms = shifted(problem, moved), [atom + -1 if n in moved else atom for n, atom in enumerate(atoms)]
        if "factors" in certificate:
            return self._by_factors(problem, atoms, certificate, name)
        blocks: list[Block] = []
        if "times" in certificate:
            multiplier = read_polynomial(certificate["times"], problem)
            blocks.append(say("With a positive factor in front,"))
            name = product([factored(multiplier, atoms), name])
            problem = replace(problem, goal=problem.goal * multiplier)
        right = signs.decomposition(problem, atoms, certificate, self._known)
        blocks += self.setter.chain(name, ("==", right))
        is_mean = any(len(payers) > 1 for payers, _, _ in certificate.get("moves", []))
        ending = ", by the inequality of arithmetic and geometric means" if is_mean else ""
        ending += ", and one is positive" if problem.kind == ">" else ""
        return blocks if problem.kind == "==" else [*blocks, say(f"No summand on the right is negative{ending}.")]

    def _by_factors(self, problem: Problem, atoms: Sequence[Term], certificate: Certificate, name: Term) -> list[Block]:
        found, reasons = [], []
        for data, power, proof in certificate["factors"]:
            own = replace(problem, goal=read_polynomial(data, problem))
            written = self._written_fact(own, proof or {})
            found.append((multiplied_out(own.goal, atoms) if written is None else written, power))
            if proof and written is None and (power % 2 or problem.kind != ">="):
                reasons += [say("For one factor,"), *self._signed(own, atoms, proof, found[-1][0])]
        return [*self.setter.chain(name, ("==", monomial(fmpq(1), found))), *reasons, say("So no factor is negative.")]

    def _same_fact(self, problem: Problem, certificate: Certificate) -> int | None:
        """The fact of which the problem's polynomial is a multiple, if the certificate cites only that one."""
        used = signs.facts_used(certificate)
        is_single = len(used) == 1 and not problem.goal.is_zero()
        return used[0] if is_single and _is_multiple(problem.goal, problem.facts[used[0]][0]) else None

    def _written_fact(self, problem: Problem, certificate: Certificate) -> Term | None:
        if (number := self._same_fact(problem, certificate)) is None:
            return None
        ratio = problem.goal.leading_coefficient() / problem.facts[number][0].leading_coefficient()
        return product([as_term(ratio), self._known[number]])

    def _summary(self) -> list[Block]:
        goal, certificate = self.problem.goal, self.certificate
        places = [n for n, degree in enumerate(goal.degrees()) if degree > 0]
        extent = f"degree {goal.total_degree()} in {counted(len(places), 'unknown')}, with {counted(len(goal), 'term')}"
        blocks: list[Block] = [say(f"Up to positive factors, the difference of the sides is a polynomial of {extent}.")]
        blocks += self._bounds(places, self.atoms)
        if "split" in certificate:
            return blocks + self._subdivided(self.problem, self.atoms, certificate)
        used = signs.in_words(certificate)
        ending = "Nothing is left." if self.kind == "==" else "No negative term is left."
        return [*blocks, say("The certificate {}. {}", series(used), ending) if used else say("No term is negative.")]

    def _same_sides(self, opening: str) -> list[Block]:
        """An identity. Of the values put in, a reader can supply those of exponentials and logarithms."""
        values = [self.setter.tidied(x) for x in self.equations if x.args[0].op in ("binomial", "elementary")]
        values = [x for x in values if self.setter.is_short(x, 0.5)][:_MOST_EQUATIONS]
        laws = [name for name in ("exp", "log") if any(x.args[0].op == name for x in self.equations)]
        reasons: list[Inline] = [["the laws of ", series(laws)]] if laws else []
        reasons += map(self.setter.inline, values)
        because = [", by ", series(reasons)] if reasons else ""
        return [Paragraph([_capital(f"{opening}the two sides multiply out to the same"), because, "."])]

    def _core(self, hard: Factors, constant: fmpq) -> tuple[Problem, Certificate] | None:
        """The product of the factors whose sign is not plain, with a certificate for it that the kernel has passed."""
        if not hard or any(power != 1 for _, power in hard):
            return None
        whole = reduce(mul, (factor for factor, _ in hard)) * (1 if constant > 0 else -1)
        if _is_multiple(whole, self.problem.goal):
            return self.problem, self.certificate
        for data, _, proof in () if "shift" in self.certificate else self.certificate.get("factors", ()):
            factor = read_polynomial(data, self.problem)
            if proof is not None and _is_positive_multiple(factor, whole):
                return replace(self.problem, goal=factor), proof
        problem = replace(self.problem, goal=whole)
        # Only the quick search is free of time limits and floating point, on which a page must not depend.
        certificate = certify(problem, is_quick=True) if len(whole) <= _MOST_SEARCHED else None
        return None if certificate is None else (problem, certificate)

    def _is_known(self, factor: fmpq_mpoly) -> bool:
        """Whether a fact says that this factor is positive."""
        return any(kind == ">" and _is_positive_multiple(fact, factor) for fact, kind in self.problem.facts)

    def _signs_of(self, factors: Factors) -> list[Block]:
        """What gives plain factors their signs. A square needs nothing, unless it must be positive."""
        odd = [(factor, power) for factor, power in factors if power % 2 or self.kind != ">="]
        signed = [self._written(factor) > 0 for factor, _ in odd if self._is_known(factor)]
        known: list[Inline] = [self.setter.inline(sign) for sign in signed if self.setter.is_short(sign, 0.5)]
        if len(known) < len(signed):
            known.append("the signs of the long factors from above")
        others = [pair for pair in odd if not self._is_known(pair[0])]
        bounds = self._bounds(self._places(others), self.atoms)
        return [say("We know {}.", series(known)), *bounds] if known else bounds

    def _is_positive(self, factor: fmpq_mpoly) -> bool:
        return plain_sign(factor, self.problem.ranges) == ">" or self._is_known(factor)

    def _is_plain(self, factor: fmpq_mpoly, power: int) -> bool:
        """Whether a reader sees at once that this power has the sign that the goal needs."""
        is_not_negative = power % 2 == 0 or plain_sign(factor, self.problem.ranges) is not None
        return self._is_positive(factor) or (self.kind == ">=" and is_not_negative)

    def _of_polynomial(self, problem: Problem, certificate: Certificate, name: Term) -> list[Block]:
        """The sign of the polynomial that has just been given a name."""
        if (number := self._same_fact(problem, certificate)) is not None:
            source, shown = self._source(number)
            equation = self.setter.chain(name, ("==", self._written(problem.goal)), (problem.kind, ZERO))
            return [*equation, say("Up to a positive factor, this is {}", _named(source)), *shown]
        used, places = signs.facts_used(certificate), self._places([(problem.goal, 1)])
        places = sorted({*places, *self._places([(problem.facts[n][0], 1) for n in used])})
        is_long = not used and not self.setter.is_short(multiplied_out(problem.goal, self.atoms), 0.6)
        atoms = self._lettered(places) if is_long else self.atoms
        blocks = self._bounds(places, atoms) + [block for n in used for block in self._fact(n)]
        return blocks + self._signed(problem, atoms, certificate, name)

    def _as_multiple(self, opening: str) -> list[Block]:
        """The goal's gap as a plain multiple of the gap of the one fact that it takes, if it is one."""
        if len(used := signs.facts_used(self.certificate)) != 1:
            return []
        larger, smaller, kind = comparison(self.facts[used[0]])
        if not self.field(larger - smaller).constant or "!=" in (kind, self.kind):
            return []
        constant, found = factors_in(self.field, self.larger - self.smaller, larger - smaller)
        others = [(x, n) for x, n in found if not self._is_positive(x)]
        if not all(n > 0 and self._is_plain(x, n) for x, n in others) or (constant < 0 and kind != "=="):
            return []
        ratio = self.setter.tidied(self._product(constant, found))
        (source, shown), words = self._source(used[0]), _capital(f"{opening}the goal is a rearrangement of {{}}")
        if ratio is ONE:
            return [say(words, _named(source)), *shown]
        blocks = [say(f"{words} multiplied by", source or "a known relation"), *self.setter.display(ratio)]
        if kind != "==":
            blocks.append(say("This factor is {}.", "not negative" if others else "positive"))
        if shown:
            blocks += [say("That relation is"), *shown]
        return blocks + self._signs_of(others)

    def _whole(self, opening: str) -> list[Block]:
        constant, found = factors_in(self.field, self.larger - self.smaller)
        if not constant and self.kind in (">", "!="):
            return [*self._of_polynomial(self.problem, self.certificate, ZERO), say("That is a contradiction.")]
        if not constant:
            return self._same_sides(opening if "derivative" in opening else "")
        if multiple := self._as_multiple(opening):
            return multiple
        subject = "the larger side less the smaller" if self.kind in (">", ">=") else "the difference of the sides"
        subject = "the expression" if self.smaller is ZERO and "factor" not in opening else subject
        blocks: list[Block] = [say(_capital(f"{opening}{subject} is"))]
        plain, hard = ([pair for pair in found if self._is_plain(*pair) == wanted] for wanted in (True, False))
        if not any(self.certificate.values()) or (not hard and constant > 0 and self.kind != "=="):
            written = of_factors(constant, found, self.atoms)
            named = self.setter.tidied(written)
            if not opening and named.op == "defined" and self.smaller is ZERO:
                ending = say("So the sign can be read off from the definition of {}.", self.setter.inline(named))
                return [*self._signs_of(found), ending]
            blocks += self.setter.display(written)
            return [*blocks, *self._signs_of(found), say("So the sign can be read off.")]
        name = variable(self._free("PRG"))
        if (core := self._core(hard, constant)) is None:
            blocks += self.setter.display(monomial(constant, ((self._written(x), n) for x, n in found)))
            blocks.append(say("Call it {} once its positive factors are dropped.", self.setter.inline(name)))
            return blocks + self._of_polynomial(self.problem, self.certificate, name)
        scale = reduce(mul, (x.leading_coefficient() for x, _ in hard), constant) / core[0].goal.leading_coefficient()
        if not plain and scale == 1:
            naming = say(_capital(f"{opening}call {subject} {{}}."), self.setter.inline(name))
            return [naming, *self._of_polynomial(*core, name)]
        blocks += self.setter.display(monomial(scale, [*((self._written(x), n) for x, n in plain), (name, 1)]))
        blocks.append(say("The factor {} is written out below.", self.setter.inline(name)))
        blocks += self._signs_of(plain)
        blocks.append(say("So it remains to see the sign of {}.", self.setter.inline(name)))
        return blocks + self._of_polynomial(*core, name)

    def in_factors(self) -> Term | None:
        """The goal's gap as a product, if it has several factors."""
        with suppress(TooLong):
            constant, found = factors_in(self.field, self.larger - self.smaller)
            if len(found) > 1:
                return monomial(constant, ((self._written(factor), n) for factor, n in found))
        return None

    def blocks(self, opening: str = "") -> list[Block]:
        """`opening` starts the first sentence, and says what has been done to the goal."""
        state = self.setter.saved()
        try:
            return self._whole(opening)
        except TooLong:
            self.setter.restore(state)
            return self._summary()
