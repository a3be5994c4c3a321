"""Coq's terms as a graph, and the text of such a graph, in which a part that is used often becomes a definition.

A part's free variables are the parameters of its definition, so Coq does every substitution.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from weakref import WeakValueDictionary

from flint import fmpz

_COST_OF_A_DEFINITION = 25  # in nodes of a term
_DEEPEST = 60  # Coq's parser recurses


class Kind(Enum):
    TERM = auto()  # a template, with a hole for each part
    VARIABLE = auto()  # its one part is its type
    PROOF = auto()  # a proof and what it proves, so that it can become a lemma
    COMPUTATION = auto()  # the proof that its one part computes to true
    INSTANCE = auto()  # a proof, then some of its variables, then their values


class Code:
    """Equal codes are one object."""

    __slots__ = ("__weakref__", "free", "kind", "parts", "text")
    kind: Kind
    text: str
    parts: tuple["Code", ...]
    free: frozenset["Code"]  # with the variables in their types


_existing: "WeakValueDictionary[tuple[object, ...], Code]" = WeakValueDictionary()
_CLOSED: frozenset[Code] = frozenset()


def _free(parts: Iterable[Code]) -> frozenset[Code]:
    free = _CLOSED
    for part in parts:
        if not part.free <= free:
            free = part.free if free <= part.free else free | part.free
    return free


def _code(kind: Kind, text: str, parts: tuple[Code, ...], free: frozenset[Code] | None = None) -> Code:
    code = _existing.get((kind, text, parts))
    if code is None:
        code = _existing[kind, text, parts] = Code()
        code.kind, code.text, code.parts, code.free = kind, text, parts, _free(parts) if free is None else free
        if kind is Kind.VARIABLE:
            code.free |= {code}
    return code


def call(head: str | Code, *arguments: Code) -> Code:
    """A name of Coq's, or any function, applied to the arguments."""
    if isinstance(head, str):
        return _code(Kind.TERM, head + " {}" * len(arguments), arguments)
    return _code(Kind.TERM, "{}" + " {}" * len(arguments), (head, *arguments)) if arguments else head


def variable(label: str, of_type: Code) -> Code:
    """The label only tells variables apart. It is never written."""
    return _code(Kind.VARIABLE, label, (of_type,))


def hypothesis(formula: Code) -> Code:
    return variable("", formula)


def _bound(template: str, x: Code, body: Code) -> Code:
    return _code(Kind.TERM, template, (x, x.parts[0], body), (body.free | x.free) - {x})


def fun(variables: Sequence[Code], body: Code) -> Code:
    for x in reversed(variables):
        body = _bound("fun {} : {} => {}", x, body)
    return body


def forall(x: Code, body: Code) -> Code:
    return _bound("forall {} : {}, {}", x, body)


def implies(condition: Code, consequence: Code) -> Code:
    return _code(Kind.TERM, "forall _ : {}, {}", (condition, consequence))


def proof(code: Code, of: Code) -> Code:
    return _code(Kind.PROOF, "", (code, of))


def computed(check: Code) -> Code:
    return _code(Kind.COMPUTATION, "", (check,))


def instance(lemma: Code, values: Mapping[Code, Code]) -> Code:
    """A proof with values for some of its variables."""
    used = {x: value for x, value in values.items() if x in lemma.free and x is not value}
    free = (lemma.free - used.keys()) | _free(used.values())
    return _code(Kind.INSTANCE, "", (lemma, *used, *used.values()), free) if used else lemma


def positive(n: int | fmpz) -> Code:
    if n < 4:
        return call("xH") if n == 1 else call("xI" if n == 3 else "xO", call("xH"))
    return call(f"{int(n):#x}%positive")  # Coq reads a long hexadecimal much faster than a decimal


def whole(n: int | fmpz) -> Code:
    return call("Zpos" if n > 0 else "Zneg", positive(abs(n))) if n else call("Z0")


