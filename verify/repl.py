"""An IPython session with the model, the paper's quantities and its claims loaded."""

import ast
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import Any

import sympy

import verify
from verify.auditing import DEFAULT_PAPER, audit
from verify.claims.catalogue import Catalogue
from verify.claims.evidence import Evidence
from verify.claims.obligations import step_of
from verify.claims.verdicts import Verdict
from verify.errors import InputError, Undecided
from verify.language.statements import Statement
from verify.language.text import brief
from verify.model import Model
from verify.reports.document import Bullets, Section, one_line
from verify.reports.formats import markdown
from verify.reports.prose import with_scripts

EXAMPLES = {
    "lemma(11)": "statement, steps and verdict",
    'prove("log(1 + x) <= x", given="x > -1")': "any inequality, with no model",
    "M.prove(F.diff(t, 2) <= 0, given=t >= 0)": "true for every h at k = 4",
    "Model(d=3, k=5).prove(F.diff(t, 2) <= 0, given=t >= 0)": "false at k = 5",
    'Model(d=4, k=5, h="unanimity").fixed_points("log(17/7)")': "every zero of F",
    'Model(d=4, k=5, h="unanimity").phase_diagram()': "where the transition jumps",
}
BANNER = "\n".join(
    [
        "bethe-verify: Mészáros's factor models, in SymPy. M is Model(d=3, k=4). Six things to try:\n",
        *(f"  {code:<57} # {meaning}" for code, meaning in EXAMPLES.items()),
        "\nLoaded: x y n, t beta d k h, the quantities F m bethe slope F2 A B C D a, and the claims. `prove?` helps.\n",
    ]
)
_QUANTITIES = "h F m bethe slope F2 A B C D a"
_FROM_SYMPY = "Abs And E Eq Max Min Ne Or Rational Sum atan cos cosh diff exp log pi sin sinh sqrt symbols tan tanh"
_WIDTH = 100


def _outcome(found: Evidence) -> str:
    """What the evidence on one step comes to."""
    if found.refutation:
        return "false"
    if found.proof and not found.proof.failure:
        return f"proved for k ≤ {max(found.proof.sizes)}" if found.proof.sizes else "proved"
    if found.passed and found.tally and found.tally.decided and not found.tally.failed:
        return f"holds at {found.tally.decided:,} points"
    return "not shown"


@dataclass(frozen=True, repr=False)
class Lemma:
    """A claim with its verdict, for reading. `statements` are the very relations that were judged."""

    verdict: Verdict

    @property
    def status(self) -> str:
        return self.verdict.status

    @property
    def statements(self) -> list[Statement]:
        return [step_of(part).statement for part in self.verdict.claim.parts]

    def _steps(self) -> Iterator[str]:
        claim, findings = self.verdict.claim, self.verdict.findings
        for step, found in zip(claim.steps, findings.steps, strict=True):
            yield f"{step.title}: {_outcome(found)}"
        for part, found in zip(claim.parts, findings.parts, strict=True):
            yield f"{part.title}: {_outcome(Evidence(found.passed, findings.proof, found.tally, found.refutation))}"

    def _sections(self) -> Iterator[tuple[str, list[str]]]:
        verdict, claim = self.verdict, self.verdict.claim
        sections = {
            "Statement": [claim.text] if claim.text else [brief(s.proposition.conclusion) for s in self.statements],
            "Steps": list(self._steps()),
            "Uses": [", ".join(verdict.uses)] if verdict.uses else [],
            "Assumes": list(verdict.assumes),
            "Errata": [f"{e.where}: for {e.printed}, read {e.corrected}" for e in claim.errata],
            "Verdict": [f"{verdict.status}: {verdict.grounds}"],
        }
        return ((heading, items) for heading, items in sections.items() if items)

    def __repr__(self) -> str:
        lines = [f"{self.verdict.claim.id}: {one_line(self.verdict.claim.title)}"]
        for heading, items in self._sections():
            first, rest = ("  - ", "    ") if len(items) > 1 else ("  ", "  ")
            wrapper = textwrap.TextWrapper(_WIDTH, initial_indent=first, subsequent_indent=rest)
            lines += [heading, *(wrapper.fill(one_line(item)) for item in items)]
        return "\n".join(lines)

    def _repr_markdown_(self) -> str:
        sections = [Section(heading, [Bullets(list(map(with_scripts, items)))]) for heading, items in self._sections()]
        return markdown.fragment([Section(f"{self.verdict.claim.id}: {self.verdict.claim.title}", sections)])


