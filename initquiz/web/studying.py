"""A round in the browser: its session, and what a terminal would keep on its screen."""

from initquiz.schedule.events import new_id
from initquiz.study.review.rounds import Round
from initquiz.study.review.session import Session


class Studying:
    def __init__(self, round_: Round) -> None:
        self.session = Session(round_)
        self.draft = ""  # What was typed or chosen, and is still to be answered with.
        self.is_ready_to_give_up = False
        self.shows_lesson = False
        self._id = new_id()
        self.session.start()
        self.open_lesson_if_due()

    @property
    def token(self) -> str:
        """Names the view. A form that carries another was sent twice, or from an old page."""
        return f"{self._id}-{self.session.view.token}"

    def is_source_of(self, token: str) -> bool:
        return token.startswith(self._id)

    def open_lesson_if_due(self) -> None:
        if (card := self.session.view.card) and card.opens_topic:
            self.open_lesson()

    def open_lesson(self) -> None:
        self.shows_lesson = True
        self.session.pause()

    def close_lesson(self) -> None:
        self.shows_lesson = False
        self.session.resume()
