"""Radial basis function networks: scikit-learn estimators, and SciPy's interpolator."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._interpolator import RBFInterpolator

if TYPE_CHECKING:
    from ._estimators import RBFClassifier, RBFRegressor, load

__all__ = ["RBFClassifier", "RBFInterpolator", "RBFRegressor", "load"]


def __getattr__(name: str) -> Any:
    """The estimators are imported on first use, since the interpolator needs no scikit-learn."""
    if name not in __all__:
        raise AttributeError(f"module 'rbfn' has no attribute '{name}'")
    return getattr(import_module("._estimators", __name__), name)


def __dir__() -> list[str]:
    return __all__
