"""The names under which the report prints the paper's quantities. Each stands after those that it is built from."""

from typing import Any

import verify
from verify import Prose


def meanings() -> dict[Any, str]:
    """Each name with what it means. The formulas are the model's own, so a name stands for what was checked."""
    from sympy import Symbol, binomial, exp

    from proofs_checks.common import named
    from verify import beta, define, k, t
    from verify.proofs import Arguments, Elementary, diagonal_sum

    M = verify.Model()
    last, (s, r), (i, n) = M.ts[-1], map(Symbol, "sr"), (Symbol(name, integer=True) for name in "in")
    fields = r"\mathbf{t}"

    def mean(degree: Any) -> Any:
        return Elementary(degree, Arguments(k)) / binomial(k, degree)

    meant = [
        (define("E", [i, n], Elementary(i, Arguments(n)), r"\mathrm{e}_{#1}^{(#2)}"), _ELEMENTARY),
        (define("mean", [i], mean(i), r"\bar{\mathrm{e}}_{#1}"), _MEAN),
        (define("rho", [i], mean(i + 1) / mean(i), r"\rho_{#1}"), "is the quotient of two neighbouring means"),
        (define("W_1", [beta, t], diagonal_sum(k - 1, 1), "W_1(#1, #2)"), _SIDE.format(1)),
        (define("W_0", [beta, t], diagonal_sum(k - 1, 0), "W_0(#1, #2)"), _SIDE.format(0)),
        (
            define("W", [beta, t], diagonal_sum(k, 0), "W(#1, #2)"),
            "is the weight of a factor with all its spins in the field $t$",
        ),
        (define("m", [beta, t], M.m, "m(#1, #2)"), "is the message that a factor sends if all that it gets are $t$"),
        (named.F, "has the symmetric fixed points as its zeros"),
        (named.slope, "is the slope of $F$ at $t = 0$"),
        (define("t_v", [t], M.t_v, "t_v(#1)"), "is the probability that a variable is 1"),
        (named.Phi, "is the Bethe value"),
        (named.a_diagonal, "is minus a factor's mean energy"),
        (named.a_beta, r"is minus a factor's mean energy in the fields $t_1, \dots, t_k$"),
        (named.A, _PAIR.format("1 and 1")),
        (named.B, _PAIR.format("0 and 1") + "; it equals the paper's $C$"),
        (named.D, _PAIR.format("0 and 0")),
        (named.message, "is the message that a factor sends"),
        (
            named.message_with,
            "is that message with $x$ as its $j$-th argument, and $t_1, \\dots, t_{k-2}$ as the others",
        ),
        (define("F_2", [last], M.F2, rf"F_2({fields}, #1)"), "is $F$ with independent arguments"),
        (named.f, "is as in Lemmas 16 and 17"),
        (named.g, "is as in Lemmas 16 and 17"),
        (named.q, "is as in Lemma 22"),
        (define("N", [s], exp(s * r) + exp((k - s) * r), "N_{#1}"), "is as in Lemma 21, where $z = e^r$"),
    ]
    found = {function: Prose(words) for function, words in meant}
    return found | {
        "largest_zero": Prose(r"is the largest zero of $F(\beta, \cdot)$"),
        "positive_zeros": Prose(r"is the number of distinct positive zeros of $F(\beta, \cdot)$"),
    }


_ELEMENTARY = "is the elementary symmetric polynomial of degree $i$ in the first $n$ of the $e^{t_j}$"
_MEAN = "is the symmetric mean that Lemma 21 calls $f(i)$"
_SIDE = "is the weight of a factor with one spin fixed to {}, and the others in the field $t$"
_PAIR = r"is the weight of a factor with two spins fixed to {}, and the others in the fields $t_j$"
