import json
from datetime import date

import pytest

from initquiz.errors import UserError
from initquiz.study.transfer.importing import import_file
from tests.formats.banks import bring_in
from tests.learner import read
from tests.media import PNG

SETTINGS = ".obsidian/plugins/obsidian-spaced-repetition/data.json"
NOTE = """\
#flashcards/optics

What does a convex lens do?
?
It makes rays converge.

Unit of lens power::dioptre
<!--SR:!2027-01-09,7,250-->

focus:::Brennpunkt

Light bends ==towards== the normal in glass.

Prose with `a::b` and $x == y == z$.

ray
??
Strahl
"""


@pytest.fixture
def note(learner):
    return lambda text: bring_in(learner, "note.md", text)


@pytest.fixture
def vault(learner):
    def vault(files, path=""):
        for name, content in files.items():
            file = learner.folder / "vault" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        report = import_file(learner.library, learner.folder / "vault" / path)
        return read(report.path)[0], report

    return vault


def sides(cards):
    notes = {card.note.place: card.note for card in cards}.values()
    return [(note.question, note.quote) for note in notes]


def memories(learner, imported):
    learner.deck = imported.report.path
    found = learner.memories()
    return [found[card.id] for card in imported.cards]


@pytest.mark.parametrize("text", [NOTE, NOTE.replace("\n", "  \r\n"), NOTE.partition("\n\n")[2]])
def test_each_way_to_write_a_card_is_read(note, text):
    imported = note(text)

    assert sides(imported.cards) == [
        ("What does a convex lens do?", "It makes rays converge."),
        ("Unit of lens power", "dioptre"),
        ("focus", "Brennpunkt"),
        ("Light bends [[1: towards]] the normal in glass.", ""),
        ("ray", "Strahl"),
    ]
    assert (len(imported.cards), imported.skipped, imported.losses) == (7, [], [])


def test_a_tag_names_the_topic_of_what_follows_or_of_its_own_card(note):
    cards = note(
        "---\ntags:\n  - flashcards/a\n---\n1::x\n#flashcards/b/c\n2::x\n#flashcards/d 3::x\n4::x"
    ).cards

    assert {card.note.question: card.note.topic for card in cards} == {
        "1": "a",
        "2": "b / c",
        "3": "d",
        "4": "b / c",
    }


def test_a_card_shows_the_headings_that_it_stands_under(note):
    text = "#flashcards\n# Heat\n## Entropy\n- Unit::J/K\n\n## Why?\n?\nSo.\n\n# Work\nUnit::J"

    assert sides(note(text).cards) == [
        ("Heat › Entropy\n\nUnit", "J/K"),
        ("Heat\n\nWhy?", "So."),
        ("Work\n\nUnit", "J"),
    ]


def test_code_lines_and_links_show_as_in_obsidian_and_comments_do_not(note):
    code = "```\na\n\n?\n[[b]]::c\n```"
    text = f"[[Ohm|His]] ==law==? %%hm%%\n?\nOne\nsee [[Volt]] ^ab1\n{code}\n\n<!--\nx::y\n\n-->"

    assert sides(note(text).cards) == [("His <mark>law</mark>?", f"One\\\nsee Volt\n{code}")]


def test_gaps_may_have_numbers_and_hints(note):
    cards = note("Title\n=====\n\n==2;;a|b;;clue== ==1;;$x$== ==2;;c== ==lit==").cards

    assert sides(cards) == [(r"[[2: a\|b | clue]] [[1: $x$]] [[2: c]] <mark>lit</mark>", "")]


def test_each_sibling_keeps_its_schedule_which_is_in_no_card(learner, note):
    fsrs = "fsrs,2027-02-01T09:30:00.000Z,30,41.5,6.2,2,5,0,0,2027-01-02T09:30:00.000Z"
    text = (
        f"a:::b <!--SR:!2000-01-01,1,250!2027-01-09,7,250-->\n\n==2;;c== ==1;;d==\n"
        f"> [!sr|card-metadata]\n> <!--SR:!{fsrs}!2027-01-05,3,250,suspended-->\n"
    )
    note(text)
    imported = note(text)
    new, back, second, first = memories(learner, imported)

    assert sides(imported.cards) == [("a", "b"), ("[[2: c]] [[1: d]]", "")]
    assert (new.due, back.due, back.stability) == (None, date(2027, 1, 9).toordinal(), 7)
    assert (first.due, first.stability) == (date(2027, 2, 1).toordinal(), 41.5)
    assert (first.suspended, second.suspended) == (False, True)


def test_a_later_import_brings_the_later_due_date(learner, note):
    note("a::b\n<!--SR:09-01-2027,7,250-->")
    (memory,) = memories(learner, note("a::b\n<!--SR:!2027-01-19,16,250-->"))

    assert memory.due == date(2027, 1, 19).toordinal()


def test_a_garbled_schedule_and_a_card_with_no_answer_are_named(note):
    imported = note("a::b\n<!--SR:!soon-->\n\nWhy?\n?\n")

    assert imported.lost("schedule cannot be read")
    assert [loss.where for loss in imported.skipped] == ["line 4"]


@pytest.mark.parametrize("path", ["", "sub/a.md"])
def test_the_vaults_own_marks_and_pictures_are_used(vault, path):
    settings = {
        "flashcardTags": ["#card"],
        "singleLineCardSeparator": ">>",
        "multilineCardEndMarker": "+++",
        "clozePatterns": ["{{[123:]answer}}"],
    }
    text = "#card\nstd::map>>![[My lens.png|200]]\n\nWhy?\n?\nOne\n\nTwo\n+++\n{{a}} ==b==\n"
    files = {SETTINGS: json.dumps({"settings": settings}), "files/My lens.png": PNG}
    cards, report = vault(files | {"sub/a.md": text}, path)

    assert sides(cards) == [
        ("std::map", "![](media/files-My%20lens.png)"),
        ("Why?", "One\n\nTwo"),
        ("[[1: a]] <mark>b</mark>", ""),
    ]
    assert (report.path / "media" / "files-My lens.png").read_bytes() == PNG


def test_of_a_folder_only_the_tagged_notes_are_read(vault):
    diary = {f"diary/{day}.md": "" for day in range(30)} | {"diary/x.md": "A ==fine== day"}
    cards, report = vault(diary | {"optics/Lenses.md": "#flashcards\na::b", ".trash/c.md": NOTE})

    assert [(card.note.question, card.note.topic) for card in cards] == [("a", "optics / Lenses")]
    assert [loss.where for loss in report.losses] == ["diary/x.md"]


def test_nothing_outside_the_folder_is_read(learner, vault):
    (learner.folder / "vault").mkdir()
    for name, content in (("b.md", b"#flashcards\nPIN::1234"), ("b.png", PNG)):
        (learner.folder / name).write_bytes(content)
        (learner.folder / "vault" / name).symlink_to(learner.folder / name)
    cards, report = vault({"a.md": "#flashcards\na::![[b.png]] ![[../b.png]] ![[b]]"})

    assert ([card.note.question for card in cards], list(report.path.glob("media/*"))) == (
        ["a"],
        [],
    )
    assert ([loss.where for loss in report.skipped], len(report.losses)) == (["b.md"], 3)


def test_damaged_settings_are_named(vault):
    with pytest.raises(UserError, match=r"data\.json.*flashcardTags"):
        vault({SETTINGS: '{"settings": {"flashcardTags": 3}}', "a.md": NOTE})


def test_a_deck_with_a_highlight_is_pointed_to_add(note):
    with pytest.raises(UserError, match="initquiz add"):
        note("## Is a == b == c?\n> Yes\n")
