import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from initquiz.deck.model import Option, Trap
from initquiz.deck.reader import read_deck
from initquiz.errors import ProblemError
from tests.author import cards, made, only_field, only_note, parsed
from tests.learner import read

DECK = "---\ndeck: peru\n---\n# Lands\n\n## Capital of Perú?\n> Lima\n\n## Q\n<!-- id: q -->\n> A\n"


def test_the_identity_of_a_card_never_changes():
    assert [card.key for card in cards(DECK)] == ["839a84de002ea987", "peru/q"]
    assert cards("## [[Oslo]] is big.\n<!-- kind: cloze -->")[0].key == "674466219553c9e6#Oslo"


@pytest.mark.parametrize(
    "data",
    [
        DECK.replace("\n", "\r\n").encode("utf-8-sig"),
        DECK.replace("\n", "\r").encode(),
        DECK.encode("utf-16"),
        DECK.replace("ú", "u\u0301").encode(),
        DECK.replace("\n", "  \n").encode(),
        DECK.replace("> ", ">").replace("## ", " ##\t").encode(),
        DECK.replace("deck: peru", 'Deck: "peru"\naliases:\n  - other').encode(),
        DECK.replace("?\n", "? ##\n\n").replace("Lima\n", "Lima\n\n---\n").encode(),
    ],
)
def test_how_a_file_was_saved_changes_no_card(tmp_path, data):
    (tmp_path / "a.md").write_bytes(data)
    found, problems = read(tmp_path / "a.md")
    assert ([card.key for card in found], problems) == ([c.key for c in cards(DECK)], [])


def test_a_folder_is_read_in_name_order_without_readme_and_translations(tmp_path):
    folder = tmp_path / "course"
    (folder / "sub").mkdir(parents=True)
    for name in ("b.md", "a.md", "a.ko.md", "README.md", "sub/c.md", "node.js.md", "x.txt"):
        (folder / name).write_text(f"## {name}\n> A", encoding="utf-8")
    contents = read_deck(folder)
    assert [note.question for note in contents.notes] == ["a.md", "b.md", "node.js.md", "sub/c.md"]
    assert contents.deck.id == "course"


def test_a_file_that_is_not_unicode_is_reported_and_the_rest_are_read(tmp_path):
    (tmp_path / "a.md").write_bytes("## Q\n> Perú".encode("cp1252"))
    (tmp_path / "b.md").write_text("## Q\n> A", encoding="utf-8")
    found, (problem,) = read(tmp_path)
    assert (len(found), problem.place) == (1, ("a.md", 2))
    assert "UTF-8" in problem.remedy


@pytest.mark.parametrize(
    "inside",
    ["```\n---\n## not a card\n> x\n```", "````\n```quiz\n# x\n```\n````", "$$\n## x\n> 0\n$$"],
)
def test_syntax_does_not_count_in_code_or_display_math(inside):
    assert only_note(f"## Q\n{inside}\n> A")[:2] == (f"Q\n\n{inside}", "A")
    quoted = "\n".join(f"> {line}" for line in inside.split("\n"))
    assert only_note(f"## Q\n{quoted}").quote == inside


@pytest.mark.parametrize(
    ("body", "question", "quote"),
    [
        ("> a\n\n> b", "Q", "a\n\nb"),
        ("> a\nruns on", "Q", "a\nruns on"),
        ("> a\n\n---\n<!-- a remark -->", "Q", "a"),
        ("> a\n```quiz\nnumber: 1\n```", "Q", "a"),
        ("> To be.\n\nWho?\n> Hamlet", "Q\n\n> To be.\n\nWho?", "Hamlet"),
        ("### Part\n#tag\n> a", "Q\n\n### Part\n#tag", "a"),
    ],
)
def test_the_quote_that_ends_a_note_is_its_answer(body, question, quote):
    assert only_note(f"## Q\n{body}")[:2] == (question, quote)


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("> SECRET\n##Next\n> b", 3),
        ("> SECRET\n\n### Next\n> b", 4),
        ("```quiz\nnumber: 1\n\n## Next\n> b", 2),
        ("```python\n> SECRET\n\n## Next\n```quiz\nnumber: 1\n```", 2),
        ("```quiz\nnumber: 1\n```\n> SECRET\n\nmore", 5),
        ("```quiz\nnumber: 1\n```\nSECRET", 5),
        ("```quiz\nnumber: 1\n```\n> SECRET\n\nmore\n> b", 5),
        ("- [x] a\n- [ ] b\n\nSECRET", 5),
        ("- [x] a\n- SECRET\n- [ ] b", 2),
        ("- [x] a\n  > SECRET\n- [ ] b", 3),
        ("<!-- kind: cloze -->\n[[a]]\n> SECRET\n\nmore", 4),
        ("<!-- kind: order -->\n1. a\n2. b\n\n> SECRET\n\nmore", 6),
        ("<!-- kind: match -->\na | b\n-|-\n1 | 2\n3 | 4\n\nSECRET", 8),
    ],
)
def test_no_answer_slips_into_a_question_unnoticed(body, line):
    _, _, (problem,) = parsed(f"## Q\n{body}")
    assert problem.place.line == line
    assert problem.remedy


