"""The analytic lemmas behind the constant lower bound for the union-closed sets conjecture."""

from sympy import Rational, log, sqrt, symbols

from verify import Claim, Paper, Prose, define
from verify.proofs import Algebra, Automatic, Step

x, p, q = symbols("x p q")
H = define("H", [x], -x * log(x) - (1 - x) * log(1 - x))
golden = (1 + sqrt(5)) / 2
union = p + q - p * q

Paper(
    "A constant lower bound for the union-closed sets conjecture",
    authors=["Justin Gilmer"],
    url="https://arxiv.org/abs/2211.09055",
    setting=Prose(
        r"Two independent random sets $A$ and $B$ hold an element with the probabilities $p$ and $q$. Then their "
        r"union holds it with the probability $p + q - pq$. The paper compares the entropy of $A \cup B$ with that of "
        r"$A$, one element at a time. Logarithms are natural here; the base changes none of the statements."
    ),
    notation={H: "is the binary entropy"},
)

unlikely = [p > 0, p <= Rational(1, 10), q > 0, q <= Rational(1, 10)]
rises = Step("H rises up to 1/2", H(p) <= H(q), given=[p > 0, p <= q, q <= Rational(1, 2)], by=Automatic())
concave = Step("H is concave", H(p) + H(q) <= 2 * H((p + q) / 2), given=[p > 0, p < 1, q > 0, q < 1], by=Automatic())
one_variable = Step(
    "The same gain in one variable",
    H(9 * x / 10) >= Rational(7, 5) * H(x / 2),
    given=[x > 0, x <= Rational(1, 5)],
    by=Automatic(),
)

Claim(
    "lemma-2",
    Step(
        "The union is at least 0.9 (p + q), and the mean entropy at most that of the mean",
        H(union) >= Rational(7, 10) * (H(p) + H(q)),
        given=unlikely,
        by=Algebra(rises(p=9 * (p + q) / 10, q=union), concave, one_variable(x=p + q)),
    ),
    title="The union of two unlikely events gains entropy",
    text=Prose(r"If $0 < p, q \le 0.1$, then $H(p + q - pq)$ is at least 1.4 times the mean of $H(p)$ and $H(q)$."),
)
Claim(
    "lemma-3",
    H(union) >= (1 - p) * H(q),
    given=[p > 0, p < 1, q > 0, q < 1],
    title="A union keeps a share of the entropy",
    text=Prose(r"If $0 < p, q < 1$, then $H(p + q - pq) \ge (1 - p) H(q)$."),
)

# A random subset of {1, 2}: the probabilities of {1}, of {2}, of both elements, and of none.
a, b, c = symbols("a b c")
none = 1 - a - b - c
law = [none, a, b, c]
law_of_union = [none**2, (none + a) ** 2 - none**2, (none + b) ** 2 - none**2]
law_of_union.append(1 - sum(law_of_union))

Claim(
    "conjecture-1",
    -sum(joined * log(single) for joined, single in zip(law_of_union, law, strict=True))
    > -sum(single * log(single) for single in law),
    given=[a > 0, b > 0, c > 0, none > 0, a + c < Rational(1, 2), b + c < Rational(1, 2)],
    title="The entropy of the union and its divergence together exceed the entropy of one set",
    text=Prose(
        r"Let $A$ and $B$ be independent copies of a random set that is not constant, and that holds each element "
        r"with a probability below $1/2$. Then $H(A \cup B) + D(A \cup B \Vert A) > H(A)$."
    ),
    comment=Prose(
        r"This was put forward as a conjecture, and Ellis and Sawin have shown that it fails. The formal statement is "
        r"its case of two elements, where $A$ is $\{1\}$, $\{2\}$ or $\{1, 2\}$ with the probabilities $a$, $b$ and "
        r"$c$. Entropy and divergence add up to the cross entropy on the left."
    ),
)
Claim(
    "sharp-inequality",
    H(x**2) >= golden * x * H(x),
    given=[x > 0, x < 1],
    title="The sharp inequality for the binary entropy",
    text=Prose(r"For $0 < x < 1$, we have $H(x^2) \ge \varphi x H(x)$, where $\varphi$ is the golden ratio."),
    comment=Prose(
        r"It improves the paper's constant from 0.01 to $(3 - \sqrt{5})/2$. Alweiss, Huang and Sellke "
        r"(arXiv:2211.11731) checked it by computer, and Boppana proved it. The sides are equal at $x = 1/\varphi$."
    ),
)
