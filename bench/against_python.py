"""Times each feature of the `pla` command beside scikit-learn, pandas or NumPy, on one thread.

usage: against_python.py PATH_TO_PLA [ROWS [FEATURES]]

`step` is the part that pla reports, loading or training, and `process` is the whole command. The
peer's time leaves out Python's start and imports, and for training also the reading of the data.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
import pandas as pd  # type: ignore
from numpy.typing import NDArray
from scipy import sparse  # type: ignore
from sklearn import datasets, linear_model, metrics, preprocessing  # type: ignore

EPOCHS = 10
RUNS = 3
rng = np.random.default_rng(0)
Result = TypeVar("Result")
Peer = Callable[[], object]
Array = NDArray[np.float64]


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def compare(name: str, command: str, step: str | None, peer: Peer | None) -> None:
    def run() -> bytes:
        return subprocess.check_output([pla, *command.split(), "--threads", "1"])

    runs = [timed(run) for _ in range(RUNS)]
    process = statistics.median(seconds for seconds, _ in runs)
    ours = process
    if step:
        ours = statistics.median(json.loads(out)[step] for _, out in runs)
    line = f"{name:<22}{1e3 * process:>12.1f}{1e3 * ours:>12.2f}"
    if peer:
        theirs = statistics.median(timed(peer)[0] for _ in range(RUNS))
        line += f"{1e3 * theirs:>12.2f}{theirs / ours:>9.1f}x"
    print(line, flush=True)


def fit(x: Array, y: Array, **options: object) -> linear_model.SGDClassifier:
    model = linear_model.SGDClassifier("perceptron", learning_rate="constant", eta0=1, penalty=None)
    model.set_params(max_iter=EPOCHS, tol=None, shuffle=False)
    return model.set_params(**options).fit(x, y)


def batch_loop(x: Array, y: Array) -> None:
    w, bias = np.zeros(x.shape[1]), 0.0
    for _ in range(EPOCHS):
        steps = y * (y * (x @ w + bias) <= 0)
        w, bias = w + steps @ x, bias + steps.sum()


def random_loop(x: Array, y: Array, pocket: bool) -> None:
    w, bias, fewest = np.zeros(x.shape[1]), 0.0, len(y)
    for _ in range(100):
        mistakes = np.flatnonzero(y * (x @ w + bias) <= 0)
        fewest = min(fewest, len(mistakes)) if pocket else fewest
        i = rng.choice(mistakes)
        w, bias = w + y[i] * x[i], bias + y[i]


def trace_loop(x: Array, y: Array) -> None:
    model = fit(x, y, max_iter=1)
    for _ in range(EPOCHS - 1):
        np.maximum(0, -y * model.partial_fit(x, y).decision_function(x)).sum()


def compare_training(x: Array, y: Array, classes: Array, thin: sparse.csr_matrix) -> None:
    def train(name: str, options: str, peer: Peer, data: str = "x.npy --labels y.npy") -> None:
        command = f"train {data} --json --order cyclic --keep last --max-epochs {EPOCHS} {options}"
        compare(name, command, None if name == "trace" else "train_seconds", peer)

    train("cyclic", "", lambda: fit(x, y))
    train("shuffle", "--order shuffle", lambda: fit(x, y, shuffle=True))
    train("reshuffle", "--order reshuffle", lambda: fit(x, y, shuffle=True))
    at_random = "--order random --max-epochs 100"
    train("random", at_random, lambda: random_loop(x, y, False))
    train("pocket", f"{at_random} --keep pocket", lambda: random_loop(x, y, True))
    train("average", "--keep average", lambda: fit(x, y, average=True))
    train("auto", "--keep auto", lambda: fit(x, y, average=True))
    train("batch", "--batch", lambda: batch_loop(x, y))
    train("standardize", "--standardize", lambda: fit(preprocessing.scale(x), y))
    train("margin", "--margin 1", lambda: fit(x, y, loss="hinge"))
    train("balanced", "--class-weight balanced", lambda: fit(x, y, class_weight="balanced"))
    train("repeat", "--order shuffle --repeat 3", lambda: [fit(x, y) for _ in range(3)])
    train("trace", "--trace t.csv --trace-by epoch", lambda: trace_loop(x, y))
    train("7 classes", "", lambda: fit(x, classes), "x.npy --labels classes.npy")
    train("sparse", "", lambda: fit(thin, y), "d.svm")
    scaler = preprocessing.StandardScaler(with_mean=False)
    train(
        "sparse, standardize", "--standardize", lambda: fit(scaler.fit_transform(thin), y), "d.svm"
    )


def compare_files(x: Array, y: Array) -> None:
    def read(name: str, data: str, peer: Peer) -> None:
        compare(name, f"train {data} --json --max-updates 1 --keep last", "load_seconds", peer)

    read("read CSV", "d.csv", lambda: pd.read_csv("d.csv"))
    read("read CSV, gzipped", "d.csv.gz", lambda: pd.read_csv("d.csv.gz"))
    read("read LIBSVM", "d.svm", lambda: datasets.load_svmlight_file("d.svm"))
    read("read .npy", "x.npy --labels y.npy", lambda: (np.load("x.npy"), np.load("y.npy")))

    model = fit(x, y)
    subprocess.check_output([pla, "train", "d.csv", "--max-epochs", "2", "-o", "m.json"])

    def predicted() -> object:
        return model.predict(pd.read_csv("d.csv").to_numpy()[:, :-1])

    compare("predict", "predict m.json d.csv", None, lambda: pd.Series(predicted()).to_csv())
    compare(
        "eval", "eval m.json d.csv", None, lambda: metrics.classification_report(y, predicted())
    )
    compare("plot margins", "plot margins m.json d.csv", None, None)
    compare("plot boundary", "plot boundary m.json d.csv --columns 1,2", None, None)

    def save_wide() -> None:
        wide = fit(*datasets.load_svmlight_file("d.svm"), max_iter=1)
        Path("w.txt").write_text(json.dumps(wide.coef_.tolist()))

    compare("read, train, save wide", "train d.svm --max-epochs 1 -o w.json", None, save_wide)
    Path("one.svm").write_text("1 1:1\n")
    compare(
        "load it", "predict w.json one.svm", None, lambda: json.loads(Path("w.txt").read_text())
    )


def main(rows: int, features: int) -> None:
    x = (rng.standard_t(5, (rows, features)) * rng.uniform(0.5, 3, features)).round(4)
    y = np.where(x @ rng.normal(size=features) + 3 * rng.normal(size=rows) > 1, 1, -1)
    y[rng.random(rows) < 0.03] *= -1
    classes = (x @ rng.normal(size=(features, 7))).argmax(axis=1)
    places = (np.repeat(np.arange(rows), 20), rng.integers(0, 5 * rows, 20 * rows))
    thin = sparse.csr_matrix((np.round(rng.uniform(0.1, 1, 20 * rows), 4), places))
    for name, array in {"x": x, "y": y, "classes": classes}.items():
        np.save(name, array)
    pd.DataFrame(x).add_prefix("x").assign(label=y).to_csv("d.csv", index=False)
    subprocess.check_call(["gzip", "-1", "-k", "d.csv"])
    datasets.dump_svmlight_file(thin, y, "d.svm")

    print(f"{'':<22}{'process ms':>12}{'step ms':>12}{'peer ms':>12}{'ratio':>10}")
    compare_training(x, y, classes, thin)
    compare_files(x, y)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    pla = os.path.abspath(sys.argv[1])
    shape = [int(word) for word in sys.argv[2:]] + [100_000, 45][len(sys.argv) - 2 :]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(*shape)
