"""Times the Python package beside scikit-learn's Perceptron, around the call and on one thread.

Each ratio is scikit-learn's median time over the package's. Every fourth row is held out.

  equal     `fit` for 10 epochs, with both in the rows' own order
  default   `fit` with every parameter at its default; the two then shuffle and stop differently
  predict   `predict` on the held-out rows
  row       `predict` on one row
  partial   `partial_fit` on one row
  accuracy  of the default fits on the held-out rows, as a mean over the runs' seeds

The last line has the geometric mean of the ratios, and the plain mean of the accuracies.
"""

import argparse
import os
import runpy
import statistics
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
import pla
from scipy import sparse  # type: ignore
from sklearn import datasets, linear_model  # type: ignore

Data: TypeAlias = Any
Estimator: TypeAlias = Any
Maker: TypeAlias = Callable[[], Any]  # gives X and y

EPOCHS = 10
SINGLE_ROWS = 20
COLUMNS = ("equal", "default", "predict", "row", "partial")


def table(rows: int, features: int, classes: int) -> Maker:
    return lambda: datasets.make_classification(
        rows, features, n_informative=features // 2, n_classes=classes, random_state=0
    )


def words() -> tuple[Data, Data]:
    rng = np.random.default_rng(0)
    rows, width, length = 20_000, 2**16, 30
    places = np.repeat(np.arange(rows), length), rng.zipf(1.2, rows * length) % width
    x = sparse.csr_matrix((rng.random(rows * length), places), (rows, width))
    return x, (x @ rng.normal(size=(width, 20))).argmax(axis=1)


SETS = {
    "narrow, 10 classes": table(40_000, 16, 10),
    "wide, 10 classes": table(20_000, 400, 10),
    "wide, 2 classes": table(20_000, 400, 2),
    "sparse, 20 classes": words,
    "digits": lambda: datasets.load_digits(return_X_y=True),
}


def measure(kind: Estimator, x: Data, y: Data, seed: int) -> list[float]:
    """The seconds for each column, and then the accuracy."""
    held = np.arange(len(y)) % 4 == 0
    # Each call gets rows of its own, since SciPy remembers what it has learnt about a matrix.
    first, second, labels, test = x[~held], x[~held], y[~held], x[held]
    singles = [(x[i : i + 1], y[i : i + 1]) for i in range(2 * SINGLE_ROWS)]
    equal, default = kind(max_iter=EPOCHS, tol=None, shuffle=False), kind(random_state=seed)

    def seconds(work: Callable[[], object]) -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return [
        seconds(lambda: equal.fit(first, labels)),
        seconds(lambda: default.fit(second, labels)),
        seconds(lambda: equal.predict(test)),
        seconds(lambda: [equal.predict(row) for row, _ in singles[:SINGLE_ROWS]]),
        seconds(lambda: [equal.partial_fit(*sample) for sample in singles[SINGLE_ROWS:]]),
        100 * default.score(test, y[held]),
    ]


def compare(make: Maker, runs: int) -> list[float]:
    x, y = make()
    kinds = pla.Perceptron, linear_model.Perceptron
    results = np.array([[measure(kind, x, y, seed) for kind in kinds] for seed in range(runs)])
    ours, theirs = np.median(results[:, :, :-1], axis=0)
    return [*(theirs / ours), *results[:, :, -1].mean(axis=0)]


def show(name: str, figures: list[float]) -> None:
    ratios = "".join(f"{ratio:>9.1f}x" for ratio in figures[:-2])
    print(f"{name:<24}{ratios}{figures[-2]:>10.1f}{figures[-1]:>8.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", help="the data sets to time; by default all")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--sets", type=Path, help="a Python file whose SETS maps names to functions that give X, y"
    )
    given = parser.parse_args()
    sets = runpy.run_path(str(given.sets))["SETS"] if given.sets else SETS
    if not set(given.names) <= set(sets):
        sys.exit(f"The data sets are: {', '.join(sets)}")

    warnings.simplefilter("ignore")
    print(f"{'':<24}{''.join(f'{name:>10}' for name in COLUMNS)}{'accuracy':>10}{'theirs':>8}")
    lines = []
    for name in given.names or sets:
        lines.append(compare(sets[name], given.runs))
        show(name, lines[-1])
    ratios, accuracies = np.split(np.transpose(lines), [len(COLUMNS)])
    show("mean", [*map(statistics.geometric_mean, ratios), *accuracies.mean(axis=1)])


if __name__ == "__main__":
    main()
