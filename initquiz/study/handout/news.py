"""What the learner is told of a deck that has been fetched, line by line."""

from collections.abc import Iterator, Sequence

from initquiz.language import tr, tr_count
from initquiz.prose.terminal import glimpse
from initquiz.study.handout.receiving import Delivery

_MOST_NAMED = 10
_GLIMPSE_CHARACTERS = 70


def added(deck_id: str, cards: int) -> str:
    return tr_count(
        cards, "Added '{deck}': {count} card.", "Added '{deck}': {count} cards.", deck=deck_id
    )


def news_of(delivery: Delivery) -> Iterator[str]:
    yield _headline(delivery)
    if changes := delivery.changes:
        yield from _listed(tr("New notes"), changes.added)
        yield from _listed(tr("Reworded"), changes.reworded)
        yield from _listed(tr("Answer changed"), changes.corrected)
        yield from _listed(tr("Removed, unless you edited them"), changes.removed)
        yield from _listed(tr("Other changes, by file"), changes.files, as_markdown=False)
    if delivery.clashes:
        yield from _listed(tr("Changed by you too"), delivery.clashes)
        yield tr("Both versions are kept. Your version of a note has the tag 'clash'.")


def missing_from(delivery: Delivery) -> Iterator[str]:
    reasons = list(dict.fromkeys(f"{where}: {reason}" for where, reason in delivery.losses))
    return _listed(tr("Missing"), reasons, as_markdown=False)


def _headline(delivery: Delivery) -> str:
    deck_id = delivery.shelved.id
    if not delivery.was_listed:
        return added(deck_id, delivery.cards)
    if not any(delivery.changes or ()):
        return tr("'{deck}' is up to date.", deck=deck_id)
    return tr_count(
        delivery.cards,
        "Updated '{deck}': {count} card.",
        "Updated '{deck}': {count} cards.",
        deck=deck_id,
    )


def _listed(title: str, names: Sequence[str], *, as_markdown: bool = True) -> Iterator[str]:
    if names:
        yield f"{title} ({len(names):,}):"
    for name in names[:_MOST_NAMED]:
        yield f"  {glimpse(name, _GLIMPSE_CHARACTERS) if as_markdown else name}"
    if len(names) > _MOST_NAMED:
        yield "  …"
