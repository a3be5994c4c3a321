"""A symmetric concave sequence rises towards its middle."""

from collections.abc import Callable

from sympy import Expr

from proofs_checks.common.letters import a, b, h, i, j
from verify import Equal, k
from verify.proofs import CONCAVE, SYMMETRIC, Algebra, Cases, Instance, Step, earlier


def towards_middle(
    title: str, term: Callable[[Expr], Expr], rise: Instance, *symmetry: Instance, given: object = ()
) -> Step:
    """From term(a) ≤ term(a + 1) in the first half and term(k − a) = term(a): nearer the middle is no smaller."""
    return Step(
        title,
        term(a) <= term(b),
        given=[given, a >= 0, a <= b, a + b <= k],
        induction=b - a,
        by=Cases([Equal(b, a), Equal(b, k - a)], by=Algebra(rise, earlier(a=a + 1), *symmetry)),
    )


def by_distance(*ordered: Step, using: tuple[object, ...] = ()) -> Cases:
    """Compare the indices i and j by their distance from k/2, with h and with each `ordered` step about a and b."""
    orders = ((i, j), (j, i), (k - j, k - i), (k - i, k - j))
    facts = [step(a=first, b=second) for step in (unimodal, *ordered) for first, second in orders]
    return Cases([i <= j, i + j <= k], by=Algebra(SYMMETRIC(i), SYMMETRIC(j), *using, *facts))


increments_fall = Step(
    "The increments of h fall",
    h[b + 1] - h[b] <= h[a + 1] - h[a],
    given=[a >= 0, a <= b, b < k],
    induction=b - a,
    by=Cases(Equal(b, a), by=Algebra(earlier(b=b - 1), CONCAVE(b))),
)
rises = Step(
    "h rises in its first half",
    h[a] <= h[a + 1],
    given=[a >= 0, 2 * a < k],
    by=Algebra(increments_fall(b=k - 1 - a), SYMMETRIC(a), SYMMETRIC(a + 1)),
)
unimodal = towards_middle("h is no smaller nearer its middle", h.__getitem__, rises(), SYMMETRIC(a))
