"""One learner with two pages open, of which one falls behind."""

import pytest

from tests.exams import DECK
from tests.web.servers import Client, own_site


@pytest.fixture
def windows(learner):
    learner.write_deck(DECK)
    with own_site(learner) as site:
        yield Client(site, site.secret), Client(site, site.secret)


def test_an_answer_to_a_card_that_has_gone_is_not_dropped_in_silence(windows):
    laptop, phone = windows
    laptop.press("Study")
    phone.get("/study")
    answer = laptop.form_with("Check", response="1")
    for _ in range(2):
        assert "not counted" not in laptop.post(*answer).text
    assert "not counted" in phone.press("Check", response="2").text


def test_a_page_left_open_does_not_restart_a_paused_exam(learner, windows):
    laptop, phone = windows
    laptop.get(laptop.page.find("a", href=lambda href: href.endswith("/exam"))["href"])
    phone.get(laptop.press("Start the exam", minutes=10).url)
    address, call = laptop.form_with("Next", go="stay", is_idle=1)
    phone.press("Pause")
    learner.wait(minutes=1)

    assert "Its clock is stopped" in laptop.post(address, call).text
    laptop.press("Resume")
    assert laptop.page.select_one("#clock")["data-seconds"] == "600.0"


def test_a_cards_lab_from_before_a_restart_leads_to_the_lab(windows):
    reply = windows[0].get(f"/lab/{'0f' * 15}?answer=1")
    assert (reply.status_code, "no longer open" in reply.text) == (200, True)
