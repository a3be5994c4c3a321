"""`python -m benchmarks.reader COUNT SEED`: read damaged certificates of random derivations, and count the outcomes.

The process caps its own memory, and the CPU time of each certificate. Passing a cap ends it, as does any error that
is not a rejection.
"""

import json
import random
import resource
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from benchmarks.damage import corrupted
from benchmarks.derivations import attempts
from benchmarks.semantics import Point, verdict
from verify.derivations import write
from verify.errors import Rejected
from verify.kernel import rules
from verify.kernel.__main__ import described
from verify.kernel.certificates import Judgement, check
from verify.language.ordering import stable_key

MEGABYTES, SECONDS = 1_000, 10
_COPIES = 10  # damaged ones of each certificate


def _damaged_certificates(seed: int) -> Iterator[Any]:
    draw = random.Random(seed)
    for attempt in attempts(seed):
        if theorem := attempt.theorem:
            for hypothesis in sorted(theorem.hypotheses, key=stable_key):
                theorem = rules.discharge(hypothesis, theorem)
            certificate = write(Judgement(theorem.conclusion, theorem))
            yield from (corrupted(certificate, draw) for _ in range(_COPIES))


def _outcome(certificate: Any) -> str:
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    try:
        judgement = check(certificate)
        described(judgement)
    except Rejected as error:
        return type(error).__name__
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return "false" if verdict(judgement.theorem, map(Point, range(3))) is False else "still valid"


if __name__ == "__main__":
    count, seed = map(int, sys.argv[1:])
    resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES << 20,) * 2)
    print(json.dumps(Counter(map(_outcome, islice(_damaged_certificates(seed), count)))))
