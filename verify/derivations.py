"""List a theorem's derivation, and write it as a certificate. Only reading one needs the kernel."""

import copyreg
import json
import pickle
from collections.abc import Mapping
from itertools import filterfalse
from typing import Any, NamedTuple

from flint import fmpq

from verify.errors import Rejected
from verify.kernel.certificates import FORMAT, Judgement, check
from verify.kernel.rules import Theorem
from verify.kernel.terms import Definition, Term


class Shown(NamedTuple):
    """A judgement without its theorem: what the kernel of a worker process has accepted."""

    statement: Term
    witness: Mapping[Term, Term] | None


def derivation(theorem: Theorem) -> list[Theorem]:
    """The theorem and all that it rests on, each once and after its premises."""
    done: dict[Theorem, None] = {}
    path = [(theorem, iter(theorem.premises))]
    while path:
        premise = next(filterfalse(done.__contains__, path[-1][1]), None)
        if premise is None:
            done[path.pop()[0]] = None
        else:
            path.append((premise, iter(premise.premises)))
    return list(done)


def write(judgement: Judgement) -> dict[str, Any]:
    """The certificate. Steps that are alike are written once."""
    terms: list[list[Any]] = []
    steps: dict[str, tuple[int, list[Any]]] = {}
    positions: dict[Term | Definition | Theorem, int] = {}

    def encoded(item: Any) -> Any:
        if isinstance(item, tuple):
            return [encoded(part) for part in item]
        if not isinstance(item, Term | Definition | Theorem):
            return str(item) if isinstance(item, fmpq) else item
        if item not in positions:
            if isinstance(item, Term):
                terms.append([item.op, encoded(item.data), *encoded(item.args)])
            elif isinstance(item, Definition):
                terms.append(["definition", item.name, *encoded((item.body, *item.parameters))])
            positions[item] = len(terms) - 1
        return positions[item]

    statement, witness = encoded(judgement.statement), judgement.witness
    values = None if witness is None else encoded(tuple(witness.items()))
    for theorem in derivation(judgement.theorem):
        step = [theorem.rule, *encoded(theorem.arguments)]
        positions[theorem] = steps.setdefault(repr(step), (len(steps), step))[0]
    listed = [step for _, step in steps.values()]
    return {"format": FORMAT, "statement": statement, "witness": values, "terms": terms, "steps": listed}


def replay(named: tuple[str, str]) -> tuple[str, Shown | None]:
    """What a certificate shows, from its name and its JSON. None leaves it to the caller, who learns the complaint."""
    name, text = named
    try:
        judgement = check(json.loads(text))
        shown = Shown(judgement.statement, None if judgement.witness is None else dict(judgement.witness))
        pickle.dumps(shown)  # a deep term cannot be sent
    except (Rejected, RecursionError):
        return name, None
    return name, shown


copyreg.pickle(Judgement, lambda judgement: (check, (write(judgement),)))  # another process checks it again
