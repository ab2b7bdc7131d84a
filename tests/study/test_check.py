import pytest

from initquiz.language import set_language
from initquiz.study import experiments
from initquiz.study.authoring.check.deck import check_deck, read_outline
from initquiz.study.authoring.check.note import check_experiments, check_note
from initquiz.study.authoring.check.variants import askable, list_variants
from tests.author import cards, quiz
from tests.media import PNG

GOOD = r"""---
deck: good
tolerance: 1%
---

# Mistakes
<!-- traps -->
- no-root: **No root.** Take it.

# Dice
<!-- id: dice; lab: signal depth=5 -->
A lesson on $\sigma$. ![A die](die.png)

## What is the std of the total of @{n} dice?
<!-- id: total -->
```quiz
vary n: 2..6
let v: 35*n/12
require: n > 1
number: sqrt(v)
trap no-root: v
sample totals: sum(integers(1, 6, 8000, n), axis=1)
measure: std(totals)
demo: hist(totals)
```
> It is $\sqrt{@{v:.3g}}$.
>
> - hint: Variances add.
> - no-root: That is @{v}.

## Which is a die's std?
<!-- id: one-die -->
- [x] 1.7
- [ ] 2.9
  - no-root

## A die has [[1: six]] [[2: faces]].
<!-- id: faces; kind: cloze -->

## What is the area of a square with side @{side}?
<!-- id: square -->
```quiz
vary a: 5, 6, 7
let side: sqrt(a)
number: side^2
```

## What is a die's mean?
> 3.5
"""
KOREAN = """# 주사위
<!-- id: dice -->
수업.

## 주사위 @{n}개 합의 표준편차는?
<!-- id: total -->
> 분산은 @{v:.3g}.
>
> - no-root: 분산입니다.

## 주사위 하나의 표준편차는?
<!-- id: one-die -->
- [x] 1.7
- [ ] 2.9

## 주사위의 [[2: 면]]은 [[1: 여섯]] 개.
<!-- id: faces -->
"""

