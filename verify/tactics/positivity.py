"""Signs that the form of a term shows: a sum of products of exponentials is positive, and so on."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import all_of
from verify.kernel.expansion import Monomial, Polynomial, comparison, expanded
from verify.kernel.rules import Theorem
from verify.kernel.terms import INTEGER, ZERO, Term, make
from verify.tactics import lemmas
from verify.tactics.context import Context, is_relation, per_context
from verify.tactics.linear import implied, linear
from verify.tactics.logic import axiom, by_cases, follow, instance
from verify.tactics.polynomials import as_sum, monomial_term, product, total

_MOST_GROUPED = 12  # terms


def _sign(term: Term, is_strict: bool) -> Term:
    return term > 0 if is_strict else term >= 0


def _weakened(theorem: Theorem, is_strict: bool) -> Theorem | None:
    """The theorem that a term is > 0 or ≥ 0, as the one that is asked for."""
    if (theorem.conclusion.op == ">") == is_strict:
        return theorem
    return None if is_strict else rules.linear(theorem.conclusion.args[0] >= 0, [theorem], [fmpq(1)])


def _leaves(term: Term) -> Iterator[Term]:
    """The factors of a product. An even power is one factor, as its base needs no sign."""
    if term.op == "mul" or (term.op == "power" and term.data % 2):
        for arg in term.args:
            yield from _leaves(arg)
    elif term.op != "number" or term.data < 0:
        yield term


def _of_sum_of_products(term: Term, context: Context) -> Theorem | None:
    bounds, is_strict = {}, False
    for summand in term.args if term.op == "add" else [term]:
        signs = []
        for leaf in _leaves(summand):
            if (found := best_sign(leaf, context)) is None:
                return None
            bounds[leaf] = found
            signs.append(found.conclusion.op)
        is_strict |= ">=" not in signs and bool(expanded(summand))
    return rules.polynomial(_sign(term, is_strict), [], list(bounds.values()), [], [], {})


def _by_groups(term: Term, context: Context) -> Theorem | None:
    """Collect the terms by their positive factors, as in (n − i)·eˣ + i·eʸ, and compare the coefficients with 0."""
    if len(expanded(term)) > _MOST_GROUPED:
        return None
    groups: dict[Monomial, Polynomial] = {}
    for monomial, coefficient in expanded(term).items():
        positive = frozenset(p for p in monomial if p[0].op != "variable" and is_signed(p[0], True, context))
        groups.setdefault(positive, {})[monomial - positive] = coefficient
    coefficients = [as_sum(polynomial) for polynomial in groups.values()]
    if list(groups) == [frozenset()] or not all(implied(c >= 0, context) for c in coefficients):
        return None
    grouped = total(product([c, monomial_term(m)]) for c, m in zip(coefficients, groups, strict=True))

    def with_signs(goal: Term, inner: Context) -> Theorem:
        found = _of_sum_of_products(grouped, inner)
        if found is None or (goal.op == ">" and found.conclusion.op != ">"):
            unknown = next((c for c in coefficients if not implied(c > 0, inner) and not implied(c <= 0, inner)), None)
            return linear(goal, inner) if unknown is None else by_cases(unknown > 0, goal, inner, with_signs)
        return rules.linear(goal, [found], [fmpq(1)])

    with suppress(Rejected):
        return with_signs(_sign(term, bool(implied(total(coefficients) > 0, context))), context)
    return None


def _of_sum(term: Term, context: Context) -> Theorem | None:
    low, high, summand = term.args
    i = context.fresh(INTEGER, term)
    inside = all_of(low <= i, i <= high)
    if (found := best_sign(summand(i), context.assuming(inside))) is None:
        return None
    each = rules.generalise(i, rules.discharge(inside, _weakened(found, False) or found))
    ordered = implied(low <= high, context) if low.is_integer and high.is_integer else None
    if ordered and (first := is_signed(summand(low), True, context)):
        return follow(instance(lemmas.sum_positive(), a=low, b=high, f=summand), ordered, each, first)
    return follow(axiom("sum_nonnegative", x=low, y=high, f=summand), each)


def _of_counting(term: Term, context: Context) -> Theorem | None:
    """A binomial coefficient, or an elementary symmetric polynomial of positive numbers."""
    if not (term.args[0].is_integer and term.args[1].is_integer):
        return None
    if term.op == "binomial":
        (n, i), premises = term.args, []
        strict, weak = (
            instance(lemma(), n=n, i=i) for lemma in (lemmas.binomial_positive, lemmas.binomial_nonnegative)
        )
    else:
        i, n, f = term.args
        j = context.fresh(INTEGER, term)
        if (each := is_signed(f(j), True, context)) is None:
            return None
        premises = [rules.generalise(j, each)]
        strict = instance(lemmas.elementary_positive(), n=n, i=i, f=f)
        weak = follow(instance(lemmas.elementary_nonnegative(), n=n, i=i, f=f), *premises)
    if (low := implied(i >= 0, context)) and (high := implied(i <= n, context)):
        return follow(strict, *premises, low, high)
    return weak


def _by_form(term: Term, context: Context) -> Theorem | None:
    op, args = term.op, term.args
    if op == "exp":
        return axiom("exp_positive", x=args[0])
    if op == "pi":
        return rules.enclose(term > 0, [], [], 32, [-1])
    if op == "power" and term.data % 2 == 0:
        if base := is_signed(args[0], True, context):
            return lemmas.plainly(term > 0, base)
        square = instance(lemmas.square(), x=args[0])
        root = rules.polynomial(make("==", term, (args[0] ** 2) ** (term.data // 2)), [], [], [], [], {})
        return square if term.data == 2 else rules.polynomial(term >= 0, [], [square], [root], [], {})
    if op in ("add", "mul", "power"):
        return _of_sum_of_products(term, context) or (_by_groups(term, context) if op == "add" else None)
    if op == "inverse":
        return (base := is_signed(args[0], True, context)) and lemmas.plainly(term > 0, base)
    if op == "log":
        above = implied(args[0] > 1, context) or implied(args[0] >= 1, context)
        return above and follow(instance(lemmas.log_above_zero(above.conclusion.op), x=args[0]), above)
    if op == "sqrt":
        return _of_root(term, context)
    if op == "factorial" and args[0].is_integer and (natural := implied(args[0] >= 0, context)):
        return follow(instance(lemmas.factorial_positive(), n=args[0]), natural)
    if op == "sum":
        return _of_sum(term, context)
    return _of_counting(term, context) if op in ("binomial", "elementary") else None


def _of_root(term: Term, context: Context) -> Theorem:
    [radicand] = term.args
    positive = is_signed(radicand, True, context)
    return (
        follow(instance(lemmas.sqrt_positive(), x=radicand), positive) if positive else axiom("sqrt_sign", x=radicand)
    )


@lru_cache(maxsize=1 << 11)
def _always_positive(term: Term) -> Theorem | None:
    if term.op == "variable":
        return None
    found = _best_sign(term, Context())
    return found if found and found.conclusion.op == ">" else None


def _best_sign(term: Term, context: Context) -> Theorem | None:
    if known := context.fact(term > 0):
        return known
    form = _by_form(term, context)
    if form and form.conclusion.op == ">":
        return form
    return implied(term > 0, context) or form or implied(term >= 0, context)


@per_context
def best_sign(term: Term, context: Context) -> Theorem | None:
    """That the term is > 0, or else that it is ≥ 0, if its form or linear arithmetic shows that."""
    for known in context.inherited(best_sign, term):
        if known.conclusion.op == ">":
            return known
    return _always_positive(term) or _best_sign(term, context)


def is_signed(term: Term, is_strict: bool, context: Context) -> Theorem | None:
    """That the term is > 0, or if not strict ≥ 0."""
    found = best_sign(term, context)
    return found and _weakened(found, is_strict)


def evident(goal: Term, context: Context) -> Theorem | None:
    """A relation that is a fact, or that linear arithmetic or the form of its gap shows. It costs no search."""
    if not is_relation(goal):
        return context.fact(goal)
    if found := implied(goal, context):
        return found
    larger, smaller, kind = comparison(goal)
    if kind == "==":
        return None
    difference = larger if smaller is ZERO else as_sum(expanded(larger - smaller))
    if sign := is_signed(difference, kind != ">=", context):
        return implied(goal, Context([sign]))
    if kind == "!=" and larger.op in ("mul", "power", "inverse") and smaller is ZERO:
        return _product_nonzero(goal, context)
    return None


def _product_nonzero(goal: Term, context: Context) -> Theorem | None:
    """A product, a power or an inverse of terms that are not 0."""
    term = goal.args[0].args[0]
    parts = [evident(make("not", make("==", arg, 0)), context) for arg in term.args]
    known = [part for part in parts if part]
    if len(known) < len(parts):
        return None
    if term.op == "inverse":
        return follow(instance(lemmas.inverse_nonzero(), x=term.args[0]), *known)
    factors = known * term.data if term.op == "power" else known
    if not 0 < len(factors) <= _MOST_GROUPED:
        return None
    whole = factors[0]
    for factor in factors[1:]:
        x, y = (theorem.conclusion.args[0].args[0] for theorem in (whole, factor))
        whole = follow(instance(lemmas.product_nonzero(), x=x, y=y), whole, factor)
    return implied(goal, Context([whole]))


def evidently(goal: Term, context: Context) -> Theorem:
    """The same, as a tactic."""
    return evident(goal, context) or linear(goal, context)
