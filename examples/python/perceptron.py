"""Trains on a NumPy array through ctypes. The library reads the array in place.

python3 perceptron.py
"""

import ctypes
import sys
from collections.abc import Callable
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Matrix(ctypes.Structure):
    _fields_ = (
        ("type", c_int),
        ("values", c_void_p),
        ("rows", c_size_t),
        ("features", c_size_t),
        ("stride", c_size_t),
        ("starts", c_void_p),
        ("columns", c_void_p),
    )


class Data(ctypes.Structure):
    _fields_ = (("x", Matrix), ("labels", c_void_p), ("weights", c_void_p))


TYPES = (np.float64, np.float32, np.uint8)  # pla_type counts these from 1
ERROR_SIZE = 1024  # sizeof(pla_error)

pla = ctypes.CDLL("libpla.1.dylib" if sys.platform == "darwin" else "libpla.so.1")
pla.pla_train.argtypes = (POINTER(Data), c_void_p, POINTER(c_void_p), c_void_p, c_char_p)
pla.pla_predict.argtypes = (c_void_p, POINTER(Matrix), c_uint, c_void_p, c_char_p)
pla.pla_model_free.argtypes = (c_void_p,)
pla.pla_model_free.restype = None


def call(function: Callable[..., int], *arguments: object) -> None:
    error = ctypes.create_string_buffer(ERROR_SIZE)
    if function(*arguments, error) != 0:
        raise ValueError(error.value.decode())


def view(x: NDArray[Any]) -> Matrix:
    """Borrows x. Its rows may lie apart, as in a slice, but each must be contiguous."""
    if x.ndim != 2 or x.dtype not in TYPES or not x.flags.aligned:
        raise ValueError("x must be an aligned 2-D array of float64, float32 or uint8")
    rows, features = x.shape
    stride, step = (size // x.itemsize for size in x.strides)
    if step != 1 or stride < features:
        raise ValueError("x must be in row order: use numpy.ascontiguousarray")
    return Matrix(TYPES.index(x.dtype.type) + 1, x.ctypes.data, rows, features, stride)


def train(x: NDArray[Any], y: NDArray[np.int32]) -> c_void_p:
    """Returns a model, which the caller releases with pla_model_free."""
    if y.dtype != np.int32 or y.shape != (len(x),) or not y.flags.c_contiguous:
        raise ValueError("y must be a contiguous array of one int32 per row")
    model = c_void_p()
    call(pla.pla_train, Data(view(x), y.ctypes.data), None, byref(model), None)
    return model


def predict(model: c_void_p, x: NDArray[Any]) -> NDArray[np.int32]:
    labels = np.empty(len(x), np.int32)
    call(pla.pla_predict, model, view(x), 1, labels.ctypes.data)
    return labels


def main() -> None:
    table = np.random.default_rng(0).integers(0, 10, (1000, 5)).astype(np.float32)
    x = table[:, :4]  # a slice: not even this is copied
    y = (x[:, 0] + x[:, 1] > x[:, 2] + x[:, 3]).astype(np.int32)
    model = train(x, y)
    print(f"{np.sum(predict(model, x) == y)} of {len(y)} right")
    pla.pla_model_free(model)


if __name__ == "__main__":
    main()