# What is replaced, by what, the start of the line to blame, and what is told.
ERRORS = [
    (
        "35*n/12",
        "35*n/10",
        "measure:",
        "With n = 2: The answer is 2.646, but the measurement gives 2.4",
    ),
    ("35*n/12", "35*n/12 * (1 + (n == 4))", "measure:", "With n = 4"),
    ("8000, n", "200, n", "measure:", "larger samples"),
    ("number: sqrt(v)", "number: sqrt(vv)", "number: sqrt", "Did you mean 'v'?"),
    ("@{v:.3g}", "@{w:.3g}", "> It is", "'w' is not defined"),
    ("@{v:.3g}", "@{v:3q}", "> It is", "no format"),
    ("8000, n", "8000, m", "sample", "'m' is not defined"),
    ("8000, n", "10^9, n", "sample", "too large"),
    ("measure:", "sample idle: nromal(0, 1)\nmeasure:", "sample idle", "Did you mean 'normal'?"),
    ("std(totals)", "std(total)", "measure:", "Did you mean 'totals'?"),
    ("number: sqrt(v)", "number: sqrt(-v)", "number: sqrt", "With n = 2: sqrt(-5.83"),
    ("trap no-root: v", "trap no-root: v^0.5", "trap no", "never differs from the answer"),
    ("number: side^2", "number: side^2\ntrap new: 1", "trap new", "has no feedback"),
    ("number: side^2", "number: side^2\ntrap no-rot: 1", "trap no-rot", "Did you mean 'no-root'?"),
    ("> 3.5", "```quiz\nnumber: 3.5\ntrap no-root: 7/2\n```", "trap no-root: 7", "never differs"),
    ("n > 1", "n > 6", "require:", "does not hold"),
    ("- [ ] 2.9", "- [ ] 1.7", "## Which", "Two options are both '1.7'"),
    ("number: side^2", "number: a - 6", "number: a", "With a = 6: The answer is 0"),
    ("id: square", "id: total", "## What is the area", "also used at deck.md:14"),
    ("id: square", "id: square; was: faces", "## What is the area", "take the history"),
    ("  - no-root", "  - no-rot", "  - no-rot", "Did you mean 'no-root'?"),
    ("> - no-root:", "> - noroot:", "> - noroot", "Did you mean 'no-root'?"),
    ("> 3.5", "3.5", "## What is a die's mean", "no answer"),
    ("[x] 1.7", "[ ] 1.7", "## Which", "No option is the key"),
    ("require:", "requires:", "requires:", "Did you mean 'require'?"),
    ("id: square", "id: square; tag: a", "<!-- id: square", "Did you mean 'tags'?"),
    ("kind: cloze", "kind: close", "<!-- id: faces", "Did you mean 'cloze'?"),
    ("hist(totals)", "histogram(totals)", "demo:", "no chart"),
    ("hist(totals)", "signal(width=8, depth=1 + 9999*(n == 5))", "demo:", "With n = 5: depth"),
    ("@{side}", "@{side:.1f}", "## What is the area", "@{side:.1f} shows 2."),
    ("@{n} dice", "some dice", "## What is the std", "does not show n"),
    ("lab: signal", "lab: signals", "<!-- id: dice", "Did you mean 'signal'?"),
    ("depth=5", "dpeth=5", "<!-- id: dice", "Did you mean 'depth'?"),
    ("die.png", "dice.png", "A lesson", "not in the deck's folder"),
    ("die.png", "../outside.png", "A lesson", "not in the deck's folder"),
    ("tolerance: 1%", "tolerance: tight", "tolerance:", "2% or 0.01"),
    ("mean?\n", "mean? <!-- id: mean -->\n", "## What is a die's mean", "not read"),
    ("> 3.5", "```quizz\nnumber: 3.5\n```\n> Why.", "number: 3.5", "shown with the question"),
    ("require: n > 1", "let g = 9.81", "let g", "'let g: 9.81'"),
    ("2..6", "2-6", "vary n", "two dots: 2..6"),
    ("number: side^2", "number: side^2 cm", "number: side", "'unit: m/s'"),
    ("std(totals)", "totals[-1]", "measure:", "at(totals, -1)"),
    ("std(totals)", "std(arange(0, 1, 9))", "measure:", "Did you mean 'range'?"),
    ("# Mistakes", "##Lost?\n> Yes\n# Mistakes", "##Lost", "no note has started"),
]
WARNINGS = [
    (r"$\sigma$", "$x^{2$", "A lesson", "braces"),
    ("@{v:.3g}}$", "@{v:.3g}$", "> It is", "braces"),
    ("> 3.5", "> $x^2}$", "> $x", "braces"),
    ("> 3.5", r"> `\(a\)` \(x^2\)", "> `", "Write $x^2$."),
    ("number: side^2", "number: side^2\nunit: $m^2$", "unit:", "plain text"),
    (r"\sigma", r"\sigmma", "A lesson", r"\sigmma"),
    (r"\sqrt{@", r"\sqr{@", "> It is", r"\sqr"),
    ("number: side^2", "number: 1/(a - 6)", "number: 1/", "With a = 6: That divides by zero."),
    ("a die's mean", "a [[die]]'s mean", "## What is a [[", "kind: cloze"),
    ("[[2: faces]]", "$[[x]]$", "## A die has", "a gap needs a number"),
    ("> 3.5", "> @{answer}", "> @{answer}", "quiz fence"),
    ("@{side}?", "@{side}, @{answer}?", "## What is the area", "shows its answer"),
]
OVERLAY_ERRORS = [
    ("id: total", "id: totals", "## 주사위 @", "Did you mean 'total'?"),
    ("<!-- id: faces -->", "", "## 주사위의", "no id"),
    ("id: faces", "id: one-die", "## 주사위의", "also used"),
    ("id: dice", "id: die", "# 주사위", "Did you mean 'dice'?"),
    ("- [ ] 2.9", "- [ ] 2.9\n- [ ] 3", "## 주사위 하나", "options differ"),
    ("[x] 1.7\n- [ ]", "[ ] 1.7\n- [x]", "## 주사위 하나", "options differ"),
    ("[[2: 면]]", "면", "## 주사위의", "gaps differ"),
    ("[[2: 면]]", "[[3: 면]]", "## 주사위의", "gaps differ"),
    ("@{n}개", "여러 개", "## 주사위 여러", "source shows @{n}"),
    ("@{v:.3g}", "@{w}", "> 분산은", "'w' is not defined"),
    ("수업.", "# 실수\n<!-- traps -->\n- no-rot: 분산.", "- no-rot", "Did you mean 'no-root'?"),
    ("수업.", "# 실수\n<!-- traps -->\n- no-root: @{v}", "- no-root", "has no @{v}"),
    ("분산입니다.", "분산입니다.\n\n끝.", "> - no-root", "Text follows this quote"),
    ("- no-root", "- no-rot", "> - no-rot", "Did you mean 'no-root'?"),
    ("> 분산은", "```quiz\nnumber: 1\n```\n> 분산은", "number:", "no effect"),
]


