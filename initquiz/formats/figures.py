"""A question's figures as SVG pictures, which a format then carries like a deck's own."""

from collections.abc import Sequence
from hashlib import sha256

from initquiz.cards.figures import Figure
from initquiz.cards.question import Field, Question
from initquiz.language import tr

# The content of each picture, by the file name that Markdown has for it.
FigureFiles = dict[str, bytes]

# Two fit side by side on a paper.
_ZOOM_OF_ONE, _ZOOM_OF_SEVERAL = 1.1, 0.8


def with_pictures(question: Question, files: FigureFiles) -> Question:
    """Its figures as images, after its stem and its prompts. Raises ProblemError if one fails."""

    def placed(field: Field) -> Field:
        return field._replace(prompt=before_pictures(field.prompt, field.figures, files))

    return question._replace(
        stem=before_pictures(question.stem, question.figures, files),
        fields=tuple(map(placed, question.fields)),
        steps=tuple(map(placed, question.steps)),
    )


def before_pictures(markdown: str, figures: Sequence[Figure], files: FigureFiles) -> str:
    """`markdown` and then an image of each figure, which is added to `files`."""
    if not figures:
        return markdown
    from initquiz.charts.svg.drawing import to_svg

    images = []
    for figure in figures:
        zoom = _ZOOM_OF_ONE if len(figures) == 1 else _ZOOM_OF_SEVERAL
        content = to_svg(figure.chart(), zoom).encode()
        # Named by content: Anki keeps all pictures in one folder, and a name must tell nothing.
        name = f"figure-{sha256(content).hexdigest()[:16]}.svg"
        files[name] = content
        images.append(f"![{figure.label or tr('Figure')}]({name})")
    return f"{markdown}\n\n{' '.join(images)}"
