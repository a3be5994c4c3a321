"""Claims about sums of every length: cite a known theorem, or compare the sums in terms or in pairs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.axioms import exp, log
from verify.kernel.rules import Theorem
from verify.kernel.terms import INTEGER, ZERO, Term, make, replaced, subterms, unfolded
from verify.provers.analysis.expressions import coefficients, found_in, rational_value
from verify.provers.analysis.forms import form
from verify.provers.analysis.instances import Schema, cited, consequence, entries, instances, schemas
from verify.provers.analysis.regions import Move, Region, closing
from verify.provers.analysis.rewriting import without_redundant
from verify.provers.inference import gap_of, kind_of
from verify.tactics import lemmas
from verify.tactics.algebra import algebra
from verify.tactics.context import Context, Tactic, is_relation
from verify.tactics.linear import falsehood
from verify.tactics.logic import by_cases, follow, from_falsehood, instance, split
from verify.tactics.normal import normal_context, normal_form
from verify.tactics.polynomials import product_term
from verify.tactics.positivity import evident
from verify.tactics.sums import pairs, termwise

Attempt = Callable[[], Theorem]


def _with_instances(sources: Sequence[Schema], mirror: bool, then: Tactic) -> Tactic:
    """With `mirror`, the entries and the binomials as far from the other end count too."""

    def tactic(goal: Term, context: Context) -> Theorem:
        if absurd := falsehood(normal_context(context)):
            return from_falsehood(goal, absurd)
        facts = instances(entries(goal), sources, context, mirror)
        for n, i in (binomial.args for binomial in found_in([goal], "binomial") if mirror):
            facts.append(instance(lemmas.binomial_mirrored(), n=n, i=i))
        return then(goal, context.knowing(*facts))

    return tactic


def _in_cases(formula: Term, by: Tactic) -> Tactic:
    """An equation splits three ways."""
    if formula.op == "==":
        return lambda g, c: split(instance(lemmas.trichotomy(), x=formula.args[0], y=formula.args[1]), g, c, by)
    return lambda g, c: by_cases(formula, g, c, by)


def _comparisons(goal: Term, context: Context, sources: Sequence[Schema]) -> Iterator[Attempt]:
    """Ways to compare the sums in a relation, the simplest first."""
    totals = found_in([goal], "sum")
    i = context.fresh(INTEGER, goal)
    j = context.fresh(INTEGER, goal, i, name="j")
    for mirror in (False, True):
        by = _with_instances(sources, mirror, algebra)
        if not totals:
            yield partial(by, goal, context)
            continue
        low, high, _ = totals[0].args
        yield partial(termwise, goal, context, by, i, low, high)
        yield partial(pairs, goal, context, by, i, j)
        in_halves = _in_cases(i + j <= low + high, by) if mirror else by
        yield partial(pairs, goal, context, _in_cases(make("==", i, j), in_halves), i, j)
        if mirror:
            yield partial(termwise, goal, context, _in_cases(i * 2 <= low + high, by), i, low, high, None, True)
            yield partial(pairs, goal, context, by, i, j, True)


def _without_logarithms(goal: Term, region: Region) -> tuple[Term, Term] | None:
    """If the gap is c·(log P − log Q), for products P and Q of sums and an exponential, and c > 0: P and Q."""
    gap = gap_of(goal)
    logarithms = [atom for atom in found_in([gap], "log") if found_in([atom], "sum")]
    slopes = {atom: coefficients(gap, atom).get(1, ZERO) for atom in logarithms}
    scale = next((slope for slope in slopes.values() if evident(slope > 0, region.context)), None)
    if scale is None:
        return None
    powers = {atom.args[0]: rational_value(form(slope / scale, region).term) for atom, slope in slopes.items()}
    if not all(power is not None and power.q == 1 for power in powers.values()):
        return None
    rest = exp(form(replaced(gap, dict.fromkeys(logarithms, ZERO)) / scale, region).term)
    top, bottom = ([(total, sign * int(n.p)) for total, n in powers.items() if n and sign * n > 0] for sign in (1, -1))
    return product_term(1, [*top, (rest, 1)]), product_term(1, bottom)


def _through_logarithms(goal: Term, context: Context, attempt: Attempt) -> Theorem:
    plain = attempt()
    smaller, larger = plain.conclusion.args
    if plain.conclusion.op == "==":
        order = rules.rearrange(log(smaller), log(larger), [plain])
    else:
        order = follow(
            instance(lemmas.log_keeps_order("<="), x=smaller, y=larger), algebra(smaller > 0, context), plain
        )
    return algebra(goal, context.knowing(order))


def _citations(goal: Term, context: Context, known: Sequence[Theorem]) -> Iterator[Attempt]:
    """The known theorems that are about the goal's variables, and about no other sums."""
    totals = set(found_in([goal], "sum"))
    variables = goal.variables.union(*(fact.conclusion.variables for fact in context))

    def attempt(theorem: Theorem) -> Theorem:
        own = found_in([normal_form(consequence(theorem.conclusion), context)], "sum")
        if not own or not totals.issuperset(own):
            raise Rejected("the theorem is about other sums")
        return algebra(goal, context.knowing(cited(theorem, {}, context)))

    if not totals:
        return
    for theorem in known:
        conclusion = consequence(theorem.conclusion)
        fits = theorem.conclusion.variables <= variables and is_relation(conclusion)
        if fits and any(node.op == "sum" for node in subterms(unfolded(conclusion))):
            yield partial(attempt, theorem)


def _attempts(goal: Term, region: Region, known: Sequence[Theorem]) -> Iterator[Attempt]:
    context = region.context
    yield from _citations(goal, context, known)
    sources = schemas(context, known)
    yield from _comparisons(goal, context, sources)
    with suppress(Rejected):
        if kind_of(goal) in (">=", "==") and (sides := _without_logarithms(goal, region)):
            plain = make(kind_of(goal).replace(">", "<"), sides[1], sides[0])
            for attempt in _comparisons(plain, context, sources):
                yield partial(_through_logarithms, goal, context, attempt)


def _by_any_method(goal: Term, region: Region, depth: int) -> Theorem:
    """Term by term, with the whole search for the generic term."""

    def by_search(term: Term, context: Context) -> Theorem:
        return region.search.prove_from(
            without_redundant([f for f in context if f.conclusion.op != "forall"]), term, depth
        )

    low, high, _ = found_in([goal], "sum")[0].args
    by = _with_instances(schemas(region.context), False, by_search)
    return termwise(goal, region.context, by, region.context.fresh(INTEGER, goal), low, high)


def moves(goal: Term, region: Region) -> Iterator[Move]:
    """Known theorems are asked for only after the first round, as they may have to be proved."""
    for may_cite in (False, True) if region.search.effort else (False,):
        if (goal, may_cite) not in region.tried:
            known = region.search.known() if may_cite else ()
            for attempt in _attempts(goal, region, known) if known or not may_cite else ():
                yield closing(attempt)
            region.tried.add((goal, may_cite))
    if found_in([goal], "sum") and not any(node.op in ("binomial", "elementary") for node in subterms(goal)):
        yield Move(0, partial(_by_any_method, goal, region))
