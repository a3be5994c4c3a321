"""Ask z3 or cvc5 about an SMT-LIB script, in a process that can be stopped."""

import subprocess
import sys
import time

_STARTUP_SECONDS = 3


def ask(solver: str, script: str, seconds: float) -> tuple[str, float]:
    """The answer ("sat", "unsat" or "unknown"), and the solver's own time, which leaves out its start and parsing."""
    command = [sys.executable, __file__, solver, str(round(seconds * 1000))]
    try:
        done = subprocess.run(
            command, input=script, capture_output=True, encoding="utf-8", timeout=seconds + _STARTUP_SECONDS, check=True
        )
    except subprocess.TimeoutExpired:
        return "unknown", seconds
    answer, spent = done.stdout.split()
    return answer, min(float(spent), seconds)


def _z3(script: str, milliseconds: str) -> tuple[str, float]:
    import z3

    solver = z3.SolverFor("QF_NRA")
    solver.set("timeout", int(milliseconds))
    solver.from_string(script)
    start = time.perf_counter()
    return str(solver.check()), time.perf_counter() - start


def _cvc5(script: str, milliseconds: str) -> tuple[str, float]:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", milliseconds)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script.replace("(check-sat)", ""), "obligation")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    start = time.perf_counter()
    return str(solver.checkSat()).split()[0], time.perf_counter() - start


if __name__ == "__main__":
    print(*{"z3": _z3, "cvc5": _cvc5}[sys.argv[1]](sys.stdin.buffer.read().decode(), sys.argv[2]))
