"""Finds the file of a picture that a note shows."""

from pathlib import Path

from initquiz.cards.card import Card
from initquiz.deck.media import picture_inside
from initquiz.errors import UserError
from initquiz.language import tr


def picture_path(card: Card, written: str) -> Path:
    """The picture that a note shows. A deck can name no other sort of file, and none outside it."""
    path = picture_inside(card.deck.folder, written)
    if path is None:
        raise UserError(tr("'{path}' is not a picture in the deck's folder.", path=written))
    return path
