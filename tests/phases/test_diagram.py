import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest
from flint import arb, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify import figures
from verify.errors import Rejected
from verify.factor_model.quantities import Formulas
from verify.factor_model.sequences import from_rays, sequence
from verify.numeric.arithmetic import ARB
from verify.numeric.enclosure import Enclosure
from verify.phases import gallery
from verify.phases.checker.curve import check_cover, check_fold, check_segment, rises_beyond
from verify.phases.checker.curve_arcs import Arc
from verify.phases.checker.curve_branches import Branches
from verify.phases.diagram import phase_diagram
from verify.phases.search import curve
from verify.phases.search.curve_branches import branches_of
from verify.phases.solution import fixed_points, solve

DOUBLE = Formulas(5, h="0,5,6,7,8,8,7,6,5,0")
H = sequence("unanimity", 5)


def verdicts(diagram):
    return diagram.transition, diagram.lemma_2, diagram.theorem_3


def agrees(enclosure, printed):
    """Whether the printed decimal is the value, rounded."""
    whole, fraction = printed.split(".")
    return abs(enclosure.lo * 10 ** len(fraction) - int(whole + fraction)) <= fmpq(1, 2)


@pytest.mark.parametrize(
    ("d", "k", "fold", "coexistence", "beta_c", "term"),
    [
        (4, 5, "0.8843034400564826157", "0.8879790664495460910", "log(27/11)", "0.000926867752"),
        (3, 6, "1.4005378636948160445", "1.4356077185064989563", "log(41/9)", "0.0105508995005"),
        (2, 7, "2.5078721932086844821", "2.5481360473268306852", "log(69/5)", "0.007012357388"),
    ],
)
def test_the_reference_values_of_unanimity_are_reproduced(d, k, fold, coexistence, beta_c, term):
    diagram = phase_diagram(Formulas(d, k, "unanimity"))
    assert verdicts(diagram) == ("discontinuous", "fails", "fails")
    assert beta_c in diagram.beta_c
    assert [agrees(point.beta, fold) for point in diagram.folds] == [True]
    assert [agrees(point.beta, coexistence) for point in diagram.coexistence] == [True]
    assert [agrees(jump.term, term) for jump in diagram.jumps] == [True]


@pytest.mark.parametrize("d", [2, 3, 4, 10, 10**6])
@pytest.mark.parametrize("k", [3, 4, 5, 6, 7, 16, 100])
def test_unanimity_is_continuous_up_to_and_at_the_tricritical_line(d, k):
    diagram = phase_diagram(Formulas(d, k, "unanimity"))
    assert f"log({1 + fmpq(2 ** (k - 1), (d - 1) * (k - 1) - 1)})" in diagram.beta_c
    assert diagram.lemma_2 == diagram.theorem_3 == ("holds" if (d - 1) * (k - 4) <= 2 else "fails")


@pytest.mark.slow
@pytest.mark.parametrize(("d", "k"), [(20_000, 600), (10**6, 1_000)])
def test_a_model_with_large_d_and_k_is_decided(d, k):
    diagram = phase_diagram(Formulas(d, k, "unanimity"))
    assert verdicts(diagram) == ("discontinuous", "fails", "fails")
    assert f"log({1 + fmpq(2 ** (k - 1), (d - 1) * (k - 1) - 1)})" in diagram.beta_c


