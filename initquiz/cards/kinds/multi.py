"""Options, of which any number are right. It differs from a choice only in how it is picked."""

from initquiz.cards.kinds import choice

KIND = choice.KIND._replace(usual_seconds=16)
