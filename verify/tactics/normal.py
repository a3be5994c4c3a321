"""A normal form in which equal atoms look alike.

Definitions are opened, derivatives carried out, `if` decided, and sums of known length written out. The arguments of
an atom are multiplied out and sorted. Outside the atoms nothing is multiplied out: that is left to FLINT.
"""

import math
from contextlib import suppress
from functools import lru_cache, reduce

from flint import fmpq, fmpz

from verify.budget import check_time
from verify.errors import InvalidProof, Rejected
from verify.kernel import rules
from verify.kernel.axioms import all_of, exp, log, negation
from verify.kernel.expansion import Polynomial, comparison, expanded
from verify.kernel.rules import Theorem
from verify.kernel.terms import INTEGER, ONE, REAL, ZERO, Term, as_term, equal, function, make, replaced, subterms
from verify.language.definedness import conditions
from verify.tactics import lemmas
from verify.tactics.context import Context, Tactic, is_relation, opened, per_context
from verify.tactics.linear import linear
from verify.tactics.logic import (
    after_rewriting,
    axiom,
    chained,
    directly,
    follow,
    instance,
    last_part,
    logically,
    obtain,
    reflexive,
    rewritten,
    right_sides,
    specialised,
    use,
)
from verify.tactics.polynomials import (
    as_sum,
    atoms_in,
    canonical,
    monomial_term,
    order,
    product,
    raised,
    sole_atom,
    total,
)
from verify.tactics.positivity import evident, evidently

_LONGEST_ARGUMENT = 16  # terms, to which the argument of a logarithm or an inverse is multiplied out
_HIGHEST_POWER = 1_000  # of a known integer, that is worked out
_MOST_ELEMENTARY = 4  # different arguments, for which an elementary symmetric polynomial is written out


@lru_cache(maxsize=1 << 14)
def depends_on_facts(term: Term) -> bool:
    """Whether the normal form depends on what is known: the term has a derivative, or an `if` on more than numbers."""
    if term.op == "defined" and depends_on_facts(term.data.body):
        return True
    if term.op in ("elementary", "choose", "count", "forall", "exists"):
        return False
    if term.op == "if" and any(atom.op != "bound" for atom in atoms_in(term.args[0])):
        return True
    return term.op == "derivative" or any(map(depends_on_facts, term.args))


def normal_context(context: Context) -> Context:
    """The context with each relation in normal form."""
    return context if context.is_normal else _normal_context(context)


@per_context
def _normal_context(context: Context) -> Context:
    known, new = Context((), context.search), context.facts
    if context.parent:
        known, new = normal_context(context.parent), new[len(context.parent.facts) :]
    if unsettled := [fact for fact in known.relations if depends_on_facts(fact.conclusion)]:
        known, new = known.only(fact for fact in known if fact not in unsettled), (*unsettled, *new)
    waiting = [fact for fact in new if is_relation(fact.conclusion) and depends_on_facts(fact.conclusion)]
    known = known.knowing(*(_normalised(fact, known) for fact in new if fact not in waiting))
    for fact in waiting:
        known = known.knowing(_normalised(fact, _marked_normal(known)))
    return _marked_normal(known)


def _marked_normal(context: Context) -> Context:
    context.is_normal = True
    return context


def _normalised(fact: Theorem, context: Context) -> Theorem:
    return rewritten(fact, _equations(fact.conclusion, context)) if is_relation(fact.conclusion) else fact


def normalised(theorem: Theorem, context: Context) -> Theorem:
    """The theorem with its atoms in normal form. What stands under a quantifier is left as it is."""
    return rewritten(theorem, normal_equations(theorem.conclusion, context))


def normal_equations(term: Term, context: Context) -> list[Theorem]:
    """For each atom of a term or a formula that is not in normal form: that it equals its normal form."""
    return _equations(term, normal_context(context) if depends_on_facts(term) else context)


def normal(term: Term, context: Context) -> Theorem:
    """That the term equals its normal form."""
    return _normal(term, normal_context(context)) or reflexive(term)


def normal_form(term: Term, context: Context) -> Term:
    """The normal form of a term or a formula."""
    return right_sides(term, normal_equations(term, context))


