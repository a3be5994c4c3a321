"""Reading and writing exact numbers: `0.1`, `1/3`, `1e-30`, `log(27/11)`, `1/2*log(3)-1e-40`."""

import numbers
import re
from decimal import Decimal
from typing import Any

from flint import fmpq, fmpz

from verify import limits
from verify.errors import InputError
from verify.kernel.terms import Term
from verify.language.parser import parse
from verify.language.syntax import plain_signs
from verify.numeric import exact
from verify.numeric.exact import Exact, Logs

_MOST_BITS = 1 << 18  # of a product or a power
_FRACTION = r"[1-9][0-9]{0,17}(?:/[1-9][0-9]{0,17})?"
_PLAIN = re.compile(rf"(?P<fraction>0|-?{_FRACTION})|log\((?P<argument>{_FRACTION})\)")
_EXAMPLES = "a finite number such as 0.1, 1/3, 1e-30 or log(27/11)"


class _NotANumber(Exception):
    """The term is no rational combination of logarithms of rationals."""


def _rational(term: Term) -> fmpq:
    if isinstance(value := _value(term), Logs):
        raise _NotANumber
    return value


def _bounded(value: fmpq, exponent: int = 1) -> fmpq:
    if value.height_bits() * exponent > _MOST_BITS:
        raise InputError("the number is too large to write out")
    return value**exponent


def _value(term: Term) -> Exact:
    match term.op:
        case "number":
            return term.data
        case "add":
            return sum(map(_value, term.args), fmpq(0))
        case "mul":
            factors = [_value(arg) for arg in term.args]
            logs = [factor for factor in factors if isinstance(factor, Logs)]
            product = fmpq(1)
            for factor in factors:
                product = product if isinstance(factor, Logs) else _bounded(product * factor)
            if len(logs) <= 1:
                return logs[0] * product if logs else product
        case "inverse":
            return 1 / _rational(term.args[0])
        case "power":
            return _bounded(_rational(term.args[0]), term.data)
        case "log" if (argument := _rational(term.args[0])) >= 0:
            return exact.log(argument)
    raise _NotANumber


def _parse(text: str, name: str) -> Exact:
    """Our own output is read too: quotes around a number and the … after its digits are passed over."""
    if plain := _PLAIN.fullmatch(text):  # the parser would take a fifth of the time of `fixed_points`
        return fmpq(plain["fraction"]) if plain["fraction"] else exact.log(fmpq(plain["argument"]))
    if len(text) > limits.MAX_NUMBER_LENGTH:
        raise InputError(f"{name}: a number may have at most {limits.MAX_NUMBER_LENGTH:,} characters")
    shown, cleaned = repr(text if len(text) <= 40 else text[:37] + "..."), text.strip().lower()
    if re.fullmatch(r"[+-]?[0-9]+,[0-9]+", plain_signs(cleaned)):
        raise InputError(f"{name}: {shown} has a comma; write a decimal point, and no thousands separator")
    if cleaned[:1] + cleaned[-1:] in ("''", '""'):
        cleaned = cleaned[1:-1]
    cleaned = re.sub(r"(?<=[0-9])(…|\.\.\.)(?![0-9])", "", cleaned)
    cleaned = re.sub(r"(?<=[0-9])\s*(?=log|ln)", "*", cleaned)
    cleaned = re.sub(r"(?<=\))e([+-]?[0-9]+)$", r"*1e\1", cleaned)
    try:
        return _value(parse(cleaned))
    except ZeroDivisionError:
        raise InputError(f"{name}: {shown} divides by zero or takes its logarithm") from None
    except _NotANumber:
        raise InputError(f"{name}: {shown} is not {_EXAMPLES}") from None
    except InputError as error:
        raise InputError(f"{name}: {shown} is not {_EXAMPLES} ({str(error).partition(', at column')[0]})") from None


def _from_sympy(value: Any, name: str) -> Exact:
    total: Exact = fmpq(0)
    for term in value.as_ordered_terms():
        coefficient, rest = term.as_coeff_Mul()
        if rest.func.__name__ == "log" and rest.args[0].is_Rational and rest.args[0].is_positive:
            total += exact.log(number(rest.args[0], name)) * number(coefficient, name)
        elif term.is_Rational:
            total += fmpq(term.p, term.q)
        elif term.is_Float:
            total += _parse(repr(float(term)) if term._prec == 53 and term == float(term) else str(term), name)
        else:
            raise InputError(f"{name}: {value} is not a rational number or a sum of logarithms of such")
    return total


def number(value: object, name: str = "a number") -> Exact:
    """The exact number that `value` stands for. A float means the decimal that it prints as.

    >>> number(0.1), text(number("−log(11/27)"))
    (1/10, 'log(27/11)')
    """
    if isinstance(value, fmpq | Logs):
        return value
    if isinstance(value, fmpz):
        return fmpq(value)
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return fmpq(int(value.numerator), int(value.denominator))
    if hasattr(value, "as_ordered_terms"):
        return _from_sympy(value, name)
    if isinstance(value, str | numbers.Real | Decimal):
        return _parse(str(value), name)
    raise InputError(f"{name}: expected a number, not a {type(value).__name__}")


def text(value: Exact) -> str:
    """The number in the syntax that `number` reads."""
    if not isinstance(value, Logs):
        return str(value)
    terms = [f"{'' if c == 1 else '-' if c == -1 else f'{c}*'}log({a})" for a, c in value.terms]
    return "+".join([*terms, str(value.constant)] if value.constant else terms).replace("+-", "-")
