"""The note types of our exports. Anki updates a note only while its type keeps its id and shape."""

from initquiz.formats.anki.collection import NoteType, Template

PLAIN_ID, CLOZE_ID = 1_726_480_913_001, 1_726_480_913_002

_ANSWER = "{{FrontSide}}\n<hr id=answer>\n"
_HINT = "{{#Hint}}<p>{{hint:Hint}}</p>{{/Hint}}"
_TYPED = "{{#Typed}}{{type:Typed}}{{/Typed}}"

# One type serves plain, typed and reversed notes, so that a note can turn from one into another.
PLAIN = NoteType(
    PLAIN_ID,
    "initquiz",
    is_cloze=False,
    fields=["Front", "Back", "Typed", "Hint", "Reverse"],
    templates=[
        Template("{{Front}}" + _HINT + _TYPED, "{{Front}}\n<hr id=answer>\n" + _TYPED + "{{Back}}"),
        Template("{{#Reverse}}{{Back}}" + _HINT + "{{/Reverse}}", _ANSWER + "{{Front}}"),
    ],
)
CLOZE = NoteType(
    CLOZE_ID,
    "initquiz cloze",
    is_cloze=True,
    fields=["Text", "Back", "Hint"],
    templates=[
        Template("{{cloze:Text}}" + _HINT, "{{cloze:Text}}{{#Back}}<hr id=answer>{{Back}}{{/Back}}")
    ],
)

STYLE = """\
.card { font: 20px/1.5 system-ui, sans-serif; max-width: 40em; margin: 1em auto; padding: 0 1em; }
.cloze { font-weight: bold; color: #2a7ae2; }
pre { overflow-x: auto; }
table { border-collapse: collapse; }
th, td { border: 1px solid #8888; padding: 0.2em 0.6em; }
"""