def in_normal_form(goal: Term, context: Context, tactic: Tactic) -> Theorem:
    """The goal, by a tactic that gets it and the facts in normal form."""
    context = normal_context(context)
    return after_rewriting(goal, _equations(goal, context), lambda new: tactic(new, context))


def _equations(term: Term, context: Context) -> list[Theorem]:
    found = (_atom(atom, context) if depends_on_facts(atom) else _plain_atom(atom) for atom in atoms_in(term))
    return [equation for equation in found if equation]


def _normal(term: Term, context: Context) -> Theorem | None:
    """None stands for a term that is in normal form already."""
    equations = _equations(term, context)
    if not equations or equations[0].conclusion.args[0] is term:
        return equations[0] if equations else None
    return rules.rearrange(term, right_sides(term, equations), equations)


def _result(term: Term, equation: Theorem | None) -> Term:
    return equation.conclusion.args[1] if equation else term


def _then_normal(equation: Theorem, context: Context) -> Theorem:
    return rewritten_right(equation, _equations(equation.conclusion.args[1], context))


def rewritten_right(equation: Theorem, equations: list[Theorem]) -> Theorem:
    """From a = b: a = b′, where the equations turn b into b′."""
    value = equation.conclusion.args[1]
    if len(equations) == 1 and equations[0].conclusion.args[0] is value:
        return chained(equation, *equations)
    return (
        chained(equation, rules.rearrange(value, right_sides(value, equations), equations)) if equations else equation
    )


@lru_cache(maxsize=1 << 13)
def _plain_atom(atom: Term) -> Theorem | None:
    return _normal_atom(atom, Context()) if atom.args or atom.op == "defined" else None


@per_context
def _atom(atom: Term, context: Context) -> Theorem | None:
    ancestor = context.parent
    while ancestor:
        known = ancestor.cache.get((_atom.__wrapped__, atom))  # type: ignore[attr-defined]
        if known and not depends_on_facts(known.conclusion.args[1]):
            return known
        ancestor = ancestor.parent
    return _normal_atom(atom, context)


def _normal_atom(atom: Term, context: Context) -> Theorem | None:
    check_time()
    if atom.op in ("choose", "count"):
        return None
    if atom.op == "defined":
        inner = _normal(opened(atom), context) or reflexive(opened(atom))
        return rules.unfold(equal(atom, inner.conclusion.args[1]), inner)
    if atom.op == "if":
        return _conditional(atom, context)
    arguments = _arguments(atom, context)
    value = _value(_result(atom, arguments), context)
    return chained(arguments, value) if value else arguments


def _sorted_product(term: Term) -> Term:
    """An argument whose factors matter: each is multiplied out if it is short, and the product is not."""
    if term.op == "power":
        return raised(_sorted_product(term.args[0]), term.data)
    if term.op == "mul" and len(expanded(term)) > 1 and sum(arg.op != "number" for arg in term.args) > 1:
        return product(sorted(map(_sorted_product, term.args), key=lambda factor: factor.key))
    return canonical(term) if len(expanded(term)) <= max(_LONGEST_ARGUMENT, len(term.args)) else term


def _arguments(atom: Term, context: Context) -> Theorem | None:
    """That the atom is the same with its numerical arguments in normal form and multiplied out."""
    args, equations = [], []
    for arg in atom.args:
        if arg.op == "apply" and arg.sort != REAL:  # an earlier index of a family with several
            for index in _indices(arg):
                inner = _equations(index, context)
                equations.append(rules.rearrange(index, canonical(right_sides(index, inner)), inner))
        elif arg.sort == REAL:
            equations += _equations(arg, context)
    equations = [equation for equation in equations if equation.conclusion.args[0] is not equation.conclusion.args[1]]
    for arg in right_sides(atom, equations).args if equations else atom.args:
        if arg.sort == REAL:
            tidy = _sorted_product(arg) if atom.op in ("log", "inverse", "sqrt") else canonical(arg)
            arg = tidy if tidy is arg or expanded(tidy) == expanded(arg) else arg
        args.append(arg)
    new = Term(atom.op, tuple(args), atom.data)
    return None if new is atom else rules.rearrange(atom, new, equations)


def _indices(entry: Term) -> list[Term]:
    return [*_indices(entry.args[0]), entry.args[1]] if entry.op == "apply" else []


