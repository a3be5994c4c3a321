"""`python -m benchmarks.guards [FILE ...]`: switch off each guard of the kernel in turn, and see that a test fails.

A guard is a `raise`, or a part of the condition of a `require`. In the files that compute what to accept, every other
condition is also made true, made false, and changed between strict and weak. All this is done to a copy.
With `--fuzz N`, N random steps take the place of the tests, and must give a false theorem.
"""

import ast
import multiprocessing
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import click
import pytest

_ROOT = Path(__file__).parents[1]
_COMPUTING = ("signs.py", "enclosures.py", "fractions.py")
_TESTS = ("terms", "rules", "signs", "fractions", "enclosures", "limits", "forgery", "reader", "readings")
_SECONDS = 120  # for one mutant
_STRICTNESS = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


@dataclass(frozen=True)
class Mutant:
    """A file of the kernel with the text `new` in place of one node."""

    file: str
    node: ast.expr | ast.stmt
    new: str
    is_guard: bool = False

    def __str__(self) -> str:
        return f"{self.file}: {ast.unparse(self.node)} → {self.new}"

    def applied(self, source: bytes) -> bytes:
        lines, node = source.splitlines(keepends=True), self.node
        before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
        return before + (self.new if isinstance(node, ast.stmt) else f"({self.new})").encode() + after


def _weakened(condition: ast.expr) -> Iterator[tuple[ast.expr, str]]:
    """Each way to drop one part of a condition."""
    match condition:
        case ast.BoolOp(ast.And(), parts):
            for part in parts:
                yield from _weakened(part)
        case ast.Call(ast.Name("all"), [ast.GeneratorExp(each)]):
            yield from _weakened(each)
        case ast.Compare(first, [below, above], [middle, last]):
            yield condition, ast.unparse(ast.Compare(first, [below], [middle]))
            yield condition, ast.unparse(ast.Compare(middle, [above], [last]))
        case ast.BoolOp(ast.Or(), parts):
            yield condition, "True"
            for part in parts:
                if isinstance(part, ast.BoolOp):
                    yield from _weakened(part)
        case _:
            yield condition, "True"


def _changed(node: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    match node:
        case ast.If(test) | ast.IfExp(test) | ast.comprehension(ifs=[test]) if not isinstance(test, ast.BoolOp):
            if not any(isinstance(part, ast.NamedExpr) for part in ast.walk(test)):
                yield from ((test, "True"), (test, "False"))
        case ast.BoolOp(op, parts):
            yield from ((part, str(isinstance(op, ast.And))) for part in parts)
        case ast.Compare(left, [op], [right]) if type(op) in _STRICTNESS and not _names_a_limit(node):
            yield node, ast.unparse(ast.Compare(left, [_STRICTNESS[type(op)]()], [right]))


def _names_a_limit(node: ast.AST) -> bool:
    return any(word in ast.unparse(node) for word in ("limits.", "_HIGHEST"))


def mutants(path: Path) -> list[Mutant]:
    found: dict[tuple[ast.AST, str], Mutant] = {}
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Raise():
                found[node, "pass"] = Mutant(path.name, node, "pass", is_guard=True)
            case ast.Call(ast.Name("require"), [condition, *_]):
                found |= {change: Mutant(path.name, *change, is_guard=True) for change in _weakened(condition)}
        for change in _changed(node) if path.name in _COMPUTING else ():
            found.setdefault(change, Mutant(path.name, *change))
    return sorted(found.values(), key=lambda mutant: (mutant.node.lineno, mutant.node.col_offset))


def _look_for_a_fault(folder: Path, file: str, steps: int | None) -> None:
    """In a process of its own, which exits with 0 if it finds none."""
    os.chdir(folder)
    sys.path.insert(0, str(folder))
    sys.stdout = sys.stderr = (folder / "output.txt").open("w")
    if steps is None:
        names = sorted(_TESTS, key=lambda name: f"{name}.py" != file)
        sys.exit(any(pytest.main(["-x", "--assert=plain", f"tests/kernel/test_{name}.py"]) for name in names))
    from benchmarks.derivations import Outcome, attempts

    sys.exit(any(attempt.outcome is Outcome.FALSE for attempt in islice(attempts(0, crashes=(Exception,)), steps)))


def _is_caught(folder: Path, file: str, steps: int | None) -> bool:
    process = multiprocessing.get_context("fork").Process(target=_look_for_a_fault, args=(folder, file, steps))
    process.start()
    process.join(_SECONDS)
    if process.is_alive():
        process.kill()
        process.join()
    return process.exitcode == 1 or (process.exitcode != 0 and steps is None)


@click.command()
@click.argument("files", nargs=-1)
@click.option("--fuzz", "steps", type=click.IntRange(1), help="Random steps for each guard, in place of the tests.")
def main(files: tuple[str, ...], steps: int | None) -> None:
    """List the mutants that go unnoticed."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.dont_write_bytecode = True  # a cache may take one mutant for another
    counts = {True: [0, 0], False: [0, 0]}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("verify", "tests/kernel", "benchmarks"):
            shutil.copytree(_ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
        if _is_caught(folder, "", steps):
            raise click.ClickException("the kernel fails as it is:\n" + (folder / "output.txt").read_text())
        for path in sorted((folder / "verify" / "kernel").glob("*.py")):
            source = path.read_bytes()
            for mutant in mutants(path) if path.name in files or not files else ():
                if mutant.is_guard or steps is None:
                    path.write_bytes(mutant.applied(source))
                    is_caught = _is_caught(folder, path.name, steps)
                    counts[mutant.is_guard][is_caught] += 1
                    if not is_caught:
                        click.echo(f"{'guard' if mutant.is_guard else 'other'}, line {mutant.node.lineno} of {mutant}")
            path.write_bytes(source)
    for is_guard, label in ((True, "guards switched off"), (False, "other conditions changed")):
        click.echo(f"{counts[is_guard][True]} of {sum(counts[is_guard])} {label} were noticed")
    sys.exit(steps is None and counts[True][False] > 0)


if __name__ == "__main__":
    main()
