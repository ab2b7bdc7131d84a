import os

import pytest

from tests.publishing import serving


@pytest.fixture
def server(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with serving(tmp_path / "www") as server:
        yield server


@pytest.fixture
def decks(tmp_path):
    return tmp_path / "home" / "decks"
