"""The package beside the command: the same training, and models that move both ways."""

import json
import os
import subprocess

import numpy as np
import pandas as pd
import pla
import pytest
from conftest import assert_same_model, make_samples
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

X, Y = make_samples(3)
FRAME = pd.DataFrame(X).add_prefix('é "x" ')
NAMES = np.array(["cat", "dog", "émeu"])
SMALL = {
    "format": "pla-model",
    "version": 1,
    "classes": ["a", "b"],
    "weights": [[1, 1]],
    "bias": [-3],
}


@pytest.fixture(autouse=True)
def in_a_folder_with_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.assign(label=NAMES[Y]).to_csv("table.csv", index=False)


def command(line):
    return subprocess.check_output([os.environ["PLA"], *line.split()], encoding="utf-8")


def write(document):
    with open("model.json", "w") as file:
        json.dump(document, file)
    return "model.json"


@pytest.mark.parametrize(
    "options, parameters",
    [
        ("--keep last --seed 5", {"random_state": 5}),
        ("--keep average --margin 3", {"keep": "average", "margin": 3}),
        ("--keep pocket --order cyclic", {"keep": "pocket", "shuffle": False}),
        ("--keep auto --standardize", {"keep": "auto", "standardize": True}),
        ("--keep last --multiclass joint", {"multiclass": "joint"}),
    ],
)
def test_our_parameters_are_the_commands(options, parameters):
    report = json.loads(command(f"train table.csv -o model.json --json --max-epochs 9 {options}"))
    fitted = pla.Perceptron(max_iter=9, tol=None, **parameters).fit(FRAME, NAMES[Y])
    assert_same_model(fitted, pla.load("model.json"))
    assert (fitted.stop_reason_, fitted.n_updates_) == (report["stop"], report["updates"])


@pytest.mark.parametrize("options, parameters", [("", {}), ("--margin 2", {"margin": 2})])
def test_tuning_is_the_commands(options, parameters):
    command(f"train table.csv -o model.json --tune {options}")
    tuned = pla.PerceptronCV(**parameters).fit(X, Y)
    assert_same_model(tuned, pla.load("model.json"))
    assert_same_model(tuned, pla.Perceptron(**tuned.best_params_).fit(X, Y))
    assert parameters.items() <= tuned.best_params_.items()


def test_the_split_changes_the_held_out_score():
    scores = {pla.PerceptronCV(cv=cv).fit(X, Y).best_score_ for cv in (2, 10, 0.3)}
    assert len(scores) == 3 and 0.6 < min(scores) < max(scores) < 1


@pytest.mark.parametrize("path", ["model.json", "model.json.gz"])
def test_a_table_model_moves_both_ways(path):
    command(f"train table.csv -o {path}")
    loaded = pla.load(path)
    assert list(loaded.feature_names_in_) == list(FRAME)
    assert list(loaded.predict(FRAME)) == command(f"predict {path} table.csv").split()

    fitted = pla.Perceptron().fit(FRAME, NAMES[Y])
    fitted.save(path)
    assert_same_model(fitted, pla.load(path))
    FRAME.iloc[:, ::-1].to_csv("reversed.csv", index=False)
    for table in "table.csv", "reversed.csv":
        assert list(fitted.predict(FRAME)) == command(f"predict {path} {table}").split()
    errors = json.loads(command(f"eval {path} table.csv --json"))["errors"]
    assert errors == np.sum(fitted.predict(FRAME) != NAMES[Y])


@pytest.mark.parametrize(
    "classes",
    [[-1, 2, 10], [False, True, True], [2**62, 2**62 + 1, 0], ["10", "9", "8"], [1.0, 2.0, 3.0]],
)
def test_classes_keep_their_meaning(classes):
    y = np.array(classes)[Y]
    fitted = pla.Perceptron().fit(X, y)
    fitted.save("model.json")
    pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv("table.csv", index=False)
    predicted = fitted.predict(X)
    assert command("predict model.json table.csv").split() == list(map(str, predicted))
    assert json.loads(command("eval model.json table.csv --json"))["errors"] == sum(predicted != y)
    assert np.array_equal(pla.load("model.json").predict(X).astype(y.dtype), predicted)


def test_a_wide_model_moves_both_ways():
    x = sparse.csr_matrix(X)
    x = sparse.csr_matrix((x.data.round(3), x.indices * 5000, x.indptr))
    dump_svmlight_file(x, Y, "rows.svm")
    command("train rows.svm -o model.json --max-epochs 5 --keep last")
    fitted = pla.Perceptron(max_iter=5, tol=None).fit(x, Y)
    assert_same_model(fitted, pla.load("model.json"))
    for saved in fitted, pla.load("model.json").sparsify():
        saved.save("again.json")
        assert os.path.getsize("again.json") < 2000
        assert command("predict again.json rows.svm") == command("predict model.json rows.svm")


def test_categories_are_named_features_and_survive_saving():
    table = FRAME.assign(size=np.array(["big", "small"])[(X[:, 0] > 0) * 1])
    table.assign(label=NAMES[Y]).to_csv("table.csv", index=False)
    command("train table.csv -o model.json")
    loaded = pla.load("model.json")
    encoded = pd.get_dummies(table, prefix_sep="=")[loaded.feature_names_in_]
    loaded.partial_fit(encoded, NAMES[Y]).save("again.json")
    assert list(loaded.predict(encoded)) == command("predict again.json table.csv").split()
    loaded.fit(X[:, :2], Y).save("again.json")
    assert pla.load("again.json").n_features_in_ == 2


def test_the_smallest_model_and_extreme_weights():
    assert list(pla.load(write(SMALL)).predict([[1, 1], [2, 2]])) == ["a", "b"]
    weights = [[-0.0, 5e-324, 1.7e308, 2.0**63]]
    pla.load(write({**SMALL, "weights": weights})).save("again.json")
    assert pla.load("again.json").coef_.tobytes() == np.array(weights).tobytes()


@pytest.mark.parametrize(
    "change",
    [
        {"format": "other"},
        {"version": 3},
        {"classes": ["1", "1.0"]},
        {"classes": [0, 1]},
        {"bias": []},
        {"bias": [np.nan]},
        {"weights": [["1", 1]]},
        {"weights": [{"indices": [0]}]},
        {"weights": [{"indices": [1, 0], "values": [1, 1]}]},
        {"weights": [{"indices": [-1], "values": [1]}]},
        {"features": 3},
        {"features": 1e30},
        {"column_names": ["a", "b", "c"]},
    ],
    ids=str,
)
def test_a_broken_model_is_refused(change):
    with pytest.raises(ValueError, match="model.json is not a valid model"):
        pla.load(write({**SMALL, **change}))


@pytest.mark.parametrize("classes", [["1", "1.0"], ["a", "b\0c"]])
def test_classes_that_a_file_cannot_hold_leave_it_alone(classes):
    path = write(SMALL)
    with pytest.raises(ValueError, match="class"):
        pla.Perceptron().fit([[0], [1]], classes).save(path)
    assert pla.load(path).n_features_in_ == 2
