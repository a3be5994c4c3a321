"""Damage to JSON data, such as a certificate."""

import copy
import random
from collections.abc import Iterator
from typing import Any

_JUNK = [None, True, -1, 0, 1, 2, 7, 10**9, 10**40, 0.5, "", "x", "1/0", "-1", "1e999999", "log(2)", [], [[]], {}]


def _places(data: Any) -> Iterator[tuple[Any, Any]]:
    for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from _places(data[key])


def corrupted(certificate: Any, draw: random.Random) -> Any:
    """A copy with up to three entries replaced, nudged, dropped, repeated or swapped."""
    damaged = copy.deepcopy(certificate)
    for _ in range(draw.randint(1, 3)):
        if not (places := list(_places(damaged))):
            break
        (holder, key), (other, other_key) = draw.choice(places), draw.choice(places)
        value, action = holder[key], draw.randrange(5)
        if action == 0:
            del holder[key]
        elif action == 1:
            holder[key] = copy.deepcopy(other[other_key])
        elif action == 2 and isinstance(value, int | str | list):
            holder[key] = value + 1 if isinstance(value, int) else value + value[-1:]
        elif action == 3 and isinstance(value, int | str | list):
            holder[key] = -value if isinstance(value, int) else "-" + value if isinstance(value, str) else value[:-1]
        else:
            holder[key] = copy.deepcopy(draw.choice(_JUNK))
    return damaged
