"""Words for the methods that tactics mark with a remark.

In a template, {0}, {1}, … stand for the remark's terms, and {all} for the list of them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from verify.kernel.axioms import derivative
from verify.kernel.terms import Term, equal, function, make

Goals = Iterator[tuple[str, Sequence[Term]]]  # words for each smaller goal, and the forms that it may have


def _signs(term: Term, *ops: str) -> list[Term]:
    return [make(op, term, 0) for op in ops]


def _termwise(generic: Term, left: Term, *_: Term) -> Goals:
    yield "For {2} from {3} to {4}, the generic term satisfies", _signs(generic, ">=", "==")
    if left.op != "number":
        yield (
            "What is left, with the end terms by which a sum differs from that range, satisfies",
            _signs(left, ">=", "=="),
        )


def _pairs(pair: Term, *_: Term) -> Goals:
    yield "For {1} and {2} from {3} to {4}, the pair satisfies", _signs(pair, ">=", "==")


def _fence(term: Term, x: Term, low: Term, high: Term) -> Goals:
    yield "At the lower end,", [function(x, term)(low) <= 0]
    yield "At any zero {1} from {2} to {3},", [derivative(function(x, term), x) < 0]


def _intermediate_value(term: Term, x: Term, low: Term, high: Term) -> Goals:
    yield "At the lower end,", [function(x, term)(low) >= 0]
    yield "At the upper end,", [function(x, term)(high) <= 0]


def _taylor(term: Term, x: Term, low: Term, high: Term, order: Term) -> Goals:
    for n in range(int(order.data.p) + 1):
        value = function(x, term)(low)
        yield f"At {{2}}, for the order {n},", [value > 0 if n == order.data else equal(value, 0)]
        term = derivative(function(x, term), x)


@dataclass(frozen=True)
class Method:
    """`name` is for an outline, and `words` open the argument. Without `goals`, the argument simply goes on."""

    name: str
    words: str = ""
    goals: Callable[..., Goals] | None = None


_MIRRORED = "Average each sum with its reverse: its first term with its last, and so on. "
_TERMWISE = "Bring the sums to one range, and compare them term by term."
_PAIRS = (
    "Write the products of sums as one double sum, and add its terms ({1}, {2}) and ({2}, {1}). These pairs add up to "
    "twice the double sum, so it is enough to show the relation for each pair."
)

METHODS = {
    "algebra": Method(""),
    "cases": Method("cases"),
    "each value": Method("cases", "Take each possible value of {0} in turn."),
    "value": Method("", "So {0} = {1}."),
    "induction": Method(
        "induction",
        "Use induction on {0}: we may assume the statement at all values that make this smaller, and not negative.",
    ),
    "termwise": Method("comparing sums term by term", _TERMWISE, _termwise),
    "termwise mirrored": Method("comparing sums term by term", _MIRRORED + _TERMWISE, _termwise),
    "pairs": Method("pairing the terms of a double sum", _PAIRS, _pairs),
    "pairs mirrored": Method("pairing the terms of a double sum", _MIRRORED + _PAIRS, _pairs),
    "monotone": Method("the sign of a derivative"),
    "fence": Method(
        "the sign of a derivative at each zero",
        "As {1} goes from {2} to {3}, the function {0} starts at 0 or below, and falls at each of its zeros. So it "
        "ends below 0.",
        _fence,
    ),
    "intermediate value": Method(
        "the intermediate value theorem",
        "Apply the intermediate value theorem to {0}, as {1} goes from {2} to {3}.",
        _intermediate_value,
    ),
    "taylor": Method(
        "Taylor's theorem",
        "By Taylor's theorem, {0} is positive for {1} just above {2}, as its first derivative that is not 0 there is "
        "positive.",
        _taylor,
    ),
    "substitution": Method("a change of variable", "Put {0} = {1}, with a new variable {2}."),
    "subtraction": Method("subtracting a hypothesis", "Take away {1} times the hypothesis {0}."),
    "factors": Method("factoring"),
    "exponentiate": Method("taking exponentials", "Take exponentials."),
    "logarithms": Method("taking logarithms", "Both sides are positive, so take their logarithms."),
    "real variable": Method("", "It holds even for all real {1}."),
    "squaring": Method("squaring", "Multiply by the positive term {0}, which removes a root."),
    "waves": Method("bounding sines and cosines", "It is enough to put 1 and −1 for each of {all}."),
    "solve": Method("solving a hypothesis"),
    "boxes": Method("ball arithmetic"),
    "squares": Method("a sum of squares"),
    "symmetry": Method("symmetry", "The statement is symmetric in {all}, so we may take {0} to be the least of them."),
    "differences": Method("ordering the variables", "Order the variables, and write each by their differences."),
}