@pytest.fixture
def check(tmp_path):
    def problems(text, overlay=None):
        folder = tmp_path / "good"
        folder.mkdir(exist_ok=True)
        (tmp_path / "outside.png").write_bytes(PNG)
        (folder / "die.png").write_bytes(PNG)
        (folder / "deck.md").write_text(text, encoding="utf-8")
        if overlay is not None:
            (folder / "deck.ko.md").write_text(overlay, encoding="utf-8")
        return check_deck(folder).problems

    return problems


def line_starting(start, text):
    return next(n for n, line in enumerate(text.split("\n"), 1) if line.startswith(start))


def test_a_good_deck_with_a_partial_translation_has_no_problem(check):
    assert check(GOOD, KOREAN) == []


@pytest.mark.parametrize(
    ("severity", "old", "new", "blamed", "told"),
    [*(("error", *row) for row in ERRORS), *(("warning", *row) for row in WARNINGS)],
)
def test_each_fault_is_reported_once_at_its_line(check, severity, old, new, blamed, told):
    text = GOOD.replace(old, new, 1)
    (problem,) = check(text)
    assert (problem.place, problem.severity) == (("deck.md", line_starting(blamed, text)), severity)
    assert told in problem.text


@pytest.mark.parametrize(("old", "new", "blamed", "told"), OVERLAY_ERRORS)
def test_a_translation_that_does_not_match_is_reported(check, old, new, blamed, told):
    overlay = KOREAN.replace(old, new, 1)
    (problem,) = check(GOOD, overlay)
    assert problem.place == ("deck.ko.md", line_starting(blamed, overlay))
    assert told in problem.text


@pytest.mark.parametrize("language", ["ko", "ja"])
@pytest.mark.parametrize(
    "fence",
    [
        ("vary n: 1, 2", "number: 100", "trap near: 100 + n"),
        ("number: 1", "sample z: normal(0, 1, 10^9)", "measure: mean(z)"),
    ],
)
def test_the_same_lines_are_blamed_in_every_language(check, fence, language):
    text = quiz(*fence, quote="> - near: Close.")
    in_english = [problem.place for problem in check(text)]
    set_language(language)
    assert [problem.place for problem in check(text)] == in_english


def test_a_broken_note_reports_all_its_faults(check):
    fence = ("vary n 2..5", "let v: 2+", "number: m", "trap slip: 1")
    text = quiz(*fence, quote="> @{v} @{k}\n> $\\oops$").replace("id: q", "id: q; points: -1")
    assert [problem.place.line for problem in check(text)] == [2, 4, 5, 6, 7, 9, 10]


def test_a_bad_setting_hides_no_missing_answer(check):
    assert [problem.place.line for problem in check("## Q\n<!-- points: x -->")] == [1, 2]


def test_unreadable_math_is_found_in_a_note_with_nothing_else_to_look_at(check):
    (problem,) = check("## What is $x^$?\n> A slip.\n")

    assert "This math cannot be read" in problem.message


def test_a_deck_with_no_notes_is_an_error(check):
    assert [problem.message for problem in check("# A title")] == ["This deck has no notes."]


@pytest.mark.parametrize(
    "text",
    [
        quiz("vary n: 0..3", "require: n > 0", "number: 1/n", question="@{n}"),
        quiz("vary n: 0..3", "number: n +- 0.1", question="@{n}"),
        quiz("vary n: 0..3", "integer: n", question="@{n}"),
        quiz("vary k, g: (1, 5), (2, 7)", "number: g", question="Kind @{k}"),
        quiz("vary n: 2..9", "let square: n^2", "number: n", question="Root of @{square}"),
        quiz("vary p: 0.1..0.9 step 0.05", "number: p^2", question="@{p:.0%}"),
        quiz("vary n: 2..9", "let root: sqrt(n)", "number: n^2", question="@{n}, root @{root:.1f}"),
        quiz("vary n: 1..9", "vary m: 1..9", "number: n*m/m", question="@{n}"),
        quiz("vary n: 1..1000", "require: mod(n, 50) == 7", "number: n", question="@{n}"),
        quiz("number: 100", "trap near: 103", quote="> - near: Close."),
        quiz("vary n: 1..5", question="@{n}²?") + "- [x] @{n^2}\n- [ ] @{2*n}",
        "## What are `@{u}`, `[[ -f x ]]` and $[[1, 2]]$?\n> Syntax.\n> - note: prose",
        "## Q\n![A map](https://example.org/map.png)\n- [x] a\n- [ ] b\n  - Wrong",
    ],
)
def test_what_an_author_may_well_mean_is_no_problem(check, text):
    assert check(text) == []


