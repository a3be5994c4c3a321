"""Read a derivation as a person would: which inferences carry the argument, and which are routine."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

from verify.kernel.axioms import AXIOMS
from verify.kernel.rules import Theorem
from verify.kernel.terms import FALSE, ZERO, Term, subterms
from verify.reports.widths import size

Node = TypeVar("Node", Theorem, "Inference")
STEP = "step: "
_LETTERS = frozenset().union(*(formula.variables for formula in AXIOMS.values()))
_LARGEST_STANDARD, _LARGEST_SIDE_CONDITION = 60, 4  # nodes
_ROUTINE = ("", "induction hypothesis")


def _label(theorem: Theorem) -> str:
    return theorem.arguments[1] if theorem.rule == "remark" else ""


class Inference:
    """A theorem with what a page needs to know of its derivation. Only a `Reader` makes one.

    `label` is that of a tactic's remark, or else empty. A step of the written proof has no premises here, since it is
    told apart. `steps` and `citations` are those that the inference rests on, and `landmarks` the outermost inferences
    that a reader should be shown. Each is in the order of the argument, and may include the inference itself.
    """

    def __init__(self, theorem: Theorem, premises: tuple["Inference", ...]) -> None:
        self.theorem, self.premises, self.label = theorem, premises, _label(theorem)
        self.rule, self.arguments = theorem.rule, theorem.arguments
        self.hypotheses, self.conclusion = theorem.hypotheses, theorem.conclusion
        self.is_step = self.label.startswith(STEP)
        self.is_citation = self.is_step or self.label.startswith("cite")
        self.steps: tuple[Inference, ...] = (self,) if self.is_step else _each_once([x.steps for x in premises])
        self.citations: tuple[Inference, ...] = _each_once([premise.citations for premise in premises])
        if self.is_citation and not self.is_step:
            self.citations += (self,)
        self.landmarks: tuple[Inference, ...] = _landmarks(self)

    @property
    def needs_argument(self) -> bool:
        """Whether it takes an argument of its own, beyond citing facts and the sign of a small term."""
        return any(not found.is_citation and not is_small(found) for found in self.landmarks)


def _each_once(groups: list[tuple[Inference, ...]]) -> tuple[Inference, ...]:
    if len(groups) == 1:
        return groups[0]
    return tuple(dict.fromkeys(chain(*groups))) if any(groups) else ()


class Reader:
    """Turns theorems into inferences, and those that are alike into one, as a certificate does.

    Which theorems are one object depends on what the process had proved before. A page must not depend on that.
    """

    def __init__(self) -> None:
        self._read: dict[Theorem, Inference] = {}
        self._alike: dict[tuple[object, ...], Inference] = {}

    def __call__(self, theorem: Theorem) -> Inference:
        read = self._read
        for node in in_order(theorem, lambda node: node in read or _label(node).startswith(STEP)):
            if node not in read:
                label = _label(node)
                premises = () if label.startswith(STEP) else tuple([read[premise] for premise in node.premises])
                key = (node.rule, label, node.conclusion, premises)
                read[node] = self._alike.get(key) or self._alike.setdefault(key, Inference(node, premises))
        return read[theorem]

    def proof(self, step: Inference) -> Inference:
        return self(step.theorem.premises[0])


def beneath(theorem: Inference) -> Iterator[Inference]:
    """The inferences that the theorem rests on, the nearest first. It does not look behind a citation."""
    seen, waiting = {theorem}, deque([theorem])
    while waiting:
        for premise in waiting.popleft().premises:
            if premise not in seen:
                seen.add(premise)
                yield premise
                if not premise.is_citation:
                    waiting.append(premise)


def proof_of(theorem: Inference, *formulas: Term) -> Inference | None:
    """The nearest inference beneath the theorem that concludes one of the formulas."""
    return next((found for found in beneath(theorem) if found.conclusion in formulas), None)


def in_order(theorem: Node, stop: Callable[[Node], bool]) -> list[Node]:
    """The theorem and those beneath it, each after its premises. Those of one where it is to stop are left out."""
    done: dict[Node, None] = {}
    path = [(theorem, iter(() if stop(theorem) else theorem.premises))]
    while path:
        for premise in path[-1][1]:
            if premise not in done:
                path.append((premise, iter(() if stop(premise) else premise.premises)))
                break
        else:
            done[path.pop()[0]] = None
    return list(done)


def cited_step(citation: Inference) -> Inference | None:
    """The theorem of the step that a citation is an instance of."""
    label = STEP + citation.label.partition(": ")[2]
    return next((found for found in beneath(citation) if found.label == label), None)


def side_conditions(citation: Inference) -> list[Inference]:
    """The proofs that the hypotheses of a cited fact hold."""
    found, node = [], citation.premises[0]
    while node.rule == "modus_ponens":
        node, conditions = node.premises
        found.append(conditions)
    return found[::-1]


def last_part(formula: Term) -> Term:
    """A statement's relation, without the conditions of definedness that stand before it."""
    return last_part(formula.args[-1]) if formula.op == "and" and formula.args else formula


