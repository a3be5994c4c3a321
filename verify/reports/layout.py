"""Fit a formula of any size on a page: letters for its inner sums, several rows, and dots as the last resort."""

from collections.abc import Callable, Iterator

import sympy
from sympy import Expr

from verify.reports.latex import Name, in_order, latex, width
from verify.reports.markdown import fenced

LINE, SMALLEST_PIECE = 76, 12  # widths, in letters
MOST_ROWS, _MOST_OPERANDS = 4, 12
DOTS = r"\cdots"


def pieces(node: Expr) -> Iterator[Expr]:
    """The outermost sums inside the node."""
    for part in () if isinstance(node, sympy.exp | sympy.Sum) else node.args:
        yield from [part] if part.is_Add or isinstance(part, sympy.Sum) else pieces(part)


def narrowed(expression: Expr, most: float, stand_in: Callable[[Expr], Expr]) -> Expr:
    """The expression with stand-ins for its widest inner sums, until it fits or has none worth replacing."""
    inner = sorted(dict.fromkeys(pieces(expression)), key=width, reverse=True)
    for piece in inner:
        if width(expression) > most and width(piece) >= SMALLEST_PIECE and expression.has(piece):
            expression = expression.xreplace({piece: stand_in(piece)})
    return expression


def outline(expression: Expr, most: float) -> Expr:
    """As much of the expression as fits, with dots for the rest."""
    if width(expression) <= most or not expression.args:
        return expression
    if expression.is_Add or expression.is_Mul:
        operands = expression.args[:_MOST_OPERANDS]
        count = max(2, min(len(operands), int(most // SMALLEST_PIECE))) if expression.is_Add else len(operands)
        kept = [outline(operand, most / count) for operand in operands[:count]]
        shorter = expression.func(*kept, *[Name(DOTS)] * (len(expression.args) > count))
    elif expression.is_Pow or isinstance(expression, sympy.log | sympy.exp):
        shorter = expression.func(*(outline(part, most - 4) for part in expression.args))
    else:
        shorter = expression
    return shorter if width(shorter) <= most + SMALLEST_PIECE else Name(rf"({DOTS})")


def rows(expression: Expr, most: int = MOST_ROWS) -> list[str]:
    """The expression on one line, or its terms over several."""
    if width(expression) <= LINE or not expression.is_Add:
        return [latex(outline(expression, 1.5 * LINE))]
    groups: list[list[Expr]] = [[]]
    for term in (outline(term, LINE) for term in in_order(expression)):
        if groups[-1] and sum(width(x) + 2.4 for x in (*groups[-1], term)) > LINE:
            groups.append([])
        groups[-1].append(term)
    first, *others = (latex(sympy.Add(*row)) for row in groups[:most])
    lines = [first, *(rf"\quad {{}} {'' if row.startswith('-') else '+ '}{row}" for row in others)]
    return [*lines[:-1], lines[-1] + f" + {DOTS}" * (len(groups) > most)]


def aligned(lines: list[str]) -> str:
    """A display of several rows, aligned at their ampersands."""
    body = " \\\\\n".join(lines)
    return fenced("math", f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}")


def display(left: Expr, operator: str, right: Expr) -> str:
    """A display of a relation, broken into rows if it is too wide."""
    if width(left) + width(right) <= LINE:
        return fenced("math", f"{latex(left)} {operator} {latex(right)}")
    lines, (first, *others) = rows(left), rows(right)
    if min(width(left), width(right)) < SMALLEST_PIECE:
        lines[-1] += f" {operator} {first}"
    else:
        lines.append(f"{operator} {first}")
    lines += others
    return aligned([f"& {row}" for row in lines]) if len(lines) > 1 else fenced("math", lines[0])
