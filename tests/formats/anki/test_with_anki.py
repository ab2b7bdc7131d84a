"""Anki's own library makes the packages that we read, and opens those that we write."""

import re
import time
from datetime import datetime, timedelta
from html import unescape
from pathlib import Path
from unicodedata import normalize
from urllib.parse import quote

import pytest

from initquiz.formats.html.markup import plain_text
from initquiz.formats.variants import variants
from initquiz.locations import DATA
from tests.author import only_field
from tests.formats.banks import PROBLEMS
from tests.learner import read, run, run_json
from tests.media import png, wav

anki = pytest.importorskip("anki.collection")

COURSE = DATA.parent / "content" / "weight-init"
EVERY_KIND = r"""
# Words

## Dog? ![A dog](pictures/dog.png)
<!-- tags: pets, two words -->
> perro

## cat
<!-- kind: reversed -->
> gato

## [[$\frac{1}{r^{2}}$]], [[$n!$ | factorial]] and [[`std::vector{}`]], but not $\sqrt[3]{8}$
<!-- kind: cloze -->

## Who?
```quiz
text: Glorot | Xavier
```

# Sums

## Twice @{n}?
<!-- id: twice -->
```quiz
vary n: 10..99
integer: 2*n
trap half: n/2
```
> - half: **Halved.** You divided @{n}.

## Which is even?
<!-- shuffle: no -->
- [ ] three
  - It leaves one over.
- [x] four
"""


@pytest.fixture
def collection(tmp_path):
    (tmp_path / "anki").mkdir()
    collection = anki.Collection(str(tmp_path / "anki" / "collection.anki2"))
    yield collection
    collection.close()


@pytest.fixture
def every_kind(learner):
    picture = learner.folder / "pictures" / "dog.png"
    picture.parent.mkdir()
    picture.write_bytes(png("dog"))
    return learner.write_deck(EVERY_KIND)


def send(deck, collection, tmp_path, variants=2):
    """Export a deck, import it into Anki, and return all the cards there."""
    path = tmp_path / "out.apkg"
    assert run("export", deck, path, "--variants", variants).exit_code == 0
    collection.import_anki_package(anki.ImportAnkiPackageRequest(package_path=str(path)))
    return [collection.get_card(key) for key in collection.find_cards("", order="c.id")]


def fetch(collection, path, legacy=False):
    """Export Anki's whole collection, and import it here."""
    if path.suffix == ".colpkg":
        collection.export_collection_package(str(path), include_media=True, legacy=legacy)
        collection.reopen()
    else:
        options = anki.ExportAnkiPackageOptions(
            with_scheduling=True, with_media=True, legacy=legacy
        )
        collection.export_anki_package(out_path=str(path), options=options, limit=None)
    report = run_json("import", path)
    return report, {card["question"]: card for card in run_json("list", report["deck"])}


def add(collection, front, back="back", deck="Spanish"):
    note = collection.new_note(collection.models.by_name("Basic"))
    note.fields = [front, back]
    collection.add_note(note, collection.decks.id(deck))
    return note.cards()[0].id


def answer(collection, key, *buttons):
    for button in buttons:
        card = collection.get_card(key)
        card.start_timer()
        collection.sched.answerCard(card, button)
        time.sleep(0.003)  # The log's key is the millisecond.


def filtered_deck(collection, search, *, reschedule):
    deck = collection.sched.get_or_create_filtered_deck(0)
    deck.name, deck.config.reschedule = search, reschedule
    del deck.config.search_terms[1:]
    deck.config.search_terms[0].search = search
    collection.sched.add_or_update_filtered_deck(deck)


def due_date(collection, key):
    card = collection.get_card(key)
    due, shift = card.odue or card.due, timedelta(hours=4)
    if card.type == 0:
        return None
    if due > 10**9:
        return (datetime.fromtimestamp(due).astimezone() - shift).date().isoformat()
    today = datetime.fromtimestamp(collection.sched.day_cutoff).astimezone().date() - timedelta(1)
    return (today + timedelta(due - collection.sched.today)).isoformat()


def words(html):
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]*>", " ", html, flags=re.DOTALL).split())