@pytest.mark.slow
def test_four_threads_give_the_serial_results_and_leave_the_precision_alone():
    def answers(n):
        model = Formulas(3 + n % 4, 5 + n // 4, "unanimity")
        return phase_diagram(model, 10 + 5 * n).to_json(), solve(model, 1, 5 + n, field=n).to_json()

    serial, before, interval = [*map(answers, range(12))], (ctx.prec, ctx.cap), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert [*pool.map(answers, range(12))] == serial
    finally:
        sys.setswitchinterval(interval)
    assert (ctx.prec, ctx.cap) == before


@pytest.mark.parametrize("h", ["-0.3,0.4,0.4,0.4,0.4,-0.3", "0,1,1+1e-40,1+1e-40,1,0", ["1", *["log(2)+1"] * 4, "1"]])
def test_a_rescaled_or_nearly_tricritical_model_is_decided(h):
    assert verdicts(phase_diagram(Formulas(3, h=h))) == ("continuous", "holds", "holds")


def test_a_continuous_onset_can_be_followed_by_a_jump():
    diagram = phase_diagram(DOUBLE)
    (point,) = diagram.coexistence
    assert verdicts(diagram) == ("double", "fails", "fails")
    assert agrees(point.beta, "0.1679764") and agrees(point.t[0], "0.40775") and agrees(point.t[1], "2.24086")
    assert diagram.folds[0].beta.hi < diagram.beta_c.lo < point.beta.lo < diagram.folds[1].beta.lo


def test_a_triple_zero_breaks_the_lemma_and_not_the_theorem(triple_zero):
    assert verdicts(phase_diagram(Formulas(2, h=triple_zero))) == ("continuous", "fails", "holds")


@pytest.mark.slow
def test_either_side_of_a_triple_zero_is_told_apart(triple_zero):
    found = set()
    for nudge in ("+1e-20", "-1e-20"):
        h = [value + nudge * (i in (0, 12)) for i, value in enumerate(triple_zero)]
        found.add(verdicts(phase_diagram(Formulas(2, h=h))))
    assert found == {("continuous", "holds", "holds"), ("double", "fails", "fails")}


@pytest.mark.parametrize("model", [Formulas(2, h=[0, 1, 0]), Formulas(5, h=[3, 3, 3, 3])])
def test_some_models_have_no_transition(model):
    diagram = phase_diagram(model)
    assert (diagram.to_json()["beta_c"], *verdicts(diagram)) == (None, "none", "holds", "holds")


def test_a_spent_budget_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(curve, "_MOST_PATCHES", 2)
    diagram = phase_diagram(DOUBLE)
    assert set(verdicts(diagram)) == {"undecided"}
    assert "budget" in diagram.sentence


@pytest.mark.slow
@given(st.integers(2, 12), st.lists(st.sampled_from([0, 0, 1, 5, 40]), min_size=2, max_size=8), st.integers(1, 300))
def test_the_folds_predict_the_number_of_zeros_at_any_beta(d, c, percent):
    model = Formulas(d, h=from_rays(2 * len(c) + 1, [fmpq(x + (j == 0)) for j, x in enumerate(c)]))
    diagram = phase_diagram(model, 10)
    turns = [diagram.beta_c.lo, *(fold.beta.lo for fold in sorted(diagram.folds, key=lambda fold: fold.t.lo))]
    for beta in (turn * fmpq(2 * percent + 1, 200) for turn in turns):
        crossings = sum((a < beta) != (b < beta) for a, b in zip(turns, [*turns[1:], 2 * beta], strict=True))
        assert len(fixed_points(model, beta, 10)) == 1 + crossings


@pytest.mark.parametrize("position", [0, 1, 2, 7])
@pytest.mark.parametrize("nudge", [0, 1e-6, 1e-3, 0.3])
def test_an_arc_holds_the_true_curve_however_poor_its_polynomial(position, nudge):
    """For unanimity, e^β = 1 + (1 + z)⁴ (u − 1) / (z⁴ − u)."""
    for segment in curve.trace(4, H):
        patch = segment.arc.patch
        with ARB.precision(200):
            moved = tuple(c + nudge * (n == position) for n, c in enumerate(patch.coefficients))
            z, u = arb(segment.arc.hi).exp(), arb(segment.arc.hi / 3).exp()
            true = ((1 + z) ** 4 * (u - 1) / (z**4 - u)).log1p()
        try:
            arc = Arc(4, H, replace(patch, coefficients=moved))
        except Rejected:
            assert nudge > 1e-6
        else:
            assert arc.derivative(0, 1).contains(true)


@pytest.mark.parametrize("bits", [66, 72, 80, 90])
def test_an_arc_accounts_for_the_terms_that_it_leaves_out_of_its_series(bits):
    """The fewer the bits, the more terms of G count as negligible."""
    h, accepted = sequence("unanimity", 60), 0
    for segment in curve.trace(2, h):
        with ARB.precision(300), suppress(Rejected):
            arc, z = Arc(2, h, replace(segment.arc.patch, bits=bits)), arb(segment.arc.hi).exp()
            assert arc.derivative(0, 1).contains(((1 + z) ** 59 * (z - 1) / (z**59 - z)).log1p())
            accepted += 1
    assert accepted or bits < 80


def test_a_cover_with_a_gap_or_a_hidden_fold_is_rejected():
    segments = curve.trace(4, H)
    for n in range(len(segments)):
        with pytest.raises(Rejected):
            check_cover(4, H, segments[:n] + segments[n + 1 :])
    with pytest.raises(Rejected, match="do not cover"):
        check_cover(4, sequence("quadratic", 5), segments)
    with pytest.raises(Rejected, match="each fold"):
        Branches(4, H, segments, [curve.onset(4, H, 10)], 10)
    with pytest.raises(Rejected):
        check_fold(4, H, segments[0], segments[0].arc.patch, 10)
    with pytest.raises(Rejected):
        check_segment(40, H, segments[1].arc.patch)


@pytest.mark.parametrize(("d", "k"), [(2, 7), (4, 5), (3, 100), (10**6, 16)])
def test_the_bound_for_large_t_does_not_hold_at_a_fold(d, k):
    (fold,) = phase_diagram(Formulas(d, k, "unanimity"), 6).folds
    assert not rises_beyond(d, k, fold.t.hi)


def test_a_missing_or_misplaced_coexistence_point_is_rejected():
    branches = branches_of(4, H, curve.trace(4, H), 20)
    beta = Enclosure(fmpq(890, 1000), fmpq(891, 1000))
    ends = [fixed_points(Formulas(4, h=H), end) for end in (beta.lo, beta.hi)]
    for claims in ([], [(beta, [{0: points[0].t, 1: points[2].t} for points in ends])]):
        with ARB.precision(200), pytest.raises(Rejected, match=r"last branch|change places"):
            branches.check_exchanges(claims)


@pytest.mark.slow
def test_the_gallery_shows_each_kind_and_is_the_same_each_time():
    first, second = gallery.figures(), gallery.figures()
    assert "Of 48 pairs" in first["theorem-map"][0] and "At 48 of them" in first["theorem-map"][0]
    assert "is discontinuous" in first["phase-discontinuous"][0] and "followed by" in first["phase-double"][0]
    assert all(figures.rendered(first[stem][1]) == figures.rendered(second[stem][1]) for stem in first)


@pytest.mark.slow
@pytest.mark.parametrize(("d", "h"), [(4, "0,1,1,1,1,0"), (2, "0,1,0")])
def test_the_command_prints_json_and_draws(cli_here, tmp_path, d, h):
    done = cli_here("phase", "--d", d, "--h", h, "--json", "--plot", tmp_path / "a.png")
    assert json.loads(done.stdout) == phase_diagram(Formulas(d, h=h)).to_json()
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("ray", "first", "exchanges", "jumps"), [(9, 2, 2, 2), (9, 4, 1, 1), (11, 6, 2, 1)])
def test_with_three_stable_branches_each_exchange_is_one_that_solve_sees(ray, first, exchanges, jumps):
    model = Formulas(5, h=from_rays(32, [fmpq(first * (j == 0) + (j == ray)) for j in range(16)]))
    diagram = phase_diagram(model, 12)
    assert (len(diagram.folds), len(diagram.coexistence), len(diagram.jumps)) == (3, exchanges, jumps)
    for point in diagram.coexistence:
        for side, t in zip((-1, 1), point.t, strict=True):
            (leader,) = (p for p in fixed_points(model, point.beta.lo + side * fmpq(1, 10**12)) if p.dominant)
            assert float(leader.t) == pytest.approx(float(t))
    for jump in diagram.jumps:
        before, after = (fixed_points(model, jump.beta.lo + side * fmpq(1, 10**12))[-1].bethe for side in (-1, 1))
        assert float(before - after) == pytest.approx(float(jump.term))
