"""What the estimators share: reading samples, keeping a trained model, and predicting with it."""

import os
import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy import sparse  # type: ignore
from sklearn.base import BaseEstimator, ClassifierMixin  # type: ignore
from sklearn.exceptions import ConvergenceWarning, NotFittedError  # type: ignore
from sklearn.utils import validation  # type: ignore

from . import _files, _native
from ._labels import as_labels, class_numbers, find_classes
from ._options import KEEP, NEVER, STOP, Options, threads
from ._rows import Array, ArrayLike, Rows, as_rows, call_with, vector
from ._weights import Weights

Self = TypeVar("Self", bound="Classifier")

FEW_CLASSIFIERS = 24  # with more, copying columns into rows is repaid


class Targets(NamedTuple):
    labels: Array
    weights: Array | None
    classes: int


def _sample_weights(given: ArrayLike, count: int) -> Array | None:
    if given is None:
        return None
    weights = vector(np.full(count, given) if np.isscalar(given) else given, np.float64)
    if weights.shape != (count,):
        raise ValueError(f"sample_weight.shape == {weights.shape}, expected {(count,)}!")
    if not weights.any():
        raise ValueError("Sample weights must contain at least one non-zero number.")
    return weights


def read_targets(
    rows: Rows, y: ArrayLike, sample_weight: ArrayLike, classes: Array | None = None
) -> tuple[Targets, Array]:
    """Returns the classes too, which are those of y unless they are given."""
    labels, count = as_labels(y), rows.shape[0]
    if len(labels) != count:
        raise ValueError(
            f"Found input variables with inconsistent numbers of samples: {[count, len(labels)]}"
        )
    if classes is None:
        classes, numbers = find_classes(labels)
    else:
        numbers = class_numbers(labels, classes)
    if len(classes) < 2:
        raise ValueError(
            f"The number of classes has to be greater than one; got {len(classes)} class"
        )
    return Targets(numbers, _sample_weights(sample_weight, count), len(classes)), classes


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    classes_: Array
    intercept_: Array
    n_features_in_: int
    feature_names_in_: Array
    n_iter_: int
    t_: float
    n_updates_: int
    stop_reason_: str
    kept_: str
    n_jobs: int | None
    verbose: int
    _weights: Weights
    _layout: Mapping[str, Any] | None = None  # of the table, in a model from the command

    @property
    def coef_(self) -> ArrayLike:
        """The weights: one row for two classes, and otherwise one for each. They may be edited."""
        if not self.__sklearn_is_fitted__():
            raise AttributeError(f"This {type(self).__name__} has no coef_ until it is fitted.")
        return self._weights.hand_out()

    @coef_.setter
    def coef_(self, coef: ArrayLike) -> None:
        self._weights = Weights(None, coef, assigned=True)
        if coef is None:
            del self._weights

    @coef_.deleter
    def coef_(self) -> None:
        del self._weights

    def decision_function(self, X: ArrayLike) -> Array:
        """Scores each row: a column for each class, or for two classes the later one's alone."""
        model = self._model()
        rows = self._known_rows(X, model)
        classifiers = model.shape()[0]
        scores = np.empty(rows.shape[0] if classifiers == 1 else (rows.shape[0], classifiers))
        call_with(rows, model.apply, threads(self.n_jobs), None, scores)
        return scores

    def predict(self, X: ArrayLike) -> Array:
        """Gives each row the class with the highest score, or the earlier class in a tie."""
        model = self._model()
        rows = self._known_rows(X, model)
        numbers = np.empty(rows.shape[0], np.int32)
        call_with(rows, model.apply, threads(self.n_jobs), numbers, None)
        return np.asarray(self.classes_).take(numbers)

    def sparsify(self: Self) -> Self:
        """Makes `coef_` a sparse matrix, which pickles smaller if most weights are zero."""
        self._check_fitted()
        self._weights = Weights(None, sparse.csr_matrix(self._weights.read()))
        return self

    def densify(self: Self) -> Self:
        """Makes `coef_` an array again."""
        self._check_fitted()
        if sparse.issparse(coef := self._weights.read()):
            self._weights = Weights(None, coef.toarray())
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file for the `pla` command, gzipped if the name ends in `.gz`."""
        model = self._model()
        if model.shape()[1] != getattr(self, "n_features_in_", model.shape()[1]):
            raise ValueError("coef_ does not have n_features_in_ columns.")
        bias = np.frombuffer(model.bias())
        names = getattr(self, "feature_names_in_", None)
        _files.write(path, self._weights.read(), bias, self.classes_, names, self._layout)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_weights")

    def __sklearn_tags__(self) -> object:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call 'fit' first.")

    def _model(self) -> _native.Model:
        self._check_fitted()
        model = self._weights.model(self.intercept_)
        classifiers, classes = model.shape()[0], len(self.classes_)
        if classifiers != (1 if classes == 2 else classes):
            raise ValueError(f"coef_ has {classifiers} rows, which do not suit {classes} classes.")
        return model

    def _match_names(self, X: ArrayLike, reset: bool) -> None:
        known = getattr(self, "feature_names_in_", None)
        if known is None and (isinstance(X, (np.ndarray, list)) or sparse.issparse(X)):
            return
        if known is not None and np.array_equal(known, getattr(X, "columns", ())):
            return
        if hasattr(validation, "validate_data"):
            validation.validate_data(self, X, reset=reset, skip_check_array=True, ensure_2d=False)
        else:  # before scikit-learn 1.6
            self._check_feature_names(X, reset=reset)

    def _known_rows(self, X: ArrayLike, model: _native.Model, predicts: bool = True) -> Rows:
        self._match_names(X, reset=False)
        classifiers, features = model.shape()
        rows = as_rows(X, by_columns=predicts and classifiers <= FEW_CLASSIFIERS)
        if rows.shape[1] != features:
            raise ValueError(
                f"X has {rows.shape[1]} features, but {type(self).__name__} is expecting "
                f"{features} features as input."
            )
        return rows

    def _adopt(self, model: _native.Model, classes: Array) -> None:
        self._weights = Weights(model)
        self.intercept_ = np.frombuffer(model.bias())
        self.classes_ = classes
        self.n_features_in_ = model.shape()[1]

    def _train(
        self,
        X: ArrayLike,
        rows: Rows,
        targets: Targets,
        classes: Array,
        options: Options,
        start: _native.Model | None = None,
        resumes: bool = False,
    ) -> None:
        """A failure leaves the estimator as it was. X only gives the features' names."""
        model, stop, kept, epochs, updates = call_with(
            rows, _native.train, targets, options, start, resumes
        )
        if not resumes:
            self._match_names(X, reset=True)
            self._layout = None
        self._adopt(model, classes)
        self.stop_reason_, self.kept_, self.n_updates_ = STOP[stop], KEEP[kept], updates
        stalls = 0 < options.patience < NEVER
        # After the rows are separated, further epochs would change nothing.
        self.n_iter_ = epochs if stalls else options.max_epochs
        self.t_ = (getattr(self, "t_", 1.0) if resumes else 1.0) + self.n_iter_ * rows.shape[0]
        if self.verbose:
            print(f"{self.stop_reason_}: {epochs} epochs, {updates} updates, kept {self.kept_}")
        if stalls and self.stop_reason_ == "max-epochs":
            message = "Maximum number of iteration reached before convergence. Raise max_iter."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