def _value(atom: Term, context: Context) -> Theorem | None:
    """A simpler form of an atom whose arguments are in normal form."""
    op, args = atom.op, atom.args
    if op == "derivative":
        with suppress(Rejected):
            return _derivative(args[0], args[1], context)[1]
    if op == "log":
        return _logarithm(args[0], context)
    if op == "exp":
        return _exponential(args[0])
    if op == "inverse" and args[0].op == "number":
        return lemmas.same(atom, as_term(1 / args[0].data)) if args[0].data else axiom("inverse_zero")
    if op in ("floor", "factorial", "binomial", "sum", "elementary") and all(x.op == "number" for x in args[:2]):
        return _at_numbers(atom, context)
    return _sum(atom, context) if op == "sum" else None


def _at_numbers(atom: Term, context: Context) -> Theorem | None:
    op, args = atom.op, atom.args
    if op != "floor" and not all(arg.is_integer for arg in args[:2]):
        return None
    if op in ("binomial", "elementary"):
        n, i = args[:2] if op == "binomial" else args[1::-1]
        if not 0 <= i.data <= n.data:
            family = {"f": args[2]} if op == "elementary" else {}
            return use(axiom(f"{op}_outside", n=n, i=i, **family), Context(), linear)
        if op == "elementary" and i.data and args[2].variables:
            values = {normal_form(args[2](j), context) for j in range(1, int(n.data.p) + 1)}
            if len(values) > _MOST_ELEMENTARY:
                return None
    if op == "factorial" and args[0].data < 0:
        return None
    return _then_normal(rules.write_out(atom), context)


def _exponential(exponent: Term) -> Theorem | None:
    """Take out the whole powers of known integers, as in exp(2·log(3) + x) = 9·exp(x)."""
    if exponent is ZERO:
        return lemmas.exp_zero()
    powers, rest = {}, dict(expanded(exponent))
    for monomial in sorted(rest, key=order):
        atom, power = sole_atom(monomial), rest[monomial]
        is_known = atom is not None and atom.op == "log" and atom.args[0].op == "number" and atom.args[0].data > 0
        if atom is not None and is_known and power.q == 1 and abs(power) <= _HIGHEST_POWER:
            powers[atom] = int(rest.pop(monomial).p)
    if not powers:
        return None
    others = [as_sum(rest)] if rest else []
    split = rules.exponentials(exponent, [*powers, *others], [*powers.values(), *(1 for _ in others)])
    bases = [use(axiom("exp_log", x=atom.args[0]), Context(), linear) for atom in powers]
    factor = as_term(math.prod(atom.args[0].data ** power for atom, power in powers.items()))
    value = product([factor, *map(exp, others)])
    return chained(split, rules.rearrange(split.conclusion.args[1], value, bases))


def _logarithm(argument: Term, context: Context) -> Theorem | None:
    if argument.op == "exp":
        return axiom("log_exp", x=argument.args[0])
    if argument.op == "inverse":
        return _then_normal(instance(lemmas.log_inverse(), x=argument.args[0]), context)
    if argument.op != "number" or argument.data <= 0:
        return None
    primes = prime_factors(argument.data)
    if [n for _, n in primes] == [1]:
        return None
    return logarithm_of_product(argument, [(p, n, linear(p > 0, Context())) for p, n in primes])


def prime_factors(number: fmpq) -> list[tuple[Term, int]]:
    """A positive rational's small prime factors and what is left of it, with their powers."""
    parts = ((number.p, 1), (number.q, -1))
    return [(as_term(p), int(n) * sign) for whole, sign in parts for p, n in fmpz(whole).factor_smooth(24)]


def logarithm_of_product(
    argument: Term, factors: list[tuple[Term, int, Theorem]], setting: tuple[list[Theorem], ...] = ([], [], [])
) -> Theorem:
    """log(argument) = Σ n·log(factor), if the argument is Π factorⁿ as a fraction, and each factor is positive.

    `setting` holds the bounds, the equations and the terms that are not 0, as `rules.polynomial` takes them.
    """
    logs = [factor.args[0] if factor.op == "exp" else log(factor) for factor, _, _ in factors]
    powers = [n for _, n, _ in factors]
    value = total(product([as_term(n), part]) for part, n in zip(logs, powers, strict=True))
    bounds, equations, nonzero = setting
    inverses = [axiom("exp_positive", x=part) for part, n in zip(logs, powers, strict=True) if n < 0]
    own = [follow(axiom("exp_log", x=factor), positive) for factor, _, positive in factors if factor.op != "exp"]
    if powers != [1]:
        own.append(rules.exponentials(value, logs, powers))
    identity = rules.polynomial(equal(exp(value), argument), [], bounds, [*equations, *own], [*nonzero, *inverses], {})
    return follow(instance(lemmas.log_from_exp(), x=argument, y=value), identity)


