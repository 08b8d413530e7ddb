"""scikit-learn's interface to the library's fit."""

import json
import warnings
from collections.abc import Callable
from os import PathLike
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import (_check_sample_weight, check_array,
                                          check_consistent_length, check_is_fitted, column_or_1d,
                                          validate_data)
except ImportError as error:
    raise ImportError("rbfn's estimators need scikit-learn 1.6 or later") from error

from . import _core, _options
from ._columns import frame_column, is_frame, label_text, number_column

Array = NDArray[Any]
Self = TypeVar("Self", bound="_Estimator")

# Parameters have these names too.
_SUMMARY_ATTRIBUTES = {"lambda": "regularization_", "centers": "n_centers_"}


def _target_names(y: Any, count: int, inputs: list[str]) -> list[str]:
    """Those of a pandas object, unless they could be taken for an input's or each other's."""
    given: list[Any] = list(y.columns) if is_frame(y) else [getattr(y, "name", None)]
    if not all(isinstance(name, str) and name for name in given) or len(given) != count:
        given = ["y"] if count == 1 else [f"y{k + 1}" for k in range(count)]
    taken = {name.casefold().strip() for name in inputs}
    for k in range(count):
        while given[k].casefold().strip() in taken:
            given[k] += "_target"
        taken.add(given[k].casefold().strip())
    return given


