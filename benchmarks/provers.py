"""Our prover and its peers, behind one interface. Each says "proved", "refuted" or "undecided", and how long it took.

The time is CPU time, and leaves out the tool's start. A peer gets the statement with its conditions of definedness
among the hypotheses, and is undecided if it has no way to express the statement.
"""

import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import verify
from benchmarks import semantics
from verify.errors import InputError
from verify.kernel.expansion import comparison
from verify.kernel.terms import RELATIONS, Term, make, unfolded
from verify.language import functions
from verify.language.propositions import Proposition
from verify.language.statements import Statement

Answer = tuple[str, float]
COQ_START = 10  # seconds that Coq may take to load its libraries


@dataclass(frozen=True)
class Problem:
    goal: str
    given: Sequence[str]
    truth: bool
    integers: Sequence[str] = ()
    assume_defined: bool = False

    @property
    def proposition(self) -> Proposition:
        """With the conclusion assumed to be defined."""
        return Statement(self.goal, self.given, integers=self.integers, assume_defined=True).proposition


def _timed(call: Callable[[], str]) -> Answer:
    before = time.process_time()
    return call(), time.process_time() - before


def _result(problem: Problem, seconds: float) -> verify.Result:
    options = {"integers": problem.integers, "assume_defined": problem.assume_defined, "seconds": seconds}
    return verify.prove(problem.goal, problem.given, **options)


def ours(problem: Problem, seconds: float) -> Answer:
    return _timed(lambda: _result(problem, seconds).status)


def fails_at(problem: Problem, point: Mapping[Term, Term]) -> bool:
    """Whether the hypotheses hold and the claim fails at the point, by the evaluator that shares no code with ours."""
    with suppress(semantics.Unsure):
        values = {x.data: semantics.Point(0).number(value) for x, value in point.items() if x.op == "variable"}
        return semantics.Point(0, values).truth(problem.proposition.formula) is False
    return False


def is_false(problem: Problem, seconds: float) -> bool:
    """Whether we find a counterexample that the independent evaluator confirms, whatever the label says."""
    point = _result(problem, seconds).outcome.point
    return point is not None and fails_at(problem, point)


class _Script:
    """A proposition in SMT-LIB. A root or a logarithm is a new variable, with the condition that defines it."""

    def __init__(self, proposition: Proposition, has_analysis: bool) -> None:
        self.lines, self.names = [], {}
        self.operators = {"add": "+", "mul": "*", "==": "=", "implies": "=>", "if": "ite", "not": "not"}
        self.operators |= {op: op for op in ("<", "<=", ">", ">=", "and", "or")}
        if has_analysis:
            self.operators |= {"exp": "exp", "sin": "sin", "cos": "cos", "atan": "arctan", "pi": "real.pi"}
        for formula in (*proposition.hypotheses, functions.negation(proposition.conclusion)):
            self.lines.append(f"(assert {self.text(unfolded(formula, lambda d: d == functions.POW))})")

    def _named(self, term: Term, condition: Callable[[str], str] | None = None) -> str:
        if term not in self.names:
            name = self.names[term] = f"x{len(self.names)}"
            self.lines.append(f"(declare-const {name} {'Int' if term.is_integer else 'Real'})")
            if condition:
                self.lines.append(f"(assert {condition(name)})")
        return f"(to_real {self.names[term]})" if term.is_integer else self.names[term]

    def _root(self, term: Term, radicand: Term, degree: int) -> str:
        x = self.text(radicand)
        return self._named(term, lambda r: f"(=> (>= {x} 0.0) (and (>= {r} 0.0) (= (* {' '.join([r] * degree)}) {x})))")

    def text(self, term: Term) -> str:
        op, args = term.op, term.args
        if op == "number":
            size = f"(/ {abs(term.data.p)}.0 {term.data.q}.0)"
            return f"(- {size})" if term.data < 0 else size
        if op == "variable" and term.sort == "real":
            return self._named(term)
        if op == "sqrt":
            return self._root(term, args[0], 2)
        if op == "defined" and args[1].op == "number":
            return self._root(term, args[0] ** int(args[1].data.p), int(args[1].data.q))
        if op == "defined":
            return self.text(unfolded(term))
        parts = [self.text(arg) for arg in args]
        if op in ("power", "inverse", "floor"):
            forms = {"inverse": "(/ 1.0 {})", "floor": "(to_real (to_int {}))"}
            return (forms.get(op) or f"(* 1.0 1.0{' {0}' * term.data})").format(*parts)
        if op == "log" and "exp" in self.operators:
            return self._named(term, lambda y: f"(=> (> {parts[0]} 0.0) (= (exp {y}) {parts[0]}))")
        if op not in self.operators:
            raise InputError(f"the solver has no {op}")
        if op in ("add", "mul", "and", "or") and len(parts) == 1:
            return parts[0]
        return f"({self.operators[op]} {' '.join(parts)})" if parts else self.operators[op]


