"""Users' rows in the forms that the library reads, copied only if they must be."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy import sparse  # type: ignore
from sklearn.utils import check_array  # type: ignore

from . import _native

Result = TypeVar("Result")
Array: TypeAlias = NDArray[Any]
ArrayLike: TypeAlias = Any  # an array, a list, a DataFrame or a sparse matrix
Matrix: TypeAlias = Array | tuple[Array, Array, Array, int]

READ_IN_PLACE = frozenset(map(np.dtype, ("float64", "float32", "float16", "uint8", "int8")))
REAL_KINDS = "biuf"
LEAST_COLUMN = 32  # rows; fewer are copied sooner than they are scored a column at a time


class Rows(NamedTuple):
    matrix: Matrix
    shape: tuple[int, ...]
    csr: ArrayLike = None


def call_with(rows: Rows, function: Callable[..., Result], *arguments: object) -> Result:
    """Sparse rows are sorted only if the library refuses them, since it checks them anyway."""
    try:
        return function(rows.matrix, *arguments)
    except ValueError:
        if rows.csr is None or rows.csr.has_canonical_format:
            raise
    return function(_sorted(rows), *arguments)


def vector(values: ArrayLike, dtype: DTypeLike) -> Array:
    """Adjacent, aligned elements."""
    array = np.ascontiguousarray(values, dtype)
    return array if array.flags.aligned else array.copy()


def in_row_order(x: Array, dtype: DTypeLike) -> Array:
    """A slice of a wider array stays where it is."""
    down, across = x.strides
    if (
        x.dtype == dtype
        and x.flags.aligned
        and across == x.itemsize
        and down >= across * x.shape[1]
    ):
        return x
    return vector(x, dtype)


def _readable(x: Array, order: Literal["C", "K"] = "C") -> Array:
    if x.dtype in READ_IN_PLACE:
        return x
    if x.dtype == bool:
        return x.view(np.uint8)
    return x.astype(np.float32 if np.can_cast(x.dtype, np.float32) else np.float64, order)


def _dense(x: Array, by_columns: bool) -> Rows:
    if by_columns and len(x) >= LEAST_COLUMN and x.strides[0] < x.strides[1]:
        x = _readable(x, "K")
        return Rows(in_row_order(x.T, x.dtype).T, x.shape)
    x = _readable(x)
    return Rows(in_row_order(x, x.dtype), x.shape)


def _compressed(x: ArrayLike) -> Rows:
    index = np.promote_types(x.indptr.dtype, x.indices.dtype)
    values = _readable(x.data)
    values = vector(values, values.dtype)
    return Rows((values, vector(x.indptr, index), vector(x.indices, index), x.shape[1]), x.shape, x)


def _sorted(rows: Rows) -> Matrix:
    values, starts, columns, features = rows.matrix
    values, columns = np.empty_like(values), np.empty_like(columns)
    if _native.sort_rows(rows.matrix, values, columns):
        return values, starts, columns, int(features)
    x = rows.csr.copy()
    x.check_format()
    x.sum_duplicates()
    return _compressed(x).matrix


def _as_array(x: ArrayLike) -> ArrayLike:
    if isinstance(x, np.ndarray) or not hasattr(x, "iloc") or x.ndim != 2:
        return x if sparse.issparse(x) else np.asarray(x)
    # Left to itself, a DataFrame would box mixed columns and fill in sparse ones.
    types = set(x.dtypes)
    if types and all(isinstance(t, np.dtype) and t.kind in REAL_KINDS for t in types):
        return x.to_numpy(np.result_type(*types))
    return None


def as_rows(given: ArrayLike, by_columns: bool = False) -> Rows:
    """Leaves NaN and infinity for the library to find, which costs it no pass.

    With `by_columns`, Fortran order is kept.
    """
    x = _as_array(given)
    if x is None or x.ndim != 2 or 0 in x.shape or x.dtype.kind not in REAL_KINDS:
        x = check_array(given, accept_sparse="csr", dtype=np.float64, input_name="X")
    return _dense(x, by_columns) if isinstance(x, np.ndarray) else _compressed(x.tocsr())