def _shown(formula: Term, context: Context) -> Theorem:
    """A side condition. Algebra, which rests on the normal form, is the last resort."""
    from verify.tactics.algebra import algebra

    return directly(formula, context, algebra)


def _decided(test: Term, context: Context) -> Theorem | None:
    """The test of an `if`, or its negation. Only the base of a power is worth a search."""

    def quickly(goal: Term, known: Context) -> Theorem:
        return in_normal_form(goal, known, evidently)

    for formula in (test, negation(test)):
        if is_relation(formula):
            equations = _equations(formula, context)
            if found := evident(right_sides(formula, equations), context):
                return after_rewriting(formula, equations, lambda _: found)
        else:
            with suppress(Rejected):
                return logically(formula, context.only(context.relations), quickly)
    if test.op == ">" and test.args[1] is ZERO and test.args[0].op != "variable":
        with suppress(Rejected):
            return _shown(test, context.only(f for f in context.relations if not depends_on_facts(f.conclusion)))
    return None


@lru_cache(maxsize=4096)
def _between_numbers(test: Term) -> Theorem | None:
    return _decided(test, Context())


def _conditional(atom: Term, context: Context) -> Theorem | None:
    test, then, otherwise = atom.args
    if decided := _decided(test, context) if atoms_in(test) else _between_numbers(test):
        name = "if_true" if decided.conclusion is test else "if_false"
        return _then_normal(follow(axiom(name, Q=test, x=then, y=otherwise), decided), context)
    equations = [equation for arg in atom.args for equation in _equations(arg, context)]
    return rules.rearrange(atom, right_sides(atom, equations), equations) if equations else None


def for_each_term(low: Term, high: Term, i: Term, equation: Theorem) -> Theorem:
    """That two sums agree, from the equation between their terms at the index i."""
    first, second = (function(i, side) for side in equation.conclusion.args)
    each = rules.generalise(i, rules.discharge(all_of(low <= i, i <= high), equation))
    return follow(axiom("sum_congruent", x=low, y=high, f=first, g=second), each)


def _content(polynomial: Polynomial, i: Term) -> tuple[Term, Polynomial]:
    """The factor free of i that the terms share, and the rest, whose term of lowest degree in i is positive."""
    powers = [{atom: n for atom, n in monomial if i not in atom.variables} for monomial in polynomial]
    shared = {atom: min(other.get(atom, 0) for other in powers) for atom in powers[0]}
    first = min(polynomial, key=lambda monomial: (dict(monomial).get(i, 0), order(monomial)))
    scale = reduce(fmpq.gcd, polynomial.values(), fmpq(0)) * (1 if polynomial[first] > 0 else -1)
    rest = {
        frozenset((atom, n - shared.get(atom, 0)) for atom, n in monomial if n > shared.get(atom, 0)): c / scale
        for monomial, c in polynomial.items()
    }
    return monomial_term(frozenset(pair for pair in shared.items() if pair[1]), scale), rest


def _sum(atom: Term, context: Context) -> Theorem | None:
    """A sum with its term multiplied out, and with the factors that are free of the index in front."""
    low, high, summand = atom.args
    i = context.fresh(INTEGER, atom)
    equations = _equations(summand(i), _marked_normal(context.assuming(all_of(low <= i, i <= high))))
    polynomial = expanded(right_sides(summand(i), equations))
    zero = instance(lemmas.sum_zero(), x=low, y=high)
    if not polynomial:
        return chained(for_each_term(low, high, i, rules.rearrange(summand(i), ZERO, equations)), zero)
    factor, rest = _content(polynomial, i)
    term = as_sum(rest)
    if factor is ONE:
        is_normal = term is summand(i)
        return None if is_normal else for_each_term(low, high, i, rules.rearrange(summand(i), term, equations))
    each = for_each_term(low, high, i, rules.rearrange(summand(i), factor * term + 0, equations))
    scaled = axiom("sum_linear", x=low, y=high, z=factor, f=function(i, term), g=function(i, ZERO))
    return rules.linear(
        equal(atom, factor * make("sum", low, high, function(i, term))), [each, scaled, zero], [fmpq(1)] * 3
    )


