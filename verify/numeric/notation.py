"""Reading and writing exact numbers: `0.1`, `1/3`, `1e-30`, `log(27/11)`, `1/2*log(3)-1e-40`."""

import numbers
import re
from decimal import Decimal
from typing import Any

from flint import fmpq, fmpz

from verify import limits
from verify.errors import InputError
from verify.numeric import exact
from verify.numeric.exact import Exact, Logs

_PASTED = str.maketrans(dict.fromkeys("−–‐‑‒﹣－", "-") | dict.fromkeys("×·", "*") | {"⁄": "/"})
_DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]+)?"
_RATIO = rf"{_DECIMAL}(?:\s*/\s*{_DECIMAL})?"
_TERM = re.compile(
    rf"\s*(?P<sign>[+-]?)\s*(?:(?:(?P<times>{_RATIO})\s*\*?\s*)?(?:log|ln)\s*\(\s*(?P<of>{_RATIO})\s*\)"
    rf"(?:\s*/\s*(?P<over>{_DECIMAL}))?|(?P<plain>{_RATIO}))\s*"
)


def plain_signs(text: str) -> str:
    """The text with typographic minus and times signs replaced by those of the keyboard."""
    return text.translate(_PASTED)


def _decimal(text: str, name: str) -> fmpq:
    if text.isdigit():
        return fmpq(fmpz(text))
    mantissa, _, exponent = text.strip().partition("e")
    whole, _, fraction = mantissa.partition(".")
    power = fmpz(exponent.lstrip("+") or 0)
    if abs(power) > limits.MAX_DECIMAL_EXPONENT:
        raise InputError(f"{name}: a decimal exponent must be within ±{limits.MAX_DECIMAL_EXPONENT:,}")
    return fmpq(fmpz(whole + fraction)) * fmpq(10) ** (int(power) - len(fraction))


def _ratio(text: str, name: str) -> fmpq:
    top, _, bottom = text.partition("/")
    return _decimal(top, name) / _decimal(bottom, name) if bottom else _decimal(top, name)


def _parse(text: str, name: str) -> Exact:
    if len(text) > limits.MAX_NUMBER_LENGTH:
        raise InputError(f"{name}: a number may have at most {limits.MAX_NUMBER_LENGTH:,} characters")
    shown = repr(text if len(text) <= 40 else text[:37] + "...")
    cleaned = " ".join(plain_signs(text).lower().split())
    total: Exact = fmpq(0)
    position = 0
    while position < len(cleaned) or not position:
        term = _TERM.match(cleaned, position)
        if term is None or (position and not term["sign"]):
            if re.fullmatch(r"[+-]?[0-9]+,[0-9]+", cleaned):
                raise InputError(f"{name}: {shown} has a comma; write a decimal point, and no thousands separator")
            raise InputError(f"{name}: {shown} is not a finite number such as 0.1, 1/3, 1e-30 or log(27/11)")
        try:
            value: Exact = _ratio(factor, name) if (factor := term["plain"] or term["times"]) else fmpq(1)
            if term["over"]:
                value /= _decimal(term["over"], name)
            if term["of"]:
                value = exact.log(_ratio(term["of"], name)) * value
        except ZeroDivisionError:
            raise InputError(f"{name}: {shown} divides by zero or takes its logarithm") from None
        total = total - value if term["sign"] == "-" else total + value
        position = term.end()
    return total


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
