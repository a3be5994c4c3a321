"""Beam searches for an order of the variables in which a sweep has few states. They affect speed only."""

from collections.abc import Callable

import numpy as np

from verify.graphs.incidence import Incidence

_HOPELESS = 70  # bits of state, past which the rest of the order does not matter
_MEMORY = 0.3  # how much the cost so far counts against a partial order, beside its present width


def _beam_search(
    start: np.ndarray,
    judge: Callable[[np.ndarray, int], np.ndarray],
    advance: Callable[[np.ndarray, np.ndarray], np.ndarray],
    variables: int,
    seed: int,
) -> np.ndarray:
    """Each partial order has a row of features, at first `start`, which `advance` updates for one more variable.

    `judge` gives the bits of state after each choice of next variable.
    """
    generator = np.random.default_rng(seed)
    marks = generator.integers(1 << 62, size=variables)  # sums of these recognise the same set in another order
    beam = min(24, 1 + (1 << 21) // variables**2)
    features, taken = start[None], np.zeros((1, variables), bool)
    cost, mark = np.ones(1), np.zeros(1, np.int64)
    orders = np.zeros((1, 0), np.int16)
    for step in range(variables):
        bits = judge(features, step)
        noise = generator.random(variables) / 100
        score = np.where(taken, np.inf, bits + noise + _MEMORY * np.log2(cost)[:, None]).ravel()
        # An even seed follows one first variable, and an odd seed lets many compete.
        wanted = min(3 * beam if step or seed % 2 else 1, len(taken) * (variables - step))
        best = np.argpartition(score, wanted - 1)[:wanted]
        parent, variable = np.divmod(best[np.argsort(score[best], kind="stable")], variables)
        kept = np.sort(np.unique(mark[parent] ^ marks[variable], return_index=True)[1])[:beam]
        parent, variable = parent[kept], variable[kept]
        orders, taken = np.column_stack([orders[parent], variable]), taken[parent]
        taken[np.arange(len(taken)), variable] = True
        if (widths := bits[parent, variable]).min() > _HOPELESS:
            break
        cost, mark = (
            cost[parent] + np.exp2(np.minimum(widths, 2 * _HOPELESS), dtype=float),
            mark[parent] ^ marks[variable],
        )
        features = advance(features[parent], variable)
    return np.concatenate([orders[0], np.flatnonzero(~taken[0])])


def for_frontier(graph: Incidence, seed: int) -> np.ndarray:
    """An order of elimination with few variables that are not eliminated but share a factor with one that is."""
    variables = len(graph.memberships)
    near = np.zeros((variables, variables), np.float32)
    for variable, factors in enumerate(graph.memberships):
        near[variable, graph.members[factors]] = 1

    def judge(features: np.ndarray, step: int) -> np.ndarray:
        unseen, unseen_neighbours = features[:, 0], features[:, 1]
        return unseen_neighbours + (variables - step - 1 - unseen.sum(1, keepdims=True))

    def advance(features: np.ndarray, variable: np.ndarray) -> np.ndarray:
        joining = features[:, 0] * near[variable]
        some = np.flatnonzero(joining.any(0))
        features[:, 0] -= joining
        features[:, 1] -= np.einsum("bu,uv->bv", joining[:, some], near[some])  # BLAS would start threads
        return features

    return _beam_search(np.stack([np.ones(variables, np.float32), near.sum(0)]), judge, advance, variables, seed)


def for_running_counts(graph: Incidence, bits: np.ndarray, seed: int) -> np.ndarray:
    """An order of assignment with little to remember, if a factor with j variables assigned takes `bits[j]`."""
    gain = np.append(np.diff(bits), 0)

    def judge(assigned: np.ndarray, step: int) -> np.ndarray:
        return gain[assigned][:, graph.memberships.T].sum(1) + bits[assigned].sum(1, keepdims=True)

    def advance(assigned: np.ndarray, variable: np.ndarray) -> np.ndarray:
        assigned[np.arange(len(assigned))[:, None], graph.memberships[variable]] += 1
        return assigned

    return _beam_search(np.zeros(len(graph.members), int), judge, advance, len(graph.memberships), seed)


def mirrored(graph: Incidence, order: np.ndarray) -> np.ndarray:
    """The order of elimination that passes through the same frontiers backwards. Early rows are the short ones."""
    entry = np.argsort(order)[graph.members].min(1)[graph.memberships].min(1)
    return np.argsort(-entry, kind="stable")