def derivative(f: Term, at: Term, context: Context) -> tuple[Theorem, Theorem]:
    """That the function is differentiable at a point, and that its derivative there equals a normal form."""
    return _derivative(f, at, normal_context(context))


@per_context
def _derivative(f: Term, at: Term, context: Context) -> tuple[Theorem, Theorem]:
    """Bring the function to normal form near the point, and differentiate that."""
    x = context.fresh(REAL, f, at)
    nearby: list[Term] = []
    while True:
        inner = _marked_normal(context.assuming(*nearby)) if nearby else context
        equation = _normal(f(x), inner)
        plain = function(x, _result(f(x), equation))
        try:
            chain_rule = rules.differentiate(plain, at)
            break
        except InvalidProof:
            nearby.append(_open_condition(plain(x), x, at, nearby, context))
    found = follow(chain_rule, *(_shown(condition, context) for condition in chain_rule.conclusion.args[0].args))
    is_smooth, value = (rules.conjunct(found, part) for part in found.conclusion.args)
    if equation is None:
        return is_smooth, _then_normal(value, context)
    both = _agree_nearby(equation, x, at, nearby, is_smooth, context)
    return rules.conjunct(both, both.conclusion.args[0]), _then_normal(chained(last_part(both), value), context)


def _open_condition(term: Term, x: Term, at: Term, known: list[Term], context: Context) -> Term:
    """A further inequality `… > 0` in x that holds at the point, and helps to decide an `if` or an inner derivative."""
    obstacles = [node for node in subterms(term) if node.op in ("if", "derivative") and x in node.variables]
    for node in (node for node in obstacles if not node.loose):
        for test in filter(is_relation, [node.args[0]] if node.op == "if" else conditions(node)):
            larger, smaller, _ = comparison(test)
            for formula in ((larger if smaller is ZERO else larger - smaller) > 0, smaller - larger > 0):
                formula = normal_form(formula, context)
                if x in formula.variables and formula not in known:
                    with suppress(Rejected):
                        _shown(replaced(formula, {x: at}), context)
                        return formula
    raise Rejected("a function cannot be differentiated here")


def _agree_nearby(
    equation: Theorem, x: Term, at: Term, nearby: list[Term], is_smooth: Theorem, context: Context
) -> Theorem:
    """Two functions have one derivative, if they agree where some continuous functions are positive."""
    f, g = (function(x, side) for side in equation.conclusion.args)
    goal = axiom("derivative_local", f=f, g=g, x=at).conclusion.args[1]

    def within(radius: Term, left: list[Term], reasons: list[Theorem], known: Context) -> Theorem:
        if not left:
            inside = all_of(at - radius < x, x < at + radius)
            agreement = equation
            for condition, reason in zip(nearby, reasons, strict=True):
                holds = use(specialised(reason, x), known.assuming(inside), linear)
                agreement = rules.modus_ponens(rules.discharge(condition, agreement), holds)
            everywhere = rules.generalise(x, rules.discharge(inside, agreement))
            local = axiom("derivative_local", f=f, g=g, x=at, u=at - radius, v=at + radius)
            return use(local, known.knowing(everywhere, is_smooth), linear)
        margin = function(x, left[0].args[0])
        continuous = follow(
            axiom("continuity", f=margin, x=at), _derivative(margin, at, context)[0], _shown(margin(at) > 0, context)
        )
        own = context.fresh(REAL, goal, x, *(fact.conclusion for fact in known), name="δ")
        both = context.fresh(REAL, goal, x, own, *(fact.conclusion for fact in known), name="δ")

        def narrowed(_: Term, more: Context) -> Theorem:
            smaller = use(instance(lemmas.common_lower_bound(), x=radius, y=own), more, linear)
            return obtain(smaller, both, goal, more, lambda _, c: within(both, left[1:], [*reasons, more.facts[-1]], c))

        return obtain(continuous, own, goal, known, narrowed)

    return within(ONE, nearby, [], Context())
