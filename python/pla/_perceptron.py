"""The estimators."""

import os
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from scipy import sparse  # type: ignore

from . import _files, _native
from ._classifier import Classifier, read_targets
from ._labels import as_labels, class_weights, find_classes
from ._options import KEEP, MULTICLASS, TUNED, check_parameters, library_options, seed
from ._rows import Array, ArrayLike, as_rows, call_with
from ._weights import make_model

Penalty: TypeAlias = Literal["l2", "l1", "elasticnet"]
Keep: TypeAlias = Literal["auto", "last", "pocket", "average"]
Multiclass: TypeAlias = Literal["ovr", "joint"]
ClassWeight: TypeAlias = dict[Any, float] | Literal["balanced"]
Self = TypeVar("Self", bound="Perceptron")
SelfCV = TypeVar("SelfCV", bound="PerceptronCV")


def _starting_model(
    coef: ArrayLike, intercept: ArrayLike, classes: int, features: int
) -> _native.Model:
    shape = (1 if classes == 2 else classes, features)
    if coef is None:
        coef = sparse.csr_matrix(shape)
    elif classes == 2 and not sparse.issparse(coef):
        coef = np.reshape(coef, (1, -1))
    if np.shape(coef) != shape:
        raise ValueError(
            f"The starting coef has shape {np.shape(coef)}, but the data needs {shape}."
        )
    if intercept is not None and np.size(intercept) != shape[0]:
        raise ValueError(f"The starting intercept does not have the {shape[0]} values of the data.")
    return make_model(coef, 0 if intercept is None else intercept)


class Perceptron(Classifier):
    """The perceptron, in place of `sklearn.linear_model.Perceptron`.

    With `shuffle=False, tol=None` on dense float64, the two have the same weights bit for bit.

    Parameters
    ----------
    penalty : {"l2", "l1", "elasticnet"} or None
        What shrinks the weights at each visit.
    alpha : float
        The penalty's strength.
    l1_ratio : float
        The share of an elastic net that is L1.
    fit_intercept : bool
        Whether the intercept is updated.
    max_iter : int
        The most epochs of `fit`.
    tol : float or None
        An epoch makes progress if its mistakes fall by more than this share of the rows.
        None trains for `max_iter` epochs.
    shuffle : bool
        Whether to visit the rows in a random order, which is the same in each epoch.
    verbose : int
        Whether to print a line on how training ended.
    eta0 : float
        The learning rate.
    n_jobs : int or None
        The most threads to use; -1 means one for each CPU. It never changes a result.
    random_state : int, RandomState or None
        Seeds the shuffle, and the choice of rows to hold out.
    early_stopping : bool
        Whether progress is judged on held-out rows.
    validation_fraction : float
        The share of the rows that early stopping holds out.
    n_iter_no_change : int
        Training stalls after this many epochs without progress.
    class_weight : dict, "balanced" or None
        A factor on the updates of each class.
    warm_start : bool
        Whether `fit` starts from the present weights.
    keep : {"last", "average", "pocket", "auto"} or None
        The weights to keep. "auto" is the average if it has less training error than the last.
        None means "auto", or "last" if `tol` is None.
    margin : float
        A row is updated on while `y * score <= margin`.
    multiclass : {"ovr", "joint"}
        Each class against the rest, or each row's class against its best rival.
    standardize : bool
        Whether to train on standardized features. The model still takes raw rows.

    Attributes
    ----------
    coef_, intercept_ : ndarray
        The weights and biases: one for two classes, and otherwise one for each.
    classes_ : ndarray
    n_features_in_ : int
    feature_names_in_ : ndarray
        Present if X had columns named by strings.
    n_iter_ : int
        The most epochs of any classifier.
    t_ : float
        One more than the rows visited.
    n_updates_ : int
        The updates of the latest call, over all the classifiers.
    stop_reason_ : {"separated", "stalled", "max-epochs"}
    kept_ : {"last", "average", "pocket"}
    """

    def __init__(
        self,
        *,
        penalty: Penalty | None = None,
        alpha: float = 0.0001,
        l1_ratio: float = 0.15,
        fit_intercept: bool = True,
        max_iter: int = 1000,
        tol: float | None = 1e-3,
        shuffle: bool = True,
        verbose: int = 0,
        eta0: float = 1.0,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 5,
        class_weight: ClassWeight | None = None,
        warm_start: bool = False,
        keep: Keep | None = None,
        margin: float = 0.0,
        multiclass: Multiclass = "ovr",
        standardize: bool = False,
    ) -> None:
        self.penalty = penalty
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter
        self.tol = tol
        self.shuffle = shuffle
        self.verbose = verbose
        self.eta0 = eta0
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.class_weight = class_weight
        self.warm_start = warm_start
        self.keep = keep
        self.margin = margin
        self.multiclass = multiclass
        self.standardize = standardize

    def fit(
        self: Self,
        X: ArrayLike,
        y: ArrayLike,
        coef_init: ArrayLike = None,
        intercept_init: ArrayLike = None,
        sample_weight: ArrayLike = None,
    ) -> Self:
        """Trains on the rows X with labels y, from zeros or from the weights that are given."""
        check_parameters(vars(self))
        rows = as_rows(X)
        targets, classes = read_targets(rows, y, sample_weight)
        if self.warm_start and self.__sklearn_is_fitted__():
            coef_init = self._weights.read() if coef_init is None else coef_init
            intercept_init = self.intercept_ if intercept_init is None else intercept_init
        start = None
        if coef_init is not None or intercept_init is not None:
            start = _starting_model(coef_init, intercept_init, len(classes), rows.shape[1])
        factors = class_weights(self.class_weight, classes, targets.labels)
        self._train(X, rows, targets, classes, library_options(vars(self), factors), start)
        return self

    def partial_fit(
        self: Self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike = None,
        sample_weight: ArrayLike = None,
    ) -> Self:
        """Visits each row once, from the present weights. The first call must list the classes."""
        check_parameters(vars(self))
        self._check_incremental()
        resumes = self.__sklearn_is_fitted__()
        known = self._stream_classes(classes, resumes)
        if resumes:
            start = self._model()
            rows = self._known_rows(X, start, predicts=False)
        else:
            rows = as_rows(X)
        targets, _ = read_targets(rows, y, sample_weight, known)
        if not resumes:
            start = _starting_model(None, None, len(known), rows.shape[1])
        factors = class_weights(self.class_weight, known, targets.labels)
        options = library_options(
            {**vars(self), "max_iter": 1, "tol": None, "keep": "last"}, factors
        )
        self._train(X, rows, targets, known, options, start, resumes)
        return self

    def _check_incremental(self) -> None:
        for setting, is_set in (
            ("early_stopping", self.early_stopping),
            ("standardize", self.standardize),
            ("class_weight 'balanced'", self.class_weight == "balanced"),
            ("keep 'average' or 'pocket'", self.keep in ("average", "pocket")),
        ):
            if is_set:
                raise ValueError(
                    f"{setting} is not supported for partial_fit: it needs all the rows."
                )

    def _stream_classes(self, given: ArrayLike, resumes: bool) -> Array:
        if not resumes:
            if given is None:
                raise ValueError("classes must be passed on the first call to partial_fit.")
            return find_classes(as_labels(given))[0]
        known: Array = np.asarray(self.classes_)
        if given is not None and set(as_labels(given).tolist()) != set(known.tolist()):
            raise ValueError(f"`classes={given!r}` is not the same as on the last call: {known!r}")
        return known


