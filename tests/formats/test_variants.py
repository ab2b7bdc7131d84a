import pytest

from initquiz.formats.variants import variants
from tests.learner import read


@pytest.mark.parametrize(("values", "expected"), [("1..99", 5), ("1, 2, 3", 3)])
def test_variants_differ_and_stay_the_same(learner, values, expected):
    fence = f"```quiz\nvary n: {values}\ninteger: 2*n\n```\n"
    (card,), _ = read(learner.write_deck("## Twice @{n}?\n<!-- id: twice -->\n" + fence))

    prompts = [question.text for question in variants(card, 5)]

    assert len(prompts) == len(set(prompts)) == expected
    assert [question.text for question in variants(card, 2)] == prompts[:2]


def test_shuffling_makes_no_variant(learner):
    (card,), _ = read(learner.write_deck("## Which?\n- [x] a\n- [ ] b\n- [ ] c\n"))

    assert len(variants(card, 5)) == 1
