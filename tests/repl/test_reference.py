"""docs/reference.md is made from the docstrings. Run this file as a script to write it again."""

import inspect
import itertools
import re
from pathlib import Path

import sympy

import verify

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"
OPENING = """\
# API reference

These are the names of `verify`, with their docstrings. The symbols {symbols} are the model's.
[Python](python.md) introduces them, and [Writing a claim](claims.md) lists the names of `verify.proofs`."""


def call(name, function):
    """How the function is called, without its types."""
    if inspect.isclass(function) and issubclass(function, Exception | str):
        return name
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name not in ("self", "cls")]
    signature = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
    return name + re.sub(r"=<.*?>(?=[,)])", "=…", str(signature))  # a default that prints as an object


def paragraphs(value):
    """Its docstring, with the examples fenced. Docstrings are plain text, so * and _ are escaped outside code."""
    blocks = inspect.getdoc(value).split("\n\n")
    for is_example, group in itertools.groupby(blocks, lambda block: block.startswith(">>>")):
        text = "\n\n".join(group)
        parts = [
            part if n % 2 else part.replace("*", r"\*").replace("_", r"\_") for n, part in enumerate(text.split("`"))
        ]
        yield f"```python\n{text}\n```" if is_example else "`".join(parts)


def section(name, value):
    yield f"## `{name}`"
    yield f"`{call(name, value)}`"
    yield from paragraphs(value)
    for own in vars(value) if inspect.isclass(value) else ():
        member = getattr(value, own, None)
        is_method = inspect.isfunction(member) or inspect.ismethod(member)
        is_property = hasattr(member, "fget") or hasattr(member, "attrname")
        if not own.startswith("_") and (is_method or is_property) and member.__doc__:
            yield f"### `{call(f'{name}.{own}', member) if is_method else f'{name}.{own}'}`"
            yield from paragraphs(member)


def reference():
    values = {name: getattr(verify, name) for name in sorted(verify.__all__, key=str.lower)}
    symbols = [name for name, value in values.items() if isinstance(value, sympy.Symbol)]
    sections = (block for name in values if name not in symbols for block in section(name, values[name]))
    return "\n\n".join([OPENING.format(symbols=", ".join(f"`{name}`" for name in symbols)), *sections]) + "\n"


def test_the_reference_follows_the_docstrings():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run: python tests/repl/test_reference.py"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