class PerceptronCV(Classifier):
    """A perceptron that chooses its own settings on held-out rows, as `pla train --tune` does.

    Parameters
    ----------
    cv : int, float or None
        A number of folds, or a share of the rows to hold out once. None suits the number of rows.
    standardize, multiclass, keep, margin, max_iter
        As in `Perceptron`. Each that is None is chosen.
    penalty, alpha, l1_ratio, fit_intercept, shuffle, verbose, eta0, n_jobs, random_state, \
class_weight
        As in `Perceptron`.

    Attributes
    ----------
    best_params_ : dict
        The five settings, and `tol=None`, as parameters of `Perceptron`.
    best_score_ : float
        Their held-out accuracy. It is the winner's, and so a little too good.

    It has the attributes of `Perceptron` too, from training on all the rows with those settings.
    """

    def __init__(
        self,
        *,
        cv: int | float | None = None,
        standardize: bool | None = None,
        multiclass: Multiclass | None = None,
        keep: Keep | None = None,
        margin: float | None = None,
        max_iter: int | None = None,
        penalty: Penalty | None = None,
        alpha: float = 0.0001,
        l1_ratio: float = 0.15,
        fit_intercept: bool = True,
        shuffle: bool = True,
        verbose: int = 0,
        eta0: float = 1.0,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
        class_weight: ClassWeight | None = None,
    ) -> None:
        self.cv = cv
        self.standardize = standardize
        self.multiclass = multiclass
        self.keep = keep
        self.margin = margin
        self.max_iter = max_iter
        self.penalty = penalty
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.shuffle = shuffle
        self.verbose = verbose
        self.eta0 = eta0
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.class_weight = class_weight

    def fit(self: SelfCV, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike = None) -> SelfCV:
        """Chooses the settings, and then trains with them on all the rows."""
        free = [name for name in TUNED if getattr(self, name) is None]
        given = {name: value for name, value in vars(self).items() if name not in free}
        parameters = vars(Perceptron(tol=None, keep="auto")) | given
        check_parameters(parameters)
        parameters["random_state"] = seed(self.random_state)
        rows = as_rows(X)
        targets, classes = read_targets(rows, y, sample_weight)
        factors = class_weights(self.class_weight, classes, targets.labels)
        folds, fraction = (int(self.cv), 0.0) if self.cv and self.cv > 1 else (0, self.cv or 0.0)
        tuned = sum(1 << TUNED.index(name) for name in free)
        standardize, multiclass, keep, margin, epochs, error = call_with(
            rows,
            _native.tune,
            targets,
            library_options(parameters, factors),
            folds,
            fraction,
            tuned,
        )
        chosen = [bool(standardize), MULTICLASS[multiclass], KEEP[keep], margin, epochs]
        best: dict[str, Any] = dict(zip(TUNED, chosen, strict=True), tol=None)
        self._train(X, rows, targets, classes, library_options(parameters | best, factors))
        self.best_params_, self.best_score_ = best, 1 - error
        return self


def load(path: str | os.PathLike[str]) -> Perceptron:
    """Reads a model file from the `pla` command or from `save`, gzipped or not."""
    saved = _files.read(path)
    estimator = Perceptron()
    estimator._adopt(saved.model, saved.classes)
    estimator._layout = saved.layout
    if saved.names is not None:
        estimator.feature_names_in_ = saved.names
    return estimator
