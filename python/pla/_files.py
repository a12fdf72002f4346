"""The command's model files, as docs/formats.md defines them."""

import gzip
import json
import os
import re
import zlib
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse  # type: ignore

from ._native import Model
from ._rows import Array, ArrayLike

NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?", re.ASCII)
GZIP_MAGIC = b"\x1f\x8b"
SPARSE_FROM = 1024  # features, if at most a quarter of the weights are not zero

# The keys that say how the command reads a table. They are kept, to be saved again.
LAYOUT = (
    *("columns", "label_column", "ignored_columns", "column_names", "categories", "header"),
    *("names_from_comment", "index_base", "decimal_comma", "missing", "means"),
)


class Saved(NamedTuple):
    model: Model
    classes: Array
    names: Array | None
    layout: dict[str, Any]


def _numbers(names: list[str]) -> list[Decimal] | None:
    return [Decimal(name) for name in names] if all(map(NUMBER.fullmatch, names)) else None


def _is_whole(number: Decimal) -> bool:
    return number == number.to_integral_value()


def _strings(values: object, key: str) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise ValueError(f'"{key}" must be an array of strings')
    return values


def _read_classes(names: list[str]) -> Array:
    """Whole numbers and truth values become what pandas would read from the training file."""
    classes: Array = np.array(names, object)
    numbers = _numbers(names)
    if numbers and all(_is_whole(number) and abs(number) < 2**63 for number in numbers):
        classes = np.array([int(number) for number in numbers], np.int64)
    elif [name.lower() for name in names] == ["false", "true"]:
        classes = np.array([False, True])
    if len(set(classes.tolist())) != len(names) or len(names) < 2:
        raise ValueError('"classes" must list two or more, which all differ')
    return classes


def _read_numbers(values: object, key: str) -> Array:
    if not isinstance(values, list) or not set(map(type, values)) <= {float}:
        raise ValueError(f'"{key}" must hold numbers')
    return np.array(values, np.float64)


def _read_vector(given: object) -> tuple[Array, Array]:
    if not isinstance(given, dict):
        values = _read_numbers(given, "weights")
        return np.arange(len(values)), values
    indices, values = (_read_numbers(given[key], key) for key in ("indices", "values"))
    if len(indices) != len(values) or not np.all((indices % 1 == 0) & (abs(indices) < 2**31)):
        raise ValueError('"indices" must hold a whole number for each value')
    return indices.astype(np.int64), values


def _read_model(document: Mapping[str, Any], classes: int) -> Model:
    vectors, bias = document["weights"], _read_numbers(document["bias"], "bias")
    if not len(vectors) == len(bias) == (1 if classes == 2 else classes):
        raise ValueError('"weights" and "bias" need one entry for two classes, else one for each')
    indices, values = zip(*map(_read_vector, vectors), strict=True)
    columns = np.concatenate(indices)
    features = int(document.get("features", columns.max(initial=0) + 1))
    if any(isinstance(given, list) and len(given) != features for given in vectors):
        raise ValueError('"weights" must have one number for each feature')
    starts = np.cumsum([0, *map(len, values)], dtype=columns.dtype)
    return Model((np.concatenate(values), starts, columns, features), bias)


def _feature_names(layout: Mapping[str, Any]) -> list[str]:
    if layout.get("names_from_comment"):
        return []
    skipped = {layout.get("label_column"), *layout.get("ignored_columns", [])}
    categories = {entry["column"]: entry["values"] for entry in layout.get("categories", [])}
    names = []
    for column, name in enumerate(_strings(layout.get("column_names", []), "column_names"), 1):
        if column in categories:
            names += [f"{name}={value}" for value in categories[column]]
        elif column not in skipped:
            names.append(name)
    return names


def _parse(content: bytes) -> Saved:
    # As integers, -0 would lose its sign.
    document = json.loads(
        gzip.decompress(content) if content.startswith(GZIP_MAGIC) else content, parse_int=float
    )
    if not isinstance(document, dict) or document.get("format") != "pla-model":
        raise ValueError('it lacks "format": "pla-model"')
    if document["version"] not in (1, 2):
        raise ValueError("this release reads versions 1 and 2")
    layout = {key: document[key] for key in LAYOUT if key in document}
    if document["version"] == 1:
        layout.pop("categories", None)
    classes = _read_classes(_strings(document["classes"], "classes"))
    model = _read_model(document, len(classes))
    names = _feature_names(layout)
    if names and len(names) != model.shape()[1]:
        raise ValueError("its columns do not give one name for each feature")
    return Saved(model, classes, np.array(names, object) if names else None, layout)


def read(path: str | os.PathLike[str]) -> Saved:
    content = Path(path).read_bytes()
    try:
        return _parse(content)
    except KeyError as error:
        raise ValueError(f"{path} is not a valid model: it lacks {error}") from None
    except (
        ValueError,
        TypeError,
        OverflowError,
        EOFError,
        OSError,
        RecursionError,
        zlib.error,
    ) as error:
        raise ValueError(f"{path} is not a valid model: {error}") from None


def _write_vector(row: ArrayLike) -> object:
    weights = np.asarray(row.toarray() if sparse.issparse(row) else row, np.float64).ravel()
    stored = np.flatnonzero(weights.view(np.uint64))
    if len(weights) < SPARSE_FROM or 4 * len(stored) > len(weights):
        return weights.tolist()
    return {"indices": stored.tolist(), "values": weights[stored].tolist()}


def _classes_tie(names: list[str]) -> bool:
    """Whether two classes are equal as doubles. Those that the command cannot tell apart fail."""
    numbers = _numbers(names) or []
    distinct = {n if _is_whole(n) else n.as_tuple() for n in numbers}
    if len(distinct or set(names)) != len(names):
        raise ValueError(f"The command would take some of the classes {names} for one.")
    return len(set(map(float, numbers))) != len(numbers)


def write(
    path: str | os.PathLike[str],
    coef: ArrayLike,
    bias: Array,
    classes: Array,
    names: Array | None,
    layout: Mapping[str, Any] | None,
) -> None:
    labels = [label.decode() if isinstance(label, bytes) else str(label) for label in classes]
    columns = [] if names is None else list(names)
    if any("\0" in text for text in labels + columns):
        raise ValueError("A model file cannot hold a class or a feature whose name has a NUL.")
    if layout is None:
        layout = {"columns": len(columns), "column_names": columns} if columns else {}
    coef = sparse.csr_matrix(coef) if sparse.issparse(coef) else np.atleast_2d(coef)
    document = {
        "format": "pla-model",
        "version": 2 if _classes_tie(labels) or "categories" in layout else 1,
        "features": coef.shape[1],
        "classes": labels,
        **layout,
        "bias": bias.tolist(),
        "weights": [_write_vector(row) for row in coef],
    }
    content = (json.dumps(document, ensure_ascii=False) + "\n").encode()
    Path(path).write_bytes(
        gzip.compress(content, mtime=0) if Path(path).suffix == ".gz" else content
    )
