from typing import Any

from numpy.typing import NDArray

_Array = NDArray[Any]
_Matrix = _Array | tuple[_Array, _Array, _Array, int]
_Targets = tuple[_Array, _Array | None, int]

version: str

class Model:
    def __new__(cls, weights: _Matrix, bias: _Array, /) -> Model: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...
    def shape(self) -> tuple[int, int]: ...
    def bias(self) -> bytearray: ...
    def has_weights(self, weights: _Array, /) -> bool: ...
    def apply(
        self, rows: _Matrix, threads: int, labels: _Array | None, scores: _Array | None, /
    ) -> None: ...

def train(
    rows: _Matrix,
    targets: _Targets,
    options: tuple[Any, ...],
    start: Model | None,
    may_reuse: bool,
    /,
) -> tuple[Model, int, int, int, int]:
    """Returns the model, which may be `start` if `may_reuse`, and the fields of pla_report."""

def tune(
    rows: _Matrix,
    targets: _Targets,
    options: tuple[Any, ...],
    folds: int,
    fraction: float,
    tuned: int,
    /,
) -> tuple[int, int, int, float, int, float]:
    """Returns the settings in the order of pla_tuned, and their held-out error."""

def sort_rows(rows: _Matrix, values: _Array, columns: _Array, /) -> bool:
    """Writes the entries in order, or returns False if the rows are of a kind to leave to SciPy."""

def dot(x: _Array, y: _Array, /) -> float: ...
def axpy(a: float, x: _Array, y: _Array, /) -> None: ...
def dot_rows(x: _Array, vectors: int, w: _Array, out: _Array, /) -> None: ...
