"""Coq's check of the paper, of the certificates for a folder of problems, and of corrupted derivations."""

import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from unittest import mock

from flint import fmpq

import verify
from benchmarks.harness import Row, command
from benchmarks.problems import read_problems
from verify.budget import OutOfTime, budget
from verify.coq import files
from verify.errors import Rejected
from verify.kernel import certificates
from verify.kernel.certificates import Judgement
from verify.language.propositions import Proposition
from verify.provers.counterexamples import sample

REPORT = Path(__file__).parents[1] / "reports"
_CORRUPTED = 100
_PATIENCE = 120  # seconds for one file
_TYPE_ERROR = re.compile(r"has\s+type|Illegal\s+application|Non-functional")
_LIBRARY_AXIOM = re.compile(
    r"(Classical\w*|FunctionalExtensionality|IndefiniteDescription|Description|Raxioms|PrimInt63|Uint63|PrimFloat)\."
)
_OTHER_OPERATION = {"<": ">", "<=": "<", ">": "<", ">=": ">", "==": ">", "exp": "log", "sin": "cos", "add": "mul"}
_THEOREMS = [  # a goal, its hypotheses and its integers
    ("exp(x) >= 1 + x", [], []),
    ("x*log(x) >= -1/E", ["x > 0"], []),
    ("a/(b + c) + b/(a + c) + c/(a + b) >= 3/2", ["a > 0", "b > 0", "c > 0"], []),
    ("x**4 + y**4 + 2 >= 4*x*y", [], []),
    ("2*x + 3*y <= 12", ["x <= 3", "y <= 2"], []),
    ("exp(2*x + y) == exp(x)**2*exp(y)", [], []),
    ("diff(x**3*sin(x), x) == 3*x**2*sin(x) + x**3*cos(x)", [], []),
    ("sin(x) + cos(3*x) < 19/10", ["x >= 0", "x <= 3"], []),
    ("Abs(x + y) <= Abs(x) + Abs(y)", [], []),
    ("sqrt(x*y) <= (x + y)/2", ["x >= 0", "y >= 0"], []),
    ("2**n >= n**2", ["n >= 4"], ["n"]),
    ("Sum(i, (i, 1, n)) == n*(n + 1)/2", ["n >= 1"], ["n"]),
    ("Sum(binomial(5, i)*x**i, (i, 0, 5)) == (1 + x)**5", ["x > 0"], []),
]


@contextmanager
def checks_off() -> Iterator[None]:
    """The kernel accepts any step. The product has no such switch."""
    checks = ["rules.check_sign", "rules.check_box"]
    checks += [f"{module}.require" for module in ("rules", "certificates", "fractions", "signs")]
    with ExitStack() as stack:
        for name in checks:
            stack.enter_context(mock.patch(f"verify.kernel.{name}", lambda *_: None))
        yield


def _make(folder: Path, *targets: str) -> str:
    return subprocess.check_output(["make", "--silent", "--jobs", "2", "-C", folder, *targets], text=True)


def _compiled(folder: Path, source: str) -> tuple[str, float]:
    """Coq's complaint, which is empty if it accepts the file; and the time that it took."""
    files.write(folder, {"trial.v": source})
    start = time.perf_counter()
    done = subprocess.run(
        ["make", "--silent", "-C", folder, f"COQC=timeout {_PATIENCE} coqc"],
        capture_output=True,
        text=True,
        check=False,
    )
    return done.stderr if done.returncode else "", time.perf_counter() - start


def first_errors(folder: Path, sources: list[str]) -> list[str]:
    """Coq's first error in each file, or "". One process reads them all, since loading the libraries takes a second."""
    files.write(folder, {})
    _make(folder, "support/Rules.vo", "support/Enclosures.vo")
    script = f"From Bethe Require Rules Enclosures.\nSet Default Timeout {_PATIENCE}.\n"
    script += "".join(f"Definition next_file := I.\n{source}Abort All.\nReset next_file.\n" for source in sources)
    words = ["coqtop", "-q", "-Q", "support", "Bethe"]
    said = subprocess.check_output(words, input=script, cwd=folder, stderr=subprocess.STDOUT, text=True)
    return [part.partition("Error:")[2].partition("Error:")[0] for part in said.split("next_file is defined")[1:]]


