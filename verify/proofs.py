"""The language of step-by-step proofs: steps, rules, axioms, kinds of evidence, and the pieces of the formulas."""

from verify.claims.claim import Disproof, EachSize, Erratum, Sampled
from verify.factor_model.evidence import EachK
from verify.factor_model.quantities import Formulas, binary_entropy, diagonal_sum, field_sum
from verify.factor_model.symbols import index
from verify.factor_model.theory import CONCAVE, SYMMETRIC
from verify.language.elementary import Argument, Arguments, Elementary
from verify.language.statements import Every, Instance, Statement, every
from verify.provers.rule import Automatic
from verify.tactics.rules import Algebra, Cases, Fence, IntermediateValue, Monotone, Pairs, Taylor, Termwise
from verify.tactics.standard import absorbed, expanded, mirrored, newton, peel, root_squared, same_arguments
from verify.tactics.steps import Step, earlier

__all__ = [
    "CONCAVE", "SYMMETRIC", "Algebra", "Argument", "Arguments", "Automatic", "Cases", "Disproof", "EachK",
    "EachSize", "Elementary", "Erratum", "Every", "Fence", "Formulas", "Instance", "IntermediateValue", "Monotone",
    "Pairs", "Sampled", "Statement", "Step", "Taylor", "Termwise", "absorbed", "binary_entropy", "diagonal_sum",
    "earlier", "every", "expanded", "field_sum", "index", "mirrored", "newton", "peel", "root_squared",
    "same_arguments",
]  # fmt: skip
