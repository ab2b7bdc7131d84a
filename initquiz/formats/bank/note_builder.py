"""What every type of question needs on its way to a note: its prose, media and losses."""

import re
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from io import BytesIO
from pathlib import PurePosixPath
from textwrap import indent
from typing import IO
from urllib.parse import quote, unquote

from initquiz.deck.inline import masked
from initquiz.deck.model import PARTS, Note
from initquiz.formats.bank.question import BankQuestion, Prose, UnsupportedError
from initquiz.formats.bank.texts import as_html, is_blank, one_line
from initquiz.formats.bank.variables import Variables
from initquiz.formats.html.markup import markdown_from_html
from initquiz.formats.markdown import escape_placeholders, paragraphs
from initquiz.formats.media import lift_images, linked_media
from initquiz.language import tr
from initquiz.prose.escaping import escape

_FILE = re.compile(r"""@@PLUGINFILE@@/(?P<path>[^"<>?#]+?)(?:[?#][^"'<>]*)?(?="|'[\s/>])""")
_LOCAL_IMAGE = re.compile(r"!\[([^\[\]]*)\]\((?:media/([^\s()]*))?\)")
_NAMED_BULLET = re.compile(r"^ {0,3}[-*+] +[\w-]+ *(?=:)", re.MULTILINE)
_FENCED_TYPES = ("shortanswer", "numerical", "calculated", "calculatedsimple", "calculatedmulti")
# What Moodle's editor fills in by itself, in its commonest languages. Our verdict says the same.
_STOCK_FEEDBACK = re.compile(
    r"(?:(?:your answer is|votre réponse est|die antwort ist|(?:la |su )?respuesta(?: es)?"
    r"|(?:a )?sua resposta está|risposta|je antwoord is|ваш ответ|twoja odpowiedź jest) )?"
    r"(?:(?:partially|partiellement|teilweise|parcialmente|parzialmente|gedeeltelijk|częściowo"
    r"|частично) )?(?:(?:in)?cor+ec?t+[ae]?|richtig|falsch|errata|(?:on|niet )?juist|(?:не)?верный"
    r"|(?:не)?правильный|(?:nie)?poprawna)\W*"
    r"|あなたの答えは(?:部分的に)?(?:正解です|正しくありません)。?",
    re.IGNORECASE,
)