_VERDICTS = {"unsat": "proved", "sat": "refuted"}


def z3(problem: Problem, seconds: float) -> Answer:
    import z3

    solver = z3.Solver()
    solver.set("timeout", round(seconds * 1000))
    solver.from_string("\n".join(_Script(problem.proposition, has_analysis=False).lines))
    return _timed(lambda: _VERDICTS.get(str(solver.check()), "undecided"))


def cvc5(problem: Problem, seconds: float) -> Answer:
    import cvc5

    script = "\n".join(_Script(problem.proposition, has_analysis=True).lines)
    logic = "ALL" if re.search("exp|sin|cos|arctan|real.pi|Int|to_int", script) else "QF_NRA"
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(round(seconds * 1000)))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {logic})\n{script}", "problem")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return _timed(lambda: _VERDICTS.get(str(solver.checkSat()).split()[0], "undecided"))


def triples(problem: Problem, seconds: float) -> Answer:
    """It takes definedness for granted, and proves only weak inequalities."""
    from triples import sum_of_squares

    from verify.language.exporter import to_sympy

    conclusion, given = Statement(problem.goal, problem.given, integers=problem.integers).as_asked
    if conclusion.op not in ("<=", ">=") or any(formula.op not in RELATIONS for formula in given):
        raise InputError("triples takes only inequalities and equations")
    goal, *gaps = (to_sympy(larger - smaller, {}) for larger, smaller, _ in map(comparison, (conclusion, *given)))
    inequalities = [gap for gap, formula in zip(gaps, given, strict=True) if formula.op != "=="]
    equations = [gap for gap, formula in zip(gaps, given, strict=True) if formula.op == "=="]
    return _timed(
        lambda: "undecided" if sum_of_squares(goal, inequalities, equations, time_limit=seconds) is None else "proved"
    )


def _in_coq(term: Term) -> str:
    if term.op == "defined" and term.data not in (functions.ABS, functions.TAN):
        return _in_coq(unfolded(term, lambda d: d in (functions.ABS, functions.TAN)))
    parts = [_in_coq(arg) for arg in term.args]
    infix = {"add": "+", "mul": "*"} | {op: op for op in ("<", "<=", ">", ">=")}
    names = {"inverse": "/", "log": "ln", "pi": "PI", "Abs": "Rabs"}
    names |= {op: op for op in ("exp", "sqrt", "sin", "cos", "tan", "atan")}
    name = term.data.name if term.op == "defined" else term.op
    if term.op == "number":
        return f"({term.data})"
    if term.op == "variable":
        return f"x_{term.data[0]}"
    if term.op == "power":
        return f"({parts[0]} ^ {term.data})"
    if name in infix:
        return "(" + f" {infix[name]} ".join(parts) + ")"
    if name not in names:
        raise InputError(f"CoqInterval has no {name}")
    return f"({' '.join([names[name], *parts])})"


def coqinterval(problem: Problem, seconds: float) -> Answer:
    """With bisection in every variable and Taylor models in the first, and then with more precision and depth."""
    statement = Statement(problem.goal, problem.given)
    (conclusion, given), names = statement.as_asked, [_in_coq(x) for x in statement.proposition.variables]
    larger, smaller, kind = comparison(conclusion)
    if larger.variables and smaller.variables:  # it wants a constant on one side
        conclusion = make(kind, larger - smaller, 0)
    hints = ", ".join([*(f"i_bisect {x}" for x in names), *(f"i_taylor {x}" for x in names[:1])])
    attempts = f"interval with ({hints}) || interval with ({hints}, i_prec 80, i_depth 30)" if names else "interval"
    script = f"""From Coq Require Import Reals. From Interval Require Import Tactic. Open Scope R_scope.
        Goal forall (unused {" ".join(names)} : R), {" -> ".join(map(_in_coq, (*given, conclusion)))}.
        intros. Time Timeout {max(round(seconds), 1)} ({attempts}). Abort."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "goal.v").write_text(script, encoding="utf-8")
        done = subprocess.run(["coqc", "goal.v"], cwd=folder, capture_output=True, text=True, check=False)
    spent = re.search(r"\(([\d.]+)u,([\d.]+)s\)", done.stdout)
    return "undecided" if done.returncode else "proved", sum(map(float, spent.groups())) if spent else seconds


TOOLS = {"ours": ours, "z3": z3, "cvc5": cvc5, "triples": triples, "coqinterval": coqinterval}
PEERS = tuple(name for name in TOOLS if name != "ours")


def start(tool: str) -> None:
    """Load a tool, before any clock starts. Those in Python import much of themselves only when they first prove."""
    if tool in ("ours", "triples"):
        TOOLS[tool](Problem("(x**2 + y**2 + 1)**2 >= 3*(x**3*y + y**3 + x)", (), True), 60)
    elif tool != "coqinterval":
        import_module(tool)
