import pytest

from initquiz.deck.model import Option, Pair
from initquiz.errors import UserError
from initquiz.prose.terminal import plain
from tests.formats.banks import bring_in, send_out


@pytest.fixture
def gift(learner):
    return lambda text, **options: bring_in(learner, "bank.gift", text, **options)


def test_a_stem_may_hold_a_bare_colon_and_equals_sign(gift):
    note = gift("At a ratio of 2:1, is x=2y?{T}").note

    assert note.question == "At a ratio of 2:1, is x=2y?"
    assert note.options == (Option("True", True), Option("False", False))


def test_tex_goes_out_with_doubled_backslashes_and_plain_brackets(learner, gift):
    text, _ = send_out(learner, "out.gift", "## Is $\\nu_{0}$ in [0, 1]?\n- [x] yes\n- [ ] no\n")

    assert r"Is \\(\\nu_\{0\}\\) in [0, 1]?{" in text
    assert gift(text).note.question == r"Is $\nu_{0}$ in [0, 1]?"


def test_the_first_feedback_of_true_or_false_is_for_the_wrong_answer(gift):
    note = gift("Ice sinks.{FALSE#It floats.#Yes.####It is less dense.}").note

    assert note.options == (Option("True", False, "It floats."), Option("False", True, "Yes."))
    assert note.quote == "It is less dense."


def test_braces_within_a_sentence_become_a_blank(gift):
    assert plain(gift("Owls {=hoot ~bark}.").note.question) == "Owls _____."


def test_options_without_an_equals_sign_are_picked_together(gift):
    imported = gift("Primes? {~%50%2 ~%50%3 ~%-100%4}")

    assert imported.note.kind == "multi"
    assert [option.right for option in imported.note.options] == [True, True, False]
    assert imported.losses == []


@pytest.mark.parametrize(
    ("answers", "loss"),
    [
        ("=a ~%50%b ~c", "part of the marks"),
        ("=a =b ~c", "any one of its right options"),
        ("~%50%a ~%50%b ~c", "costs nothing"),
        ("=a ~a ~b", "the same as another"),
        ("=a =%50%b", "part of the marks"),
        ("=photo*", "wildcard"),
        ("=ice cream =%0%icecream", "wrong in Moodle, but right here"),
        ("#=%0%5 =5:1", "wrong in Moodle, but can be right here"),
    ],
)
def test_any_difference_in_marking_is_listed(gift, answers, loss):
    assert gift(f"Which? {{{answers}}}").lost(loss)


def test_a_short_answer_takes_only_what_earns_full_marks(gift):
    imported = gift(r"Which? {=%0%newt#No. =frog =2\*x =a|b =%80%toad =%0%*#Hm.}")

    assert imported.takes("newt", "Frog", "2*x", "a|b", "toad", "*") == ["Frog", "2*x", "a|b"]
    assert imported.ask().grade("Newt").feedback == "No."


def test_an_earlier_wrong_answer_wins_over_a_right_one(gift):
    assert gift("Which? {=%0%t* =toad =frog}").takes("toad", "frog") == ["frog"]


@pytest.mark.parametrize(
    ("answers", "right", "wrong"),
    [
        ("3.14:0.01", ["3.13", "3.15"], ["3.16"]),
        ("-5..5", ["-5", "0", "5"], ["5.1"]),
        ("0.1..0.3", ["0.1", "0.3"], ["0.31"]),
        ("42", ["42"], ["42.1"]),
        ("2,5", ["2.5"], ["2.51", "25"]),
        ("6.6e-34:1e-35", ["6.65e-34"], ["0"]),
        ("=7 =7:2", ["9"], ["10"]),
    ],
)
def test_a_number_keeps_its_tolerance(gift, answers, right, wrong):
    assert gift(f"How much? {{#{answers}}}").takes(*right, *wrong) == right


def test_a_wrong_number_with_feedback_is_a_trap_even_if_it_comes_first(gift):
    asked = gift("Legs of a spider? {#=%0%6#That is an insect. =8}").ask()

    assert asked.grade("8").right
    assert asked.feedback_on(asked.grade("6")) == "**Not 6.** That is an insect."


