"""Check Mészáros's paper on factor models, and answer for models and conjectures of your own.

Names are imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import Any

_EXPORTS = {
    "errors": "InputError Undecided",
    "numeric.enclosure": "Enclosure",
    "factor_model.symbols": "beta d field k t",
    "checker.statements": "Relation",
    "provers.result": "Result",
    "claims.claim": "Claim Equal",
    "claims.audit": "audit",
    "graphs.graph": "FactorGraph",
    "graphs.density": "DensityOfStates",
    "model": "Model",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    return getattr(import_module(f"verify.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