def paper(folder: Path, report: Path = REPORT) -> Iterator[Row]:
    count = len(list((report / "certificates").iterdir()))
    yield Row("coq", f"export the paper's {count} certificates", command("coq", report, "--out", folder)[0])
    start = time.perf_counter()
    _make(folder)
    yield Row("coq", "compile them and the library, two at a time", time.perf_counter() - start, most_seconds=300)
    names = re.findall(r"^(\S+)(?= :|$)", _make(folder, "assumptions").partition("Axioms:\n")[2], re.MULTILINE)
    foreign = [name for name in names if not _LIBRARY_AXIOM.match(name)]
    note = f"{len(names)}, of which not from Coq's own library: {', '.join(foreign) or 'none'}"
    yield Row("coq", "assumptions", note=note, holds=bool(names) and not foreign)


def _mutated(certificate: dict, generator: random.Random) -> dict:
    """Change a number or an operation of the statement, wherever the derivation has that term."""
    changed = certificate | {"terms": [list(entry) for entry in certificate["terms"]]}
    entry = generator.choice(changed["terms"][: changed["statement"]])
    if entry[0] == "number":
        entry[1] = str(fmpq(entry[1]) + fmpq(generator.randint(-3, 3), generator.choice([1, 2, 10, 1000])))
    else:
        entry[0] = _OTHER_OPERATION.get(entry[0], entry[0])
    return changed


def _is_false(judgement: Judgement) -> bool:
    """Whether exact or ball arithmetic shows that the statement fails at one of a few points."""
    hypotheses, conclusion = judgement.statement.args
    proposition = Proposition((), hypotheses.args, conclusion.args[:-1], conclusion.args[-1])
    with suppress(OutOfTime, Rejected), budget(1):
        return sample(proposition, 20, 0, first_failure=True).failure is not None
    return False


def _corruptions(seed: int) -> Iterator[str]:
    """Coq files for different false statements, each with the derivation of a true one."""
    generator = random.Random(seed)
    results = [verify.prove(goal, given, integers=integers, seconds=30) for goal, given, integers in _THEOREMS]
    proofs = [result.certificate for result in results if result.status == "proved"]
    seen = {result.judgement.statement for result in results if result.judgement}
    while True:
        try:
            with checks_off():
                judgement = certificates.check(_mutated(generator.choice(proofs), generator))
        except Exception:  # the steps no longer fit together well enough to be read
            continue
        if judgement.statement not in seen and _is_false(judgement):
            with checks_off():
                source = files.source(judgement)
            yield source
        seen.add(judgement.statement)


def corrupted(folder: Path, seed: int) -> Row:
    """Only a type error counts as a rejection: a syntax error or a timeout would say nothing about the proof."""
    errors = first_errors(folder, list(islice(_corruptions(seed), _CORRUPTED)))
    rejected = sum(bool(_TYPE_ERROR.search(error)) for error in errors)
    note = f"Coq rejects {rejected} of {_CORRUPTED}"
    return Row("coq", "corrupted derivations of false statements", note=note, holds=rejected == _CORRUPTED)


def problems(folder: Path, path: Path, seconds: float) -> Row:
    """The time of the row is the median."""
    times, failed = [], []
    for line, problem in enumerate(read_problems(path), 1):
        options = {"integers": problem.integers, "assume_defined": problem.assume_defined, "seconds": seconds}
        if judgement := verify.prove(problem.goal, problem.given, **options).judgement:
            complaint, duration = _compiled(folder, files.source(judgement))
            times.append(duration)
            failed += [str(line)] if complaint else []
    note = f"{len(times) - len(failed)} of {len(times)} certificates compile"
    note += f"; not those of lines {', '.join(failed)}" if failed else ""
    return Row("coq", path.stem, statistics.median(times or [0]), note=note, holds=len(failed) <= len(times) / 20)


def rows(seed: int, problem_folder: Path | None, seconds: float) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from paper(folder)
        yield corrupted(folder, seed)
        for path in sorted(problem_folder.glob("*.jsonl")) if problem_folder else ():
            yield problems(folder, path, seconds)