def test_feedback_for_a_number_too_near_the_key_goes_into_the_explanation(gift):
    note = gift("Year? {#=1900:1 =%0%1903#A little late.}").note

    assert (note.traps, note.quote) == ((), "- **1903:** A little late.")


def test_matching_keeps_distractors_and_line_breaks(gift):
    note = gift("Pair. {=cat\\nkitten -> meow =a|b -> x < y = -> moo}").note

    assert note.pairs[0] == Pair("cat<br>kitten", "meow")
    assert [tuple(map(plain, pair)) for pair in note.pairs[1:]] == [("a|b", "x < y"), ("", "moo")]


def test_steps_stay_apart_from_a_list_that_ends_the_question(gift):
    note = gift("[html]Sort:<ol><li>Read.</li></ol>{>0 ALL VERTICAL\none\ntwo\n}").note

    assert (note.question, note.sequence) == ("Sort:\n\n1. Read.", ("one", "two"))


def test_options_may_be_blocks_of_code_or_quotes(gift):
    options = gift(
        r"[html]Which? {=<pre>a\n\nb</pre>#Yes ~<pre>c</pre> ~d<blockquote>e</blockquote>}"
    ).note.options

    assert options == (
        Option("```\na\n\nb\n```", True, "Yes"),
        Option("```\nc\n```", False),
        Option("d\n> e", False),
    )


def test_an_option_that_is_a_lone_tag_is_text(gift):
    options = gift("Which breaks a line? {=<br> ~<p>}").note.options

    assert [plain(option.text) for option in options] == ["<br>", "<p>"]


def test_a_list_in_an_option_is_not_taken_for_its_feedback(gift):
    option = gift("[html]Which? {=Both:<ul><li>a</li><li>b</li></ul>#Yes ~Neither}").note.options[0]

    assert (option.text.split(), option.feedback) == (["Both:", "•", "a", "•", "b"], "Yes")


@pytest.mark.parametrize(
    ("stem", "markdown"),
    [
        ("Is <stdio.h> <b>C</b>?", r"Is \<stdio.h> **C**?"),
        ("[plain]Is <b> *bold*?", r"Is \<b> \*bold\*?"),
        (r"[markdown]Is \(a_1 * b_1\) **it**, at $5?", r"Is $a_1 * b_1$ **it**, at \$5?"),
        (r"[markdown]Is \\\\(a\\_1\\\\) `$$x$$`?", "Is $a_1$ `$$x$$`?"),
        ("[html]Is $$x<y$$ so?", "Is $x<y$ so?"),
        ("[html]<p>Is</p><p>$$x$$</p>", "Is\n\n$$x$$"),
        ("[html]Is <b>it</b> a List<String>?", r"Is **it** a List\<String>?"),
        ("Is $x$ less than $x^2$?", "Is $x$ less than $x^2$?"),
        ("Is $a.$b $5?", r"Is \$a.\$b \$5?"),
        ("[html]<p>Is a<b here</p>", r"Is a\<b here"),
        ("[other]Is it?", "[other]Is it?"),
    ],
)
def test_each_text_format_is_read_as_moodle_shows_it(gift, stem, markdown):
    assert gift(f"{stem}{{T}}").note.question == markdown


def test_categories_are_topics_and_comments_hold_ids_and_tags(gift):
    cards = gift(
        "$CATEGORY: $course$/top/Zoo/Birds//Bats\n\n// [id:Owl-1] [tag:night] [tag:a, b]\nA?{T}\n\n"
        "$CATEGORY: $course$/top/Zoo/Fish/Sea\n::The Cod::B?{F}"
    ).cards

    assert [(card.id, card.note.topic, card.note.tags) for card in cards] == [
        ("Owl-1", "Birds/Bats", ("night", "a b")),
        ("the-cod", "Fish / Sea", ()),
    ]


def test_ids_survive_corrections_and_new_questions(gift):
    before = gift("::Q::Owls fly.{F}\n\n::Q::Cod swim.{T}\n\nBats fly.{F}\n\n::R::Eels swm.{T}")
    after = gift(
        "::Q::Ants dig.{T}\n\nBats fly.{T}\n\n::Q::Cod swim.{T}\n\n::Q::Owls fly.{T}\n\n"
        "::R::Eels swim.{T}",
        update="bank",
    )

    assert after.report.deck == before.report.deck
    assert {card.id for card in before.cards} < {card.id for card in after.cards}


