"""The kernels against the orders of summation that <pla/kernels.h> defines."""

import numpy as np
import pla
import pytest

each_float = pytest.mark.parametrize("dtype", [np.float32, np.float64])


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
@each_float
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
@each_float
def test_dot_rows(dtype, rows, n):
    x, w = normal(dtype, rows, n + 3)[:, :n], normal(dtype, 3, n)
    expected = np.reshape([[sum_in_lanes(row * v, 64) for v in w] for row in x], (rows, 3))
    assert pla.dot_rows(x, w).dtype == dtype
    assert np.array_equal(pla.dot_rows(x, w), expected)
    assert np.array_equal(pla.dot_rows(x, w[0]), expected[:, 0])


@each_float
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


def test_halves_give_the_bits_of_floats():
    x = normal(np.float16, 9, 333)
    wide = x.astype(np.float32)
    assert pla.dot(x[0], x[1]) == pla.dot(wide[0], wide[1])
    assert pla.dot_rows(x, x[:2]).tobytes() == pla.dot_rows(wide, wide[:2]).tobytes()


def test_bytes_give_exact_integers():
    x = np.random.default_rng(0).integers(-128, 128, (3, 500000), np.int8)
    expected = x.astype(np.int64) @ x.T.astype(np.int64)
    assert isinstance(pla.dot(x[0], x[0]), int) and pla.dot(x[0], x[0]) == expected[0, 0] > 2**31
    assert pla.dot_rows(x, x).tobytes() == expected.tobytes()
