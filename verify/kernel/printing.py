"""Terms as unambiguous text, with every bracket. verify.language writes them for people."""

from verify import limits
from verify.errors import TooLarge
from verify.kernel.terms import RELATIONS, SIGNATURES, Definition, Term, require, subterms

_INFIX = {"add": "+", "mul": "*", "and": "and", "or": "or", "implies": "implies"} | {op: op for op in RELATIONS}


def _name(name: str) -> str:
    """A name that could pass for anything else is quoted."""
    is_plain = name.isascii() and name.isidentifier() and name not in (*SIGNATURES, *_INFIX)
    return name if is_plain else ascii(name)


def text(term: Term, level: int = 0) -> str:
    """Bound variables are #0, #1, …, from the outermost."""
    op, parts = term.op, [text(arg, level + (term.op == "function")) for arg in term.args]
    require(sum(map(len, parts)) <= limits.MAX_PRINTED_LENGTH, "a term is too long to print", TooLarge)
    if op in ("number", "variable", "bound"):
        return {"number": str, "variable": lambda x: _name(x[0]), "bound": lambda n: f"#{level - 1 - n}"}[op](term.data)
    if op in _INFIX and len(parts) > 1:
        return "(" + f" {_INFIX[op]} ".join(parts) + ")"
    if op in ("function", "apply", "power"):
        return {"function": f"(#{level} ↦ {{}})", "apply": "{}[{}]", "power": f"({{}})^{term.data}"}[op].format(*parts)
    head = _name(term.data.name) if op == "defined" else f"{op} {term.data}" if term.data else op
    return f"{head}({', '.join(parts)})"


def definitions(*terms: Term) -> list[Definition]:
    """The definitions that the terms use, each after those that it uses."""
    found: dict[Definition, None] = {}

    def collect(*sources: Term) -> None:
        for node in subterms(*sources):
            if node.op == "defined" and node.data not in found:
                collect(node.data.body)
                found[node.data] = None

    collect(*terms)
    return list(found)


def name_clash(*terms: Term) -> str | None:
    """A name that stands for two things, so that the text would mislead."""
    used = definitions(*terms)
    for scope in ({x for term in terms for x in term.variables}, *(definition.parameters for definition in used)):
        names = [x.data[0] for x in scope] + [definition.name for definition in used]
        if len(set(names)) < len(names):
            return min(name for name in names if names.count(name) > 1)
    return None
