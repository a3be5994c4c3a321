"""Fold a paper's named notation back into terms that spell it out.

The arguments of a name are guessed. The name is then used only if its formula at those arguments is the subterm, up to
multiplying out polynomials. So a page shows what was checked.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from flint import fmpq

from verify.kernel.expansion import Polynomial, combination, expanded
from verify.kernel.terms import ONE, REAL, Definition, Term, as_term, fresh, function, replaced, variable
from verify.reports.widths import size
from verify.tactics.polynomials import as_sum, atoms_of_fractions, canonical, order, product, raised, total

Values = dict[Term, Term]
_ARITHMETIC = ("add", "mul", "power", "inverse")
_MOST_GUESSES, _MOST_NODES = 12, 20_000


@lru_cache(maxsize=1 << 16)
def normal(term: Term) -> Term:
    """The term with the polynomials in it multiplied out, at every depth."""
    inner = Term(term.op, tuple(map(normal, term.args)), term.data) if term.args else term
    return canonical(inner) if term.op in _ARITHMETIC else inner


def _solved(pattern: Term, term: Term, unknowns: set[Term]) -> Values:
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


def _atoms(term: Term) -> list[Term]:
    return [atom for atom in atoms_of_fractions(term) if atom.op != "inverse"]


def _guesses(pairs: list[tuple[Term, Term]], unknowns: set[Term], values: Values) -> Iterator[Values]:
    """Values that may turn each pattern into its term. Both are normal."""
    if values.keys() >= unknowns or not pairs:
        yield from [values] if values.keys() >= unknowns else []
        return
    (pattern, term), *others = pairs
    pattern, left = normal(replaced(pattern, values)), unknowns - values.keys()
    if left.isdisjoint(pattern.variables):
        yield from _guesses(others, unknowns, values)
    elif pattern.op == "function":
        x = fresh(REAL, *(part for pair in pairs for part in pair))
        for guess in _guesses([(normal(pattern(x)), normal(term(x))), *others], unknowns, values):
            if all(x not in value.variables for value in guess.values()):
                yield guess
    elif open_atoms := [atom for atom in _atoms(pattern) if atom.args and not left.isdisjoint(atom.variables)]:
        atom = open_atoms[0]
        for other in _atoms(term):
            if (other.op, other.data, len(other.args)) == (atom.op, atom.data, len(atom.args)):
                for guess in _guesses(list(zip(atom.args, other.args, strict=True)), left & atom.variables, {}):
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


def _weights(term: Term, op: str) -> Iterator[tuple[Term, fmpq, Term]]:
    """For each operand: what it is a multiple or a power of, by how much, and the operand itself."""
    for operand, exponent in _operands(term, op):
        polynomial: Polynomial = expanded(normal(operand))
        if op == "mul":
            yield normal(operand), fmpq(exponent), raised(operand, exponent)
        elif polynomial:
            leading = polynomial[min(polynomial, key=order)]
            yield as_sum(combination((1 / leading, polynomial))), leading, operand


def _taken_out(node: Term, formula: Term, name: Term) -> Term | None:
    """The node with the name for the formula, which may be only some of its terms or factors."""
    if normal(node) is normal(formula):
        return name
    if node.op not in ("add", "mul"):
        return None
    have, wanted = list(_weights(node, node.op)), {key: weight for key, weight, _ in _weights(formula, node.op)}
    taken = [(key, weight) for key, weight, _ in have if key in wanted]
    ratios = {weight / wanted[key] for key, weight in taken}
    is_whole = len(taken) == len(dict(taken)) == len(wanted) == len(list(_weights(formula, node.op)))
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
    return frozenset((head, n) for head, count in Counter(_listed_heads(term)).items() for n in range(count))


@dataclass(frozen=True)
class _Pattern:
    definition: Definition
    unknowns: Values  # a variable of our own for each parameter that is shown
    formula: Term

    @cached_property
    def _fixed(self) -> frozenset[Term]:
        return self.formula.variables - set(self.unknowns.values())

    def named(self, node: Term) -> Term | None:
        """The node with this name in it, if it has the formula."""
        if not (_heads(self.formula) <= _heads(node) and self._fixed <= node.variables):
            return None
        guesses = _guesses([(normal(self.formula), normal(node))], set(self.unknowns.values()), {})
        found = []
        for values in islice(guesses, _MOST_GUESSES):
            arguments = (values[self.unknowns[x]] if x in self.unknowns else x for x in self.definition.parameters)
            found.append(_taken_out(node, replaced(self.formula, values), self.definition(*arguments)))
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
        for pattern in self._patterns.get(node.op, ()):
            if (found := pattern.named(node)) is not None:
                return self._named(found)
        return node

    def _folded(self, node: Term) -> Term:
        if node not in self._done:
            if node.op == "function":
                x = fresh(REAL, node)
                self._done[node] = function(x, self._folded(node(x)))
            else:
                self._done[node] = self._named(Term(node.op, tuple(map(self._folded, node.args)), node.data))
        return self._done[node]

    def fold(self, term: Term) -> Term:
        """The term with a name for each formula in it that has one."""
        return self._folded(term) if self._patterns and size(term) <= _MOST_NODES else term
