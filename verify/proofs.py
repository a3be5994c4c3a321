"""The language of step-by-step proofs: steps, rules, axioms, kinds of evidence, and the pieces of the formulas."""

from verify.checker.analysis import Fence, IntermediateValue, Taylor
from verify.checker.automatic import Automatic
from verify.checker.rules import Algebra, Cases, Monotone, Pairs, Termwise
from verify.checker.steps import Step, absorbed, earlier, expanded, mirrored, newton, peel
from verify.claims.claim import Disproof, EachK, Erratum, Sampled
from verify.factor_model.quantities import Formulas, binary_entropy, diagonal_sum, field_sum
from verify.factor_model.symbols import index
from verify.factor_model.theory import CONCAVE, SYMMETRIC
from verify.language.elementary import Argument, Arguments, Elementary
from verify.language.statements import Every, Instance, Statement, every

__all__ = [
    "CONCAVE", "SYMMETRIC", "Algebra", "Argument", "Arguments", "Automatic", "Cases", "Disproof", "EachK",
    "Elementary", "Erratum", "Every", "Fence", "Formulas", "Instance", "IntermediateValue", "Monotone", "Pairs",
    "Sampled", "Statement", "Step", "Taylor", "Termwise", "absorbed", "binary_entropy", "diagonal_sum", "earlier",
    "every", "expanded", "field_sum", "index", "mirrored", "newton", "peel",
]  # fmt: skip
