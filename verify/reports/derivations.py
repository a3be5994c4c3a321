"""Read a derivation as a person would: which inferences carry the argument, and which are routine."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

from verify.kernel.axioms import AXIOMS
from verify.kernel.rules import Theorem
from verify.kernel.terms import FALSE, ZERO, Term, subterms
from verify.reports.widths import size

STEP = "step: "
_LETTERS = frozenset().union(*(formula.variables for formula in AXIOMS.values()))
_LARGEST_STANDARD, _LARGEST_SIDE_CONDITION = 60, 4  # nodes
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


def is_assumed(theorem: Theorem) -> bool:
    while theorem.rule in ("conjoin", "conjunct") and theorem.premises:
        theorem = theorem.premises[-1]
    return theorem.rule == "assume"


def cut(theorem: Theorem) -> tuple[Theorem, list[Theorem]] | None:
    """If the theorem only supplies proofs for some hypotheses of another: that other one, and those proofs."""
    proofs = []
    while theorem.rule == "modus_ponens":
        theorem, proof = theorem.premises
        proofs.append(proof)
    for _ in proofs:
        if theorem.rule != "discharge":
            return None
        theorem = theorem.premises[0]
    return theorem, [part for proof in reversed(proofs) for part in parts(proof)]


def parts(theorem: Theorem) -> list[Theorem]:
    """The theorems that were joined to a conjunction, or else the theorem itself."""
    return [part for premise in theorem.premises for part in parts(premise)] if theorem.rule == "conjoin" else [theorem]


def product_of_signs(theorem: Theorem) -> tuple[Term, list[Term]] | None:
    """If the theorem only says that a square times some factors is not negative: that, and the factors' signs."""
    if theorem.rule == "rewrite":
        return product_of_signs(theorem.premises[0])
    if theorem.rule == "modus_ponens" and (found := cut(theorem)):
        return product_of_signs(found[0])
    formula = theorem.conclusion
    if theorem.rule != "modus_ponens" or theorem.premises[0].rule != "instantiate" or formula.op != ">=":
        return None
    left, right = formula.args
    if right is not ZERO or left.op != "mul" or not any(x.op == "power" and x.data % 2 == 0 for x in subterms(left)):
        return None
    return formula, [part.conclusion for part in parts(theorem.premises[1]) if part.conclusion.variables]


def branches(theorem: Theorem) -> Iterator[tuple[tuple[Term, ...], Theorem]]:
    """The conditions and the proof of each case. A case that only splits again gives way to its own cases."""
    for branch in theorem.premises[1:]:
        condition = branch.conclusion.args[0]
        proof = inner = branch.premises[0] if branch.rule == "discharge" else branch
        while mark(inner) == "cases" or inner.rule in ("rewrite", "unfold"):
            inner = inner.premises[0]
        if inner.rule == "cases" and len(inner.premises) > 2:
            yield from (((condition, *more), deeper) for more, deeper in branches(inner))
        else:
            yield (condition,), proof


def _is_standard(instance: Theorem, found: Sequence[Theorem]) -> bool:
    """Whether an instance looks like one of the toolkit's own lemmas: short, in single letters, and plainly proved."""
    general, _, values = instance.arguments
    if not all(len(x.data[0]) == 1 for x in general.conclusion.variables):
        return False
    if all(mark(node) == "induction" for node in found):
        return True
    is_plain = all(mark(node) in ("", "algebra", "cases", "induction") for node in found)
    is_general = general.conclusion.variables <= _LETTERS or any(value.op != "variable" for value in values)
    return is_plain and is_general and size(general.conclusion) <= _LARGEST_STANDARD


def _is_lemma(theorem: Theorem, found: Sequence[Theorem]) -> bool:
    """The same for a lemma that is used in its own letters. No tactic has marked its proof."""
    is_short = theorem.conclusion.variables <= _LETTERS and size(theorem.conclusion) <= _LARGEST_STANDARD
    return not theorem.hypotheses and is_short and all(mark(node) in ("", "induction") for node in found)


class Landmarks:
    """Finds the inferences that a reader should be shown: those that a tactic has marked, those that needed a
    certificate, and those that enclose either in a case or a quantifier."""

    def __init__(self) -> None:
        self._found: dict[Theorem, tuple[Theorem, ...]] = {}

    def _is_marked(self, theorem: Theorem) -> bool:
        return bool(mark(theorem)) and mark(theorem) not in _ROUTINE

    def _of(self, theorem: Theorem) -> tuple[Theorem, ...]:
        if self._is_marked(theorem) or (theorem.rule == "polynomial" and _is_telling(theorem)):
            return (theorem,)
        inner = tuple(dict.fromkeys(found for premise in theorem.premises for found in self._found[premise]))
        if inner and _is_calculus(theorem.conclusion):
            return tuple(filter(is_citation, inner))
        if theorem.rule == "instantiate" and inner:
            return () if _is_standard(theorem, inner) else (theorem,)
        if inner and theorem.rule in ("discharge", "cases") and _is_lemma(theorem, inner):
            return ()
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

    def is_heavy(self, theorem: Theorem) -> bool:
        """Whether the theorem takes an argument of its own, beyond citing facts and the sign of a small term."""
        return any(not is_citation(found) and not is_small(found) for found in self(theorem))


def is_borrowed(induction: Theorem, theorem: Theorem) -> bool:
    """Whether an induction beneath the theorem belongs to one of the toolkit's own lemmas."""
    is_unmarked = all(mark(node) in ("", "induction", *_ROUTINE) for node in beneath(induction))
    return is_unmarked and induction not in Landmarks()(theorem)


def is_small(theorem: Theorem) -> bool:
    """Whether it gives the sign of a very small term or of a square, or says that a term is not 0."""
    formula = last_part(theorem.conclusion)
    is_square = formula.op == ">=" and formula.args[1] is ZERO and formula.args[0].op == "power"
    if formula.op == "not" or (is_square and formula.args[0].data % 2 == 0):
        return True
    return formula is not FALSE and size(formula) <= _LARGEST_SIDE_CONDITION


def _is_calculus(formula: Term) -> bool:
    """Whether the formula only says that a derivative exists, or what it is."""
    formula = last_part(formula)
    return formula.op == "differentiable" or (formula.op == "==" and formula.args[0].op == "derivative")


def _is_telling(theorem: Theorem) -> bool:
    """Whether a use of the rule `polynomial` needed more than the signs of the coefficients."""
    return any(theorem.arguments[-1].values())