class NoteBuilder:
    def __init__(self, question: BankQuestion, note_id: str, topic: str) -> None:
        self.question = question
        self.losses: list[str] = []
        self.media: dict[str, Callable[[], IO[bytes]]] = {}
        self.variables = Variables(question.datasets, self.lose)
        self.is_fenced = question.type in _FENCED_TYPES  # If so, "@{" starts a placeholder.
        self._remarks: list[str] = []
        tags = (one_line(re.sub("[,、，;]|-->", " ", tag)) for tag in question.tags)
        self._base = Note(
            "",
            id=note_id,
            topic=topic,
            family=question.family,
            tags=tuple(dict.fromkeys(filter(None, tags))),
            points=question.points if 0.001 <= question.points < 100_000 else 1.0,
        )

    def alone(self, gap: BankQuestion) -> "NoteBuilder":
        """For a gap that is all that the question asks. Its losses and media are this one's."""
        own = (
            "type",
            "text",
            "answers",
            "subquestions",
            "units",
            "points",
            "single",
            "shuffle",
            "case_matters",
        )
        question = self.question._replace(**{name: getattr(gap, name) for name in own})
        return self._sharing(NoteBuilder(question, self._base.id, self._base.topic))

    def part(self, gap: BankQuestion) -> "NoteBuilder":
        """For one part of a problem. Its losses and media are this one's."""
        part = self._sharing(NoteBuilder(gap, "", ""))
        part.is_fenced = self.is_fenced
        return part

    def _sharing(self, other: "NoteBuilder") -> "NoteBuilder":
        other.losses, other.media = self.losses, self.media
        return other

    def lose(self, reason: str) -> None:
        if reason not in self.losses:
            self.losses.append(reason)

    def html(self, prose: Prose) -> str:
        """Its HTML, whose images are now among the media."""
        html = lift_images(as_html(prose), self.media).replace(' src="//', ' src="https://')
        return _FILE.sub(partial(self._stored, prose), html) if prose.files else html

    def markdown(self, prose: Prose, shown_as: str = "") -> str:
        if is_blank(prose):
            return ""
        is_calculated = self.question.type.startswith("calculated")
        if is_calculated:
            prose = prose._replace(text=self.variables.hold(prose.text, shown_as))
        markdown = markdown_from_html(self.html(prose))
        if "@{" in markdown and self.is_fenced:
            markdown = escape_placeholders(markdown)
        if is_calculated:
            markdown = self.variables.release(markdown)
        return self.without_missing_images(markdown)

    def without_missing_images(self, markdown: str) -> str:
        if "](" not in markdown:
            return markdown
        for name in linked_media(markdown):
            if name not in self.media:
                self.lose(tr("The file '{name}' is not included.", name=name))

        def shown(image: re.Match[str]) -> str:
            name = unquote(image[2] or "")
            return image[0] if name in self.media else rf"\[{image[1] or escape(name) or '…'}\]"

        return _LOCAL_IMAGE.sub(shown, markdown)

    def remark(self, subject: str, feedback: Prose) -> None:
        """Keep feedback that a note has no other place for, to list it in the explanation."""
        if text := self.markdown(feedback):
            gap = "\n\n" if text.startswith(("```", "|", "- ", "1. ", ">")) else " "
            self._remarks.append("- " + indent(f"**{subject}:**{gap}{text}", "    ").lstrip())

    def base(self) -> Note:
        """All of the note but its question and answers. Any remarks must have been made."""
        question = self.question
        for subject, feedback in (
            (tr("If right"), question.if_right),
            (tr("If partly right"), question.if_partly_right),
            (tr("If wrong"), question.if_wrong),
        ):
            if feedback.text and not _is_stock(feedback):
                self.remark(subject, feedback)
        said = [self.markdown(question.model_answer), self.markdown(question.general_feedback)]
        explanation = paragraphs(*said, "\n".join(self._remarks))
        return self._base._replace(
            quote=_without_named_bullets(explanation),
            hints=tuple(filter(None, map(self.markdown, question.hints))),
        )

    def note(self, kind: str) -> Note:
        """A note that lacks only its answers, which must have been converted."""
        stem = self.markdown(self.question.text) or escape(self.question.name)
        if not stem and kind == "match":
            stem = tr("Match the pairs.")
        if not stem:
            raise UnsupportedError(tr("It has no text."))
        note = self.base()
        return note._replace(question=stem, kind=kind, fence=tuple(self.variables.fence()))

    def problem(self, stem: str, parts: tuple[Note, ...]) -> Note:
        note = self.base()._replace(question=stem, kind=PARTS, parts=parts)
        return note._replace(points=note.implied_points)

    def _stored(self, prose: Prose, link: re.Match[str]) -> str:
        path = PurePosixPath(unquote(link["path"]).replace("&amp;", "&"))
        content = prose.files.get(str(path)) or prose.files.get(path.name)
        if not content:
            return link[0]
        # Each question has files of its own, and many are called image.png.
        stem, suffix = (re.sub(r"[^\w-]+", "-", part)[:40] for part in (path.stem, path.suffix[1:]))
        mark = sha256(content).hexdigest()[:8]
        name = f"{stem.removesuffix(f'-{mark}')}-{mark}.{suffix}".rstrip(".")
        self.media[name] = partial(BytesIO, content)
        return f"@@PLUGINFILE@@/{quote(name)}"


def _without_named_bullets(markdown: str) -> str:
    """In a closing quote, `- int: four bytes` would pass for a hint or a trap."""
    for bullet in reversed(list(_NAMED_BULLET.finditer(masked(markdown)))):
        markdown = f"{markdown[: bullet.end()]}\\{markdown[bullet.end() :]}"
    return markdown


def _is_stock(feedback: Prose) -> bool:
    return bool(_STOCK_FEEDBACK.fullmatch(one_line(re.sub("<[^<>]*>", "", feedback.text))))
