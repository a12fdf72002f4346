"""The package beside scikit-learn: its checks, its tests, its weights and its tools."""

import copy
import inspect
import pickle

import joblib
import numpy as np
import pla
import pytest
from conftest import assert_same_model, make_samples
from scipy import sparse
from sklearn import base, linear_model, model_selection, pipeline, preprocessing
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model.tests import test_perceptron as theirs
from sklearn.utils import estimator_checks

EXACT = {"shuffle": False, "tol": None, "max_iter": 7}
HAS_OLD_TAGS = not hasattr(base.BaseEstimator, "__sklearn_tags__")


def excused_checks():
    if HAS_OLD_TAGS:
        return linear_model.Perceptron()._get_tags()["_xfail_checks"] or {}
    from sklearn.utils._test_common.instance_generator import _get_expected_failed_checks

    return _get_expected_failed_checks(linear_model.Perceptron())


def checks_of(estimator):
    if HAS_OLD_TAGS:
        pairs = estimator_checks.check_estimator(estimator, generate_only=True)
    else:
        pairs = estimator_checks.estimator_checks_generator(estimator)
    return [check for _, check in pairs if check.func.__name__ not in excused_checks()]


def name_of(check):
    return check.func.__name__


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "kind, check",
    [(kind, check) for kind in (pla.Perceptron, pla.PerceptronCV) for check in checks_of(kind())],
    ids=lambda value: getattr(value, "func", value).__name__,
)
def test_check_estimator(kind, check, request):
    if check.keywords.get("kind") == "zeros":
        # Their Perceptron passes this for about one seed in four, and is excused in later releases.
        reason = "it compares models from two orders of the rows"
        request.applymarker(pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True))
    check(kind())


def test_in_one_order_a_zero_weight_removes_a_row(samples):
    x, y = samples
    kept = np.arange(len(y)) % 3 > 0
    weighted = pla.Perceptron(**EXACT).fit(x, y, sample_weight=kept)
    assert_same_model(weighted, pla.Perceptron(**EXACT).fit(x[kept], y[kept]))


@pytest.mark.filterwarnings("ignore")
def test_checks_that_only_their_perceptron_gets():
    ours = set(map(name_of, checks_of(pla.Perceptron())))
    for check in checks_of(linear_model.Perceptron()):
        if name_of(check) not in ours:
            check(pla.Perceptron())
    estimator_checks.check_dataframe_column_names_consistency("Perceptron", pla.Perceptron())


def their_tests():
    for name, test in vars(theirs).items():
        if name.startswith("test_"):
            marks = getattr(test, "pytestmark", [])
            cases = [(value,) for mark in marks for value in mark.args[1]] or [()]
            yield from (pytest.param(test, case, id=name) for case in cases)


@pytest.mark.parametrize("test, arguments", list(their_tests()))
def test_their_own_tests(test, arguments, monkeypatch):
    monkeypatch.setattr(theirs, "Perceptron", pla.Perceptron)
    test(*arguments)


def test_parameters_methods_and_attributes_are_theirs(samples):
    peer, ours = linear_model.Perceptron().fit(*samples), pla.Perceptron().fit(*samples)
    assert peer.get_params().items() <= ours.get_params().items()
    internal = {"loss", "loss_functions", "loss_function_", "learning_rate", "power_t"}
    internal |= {"C", "average", "epsilon"}
    assert {name for name in dir(peer) if name[0] != "_"} - internal <= set(dir(ours))
    for method in "fit", "partial_fit", "predict", "decision_function", "score":
        wanted, found = (inspect.signature(getattr(e, method)).parameters for e in (peer, ours))
        assert list(wanted) == list(found)


