"""Fold a paper's named notation back into terms that spell it out.

The arguments of a name are guessed. The name is then used only if its formula at those arguments is the subterm, up to
multiplying out polynomials. So a page shows what was checked.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from flint import fmpq

from verify.kernel.expansion import Polynomial, combination, expanded
from verify.kernel.terms import ONE, REAL, Definition, Term, as_term, fresh, replaced, variable
from verify.reports.tidying import with_arguments
from verify.reports.widths import size
from verify.tactics.polynomials import (
    RING_OPERATIONS,
    as_sum,
    atoms_of_fractions,
    canonical,
    order,
    product,
    raised,
    total,
)

Values = dict[Term, Term]
_ARITHMETIC = ("add", "mul", "power", "inverse")
_MOST_GUESSES, _MOST_NODES = 12, 20_000


@lru_cache(maxsize=1 << 16)
def _with_normal_atoms(term: Term) -> Term:
    args = tuple(map(_with_normal_atoms if term.op in RING_OPERATIONS else normal, term.args))
    return term if args == term.args else Term(term.op, args, term.data)


def normal(term: Term) -> Term:
    """The term with the polynomials in it multiplied out, at every depth."""
    return canonical(_with_normal_atoms(term)) if term.op in _ARITHMETIC else _with_normal_atoms(term)


def _polynomial(term: Term) -> Polynomial:
    """That of the normal term, which need not be built for it."""
    return expanded(_with_normal_atoms(term))


def _solved(pattern: Term, term: Term, unknowns: frozenset[Term]) -> Values:
    """Values for unknowns that are factors of the pattern's terms, as x and y are in a·x + y + 1."""
    own, rest, values = expanded(pattern), expanded(term), {}
    rest = combination((1, rest), (-1, {m: c for m, c in own.items() if not any(x in unknowns for x, _ in m)}))
    for monomial in sorted(own, key=lambda m: (-len(m), order(m))):
        found = [pair for pair in monomial if pair[0] in unknowns]
        if len(found) == 1 and found[0][1] == 1 and found[0][0] not in values:
            cofactor = monomial - {found[0]}
            multiples = {m: c for m, c in rest.items() if cofactor <= m}
            values[found[0][0]] = as_sum({m - cofactor: c / own[monomial] for m, c in multiples.items()})
            rest = combination((1, rest), (-1, multiples))
    return values


@lru_cache(maxsize=1 << 12)
def _atoms(term: Term) -> list[Term]:
    return [atom for atom in atoms_of_fractions(term) if atom.args and atom.op != "inverse"]


@lru_cache(maxsize=1 << 12)
def _put_in(pattern: Term, *values: tuple[Term, Term]) -> Term:
    return replaced(pattern, dict(values))


@lru_cache(maxsize=1 << 12)
def _guesses_in_atom(pattern: Term, atom: Term, unknowns: frozenset[Term]) -> list[Values]:
    if (pattern.op, pattern.data, len(pattern.args)) != (atom.op, atom.data, len(atom.args)):
        return []
    return list(islice(_guesses(list(zip(pattern.args, atom.args, strict=True)), unknowns, {}), _MOST_GUESSES))


def _guesses(pairs: list[tuple[Term, Term]], unknowns: frozenset[Term], values: Values) -> Iterator[Values]:
    """Values that may turn each pattern into its term. The atoms of the terms are normal."""
    if values.keys() >= unknowns or not pairs:
        yield from [values] if values.keys() >= unknowns else []
        return
    (pattern, term), *others = pairs
    pattern, left = normal(_put_in(pattern, *values.items())), unknowns.difference(values)
    if left.isdisjoint(pattern.variables):
        yield from _guesses(others, unknowns, values)
    elif pattern.op == "function":
        x = fresh(REAL, *(part for pair in pairs for part in pair))
        for guess in _guesses([(normal(pattern(x)), normal(term(x))), *others], unknowns, values):
            if all(x not in value.variables for value in guess.values()):
                yield guess
    elif open_atoms := [atom for atom in _atoms(pattern) if not left.isdisjoint(atom.variables)]:
        for other in _atoms(term):
            for guess in _guesses_in_atom(open_atoms[0], other, left & open_atoms[0].variables):
                yield from _guesses(pairs, unknowns, values | guess)
    elif pattern.sort == REAL:
        yield from _guesses(others, unknowns, values | _solved(pattern, term, left))


def _operands(term: Term, op: str) -> Iterator[tuple[Term, int]]:
    """The terms of a sum, or the factors of a product with their exponents."""
    if term.op == op:
        for arg in term.args:
            yield from _operands(arg, op)
    elif op == "mul" and term.op in ("power", "inverse"):
        exponent = -1 if term.op == "inverse" else term.data
        yield from ((base, n * exponent) for base, n in _operands(term.args[0], op))
    else:
        yield term, 1


