"""Set the formulas of one page: by name where they have one, and within the width of a line."""

from collections.abc import Callable, Iterator

import sympy
from sympy import Expr

from verify.checker.statements import Every, Relation, Statement, subterms
from verify.formulas.quantities import GENERAL, Formulas
from verify.formulas.symbols import Energy, LargestZero, PositiveZeros, d, k
from verify.numeric.elementary import Arguments, Elementary
from verify.reports.latex import OPERATORS, Name, in_order, latex, shortened, width
from verify.reports.markdown import bullets, fenced, inline_math, series, text
from verify.reports.names import QUANTITIES, Names

_LINE, _INLINE, _SMALLEST_PIECE = 78, 45, 12  # widths, in letters
_MOST_NODES = 160  # distinct subexpressions of a side that is printed in full
_MOST_ROWS, _MOST_HYPOTHESES, _MOST_OPERANDS = 4, 12, 12
_DOTS = r"\cdots"
_FUNCTIONS = {
    LargestZero: (r"t^{+}(\beta)", "is the largest zero of F(β, ·)"),
    PositiveZeros: (r"n^{+}(\beta)", "is the number of distinct positive zeros of F(β, ·)"),
    Arguments: (r"\mathbf{t}_n", "stands for the n independent arguments t₁, t₂, …"),
    Elementary: ("e_i(x, y, \\dots)", "is the elementary symmetric polynomial of degree i in exp(x), exp(y), …"),
}


def _pieces(node: Expr) -> Iterator[Expr]:
    """The outermost sums inside the node."""
    for part in () if isinstance(node, sympy.exp | sympy.Sum) else node.args:
        yield from [part] if part.is_Add or isinstance(part, sympy.Sum) else _pieces(part)


def _narrowed(expression: Expr, most: float, stand_in: Callable[[Expr], Expr]) -> Expr:
    """The expression with stand-ins for its widest inner sums, until it fits or has none worth replacing."""
    pieces = sorted(dict.fromkeys(_pieces(expression)), key=width, reverse=True)
    for piece in pieces[:_MOST_NODES]:
        if width(expression) > most and width(piece) >= _SMALLEST_PIECE and expression.has(piece):
            expression = expression.xreplace({piece: stand_in(piece)})
    return expression


def _outline(expression: Expr, most: float) -> Expr:
    """As much of the expression as fits, with dots for the rest."""
    if width(expression) <= most or not expression.args:
        return expression
    if expression.is_Add or expression.is_Mul:
        operands = expression.args[:_MOST_OPERANDS]
        count = max(2, min(len(operands), int(most // _SMALLEST_PIECE))) if expression.is_Add else len(operands)
        kept = [_outline(operand, most / count) for operand in operands[:count]]
        shorter = expression.func(*kept, *[Name(_DOTS)] * (len(expression.args) > count))
    elif expression.is_Pow or isinstance(expression, sympy.log | sympy.exp):
        shorter = expression.func(*(_outline(part, most - 4) for part in expression.args))
    else:
        shorter = expression
    return shorter if width(shorter) <= most + _SMALLEST_PIECE else Name(rf"({_DOTS})")


def _rows(expression: Expr) -> list[str]:
    """The expression on one line, or its terms over several."""
    if width(expression) <= _LINE or not expression.is_Add:
        return [latex(_outline(expression, 1.5 * _LINE))]
    rows: list[list[Expr]] = [[]]
    for term in (_outline(term, _LINE) for term in in_order(expression)):
        if rows[-1] and sum(width(x) + 2.4 for x in (*rows[-1], term)) > _LINE:
            rows.append([])
        rows[-1].append(term)
    first, *others = (latex(sympy.Add(*row)) for row in rows[:_MOST_ROWS])
    others += [_DOTS] * (len(rows) > _MOST_ROWS)
    return [first, *(rf"\quad {{}} {'' if row.startswith('-') else '+ '}{row}" for row in others)]


def _display(left: Expr, operator: str, right: Expr) -> str:
    if width(left) + width(right) <= _LINE:
        return fenced("math", f"{latex(left)} {operator} {latex(right)}")
    rows, (first, *others) = _rows(left), _rows(right)
    if min(width(left), width(right)) < _SMALLEST_PIECE:
        rows[-1] += f" {operator} {first}"
    else:
        rows.append(f"{operator} {first}")
    body = " \\\\\n".join(f"& {row}" for row in (*rows, *others))
    return fenced("math", body[2:] if len(rows + others) == 1 else f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}")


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
            return _outline(expression, most)
        if width(expression) > most:
            known = {piece: self.letters[piece] for piece in _pieces(expression) if piece in self.letters}
            expression = _narrowed(expression.xreplace(known), most, self._letter)
        return expression

    def _definitions(self) -> list[str]:
        """The letters introduced since the last call."""
        blocks = []
        while self._undefined:
            piece = self._undefined.pop(0)
            blocks.append(_display(self.letters[piece], "=", self._fitted(piece, _LINE)))
        return blocks

    def inline(self, expression: Expr) -> str:
        """The LaTeX of an expression for a sentence or a cell. It introduces no letter."""
        named = self.names.named(sympy.S(expression))
        self._functions |= {type(node) for node in subterms(named)}
        return latex(_outline(named.xreplace(self.letters) if width(named) > _INLINE else named, _INLINE))

    def relation(self, relation: Relation) -> str:
        """The LaTeX of a relation for a sentence."""
        return f" {OPERATORS[relation.op]} ".join(map(self.inline, relation.sides))

    def _hypothesis(self, part: Relation | Every) -> str:
        if isinstance(part, Every):
            bound, given = ", ".join(map(latex, part.bound)), series(map(self._hypothesis, part.given))
            return f"{self._hypothesis(part.conclusion)} for all {inline_math(bound)}" + f" with {given}" * bool(given)
        sides = (_outline(self._fitted(self.names.named(side), _INLINE), _LINE) for side in part.sides)
        return inline_math(f" {OPERATORS[part.op]} ".join(map(latex, sides)))

    def _scope(self, statement: Statement, is_brief: bool) -> str:
        """The sentence that leads to the conclusion."""
        conditions = [self._hypothesis(part) for part in statement.conditions[:_MOST_HYPOTHESES]]
        if (more := len(statement.conditions) - len(conditions)) > 0:
            conditions.append(f"and {more:,} more hypotheses")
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
        most = _LINE if min(width(left), width(right)) < _SMALLEST_PIECE else _LINE - _SMALLEST_PIECE
        blocks = [scope, _display(self._fitted(left, most), OPERATORS[conclusion.op], self._fitted(right, most))]
        blocks += ["where", *definitions] if (definitions := self._definitions()) else []
        notes = ["The two sides are built apart, and come out as one and the same expression."] * is_one
        notes += ["The dots stand for terms that are checked but too many to print."] * (_DOTS in "".join(blocks))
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
                blocks += [f"{inline_math(name)} {quantity.meaning}:", _display(Name(name), "=", formula)]
        terms = (
            f"{inline_math(name)} {words}." for kind, (name, words) in _FUNCTIONS.items() if kind in self._functions
        )
        standing = "As in the paper, d ≥ 2, k ≥ 2, β ≥ 0, and h₀, …, h<sub>k</sub> is symmetric and concave."
        model = f"The names are those of {text(shortened(repr(self.names.model)))}."
        is_modelled = bool(self.names.model and self.names.used)
        return [standing * self._has_standing, model * is_modelled, *blocks, bullets(terms)]
