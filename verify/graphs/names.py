"""Graphs by name. Case, blanks and punctuation do not matter: `PG(2,3)` is also `pg-2-3`."""

import re
from collections.abc import Callable
from typing import Any

from verify.errors import InputError
from verify.graphs import geometries
from verify.graphs.incidence import Reading
from verify.graphs.random_graphs import random_reading
from verify.graphs.readings import from_networkx

_ALIASES = {
    "fano": "pg 2 2",
    "gq 2 2": "w 2",
    "gq 3 3": "w 3",
    "gh 2 2": "hexagon",
    "generalized hexagon": "hexagon",
    "generalised hexagon": "hexagon",
    "petersen": "cage 3 5",
    "heawood": "cage 3 6",
    "mcgee": "cage 3 7",
    "tutte coxeter": "cage 3 8",
    "balaban": "cage 3 10",
    "tutte 12 cage": "cage 3 12",
    "robertson": "cage 4 5",
    "hoffman singleton": "cage 7 5",
}
_BALABAN = [
    *(-9, -25, -19, 29, 13, 35, -13, -29, 19, 25, 9, -29, 29, 17, 33, 21, 9, -13, -31, -9, 25, 17, 9, -31),
    *(27, -9, 17, -19, -29, 27, -17, -9, -29, 33, -25, 25, -21, 17, -17, 29, 35, -29, 17, -17, 21, -25, 25, -33),
    *(29, 9, 17, -27, 29, 19, -17, 9, -27, 31, -9, -17, -25, 9, 31, 13, -9, -21, -33, -17, -29, 29),
]
_TUTTE_12 = [17, 27, -13, -59, -35, 35, -11, 13, -53, 53, -27, 21, 57, 11, -21, -57, 59, -17]
_CAGES: dict[str, Callable[[Any], Any]] = {  # by degree and girth; each is given the module networkx
    "3 3": lambda nx: nx.complete_graph(4),
    "3 4": lambda nx: nx.complete_bipartite_graph(3, 3),
    "3 5": lambda nx: nx.petersen_graph(),
    "3 6": lambda nx: nx.heawood_graph(),
    "3 7": lambda nx: nx.LCF_graph(24, [12, 7, -7], 8),
    "3 8": lambda nx: nx.LCF_graph(30, [-13, -9, 7, -7, 9, 13], 5),
    "3 10": lambda nx: nx.LCF_graph(70, _BALABAN, 1),
    "3 12": lambda nx: nx.LCF_graph(126, _TUTTE_12, 7),
    "4 3": lambda nx: nx.complete_graph(5),
    "4 4": lambda nx: nx.complete_bipartite_graph(4, 4),
    "4 5": lambda nx: nx.LCF_graph(19, [8, 4, 7, 4, 8, 5, 7, 4, 7, 8, 4, 5, 7, 8, 4, 8, 4, 8, 4], 1),
    "7 5": lambda nx: nx.hoffman_singleton_graph(),
}
_RANDOM_ARGUMENTS = ("d", "k", "variables", "girth", "seed")
_EXAMPLES = "fano, PG(2,q), GQ(2,2), W(3), hexagon, petersen, heawood, cage(3,7) and random(3,6,60,girth=6,seed=1)"


def _cage(parameters: str, k: int | None) -> Reading:
    import networkx

    if parameters not in _CAGES:
        known = ", ".join(f"({key.replace(' ', ',')})" for key in _CAGES)
        raise InputError(f"the cages that are known by (degree,girth) are {known}")
    return from_networkx(_CAGES[parameters](networkx), k)


def _random(arguments: str) -> Reading:
    usage = InputError("write a random graph as random(d,k,variables) or random(d,k,variables,girth=6,seed=1)")
    values: dict[str, int] = {}
    for position, argument in enumerate(arguments.split(",")):
        match = re.fullmatch(r"\s*(?:([a-z]+)\s*=\s*)?([0-9]{1,50})\s*", argument)
        if not match or position >= len(_RANDOM_ARGUMENTS):
            raise usage
        name = "variables" if match[1] == "n" else match[1] or _RANDOM_ARGUMENTS[position]
        if name in values or name not in _RANDOM_ARGUMENTS:
            raise usage
        values[name] = int(match[2])
    if not values.keys() >= set(_RANDOM_ARGUMENTS[:3]):
        raise usage
    return random_reading(**values)


def from_name(name: str, k: int | None) -> Reading:
    """The graph of this name. `k` chooses the reading of a bipartite cage."""
    text = name.strip().lower()
    if match := re.fullmatch(r"random\s*(?:[(:](.*?)\)?)?", text):
        return _random(match[1] or "")
    words = " ".join(re.findall(r"[^\W\d_]+|[0-9]{1,9}|[./\\]", text))
    words = words.removesuffix(" graph").removesuffix(" plane")
    family, _, parameters = _ALIASES.get(words, words).partition(" ")
    if family == "cage":
        return _cage(parameters, k)
    if family == "pg" and re.fullmatch(r"2 [0-9]+", parameters):
        lines = geometries.projective_plane(int(parameters[2:]))
    elif family == "w" and parameters in ("2", "3", "5", "7"):
        lines = geometries.symplectic_quadrangle(int(parameters))
    elif family == "hexagon" and not parameters:
        lines = _cage("3 12", 3).members
    else:
        raise InputError(f"{name[:200]!r} is neither a file nor a graph's name, such as {_EXAMPLES}")
    return Reading(lines, "the geometry's points", "the geometry's lines")
