import pickle

import mpmath
import pytest
import sympy
from flint import fmpq

from benchmarks.phases_reference import Reference
from verify import InputError, Model, beta, field, t


def test_without_symmetry_each_entry_of_h_is_a_symbol_of_its_own():
    free, mirrored = Model(d=3, k=4, symmetric=False), Model(d=3, k=4)
    assert (len(set(free.h)), len(set(mirrored.h))) == (5, 3)
    assert not set(free.h) & set(mirrored.h)
    assert free.phi.free_symbols == free.F_in_field.free_symbols == {*free.h, beta, field, t}
    assert mirrored.F.free_symbols == {*mirrored.h, beta, t}
    assert [x.is_symmetric for x in pickle.loads(pickle.dumps((free.h[3], mirrored.h[3])))] == [False, True]
    assert repr(free) == "Model(d=3, k=4, symmetric=False)"


@pytest.mark.parametrize("h", [(0, 0, 0, -1), (2, -1, 3, 0), (0, 1, 1, 0)])
def test_the_formulas_are_right_for_any_h(h):
    model, free, reference = Model(4, h=h), Model(4, 3, symmetric=False), Reference(4, [*map(fmpq, h)])
    at = {beta: 0.7, t: 0.3, field: 0}
    assert float(model.F.subs(at)) == pytest.approx(float(reference.equation(0.7)(0.3)))
    assert float(model.phi.subs(at)) == pytest.approx(float(reference.bethe(0.7, mpmath.mpf(0.3))))
    assert float(model.phi.subs(at)) == pytest.approx(float(model.bethe.subs(at)))
    at[field] = -0.4
    assert float(free.phi.subs(dict(zip(free.h, h, strict=True)) | at)) == pytest.approx(float(model.phi.subs(at)))
    balanced = sympy.solve(model.F_in_field.subs({beta: 0.7, t: 0.3}), field)[0]
    assert float(model.phi.diff(t).subs(at | {field: balanced})) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: Model(3, symmetric=False), "needs k or h"),
        (lambda: Model(3, h=[0, 1, 0], weights=[1, 1, 0]), "not both"),
        (lambda: Model(3, weights=[1, -1, 0]), r"weights\[1\] must be rational and not negative"),
        (lambda: Model(3, weights=[1, 0, 0]), "at most one state"),
        (lambda: Model(3, weights=[1, 1, 0]).F, "no formulas"),
    ],
)
def test_a_model_that_makes_no_sense_is_refused(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()
