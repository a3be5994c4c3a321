"""A normal form in which equal atoms look alike.

Definitions are opened, derivatives carried out, `if` decided, and sums of known length written out. The arguments of
an atom are multiplied out and sorted. Outside the atoms nothing is multiplied out: that is left to FLINT.
"""

from contextlib import suppress
from functools import lru_cache, reduce

from flint import fmpq

from verify.budget import check_time
from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import all_of, negation
from verify.kernel.expansion import Polynomial, expanded
from verify.kernel.rules import Theorem
from verify.kernel.terms import INTEGER, ONE, REAL, ZERO, Term, as_term, equal, function, make
from verify.language.ordering import stable_key
from verify.tactics import lemmas
from verify.tactics.context import Context, Tactic, is_relation, opened, per_context
from verify.tactics.linear import linear
from verify.tactics.logarithms import known_powers, logarithm_of_product, prime_factors
from verify.tactics.logic import (
    after_rewriting,
    axiom,
    chained,
    directly,
    follow,
    instance,
    logically,
    reflexive,
    rewritten,
    right_sides,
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
)
from verify.tactics.positivity import evident, evidently

_LONGEST_ARGUMENT = 16  # terms, to which the argument of a logarithm or an inverse is multiplied out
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
        known = known.knowing(_normalised(fact, marked_normal(known)))
    return marked_normal(known)


def marked_normal(context: Context) -> Context:
    """The context, whose relations the caller has in normal form."""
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


def then_normal(equation: Theorem, context: Context) -> Theorem:
    """The equation with its right side in normal form. The context is in normal form."""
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
    for known in context.inherited(_atom, atom):
        if not depends_on_facts(known.conclusion.args[1]):
            return known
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
        return product(sorted(map(_sorted_product, term.args), key=stable_key))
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
        from verify.tactics.derivatives import derivative  # it rests on the normal form of the function

        with suppress(Rejected):
            return derivative(args[0], args[1], context)[1]
    if op == "log":
        return _logarithm(args[0], context)
    if op == "exp":
        return known_powers(args[0])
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
    return then_normal(rules.write_out(atom), context)


def _logarithm(argument: Term, context: Context) -> Theorem | None:
    if argument.op == "exp":
        return axiom("log_exp", x=argument.args[0])
    if argument.op == "inverse":
        return then_normal(instance(lemmas.log_inverse(), x=argument.args[0]), context)
    if argument.op != "number" or argument.data <= 0:
        return None
    primes = prime_factors(argument.data)
    if [n for _, n in primes] == [1]:
        return None
    return logarithm_of_product(argument, [(p, n, linear(p > 0, Context())) for p, n in primes])


def shown(formula: Term, context: Context) -> Theorem:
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
            return shown(test, context.only(f for f in context.relations if not depends_on_facts(f.conclusion)))
    return None


@lru_cache(maxsize=4096)
def _between_numbers(test: Term) -> Theorem | None:
    return _decided(test, Context())


def _conditional(atom: Term, context: Context) -> Theorem | None:
    test, then, otherwise = atom.args
    if decided := _decided(test, context) if atoms_in(test) else _between_numbers(test):
        name = "if_true" if decided.conclusion is test else "if_false"
        return then_normal(follow(axiom(name, Q=test, x=then, y=otherwise), decided), context)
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
    equations = _equations(summand(i), marked_normal(context.assuming(all_of(low <= i, i <= high))))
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
