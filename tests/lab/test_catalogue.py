import re
import sys
from pathlib import Path

import pytest

from initquiz.errors import UserError
from initquiz.expr.parser import parse
from initquiz.lab import catalogue
from initquiz.lab.catalogue import experiment_names, find_experiment, load_experiments
from initquiz.lab.sampling import demo

ENTRY_POINTS = """[initquiz.experiments]
decay = decay_plugin:EXPERIMENT
missing = no_such_module:EXPERIMENT
mistyped = decay_plugin:HALF_LIFE
signal = decay_plugin:EXPERIMENT
"""


@pytest.fixture(autouse=True)
def _the_manuals_plugin_is_installed(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "lab.md").read_text(encoding="utf-8")
    code = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    (tmp_path / "decay_plugin.py").write_text(code, encoding="utf-8")
    metadata = tmp_path / "decay_plugin-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: decay-plugin\nVersion: 1.0\n", encoding="utf-8")
    (metadata / "entry_points.txt").write_text(ENTRY_POINTS, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    catalogue._entry_points.cache_clear()
    yield
    catalogue._entry_points.cache_clear()
    sys.modules.pop("decay_plugin", None)


def test_a_plugin_is_listed_without_being_loaded():
    assert "decay" in experiment_names()
    assert "decay_plugin" not in sys.modules


def test_a_card_can_use_a_plugin():
    right, yours = demo([], parse("decay(half_life=answer)"), {"answer": 5}, 1, yours=10).series
    assert (right.y[5], yours.y[10]) == pytest.approx((0.5, 0.5), abs=0.03)


def test_a_plugin_cannot_replace_a_built_in_experiment():
    assert find_experiment("signal").title == "Signal by depth"


def test_a_broken_plugin_is_named_and_spares_the_others():
    loaded, (missing, mistyped) = load_experiments()
    assert (next(iter(loaded)), list(loaded)[-1]) == ("signal", "decay")
    assert "'missing' cannot be loaded from no_such_module" in missing
    assert "no Experiment" in mistyped


def test_an_unknown_experiment_gets_a_suggestion():
    with pytest.raises(UserError, match="Did you mean 'ten-layers'"):
        find_experiment("tenlayers")
