"""The exact density of states: plan several sweeps, estimate what each would cost, and run the cheapest."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from verify import limits
from verify.errors import InputError
from verify.graphs import orders
from verify.graphs.enumeration import Enumeration
from verify.graphs.even_subgraphs import EvenSubgraphSweep
from verify.graphs.frontier import FrontierSweep
from verify.graphs.incidence import Incidence
from verify.graphs.running_counts import RunningCountSweep, state_bits

Plan = Enumeration | FrontierSweep | RunningCountSweep
Progress = Callable[[int, int], None]

_STEPS_PER_SECOND = 10**9  # on one core of a slow machine
_WORTH_SAYING = 10  # seconds
_PILOTS = ((1_000, 0.5), (4_000, 0.25), (16_000, 0.0), (64_000, 0.4))  # states followed, and the entropy's order
_ORDERS_PER_PILOT = 8
_SEARCH_STEPS, _PILOT_STEPS = 120_000, 60  # for each variable: of one search for an order, and of a state followed
_SEARCH_SHARE = 0.1  # of the steps of the count
_SPARSE_FROM, _DENSE_UP_TO = 16, 10**6  # of a factor's highest energy
_EVEN_UP_TO = 4  # at a higher degree there are more even subgraphs than spin configurations
_HOPELESS = 10**6  # times the limit: no better order would help


def _plans(graph: Incidence, energies: Sequence[tuple[int, ...]]) -> Iterator[tuple[list[Plan], int]]:
    """Batches of plans, the quickly made ones first, and the steps for each variable that each batch took to make."""
    highest, commonest = max(map(max, energies)), Counter(energies).most_common(1)[0][0]
    is_dense = highest <= _DENSE_UP_TO
    is_even = set(energies) == {(0, 1, 0)} and graph.memberships.shape[1] <= _EVEN_UP_TO
    layouts = [sparse for sparse, suits in ((False, is_dense), (True, highest > _SPARSE_FROM)) if suits]
    sweep = EvenSubgraphSweep if is_even else FrontierSweep
    if is_dense and (enumeration := Enumeration(graph, energies)).steps < limits.MAX_COUNTING_STEPS * _HOPELESS:
        yield [enumeration], _SEARCH_STEPS
    for seed in range(len(_PILOTS) * _ORDERS_PER_PILOT):
        plans: list[Plan] = []
        effort = 0
        if is_dense:
            order, effort = orders.for_frontier(graph, seed), _SEARCH_STEPS
            plans += [sweep(graph, energies, way) for way in (order, orders.mirrored(graph, order))]
        if seed % _ORDERS_PER_PILOT == 0 and (len(commonest) > 3 or highest == 0 or not is_dense):
            pilot, entropy = _PILOTS[seed // _ORDERS_PER_PILOT]
            order = orders.for_running_counts(graph, state_bits(commonest, entropy), seed)
            plans += [RunningCountSweep(graph, energies, order, sparse, pilot) for sparse in layouts]
            effort += _SEARCH_STEPS + _PILOT_STEPS * pilot * len(layouts)
        yield plans, effort


def _refusal(plans: list[Plan], steps: float) -> InputError:
    width = min((plan.width for plan in plans if isinstance(plan, FrontierSweep)), default=None)
    ceiling = limits.MAX_COUNTING_STEPS**2  # no estimate is carried further
    amount = f"about {steps:.1e}" if steps < ceiling else f"more than {ceiling:.1e}"
    return InputError(
        f"too large to count exactly: {f'the best order found has width {width}, and ' if width else ''}"
        f"it would take {amount} steps, where the limit is {limits.MAX_COUNTING_STEPS:.0e}"
    )


def _steps(plan: Plan) -> float:
    return plan.steps if plan.bytes <= limits.MAX_COUNTING_BYTES else math.inf


def cheapest_plan(graph: Incidence, energies: Sequence[tuple[int, ...]]) -> Plan:
    """The best plan found in a small share of the steps that it will take. If none is within the limits, refuse.

    No clock is read, so the plan and the refusal are the same on every run.
    """
    variables = len(graph.memberships)
    if variables > limits.MAX_COUNTED_VARIABLES:
        raise InputError(
            f"too large to count exactly: it has {variables:,} variables, and so 2^{variables} configurations, "
            f"where the limit is {limits.MAX_COUNTED_VARIABLES:,} variables"
        )
    plans, spent = [], 0
    for batch, effort in _plans(graph, energies):
        plans += batch
        best, spent = min(plans, key=_steps), spent + effort * variables
        if not spent / _SEARCH_SHARE < _steps(best) < limits.MAX_COUNTING_STEPS * _HOPELESS:
            break
    if _steps(best) > limits.MAX_COUNTING_STEPS:
        raise _refusal(plans, max(best.steps, limits.MAX_COUNTING_STEPS))
    return best


def count_by_energy(
    graph: Incidence, energies: Sequence[tuple[int, ...]], progress: Progress | None = None
) -> Counter[int]:
    """The number of configurations x for each value of Σ_a energies[a][number of ones of x at a].

    Each table is symmetric and concave, and starts at 0. `progress` is told the per cent done, and 100.
    A long count first logs its estimate, which Python prints on standard error.
    """
    done = 0.0

    def advance(share: float) -> None:
        nonlocal done
        done += share
        if progress:
            progress(round(100 * done), 100)

    plan = cheapest_plan(graph, energies)
    if (seconds := plan.steps / _STEPS_PER_SECOND) >= _WORTH_SAYING:
        wait = f"{math.ceil(seconds / 60)} minutes" if seconds > 90 else f"{10 * math.ceil(seconds / 10)} seconds"
        logging.getLogger(__name__).warning(f"Counting takes about {plan.steps:.1e} steps: allow {wait}.")
    return plan.run(advance)
