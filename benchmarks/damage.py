"""Damage to JSON data, such as a certificate."""

import random
from typing import Any

_NUMBERS = [-1, 0, 1, 2, 7, 999, 19_999, 99_999, 10**9, 10**40]
_JUNK = [None, True, 0.5, "", "x", "1/0", "1e999999", "log(2)", [], [[]], {}, *_NUMBERS, *map(str, _NUMBERS)]


def _keys(data: Any) -> list[Any]:
    return list(data) if isinstance(data, dict) else list(range(len(data))) if isinstance(data, list) else []


def _some_part(data: Any, draw: random.Random) -> Any:
    while _keys(data) and draw.random() < 0.8:
        data = data[draw.choice(_keys(data))]
    return data


def _damaged(holder: Any, whole: Any, draw: random.Random) -> Any:
    """A copy that differs in one entry, at any depth. The other entries are shared."""
    if not (keys := _keys(holder)):
        return holder
    key = draw.choice([*keys, *(key for key in keys for _ in range(4) if _keys(holder[key]))])
    holder, value, action = holder.copy(), holder[key], draw.randrange(5)
    if _keys(value) and draw.random() < 0.9:
        holder[key] = _damaged(value, whole, draw)
    elif action == 0:
        del holder[key]
    elif action == 1:
        holder[key] = _some_part(whole, draw)
    elif action == 2 and isinstance(value, int | str | list):
        holder[key] = value + 1 if isinstance(value, int) else value + value[-1:]
    elif action == 3 and isinstance(value, int | str | list):
        holder[key] = -value if isinstance(value, int) else "-" + value if isinstance(value, str) else value[:-1]
    else:
        holder[key] = draw.choice(_JUNK)
    return holder


def corrupted(data: Any, draw: random.Random) -> Any:
    """A copy with up to three entries replaced, nudged, dropped or repeated."""
    for _ in range(draw.choice((1, 1, 2, 3))):
        data = _damaged(data, data, draw)
    return data
