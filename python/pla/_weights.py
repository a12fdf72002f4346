"""The weights behind `coef_`: a live model for speed, and an array while users may edit one."""

import weakref
from typing import Any

import numpy as np
from scipy import sparse  # type: ignore

from ._native import Model
from ._rows import Array, ArrayLike, as_rows, call_with, vector


def make_model(coef: ArrayLike, intercept: ArrayLike) -> Model:
    rows = as_rows(coef if sparse.issparse(coef) else np.atleast_2d(coef))
    bias = vector(intercept, np.float64)
    if bias.shape not in ((1,), rows.shape[:1]):
        raise ValueError(
            f"An intercept of shape {bias.shape} does not suit weights of {rows.shape}."
        )
    return call_with(rows, Model, vector(np.broadcast_to(bias, rows.shape[:1]), np.float64))


def _view(model: Model) -> Array:
    buffer: Any = model
    return np.asarray(memoryview(buffer).cast("d", model.shape()))


def _matches(model: Model, coef: ArrayLike) -> bool:
    return (
        isinstance(coef, np.ndarray)
        and coef.shape == model.shape()
        and model.has_weights(vector(coef, np.float64))
    )


class Weights:
    """A model, coefficients or both. If there are coefficients, the model is only their cache.

    A model keeps figures that it derived from its weights. So once its memory has been handed out
    as `coef_`, it computes nothing more. `assigned` coefficients are the user's, and always kept.
    """

    def __init__(self, model: Model | None, coef: ArrayLike = None, assigned: bool = False) -> None:
        self._state = model, coef  # one attribute, so that threads see both or neither change
        self._assigned = assigned

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (None, self.read())

    def read(self) -> ArrayLike:
        """The coefficients, for a caller that will not change them."""
        model, coef = self._state
        return _view(model) if model and coef is None else coef

    def hand_out(self) -> ArrayLike:
        model, coef = self._state
        if model and coef is None:
            coef = _view(model)
            self._state = None, coef
        return coef

    def model(self, intercept: ArrayLike) -> Model:
        model, coef = self._state
        if not (
            model
            and model.bias() == np.asarray(intercept, np.float64).tobytes()
            and (coef is None or _matches(model, coef))
        ):
            model = make_model(self.read(), intercept)
            self._state = model, coef
        if isinstance(coef, np.ndarray) and not self._assigned:
            # An array that nobody else holds cannot change, and need not be compared again.
            held = weakref.ref(coef)
            self._state, coef = (model, None), None
            self._state = model, held()
        return model
