"""Small decks that several tests study."""

HE_STD = """
## A ReLU layer has @{n} inputs. What is the std of its He weights?
<!-- id: he-std; tags: he -->
```quiz
vary n: 128, 200, 512
number: sqrt(2/n)
trap variance-for-std: 2/n
sample z: matmul(normal(0, 1, 256, n), normal(0, 1, n, 128))
measure: 1 / rms(relu(z))
demo: signal(std=answer, width=n)
```
> $$\\sigma = \\sqrt{\\frac{2}{@{n}}}$$
>
> - hint: ReLU keeps half.
> - variance-for-std: **A variance for a std.** Take the root.
"""

BY_KIND = {
    "basic": "## Capital of Peru?\n> Lima\n",
    "reversed": "## perro\n<!-- kind: reversed -->\n> dog\n",
    "cloze": "## [[Oslo]] is the capital of [[Norway]].\n<!-- kind: cloze -->\n",
    "choice": "## The largest planet?\n- [ ] Mars\n  - Too small.\n- [x] Jupiter\n- [ ] Venus\n",
    "multi": "## Which are prime?\n- [x] 13\n- [ ] 15\n- [x] 17\n",
    "match": (
        "## Match the symbols.\n<!-- kind: match -->\n"
        "| a | b |\n|---|---|\n| iron | Fe |\n| gold | Au |\n| | Pb |\n"
    ),
    "order": "## Sort by size.\n<!-- kind: order -->\n1. ant\n2. cat\n3. whale\n",
    "text": "## Who wrote Hamlet?\n```quiz\ntext: Shakespeare\n```\n",
    "number": HE_STD,
    "formula": "## The area of a circle?\n```quiz\nsymbol r: 1..9\nformula: pi*r^2\n```\n",
}

EVERY_KIND = "\n".join(BY_KIND.values())


def numbered(count, settings=""):
    return "".join(
        f"## Question {n}?\n<!-- id: q{n}{settings} -->\n> Answer {n}\n\n" for n in range(count)
    )
