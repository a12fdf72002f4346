#!/usr/bin/env python3
"""Hold a saved result against the speed-ups that the project aims at.

usage: pla-bench report RESULT.json --format csv | tests/bench/targets.py

A target is for the speed-up over the fastest peer. The exit status is 1 if one is missed.
"""

import csv
import re
import statistics
import sys
from collections import defaultdict

LEVEL = 0.95  # no slower than a peer, noise aside

# The first pattern that matches a row's name gives its target.
ROWS = {
    "fashion-(scaled|embedded)|standin-shuttle": 3.5,
    "fashion-standardized|standin-satellite": 3,
    "shirts-scaled": 1.7,
    "footwear-embedded": 2.5,
    "standin-letter": 6,
    "standin-spambase": 2,
    "standin-tfidf40": 8,
    "standin-hashed40": 4,
    "standin-tfidf2": 1.2,
    "train/main/separable-200000x8-": 30,
    "train/main/separable-100000x128-": 6,
    "train/main/(separable-20000x1024|noisy10-1000000x16)-": 2,
    "train/main/noisy10-200000x256-": 1,
    "train/(main|pixels)/fashion|train/main/noisy10-offset": 3,
    "train/main/sparse": 1.5,
    "train/defaults": 1 / 1.5,
    "train/threads/fashion": 1.7,
    "train/pocket": 5,
    "rows-b?f16/memory": 1.8,
    "rows-i8/memory": 3.5,
    "dot-f16/embedding": 1 / 1.3,
    "dot-bf16/embedding": 1,
    "dot-i8/embedding": 1 / 0.6,  # and 1 / 0.3 on a CPU with VNNI
    "": LEVEL,
}

# For the geometric mean of a group.
GROUPS = {
    "dot-f../short|rows-f../narrow": 2,
    "axpy-f../short|/misaligned": 1.5,
    "rows-f../wide|predict/batch": 1,
    "train/real": 3,
    "train/main": 4,
}


def target_for(name: str, targets: dict[str, float]) -> float | None:
    return next((t for pattern, t in targets.items() if re.search(pattern, name)), None)


def main() -> int:
    results: list[tuple[str, float, float | None]] = []
    groups: dict[str, list[float]] = defaultdict(list)
    for row in csv.DictReader(sys.stdin):
        name = row["row"]
        kind, group, _, backend = name.split("/")
        # Scalar code is there to be compared with, and a user's file has no target.
        if row["speedup"] and backend != "scalar" and group != "file":
            results.append((name, float(row["speedup"]), target_for(name, ROWS)))
            groups[f"{kind}/{group}/*/{backend}"].append(float(row["speedup"]))
    for name, speedups in groups.items():
        prefix = name.split("*")[0]
        if any(len(s) > len(speedups) for n, s in groups.items() if n.startswith(prefix)):
            continue  # this backend ran only a part of the group
        mean = statistics.geometric_mean(speedups)
        results.append((f"{name} ({len(speedups)} rows)", mean, target_for(name, GROUPS)))

    missed = 0
    for name, speedup, target in results:
        if target:
            missed += speedup < target
            verdict = "MISSED" if speedup < target else "met"
            print(f"{name:64} {speedup:6.2f}x  target {target:5.2f}x  {verdict}")
    return int(missed > 0 or not results)


if __name__ == "__main__":
    sys.exit(main())
