import unicodedata

import pytest

from initquiz.language import set_language
from initquiz.study.decks.browse import Browser, catch_up, filter_of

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


def test_a_search_finds_the_gaps_of_every_translated_note(learner):
    def deck(word):
        return "".join(f"## {word} [[{n}]]\n<!-- id: n{n}; kind: cloze -->\n" for n in range(250))

    learner.write_deck(deck("숫자"), "deck.ko.md")
    learner.write_deck(deck("Number"))
    set_language("ko")
    assert len(found(learner, "숫자")) == len(best_first(learner, "숫자")) == 250


def best_first(learner, query):
    browser = Browser(learner.library, learner.shelf())
    catch_up(learner.library)
    return [listed.card.id for listed in browser.cards(browser.find(filter_of(query))).values()]


def notes(**sides):
    return "".join(f"## {q}\n<!-- id: {name} -->\n> {a}\n" for name, (q, a) in sides.items())


def test_the_best_match_comes_first_and_a_listing_keeps_deck_order(learner):
    deck = {
        "start-of-answer": ("Credo", "dogma"),
        "long-answer": ("Who barks at the postman?", "The dog does"),
        "short-answer": ("perro", "dog"),
        "start": ("dogma", "Belief"),
        "long": ("What does a dog eat?", "Meat"),
        "short": ("dog", "Der Hund, and in the north also der Köter"),
    }
    learner.write_deck(notes(**deck, other=("cat", "Katze")))
    assert best_first(learner, "dog") == list(reversed(deck))
    assert found(learner, "dog") == list(deck)


def test_words_side_by_side_come_before_words_apart(learner):
    learner.write_deck(notes(apart=("red or wine", "x"), beside=("Who makes a red wine?", "x")))
    assert best_first(learner, "red wine") == ["beside", "apart"]


def test_translations_are_ranked_too(learner):
    learner.write_deck(notes(a=("무엇인가?", "분산"), b=("분산이란?", "퍼짐")), "deck.ko.md")
    learner.write_deck(notes(a=("What?", "Variance"), b=("Variance?", "Spread")))
    set_language("ko")
    assert best_first(learner, "분산") == ["b", "a"]


def test_a_ranking_leaves_out_what_is_gone_or_filtered(learner):
    learner.write_deck(DECK)
    assert best_first(learner, "who") == ["c", "cpp"]
    assert best_first(learner, "who c++") == ["cpp"]
    assert best_first(learner, "who tag:deep") == []
    learner.write_deck(DECK.replace("Who made C?", "C?"))
    assert best_first(learner, "who") == ["cpp"]