def test_a_zero_between_the_sampled_variants_is_found(check):
    fence = ("vary a: 1..600", "vary b: 2..700", "number: a - b")
    (problem,) = check(quiz(*fence, question="@{a} @{b}"))
    assert "The answer is 0" in problem.message


def noisy(name, spread):
    """A note whose measurement scatters by `spread` tolerances, with draws of its own."""
    fence = ("vary n: 1..5", "number: n", f"sample {name}: normal(n, {0.05 * spread}*n, 1)")
    return quiz(*fence, f"measure: mean({name})", question="@{n}").replace("id: q", f"id: {name}")


def test_measurements_that_agree_19_times_in_20_are_not_failed_by_chance(check):
    assert check("".join(noisy(f"z{index}", 0.5) for index in range(40))) == []


def test_measurements_that_miss_one_time_in_three_are_nearly_always_caught(check):
    assert len(check("".join(noisy(f"z{index}", 1) for index in range(40)))) >= 37


def test_a_clear_agreement_takes_one_measurement_for_each_value(check, monkeypatch):
    measured, real = [], experiments.measured
    monkeypatch.setattr(experiments, "measured", lambda q: measured.append(q.drawn["n"]) or real(q))
    assert check(noisy("z", 0.1)) == []
    assert sorted(measured) == [1, 2, 3, 4, 5]


def test_one_note_is_checked_at_once_and_its_experiments_afterwards(tmp_path):
    (tmp_path / "a.md").write_text(GOOD.replace("35*n/12", "n"), encoding="utf-8")
    deck, (file,), _ = read_outline(tmp_path / "a.md")
    block, topic = file.notes[0]
    checked = check_note(deck, block, file.name, topic)
    assert ([card.id for card in checked.cards], checked.problems) == (["total"], [])
    assert [p.place.line for p in check_experiments(checked)] == [line_starting("measure", GOOD)]


def test_few_variants_are_enumerated_and_many_are_sampled():
    (few,) = cards(quiz("vary n: 0..3", "require: n != 2", "number: 1/n"))
    trials = list_variants(few)
    assert [trial.drawn["n"] for trial in trials if trial.flaw] == [0, 2]
    assert [trial.drawn["n"] for trial in trials if trial.ruled_out] == [2]
    assert [question.drawn["n"] for question in askable(trials)] == [1, 3]
    (many,) = cards(quiz("vary n: 1..10^9", "number: n"))
    drawn = [trial.drawn["n"] for trial in list_variants(many)]
    assert (len(set(drawn)), min(drawn), max(drawn)) == (200, 1, 10**9)


@pytest.mark.parametrize(
    ("shown", "fence", "told"),
    [
        ("@{a}°", ["number: sin(2*a)"], "sin(radians(2*a))"),
        (r"$@{a}^\circ$", ["let b: a/2", "number: tan(b)"], "tan(radians(b))"),
        ("@{a} degrees", ["let c: cos(a)", "number: 2*c"], "cos(radians(a))"),
        ("@{a} m", ["number: a * sin(30)"], "sin(radians(30))"),
        ("@{a} m", ["number: atan(a/50)", "unit: °"], "degrees(atan(a/50))"),
        ("@{a}°", ["number: sin(a°) + cos(radians(a)) + tan(a*pi/180) + sin(a/57.3)"], None),
        ("@{a}°", ["let b: radians(a)", "number: sin(2*b)"], None),
        ("@{a} rad", ["number: sin(a)"], None),
        ("@{a} m", ["number: degrees(atan(a/50))", "unit: °"], None),
    ],
)
def test_degrees_and_radians_are_not_mixed_up_unnoticed(check, shown, fence, told):
    problems = check(quiz("vary a: 20, 35", *fence, question=shown))
    assert [problem.remedy for problem in problems] == ([f"Write {told}."] if told else [])
