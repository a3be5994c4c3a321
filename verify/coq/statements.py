"""Statements in Coq's usual notation, with their definitions by name. This is the part of a file that people read."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count

from verify import limits
from verify.errors import TooLarge
from verify.kernel.certificates import Judgement
from verify.kernel.printing import definitions
from verify.kernel.terms import FORMULA, INTEGER, RELATIONS, Term, as_term, fresh, make

FUNCTIONS = {
    **{op: op for op in ("exp", "sqrt", "sin", "cos", "atan", "floor", "factorial", "binomial")},
    **{op: op for op in ("sum", "elementary", "choose", "count", "differentiable")},
    "log": "ln",
    "pi": "PI",
    "if": "If",
    "derivative": "Derive",
}
"""The name in Coq of each operation that is written as a function."""

IMPORTS = """\
From Coq Require Import Reals.
From Coquelicot Require Import Derive.
From Bethe Require Import Model.
Open Scope R_scope.
"""

_KEYWORDS = """
    Axiom CoFixpoint Definition Eval Fixpoint Hypothesis Inline Parameter Prop SProp Set Theorem Type Variable as at by
    cofix discriminated else end exists exists2 fix for forall fun if in is lazymatch let match mod multimatch of return
    then using where with
"""
_RESERVED = frozenset([*_KEYWORDS.split(), *FUNCTIONS.values(), "R", "True", "False", "integer", "claim"])
_MINUS_ONE = as_term(-1)
_WIDTH = 110

# Coq's levels of precedence. A lower one binds more tightly.
_BINDER, _IMPLIES, _OR, _AND, _NOT, _RELATION = 200, 99, 85, 80, 75, 70
_SUM, _PRODUCT, _PREFIX, _POWER, _CALL, _ATOM = 50, 40, 35, 30, 10, 0


def coq_sort(sort: str) -> str:
    return "R -> " * sort.count("→") + ("Prop" if sort.endswith(FORMULA) else "R")


def by_name(variables: Iterable[Term]) -> list[Term]:
    return sorted(variables, key=lambda x: x.data)


def identifier(name: str) -> str:
    """The name in ASCII letters, digits and underscores. A Greek letter is spelt out."""

    def spelt(letter: re.Match[str]) -> str:
        words = unicodedata.name(letter[0], "").split()
        if words[:1] != ["GREEK"] or not words[-1].isalpha():
            return "_"
        return words[-1].capitalize() if "CAPITAL" in words else words[-1].lower()

    plain = re.sub("[^A-Za-z0-9_]", spelt, unicodedata.normalize("NFKC", name))
    return plain if plain[:1].isalpha() else "x" + plain


def _unused(candidates: Iterable[str], taken: Iterable[str]) -> str:
    avoided = _RESERVED.union(taken)
    return next(name for name in candidates if name not in avoided)


def _primed(name: str) -> Iterable[str]:
    return (identifier(name) + "'" * n for n in count())


def _is_negative(term: Term) -> bool:
    """Whether the term is a negative number, or a product that starts with one."""
    first = term.args[0] if term.op == "mul" and term.args else term
    return first.op == "number" and first.data < 0


def _wrapped(lines: Iterable[str]) -> str:
    def wrap(line: str) -> list[str]:
        indent = " " * (len(line) - len(line.lstrip()) + 4)
        return textwrap.wrap(line, _WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)

    return "\n".join(chain.from_iterable(map(wrap, lines)))


class Printer:
    """Writes a formula and its definitions.

    The kernel has -1 * x + y where people write y - x. With `abstract`, the three operations in which the two forms
    differ are variables, so that `to_usual` of Logic.v can pass from one form to the other.
    """

    def __init__(self, formula: Term, abstract: bool = False) -> None:
        self._formula, self._abstract = formula, abstract
        self._definitions = definitions(formula)
        self._defined: dict[object, str] = {}
        for definition in self._definitions:
            self._defined[definition] = _unused(_primed(definition.name), self._defined.values())

    def definitions(self) -> list[str]:
        """Each as `name parameters : sort := body`."""
        written = []
        for definition in self._definitions:
            names = self._named(definition.parameters)
            head = " ".join([self._defined[definition], *self._binders(names), ":", coq_sort(definition.body.sort)])
            written.append(_wrapped([f"{head} :=", "  " + self._text(definition.body, names, _BINDER)]))
        return written

    def closure(self) -> str:
        """The formula for all values of its variables, which stand in the order of their names."""
        formula, names = self._formula, self._named(by_name(self._formula.variables))
        lines = [f"forall {' '.join(self._binders(names))},"] if names else []
        if integers := [f"integer {name} ->" for x, name in names.items() if x.is_integer]:
            lines.append(" ".join(integers))
        if formula.op == "implies":
            lines += self._conjuncts(formula.args[0], names, _OR)
            lines[-1] += " ->"
            formula = formula.args[1]
        return _wrapped("  " + line for line in lines + self._conjuncts(formula, names, _BINDER))

    def _conjuncts(self, formula: Term, names: Mapping[Term, str], level: int) -> list[str]:
        line = self._text(formula, names, level)
        if formula.op != "and" or len(formula.args) < 2 or len(line) < _WIDTH - 5:
            return [line]
        *others, last = (self._text(part, names, _NOT) for part in formula.args)
        return [*(f"{part} /\\" for part in others), last]

    def _named(self, variables: Iterable[Term]) -> dict[Term, str]:
        names: dict[Term, str] = {}
        for x in variables:
            names[x] = _unused(_primed(x.data[0]), [*self._defined.values(), *names.values()])
        return names

    @staticmethod
    def _binders(names: Mapping[Term, str]) -> list[str]:
        groups: list[tuple[list[str], str]] = []
        for x, name in names.items():
            if not groups or groups[-1][1] != x.sort:
                groups.append(([], x.sort))
            groups[-1][0].append(name)
        return [f"({' '.join(group)} : {coq_sort(sort)})" for group, sort in groups]

    def _text(self, term: Term, names: Mapping[Term, str], level: int) -> str:
        text, own = self._with_level(term, names)
        if len(text) > limits.MAX_PRINTED_LENGTH:
            raise TooLarge("the statement is too long to print")
        return text if own <= level else f"({text})"

    def _opened(self, f: Term, names: Mapping[Term, str], letters: str) -> tuple[str, Term, dict[Term, str]]:
        """A name for the function's variable, its body, and the names inside it."""
        x = fresh("real", f, *names)
        candidates = chain(letters, (f"{letters[0]}{n}" for n in count(1)))
        name = _unused(candidates, [*self._defined.values(), *names.values()])
        return name, f(x), {**names, x: name}

    def _factors(self, text: str, later: Sequence[Term], names: Mapping[Term, str]) -> str:
        for factor in later:
            sign, operand = ("/", factor.args[0]) if factor.op == "inverse" else ("*", factor)
            text += f" {sign} {self._text(operand, names, _POWER)}"
        return text

    def _negated(self, head: str, factors: Sequence[Term], names: Mapping[Term, str]) -> str:
        first, *later = (self._text(factor, names, _ATOM) for factor in factors)
        return f"{head} {first} " + "".join(f"(Datatypes.cons {x} " for x in later) + "Datatypes.nil" + ")" * len(later)

    def _summand(self, term: Term, names: Mapping[Term, str]) -> str:
        if not _is_negative(term):
            return f" + {self._text(term, names, _PRODUCT)}"
        coefficient, *factors = term.args or [term]
        head = "_times_minus_one"
        if coefficient is not _MINUS_ONE or not factors:
            head, value = "_opposite", -coefficient.data
            factors = [as_term(value.p), *([make("inverse", value.q)] if value.q != 1 else []), *factors]
        if self._abstract:
            return f" + {self._negated(head, factors, names)}"
        return f" - {self._factors(self._text(factors[0], names, _PRODUCT), factors[1:], names)}"

    def _sum(self, terms: Sequence[Term], names: Mapping[Term, str]) -> str:
        first, second, *later = terms
        if not _is_negative(first) or _is_negative(second):
            text = self._text(first, names, _SUM) + self._summand(second, names)
        elif self._abstract:
            text = f"_swapped ({self._summand(first, names).removeprefix(' + ')}) {self._text(second, names, _ATOM)}"
        else:
            text = self._text(second, names, _SUM) + self._summand(first, names)
        return text + "".join(self._summand(term, names) for term in later)

    def _product(self, factors: Sequence[Term], names: Mapping[Term, str]) -> tuple[str, int]:
        if factors[0] is not _MINUS_ONE:
            return self._factors(self._text(factors[0], names, _PRODUCT), factors[1:], names), _PRODUCT
        if self._abstract:
            first = self._negated("_times_minus_one", factors[1:2], names)
        else:
            operand = self._text(factors[1], names, _POWER)
            first = f"- ({operand})" if operand.isdigit() else f"- {operand}"  # Coq reads - 0 as the number 0
        return self._factors(first, factors[2:], names), _PRODUCT if factors[2:] else _PREFIX

    def _call(self, head: str, term: Term, args: tuple[Term, ...], names: Mapping[Term, str]) -> tuple[str, int]:
        parts = [head]
        for arg in args:
            if arg.op == "function":
                name, body, inner = self._opened(arg, names, "ijl" if term.op in ("sum", "elementary") else "xyz")
                parts.append(f"(fun {name} : R => {self._text(body, inner, _BINDER)})")
            else:
                parts.append(self._text(arg, names, _ATOM))
        return " ".join(parts), _CALL if args else _ATOM

    def _with_level(self, term: Term, names: Mapping[Term, str]) -> tuple[str, int]:
        op, args = term.op, term.args

        def part(n: int, level: int) -> str:
            return self._text(args[n], names, level)

        if op == "variable":
            return names[term], _ATOM
        if op == "number":
            level = _PRODUCT if term.data.q != 1 else _PREFIX if term.data < 0 else _ATOM
            return str(term.data).replace("/", " / "), level
        if op in ("add", "mul", "and", "or") and len(args) < 2:
            empty = {"add": "0", "mul": "1", "and": "True", "or": "False"}[op]
            return self._with_level(args[0], names) if args else (empty, _ATOM)
        if op == "add":
            return self._sum(args, names), _SUM
        if op == "mul":
            return self._product(args, names)
        if op in ("and", "or"):
            sign, level = (" /\\ ", _AND) if op == "and" else (" \\/ ", _OR)
            return sign.join(part(n, _NOT) for n in range(len(args))), level
        if op in RELATIONS:
            return f"{part(0, _SUM)} {'=' if op == '==' else op} {part(1, _SUM)}", _RELATION
        if op == "not" and args[0].op == "==":
            return " <> ".join(self._text(side, names, _SUM) for side in args[0].args), _RELATION
        if op == "not":
            return f"~ {part(0, _CALL)}", _NOT
        if op == "implies":
            return f"{part(0, _OR)} -> {part(1, _IMPLIES)}", _IMPLIES
        if op == "inverse":
            return f"/ {part(0, _CALL)}", _PREFIX
        if op == "power":
            return f"{part(0, _CALL)} ^ {term.data}", _POWER
        if op in ("forall", "exists"):
            name, body, inner = self._opened(args[0], names, "ijl" if term.data == INTEGER else "xyz")
            joint, level = ("->", _IMPLIES) if op == "forall" else ("/\\", _AND)
            if term.data == INTEGER:
                return f"{op} {name} : R, integer {name} {joint} {self._text(body, inner, level)}", _BINDER
            return f"{op} {name} : R, {self._text(body, inner, _BINDER)}", _BINDER
        if op == "function":
            name, body, inner = self._opened(term, names, "xyz")
            return f"fun {name} : R => {self._text(body, inner, _BINDER)}", _BINDER
        if op == "apply":
            return self._call(part(0, _CALL), term, args[1:], names)
        return self._call(self._defined[term.data] if op == "defined" else FUNCTIONS[op], term, args, names)


def statement(judgement: Judgement) -> str:
    """The Coq definitions that a judgement uses, and then `claim`: its statement, or the negation of a refuted one."""
    printer = Printer(judgement.statement)
    claim = printer.closure() if judgement.witness is None else f"  ~ ({printer.closure().lstrip()})"
    return "\n\n".join(f"Definition {text}." for text in [*printer.definitions(), f"claim : Prop :=\n{claim}"])


def abstracted(formula: Term, is_refuted: bool = False) -> str:
    """The statement as a function of the operations in which the kernel's form and the usual one differ."""
    printer = Printer(formula, abstract=True)
    local = "".join(f"let {text} in\n" for text in printer.definitions())
    claim = f"{'~ ' if is_refuted else ''}({printer.closure().lstrip()})"
    return f"(fun _times_minus_one _opposite _swapped =>\n{local}{claim})"