def test_another_bank_with_the_same_names_is_another_deck(learner):
    first = bring_in(learner, "owls.gift", "::Q1::Owls fly.{T}")
    second = bring_in(learner, "cod.gift", "::Q1::Cod swim.{T}")

    assert first.report.deck != second.report.deck


def test_every_question_is_imported_or_skipped_with_its_line(gift):
    imported = gift(
        "Just words.\n\n// Why?\nDiscuss. {}\n\nSplit? {=a\n\n~b}\n\nOne?{T}\nTwo?{F}\n\n"
        "How many? {#many}\n\nNone? {~a ~b}\n\nWhy? {####Because.}"
    )

    assert imported.note.quote == "Because."
    assert [loss.where for loss in imported.skipped] == [
        f"question {number}, line {line}" for number, line in enumerate((1, 4, 6, 8, 10, 13, 15), 1)
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_windows_text_file_is_known_by_its_content(learner, encoding):
    content = "::a::Où est Nîmes ?{\r\n=là\r\n~ici\r\n}\r\n  \r\nSûr ?{t}\r\n".encode(encoding)

    cards = bring_in(learner, "bank.txt", content).cards

    assert [card.note.question for card in cards] == ["Où est Nîmes ?", "Sûr ?"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("One?{T}\n\nTwo? {=a\n~b", "bank.gift:3: This file ends in the middle"),
        ("Dear diary,\n\nnothing happened.", "bank.gift:1: This file has no GIFT question"),
    ],
)
def test_a_cut_or_wrong_file_is_refused_with_the_line(gift, text, message):
    with pytest.raises(UserError, match=message):
        gift(text)


def test_too_many_questions_are_refused(gift, monkeypatch):
    monkeypatch.setattr("initquiz.formats.bank.question.MAX_QUESTIONS", 2)

    with pytest.raises(UserError, match=r"bank\.gift:5: This file has more than 2 questions"):
        gift("A?{T}\n\nB?{T}\n\nC?{T}")


def test_what_gift_cannot_hold_is_listed(learner):
    _, losses = send_out(
        learner,
        "out.gift",
        "## Symbol?\n<!-- points: 2; case: yes -->\n```quiz\ntext: Co\n```\n> - hint: Cobalt.\n\n"
        "## Sort.\n<!-- kind: order -->\n1. a\n2. b\n\n"
        "## g?\n```quiz\nnumber: 9.8\nunit: N/kg\n```",
    )

    for word, loss in zip(("hints", "points", "case", "steps", "units"), losses, strict=True):
        assert word in loss


def test_an_answer_with_an_arrow_stays_a_short_answer(learner, gift):
    text, losses = send_out(learner, "out.gift", "## Member?\n```quiz\ntext: p->x\n```")

    assert (gift(text).takes("p->x"), losses) == (["p->x"], [])


@pytest.mark.parametrize("key", ["2*x", "m * g", "pi*r^2", "(a+b)*len"])
def test_a_product_may_be_typed_as_its_author_wrote_it(gift, key):
    imported = gift(f"Which? {{={key}}}")

    assert imported.takes(key) == [key]
    assert imported.ask().shape.right_response == key


def test_a_wildcard_between_words_is_no_part_of_the_key(gift):
    assert gift("Fire needs? {=fuel*oxygen}").ask().shape.right_response == "fuel oxygen"


def test_each_of_several_whole_numbers_is_right(gift):
    imported = gift(r"Give a root of x^2 \= 9. {#=3:0 =-3:0}")

    assert imported.takes("3", "-3", "−3", "-6/2", "9") == ["3", "-3", "−3", "-6/2"]
    assert imported.losses == []


def test_each_right_number_keeps_its_own_tolerance(gift):
    imported = gift("A root of 2? {#=1.41:0.01 =-1.4:0.1}")
    assert imported.takes("1.42", "1.45", "-1.45") == ["1.42", "-1.45"]


def test_words_get_no_leeway_that_would_let_in_a_wrong_answer(gift):
    imported = gift("Which? {=re-sign =%0%resign#That is to quit.}")
    assert (imported.takes("re-sign", "resign"), imported.losses) == (["re-sign"], [])
