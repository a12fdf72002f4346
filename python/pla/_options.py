"""The estimators' parameters: what each may be, and what it means to the library."""

import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from joblib import effective_n_jobs  # type: ignore
from sklearn.utils import check_random_state  # type: ignore

from ._rows import Array

# Each in the order of its enum in <pla/pla.h>.
KEEP = ("auto", "last", "pocket", "average")
MULTICLASS = ("ovr", "joint")
PENALTY = (None, "l2", "l1", "elasticnet")
STOP = ("separated", "max-updates", "max-epochs", "stalled")
TUNED = ("standardize", "multiclass", "keep", "margin", "max_iter")
SHUFFLE, CYCLIC = range(2)

NEVER = 2**63  # epochs

Rule: TypeAlias = tuple[str, Callable[[Any], Any]]


class Options(NamedTuple):
    """The fields of pla_options, in the order in which native/training.c reads them."""

    eta: float
    max_epochs: int
    seed: int
    margin: float
    order: int
    keep: int
    no_bias: bool
    standardize: bool
    threads: int
    multiclass: int
    penalty: int
    alpha: float
    l1_ratio: float
    patience: int
    tolerance: float
    early_stopping: float
    class_weights: Array | None


def _number(wanted: str, holds: Callable[[Any], Any]) -> Rule:
    return f"a number {wanted}", lambda v: isinstance(v, (float, int, Real)) and holds(v)


def _integer(wanted: str, holds: Callable[[Any], Any]) -> Rule:
    return f"an integer {wanted}", lambda v: isinstance(v, (int, Integral)) and holds(v)


def _one_of(*choices: str | None) -> Rule:
    return f"one of {choices}", lambda v: (v is None or isinstance(v, str)) and v in choices


def _either(first: Rule, second: Rule) -> Rule:
    return f"{first[0]} or {second[0]}", lambda v: first[1](v) or second[1](v)


NONE: Rule = "None", lambda v: v is None
FLAG: Rule = "True or False", lambda v: isinstance(v, (bool, np.bool_))
COUNT = _integer("from 1", lambda v: v >= 1)
AMOUNT = _number("from 0", lambda v: 0 <= v < math.inf)
FRACTION = _number("between 0 and 1", lambda v: 0 < v < 1)

RULES: dict[str, Rule] = {
    "penalty": _one_of(*PENALTY),
    "alpha": AMOUNT,
    "l1_ratio": _number("from 0 to 1", lambda v: 0 <= v <= 1),
    "fit_intercept": FLAG,
    "max_iter": COUNT,
    "tol": _either(AMOUNT, NONE),
    "shuffle": FLAG,
    "verbose": _either(_integer("from 0", lambda v: v >= 0), FLAG),
    "eta0": _number("above 0", lambda v: 0 < v < math.inf),
    "n_jobs": _either(NONE, _integer("other than 0", lambda v: v != 0)),
    "random_state": _either(
        _integer("from 0 to 2**64 - 1", lambda v: 0 <= v < 2**64),
        ("a RandomState or None", lambda v: v is None or isinstance(v, np.random.RandomState)),
    ),
    "early_stopping": FLAG,
    "validation_fraction": FRACTION,
    "n_iter_no_change": COUNT,
    "class_weight": _either(_one_of(None, "balanced"), ("a dict", lambda v: isinstance(v, dict))),
    "warm_start": FLAG,
    "keep": _one_of(None, *KEEP),
    "margin": AMOUNT,
    "multiclass": _one_of(*MULTICLASS),
    "standardize": FLAG,
    "cv": _either(NONE, _either(_integer("from 2", lambda v: 2 <= v < NEVER), FRACTION)),
}


def check_parameters(parameters: Mapping[str, Any]) -> None:
    for name, (wanted, holds) in RULES.items():
        if name in parameters and not holds(parameters[name]):
            raise ValueError(f"The {name!r} parameter must be {wanted}. Got {parameters[name]!r}.")


def threads(n_jobs: int | None) -> int:
    return 1 if n_jobs is None else int(effective_n_jobs(n_jobs))


def seed(random_state: int | np.random.RandomState | None) -> int:
    """An integer is the seed itself, as the command's --seed is."""
    if isinstance(random_state, (int, Integral)):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


def library_options(p: Mapping[str, Any], class_weights: Array | None) -> Options:
    """From the checked parameters of a Perceptron."""
    stalls = p["tol"] is not None
    patience = p["n_iter_no_change"] if stalls else NEVER if p["early_stopping"] else 0
    return Options(
        eta=p["eta0"],
        max_epochs=min(int(p["max_iter"]), NEVER),
        seed=seed(p["random_state"]),
        margin=p["margin"],
        order=SHUFFLE if p["shuffle"] else CYCLIC,
        keep=KEEP.index(p["keep"] or ("auto" if stalls else "last")),
        no_bias=not p["fit_intercept"],
        standardize=p["standardize"],
        threads=threads(p["n_jobs"]),
        multiclass=MULTICLASS.index(p["multiclass"]),
        penalty=PENALTY.index(p["penalty"]),
        alpha=p["alpha"],
        l1_ratio=p["l1_ratio"],
        patience=min(int(patience), NEVER),
        tolerance=p["tol"] or 0,
        early_stopping=p["validation_fraction"] if p["early_stopping"] else 0,
        class_weights=class_weights,
    )
