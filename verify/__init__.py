"""Check Mészáros's paper on factor models, and answer for models and conjectures of your own.

Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # the same names as in _EXPORTS
    from verify.auditing import audit as audit
    from verify.claims.claim import Claim as Claim
    from verify.claims.paper import Gallery as Gallery
    from verify.claims.paper import Paper as Paper
    from verify.claims.paper import Picture as Picture
    from verify.claims.paper import Prose as Prose
    from verify.errors import InputError as InputError
    from verify.errors import Undecided as Undecided
    from verify.factor_model.symbols import beta as beta
    from verify.factor_model.symbols import d as d
    from verify.factor_model.symbols import field as field
    from verify.factor_model.symbols import k as k
    from verify.factor_model.symbols import t as t
    from verify.graphs.density import DensityOfStates as DensityOfStates
    from verify.graphs.graph import FactorGraph as FactorGraph
    from verify.language.importer import define as define
    from verify.language.importer import term as term
    from verify.language.statements import Equal as Equal
    from verify.language.statements import Relation as Relation
    from verify.language.theory import Theory as Theory
    from verify.model import Model as Model
    from verify.numeric.enclosure import Enclosure as Enclosure
    from verify.provers.result import Result as Result
    from verify.provers.result import prove as prove

_EXPORTS = {
    "errors": "InputError Undecided",
    "numeric.enclosure": "Enclosure",
    "factor_model.symbols": "beta d field k t",
    "language.statements": "Relation Equal",
    "provers.result": "Result prove",
    "claims.claim": "Claim",
    "claims.paper": "Gallery Paper Picture Prose",
    "auditing": "audit",
    "language.importer": "define term",
    "language.theory": "Theory",
    "graphs.graph": "FactorGraph",
    "graphs.density": "DensityOfStates",
    "model": "Model",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = list(_HOMES)


def _exported(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    return getattr(import_module(f"verify.{_HOMES[name]}"), name)


if not TYPE_CHECKING:  # a type checker would take any name to exist
    __getattr__ = _exported


def __dir__() -> list[str]:
    return __all__
