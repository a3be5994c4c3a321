"""Counterexamples to statements about any k: checking them, and their form in JSON."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from flint import fmpq

from verify import limits
from verify.checker.instances import indices, written_out
from verify.checker.points import Isolator, PointChecker, Truth
from verify.checker.statements import Statement
from verify.errors import InputError, Rejected, Undecided
from verify.factor_model import sequences
from verify.factor_model.quantities import Formulas
from verify.factor_model.symbols import Energy, d, k, size_of_h
from verify.numeric import notation
from verify.numeric.arithmetic import ARB, Arithmetic
from verify.numeric.exact import Exact

Values = Mapping[str, Exact]  # by the names of the variables; the entries of h are h_0, h_1, …

point_checker = lru_cache(maxsize=4096)(PointChecker)


def instance_at(statement: Statement, values: Values) -> Statement:
    """The statement written out for the indices among the values."""
    chosen = {}
    for x in indices(statement):
        value = values.get(x.name)
        if not isinstance(value, fmpq) or value.q != 1 or abs(value) > limits.MAX_CERTIFIED_K or (x == k and value < 2):
            raise Rejected(f"{x} must be a whole number, at most {limits.MAX_CERTIFIED_K}")
        chosen[x] = int(value.p)
    return written_out(statement, chosen)


def check_counterexample(statement: Statement, values: Values, isolate: Isolator, arithmetic: Arithmetic = ARB) -> None:
    """Return only if every hypothesis holds at the values and the conclusion fails there."""
    try:
        checker = point_checker(instance_at(statement, values))
        truth, _ = checker.judge(checker.point(values), arithmetic, isolate)
    except (InputError, Undecided) as error:
        raise Rejected(str(error)) from None
    if truth is not Truth.FAILS:
        raise Rejected(
            "the statement holds at the point" if truth is Truth.HOLDS else "a hypothesis fails at the point"
        )


def to_json(statement: Statement, values: Values, model: Formulas | None = None) -> dict[str, Any]:
    """The values that the statement needs, and the d and h of the model if they were given as numbers."""
    variables = (*indices(statement), *instance_at(statement, values).variables)
    data: dict[str, Any] = {}
    if d in variables or (model and isinstance(model.d, int)):
        data["d"] = int(fmpq(values["d"]).p) if d in variables else model and model.d
    if size := size_of_h(variables):
        data |= {"k": size, "h": [notation.text(values[Energy(i, size).name]) for i in range(size + 1)]}
    elif k in variables:
        data["k"] = int(fmpq(values["k"]).p)
    elif model and model.sequence:
        data |= {"k": model.k, "h": [notation.text(entry) for entry in model.sequence]}
    rest = (x for x in variables if x not in (d, k) and not isinstance(x, Energy))
    return data | {x.name: notation.text(values[x.name]) for x in rest}


def from_json(data: Any) -> Values:
    """The values in a counterexample. Anything malformed raises Rejected."""
    if not isinstance(data, Mapping):
        raise Rejected("a counterexample is a JSON object")
    try:
        values = {name: notation.number(v, name) for name, v in data.items() if name != "h" or not isinstance(v, list)}
        if "h" in data and "h" not in values:
            h = sequences.symmetric_concave(data["h"], data.get("k"))
            values |= {"k": fmpq(len(h) - 1)} | {f"h_{i}": entry for i, entry in enumerate(h)}
    except (InputError, Undecided) as error:
        raise Rejected(str(error)) from None
    return values
