"""The forms that rows, labels and parameters may take, and the errors for the rest."""

import datetime
import tracemalloc

import numpy as np
import pandas as pd
import pla
import pytest
from conftest import assert_same_model, make_samples
from scipy import sparse

X, Y = make_samples(3)
WHOLE = np.abs(np.round(X * 9))


def with_long_indices(x):
    x = sparse.csr_matrix(x)
    x.indices, x.indptr = x.indices.astype(np.int64), x.indptr.astype(np.int64)
    return x


def with_repeated_entries(x):
    rows, width = x.shape
    columns = np.tile(np.arange(width)[::-1], 2 * rows)
    halves = np.tile(x[:, ::-1] / 2, 2).ravel()
    return sparse.csr_matrix((halves, columns, np.arange(rows + 1) * 2 * width), x.shape)


def with_shuffled_columns(x):
    order = np.random.default_rng(0).permutation(x.shape[1])
    x = sparse.csr_matrix(x[:, order])
    return sparse.csr_matrix((x.data, order[x.indices], x.indptr), x.shape)


def as_csr_of_any_type(x):
    compressed = sparse.csr_matrix(x.astype(float))
    compressed.data = compressed.data.astype(x.dtype)
    return compressed


def unaligned(x):
    return np.frombuffer(b"\0" + x.tobytes(), offset=1).reshape(x.shape)