@cache
def lemma(name: int | str) -> Lemma:
    """The statement, steps and verdict of one of the paper's claims, by number or ID. The verdict is computed now.

    >>> lemma("17-repaired").status
    'proved'
    """
    [verdict] = audit(str(name)).values()
    return Lemma(verdict)


class _Claims(Catalogue):
    """The paper's claims by ID."""

    def __repr__(self) -> str:
        return textwrap.fill(", ".join(self), _WIDTH, break_on_hyphens=False)


def namespace() -> dict[str, Any]:
    """The names that a session starts with. The quantities are those of `Model()`; `M.prove` fits them to M."""
    general = Model()
    return {
        **{name: getattr(sympy, name) for name in _FROM_SYMPY.split()},
        **{name: getattr(general, name) for name in _QUANTITIES.split()},
        **{name: getattr(verify, name) for name in verify.__all__},
        "sympy": sympy,
        "x": sympy.Symbol("x"),
        "y": sympy.Symbol("y"),
        "n": sympy.Symbol("n", integer=True),
        "M": Model(d=3, k=4),
        "lemma": lemma,
        "theorem": lemma,
        "claims": _Claims(default=DEFAULT_PAPER),
    }


def _in_one_line(shell: object, kind: type, error: BaseException, *_: object, **__: object) -> None:
    if not isinstance(error, BrokenPipeError):
        print(f"{kind.__name__}: {error}", file=sys.stderr)


def _piped_statements(shell: Any) -> list[str]:
    """The statements on standard input, each of which may span lines or use IPython's own syntax."""
    try:
        return [
            ast.unparse(node)
            for node in ast.parse(shell.transform_cell(sys.stdin.buffer.read().decode("utf-8-sig"))).body
        ]
    except UnicodeDecodeError:
        raise InputError("the input is not UTF-8 text") from None
    except SyntaxError as error:
        raise InputError(f"the input, line {error.lineno}: {error.msg}") from None


def start() -> int:
    """Talk to a terminal, or run piped input with no banner, prompt or history, so that only results come out.

    Returns the exit status: piped input goes on after an error, and then ends with 2.
    """
    from IPython.terminal.interactiveshell import TerminalInteractiveShell
    from IPython.terminal.prompts import Prompts
    from traitlets.config import Config

    class Silent(Prompts):
        def out_prompt_tokens(self) -> list[Any]:
            return []

    if sys.stdin is None:
        raise InputError("standard input is closed")
    is_terminal = sys.stdin.isatty()
    options: dict[str, object] = {"confirm_exit": False, "warn_venv": False, "term_title": False}
    options |= {} if is_terminal else {"prompts_class": Silent, "colors": "nocolor"}
    config = Config({"TerminalInteractiveShell": options, "HistoryManager": {"enabled": is_terminal}})
    shell = TerminalInteractiveShell.instance(config=config, user_ns=namespace())
    shell.set_custom_exc((InputError, Undecided) if is_terminal else (Exception,), _in_one_line)
    if is_terminal:
        print(BANNER)
        shell.mainloop()
        return 0
    shell.keep_running, status = True, 0
    for statement in takewhile(lambda _: shell.keep_running, _piped_statements(shell)):
        if isinstance(error := shell.run_cell(statement).error_in_exec, KeyboardInterrupt | BrokenPipeError):
            raise error
        status = 2 if error and not isinstance(error, SystemExit) else status
    return status
