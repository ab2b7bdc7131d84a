"""Takes question banks into a library and decks out of it, as the commands do."""

from typing import NamedTuple

from initquiz.study.authoring.check.deck import check_deck
from initquiz.study.transfer.exporting import export_deck
from initquiz.study.transfer.importing import import_file
from tests.author import only_field
from tests.decks import BOUND, CONV
from tests.learner import read

PROBLEMS = CONV + BOUND


class Imported(NamedTuple):
    cards: list
    skipped: list
    losses: list
    report: object

    @property
    def note(self):
        (note,) = {card.note.place: card.note for card in self.cards}.values()
        return note

    def ask(self, seed=0):
        (card,) = self.cards
        return only_field(card, seed)

    def takes(self, *responses):
        """Those of the responses that are right."""
        return [response for response in responses if self.ask().grade(response).right]

    def lost(self, words):
        return any(words in loss.reason for loss in self.losses)


def bring_in(learner, name, content, **options):
    """Import a file, whose deck must pass its check."""
    path = learner.folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    report = import_file(learner.library, path, **options)
    if report.path is None:
        return Imported([], report.skipped, report.losses, report)
    assert [p for p in check_deck(report.path).problems if p.severity == "error"] == []
    return Imported(read(report.path)[0], report.skipped, report.losses, report)


def send_out(learner, name, deck, variants=3):
    """The text of an exported file, and what was lost."""
    path = learner.folder / name
    done = export_deck(learner.library, learner.write_deck(deck), path, variants=variants)
    return path.read_text(encoding="utf-8"), [loss.reason for loss in done.losses]


def quiz(*questions):
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>", *questions, "</quiz>"])


def question(kind, text, *children, name="q"):
    head = f"<name><text>{name}</text></name>{prose('questiontext', text)}"
    return f'<question type="{kind}">{head}{"".join(children)}</question>'


def prose(tag, text, rest=""):
    return f'<{tag} format="html"><text><![CDATA[{text}]]></text>{rest}</{tag}>'


def answer(text, fraction=100, feedback="", **settings):
    rest = "".join(f"<{tag}>{value}</{tag}>" for tag, value in settings.items())
    body = f"<text><![CDATA[{text}]]></text>{prose('feedback', feedback)}{rest}"
    return f'<answer fraction="{fraction}">{body}</answer>'


def datasets(**values):
    def definition(name, items):
        listed = "".join(
            f"<dataset_item><number>{number}</number><value>{value}</value></dataset_item>"
            for number, value in enumerate(items, 1)
        )
        return (
            f"<dataset_definition><name><text>{name}</text></name>"
            "<minimum><text>1</text></minimum><maximum><text>9</text></maximum>"
            f"<decimals><text>1</text></decimals><itemcount>{len(items)}</itemcount>"
            f"<dataset_items>{listed}</dataset_items></dataset_definition>"
        )

    definitions = "".join(definition(name, items) for name, items in values.items())
    return f"<dataset_definitions>{definitions}</dataset_definitions>"