@pytest.mark.parametrize("penalty", [None, "l2", "l1", "elasticnet"])
@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 0.3, 1: 1.7}])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("more", [{}, {"eta0": 0.37, "alpha": 0.02}, {"fit_intercept": False}])
def test_weights_are_theirs_bit_for_bit(samples, penalty, class_weight, weighted, more):
    x, y = samples
    weights = np.random.default_rng(1).integers(0, 9, len(y)) / 3 if weighted else None
    peer, ours = (
        kind(penalty=penalty, class_weight=class_weight, **EXACT, **more).fit(
            x, y, sample_weight=weights
        )
        for kind in (linear_model.Perceptron, pla.Perceptron)
    )
    assert_same_model(peer, ours)
    assert (peer.n_iter_, peer.t_) == (ours.n_iter_, ours.t_)
    assert np.array_equal(peer.predict(x), ours.predict(x))
    np.testing.assert_allclose(peer.decision_function(x), ours.decision_function(x), atol=1e-10)


def test_separated_rows_count_every_epoch():
    peer, ours = (
        kind(**EXACT).fit([[-1.0], [1.0]], [0, 1])
        for kind in (linear_model.Perceptron, pla.Perceptron)
    )
    assert (ours.stop_reason_, ours.n_iter_, ours.t_) == ("separated", peer.n_iter_, peer.t_)


@pytest.mark.parametrize("penalty", [None, "elasticnet"])
def test_starting_weights_and_warm_starts_are_theirs(samples, penalty):
    x, y = samples
    start = linear_model.Perceptron(**EXACT).fit(x[:99], y[:99])
    peer, ours = (
        kind(warm_start=True, penalty=penalty, **EXACT)
        .fit(x, y, coef_init=start.coef_.copy(), intercept_init=start.intercept_.copy())
        .fit(x[::-1], y[::-1])
        for kind in (linear_model.Perceptron, pla.Perceptron)
    )
    assert_same_model(peer, ours)


@pytest.mark.parametrize("size", [1, 7, 150])
@pytest.mark.parametrize("more", [{}, {"penalty": "l1", "class_weight": {1: 2.5}}])
def test_partial_fit_is_theirs(samples, size, more):
    x, y = samples
    peer, ours = (
        linear_model.Perceptron(shuffle=False, **more),
        pla.Perceptron(shuffle=False, **more),
    )
    for first in range(0, min(len(y), 40 * size), size):
        for e in peer, ours:
            e.partial_fit(x[first : first + size], y[first : first + size], np.unique(y))
    assert_same_model(peer, ours)
    assert (peer.n_iter_, peer.t_) == (ours.n_iter_, ours.t_)


@pytest.mark.parametrize("penalty", [None, "l2", "l1"])
def test_sparse_rows_differ_only_by_the_intercept(samples, penalty):
    x, y = samples
    peer, ours = (
        kind(fit_intercept=False, penalty=penalty, **EXACT).fit(sparse.csr_matrix(x), y)
        for kind in (linear_model.Perceptron, pla.Perceptron)
    )
    assert_same_model(peer, ours)


def test_running_out_of_epochs_warns(samples):
    with pytest.warns(ConvergenceWarning):
        pla.Perceptron(max_iter=2).fit(*samples)


def test_grid_search_over_a_pipeline_in_other_processes():
    x, y = make_samples(3)
    steps = pipeline.make_pipeline(preprocessing.StandardScaler(), pla.Perceptron())
    grid = {"perceptron__margin": [0, 10], "perceptron__multiclass": ["ovr", "joint"]}
    alone, shared = (
        model_selection.GridSearchCV(steps, grid, n_jobs=jobs, error_score="raise").fit(x, y)
        for jobs in (1, 2)
    )
    assert alone.best_score_ == shared.best_score_ > 0.7


def test_copies_are_equal_and_independent(samples, tmp_path):
    x, y = samples
    fitted, untouched = (pla.Perceptron().fit(x, y) for _ in range(2))
    joblib.dump(fitted, tmp_path / "model")
    for other in (
        pickle.loads(pickle.dumps(fitted)),
        copy.deepcopy(fitted),
        joblib.load(tmp_path / "model", mmap_mode="r"),
        base.clone(fitted).fit(x, y),
    ):
        assert np.array_equal(other.decision_function(x), fitted.decision_function(x))
        for i in range(30):
            other.partial_fit(x[i : i + 1], y[i : i + 1] == 0)
        assert not np.array_equal(other.coef_, untouched.coef_)
        assert_same_model(fitted, untouched)