@pytest.mark.parametrize("name", ["a.apkg", "a.colpkg"])
@pytest.mark.parametrize("legacy", [False, True])
def test_history_arrives_with_the_same_counts_and_due_dates(collection, tmp_path, name, legacy):
    counts = {"new": 0, "learning": 1, "lapsed": 2, "reset": 1, "relearned": 2, "moved": 1}
    counts |= {"early": 2, "crammed": 1, "waiting": 1, "suspended": 1}
    keys = {front: add(collection, front) for front in counts}
    answer(collection, keys["learning"], 1)
    for front in list(counts)[2:]:
        answer(collection, keys[front], 4)
    answer(collection, keys["lapsed"], 1)
    collection.sched.schedule_cards_as_new([keys["reset"], keys["relearned"]])
    time.sleep(0.01)
    answer(collection, keys["relearned"], 4)
    collection.sched.set_due_date([keys["moved"]], "40")
    collection.sched.suspend_cards([keys["suspended"]])
    filtered_deck(collection, "early or waiting", reschedule=True)
    filtered_deck(collection, "crammed", reschedule=False)
    answer(collection, keys["early"], 3)
    answer(collection, keys["crammed"], 3)

    report, cards = fetch(collection, tmp_path / name, legacy)

    assert report["reviews"] == sum(counts.values())
    assert {front: (card["reviews"], card["due"]) for front, card in cards.items()} == {
        front: (counts[front], due_date(collection, key)) for front, key in keys.items()
    }
    assert [front for front in cards if cards[front]["state"] == "suspended"] == ["suspended"]


@pytest.mark.parametrize(
    "log",  # Days, button, interval, factor and type.
    [
        [(0, 0, 30, 2500, 4), (30, 3, 82, 2500, 1)],
        [(0, 4, 82, 1300, 1)],
        [(0, 2, 82, 600, 1)],
        [(0, 3, 30, 2500, 1), (30, 3, 82, 2500, 1), (90, 1, -600, 2300, 1)],
        [(0, 1, -600, 2300, 1), (1, 3, 7, 2300, 2)],
        [(0, 3, 9, 0, 3), (1, 3, 30, 2500, 3)],
        [(0, 3, 1, 2500, 0), (1, 0, 0, 0, 4), (2, 0, 20, 2500, 4), (22, 3, 50, 2500, 1)],
        [(0, 1, -600, 2500, 2), (1, 3, 1, 2500, 0)],
    ],
)
def test_a_log_that_starts_late_gives_the_strength_that_anki_finds(
    learner, collection, tmp_path, log
):
    key = add(collection, "one")
    collection.db.execute("UPDATE cards SET type = 2, queue = 2, ivl = 3")
    for days, *row in log:
        at_ms = key + (days - 100) * 86_400_000
        collection.db.execute("INSERT INTO revlog VALUES (?,?,0,?,?,0,?,0,?)", at_ms, key, *row)
    state = collection.compute_memory_state(key)

    report, _ = fetch(collection, tmp_path / "a.apkg")

    learner.deck = tmp_path / report["path"]
    assert learner.memory().strength == pytest.approx((state.stability, state.difficulty), 1e-3)


def test_a_newer_export_adds_only_what_is_new(collection, tmp_path):
    one, two = add(collection, "one"), add(collection, "two")
    answer(collection, one, 4)
    answer(collection, two, 4)
    collection.sched.suspend_cards([one])
    _, before = fetch(collection, tmp_path / "a.apkg")
    collection.sched.unsuspend_cards([one])
    answer(collection, one, 4)
    collection.sched.suspend_cards([two])

    _, cards = fetch(collection, tmp_path / "a.apkg")

    assert before["one"]["state"] == "suspended"
    assert [(c["reviews"], c["state"], c["due"]) for c in cards.values()] == [
        (2, "review", due_date(collection, one)),
        (1, "suspended", due_date(collection, two)),
    ]


def test_the_current_generation_gives_its_notes_topics_and_media(collection, tmp_path):
    collection.media.write_data("dog.png", png("dog"))
    add(collection, "perro", '<img src="dog.png">', "Spanish::Nouns")
    add(collection, "ir", "go", "Spanish::Verbs::Irregular")

    report, _ = fetch(collection, tmp_path / "a.apkg")

    cards, _ = read(tmp_path / report["path"])
    assert {card.note.question: card.note.topic for card in cards} == {
        "perro": "Nouns",
        "ir": "Verbs / Irregular",
    }
    assert (tmp_path / report["path"] / "media" / "dog.png").read_bytes() == png("dog")