def natural(n: int) -> Code:
    return call(f"{n}%nat")


def listed(of_type: str, items: Sequence[Code]) -> Code:
    code = call(f"@nil {of_type}")
    for item in reversed(items):
        code = call(f"@cons {of_type}", item, code)
    return code


def _parts_first(root: Code) -> Iterator[Code]:
    seen, path = {root}, [(root, iter(root.parts))]
    while path:
        part = next((part for part in path[-1][1] if part not in seen), None)
        if part is None:
            yield path.pop()[0]
        else:
            seen.add(part)
            path.append((part, iter(part.parts)))


class Listing:
    """The `commands` that define the parts of a closed code, and the `text` that then stands for it."""

    def __init__(self, root: Code) -> None:
        self.commands: list[str] = []
        order = list(_parts_first(root))
        self._position = {code: n for n, code in enumerate(order)}
        self._uses = Counter(part for code in order for part in code.parts)
        self._uses.update({code.parts[0]: 2 for code in order if code.kind is Kind.VARIABLE})
        self._instantiated = {code.parts[0] for code in order if code.kind is Kind.INSTANCE}
        self._names: dict[Code, str] = {}
        self._written: dict[Code, tuple[str, int, int]] = {}  # the text, its size and its depth
        for code in order:
            self._written[code] = self._write(code)
        self.text = self._text(root)

    def _text(self, code: Code) -> str:
        return self._written[code][0]

    def _parameters(self, code: Code) -> list[Code]:
        return sorted(code.free, key=self._position.__getitem__)

    def _reference(self, name: str, arguments: Sequence[Code]) -> tuple[str, int, int]:
        return self._filled(name + " {}" * len(arguments), arguments)

    def _filled(self, template: str, parts: Sequence[Code]) -> tuple[str, int, int]:
        if not parts:
            return f"({template})" if " " in template else template, 1 + 4 * ("%" in template) + len(template) // 16, 0
        texts, sizes, depths = zip(*[self._written[part] for part in parts], strict=True)
        return f"({template.format(*texts)})", 1 + sum(sizes), 1 + max(depths)

    def _write(self, code: Code) -> tuple[str, int, int]:
        kind, parts = code.kind, code.parts
        if kind is Kind.VARIABLE:
            return f"{'x' if code.text else 'H'}{self._position[code]}", 1, 0
        if kind is Kind.COMPUTATION:
            name = f"c{len(self.commands)}"
            self.commands.append(f"Lemma {name} : @eq bool {self._text(parts[0])} true. Proof. by_computation. Qed.")
            return name, 1, 0
        if kind is Kind.INSTANCE:
            count = len(parts) // 2
            values = dict(zip(parts[1 : 1 + count], parts[1 + count :], strict=True))
            inline = self._reference(self._names[parts[0]], [values.get(x, x) for x in self._parameters(parts[0])])
        else:
            inline = self._written[parts[0]] if kind is Kind.PROOF else self._filled(code.text, parts)
        text, size, depth = inline
        uses, arity = self._uses[code], len(code.free)
        saving = (uses - 1) * size - uses * (1 + arity) - _COST_OF_A_DEFINITION - 3 * arity
        deepest = _DEEPEST if kind is Kind.PROOF else 2 * _DEEPEST
        if saving <= 0 and depth < deepest and code not in self._instantiated:
            return inline
        parameters = self._parameters(code)
        binders = "".join(f" ({self._text(x)} : {self._text(x.parts[0])})" for x in parameters)
        name = self._names[code] = f"{'s' if kind is Kind.PROOF else 't'}{len(self.commands)}"
        if kind is Kind.PROOF:
            self.commands.append(f"Lemma {name}{binders} : {self._text(parts[1])}. Proof. exact_no_check {text}. Qed.")
        else:
            self.commands.append(f"Definition {name}{binders} := {text}.")
        return self._reference(name, parameters)
