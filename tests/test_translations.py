import re
from string import Formatter

import pytest

from initquiz.cards.making import cards_of
from initquiz.cards.placeholders import all_texts
from initquiz.deck.reader import read_deck
from initquiz.deck.translation import counterpart, overlay_of, translate_deck, translate_topics
from initquiz.language import set_language, system_language
from initquiz.locations import BUILT_IN_DECK
from initquiz.study import experiments
from tests.author import only_field
from tests.learner import run
from tests.strings import catalogue, interface_strings

SCRIPTS = {"ko": re.compile("[가-힣]"), "ja": re.compile("[ぁ-ヿ一-鿿]")}

in_each_language = pytest.mark.parametrize("language", SCRIPTS)


@pytest.fixture(scope="module")
def course():
    return read_deck(BUILT_IN_DECK)


@pytest.fixture(scope="module")
def strings():
    return interface_strings()


def fields(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


def has_english_prose(markdown):
    return re.search(r"\b[a-z]{2,} [a-z]{2,}\b", re.sub(r"(?s)`+.*?`+|\$+.*?\$+", "", markdown))


@in_each_language
def test_every_interface_string_is_translated_and_none_is_left_over(language, strings):
    assert catalogue(language).keys() == strings.keys()


@in_each_language
def test_a_translation_has_the_fields_of_its_source(language):
    assert [a for a, b in catalogue(language).items() if not b or fields(a) != fields(b)] == []


@in_each_language
def test_every_part_of_every_note_is_translated(language, course):
    for note in course.notes:
        other = counterpart(overlay_of(course.deck, note.place.file, language), note, [])
        assert other, note.id
        for source, translated in zip(all_texts(note), all_texts(other), strict=True):
            is_trap_name = re.fullmatch(r"[a-z0-9-]+", source)
            assert is_trap_name or bool(source) == bool(translated), note.id
            assert not has_english_prose(source) or SCRIPTS[language].search(translated), note.id


@in_each_language
def test_every_lesson_and_trap_is_translated(language, course):
    deck = translate_deck(course.deck, ["deck.md"], language)
    lessons = [
        t
        for topic in course.topics
        if topic.lesson
        for t in translate_topics(deck, [topic], language)
    ]
    texts = [deck.title, *(t.lesson for t in lessons)]
    texts += [text for trap in deck.traps.values() for text in (trap.title, trap.feedback)]
    assert [text for text in texts if not SCRIPTS[language].search(text)] == []


@pytest.mark.parametrize(
    ("locale", "language"),
    [("ko_KR.UTF-8", "ko"), ("ja_JP.eucJP", "ja"), ("de_DE", "en"), ("C", "en")],
)
def test_the_language_follows_the_locale(monkeypatch, locale, language):
    monkeypatch.delenv("LANGUAGE")
    monkeypatch.setenv("LC_ALL", locale)
    assert system_language() == language


def test_the_option_outranks_the_setting_and_progress_is_shared():
    run("settings", "language", "ko")
    assert SCRIPTS["ko"].search(run("study", input=":giveup\n").stdout)
    assert "learning" in run("list", "--lang", "en").stdout


@in_each_language
def test_every_chart_is_labelled_in_the_language(language, course):
    set_language(language)
    charted = [card for card in cards_of(course) if card.logic.demo and card.logic.samples]
    plain_charts = [card for card in charted if card.logic.demo.node.function in ("hist", "line")]
    for card in plain_charts:
        chart = experiments.demo_chart(only_field(card, 0))
        assert all(SCRIPTS[language].search(t) for t in (chart.title, chart.x_label) if t), card.id
    assert plain_charts