@pytest.mark.parametrize("filters", ["type", "type:nc", "type:kana"])
def test_a_typed_answer_is_right_where_anki_says_so(collection, tmp_path, filters):
    responses = {
        "café": ["café", "cafe", "caff"],
        "<b>élève</b>[sound:a.mp3]": ["élève", "eleve", "éleve", "élve"],
        'H<sub>2</sub>O<img src="a.png">': ["H2O", "HO"],
        "שִׁנּוּן": ["שנון", "שנו"],
        "smør": ["smør", "smor"],
        "한글": ["한글", "하그"],
        "茶[ちゃ]": ["茶[ちゃ]", "ちゃ"],
    }
    basic = collection.models.by_name("Basic")
    basic["tmpls"][0]["qfmt"] += f"{{{{{filters}:Back}}}}"
    collection.models.update_dict(basic)
    for number, back in enumerate(responses):
        add(collection, str(number), back)

    report, _ = fetch(collection, tmp_path / "a.apkg")

    cards, _ = read(tmp_path / report["path"])
    for card, (back, typed) in zip(cards, responses.items(), strict=True):
        for text in typed:
            is_right = "typearrow" not in collection.compare_answer(back, text, "nc" not in filters)
            assert only_field(card, 0).shape.grade(text, exam=False).right == is_right, text


@pytest.mark.parametrize("legacy", [False, True])
def test_latex_is_read_with_the_macros_of_its_note_type(collection, tmp_path, legacy):
    cloze = collection.models.by_name("Cloze")
    cloze["latexPre"] += r"\newcommand{\R}{\mathbb{R}}"
    cloze["tmpls"][0]["qfmt"] = "[latex]{{cloze:Text}}[/latex]"
    collection.models.update_dict(cloze)
    note = collection.new_note(cloze)
    note.fields = [r"% week 2<br>The \emph{reals} are {{c1::$\R$}}.", "[latex]A field.[/latex]"]
    collection.add_note(note, 1)

    report, _ = fetch(collection, tmp_path / "a.apkg", legacy)

    (card,), _ = read(tmp_path / report["path"])
    assert card.note.question == r"The *reals* are [[1: $\mathbb{R}$]]."
    assert card.note.quote == "A field."


def test_every_kind_works_in_anki(every_kind, collection, tmp_path):
    cards = send(every_kind, collection, tmp_path)

    dog, cat, gato, first, second, third, who, twice, again, even = cards
    assert [words(card.question()) for card in (cat, gato)] == ["cat", "gato"]
    assert words(first.question()).startswith(r"[...] , \(n!\) and std:&#58;vector{&#125; ,")
    assert words(second.question()).startswith(r"\(\frac{1}{r^{2} }\) , [factorial] and")
    assert words(third.question()).endswith(r"[...] , but not \(\sqrt[3]{8}\)")
    assert (who.note()["Typed"], "[[type:Typed]]" in who.question()) == ("Glorot", True)
    assert twice.question() != again.question()
    assert f"Halved. You divided {int(twice.note()['Typed']) // 2}." in words(twice.answer())
    assert words(even.question()) == "Which is even? three four"
    assert words(even.answer()).endswith("four four ✗ 1: It leaves one over.")
    assert dog.note().tags == ["pets", "two_words"]
    assert collection.decks.name(even.did) == "deck::Sums"
    (name,) = collection.media.files_in_str(dog.note().mid, dog.note()["Front"])
    assert collection.media.have(name)


def test_our_own_export_comes_back_as_it_went(every_kind, tmp_path):
    run("export", every_kind, tmp_path / "out.apkg", "--variants", 1)

    cards, problems = read(tmp_path / run_json("import", tmp_path / "out.apkg")["path"])

    notes = {card.note.kind: card.note for card in cards}
    assert (len(cards), problems) == (9, [])
    assert [gap.answer for gap in notes["cloze"].gaps] == [
        r"$\frac{1}{r^{2} }$",
        "$n!$",
        "`std::vector{}`",
    ]
    assert (notes["reversed"].question, notes["reversed"].quote) == ("cat", "gato")
    assert (notes["text"].topic, notes["number"].topic) == ("Words", "Sums")


def test_notes_from_anki_go_back_beside_their_originals_and_the_export_says_so(
    collection, tmp_path
):
    add(collection, "one")
    report, _ = fetch(collection, tmp_path / "a.apkg")
    (tmp_path / report["path"] / "mine.md").write_text("## two\n<!-- id: two -->\n> back\n")

    result = run("export", report["deck"], tmp_path / "b.apkg")

    assert "1 note came from Anki" in result.output
    cards = send(report["deck"], collection, tmp_path)
    assert sorted(card.note()["Front"] for card in cards) == ["one", "one", "two"]


