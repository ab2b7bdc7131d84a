import math

import pytest

from initquiz.web import server
from tests.exams import DECK
from tests.web.browsing import chromium
from tests.web.servers import Client, class_site


@pytest.fixture(autouse=True)
def _no_worker_until_a_chart(monkeypatch):
    monkeypatch.setattr(server, "SECONDS_BEFORE_GETTING_READY", math.inf)


@pytest.fixture
def site(learner):
    """A class on the deck of shapes. Its clock is the learner's."""
    learner.write_deck(DECK, "course/deck.md")
    with class_site(learner) as site:
        yield site


@pytest.fixture
def instructor(site):
    return Client(site, site.classroom.instructors_secret)


@pytest.fixture(scope="module")
def browser():
    """For one module alone, since no other event loop can run beside Playwright's."""
    with chromium() as browser:
        yield browser