FORMS = {
    **{t: lambda x, t=t: x.astype(t) for t in "f2 f4 >f8 >f4 g u1 i1 i2 i4 i8 u8 O".split()},
    "list": np.ndarray.tolist,
    "Fortran": np.asfortranarray,
    "slice": lambda x: np.hstack([x, x])[:, : x.shape[1]],
    "every other column": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    "reversed": lambda x: x[::-1].copy()[::-1],
    "unaligned": unaligned,
    "frame": pd.DataFrame,
    "mixed frame": lambda x: pd.DataFrame(x).astype({0: int, 1: "f4"}),
    "nullable frame": lambda x: pd.DataFrame(x).astype("Int64"),
    "sparse frame": lambda x: pd.DataFrame(x).astype(pd.SparseDtype(float, 0)),
    **{k: getattr(sparse, k) for k in "csr_matrix csr_array csc_matrix coo_array".split()},
    "lil": sparse.lil_matrix,
    "dok": sparse.dok_matrix,
    "sparse counts": lambda x: sparse.csr_matrix(x.astype(int)),
    "long indices": with_long_indices,
    "repeated entries": with_repeated_entries,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_rows_gives_one_model(form):
    x = FORMS[form](WHOLE)
    plain, other = pla.Perceptron().fit(WHOLE, Y), pla.Perceptron().fit(x, Y)
    assert_same_model(plain, other)
    assert np.array_equal(plain.predict(WHOLE), other.predict(x))
    assert np.array_equal(plain.decision_function(WHOLE), other.decision_function(x))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_truth_values_are_numbers(form):
    assert_same_model(pla.Perceptron().fit(form(X > 0), Y), pla.Perceptron().fit((X > 0) * 1.0, Y))


@pytest.mark.parametrize("dtype", ["f8", "f4", "u1"])
@pytest.mark.parametrize("width", [3, 40, 2500])
@pytest.mark.parametrize("indices", [lambda x: x, with_long_indices])
def test_columns_may_come_in_any_order(dtype, width, indices):
    x, y = make_samples(3, 60, width)
    x = np.abs(x * 30).astype(dtype)
    plain = pla.PerceptronCV(standardize=False).fit(x, y)
    untidy = indices(with_shuffled_columns(x))
    assert not untidy.has_sorted_indices
    assert np.array_equal(plain.decision_function(x), plain.decision_function(untidy))
    assert_same_model(plain, pla.PerceptronCV(standardize=False).fit(untidy, y))


@pytest.mark.parametrize("first", [0.1, 1e16, np.nan, 1e308])
def test_two_classes_do_not_depend_on_the_order_of_columns(first):
    model = pla.Perceptron().fit([[0, 0, 0], [1, 1, 1]], [0, 1])
    model.coef_, model.intercept_ = np.array([[2.0, 1.0, 2.0]]), np.zeros(1)
    rows = np.array([[1, -3, 0.5], [1, 1, 1], [0, 0, 0], [first, 1, -first]])
    untidy = sparse.csr_matrix((rows[:, [0, 2, 1]].ravel(), [0, 2, 1] * 4, range(0, 13, 3)))
    for count in (2, 3, 4):
        if count == 4 and not first < 1e308:
            with pytest.raises(ValueError, match="row 4"):
                model.predict(untidy)
        else:
            assert np.array_equal(model.predict(untidy[1:count]), model.predict(rows[1:count]))


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", "u1", "i8"])
@pytest.mark.parametrize("classes", [2, 5, 30])
def test_fortran_order_gives_the_same_scores(dtype, classes):
    x, y = make_samples(classes, 2100, 37)
    x = np.abs(x * 30).astype(dtype)
    model = pla.Perceptron(tol=None, max_iter=2, eta0=0.1, n_jobs=2).fit(x, y)
    for part in (slice(None), slice(5, 1500), slice(None, None, 2)):
        columns = np.asfortranarray(x)[part]
        assert np.array_equal(model.decision_function(x[part]), model.decision_function(columns))
        assert np.array_equal(model.predict(x[part]), model.predict(columns))


def test_a_bad_value_in_fortran_order_is_named():
    x, y = make_samples(2, 100, 4)
    model, columns = pla.Perceptron().fit(x, y), np.asfortranarray(x)
    columns[70, 2] = np.nan
    with pytest.raises(ValueError, match="row 71, feature 3 is NaN"):
        model.predict(columns)


def test_an_untidy_sparse_matrix_is_left_as_it_was():
    x = with_repeated_entries(WHOLE)
    pla.Perceptron().fit(x, Y)
    assert np.array_equal(x.indices, with_repeated_entries(WHOLE).indices)


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", "u1", "i1", "?"])
@pytest.mark.parametrize("form", [lambda x: x, lambda x: x[:, 1:], as_csr_of_any_type])
def test_mapped_read_only_rows_are_not_copied(dtype, form, tmp_path):
    np.save(tmp_path / "x", np.tile(WHOLE + 1, 300).astype(dtype))
    mapped = np.load(tmp_path / "x.npy", mmap_mode="r")
    x = form(mapped)
    tracemalloc.start()
    pla.Perceptron(max_iter=2, tol=None).fit(x, Y).predict(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < mapped.nbytes / 10


@pytest.mark.parametrize(
    "classes",
    [
        np.array([-128, 0, 127], np.int8),
        np.array([-(2**63), 5, 2**63 - 1]),
        np.array([1, 2**63, 2**64 - 1], np.uint64),
        np.array([-3.0, 0.0, 1e20]),
        np.array(["a", "b", "é"]),
        np.array([b"a", b"b", b"c"]),
        np.array(["a", "b", "c"], object),
        np.array([1, 2, 10**30], object),
        np.array(["2020-01-01", "2021-01-01", "2022-01-01"], "M8[D]"),
        np.array([datetime.date(2020, 1, day) for day in (1, 2, 3)]),
    ],
    ids=lambda classes: str(classes.dtype),
)
def test_labels_of_any_type(classes):
    plain, other = pla.Perceptron().fit(X, Y), pla.Perceptron().fit(X, classes[Y])
    assert other.classes_.dtype == classes.dtype
    assert np.array_equal(other.predict(X), classes[plain.predict(X)])
    for rows in slice(1), slice(None):
        plain.partial_fit(X[rows], Y[rows])
        other.partial_fit(X[rows], classes[Y[rows]], classes)
    assert_same_model(plain, other)


@pytest.mark.parametrize("dtype", ["category", "string"])
def test_labels_in_a_series(dtype):
    y = pd.Series(np.array(["a", "b", "c"])[Y], dtype=dtype)
    assert pla.Perceptron().fit(X, y).score(X, y) == pla.Perceptron().fit(X, Y).score(X, Y)


def changed(array, place, value, dtype=None):
    array = array.astype(dtype or array.dtype)
    array[place] = value
    return array


def with_bad_column():
    x = sparse.csr_matrix(X)
    x.indices[-1] = 99
    return x


@pytest.mark.parametrize(
    "given, message",
    [
        ({"X": changed(X, (4, 2), np.nan)}, "row 5, feature 3 is NaN"),
        ({"X": sparse.csr_matrix(changed(X, (4, 2), np.inf))}, "row 5, feature 3 is infinite"),
        ({"X": X * 1e300}, "overflows"),
        ({"X": X[:, 0]}, "Expected 2D array"),
        ({"X": changed(X, (0, 0), "word", object)}, "could not convert"),
        ({"X": with_bad_column()}, "there are only 12"),
        ({"y": Y[1:]}, "inconsistent numbers"),
        ({"y": Y / 7}, "continuous"),
        ({"y": Y * 0}, "1 class"),
        ({"y": changed(Y, 0, np.nan, float)}, "NaN"),
        ({"y": changed(Y, 0, None, object)}, "missing"),
        ({"y": changed(Y, 0, pd.NA, object)}, "missing"),
        ({"y": changed(Y, 0, "a", object)}, "mixed"),
        ({"sample_weight": -np.ones(len(Y))}, "weight"),
        ({"sample_weight": np.ones(3)}, "sample_weight.shape"),
        ({"coef_init": np.ones((3, 5))}, "starting coef"),
        ({"intercept_init": [1]}, "starting intercept"),
    ],
)
def test_bad_data_is_named_and_the_model_survives(given, message):
    frame = pd.DataFrame(X).add_prefix("x")
    fitted = pla.Perceptron().fit(frame, Y)
    before = fitted.decision_function(frame)
    with pytest.raises(ValueError, match=message):
        fitted.fit(**{"X": X, "y": Y, **given})
    assert np.array_equal(fitted.decision_function(frame), before)
    assert list(fitted.feature_names_in_) == list(frame)


@pytest.mark.parametrize("kind", [pla.Perceptron, pla.PerceptronCV])
@pytest.mark.parametrize("value", ["word", -1.5, [1], np.nan])
def test_every_parameter_is_checked(kind, value):
    for name in kind().get_params():
        with pytest.raises(ValueError, match=f"'{name}' parameter"):
            kind(**{name: value}).fit(X, Y)


def test_numpy_scalars_are_parameters():
    given = {"max_iter": np.int8(9), "eta0": np.float32(2), "random_state": np.uint64(3)}
    plain = {name: value.item() for name, value in given.items()}
    assert_same_model(*(pla.Perceptron(tol=None, **p).fit(X, Y) for p in (given, plain)))


def test_a_misspelt_class_weight_is_refused():
    with pytest.raises(ValueError, match="not in class_weight"):
        pla.Perceptron(class_weight={"1": 2}).fit(X, Y)


def test_partial_fit_refuses_what_it_cannot_do():
    with pytest.raises(ValueError, match="first call"):
        pla.Perceptron().partial_fit(X, Y)
    with pytest.raises(ValueError, match="label 2"):
        pla.Perceptron().partial_fit(X, Y, [0, 1])
    with pytest.raises(ValueError, match="not the same"):
        pla.Perceptron().fit(X, Y).partial_fit(X, Y, [0, 1, 2, 3])
    for setting in {"standardize": True}, {"keep": "average"}, {"class_weight": "balanced"}:
        with pytest.raises(ValueError, match="not supported for partial_fit"):
            pla.Perceptron(**setting).partial_fit(X, Y, [0, 1, 2])
