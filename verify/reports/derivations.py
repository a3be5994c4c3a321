"""Read a derivation as a person would: which inferences carry the argument, and which are routine."""

from collections import deque
from collections.abc import Callable, Iterator

from verify.kernel.rules import Theorem
from verify.kernel.terms import Term

STEP = "step: "
_ROUTINE = ("induction hypothesis",)


def mark(theorem: Theorem) -> str:
    """The label of a tactic's remark, or "" for any other inference."""
    return theorem.arguments[1] if theorem.rule == "remark" else ""


def is_citation(theorem: Theorem) -> bool:
    return mark(theorem).startswith(("cite", STEP))


def beneath(theorem: Theorem, stop: Callable[[Theorem], bool] = is_citation) -> Iterator[Theorem]:
    """The inferences that the theorem rests on, the nearest first. It does not look behind one where it is to stop."""
    seen, waiting = {theorem}, deque([theorem])
    while waiting:
        for premise in waiting.popleft().premises:
            if premise not in seen:
                seen.add(premise)
                yield premise
                if not stop(premise):
                    waiting.append(premise)


def proof_of(theorem: Theorem, *formulas: Term) -> Theorem | None:
    """The nearest inference beneath the theorem that concludes one of the formulas."""
    return next((found for found in beneath(theorem) if found.conclusion in formulas), None)


def in_order(theorem: Theorem, stop: Callable[[Theorem], bool]) -> list[Theorem]:
    """The theorem and those beneath it, each after its premises. Those of one where it is to stop are left out."""
    done: dict[Theorem, None] = {}
    path = [(theorem, iter(() if stop(theorem) else theorem.premises))]
    while path:
        premise = next((premise for premise in path[-1][1] if premise not in done), None)
        if premise is None:
            done[path.pop()[0]] = None
        else:
            path.append((premise, iter(() if stop(premise) else premise.premises)))
    return list(done)


def cited_step(citation: Theorem) -> Theorem | None:
    """The theorem of the step that a citation is an instance of."""
    if mark(citation).startswith(STEP):
        return citation
    label = STEP + mark(citation).partition(": ")[2]
    return next((found for found in beneath(citation) if mark(found) == label), None)


def side_conditions(citation: Theorem) -> list[Theorem]:
    """The proofs that the hypotheses of a cited fact hold."""
    found, node = [], citation.premises[0]
    while node.rule == "modus_ponens" and not mark(citation).startswith(STEP):
        node, conditions = node.premises
        found.append(conditions)
    return found[::-1]


def last_part(formula: Term) -> Term:
    """A statement's relation, without the conditions of definedness that stand before it."""
    return last_part(formula.args[-1]) if formula.op == "and" and formula.args else formula


def is_absurd(theorem: Theorem) -> bool:
    """Whether the theorem is drawn from falsehood."""
    return theorem.rule == "cases" and len(theorem.premises) == 1


class Landmarks:
    """Finds the inferences that a reader should be shown: those that a tactic has marked, and what encloses them."""

    def __init__(self) -> None:
        self._found: dict[Theorem, tuple[Theorem, ...]] = {}

    def _is_marked(self, theorem: Theorem) -> bool:
        return bool(mark(theorem)) and mark(theorem) not in _ROUTINE

    def _of(self, theorem: Theorem) -> tuple[Theorem, ...]:
        if self._is_marked(theorem):
            return (theorem,)
        inner = tuple(dict.fromkeys(found for premise in theorem.premises for found in self._found[premise]))
        if theorem.rule == "instantiate" and inner:  # the toolkit's own lemmas have no mark but that of induction
            return (theorem,) if any(mark(found) != "induction" for found in inner if found.rule != "cases") else ()
        opens_scope = theorem.rule in ("cases", "eliminate", "generalise")
        if opens_scope and any(not found.hypotheses <= theorem.hypotheses for found in inner):
            return (theorem,)
        return inner

    def __call__(self, theorem: Theorem) -> tuple[Theorem, ...]:
        """The outermost such inferences, the theorem itself among them, in the order of the argument."""
        if theorem not in self._found:
            for node in in_order(theorem, lambda node: node in self._found or self._is_marked(node)):
                if node not in self._found:
                    self._found[node] = self._of(node)
        return self._found[theorem]
