"""Choosing how to count: plan several sweeps, estimate what each would cost, and run the cheapest."""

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
from verify.graphs.sweeps import Advance
from verify.graphs.transfer import TransferSweep

Plan = Enumeration | FrontierSweep | RunningCountSweep
Progress = Callable[[int, int], None]

_STEPS_PER_SECOND = 10**9  # on one core of a slow machine
_WORTH_SAYING = 10  # seconds
_PILOTS = ((1_000, 0.5), (4_000, 0.25), (16_000, 0.0), (64_000, 0.4))  # states followed, and the entropy's order
_ORDERS_PER_PILOT = 8
_SEARCH_STEPS, _PILOT_STEPS = 120_000, 60  # for each variable: of one search for an order, and of a state followed
_SEARCH_SHARE = 0.1  # of the steps of the count
_TRANSFER_ORDERS, _TRANSFER_SEARCH_SHARE = 16, 0.5
_SPARSE_FROM, _DENSE_UP_TO = 16, 10**6  # of a factor's highest energy
_LARGEST_TRANSFER_K = 20  # a transfer matrix has an axis for each variable of a factor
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


def _check_size(graph: Incidence) -> int:
    """The number of variables, unless they are too many to plan for."""
    variables = len(graph.memberships)
    if variables > limits.MAX_COUNTED_VARIABLES:
        raise InputError(
            f"too large to count exactly: it has {variables:,} variables, and so 2^{variables} configurations, "
            f"where the limit is {limits.MAX_COUNTED_VARIABLES:,} variables"
        )
    return variables


def _search(graph: Incidence, energies: Sequence[tuple[int, ...]], most_steps: float) -> list[Plan]:
    """The plans found in a small share of the steps that the best will take, or of `most_steps` if that is less.

    No clock is read, so the plans are the same on every run.
    """
    plans, spent, variables = [], 0, _check_size(graph)
    for batch, effort in _plans(graph, energies):
        plans += batch
        steps, spent = min(map(_steps, plans)), spent + effort * variables
        if spent >= _SEARCH_SHARE * min(steps, most_steps) or steps >= limits.MAX_COUNTING_STEPS * _HOPELESS:
            break
    return plans


def plan_within(graph: Incidence, energies: Sequence[tuple[int, ...]], most_steps: float) -> Plan | None:
    """A plan for the exact count that takes at most so many steps, if one is found."""
    best = min(_search(graph, energies, most_steps), key=_steps)
    return best if _steps(best) <= most_steps else None


def cheapest_plan(graph: Incidence, energies: Sequence[tuple[int, ...]]) -> Plan:
    """The best plan found for the exact count. If none is within the limits, refuse."""
    plans = _search(graph, energies, math.inf)
    best = min(plans, key=_steps)
    if _steps(best) > limits.MAX_COUNTING_STEPS:
        raise _refusal(plans, max(best.steps, limits.MAX_COUNTING_STEPS))
    return best


def transfer_plan(graph: Incidence, is_symmetric: bool) -> TransferSweep | None:
    """The best plan found for a sum in floating point, if one is within the limits."""
    variables, plans = _check_size(graph), []
    if graph.members.shape[1] > _LARGEST_TRANSFER_K:
        return None
    for seed in range(_TRANSFER_ORDERS):
        plans.append(TransferSweep(graph, orders.for_frontier(graph, seed), is_symmetric))
        best = min(plans, key=lambda plan: plan.steps)
        spent = len(plans) * _SEARCH_STEPS * variables
        if spent >= _TRANSFER_SEARCH_SHARE * best.steps or best.steps > 100 * limits.MAX_COUNTING_STEPS:
            break
    return best if best.steps <= limits.MAX_COUNTING_STEPS and best.bytes <= limits.MAX_COUNTING_BYTES else None


def announce(steps: float, progress: Progress | None) -> Advance:
    """Log the estimate of a long count, and return the function to which a plan reports its progress.

    `progress` is told the per cent done, and 100. Python prints the log on standard error.
    """
    done = 0.0

    def advance(share: float) -> None:
        nonlocal done
        done += share
        if progress:
            progress(round(100 * done), 100)

    if (seconds := steps / _STEPS_PER_SECOND) >= _WORTH_SAYING:
        wait = f"{math.ceil(seconds / 60)} minutes" if seconds > 90 else f"{10 * math.ceil(seconds / 10)} seconds"
        logging.getLogger(__name__).warning(f"Counting takes about {steps:.1e} steps: allow {wait}.")
    return advance