def is_absurd(theorem: Inference) -> bool:
    """Whether the theorem is drawn from falsehood."""
    return theorem.rule == "cases" and len(theorem.premises) == 1


def is_assumed(theorem: Inference) -> bool:
    while theorem.rule in ("conjoin", "conjunct") and theorem.premises:
        theorem = theorem.premises[-1]
    return theorem.rule == "assume"


def cut(theorem: Inference) -> tuple[Inference, list[Inference]] | None:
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


def parts(theorem: Inference) -> list[Inference]:
    """The theorems that were joined to a conjunction, or else the theorem itself."""
    return [part for premise in theorem.premises for part in parts(premise)] if theorem.rule == "conjoin" else [theorem]


def product_of_signs(theorem: Inference) -> tuple[Term, list[Term]] | None:
    """If the theorem only says that a square times some factors is not negative: that, and the factors' signs."""
    if theorem.rule == "rewrite":
        return product_of_signs(theorem.premises[0])
    if theorem.rule == "modus_ponens" and (found := cut(theorem)):
        return product_of_signs(found[0])
    formula = theorem.conclusion
    if theorem.rule != "polynomial" or theorem.arguments[-1] or formula.op != ">=":
        return None
    left, right = formula.args
    if right is not ZERO or left.op != "mul" or not any(x.op == "power" and x.data % 2 == 0 for x in subterms(left)):
        return None
    return formula, [sign.conclusion for sign in theorem.premises if sign.conclusion.args[0].op != "power"]


def branches(theorem: Inference) -> Iterator[tuple[tuple[Term, ...], Inference]]:
    """The conditions and the proof of each case. A case that only splits again gives way to its own cases."""
    for branch in theorem.premises[1:]:
        condition = branch.conclusion.args[0]
        proof = inner = branch.premises[0] if branch.rule == "discharge" else branch
        while inner.label == "cases" or inner.rule in ("rewrite", "unfold"):
            inner = inner.premises[0]
        if inner.rule == "cases" and len(inner.premises) > 2:
            yield from (((condition, *more), deeper) for more, deeper in branches(inner))
        else:
            yield (condition,), proof


def _is_standard(instance: Inference, found: Sequence[Inference]) -> bool:
    """Whether an instance looks like one of the toolkit's own lemmas: short, in single letters, and plainly proved."""
    general, _, values = instance.arguments
    if not all(len(x.data[0]) == 1 for x in general.conclusion.variables):
        return False
    if all(node.label == "induction" for node in found):
        return True
    is_plain = all(node.label in ("", "algebra", "cases", "induction") for node in found)
    is_general = general.conclusion.variables <= _LETTERS or any(value.op != "variable" for value in values)
    return is_plain and is_general and size(general.conclusion) <= _LARGEST_STANDARD


def _is_lemma(theorem: Inference, found: Sequence[Inference]) -> bool:
    """The same for a lemma that is used in its own letters. No tactic has marked its proof."""
    is_short = theorem.conclusion.variables <= _LETTERS and size(theorem.conclusion) <= _LARGEST_STANDARD
    return not theorem.hypotheses and is_short and all(node.label in ("", "induction") for node in found)


def _landmarks(theorem: Inference) -> tuple[Inference, ...]:
    """What a tactic has marked, what needed a certificate, and what encloses either in a case or a quantifier."""
    if theorem.label not in _ROUTINE or (theorem.rule == "polynomial" and _has_certificate(theorem)):
        return (theorem,)
    if not (inner := _each_once([premise.landmarks for premise in theorem.premises])):
        return ()
    if _is_calculus(theorem.conclusion):
        return tuple(found for found in inner if found.is_citation)
    if theorem.rule == "instantiate":
        return () if _is_standard(theorem, inner) else (theorem,)
    if theorem.rule in ("discharge", "cases") and _is_lemma(theorem, inner):
        return ()
    opens_scope = theorem.rule in ("cases", "eliminate", "generalise")
    if opens_scope and any(not found.hypotheses <= theorem.hypotheses for found in inner):
        return (theorem,)
    return inner


def is_borrowed(induction: Inference, theorem: Inference) -> bool:
    """Whether an induction beneath the theorem belongs to one of the toolkit's own lemmas."""
    is_unmarked = all(node.label in ("induction", *_ROUTINE) for node in beneath(induction))
    return is_unmarked and induction not in theorem.landmarks


def is_small(theorem: Inference) -> bool:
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


def _has_certificate(theorem: Inference) -> bool:
    """Whether a use of the rule `polynomial` needed more than the signs of the coefficients."""
    return any(theorem.arguments[-1].values())