def test_exporting_again_corrects_a_note_and_keeps_its_schedule(
    learner, collection, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch:
        earlier = time.time() - 60  # Anki takes only a note that is newer by a second or more.
        patch.setattr(time, "time", lambda: earlier)
        (card,) = send(learner.write_deck("## Dog?\n> gato\n"), collection, tmp_path)
    answer(collection, card.id, 4)
    due = due_date(collection, card.id)

    (card,) = send(learner.write_deck("## Dog?\n> perro\n"), collection, tmp_path)

    assert (card.note()["Back"], card.reps, due_date(collection, card.id)) == ("perro", 1, due)


def test_an_image_outside_the_deck_stays_at_home(learner, collection, tmp_path):
    (tmp_path / "private.png").write_bytes(png("private"))
    deck = learner.write_deck("## ![Hidden](../private.png)\n> a\n", "inner/deck.md")

    (card,) = send(deck, collection, tmp_path)

    assert words(card.question()) == "[Image: Hidden]"


@pytest.mark.parametrize("folder", ["media", "other"])
def test_media_of_any_name_arrives_in_anki(learner, collection, tmp_path, folder):
    stems = ["plain", "my figure", "그림", normalize("NFD", "한글 é"), "50%", "a%20b", "a&amp;b"]
    stems += ["#1", "it's", '"a"', "그" * 80, "con", "a[1]^?", "a:b", "a\xa0b", "🫠", "Dot", "dot"]
    files = {f"{stem}.png": png(stem) for stem in stems}
    files |= {f"{stem}.wav": wav(stem) for stem in stems}
    (tmp_path / folder).mkdir()
    for name, content in files.items():
        (tmp_path / folder / name).write_bytes(content)
    links = [f"{'!' * name.endswith('png')}[♪]({folder}/{quote(name)})" for name in files]
    deck = learner.write_deck("".join(f"## {link}\n> a\n\n" for link in links))

    cards = send(deck, collection, tmp_path)

    notes = [card.note() for card in cards]
    names = [name for n in notes for name in collection.media.files_in_str(n.mid, n["Front"])]
    assert [Path(collection.media.dir(), name).read_bytes() for name in names] == [*files.values()]
    check = collection.media.check()
    assert (list(check.missing), list(check.unused)) == ([], [])


def test_a_sound_keeps_its_words_and_text_is_never_a_tag(learner, collection, tmp_path):
    (tmp_path / "a.wav").write_bytes(wav())
    deck = learner.write_deck('## [Hola](a.wav "Title")\n> `[sound:b.mp3] [latex]x[/latex]`\n')

    (card,) = send(deck, collection, tmp_path)

    assert words(card.question()) == "Hola [anki:play:q:0]"
    assert unescape(words(card.answer())).endswith("[sound:b.mp3] [latex]x[/latex]")


def test_the_whole_course_arrives_in_anki_with_its_math(collection, tmp_path):
    ours, _ = read(COURSE)

    cards = send(COURSE, collection, tmp_path, variants=1)

    assert len(cards) == len(ours)
    assert collection.note_count() == len({our.note.place for our in ours})
    assert not collection.get_empty_cards().notes
    assert not collection.media.check().missing
    for card, our in zip(cards, ours, strict=True):
        front, back = card.question(), card.answer()
        assert not re.search(r"@\{|\{\{c\d|\$", words(back)), our.id
        assert words(front) != words(back), our.id
        for side in (front, back):
            assert side.count(r"\(") == side.count(r"\)"), our.id
        if "$" in our.note.question:
            assert r"\(" in back or r"\[" in back, our.id


def test_a_problem_is_one_card_for_each_variant_with_all_its_parts(learner, collection, tmp_path):
    deck = learner.write_deck(PROBLEMS)
    there = send(deck, collection, tmp_path)
    conv, _ = read(deck)[0]

    assert len(there) == 4
    for card, question in zip(there[:2], variants(conv, 2), strict=True):
        front, back = plain_text(card.question()), plain_text(card.answer())
        assert question.stem.replace("`", "") in front
        for field in question.fields:
            assert field.labelled(field.prompt) in front
            assert field.labelled(field.shape.answer) in back
            assert field.labelled(field.shape.answer) not in front
        assert "PyTorch puts the output channels first." in back


def test_steps_are_a_hint_and_are_worked_out_on_the_back(learner, collection, tmp_path):
    deck = learner.write_deck(PROBLEMS)
    there = send(deck, collection, tmp_path)
    _, bound = read(deck)[0]

    for card, question in zip(there[2:], variants(bound, 2), strict=True):
        note, variance = card.note(), question.steps[0].shape.answer
        assert "variance" not in note["Front"]
        assert re.findall(r"\(\w\) What", note["Hint"]) == ["(a) What", "(b) What"]
        assert variance not in card.question()
        assert note["Typed"] == question.answer
        worked = (variance, r"\frac{{B}^{2}}{3}", r"\sqrt{3V}")
        assert sorted(worked, key=card.answer().index) == list(worked)
