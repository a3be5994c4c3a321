"""The axioms, as data. Each holds for all values of its variables; a, b, i, j, m and n are integers."""

from functools import partial

from verify.kernel.terms import FORMULA, FUNCTION, INTEGER, PREDICATE, Term, equal, function, make, quantified, variable

x, y, z, u, v = map(variable, "xyzuv")
a, b, i, j, m, n = (variable(name, INTEGER) for name in "abijmn")
f, g, P, Q = variable("f", FUNCTION), variable("g", FUNCTION), variable("P", PREDICATE), variable("Q", FORMULA)
exp, log, sqrt, sin, cos, atan = (partial(make, op) for op in ("exp", "log", "sqrt", "sin", "cos", "atan"))
floor, factorial, binomial, e = (partial(make, op) for op in ("floor", "factorial", "binomial", "elementary"))
all_of, any_of, negation, pi = partial(make, "and"), partial(make, "or"), partial(make, "not"), make("pi")
derivative, differentiable = partial(make, "derivative"), partial(make, "differentiable")
forall, exists = partial(quantified, "forall"), partial(quantified, "exists")


def given(*formulas: Term) -> Term:
    """The last formula, if all the others hold."""
    return make("implies", all_of(*formulas[:-1]), formulas[-1])


def total(low: Term | int, high: Term | int, term: Term) -> Term:
    return make("sum", low, high, function(i, term))


def mean(degree: Term) -> Term:
    return e(degree, n, f) / binomial(n, degree)


_smooth = forall(z, given(x <= z, z <= y, differentiable(f, z)))
_positive = forall(j, given(j >= 1, j <= n, f(j) > 0))
_others = make("count", function(y, all_of(P(y), negation(equal(y, x)))))

AXIOMS: dict[str, Term] = {
    # Order, integers and choice
    "antisymmetry": given(x <= y, x >= y, equal(x, y)),
    "discreteness": given(m < n, m + 1 <= n),
    "induction": given(forall(n, given(n >= 0, forall(m, given(m >= 0, m < n, P(m))), P(n))), a >= 0, P(a)),
    "floor": all_of(floor(x) <= x, x < floor(x) + 1),
    "if_true": given(Q, equal(make("if", Q, x, y), x)),
    "if_false": given(negation(Q), equal(make("if", Q, x, y), y)),
    "choice": given(P(x), P(make("choose", P))),
    "count_none": given(forall(x, negation(P(x))), equal(make("count", P), 0)),
    "count_one_more": given(P(x), _others >= 0, equal(make("count", P), _others + 1)),
    # Functions
    "inverse_zero": equal(make("inverse", 0), 0),
    "exp_positive": exp(x) > 0,
    "exp_rises": given(x < y, exp(x) < exp(y)),
    "log_exp": equal(log(exp(x)), x),
    "exp_log": given(x > 0, equal(exp(log(x)), x)),
    "log_outside": given(x <= 0, equal(log(x), 0)),
    "sqrt_sign": sqrt(x) >= 0,
    "sqrt_square": given(x >= 0, equal(sqrt(x) ** 2, x)),
    "sin_add": equal(sin(x + y), sin(x) * cos(y) + cos(x) * sin(y)),
    "cos_add": equal(cos(x + y), cos(x) * cos(y) - sin(x) * sin(y)),
    "pythagoras": equal(sin(x) ** 2 + cos(x) ** 2, 1),
    "quarter_turn": all_of(equal(sin(pi / 2), 1), equal(cos(pi / 2), 0)),
    "atan": all_of(-pi / 2 < atan(x), atan(x) < pi / 2, cos(atan(x)) > 0, equal(sin(atan(x)), x * cos(atan(x)))),
    # Finite sums
    "sum_empty": given(b < a, equal(total(a, b, f(i)), 0)),
    "sum_last": given(a <= b, equal(total(a, b, f(i)), total(a, b - 1, f(i)) + f(b))),
    "sum_shift": equal(total(a, b, f(i)), total(a + m, b + m, f(i - m))),
    "sum_reverse": equal(total(a, b, f(i)), total(a, b, f(a + b - i))),
    "sum_linear": equal(total(x, y, z * f(i) + g(i)), z * total(x, y, f(i)) + total(x, y, g(i))),
    "sum_congruent": given(
        forall(i, given(x <= i, i <= y, equal(f(i), g(i)))), equal(total(x, y, f(i)), total(x, y, g(i)))
    ),
    "sum_nonnegative": given(forall(i, given(x <= i, i <= y, f(i) >= 0)), total(x, y, f(i)) >= 0),
    # Binomial coefficients, and the elementary symmetric polynomials e(i, n, f) in f(1), …, f(n)
    "factorial_next": given(n >= 0, equal(factorial(n + 1), (n + 1) * factorial(n))),
    "binomial": given(i >= 0, i <= n, equal(binomial(n, i) * factorial(i) * factorial(n - i), factorial(n))),
    "binomial_outside": given(any_of(i < 0, i > n), equal(binomial(n, i), 0)),
    "binomial_theorem": given(n >= 0, equal(total(0, n, binomial(n, i) * exp(i * x)), exp(n * log(exp(x) + 1)))),
    "elementary_first": given(n >= 0, equal(e(0, n, f), 1)),
    "elementary_outside": given(any_of(i < 0, i > n), equal(e(i, n, f), 0)),
    "elementary_last": given(n >= 1, equal(e(i, n, f), e(i, n - 1, f) + f(n) * e(i - 1, n - 1, f))),
    "elementary_congruent": given(forall(j, given(j >= 1, j <= n, equal(f(j), g(j)))), equal(e(x, n, f), e(x, n, g))),
    "newton": given(i >= 1, i < n, _positive, mean(i) ** 2 >= mean(i - 1) * mean(i + 1)),
    # Calculus
    "continuity": given(
        differentiable(f, x), f(x) > 0, exists(u, all_of(u > 0, forall(y, given(x - u < y, y < x + u, f(y) > 0))))
    ),
    "intermediate_value": given(
        x <= y, _smooth, f(x) >= 0, f(y) <= 0, exists(z, all_of(x <= z, z <= y, equal(f(z), 0)))
    ),
    "mean_value": given(
        x < y, _smooth, exists(z, all_of(x < z, z < y, equal(f(y) - f(x), derivative(f, z) * (y - x))))
    ),
    "falling_through_zeros": given(
        x < y, _smooth, f(x) <= 0, forall(z, given(x <= z, z <= y, equal(f(z), 0), derivative(f, z) < 0)), f(y) < 0
    ),
    "derivative_local": given(
        u < x, x < v, forall(z, given(u < z, z < v, equal(f(z), g(z)))), differentiable(g, x),
        all_of(differentiable(f, x), equal(derivative(f, x), derivative(g, x))),
    ),
    "derivative_from_right": given(
        x < v, forall(z, given(x <= z, z < v, equal(f(z), g(z)))), differentiable(f, x), differentiable(g, x),
        equal(derivative(f, x), derivative(g, x)),
    ),
}  # fmt: skip
