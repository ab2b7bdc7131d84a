"""A deck with every shape of question, and a student to sit exams on it."""

from contextlib import contextmanager

from initquiz.study.exam.request import Request
from initquiz.study.exam.sitting import Sitting, new_exam, unfinished_exams
from tests.learner import run

DECK = """\
---
deck: shapes
title: Shapes
---

# Mistakes
<!-- traps -->

- perimeter: **A perimeter for an area.** Multiply the sides.

# Areas

## A rectangle is @{a} by @{b}. What is its area?
<!-- id: area; points: 2; tags: plane -->
```quiz
vary a: 11..99
vary b: 11..99
number: a*b/7
trap perimeter: 2*(a + b)/7
```
> $$A = @{a} \\cdot @{b}$$
>
> - hint: Count the tiles.

## Which has three sides?
<!-- id: triangle; tags: plane -->
- [x] Triangle
- [ ] Square
  - That has four.

# Solids

## Match each solid with its faces.
<!-- id: faces; kind: match -->
| Solid       | Faces |
| ----------- | ----- |
| Cube        | six   |
| Tetrahedron | four  |

## Who wrote the Elements?
<!-- id: author -->
```quiz
text: Euclid
```

## Why is a sphere special?
> It has the least surface for its volume.
"""

PROBLEM = """\
## A square has sides of 3.
<!-- id: square; kind: parts -->

### Its area?
```quiz
number: 9
```

### Its perimeter?
```quiz
number: 12
```
"""


def sit(learner, **request):
    shelf = learner.shelf()
    return Sitting(learner.library, shelf, new_exam(learner.library, shelf, Request(**request)))


def resume(learner):
    shelf = learner.shelf()
    return Sitting(learner.library, shelf, unfinished_exams(learner.library, shelf)[0])


def ids(sitting):
    return [item.question.card.id for item in sitting.items]


def shape(sitting, card_id):
    return sitting.items[ids(sitting).index(card_id)].question.fields[0].shape


def answer(sitting, card_id, response=None):
    """With no response, the right one."""
    sitting.go_to(ids(sitting).index(card_id))
    sitting.respond(response or shape(sitting, card_id).right_response)


def fall_into_the_trap(sitting):
    answer(sitting, "area", shape(sitting, "area").trap_responses["perimeter"])


def pick(sitting, card_id, *texts):
    """Answer with the options that have these texts, wherever they stand."""
    options = sitting.items[ids(sitting).index(card_id)].question.fields[0].options
    answer(sitting, card_id, " ".join(str(options.index(text) + 1) for text in texts))


@contextmanager
def handed_in(learner, file, **request):
    """A sitting, whose result goes to the folder `results`."""
    learner.wait(minutes=1)
    (learner.folder / "results").mkdir(exist_ok=True)
    sitting = sit(learner, **request)
    sitting.save_to = str(learner.folder / "results" / f"{file}.json")
    yield sitting
    sitting.submit()


def row_with(word, *arguments):
    """The first such row of a report."""
    rows = run("report", *arguments).stdout.splitlines()
    return next(" ".join(row.split()) for row in rows if word in row)
