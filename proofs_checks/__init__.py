"""Mészáros's paper. Each module here makes one claim; `report/` has what its report adds to them."""

from proofs_checks.report import notation, pictures, words
from verify import Paper

paper = Paper(
    "On the free energy density of factor models on biregular graphs",
    authors=["András Mészáros"],
    url="https://arxiv.org/abs/2011.06564",
    setting=words.SETTING,
    notation=notation.meanings,
    story=words.story,
    galleries=pictures.GALLERIES,
    illustrate=pictures.zeros,
    scripts=True,
)
