"""The kernels against the orders of summation that <pla/kernels.h> defines."""

import numpy as np
import pla
import pytest

pytestmark = pytest.mark.parametrize("dtype", [np.float32, np.float64])


def sum_in_lanes(products, lane_bytes):
    lanes = np.zeros(lane_bytes // products.itemsize, products.dtype)
    for first in range(0, len(products), len(lanes)):
        part = products[first : first + len(lanes)]
        lanes[: len(part)] += part
    while len(lanes) > 1:
        lanes = np.add(*np.split(lanes, 2))
    return lanes[0]


def normal(dtype, *shape):
    return np.random.default_rng(shape).normal(size=shape).astype(dtype)


@pytest.mark.parametrize("n", [0, 1, 77, 20000])
def test_dot_and_axpy(dtype, n):
    x, y = normal(dtype, 2, n)
    assert pla.dot(x, y) == sum_in_lanes(x * y, 256)
    assert pla.dot(x[::-2], y[::-2]) == sum_in_lanes((x * y)[::-2], 256)
    expected = y + dtype(0.3) * x
    pla.axpy(0.3, x, y)
    assert np.array_equal(y, expected)
    expected = y[1:] + 2 * y[:-1]
    pla.axpy(2, y[:-1], y[1:])
    assert np.array_equal(y[1:], expected)


@pytest.mark.parametrize("rows, n", [(0, 3), (1, 5), (3, 0), (4, 1), (9, 50)])
def test_dot_rows(dtype, rows, n):
    x, w = normal(dtype, rows, n + 3)[:, :n], normal(dtype, 3, n)
    expected = np.reshape([[sum_in_lanes(row * v, 64) for v in w] for row in x], (rows, 3))
    assert pla.dot_rows(x, w).dtype == dtype
    assert np.array_equal(pla.dot_rows(x, w), expected)
    assert np.array_equal(pla.dot_rows(x, w[0]), expected[:, 0])


def test_mismatches_are_refused(dtype):
    x = np.ones(4, dtype)
    for call in (
        lambda: pla.dot(x, x[1:]),
        lambda: pla.dot_rows(x, x),
        lambda: pla.axpy(1, x[:2], x[::2]),
        lambda: pla.axpy(1, x, np.frombuffer(x.tobytes(), dtype)),
    ):
        with pytest.raises(ValueError):
            call()
    for call in lambda: pla.dot(x, x * 1j), lambda: pla.axpy(1, x, [1.0] * 4):
        with pytest.raises(TypeError):
            call()
