"""Small derived rules for moving theorems between sets of hypotheses."""

from collections.abc import Sequence

from flint import fmpq

from verify.kernel import rules
from verify.kernel.axioms import all_of, negation
from verify.kernel.expansion import comparison
from verify.kernel.rules import Theorem
from verify.kernel.terms import ZERO, Term
from verify.tactics.context import assume


def gap_of(relation: Term) -> Term:
    """The larger side less the smaller."""
    larger, smaller, _ = comparison(relation)
    return larger if smaller is ZERO else larger - smaller


def kind_of(relation: Term) -> str:
    """How the gap compares with 0: >, >=, == or !=."""
    return comparison(relation)[2]


def combined(goal: Term, *weighted: tuple[fmpq | int, Theorem]) -> Theorem:
    """The relation whose gap is this weighted sum of the gaps of known relations."""
    if len(weighted) == 1 and weighted[0][1].conclusion is goal:
        return weighted[0][1]
    return rules.linear(goal, [theorem for _, theorem in weighted], [fmpq(weight) for weight, _ in weighted])


def multiplied(factor: Term, equation: Theorem) -> Theorem:
    """From a == b: factor·a == factor·b."""
    lhs, rhs = equation.conclusion.args
    return rules.rearrange(factor * lhs, factor * rhs, [equation])


def parts(conjunction: Theorem) -> list[Theorem]:
    return [rules.conjunct(conjunction, part) for part in conjunction.conclusion.args]


def cut(theorem: Theorem, *lemmas: Theorem) -> Theorem:
    """Put the lemmas' proofs in the place of those hypotheses that they conclude."""
    used = [lemma for lemma in lemmas if lemma.conclusion in theorem.hypotheses and lemma.rule != "assume"]
    for lemma in reversed(used):
        theorem = rules.discharge(lemma.conclusion, theorem)
    for lemma in used:
        theorem = rules.modus_ponens(theorem, lemma)
    return theorem


def implication(conditions: Sequence[Term], theorem: Theorem) -> Theorem:
    """That the conditions together imply the theorem, which then no longer has them as hypotheses."""
    whole = assume(all_of(*conditions))
    used = [rules.conjunct(whole, part) for part in dict.fromkeys(conditions) if part in theorem.hypotheses]
    return rules.discharge(whole.conclusion, cut(theorem, *used))


def either(formula: Term, if_true: Theorem, if_false: Theorem) -> Theorem:
    """Join a proof that may assume the formula with one that may assume its negation."""
    branches = [rules.discharge(formula, if_true), rules.discharge(negation(formula), if_false)]
    return rules.cases(if_true.conclusion, rules.excluded_middle(formula), branches)


def either_way(formula: Term, if_true: Theorem, if_false: Theorem) -> Theorem:
    """The same, marked as a split for the reader; or just one of the proofs, if that does not need its case."""
    for theorem, case in ((if_true, formula), (if_false, negation(formula))):
        if case not in theorem.hypotheses:
            return theorem
    return rules.remark(either(formula, if_true, if_false), "cases", [formula])