def test_settings_are_read_and_a_topics_tags_are_inherited():
    note = only_note(
        "# T\n<!-- tags: a -->\n## Q\n\n<!-- ID: x; tags: b, c;\n was: y; family: f\n"
        "points: 1,5; shuffle: No -->\n> A"
    )
    assert (note.id, note.tags, note.was, note.family) == ("x", ("a", "b", "c"), ("y",), "f")
    assert (note.points, note.shuffle, note.topic) == (1.5, False, "T")


def test_each_bad_setting_is_reported_at_its_line_and_other_notes_stay():
    text = "## Q\n<!-- id: x; tgas: a\npoints: many\nshuffle no\ntags: a, kind: cloze -->"
    _, notes, problems = parsed(f"{text}\n> A\n## R\n> B")
    assert [problem.place.line for problem in problems] == [2, 3, 4, 5]
    assert [note.question for note in notes] == ["R"]


def test_hints_and_trap_feedback_come_off_the_end_of_the_quote():
    note = only_note(
        "## Q\n- [x] a\n- [ ] b\n  - slip\n\n"
        "> Why.\n>\n> - note: stays\n> - hint: Think.\n> - slip: **Slip.** Mind\n>   it."
    )
    assert note.options == (Option("a", True), Option("b", False, "slip"))
    assert (note.quote, note.hints) == ("Why.\n\n- note: stays", ("Think.",))
    assert note.traps == (Trap("slip", "Slip.", "Mind\nit."),)


LINES = [
    *("## Q", "# T", "##", "> a", ">", "", "text [[a]] @{n}", "---", "$$", "<!--", "-->", "\t"),
    *("```", "```quiz", "vary n: 1..3", "number: 1/(n-1)", "formula: n", "text:", "trap t: n"),
    *("- [x] a", "- [ ] b", "  - t", "1. a", "|a|b|", "|-|-|", "|", "> - hint: h", "- t: x"),
    *(f"<!-- id: q; kind: {kind} -->" for kind in ("cloze", "match", "order", "multi", "text")),
    "<!-- traps -->",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(LINES) | st.text(max_size=8), max_size=14).map("\n".join))
def test_any_text_gives_cards_or_problems(text):
    found, problems = made(f"## Q\n{text}")
    for card in found:
        try:
            only_field(card, 0)
        except ProblemError as error:
            problems.append(error.problem)
    assert found or problems


@pytest.mark.parametrize(
    "piece",
    [
        *("[", "[[a", "$a ", "`", "<!--\n", "$$\n\n", "```a\n", " - ```\n", "@{", "a"),
        "- [ ] a\nb\n\nc\n",
    ],
)
def test_a_hostile_note_is_reported_without_a_hang(piece):
    flood = piece * (90_000 // len(piece))
    text = f"## Q\n<!-- kind: cloze -->\n{flood}\n## R\n```quiz\n{flood}\n```"
    found, problems = made(text)
    assert (found, bool(problems)) == ([], True)


def test_an_enormous_note_is_refused():
    _, notes, (problem,) = parsed("## Q\n> " + "a" * 100_000)
    assert (notes, problem.message) == ([], "This note is longer than 100000 characters.")


@pytest.mark.parametrize("indent", ["  ", "    "])
@pytest.mark.parametrize("code", ["```yaml\n- a\n\n# b\n```", "~~~\n- a\n~~~", "$$\n- a\n$$"])
def test_an_option_may_start_with_code_or_math_that_looks_like_a_list(code, indent):
    option = code.replace("\n", f"\n{indent}")
    note = only_note(f"## Q\n- [x] {option}\n- [ ] {option}\n{indent}- Why.\n> A")
    assert note.options == (Option(code, True), Option(code, False, "Why."))


def test_dollar_signs_in_two_options_are_no_math():
    options = only_note("## Price?\n- [x] $$\n- [ ] $$$").options
    assert [option.text for option in options] == ["$$", "$$$"]


def test_code_in_a_bullet_may_have_an_empty_line():
    quote = "- a: b\n  ```\n  x\n\n  y\n  ```"
    assert only_note("## Q\n> " + quote.replace("\n", "\n> ")).quote == quote


def test_an_escaped_bar_in_a_table_is_a_bar_in_code_and_a_norm_in_math():
    rows = r"| `a \| b` | `c | d` |", r"| $\|x\|$ | `grep 'a\\|b'` |"
    note = only_note("\n".join(["## Q", "<!-- kind: match -->", "| | |", "|-|-|", *rows]))
    assert note.pairs == (("`a | b`", "`c | d`"), (r"$\|x\|$", r"`grep 'a\|b'`"))
