"""Evidence that is built from the model's formulas."""

from verify.claims.claim import EachSize
from verify.factor_model.quantities import Formulas


class EachK(EachSize):
    """Steps to prove at each k up to `--max-k` that lies in `ks`. `build` makes them from the model with that k."""

    def argument(self, size: int) -> Formulas:
        return Formulas(k=size)
