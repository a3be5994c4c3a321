"""The paper's quantities, each typed once, for symbolic d, k and h. Every other form is computed from these."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import sympy
from sympy import Expr, Sum, binomial, exp, log

from verify import limits
from verify.errors import InputError
from verify.factor_model import sequences, symbols
from verify.factor_model.symbols import beta, d, field, h, index, k, last, t
from verify.language.elementary import Argument, Arguments, Elementary
from verify.numeric import exact, notation
from verify.numeric.exact import Exact

_WRITTEN_OUT = 6  # up to this k, sums over independent arguments are plain sums of exponentials


def diagonal_sum(size: Expr, ones: int, weight: Expr | int = 1) -> Sum:
    """The weight of a factor with `ones` spins fixed to 1 and `size` free spins, each in the field t."""
    return Sum(weight * binomial(size, index) * exp(-beta * h[index + ones] + index * t), (index, 0, size))


def field_sum(size: Expr, ones: Expr | int, *more: Expr, weight: Expr | int = 1) -> Sum:
    """The same, with the free spins in the fields t_1, …, t_size and `more`."""
    term = weight * Elementary(index, Arguments(size), *more) * exp(-beta * h[index + ones])
    return Sum(term, (index, 0, size + len(more)))


def binary_entropy(p: Expr) -> Expr:
    """H₂(p), in nats."""
    return -p * log(p) - (1 - p) * log(1 - p)


class Formulas:
    """The formulas of one model, or of all models with whichever of d, k and h are left out."""

    def __init__(
        self,
        d: int | None = None,
        k: int | None = None,
        h: str | Iterable[object] | None = None,
        *,
        weights: str | Iterable[object] | None = None,
        symmetric: bool = True,
    ) -> None:
        if h is not None and weights is not None:
            raise InputError("give either h or the weights, not both")
        self.sequence = None if h is None else sequences.sequence(h, k)
        """h as exact numbers, if it was given."""
        self.weights = None if weights is None else sequences.weights(weights, k)
        """The weights as exact numbers, if they were given in place of h and β."""
        self.is_symmetric = bool(symmetric)
        """Whether h[i] = h[k − i]: found from h or the weights if they were given, and otherwise assumed or not."""
        if given := self.sequence or self.weights:
            k, self.is_symmetric = len(given) - 1, sequences.is_symmetric(given)
        elif k is None and not symmetric:
            raise InputError("a model that is not symmetric needs k or h")
        self.d = symbols.d if d is None else limits.within("d", d, 2, limits.MAX_D)
        """The degree of the variable nodes."""
        self.k = symbols.k if k is None else limits.within("k", k, 2, limits.MAX_K)
        """The degree of the factor nodes."""

    @property
    def values(self) -> dict[str, int | list[str]]:
        """Those of d, k and h that were given, in their JSON form."""
        entries = [notation.text(entry) for entry in self.sequence] if self.sequence else None
        given = {"d": self.d, "k": self.k, "h": entries}
        return {name: value for name, value in given.items() if isinstance(value, int | list)}

    @property
    def has_k(self) -> bool:
        """Whether k is a number."""
        return isinstance(self.k, int)

    @cached_property
    def h(self) -> tuple[Expr, ...] | sympy.IndexedBase:
        """The energies h[0], …, h[k] of a factor, by its number of ones. If symmetric, mirrored ones are one symbol."""
        self._require_energies()
        if self.sequence is not None:
            return tuple(map(exact.to_sympy, self.sequence))
        return tuple(symbols.Energy(i, self.k, self.is_symmetric) for i in range(self.k + 1)) if self.has_k else h

    def _require_energies(self) -> None:
        if self.weights is not None:
            raise InputError("a model given by weights has no formulas in h and β; give h = −log(weights) instead")

    @cached_property
    def ts(self) -> tuple[Expr, ...]:
        """The independent arguments t_1, …, t_k. For symbolic k: the run t_1, …, t_{k−2}, and the symbol t_{k−1}."""
        return tuple(map(symbols.argument, range(1, self.k + 1))) if self.has_k else (Arguments(k - 2), last)

    def specialise(self, general: Expr, values: dict[Expr, Expr] | None = None) -> Expr:
        """An expression in symbolic d, k and h, for this model, with finite sums written out."""
        self._require_energies()
        known = {d: sympy.sympify(self.d), k: sympy.sympify(self.k)} | (values or {})
        if not self.has_k:
            return symbols.replaced(general, known)
        return self._written_out(general, known | {last: self.ts[-2]})

    def _written_out(self, node: Expr, known: dict[Expr, Expr]) -> Expr:
        """`known` doubles as the record of subtrees already done."""
        if node in known or not node.args:
            return known.get(node, node)
        if isinstance(node, Sum):
            present = node.free_symbols
            known[node] = _unrolled(
                node,
                self.k,
                self.sequence,
                self.is_symmetric,
                frozenset((x, known[x]) for x in present if x.is_Symbol and not x.args and x in known),
            )
        else:
            known[node] = self._rebuilt(node, [self._written_out(part, known) for part in node.args])
        return known[node]

    def _rebuilt(self, node: Expr, parts: list[Expr]) -> Expr:
        if isinstance(node, sympy.Indexed) and all(part.is_Integer for part in parts[1:]):
            if node.base == h and len(parts) == 2:
                return self.h[limits.within("an index of h", parts[1], 0, self.k)]
            symbols.require_plain(node.base)
            return symbols.Entry("_".join(map(str, (node.base, *parts[1:]))))
        if isinstance(node, symbols.OfZeros) and parts[-1] == h:
            return node.func(*parts[:2], *self.h)
        if isinstance(node, Argument) and parts[0].is_Integer:
            return symbols.argument(parts[0])
        if isinstance(node, Elementary):
            runs = [_run(part.args[0]) if isinstance(part, Arguments) else [part] for part in parts]
            value = Elementary(*(part for run in runs for part in run))
            return value.doit() if self.k <= _WRITTEN_OUT and len(value.args) <= _WRITTEN_OUT + 1 else value
        if isinstance(node, log) and len(parts) == 1 and parts[0].is_number:
            return symbols.logarithm(parts[0])
        if tuple(parts) == node.args:
            return node
        if isinstance(node, exp | log) and parts[0].is_Add and not parts[0].is_number and not parts[0].has(log):
            return node.func(*parts, evaluate=False)  # SymPy would take long to find nothing to simplify
        return node.func(*parts)

    @cached_property
    def m(self) -> Expr:
        """m(t, …, t): the log-likelihood ratio that a factor sends when every incoming message is t."""
        return self.specialise(log(diagonal_sum(k - 1, 1)) - log(diagonal_sum(k - 1, 0)))

    @cached_property
    def F(self) -> Expr:
        """F(β, t) = −t + (d − 1) m. Its zeros are the symmetric fixed points of belief propagation."""
        return -t + (self.d - 1) * self.m

    @cached_property
    def F_in_field(self) -> Expr:
        """B + F: its zeros are the fixed points of belief propagation in the external field B."""
        return field + self.F

    @cached_property
    def phi(self) -> Expr:
        """φ(t): the Bethe value in the field B. Its critical points are the zeros of B + F. At B = 0 it is Φ."""
        variable = (d - 1) * log(1 + exp((t * d - field) / (d - 1)))
        return self.specialise(d / k * log(diagonal_sum(k, 0)) - variable)

    @cached_property
    def slope(self) -> Expr:
        """∂F/∂t at t = 0. It changes sign at β_c."""
        return self.specialise(GENERAL.F.diff(t).xreplace({t: sympy.S.Zero}))

    @cached_property
    def t_v(self) -> Expr:
        """The probability that a variable is 1, at the fixed point t."""
        return self.specialise(exp(d * t / (d - 1)) / (1 + exp(d * t / (d - 1))))

    @cached_property
    def bethe(self) -> Expr:
        """Φ(β, t): the Bethe approximation to the free energy density, at a zero t of F."""
        entropy = (self.d - 1) * binary_entropy(self.t_v)
        return -self.d * t * self.t_v + self.specialise(d / k * log(diagonal_sum(k, 0))) - entropy

    @cached_property
    def magnetisation(self) -> Expr:
        """2 t_v − 1: the mean of a ±1 spin, at the fixed point t."""
        return 2 * self.t_v - 1

    @cached_property
    def a_diagonal(self) -> Expr:
        """a_β(t, …, t): minus the mean energy of a factor whose incoming messages are all t."""
        return self.specialise(-diagonal_sum(k, 0, h[index]) / diagonal_sum(k, 0))

    @cached_property
    def energy(self) -> Expr:
        """The mean energy per variable at the fixed point t, which is −dΦ/dβ."""
        return self.specialise(-d / k) * self.a_diagonal

    @cached_property
    def a(self) -> Expr:
        """a_β(t_1, …, t_k): minus the mean energy of a factor with these incoming messages."""
        return self.specialise(-field_sum(k, 0, weight=h[index]) / field_sum(k, 0))

    @cached_property
    def message(self) -> Expr:
        """m(t_1, …, t_{k−1}): the log-likelihood ratio that a factor sends, given the other incoming ones."""
        return self.specialise(log(field_sum(k - 2, 1, last)) - log(field_sum(k - 2, 0, last)))

    @cached_property
    def F2(self) -> Expr:
        """F₂(t_1, …, t_{k−1}): F with independent arguments, so that F₂(t, …, t) = F."""
        mean = (Sum(Argument(index), (index, 1, k - 2)) + last) / (k - 1)
        return -self.specialise(mean) + (self.d - 1) * self.message

    @cached_property
    def A(self) -> Expr:
        """A(t_1, …, t_{k−2}): the weight of a factor whose last two spins are 1, 1."""
        return self.specialise(field_sum(k - 2, 2))

    @cached_property
    def B(self) -> Expr:
        """B(t_1, …, t_{k−2}): the weight of a factor whose last two spins are 0, 1."""
        return self.specialise(field_sum(k - 2, 1))

    @property
    def C(self) -> Expr:
        """C(t_1, …, t_{k−2}): the weight of a factor whose last two spins are 1, 0. It equals B."""
        return self.B

    @cached_property
    def D(self) -> Expr:
        """D(t_1, …, t_{k−2}): the weight of a factor whose last two spins are 0, 0."""
        return self.specialise(field_sum(k - 2, 0))

    def largest_zero(self, at: Expr = beta) -> Expr:
        """t⁺(β), the largest zero of F, as a term for claims that are decided point by point."""
        return self.specialise(symbols.LargestZero(d, at, h))

    def positive_zeros(self, at: Expr = beta) -> Expr:
        """n⁺(β), the number of distinct positive zeros of F, as a term like `largest_zero`."""
        return self.specialise(symbols.PositiveZeros(d, at, h))

    def f(self, s: Expr) -> Expr:
        """f(s) = s e^{st} + (k − s) e^{(k−s)t}, of Lemmas 16 and 17."""
        return s * exp(s * t) + (self.k - s) * exp((self.k - s) * t)

    def g(self, s: Expr) -> Expr:
        """g(s) = (k − s) e^{st} + s e^{(k−s)t}, of Lemmas 16 and 17."""
        return (self.k - s) * exp(s * t) + s * exp((self.k - s) * t)

    def q(self, x: Expr, i: Expr) -> Expr:
        """q(x) = (x + x^{k−2i−1}) / (1 + x^{k−2i}), of Lemma 22."""
        return (x + x ** (self.k - 2 * i - 1)) / (1 + x ** (self.k - 2 * i))


def _run(length: Expr) -> list[Expr]:
    return [symbols.argument(n + 1) for n in range(limits.within("a number of arguments", length, 0, limits.MAX_K))]


@lru_cache(maxsize=1024)
def _unrolled(
    total: Sum, size: int, sequence: tuple[Exact, ...] | None, symmetric: bool, values: frozenset[tuple[Expr, Expr]]
) -> Expr:
    """A sum, term by term. The same few sums make up most statements, so they are remembered."""
    model = Formulas(k=size, h=sequence, symmetric=symmetric)
    outer, (*inner, (variable, *ends)) = dict(values), total.limits
    term = Sum(total.function, *inner) if inner else total.function
    low, high = (model._written_out(end, outer.copy()) for end in ends)
    if not (low.is_Integer and high.is_Integer and -1 <= high - low <= limits.MAX_K):
        raise InputError(f"a sum from {low} to {high} runs backwards, is too long or has no whole ends")
    terms = (model._written_out(term, outer | {variable: sympy.Integer(i)}) for i in range(low, high + 1))
    return sympy.Add(*terms)


GENERAL = Formulas()
