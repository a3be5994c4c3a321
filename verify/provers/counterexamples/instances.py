"""A proposition written out at given values of the integers that fix its shape, such as the length of a sum."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice

from flint import fmpq

from verify.kernel.expansion import combination
from verify.kernel.terms import ONE, REAL, Term, as_term, make
from verify.language.propositions import Proposition, by_name
from verify.numeric import circuits
from verify.numeric.bounds import Form, LinearBounds, is_linear, linear_form, solved_for
from verify.numeric.circuits import Gate, connect, parts_of
from verify.numeric.unrolling import CannotUnroll, Unroller, shaping_integers
from verify.provers.counterexamples.points import Values, family_and_indices, in_order

Integers = tuple[tuple[Term, int], ...]
Known = tuple[tuple[Term, Term], ...]

_MOST_CHOICES = 2_000  # of the other integers at one size


@lru_cache(maxsize=256)
def _unroller(known: Known) -> Unroller:
    """Statements about one model share most of their sums, so they share the work of unrolling them."""
    return Unroller(dict(known))


@lru_cache(maxsize=256)
def _eliminated(equations: tuple[Gate, ...], parameters: tuple[Term, ...]) -> Known:
    """Real unknowns that linear equations give in terms of the others. A theory's parameters are the last resort."""
    solved: dict[Term, Form] = {}

    def without_solved(form: Form) -> Form:
        return combination(*[(c, solved.get(x, {x: fmpq(1)})) for x, c in form.items()])

    for equation in equations:
        form = without_solved(linear_form(equation) or {})
        if reals := [x for x in form if not x.is_integer]:
            last = max(reals, key=lambda x: (family_and_indices(x)[0] not in parameters, in_order(x)))
            solved[last] = solved_for(last, form)
            solved = {x: without_solved(value) if last in value else value for x, value in solved.items()}
    return tuple((x, make("add", *[y * c for y, c in value.items()], ONE * 0)) for x, value in solved.items())


class Instance:
    """The hypotheses, domain and conclusion as circuits in the `unknowns`.

    If `eliminate` is true, an unknown that a linear equation defines is replaced by its value, and is no unknown.
    """

    def __init__(self, proposition: Proposition, integers: Integers, eliminate: bool = True) -> None:
        self.proposition, self.theory = proposition, proposition.theory
        self.integers = {x: fmpq(n) for x, n in integers}
        known = tuple((x, as_term(n)) for x, n in integers)
        self.unroll = _unroller(known)
        self.hypotheses = self._conjunction(proposition.hypotheses)
        equations = tuple(part for part in parts_of("and", self.hypotheses) if part.op == "==" and is_linear(part))
        self._dependent = _eliminated(equations, self.theory.parameters) if eliminate else ()
        if self._dependent:
            self.unroll = _unroller(known + self._dependent)
            self.hypotheses = self._conjunction(proposition.hypotheses)
        is_empty = self.hypotheses is circuits.FALSE
        self.domain = circuits.TRUE if is_empty else self._conjunction(proposition.domain)
        self.conclusion = (
            circuits.TRUE if is_empty or self.domain is circuits.FALSE else self.unroll(proposition.conclusion)
        )

    def _conjunction(self, formulas: Iterable[Term]) -> Gate:
        return connect("and", map(self.unroll, formulas))

    @cached_property
    def inputs(self) -> frozenset[Term]:
        return self.hypotheses.inputs | self.domain.inputs | self.conclusion.inputs

    @cached_property
    def is_implicit(self) -> bool:
        """Whether a term is defined implicitly, so that only the theory can compute it."""
        return any(x.op == "defined" for x in self.inputs)

    @cached_property
    def unknowns(self) -> frozenset[Term]:
        found = {x for x in self.inputs if x.op != "defined"}
        for x in (*(x for x in self.proposition.variables if x.sort == REAL), *(x for x, _ in self._dependent)):
            found |= getattr(self.unroll(x), "inputs", set())
        return frozenset(found)

    def completed(self, values: Values) -> Values:
        """The values of the unknowns, together with those of the integers and of what was eliminated."""
        own = {x: values[x] for x in self.unknowns}
        return self.integers | own | {x: circuits.substituted(self.unroll(x), own) for x, _ in self._dependent}


def opposite(proposition: Proposition) -> Proposition:
    """The proposition with its own failure among the hypotheses, so that a sampler aims at its counterexamples."""
    return proposition.assuming_defined().assuming(make("not", proposition.conclusion))


instance = lru_cache(maxsize=512)(Instance)


class Shapes:
    """The values that the hypotheses allow the shaping integers. The first of them is the size, if there is one."""

    def __init__(self, proposition: Proposition) -> None:
        size = proposition.size
        found = shaping_integers(proposition.formula) | ({size} if size is not None else set())
        self.variables = sorted(found, key=lambda x: (x is not size, by_name(x)))
        known: list[Gate] = []
        for hypothesis in proposition.hypotheses if found else ():
            if not shaping_integers(hypothesis):
                with suppress(CannotUnroll):
                    known += filter(is_linear, parts_of("and", _unroller(())(hypothesis)))
        others = sorted({x for part in known for x in part.inputs} - found, key=in_order)
        self._bounds = LinearBounds(known, [*self.variables, *others])

    def _window(self, x: Term, earlier: Mapping[Term, fmpq], width: int) -> range:
        """So many allowed values at most: from the least, or around 0 if there is no least."""
        allowed = self._bounds.range(x, earlier)
        if allowed is None:
            return range(0)
        high = None if allowed.high is None else int(allowed.high.p)
        low = int(allowed.low.p) if allowed.low is not None else -1 if high is None else min(-1, high - width + 1)
        return range(low, low + width if high is None else min(low + width, high + 1))

    def sizes(self, count: int) -> range:
        """The first so many values of the first integer. Without one there is a single size, which means nothing."""
        return self._window(self.variables[0], {}, count) if self.variables else range(1)

    def at(self, size: int) -> list[Integers]:
        """The choices with this size, in which each other integer takes a few more values than the size."""

        def extended(chosen: dict[Term, fmpq]) -> Iterator[Integers]:
            if len(chosen) >= len(self.variables):
                yield tuple((x, int(n.p)) for x, n in chosen.items())
                return
            x = self.variables[len(chosen)]
            for n in self._window(x, chosen, abs(size) + 3):
                yield from extended(chosen | {x: fmpq(n)})

        return list(islice(extended(dict.fromkeys(self.variables[:1], fmpq(size))), _MOST_CHOICES))

    def of(self, values: Values) -> Integers:
        """The integers at a point."""
        if any(type(values.get(x)) is not fmpq or values[x].q != 1 for x in self.variables):
            raise CannotUnroll(f"each of {', '.join(x.data[0] for x in self.variables)} needs a whole value")
        return tuple((x, int(values[x].p)) for x in self.variables)


shapes = lru_cache(maxsize=512)(Shapes)
