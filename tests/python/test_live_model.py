"""The model in C follows edits to the attributes, and is safe among threads and signals."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pla
import pytest
from conftest import assert_same_model, make_samples
from scipy import sparse


def assert_follows_attributes(fitted, x, coef):
    scores = x @ np.array(coef).T + fitted.intercept_
    np.testing.assert_allclose(fitted.decision_function(x), scores.squeeze(), atol=1e-9)
    numbers = scores.argmax(axis=1) if len(coef) > 1 else (scores[:, 0] > 0) * 1
    assert np.array_equal(fitted.predict(x), fitted.classes_[numbers])


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_edits_are_followed(samples, form):
    x = form(samples[0])
    fitted = pla.Perceptron().fit(x, samples[1])
    expected = pla.Perceptron().fit(x, samples[1]).coef_
    assert_follows_attributes(fitted, x, expected)

    fitted.coef_[:, 0] = expected[:, 0] = 50
    assert_follows_attributes(fitted, x, expected)

    row = fitted.coef_[0]
    for value in -70, 90:
        row[1] = expected[0, 1] = value
        assert_follows_attributes(fitted, x, expected)
    del row

    for _ in range(2):
        fitted.intercept_[0] += 40
        assert_follows_attributes(fitted, x, expected)

    wider = np.hstack([-expected, expected])
    fitted.coef_ = wider[:, : x.shape[1]]
    for _ in range(2):
        wider[:, 2] += 30
        assert_follows_attributes(fitted, x, wider[:, : x.shape[1]])


def test_an_edit_reaches_the_unused_part_of_a_wide_model():
    x = sparse.csr_matrix(([1.0, 1, 1], [0, 1, 70000], [0, 1, 2, 3]), (3, 2**17))
    fitted = pla.Perceptron().fit(x[:2], [0, 1])
    fitted.coef_[0, 70000] = 99
    assert fitted.partial_fit(x[:1], [0]).decision_function(x[2]) == 99 + fitted.intercept_


def test_a_model_made_by_hand():
    made = pla.Perceptron()
    made.coef_, made.intercept_, made.classes_ = [1, 1], -3, ["no", "yes"]
    assert list(made.predict([[1, 1], [2, 2]])) == ["no", "yes"]
    made.classes_ = ["a", "b", "c"]
    with pytest.raises(ValueError, match="3 classes"):
        made.predict([[1, 1]])


def test_coefficients_outlive_their_estimator_and_later_training(samples):
    x, y = samples
    fitted = pla.Perceptron().fit(x, y)
    held, saved = fitted.coef_, fitted.coef_.copy()
    fitted.partial_fit(x, y == 0).fit(x[:99], y[:99])
    del fitted
    assert np.array_equal(held, saved)


def test_sparsified_weights_predict_and_train(samples):
    x, y = samples
    plain, thin = pla.Perceptron().fit(x, y), pla.Perceptron().fit(x, y).sparsify()
    assert sparse.issparse(thin.coef_)
    assert np.array_equal(plain.decision_function(x), thin.decision_function(x))
    assert_same_model(plain.partial_fit(x, y), thin.partial_fit(x, y))


def test_predicting_while_another_thread_trains():
    x, y = make_samples(8, 20000)
    x = sparse.csr_matrix(x)
    shared, alone = (pla.Perceptron(shuffle=False).fit(x, y) for _ in range(2))

    def train(estimator):
        for i in range(0, 4000, 20):
            estimator.partial_fit(x[i : i + 20], y[i : i + 20])

    with ThreadPoolExecutor() as pool:
        training = pool.submit(train, shared)
        while not training.done():
            assert shared.score(x, y) > 1 / 8
            assert np.isfinite(shared.coef_).all()
        training.result()
    train(alone)
    assert_same_model(shared, alone)


@pytest.mark.parametrize(
    "estimator",
    [
        pla.Perceptron(max_iter=10**7, tol=None),
        pla.Perceptron(max_iter=10**7, tol=None, n_jobs=2),
        pla.PerceptronCV(max_iter=10**7),
    ],
    ids=str,
)
def test_other_threads_run_and_ctrl_c_stops_a_fit(estimator):
    x, y = make_samples(4, 2000)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        estimator.fit(x, y)
    signal.signal(signal.SIGINT, previous)
    assert time.monotonic() - start < 10
    assert not hasattr(estimator, "coef_")
