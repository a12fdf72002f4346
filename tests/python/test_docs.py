"""The manual's examples run as they stand."""

import re
from pathlib import Path

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "python.md"


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("".join(re.findall(r"(?s)```python\n(.*?)```", MANUAL.read_text())), names)
    assert names["model"].score(names["X"], names["y"]) > 0.9
