"""Labels of any type as class numbers from 0, and the classes' weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.utils import column_or_1d  # type: ignore

from ._rows import Array, ArrayLike

COUNTED_RANGE = 1 << 16  # integers that span less are counted, which is quicker than a sort
FEW_LABELS = 128  # are looked up one by one sooner than their classes are found


def as_labels(y: ArrayLike) -> Array:
    if y is None:
        raise ValueError("Training requires y to be passed, but the target y is None.")
    labels: Array = np.asarray(y)
    if labels.ndim != 1:
        labels = column_or_1d(labels, warn=True)
    return labels


def _look_up(labels: Array, classes: Array) -> Array:
    numbers = {label: k for k, label in enumerate(classes.tolist())}
    try:
        return np.fromiter(map(numbers.__getitem__, labels.tolist()), np.int32, len(labels))
    except KeyError as error:
        raise ValueError(f"y has the label {error}, which is not in classes {classes}.") from None


def _check_discrete(classes: Array) -> None:
    for label in classes.tolist():
        if label is None or label != label or label in (np.inf, -np.inf):
            raise ValueError("Input y contains NaN, infinity or a missing label.")
        if isinstance(label, complex) or (isinstance(label, float) and not label.is_integer()):
            raise ValueError(f"Unknown label type: continuous. y has {label}, which is no class.")


def find_classes(labels: Array) -> tuple[Array, Array]:
    """The sorted classes, and each label's place among them."""
    if len(labels) and np.can_cast(labels.dtype, np.intp):
        least = int(labels.min())
        if int(labels.max()) - least < COUNTED_RANGE:
            offsets = np.subtract(labels, least, dtype=np.intp)
            present = np.bincount(offsets) > 0
            classes = (np.flatnonzero(present) + least).astype(labels.dtype)
            if len(classes) < len(present):
                offsets = (present.cumsum() - 1)[offsets]
            return classes, offsets.astype(np.int32)
    if labels.dtype != object:
        classes = np.unique(labels)
        _check_discrete(classes)
        return classes, classes.searchsorted(labels).astype(np.int32)
    try:
        classes = np.fromiter(set(labels.tolist()), object)
        _check_discrete(classes)
        classes.sort()
    except TypeError as error:
        raise ValueError(f"Unknown label type: y has missing or mixed labels ({error}).") from None
    return classes, _look_up(labels, classes)


def class_numbers(labels: Array, classes: Array) -> Array:
    """Each label's place among known classes, which may be in any order."""
    if len(labels) <= FEW_LABELS:
        return _look_up(labels, classes)
    present, places = find_classes(labels)
    return _look_up(present, classes).take(places)


def class_weights(
    given: Mapping[Any, float] | str | None, classes: Array, numbers: Array
) -> Array | None:
    if not given:
        return None
    if isinstance(given, str):
        return np.divide(len(numbers), len(classes) * np.bincount(numbers))
    names = classes.tolist()
    unweighted = [name for name in names if name not in given]
    # A fold may lack a class, but an unused key beside an unweighted class is a misspelling.
    if unweighted and len(names) - len(unweighted) != len(given):
        raise ValueError(f"The classes, {unweighted}, are not in class_weight")
    return np.array([given.get(name, 1) for name in names], np.float64)
