"""What a small screen is spared."""

from initquiz.study.decks import shelf
from initquiz.web.sites import OwnSite
from tests.author import quiz
from tests.web.servers import Client, serving


def test_the_deck_to_study_comes_first_and_words_get_no_math_keys(learner):
    shelf.add_deck(learner.library, learner.write_deck(quiz("text: perro"), "words.md"))
    with serving(lambda at: OwnSite(learner.library, at, None)) as site:
        phone = Client(site, site.secret)
        assert [h.text for h in phone.page.select(".deck h2")] == ["words", "Weight initialization"]
        phone.press("Study")
        assert phone.page.select("input[name=response]")
        assert not phone.page.select(".symbols")
