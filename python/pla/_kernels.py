"""The vector kernels, which return the same bits on every CPU."""

import numpy as np

from . import _native
from ._rows import REAL_KINDS, Array, ArrayLike, in_row_order, vector

# NumPy's codes for the types that the kernels read, and those of their sums.
SUMS = {"d": "d", "f": "f", "e": "f", "b": "i8"}


def _common_type(x: Array, y: Array) -> str:
    if x.dtype.kind not in REAL_KINDS or y.dtype.kind not in REAL_KINDS:
        raise TypeError(f"Real numbers are needed, not {x.dtype} and {y.dtype}.")
    common = np.promote_types(x.dtype, y.dtype).char
    return common if common in SUMS else "d"


def _check_vectors(x: Array, y: Array) -> None:
    if x.ndim != 1 or x.shape != y.shape:
        raise ValueError(f"Two vectors of one length are needed, not {x.shape} and {y.shape}.")


def dot(x: ArrayLike, y: ArrayLike) -> float:
    """The sum of `x * y`: in float32 for float32 and float16, exact for int8, else in float64."""
    x, y = np.asarray(x), np.asarray(y)
    _check_vectors(x, y)
    dtype = _common_type(x, y)
    return _native.dot(vector(x, dtype), vector(y, dtype))


def axpy(a: float, x: ArrayLike, y: Array) -> None:
    """`y += a * x` in place, with no temporary. y is a contiguous float32 or float64 vector."""
    if not isinstance(y, np.ndarray) or y.dtype not in (np.float32, np.float64):
        raise TypeError("y must be an array of float32 or float64.")
    x = np.asarray(x)
    _check_vectors(x, y)
    x = x.astype(y.dtype, casting="same_kind", copy=False)
    _native.axpy(a, x.copy() if np.may_share_memory(x, y) else vector(x, y.dtype), y)


def dot_rows(x: ArrayLike, w: ArrayLike) -> Array:
    """`x @ w.T`: scores the rows of x against a weight vector, or against each row of w."""
    x, w = np.asarray(x), np.asarray(w)
    if x.ndim != 2 or w.ndim not in (1, 2) or x.shape[1] != w.shape[-1]:
        raise ValueError(f"Rows and weights of one width are needed, not {x.shape} and {w.shape}.")
    dtype = _common_type(x, w)
    scores = np.empty(x.shape[:1] + w.shape[:-1], SUMS[dtype])
    _native.dot_rows(in_row_order(x, dtype), len(w) if w.ndim == 2 else 1, vector(w, dtype), scores)
    return scores