@lru_cache(maxsize=1 << 12)
def _weights(term: Term, op: str) -> list[tuple[object, fmpq, Term]]:
    """For each operand: what it is a multiple or a power of, by how much, and the operand itself."""
    found: list[tuple[object, fmpq, Term]] = []
    for operand, exponent in _operands(term, op):
        if op == "mul":
            found.append((normal(operand), fmpq(exponent), raised(operand, exponent)))
        elif polynomial := _polynomial(operand):
            leading = polynomial[min(polynomial, key=order)]
            is_monomial = len(polynomial) == 1
            key = next(iter(polynomial)) if is_monomial else as_sum(combination((1 / leading, polynomial)))
            found.append((key, leading, operand))
    return found


def _taken_out(node: Term, formula: Term, name: Term) -> Term | None:
    """The node with the name for the formula, which may be only some of its terms or factors."""
    if _polynomial(node) == _polynomial(formula):
        return name
    if node.op not in ("add", "mul"):
        return None
    have, wanted = _weights(node, node.op), {key: weight for key, weight, _ in _weights(formula, node.op)}
    taken = [(key, weight) for key, weight, _ in have if key in wanted]
    ratios = {weight / wanted[key] for key, weight in taken}
    is_whole = len(taken) == len(dict(taken)) == len(wanted) == len(_weights(formula, node.op))
    if len(wanted) < 2 or not is_whole or len(ratios) != 1:
        return None
    ratio, rest = ratios.pop(), [operand for key, _, operand in have if key not in wanted]
    if node.op == "add":
        return total([name if ratio == ONE.data else as_term(ratio) * name, *rest])
    return product([*rest, raised(name, int(ratio.p))]) if ratio.q == 1 else None


@lru_cache(maxsize=1 << 16)
def _listed_heads(term: Term) -> tuple[str, ...]:
    if term.op in _ARITHMETIC:
        return tuple(head for arg in term.args for head in _listed_heads(arg))
    if term.op == "defined":
        return (term.data.name,)
    return (term.op,) if term.args else ()


@lru_cache(maxsize=1 << 16)
def _heads(term: Term) -> frozenset[tuple[str, int]]:
    """The functions and definitions at the top of a polynomial or a fraction, each with a number for each use."""
    heads = _listed_heads(term)
    return frozenset([(head, n) for head in set(heads) for n in range(heads.count(head))])


@dataclass(frozen=True)
class _Pattern:
    definition: Definition
    unknowns: Values  # a variable of our own for each parameter that is shown
    formula: Term

    @cached_property
    def needs(self) -> frozenset[object]:
        """What a node must have if it is to hold the formula: its heads, and its fixed variables."""
        return _heads(self.formula) | self.formula.variables.difference(self.unknowns.values())

    def named(self, node: Term) -> Term | None:
        """The node with this name in it, if it has the formula."""
        guesses = _guesses([(self.formula, _with_normal_atoms(node))], frozenset(self.unknowns.values()), {})
        found = []
        for values in islice(guesses, _MOST_GUESSES):
            arguments = (values[self.unknowns[x]] if x in self.unknowns else x for x in self.definition.parameters)
            found.append(_taken_out(node, _put_in(self.formula, *values.items()), self.definition(*arguments)))
        return min((term for term in found if term is not None), key=size, default=None)


class Names:
    """Definitions, each after those that its formula spells out, with the parameters that its notation shows.

    A parameter that is not shown, such as a model's size, stands only for itself.
    """

    def __init__(self, shown: Mapping[Definition, Iterable[Term]]) -> None:
        self._patterns: dict[str, list[_Pattern]] = {}  # by their outermost operation
        self._done: dict[Term, Term] = {}
        self.bodies: dict[Definition, Term] = {}
        """Each formula, in the names before it."""
        for definition, parameters in shown.items():
            self.bodies[definition] = body = self.fold(definition.body)
            unknowns = {x: variable(f"?{x.data[0]}", x.data[1]) for x in parameters}
            if _heads(body):  # a mere polynomial, such as x + 1, would be found everywhere
                self._patterns.setdefault(body.op, []).append(_Pattern(definition, unknowns, replaced(body, unknowns)))
            self._done = {}

    def _named(self, node: Term) -> Term:
        if node.op in self._patterns and (heads := _heads(node)):
            has = heads | node.variables
            for pattern in self._patterns[node.op]:
                if pattern.needs <= has and (found := pattern.named(node)) is not None:
                    return self._named(found)
        return node

    def _folded(self, node: Term) -> Term:
        if (found := self._done.get(node)) is None:
            found = self._done[node] = self._named(with_arguments(node, self._folded))
        return found

    def fold(self, term: Term) -> Term:
        """The term with a name for each formula in it that has one."""
        return self._folded(term) if self._patterns and size(term) <= _MOST_NODES else term
