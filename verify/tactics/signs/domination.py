"""Where some variables are ≥ 1, a positive term bounds a negative one of lower degree in them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from flint import fmpq

from verify.kernel.signs import Problem
from verify.tactics.signs.encoding import Certificate

Move = tuple[list[int], int, int]
_MOST_EDGES = 4_000_000
_MOST_AVERAGED = 12
_MOST_TARGETS = 100
_MOST_CHOICES = 300


def _flow(supply: list[int], demand: list[int], allowed: list[list[int]]) -> list[dict[int, int]] | None:
    """A transportation problem: how much each demand takes from each supply that may meet it.

    A greedy choice is tried before a maximum flow. Where it fails, Hall's condition often shows that all choices do.
    """
    left, shares = supply.copy(), [dict[int, int]() for _ in demand]
    for target in sorted(range(len(demand)), key=lambda n: len(allowed[n])):
        missing = demand[target]
        for source in allowed[target]:
            if amount := min(missing, left[source]):
                shares[target][source] = amount
                left[source], missing = left[source] - amount, missing - amount
        if missing:
            break
    else:
        return shares
    shared = set(allowed[target])
    confined = [amount for amount, sources in zip(demand, allowed, strict=True) if shared.issuperset(sources)]
    if sum(confined) > sum(supply[source] for source in shared):
        return None
    import networkx as nx

    network = nx.DiGraph([(source, ~target) for target, sources in enumerate(allowed) for source in sources])
    network.add_weighted_edges_from((("in", n, amount) for n, amount in enumerate(supply)), "capacity")
    network.add_weighted_edges_from(((~n, "out", amount) for n, amount in enumerate(demand)), "capacity")
    total, flow = nx.maximum_flow(network, "in", "out")
    if total < sum(demand):
        return None
    return [{s: flow[s][~target] for s in sources if flow[s][~target]} for target, sources in enumerate(allowed)]


def _by_means(powers: np.ndarray, amounts: list[int], sources: list[int], targets: list[int]) -> list[Move] | None:
    """Bound each negative term by up to three positive ones, using AM–GM, as x² + y² bounds 2xy."""
    subsets = [list(subset) for size in (1, 2, 3) for subset in combinations_with_replacement(sources, size)]
    means = powers[[subset * (6 // len(subset)) for subset in subsets]].sum(axis=1)
    suitable = [[subsets[n] for n in np.flatnonzero((means >= 6 * powers[target]).all(axis=1))] for target in targets]
    left, tries = {n: amounts[n] for n in sources}, iter(range(_MOST_CHOICES))

    def from_target(position: int) -> list[Move] | None:
        if position == len(targets):
            return []
        target = targets[position]
        for subset, _ in zip(suitable[position], tries, strict=False):
            share = -amounts[target] // len(subset)
            if all(left[n] >= share * subset.count(n) for n in subset):
                for n in subset:
                    left[n] -= share
                if (later := from_target(position + 1)) is not None:
                    return [(subset, target, -amounts[target]), *later]
                for n in subset:
                    left[n] += share
        return None

    return from_target(0) if all(suitable) and len(targets) <= _MOST_TARGETS else None


def _moves(powers: np.ndarray, amounts: list[int], fixed: Sequence[int]) -> list[Move] | None:
    """Bound the negative terms by positive ones that have the same powers of the `fixed` variables."""
    groups = defaultdict(list)
    for n, key in enumerate(powers[:, fixed]):
        groups[key.tobytes()].append(n)
    moves: list[Move] = []
    degrees = powers.sum(axis=1).tolist()
    for members in groups.values():
        if not (targets := [n for n in members if amounts[n] < 0]):
            continue
        sources = sorted((n for n in members if amounts[n] > 0), key=degrees.__getitem__)
        if sum(amounts[n] for n in members) < 0 or len(sources) * len(targets) > _MOST_EDGES:
            return None
        available = powers[sources]
        allowed = [np.flatnonzero((available >= powers[n]).all(axis=1)).tolist() for n in targets]
        shares = _flow([amounts[n] for n in sources], [-amounts[n] for n in targets], allowed) if all(allowed) else None
        if shares is not None:
            moves += [([sources[s]], n, a) for n, row in zip(targets, shares, strict=True) for s, a in row.items()]
        elif len(sources) <= _MOST_AVERAGED and (averaged := _by_means(powers, amounts, sources, targets)):
            moves += averaged
        else:
            return None
    return moves


def dominate(problem: Problem) -> Certificate | None:
    """A certificate of moves alone, if there is one."""
    goal, ranges = problem.goal, problem.ranges
    if problem.kind == "==" or goal.is_zero() or max(goal.degrees()) >= 1 << 31:
        return None
    powers = np.array([list(map(int, monomial)) for monomial in goal.monoms()], dtype=np.int64)
    if (powers[:, [n for n, r in enumerate(ranges) if r.least is None]] % 2).any():
        return None
    scale = 6 * math.lcm(*(int(c.q) for c in goal.coeffs()))
    amounts = [int((c * scale).p) for c in goal.coeffs()]
    moves = _moves(powers, amounts, [n for n, r in enumerate(ranges) if r.least != 1])
    return None if moves is None else {"moves": [[s, t, str(fmpq(amount, scale))] for s, t, amount in moves]}
