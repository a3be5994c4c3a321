"""`Model`: the formulas of a factor model, with the questions that can be asked of it."""

from verify.formulas.quantities import Formulas


class Model(Formulas):
    """A factor model on (d, k)-biregular graphs, or all models with whichever of d, k and h are left out."""
