"""Recognise the paper's quantities inside an expression, by comparing it with their formulas.

A name replaces only a subexpression that is its formula term for term, so a page shows what was checked.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, product
from operator import attrgetter
from string import Template

import sympy
from sympy import Expr

from verify.checker.statements import subterms
from verify.factor_model.quantities import GENERAL, Formulas, diagonal_sum, field_sum
from verify.factor_model.symbols import beta, d, h, index, k, last, size_of_h, t
from verify.language.elementary import Arguments, Elementary
from verify.reports.latex import Name, latex, width

Place = tuple[tuple[Expr, Expr], ...]  # values for a quantity's arguments
_r, _s, _x, _i = sympy.symbols("r s x i")
_MOST_PLACES = 24
_NARROWEST = 8  # a formula that is written out, and narrower than this, says more than its name


def _exponent_terms(nodes: Iterable[Expr]) -> list[Expr]:
    return [term for node in nodes if isinstance(node, sympy.exp) for term in sympy.Add.make_args(node.args[0])]


def _beta_and_t(nodes: Iterable[Expr]) -> Iterator[Place]:
    """The values that may stand for β and t, read off the exponents −β h_i + i t."""
    betas, fields = [beta], [t, sympy.S.Zero]
    for term in _exponent_terms(nodes):
        factors = sympy.Mul.make_args(term)
        if energy := next((f for f in factors if isinstance(f, sympy.Indexed) and f.base == h), None):
            betas.append(-term / energy)
        elif beta not in factors:
            field = term.xreplace({index: sympy.S.One}).as_coeff_Mul()[1]
            fields += [field, -field]
    return (((beta, b), (t, field)) for field, b in product(dict.fromkeys(fields), dict.fromkeys(betas)))


def _positions(nodes: Iterable[Expr], field: Expr = t) -> Iterator[Place]:
    """The values that may stand for s in e^{s·field}, the shortest first."""
    found = dict.fromkeys(term / field for term in _exponent_terms(nodes) if field in term.args)
    return (((_s, value),) for value in sorted(found, key=width) if k in nodes or not value.is_number)


def _last_arguments(nodes: Iterable[Expr]) -> Iterator[Place]:
    """The values that may stand for t_{k−1} after the run of the other arguments."""
    ends = (node.args[-1] for node in nodes if isinstance(node, Elementary) and node.args[1:-1] == (Arguments(k - 2),))
    return (((last, value),) for value in dict.fromkeys([last, *ends]))


def _degrees(nodes: Iterable[Expr]) -> Iterator[Place]:
    """The values that may stand for s in C(k, s)."""
    return (((_s, node.args[1]),) for node in nodes if isinstance(node, sympy.binomial) and node.args[1] != index)


def _bases(nodes: Iterable[Expr]) -> Iterator[Place]:
    """The values that may stand for x and i in x^{k−2i}."""
    powers = (node for node in nodes if node.is_Pow and ((k - node.exp) / 2).is_Symbol)
    return (((_x, power.base), (_i, (k - power.exp) / 2)) for power in powers)


@dataclass(frozen=True, eq=False)
class Quantity:
    """A formula with a name, in which $beta, $t and the like stand for its arguments.

    The formula and its `derivatives` are built only for an expression that contains `anchor`, as all of them do.
    """

    name: str
    meaning: str
    formula: Callable[[Formulas], Expr]
    anchor: Expr
    places: Callable[[Iterable[Expr]], Iterable[Place]] = lambda _: [()]
    derivatives: tuple[tuple[Expr, ...], ...] = ()

    @cache  # noqa: B019 - the quantities live as long as the process
    def written(self, place: Place = (), by: tuple[Expr, ...] = ()) -> str:
        """The name in LaTeX, at these arguments and differentiated by these variables."""
        symbols = {x.name: x for x in (beta, t, _s, _x, _i)} | {"last": last}
        values = {word: latex(dict(place).get(x, x)) for word, x in symbols.items()}
        orders = ((latex(x), by.count(x)) for x in dict.fromkeys(by))
        partials = "".join(rf"\partial_{{{x}}}" + f"^{{{n}}}" * (n > 1) + " " for x, n in orders)
        return partials + Template(self.name).substitute(values)


_ORDERS = ((t,), (beta,), (t, t), (t, beta), (t, t, t))
_BY_LAST = ((last,), (last, last))
_side, _whole, _apart = diagonal_sum(k - 1, 0), diagonal_sum(k, 0), field_sum(k - 2, 0, last)
_critical = sympy.log(1 + 2 ** (k - 1) / ((d - 1) * (k - 1) - 1))
_mean = Elementary(_s, Arguments(k)) / sympy.binomial(k, _s)


def _of_fields(name: str, size: Expr, meaning: str, attribute: str, anchor: Expr, *by: tuple[Expr, ...]) -> Quantity:
    return Quantity(f"{name}({latex(Arguments(size))})", meaning, attrgetter(attribute), anchor, derivatives=by)


QUANTITIES = (  # each before those that it contains
    Quantity("F($beta, $t)", "has the symmetric fixed points as its zeros; its slope is its derivative by t at 0",
             attrgetter("F"), _side, _beta_and_t, _ORDERS),
    Quantity("m($beta, $t)", "is the message that a factor sends when all its incoming messages are t",
             attrgetter("m"), _side, _beta_and_t, _ORDERS),
    Quantity(r"\Phi($beta, $t)", "is the Bethe value", attrgetter("bethe"), _whole, _beta_and_t, _ORDERS[:2]),
    Quantity(r"a_{$beta}($t, \dots, $t)", "is minus the mean energy of a factor whose incoming messages are all t",
             attrgetter("a_diagonal"), _whole, _beta_and_t),
    Quantity("Z($beta, $t)", "is the total weight of a factor whose incoming messages are all t",
             lambda model: model.specialise(_whole), _whole, _beta_and_t),
    Quantity("t_v", "is the probability that a variable is 1", attrgetter("t_v"), GENERAL.t_v.args[-1]),
    _of_fields("F_2", k - 1, "is F with independent arguments", "F2", _apart, *_BY_LAST),
    Quantity(f"m({latex(Arguments(k - 2))}, $last)", "is the message that a factor sends", attrgetter("message"),
             _apart, _last_arguments, _BY_LAST),
    _of_fields(r"a_{\beta}", k, "is minus the mean energy of a factor", "a", field_sum(k, 0)),
    _of_fields("A", k - 2, "is the weight of a factor with two spins fixed to 1", "A", GENERAL.A),
    _of_fields("B", k - 2, "is the weight of a factor with one spin fixed to 1 and one to 0, and equals C", "B",
               GENERAL.B),
    _of_fields("D", k - 2, "is the weight of a factor with two spins fixed to 0", "D", GENERAL.D),
    Quantity("f($s)", "is as in Lemmas 16 and 17", lambda model: model.f(_s), sympy.exp(_s * t), _positions),
    Quantity("g($s)", "is as in Lemmas 16 and 17", lambda model: model.g(_s), sympy.exp(_s * t), _positions),
    Quantity("q_{$i}($x)", "is as in Lemma 22", lambda model: model.q(_x, _i), _x ** (k - 2 * _i), _bases),
    Quantity(r"\bar{e}_{$s}", "is the symmetric mean that Lemma 21 calls f(s)", lambda _: _mean,
             sympy.binomial(k, _s), _degrees),
    Quantity("N_{$s}", "is as in Lemma 21, with z = exp(r)",
             lambda model: sympy.exp(_s * _r) + sympy.exp((model.k - _s) * _r), sympy.exp(_s * _r),
             partial(_positions, field=_r)),
    Quantity(r"\beta_c", "is where the slope of F vanishes for unanimity, h = (0, 1, …, 1, 0)", lambda _: _critical,
             _critical),
)  # fmt: skip
_DIFFERENTIATED = sorted(((q, by) for q in QUANTITIES for by in q.derivatives), key=lambda form: len(form[1]))
# What to look for in turn, and whether among the terms of a longer sum. A derivative's terms can be those of a higher
# one, so each is first sought whole, and the cheap ones first.
_SEARCHES = (
    *((quantity, (), True) for quantity in QUANTITIES if quantity.derivatives),
    *((quantity, by, False) for quantity, by in _DIFFERENTIATED),
    *((quantity, by, True) for quantity, by in sorted(_DIFFERENTIATED, key=lambda form: -len(form[1]))),
    *((quantity, (), True) for quantity in QUANTITIES if not quantity.derivatives),
)
_model_of = cache(lambda size: Formulas(k=size))


@cache
def _anchor(anchor: Expr, model: Formulas, place: Place) -> Expr:
    return _anchor(anchor, model, ()).xreplace(dict(place)) if place else model.specialise(anchor)


@cache
def _derived(quantity: Quantity, model: Formulas, by: tuple[Expr, ...]) -> Expr:
    return _derived(quantity, model, by[:-1]).diff(model.specialise(by[-1])) if by else quantity.formula(model)


@cache
def _form(quantity: Quantity, model: Formulas, by: tuple[Expr, ...], place: Place, is_other: bool) -> Expr:
    """A derivative at a place. One of higher order has a second form, and a claim may hold either."""
    if not is_other:
        return _derived(quantity, model, by).xreplace(dict(place))
    if len(set(by)) > 1:  # as the slope is differentiated: t is set first
        return _form(quantity, model, by[:-1], place, False).diff(by[-1])
    return quantity.formula(model).diff(*map(model.specialise, by)).xreplace(dict(place))  # SymPy tidies this one


def _taken_out(node: Expr, formula: Expr, name: Name, among_terms: bool) -> Expr:
    """The node with the name for a rational multiple of the formula among its terms, or above or below its bar."""
    if node.is_Mul and formula.is_Mul:
        coefficient, factors = formula.as_coeff_mul()
        for power in (1, -1):
            if (powers := {factor**power for factor in factors}) <= set(node.args):
                return sympy.Mul((name / coefficient) ** power, *(x for x in node.args if x not in powers))
    if node.is_Add and formula.is_Add and (among_terms or len(node.args) == len(formula.args)):
        have, wanted = node.as_coefficients_dict(), formula.as_coefficients_dict()
        ratios = {sympy.S(have.get(term, 0)) / coefficient for term, coefficient in wanted.items()}
        if len(ratios) == 1 and 0 not in ratios:
            return sympy.Add(ratios.pop() * name, *(c * term for term, c in have.items() if term not in wanted))
    return node


def _replaced(expression: Expr, formula: Expr, name: Name, among_terms: bool) -> Expr:
    @cache
    def visit(node: Expr) -> Expr:
        if node == formula:
            return name
        node = _taken_out(node, formula, name, among_terms)
        parts = tuple(map(visit, node.args))
        return node if parts == node.args else node.func(*parts)

    return visit(expression)


class Names:
    """The names given so far. `meanings` has the formula of each, and `used` the quantities among them."""

    def __init__(self, model: Formulas | None = None) -> None:
        self.model = model
        self.meanings: dict[Name, Expr] = {}
        self.used: set[Quantity] = set()
        self._names: dict[tuple[str, Expr], Name] = {}

    def _in_model(self, expression: Expr, model: Formulas, without: Quantity | None) -> Expr:
        nodes = dict.fromkeys(subterms(expression))
        places = cache(lambda find: list(islice(find(nodes), _MOST_PLACES)))
        for quantity, by, among_terms in _SEARCHES:
            for place, is_other in product(places(quantity.places), (False, True)[: 1 + (len(by) > 1)]):
                if quantity is without or _anchor(quantity.anchor, model, place) not in nodes:
                    continue
                formula = _form(quantity, model, by, place, is_other)
                written = quantity.written(tuple((x, self.named(value)) for x, value in place), by)
                name = self._names.setdefault((written, formula), Name(written))
                named = _replaced(expression, formula, name, among_terms)
                if (model is GENERAL or width(formula) >= _NARROWEST) and named != expression:
                    expression, nodes = named, dict.fromkeys(subterms(named))
                    self.meanings[name] = formula
                    self.used.add(quantity)
        return expression

    def named(self, expression: Expr, without: Quantity | None = None) -> Expr:
        """The expression with a name for each quantity in it, other than `without`.

        >>> print(latex(Names().named(GENERAL.F - t * GENERAL.F.diff(t))))
        F(\\beta, t) - t\\,\\partial_{t} F(\\beta, t)
        """
        if width(expression) < _NARROWEST and not expression.has(Elementary):
            return expression
        size = size_of_h(subterms(expression))
        for model in (self.model, _model_of(size) if size else GENERAL):
            expression = self._in_model(expression, model, without) if model else expression
        return expression
