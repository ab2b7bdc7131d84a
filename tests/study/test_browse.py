import unicodedata

import pytest

from initquiz.language import set_language
from initquiz.study.decks.browse import Browser, catch_up, filter_of
from tests.decks import numbered

DECK = """
## 기울기가 폭주하면?
<!-- id: ko -->
> 발산한다
## 勾配消失とは何ですか？
<!-- id: ja; tags: deep::rnn -->
> ｿﾞｰﾝ
## Who made C++?
<!-- id: cpp -->
> Bjarne Stroustrup, at a café
## Who made C?
<!-- id: c -->
> Dennis Ritchie
"""


def found(learner, query, **filters):
    shelf = learner.shelf()
    catch_up(learner.library)
    cards = Browser(learner.library, shelf).listing(filter_of(query, **filters))
    return [listed.card.id for listed in cards]


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("폭주", ["ko"]),
        (unicodedata.normalize("NFD", "기울기"), ["ko"]),
        ("消失", ["ja"]),
        ("失消", []),
        ("ゾーン", ["ja"]),
        ("WHO strou", ["cpp"]),
        ("cafe", ["cpp"]),
        ("c++", ["cpp"]),
        ('"made c" ritchie', ["c"]),
        ("tag:deep", ["ja"]),
        ("？", ["ja"]),
        ('" OR * NEAR( %', []),
    ],
)
def test_a_search_finds_words_in_any_script(learner, query, ids):
    learner.write_deck(DECK)
    assert found(learner, query) == ids


def test_a_search_sees_the_deck_as_it_is_now(learner):
    learner.write_deck(DECK)
    assert found(learner, "dennis") == ["c"]
    learner.write_deck(DECK.replace("Dennis", "D. M."))
    assert found(learner, "dennis") == []
    assert found(learner, "ritchie") == ["c"]


def test_a_search_finds_the_translation_that_is_shown(learner):
    learner.write_deck("## C 언어를 만든 사람은?\n<!-- id: c -->\n> 데니스 리치\n", "deck.ko.md")
    learner.write_deck(DECK)
    set_language("ko")
    assert found(learner, "리치") == ["c"]


def test_filters_suspending_and_resetting(learner):
    learner.write_deck(numbered(3))
    learner.study()
    browser = Browser(learner.library, learner.shelf())
    first, second, _ = browser.listing(filter_of(""))
    browser.toggle_suspension(first)
    reset = browser.reset(second)

    states = {state: found(learner, "", state=state) for state in ("suspended", "new", "review")}
    assert states == {"suspended": ["q0"], "new": ["q1"], "review": ["q2"]}
    browser.undo(reset)
    assert learner.memories()["q1"] == second.memory