class _Estimator(BaseEstimator):  # type: ignore[misc, unused-ignore]
    summary_: dict[str, Any]
    threads: int | None
    strict: bool | None
    _model: _core.Model
    _picks_by_name = False

    def __init__(self, **options: Any) -> None:
        for name in options.keys() - _options.OPTION_OF.keys():
            raise TypeError(f"there is no option '{name}'; use one of "
                            + ", ".join(_options.OPTION_OF))
        for name in _options.OPTION_OF:
            setattr(self, name, options.get(name))

    setattr(__init__, "__signature__", _options.SIGNATURE)

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls.__doc__ = (cls.__doc__ or "") + _options.HELP

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        try:
            tags.input_tags.allow_nan = _core.takes_missing(self._settings()[0])
        except ValueError:
            pass  # The fit says what is wrong with them.
        return tags

    def fit(self: Self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Fits to an array or a pandas frame. A weight of 2 counts a row twice, and 0 drops it."""
        for name in "_model", "_picks_by_name":
            self.__dict__.pop(name, None)
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is "
                             "None")
        X = self._checked(X, reset=True)
        if not is_frame(X):
            self._is_complete(X)
        y = y if hasattr(y, "iloc") else np.asarray(y)
        check_consistent_length(X, y)
        weights = (np.empty(0) if sample_weight is None else
                   _check_sample_weight(sample_weight, np.empty((len(X), 1))))
        kept = np.arange(len(X))
        if is_frame(X) and hasattr(y, "iloc") and not self.strict:
            kept = kept[y.notna().to_numpy().reshape(len(X), -1).all(axis=1)]
            if len(kept) < len(X):
                warnings.warn(f"dropped {len(X) - len(kept)} of {len(X)} rows for a missing target",
                              stacklevel=2)
                X, y, weights = X.iloc[kept], y.iloc[kept], weights[kept[:len(weights)]]

        has_names = hasattr(self, "feature_names_in_")
        names = (list(self.feature_names_in_) if has_names else
                 [f"x{k + 1}" for k in range(X.shape[1])])
        inputs = [frame_column(name, X.iloc[:, k]) if is_frame(X) else number_column(name, X[:, k])
                  for k, name in enumerate(names)]
        targets = self._target_columns(y, names)
        texts, centers = self._settings()
        model, summary, notes = _core.fit(
            inputs + targets, len(targets), is_frame(X), has_names, weights, texts,
            isinstance(self, ClassifierMixin), centers)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        summary["bad_rows"] = [(int(kept[row]), column) for row, column in summary["bad_rows"]]
        self._adopt(model, summary, [one.column for one in model.inputs()])
        return self

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a model file for `rbfn.load` or the command: binary for a name in .cbor."""
        check_is_fitted(self)
        self._model.save(path)

    def _target_columns(self, y: Any, inputs: list[str]) -> list[_core.Column]:
        raise NotImplementedError

    def _settings(self) -> tuple[_core.Texts, Array]:
        """The options as text, and the centres if they are given as points."""
        parameters = {name: getattr(self, name) for name in _options.OPTION_OF}
        centers = np.empty((0, 0))
        if np.ndim(parameters["centers"]) == 2:
            centers = np.asfortranarray(parameters.pop("centers"), dtype=float)
        return list(_options.texts_of(parameters)), centers

    def _adopt(self, model: _core.Model, summary: dict[str, Any], positions: list[int]) -> None:
        """`positions` are those of the model's inputs among the columns of X."""
        for key in getattr(self, "summary_", {}):
            delattr(self, _SUMMARY_ATTRIBUTES.get(key, key + "_"))
        self._model, self.summary_, self._positions = model, summary, positions
        self._has_numbers_only = all(one.type == "number" for one in model.inputs())
        for key, value in summary.items():
            setattr(self, _SUMMARY_ATTRIBUTES.get(key, key + "_"), value)

    def _checked(self, X: Any, reset: bool) -> Any:
        """A frame as it is, and anything else as an array of floats."""
        if not is_frame(X) and (reset or self._has_numbers_only):
            # The library checks the values, and this spares small jobs most of their time.
            if not (type(X) is np.ndarray and X.dtype == float and X.ndim == 2 and X.size > 0):
                X = check_array(X, dtype=float, ensure_all_finite=False, estimator=self)
        elif not is_frame(X):
            import pandas as pd
            X = pd.DataFrame(X, columns=getattr(self, "feature_names_in_", None))
        elif not reset and self._picks_by_name and set(self.feature_names_in_) <= set(X.columns):
            X = X[list(self.feature_names_in_)]
        if reset or is_frame(X) or hasattr(self, "feature_names_in_") or (
                X.shape[1] != self.n_features_in_):
            validate_data(self, X, reset=reset, skip_check_array=True)
        return X

    def _is_complete(self, X: Array) -> bool:
        """Whether an array has no NaN. If it has, and the options take none, that is an error."""
        if not np.isnan(X).any():
            return True
        check_array(X, ensure_all_finite=not self.__sklearn_tags__().input_tags.allow_nan)
        return False

    def _answer(self, X: Any, function: Callable[[Array, int], Array]) -> Array:
        """function(x, threads) for each row that the model can answer, and NaN for the others."""
        X, threads = self._checked(X, reset=False), self.threads or 0
        if not is_frame(X) and self._is_complete(X):
            used = X if len(self._positions) == X.shape[1] else X[:, self._positions]
            return function(np.asfortranarray(used), threads)
        columns = [frame_column(one.name, X.iloc[:, k], one.type) if is_frame(X) else
                   number_column(one.name, X[:, k])
                   for one, k in zip(self._model.inputs(), self._positions)]
        x, rows, notes = self._model.encode(columns, bool(self.strict))
        for note in notes:
            warnings.warn(note, stacklevel=3)
        values = function(x, threads)
        answers = np.full((len(X), *values.shape[1:]), np.nan)
        answers[rows] = values
        return answers

    def _fitted_model(self) -> _core.Model:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        return self._model


class RBFRegressor(RegressorMixin, _Estimator):  # type: ignore[misc, unused-ignore]
    """An RBF network for one or several targets. What is left None is chosen from the data.

    After a fit, `summary_` says what was chosen and why, and each of its keys is an attribute too,
    such as `expected_rmse_`, `kernel_` and `choices_`."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The predictions; with `return_std`, also their standard deviations, noise included."""
        model = self._fitted_model()
        if not return_std:
            return self._shaped(self._answer(X, model.predict))
        return self._pair(X, lambda x, threads: (model.predict(x, threads),
                                                 model.deviation(x, threads)))

    def predict_interval(self, X: Any) -> tuple[Array, Array]:
        """The low and the high ends of the 95% interval."""
        return self._pair(X, self._fitted_model().interval)

    def gradient(self, X: Any) -> Array:
        """The derivatives, as (rows, features) or (rows, targets, features). A category has NaN."""
        model = self._fitted_model()
        d_x = self._answer(X, lambda x, threads: np.stack(
            [model.gradient(x, k, threads) for k in range(len(model.targets()))], axis=1))
        gradients = np.zeros((*d_x.shape[:2], self.n_features_in_))
        first = 0
        for one, position in zip(model.inputs(), self._positions):
            gradients[:, :, position] = np.nan if one.type == "text" else d_x[:, :, first]
            first += one.width
        return self._shaped(gradients)

    def _target_columns(self, y: Any, inputs: list[str]) -> list[_core.Column]:
        values = check_array(y, dtype=float, ensure_2d=False, input_name="y", estimator=self)
        self._is_flat = values.ndim == 1
        columns = values.reshape(len(values), -1).T
        return list(map(number_column, _target_names(y, len(columns), inputs), columns))

    def _shaped(self, answers: Array) -> Array:
        return answers[:, 0] if self._is_flat else answers

    def _pair(self, X: Any,
              function: Callable[[Array, int], tuple[Array, Array]]) -> tuple[Array, Array]:
        both = self._answer(X, lambda x, threads: np.stack(function(x, threads), axis=2))
        return self._shaped(both[:, :, 0]), self._shaped(both[:, :, 1])


class RBFClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc, unused-ignore]
    """An RBF network for classes. What is left None is chosen from the data.

    After a fit, `summary_` says what was chosen and why, and each of its keys is an attribute too,
    such as `expected_accuracy_`, `log_loss_` and `choices_`."""

    classes_: Array

    def predict_proba(self, X: Any) -> Array:
        """The probability of each of `classes_`."""
        known = self._answer(X, self._fitted_model().probabilities)
        # A class whose rows all had the weight 0 is not in the model.
        probabilities: Array = np.zeros((len(known), len(self.classes_))) + 0 * known[:, :1]
        labels, _ = self._model.classes() or (self._labels, [])
        probabilities[:, np.searchsorted(self._labels, labels)] = known
        return probabilities

    def predict(self, X: Any) -> Array:
        """The most probable class, or None for a row that the model cannot answer."""
        labels = self._answer(X, self._fitted_model().predict)[:, 0]
        lost = np.isnan(labels)
        classes: Array = self.classes_[np.where(lost, 0, np.searchsorted(self._labels, labels))]
        return np.where(lost, np.array(None), classes) if lost.any() else classes

    def _target_columns(self, y: Any, inputs: list[str]) -> list[_core.Column]:
        labels = column_or_1d(y, warn=True)
        if labels.dtype.kind in "fc":
            check_array(labels, ensure_2d=False, input_name="y", estimator=self)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y has 1 class; classification needs at least two")
        # The library's labels: numbers as they are, if a float holds them, and else positions.
        are_numbers = self.classes_.dtype.kind in "iuf" and np.abs(self.classes_).max() < 2**53
        self._labels = np.array(self.classes_ if are_numbers else range(len(self.classes_)), float)
        return [_core.Column(_target_names(y, 1, inputs)[0], "number", self._labels[codes],
                             [] if are_numbers else list(map(label_text, self.classes_)))]


def load(path: str | PathLike[str]) -> RBFRegressor | RBFClassifier:
    """A fitted estimator from a model file. It finds a frame's columns by name.

    Its `summary_` is the command's report, if the file has one, and its parameters are all None."""
    model = _core.load(path)
    estimator: RBFRegressor | RBFClassifier
    if classes := model.classes():
        estimator = RBFClassifier()
        labels, names = classes
        estimator._labels = labels
        estimator.classes_ = (np.array(names, dtype=object) if names else
                              labels.astype(int) if (labels % 1 == 0).all() else labels)
    else:
        estimator = RBFRegressor()
        estimator._is_flat = len(model.targets()) == 1
    inputs = [one.name for one in model.inputs()]
    estimator.n_features_in_ = len(inputs)
    if model.has_names():
        estimator.feature_names_in_ = np.array(inputs, dtype=object)
    estimator._picks_by_name = model.has_names()
    summary = json.loads(model.report() or "{}")
    summary.pop("classes", None)
    estimator._adopt(model, summary, list(range(len(inputs))))
    return estimator
