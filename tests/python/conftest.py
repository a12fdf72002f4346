import numpy as np
import pytest


def make_samples(classes, rows=300, features=12, seed=0):
    """Rows with some zeros, and labels that no plane separates."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, features)) * (rng.random((rows, features)) < 0.7)
    scores = x @ rng.normal(size=(features, classes)) + rng.normal(size=(rows, classes))
    return x, (scores + np.arange(classes) / 2).argmax(axis=1)


@pytest.fixture(params=[2, 4], ids=["two classes", "four classes"])
def samples(request):
    return make_samples(request.param)


def assert_same_model(a, b):
    assert a.coef_.shape == b.coef_.shape
    assert a.coef_.tobytes() == b.coef_.tobytes()
    assert a.intercept_.tobytes() == b.intercept_.tobytes()
