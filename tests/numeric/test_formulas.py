import math
import pickle
import random
from itertools import compress, product

import pytest
import sympy
from flint import fmpq

from verify import Model, beta, d, t
from verify.factor_model import sequences
from verify.factor_model.sampling import critical_beta, random_sequence
from verify.numeric.arithmetic import FLOATS
from verify.numeric.programs import Program


def weight(h, b, tail, fields, times=lambda ones: 1):
    spins = product((0, 1), repeat=len(fields))
    return sum(times(sum(v)) * math.exp(-b * h[sum(v) + tail] + sum(compress(fields, v))) for v in spins)


@pytest.mark.parametrize("k", [2, 3, 6, 7, 9])
def test_the_formulas_agree_with_sums_over_all_spins(k):
    draw = random.Random(k)
    h, b, fields = [float(x) for x in random_sequence(k, draw)], 0.3, [draw.uniform(-1, 1) for _ in range(k)]
    M, s = Model(k=k), fields[0]
    message = math.log(weight(h, b, 1, fields[:-1]) / weight(h, b, 0, fields[:-1]))
    expected = {
        M.F: -s + 2 * math.log(weight(h, b, 1, [s] * (k - 1)) / weight(h, b, 0, [s] * (k - 1))),
        M.F2: -sum(fields[:-1]) / (k - 1) + 2 * message,
        M.A: weight(h, b, 2, fields[:-2]),
        M.B: weight(h, b, 1, fields[:-2]),
        M.a: weight(h, b, 0, fields, lambda ones: -h[ones]) / weight(h, b, 0, fields),
    }
    half = k // 2 + 1
    inputs, values = [d, beta, t, *M.h[:half], *M.ts], [3, b, s, *h[:half], *fields]
    ours = Program(list(expected), inputs).bind(FLOATS, 53)(*values)
    numbers = dict(zip(inputs, map(sympy.sympify, values), strict=True))
    by_sympy = [formula.xreplace(numbers).evalf() for formula in expected]
    for value, first, second in zip(expected.values(), ours, by_sympy, strict=True):
        assert first == pytest.approx(float(value)) and float(second) == pytest.approx(float(value))


def test_the_second_derivative_at_the_counterexample_is_the_known_fraction():
    value = Model(h=[0, 1, 1, 1, 1, 0]).F.diff(t, 2).subs({beta: sympy.log(2), t: sympy.log(2)})
    assert sympy.expand(value) == sympy.expand((d - 1) * sympy.Rational(370548, 15816529))


@pytest.mark.slow
def test_independent_arguments_meet_on_the_diagonal_for_large_k():
    M = Model(d=3, k=9)
    assert sympy.expand(M.F2.subs(dict.fromkeys(M.ts, t)) - M.F) == 0


def test_formulas_survive_pickling():
    assert pickle.loads(pickle.dumps(Model(k=8).F2)) == Model(k=8).F2


def test_random_sequences_are_valid_and_cover_rays_plateaus_and_steep_ones():
    draw = random.Random(0)
    drawn = [sequences.symmetric_concave(random_sequence(8, draw)) for _ in range(1000)]
    assert all(sequences.from_rays(8, [fmpq(n == j) for n in range(4)]) in drawn for j in range(4))
    assert any(h[1] < h[2] == h[4] for h in drawn)
    assert any(h[1] - h[0] > 1000 * (h[4] - h[3]) > 0 for h in drawn)


@pytest.mark.parametrize("h", [(0, 1, 1, 0), (0, 3, 4, 4, 3, 0), (0, 1, 1, 1, 1, 1, 0)])
def test_the_slope_vanishes_at_the_beta_around_which_samples_are_drawn(h):
    assert float(Model(d=3, h=h).slope.subs(beta, critical_beta(3, h))) == pytest.approx(0, abs=1e-8)
