"""Set the formulas of one page: by name where they have one, and within the width of a line."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import sympy
from sympy import Expr

from verify.checker.statements import Every, Relation, Statement, subterms
from verify.factor_model.quantities import GENERAL, Formulas
from verify.factor_model.symbols import Energy, LargestZero, PositiveZeros, d, k
from verify.language.elementary import Argument, Arguments, Elementary
from verify.reports.latex import OPERATORS, Name, latex, shortened, width
from verify.reports.layout import (
    DOTS,
    LINE,
    MOST_ROWS,
    SMALLEST_PIECE,
    aligned,
    display,
    narrowed,
    outline,
    pieces,
    rows,
)
from verify.reports.markdown import bullets, inline_math, series, text
from verify.reports.names import QUANTITIES, Names

_INLINE, _MOST_DEFINED = 45, 8 * LINE  # widths: of a formula in a sentence, and of one statement's definitions
_MOST_NODES = 160  # distinct subexpressions of a side that is printed in full
_MOST_HYPOTHESES, _ROWS_IN_A_BLOCK = 12, 12
_FUNCTIONS = {
    LargestZero: (r"t^{+}(\beta)", "is the largest zero of F(β, ·)"),
    PositiveZeros: (r"n^{+}(\beta)", "is the number of distinct positive zeros of F(β, ·)"),
    Arguments: (r"\mathbf{t}_n", "stands for the n independent arguments t₁, t₂, …"),
    Elementary: ("e_i(x, y, \\dots)", "is the elementary symmetric polynomial of degree i in exp(x), exp(y), …"),
}


def _bound_first(part: Relation) -> Relation:
    """Python turns i < k into k > i, because k belongs to a subclass. Turn it back."""
    if part.lhs == k and part.op[0] == ">" and part.rhs.is_Symbol:
        return Relation(part.rhs, part.op.replace(">", "<"), k)
    return part


class Typesetter:
    """Sets one page's formulas, and remembers the names and letters that it has introduced there."""

    def __init__(self, model: Formulas | None = None) -> None:
        self.names = Names(model)
        self.letters: dict[Expr, Name] = {}
        self._undefined: list[Expr] = []
        self._functions: set[type] = set()
        self._has_standing = False

    def _letter(self, piece: Expr) -> Name:
        if piece not in self.letters:
            self.letters[piece] = Name(rf"\mathcal{{S}}_{{{len(self.letters) + 1}}}")
            self._undefined.append(piece)
        return self.letters[piece]

    def _fitted(self, expression: Expr, most: float) -> Expr:
        nodes = list(subterms(expression))
        self._functions |= {type(node) for node in nodes}
        if len(nodes) > _MOST_NODES:
            return outline(expression, most)
        if width(expression) > most:
            known = {piece: self.letters[piece] for piece in pieces(expression) if piece in self.letters}
            expression = narrowed(expression.xreplace(known), most, self._letter)
        return expression

    def _definitions(self) -> list[str]:
        """The letters introduced since the last call. If that would take many rows, each gets only one."""
        defined = {}
        while self._undefined:
            piece = self._undefined.pop(0)
            defined[self.letters[piece]] = self._fitted(piece, LINE)
        most = MOST_ROWS if sum(map(width, defined.values())) <= _MOST_DEFINED else 1
        lines = []
        for letter, piece in defined.items():
            first, *others = rows(piece, most)
            lines += [f"{latex(letter)} &= {first}", *(f"& {row}" for row in others)]
        return [aligned(lines[n : n + _ROWS_IN_A_BLOCK]) for n in range(0, len(lines), _ROWS_IN_A_BLOCK)]

    def inline(self, expression: Expr) -> str:
        """The LaTeX of an expression for a sentence or a cell. It introduces no letter."""
        named = self.names.named(sympy.S(expression))
        self._functions |= {type(node) for node in subterms(named)}
        return latex(outline(named.xreplace(self.letters) if width(named) > _INLINE else named, _INLINE))

    def relation(self, relation: Relation) -> str:
        """The LaTeX of a relation for a sentence."""
        return f" {OPERATORS[relation.op]} ".join(map(self.inline, relation.sides))

    def _side(self, side: Expr) -> str:
        fitted = self._fitted(self.names.named(side), _INLINE)
        return latex(self._letter(fitted) if width(fitted) > LINE - SMALLEST_PIECE else fitted)

    def _range(self, part: Relation | Every) -> str:
        """The words that follow a hypothesis about all j."""
        if isinstance(part, Relation):
            return ""
        bound, given = ", ".join(map(latex, part.bound)), series(self._hypotheses(part.given))
        return f" for all {inline_math(bound)}" + f" with {given}" * bool(given)

    def _chains(self, relations: Iterable[Relation]) -> Iterator[str]:
        """A lower bound on a variable and an upper bound right after it make one chain."""
        waiting = [_bound_first(part) for part in relations]
        while waiting:
            part = waiting.pop(0)
            terms = [self._side(part.lhs), OPERATORS[part.op], self._side(part.rhs)]
            is_bounded = part.op[0] == ">" and isinstance(part.lhs, sympy.Symbol | Argument)
            if is_bounded and waiting and waiting[0].op[0] == "<" and self._side(waiting[0].lhs) == terms[0]:
                upper = waiting.pop(0)
                terms = [terms[2], OPERATORS[part.op.replace(">", "<")], terms[0], OPERATORS[upper.op]]
                terms.append(self._side(upper.rhs))
            yield inline_math(" ".join(terms))

    def _hypotheses(self, parts: Sequence[Relation | Every]) -> list[str]:
        """Each as Markdown. Neighbours over the same range share its words."""
        written: list[str] = []
        for words, group in groupby(parts, self._range):
            chains = self._chains(part.conclusion if isinstance(part, Every) else part for part in group)
            written += [series(chains) + words] if words else chains
        return written

    def is_short(self, statement: Statement) -> bool:
        """Whether the conclusion, with its names, takes two lines at most."""
        return sum(width(Names(self.names.model).named(side)) for side in statement.conclusion.sides) <= 2 * LINE

    def _scope(self, statement: Statement, is_brief: bool) -> str:
        """The sentence that leads to the conclusion."""
        conditions = self._hypotheses(statement.conditions[:_MOST_HYPOTHESES])
        if (more := len(statement.conditions) - _MOST_HYPOTHESES) > 0:
            conditions.append(f"and {more:,} more")
        sizes = {f"for k = {x.size}" for x in statement.variables if isinstance(x, Energy) and not is_brief}
        whole = [latex(x) for x in statement.variables if x.is_integer and x not in (d, k)][:_MOST_HYPOTHESES]
        words = [*sizes, *[f"for whole {inline_math(', '.join(whole))}"] * bool(whole)]
        separator = "; " if any(isinstance(part, Every) for part in statement.conditions) else ", "
        sentence = ", ".join([*words, *[f"given {separator.join(conditions)}"] * bool(conditions)])
        return sentence and f"{sentence[0].upper()}{sentence[1:]}:"

    def statement(self, statement: Statement, is_brief: bool = False) -> list[str]:
        """The blocks that show a statement: its hypotheses, its conclusion, and the letters that they need.

        A brief one stands in a list whose k has been said.
        """
        self._has_standing |= bool(statement.standing)
        scope, conclusion = self._scope(statement, is_brief), statement.conclusion
        left, right = (self.names.named(side) for side in conclusion.sides)
        if is_one := conclusion.lhs == conclusion.rhs:
            right = conclusion.rhs
        blocks = [scope, display(self._fitted(left, LINE), OPERATORS[conclusion.op], self._fitted(right, LINE))]
        blocks += ["where", *definitions] if (definitions := self._definitions()) else []
        notes = ["The two sides are built apart, and come out as one and the same expression."] * is_one
        notes += ["The dots stand for terms that are checked but too many to print."] * (DOTS in "".join(blocks))
        return [*blocks, " ".join(notes)]

    def notation(self) -> list[str]:
        """The definitions of the names on the page, printed from the formulas that they were recognised by."""
        if self._functions & {LargestZero, PositiveZeros}:
            self.names.used.add(QUANTITIES[0])
        blocks, general = [], Names()
        for quantity in QUANTITIES:
            if quantity in self.names.used | general.used:
                name, formula = quantity.written(), general.named(quantity.formula(GENERAL), without=quantity)
                self._functions |= {type(node) for node in subterms(formula)}
                blocks += [f"{inline_math(name)} {quantity.meaning}:", display(Name(name), "=", formula)]
        terms = (
            f"{inline_math(name)} {words}." for kind, (name, words) in _FUNCTIONS.items() if kind in self._functions
        )
        standing = "As in the paper, d ≥ 2, k ≥ 2, β ≥ 0, and h₀, …, h<sub>k</sub> is symmetric and concave."
        model = f"The names are those of {text(shortened(repr(self.names.model)))}."
        is_modelled = bool(self.names.model and self.names.used)
        return [standing * self._has_standing, model * is_modelled, *blocks, bullets(terms)]
