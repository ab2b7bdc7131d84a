import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from initquiz.language import set_language
from tests.learner import Learner

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "fuzz", settings.get_profile("quick"), derandomize=False, deadline=5000, max_examples=500
)
settings.load_profile("quick")


def pytest_xdist_auto_num_workers():
    # Tests of the app often wait for a screen, and one more worker uses that time.
    return os.cpu_count() + 1


@pytest.fixture(autouse=True)
def _own_home_in_english(tmp_path, monkeypatch):
    monkeypatch.setenv("INITQUIZ_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LANGUAGE", "en")
    set_language("en")


@pytest.fixture
def learner(tmp_path):
    learner = Learner(tmp_path)
    with learner.library:
        yield learner


def pytest_configure():
    # As in the app. With Python's own, thousands of collected tests are walked again and again.
    gc.set_threshold(50_000, 50)
