"""The audit as users call it. This is the one place that makes Mészáros's paper the default."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from verify.claims.audit import judge
from verify.claims.catalogue import Catalogue
from verify.claims.claim import Claim
from verify.claims.verdicts import Verdict
from verify.parallel import Workers, job_count

DEFAULT_PAPER = "proofs_checks"


def catalogue(file: Path | str | None = None, claims: Iterable[Claim] = ()) -> Catalogue:
    """The claims of a file or folder, with those of Mészáros's paper unless it makes a Paper of its own."""
    return Catalogue(None if file is None else Path(file), DEFAULT_PAPER, claims)


def audit(
    *wanted: str | Claim,
    file: Path | str | None = None,
    with_uses: bool = False,
    jobs: int | None = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **options: Any,
) -> dict[str, Verdict]:
    """The verdicts, by ID, on the claims named or given; by default on all in `file`, or else all of the paper.

    `options` are seed, samples, max_k and arithmetic. With `with_uses`, the claims that they use are returned too.
    `jobs=None` takes all cores; a script that does so needs the usual `if __name__ == "__main__":` guard.

    >>> audit("lemma-11", samples=100)["lemma-11"].counterexample
    {'d': 2, 'k': 5, 'h': ['0', '1', '1', '1', '1', '0'], 'beta': 'log(2)', 't': 'log(2)'}
    """
    claims = catalogue(file, [item for item in wanted if isinstance(item, Claim)])
    names = [item.id if isinstance(item, Claim) else str(item) for item in wanted]
    with Workers(job_count(jobs) - 1) as workers:
        return judge(claims, names, with_uses=with_uses, workers=workers, progress=progress, **options)
