"""`Model.prove`, from the SymPy relation to the checked verdict, beside z3 and cvc5 with the polynomial in hand."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from sympy import Expr, binomial, exp, symbols
from sympy.core.cache import clear_cache

from benchmarks.conjectures import conjectures, sampling_contradicts, z3_verdict
from benchmarks.harness import Row, timed
from benchmarks.solvers import ask
from verify import Model, beta, k, t
from verify.proofs import Elementary, field_sum

_HEADLINE_SECONDS, _OTHER_SECONDS, _SLOW_SECONDS = 30, 3, 0.2
_CONJECTURES, _CONJECTURE_SECONDS, _Z3_SECONDS, _SAMPLES = 500, 5, 0.5, 400

r, x, z = symbols("r x z")


def _sharp(M: Model, ones: int) -> Expr:
    return M.specialise(field_sum(k - 3, ones))


def _corner(M: Model, quantity: Expr) -> Expr:
    """The quantity at a corner of the box [−r, r]^k, where Lemmas 20 and 21 are polynomial."""
    return quantity.xreplace({field: r if n else -r for n, field in enumerate(M.ts)})


def _folded_mean(M: Model, i: int) -> Expr:
    total = _corner(M, Elementary(i, *M.ts).doit() + Elementary(M.k - i, *M.ts).doit())
    return total / binomial(M.k, i) / (exp(i * r) + exp((M.k - i) * r))


Question = Callable[[Model], tuple[object, object]]
_QUESTIONS: dict[str, Question] = {
    "F″ ≤ 0": lambda M: (M.F.diff(t, 2) <= 0, t >= 0),
    "BC ≤ AD": lambda M: (M.B * M.C <= M.A * M.D, ()),
    "∂tF ≥ −1": lambda M: (M.F.diff(t) >= -1, ()),
    "A ≥ D": lambda M: (M.A >= M.D, [field >= 0 for field in M.ts[:-2]]),
    "∂β slope ≥ 0": lambda M: (M.slope.diff(beta) >= 0, ()),
    "∂βF ≥ 0": lambda M: (M.F.diff(beta) >= 0, t > 0),
    "the message grows": lambda M: (M.message.diff(M.ts[0]) >= 0, ()),
    "B♯C♯ ≤ A♯D♯": lambda M: (_sharp(M, 2) * _sharp(M, 1) <= _sharp(M, 3) * _sharp(M, 0), ()),
    "Lemma 20 at a corner": lambda M: (_corner(M, M.a) <= M.a_diagonal.xreplace({t: r}), r >= 0),
    "Lemma 21 at a corner": lambda M: (_folded_mean(M, M.k // 2 - 1) <= _folded_mean(M, M.k // 2), r >= 0),
    "Lemma 22: q falls": lambda M: (M.q(x, 0) >= M.q(z, 0), [x >= 1, x <= z]),
    "Lemma 22: q is least at the ends": lambda M: (M.q(x, 0) >= M.q(z, 0), [z >= 1, x > 0, x >= 1 / z, x <= z]),
}


def _ours(name: str, model: Model) -> tuple[float, object]:
    relation, given = _QUESTIONS[name](model)
    results = []
    seconds = timed(lambda: (clear_cache(), results.append(model.prove(relation, given, seconds=60))), 3, patience=10)
    return seconds, results[-1]


def _beside_solvers(name: str, model: Model, patience: float, ratio: float) -> Iterator[Row]:
    """A row against the better solver, if that one is slow. A solver that gives up counts with the time that it had."""
    seconds, result = _ours(name, model)
    answers = {solver: ask(solver, result.smtlib(), patience) for solver in ("z3", "cvc5")}
    solver = min(answers, key=lambda key: (answers[key][0] == "unknown", answers[key][1]))
    answer, peer_seconds = answers[solver]
    holds = result.status != "undecided" and (result.status, "unsat") not in [
        ("refuted", a) for a, _ in answers.values()
    ]
    if peer_seconds > _SLOW_SECONDS or not holds:
        note = f"{result.status}; " + ", ".join(f"{key}: {a} in {s:.2f} s" for key, (a, s) in answers.items())
        peer = "z3, cvc5: no answer" if answer == "unknown" else solver
        yield Row("prove", f"{name} in {model}", seconds, peer, peer_seconds, ratio, note=note, holds=holds)


def obligations() -> Iterator[Row]:
    """The paper's own inequalities, for every h."""
    headline = [("F″ ≤ 0", 4), ("BC ≤ AD", 6)]
    for name, size in headline:
        yield from _beside_solvers(name, Model(d=3, k=size), _HEADLINE_SECONDS, 100)
    seconds, result = _ours("∂tF ≥ −1", Model(d=3, k=64))
    yield Row("prove", "∂tF ≥ −1 for every h at k = 64", seconds, most_seconds=10, holds=result.status == "proved")
    others = [
        (name, Model(d=3, k=size)) for name in _QUESTIONS for size in (3, 4, 5, 6, 8) if (name, size) not in headline
    ]
    for name, model in others + [("F″ ≤ 0", Model(d=3, k=size, h="quadratic")) for size in (5, 6, 8, 10)]:
        yield from _beside_solvers(name, model, _OTHER_SECONDS, 2)


def generated(seed: int, count: int = _CONJECTURES) -> Iterator[Row]:
    """Random conjectures, with each verdict held against z3 and against dense sampling."""
    tally, spent, overrun = Counter[str](), 0.0, 0.0
    for conjecture in islice(conjectures(seed), count):
        start = time.perf_counter()
        result = conjecture.model.prove(conjecture.relation, conjecture.given, seconds=_CONJECTURE_SECONDS)
        seconds = time.perf_counter() - start
        spent, overrun = spent + seconds, max(overrun, seconds - _CONJECTURE_SECONDS)
        tally[result.status] += 1
        if result.status != "undecided":
            second = z3_verdict(result, _Z3_SECONDS)
            tally["answered by z3"] += second is not None
            tally["contradicted"] += second not in (None, result.status) or sampling_contradicts(
                conjecture, result, _SAMPLES
            )
    share = 1 - tally["undecided"] / count
    note = f"{share:.1%} decided; " + ", ".join(f"{n} {what}" for what, n in sorted(tally.items()))
    yield Row(
        "prove", f"{count} generated conjectures", spent, note=note, holds=share >= 0.95 and not tally["contradicted"]
    )
    yield Row("prove", f"the longest overrun of a budget of {_CONJECTURE_SECONDS} s", overrun, most_seconds=2.5)


def rows(seed: int) -> Iterator[Row]:
    yield from obligations()
    yield from generated(seed)
