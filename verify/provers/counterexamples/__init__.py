"""Points at which a proposition holds or fails: samples, the search for counterexamples, and their refutations.

Only `refute` gives a verdict, which is a theorem of the kernel. Everything else here proposes.
"""

from verify.provers.counterexamples.points import Point
from verify.provers.counterexamples.refutation import refute
from verify.provers.counterexamples.samples import Tally, confirm, sample
from verify.provers.counterexamples.search import Search, is_plausible
from verify.provers.counterexamples.shrinking import shrink
from verify.provers.counterexamples.storage import describe, from_json, to_json

__all__ = [
    "Point",
    "Search",
    "Tally",
    "confirm",
    "describe",
    "from_json",
    "is_plausible",
    "refute",
    "sample",
    "shrink",
    "to_json",
]
