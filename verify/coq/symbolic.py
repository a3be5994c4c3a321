"""The rules differentiate and write_out, by the lemmas of Calculus.v and Discrete.v."""

from collections.abc import Sequence

from verify.coq.arithmetic import identity
from verify.coq.code import Code, call, computed, fun, hypothesis, natural, positive, proof, whole
from verify.coq.terms import arguments, conjunct, translated
from verify.kernel.axioms import all_of, forall, given
from verify.kernel.symbolic import DERIVATIVES, differentiated
from verify.kernel.terms import INTEGER, ONE, REAL, ZERO, Term, equal, fresh, make


class _Derivative:
    """Proves that terms have the derivatives by x that the kernel finds, given a proof of their `conditions`."""

    def __init__(self, x: Term, conditions: Term, evidence: Code, scope: Sequence[Term]) -> None:
        self._x, self._conditions, self._evidence = x, conditions, evidence
        self._scope = scope  # the terms whose variables are in use
        self._known: dict[Term, tuple[Term, Code]] = {}

    def __call__(self, term: Term) -> tuple[Term, Code]:
        """The derivative, and the proof."""
        if term not in self._known:
            rate = differentiated(term, self._x)[0]
            claim = call("rate", translated(self._x), self._function(term), translated(rate))
            self._known[term] = rate, proof(self._by_rule(term, rate), claim)
        return self._known[term]

    def _function(self, term: Term) -> Code:
        return fun([translated(self._x)], translated(term))

    def _condition(self, formula: Term) -> Code:
        return conjunct(self._conditions, self._evidence, formula)

    def _by_rule(self, term: Term, rate: Term) -> Code:
        x = translated(self._x)
        if term is self._x:
            return call("rate_identity", x)
        if self._x not in term.variables:
            return call("rate_constant", x, translated(term))
        if term.op in ("add", "mul"):
            return self._by_pairs(term, rate)
        if term.op == "sum":
            return self._termwise(term)
        [inner] = term.args
        inner_rate, code = self(inner)
        common = x, self._function(inner), translated(inner_rate), code
        if term.op == "power":
            return call("rate_power", natural(term.data), *common)
        return call(f"rate_{term.op}", *common, *map(self._condition, DERIVATIVES[term.op](inner)[1]))

    def _by_pairs(self, term: Term, wanted: Term) -> Code:
        """Take in one summand or factor at a time, and then rearrange the result."""
        x, so_far = translated(self._x), term.args[0]
        rate, code = self(so_far)
        for arg in term.args[1:]:
            own, evidence = self(arg)
            functions = self._function(so_far), self._function(arg)
            code = call(f"rate_{term.op}", x, *functions, translated(rate), translated(own), code, evidence)
            rate = rate + own if term.op == "add" else rate * arg + so_far * own
            so_far = make(term.op, so_far, arg)
        parts = [*(self(arg)[0] for arg in term.args), *(term.args if term.op == "mul" else ())]
        rearranged = identity(rate, wanted, [part for part in parts if part is not ZERO and part is not ONE])
        return call("rate_equal", x, self._function(term), translated(rate), translated(wanted), code, rearranged)

    def _termwise(self, term: Term) -> Code:
        low, high, f = term.args
        i = fresh(INTEGER, *self._scope)
        needed = differentiated(f(i), self._x)[1]
        binders = [*arguments([i], [i]), hypothesis(translated(all_of(low <= i, i <= high)))]
        evidence = call(self._condition(forall(i, given(low <= i, i <= high, all_of(*needed)))), *binders)
        rate, code = _Derivative(self._x, all_of(*needed), evidence, [*self._scope, i])(f(i))
        x, index = translated(self._x), translated(i)
        functions = fun([x, index], translated(f(i))), fun([index], translated(rate))
        return call("rate_sum", x, translated(low), translated(high), *functions, fun(binders, code))


def differentiate(f: Term, at: Term) -> Code:
    x = fresh(REAL, f)
    conditions = all_of(*differentiated(f(x), x)[1])
    assumed = hypothesis(translated(conditions))
    rate, code = _Derivative(x, conditions, assumed, [f, x])(f(x))
    found = call("rate_found", translated(x), translated(f), translated(rate), code)
    return call(fun([translated(x), assumed], found), translated(at))


def _elementary(degree: int, size: int, f: Term) -> Code:
    """Row by row, as the kernel writes it out, so that each entry is proved once."""
    function = translated(f)
    row: list[tuple[Term, Code]] = []
    for n in range(size + 1):
        entries = [(ONE, call("elementary_one", whole(n), function, call("@eq_refl bool true")))]
        for i in range(1, min(n, degree) + 1):
            low, lower = row[i - 1]
            if i == n:
                value, code = f(n) * low, call("elementary_top", positive(n), function, translated(low), lower)
            else:
                high, higher = row[i]
                known = translated(high), translated(low), higher, lower
                value, code = high + f(n) * low, call("elementary_inner", whole(i), positive(n), function, *known)
            entries.append((value, proof(code, translated(equal(make("elementary", i, n, f), value)))))
        row = entries
    return row[degree][1]


def write_out(term: Term, value: Term) -> Code:
    first = term.args[0].data
    if term.op == "floor" and first.q == 1:
        return call("floor_whole", whole(first.p))
    if term.op == "elementary":
        return _elementary(int(first.p), int(term.args[1].data.p), term.args[2])
    if term.op == "sum":
        return call("sum_written", whole(first.p), whole(term.args[1].data.p), translated(term.args[2]))
    numbers = [whole(arg.data.p) for arg in term.args]
    data = [*numbers, *([positive(first.q)] if term.op == "floor" else []), whole(value.data.p)]
    return call(f"{term.op}_sound", *data, computed(call(f"check_{term.op}", *data)))
