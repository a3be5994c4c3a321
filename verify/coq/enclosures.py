"""The rule enclose, for the checker of Enclosures.v, which follows the kernel's cuts."""

from collections.abc import Sequence

from verify.coq.arithmetic import checked
from verify.coq.code import Code, call, listed, natural, positive, whole
from verify.coq.terms import translated
from verify.kernel.terms import ONE, RELATIONS, ZERO, Term, make

_MORE_BITS = 16  # Interval and Arb round differently
_COMPARISONS = {"==": "Is", "<": "Below", "<=": "UpTo", ">": "Over", ">=": "From"}
_FUNCTIONS = ("inverse", "exp", "log", "sqrt", "sin", "cos", "atan")


def _number(term: Term) -> Code:
    return (
        call("Whole", whole(term.data.p))
        if term.is_integer
        else call("Part_of", whole(term.data.p), positive(term.data.q))
    )


class _Program:
    """Numbers the terms of a formula, and lists the instruction that computes each from earlier ones."""

    def __init__(self, sides: Sequence[Term]) -> None:
        self.numbers = {side: positive(n) for n, side in enumerate(sides, 1)}
        self.instructions: list[tuple[Term, Code]] = []
        self.others: list[Term] = []  # the formulas that are neither relations nor connectives

    def __call__(self, term: Term) -> Code:
        if term not in self.numbers:
            if instruction := self._instruction(term):
                self.instructions.append((term, instruction))
            self.numbers[term] = positive(len(self.numbers) + 1)
        return self.numbers[term]

    def _instruction(self, term: Term) -> Code | None:
        """None for a term about which nothing is known."""
        op, args = term.op, term.args
        if op in ("number", "pi"):
            return call("Pi") if op == "pi" else call("Number", _number(term))
        if op in ("add", "mul"):
            if len(args) < 2:
                return call("Copy", self(args[0] if args else ONE if op == "mul" else ZERO))
            earlier = args[0]
            for arg in args[1:-1]:
                self(earlier := make(op, earlier, arg))
            return call("Sum" if op == "add" else "Product", self(earlier), self(args[-1]))
        if op == "power":
            return call("Power", self(args[0]), natural(term.data))
        if op == "if":
            return call("Branch", self.formula(args[0]), self(args[1]), self(args[2]))
        return call("Apply", call(f"Of_{op}"), self(args[0])) if op in _FUNCTIONS else None

    def formula(self, formula: Term) -> Code:
        op = formula.op
        if op in RELATIONS:
            return call("Compare", call(_COMPARISONS[op]), *map(self, formula.args))
        if op not in ("not", "implies", "and", "or"):
            self.others.append(formula)
            return call("Other", natural(len(self.others) - 1))
        parts = list(map(self.formula, formula.args))
        if op in ("not", "implies"):
            return call("Negation" if op == "not" else "Implication", *parts)
        code = parts.pop() if parts else call("Truth" if op == "and" else "Falsehood")
        for part in reversed(parts):
            code = call("Conjunction" if op == "and" else "Disjunction", part, code)
        return code


def _subdivision(cuts: Sequence[int]) -> Code:
    """The kernel's list as a tree."""
    later: list[Code] = []
    for cut in reversed(cuts):
        settled = cut < 0
        later.append(
            call("Settle", natural(-1 - cut)) if settled else call("Halve", positive(cut + 1), later.pop(), later.pop())
        )
    return later.pop()


def enclose(goal: Term, box: Sequence[Sequence[Term]], bounds: Sequence[Code], bits: int, cuts: Sequence[int]) -> Code:
    """Each side of the box is a term and its two ends, and `bounds` proves that it lies between them."""
    program = _Program([x for x, _, _ in box])
    formula = program.formula(goal)
    sides = listed("side", [call("Side", program(x), _number(low), _number(high)) for x, low, high in box])
    instructions = listed("line", [call("Line", program(term), code) for term, code in program.instructions])
    data = [positive(bits + _MORE_BITS), instructions, formula, sides, _subdivision(cuts)]
    others = listed("Prop", [translated(other) for other in program.others])
    values = [call("refl", translated(term)) for term, _ in program.instructions]
    return checked("enclosure_sound", "check_enclosure", data, list(program.numbers), others, *bounds, *values)
