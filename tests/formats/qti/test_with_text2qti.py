"""text2qti is another program that writes QTI for Canvas, and many teachers use its files."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image
from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from tests.formats.banks import bring_in
from tests.formats.qti.packages import exported, trees

# Each kind in text2qti's words, and in ours.
KINDS = {
    "choice": (
        "1. Which is a vector?\n... It has a direction.\na) Speed\n... A scalar.\n*b) Velocity\n",
        "## Which is a vector?\n<!-- shuffle: no -->\n- [ ] Speed\n  - A scalar.\n- [x] Velocity\n"
        "\n> It has a direction.\n",
    ),
    "truth": (
        "1. Mass is a vector.\na) True\n*b) False\n",
        "## Mass is a vector.\n- [ ] True\n- [x] False\n",
    ),
    "multi": (
        "1. Which are prime?\n[*] 2\n[ ] 4\n... Even.\n[*] 5\n",
        "## Which are prime?\n<!-- shuffle: no -->\n- [x] 2\n- [ ] 4\n  - Even.\n- [x] 5\n",
    ),
    "text": (
        "1. The unit of force?\n* newton\n* N*1\n",
        "## The unit of force?\n```quiz\ntext: newton | N*1\n```\n",
    ),
    "margin": (
        "Points: 2\n1. What is $\\sqrt{2} < x$?\n... A root.\n- Not 2.\n= 1.41 +- 0.01\n",
        "## What is $\\sqrt{2} < x$?\n<!-- points: 2 -->\n```quiz\nnumber: 1.41 +- 0.01\n"
        "trap same: 2\n```\n> A root.\n>\n> - same: Not 2.\n",
    ),
    "integer": ("1. Two and three?\n= 5\n", "## Two and three?\n```quiz\ninteger: 5\n```\n"),
    "essay": ("1. Why?\n... Because.\n____\n", "## Why?\n> Because.\n"),
    "heading": (
        "Text title: Forces\nText: Forces\n\n1. Why?\n... So.\n____\n",
        "# Forces\n## Why?\n> So.\n",
    ),
    "group": (
        "GROUP\npick: 1\npoints per question: 3\n1. Twice 1?\n= 2\n\n2. Twice 2?\n= 4\nEND_GROUP\n",
        "## Twice @{n}?\n<!-- id: twice; points: 3 -->\n```quiz\nvary n: 1, 2\ninteger: 2*n\n```\n",
    ),
    "picture": (
        "1. What is ![a dot](dot.png)?\n* dot\n",
        "## What is ![a dot](dot.png)?\n```quiz\ntext: dot\n```\n",
    ),
}
NAMES = ("ident", "identifier", "identifierref", "href", "linkrefid", "title")
FIXED_TEXTS = ("fieldlabel", "setvar", "selection_number", "schema", "schemaversion")


@pytest.fixture
def text2qti(learner, monkeypatch):
    monkeypatch.chdir(learner.folder)
    Image.new("RGB", (2, 2)).save("dot.png")
    return lambda text: QTI(Quiz(text, config=Config())).zip_bytes()


def structure(element):
    """All but the names and the prose."""
    attributes = {
        key: "" if key in NAMES or "schemaLocation" in key else value
        for key, value in element.attrib.items()
    }
    text = (element.text or "").strip()
    is_fixed = element.tag in FIXED_TEXTS or text.endswith("_question")
    return element.tag, attributes, text * is_fixed, list(map(structure, element))


@pytest.mark.parametrize("kind", KINDS)
def test_an_export_has_the_same_elements(learner, text2qti, kind):
    theirs, ours = trees(text2qti(KINDS[kind][0])), trees(exported(learner, KINDS[kind][1])[0])
    assert set(ours) == {"manifest", "quiz", "questestinterop"}
    for name, tree in theirs.items():
        assert structure(ours[name]) == structure(tree)


def test_an_export_has_the_same_settings_numbers_and_math(learner, text2qti):
    their_text, our_text = KINDS["margin"]
    theirs = trees(text2qti(f"Quiz title: T\nShuffle answers: true\n{their_text}"))
    ours = trees(exported(learner, f"---\ntitle: T\n---\n{our_text}")[0])

    def values(package):
        numbers = ("points_possible", "varequal", "vargte", "varlte")
        settings = (e for e in package["quiz"].iter() if not e.tag.endswith(("ref", *numbers)))
        elements = [*package["quiz"].iter(), *package["questestinterop"].iter()]
        stem = package["questestinterop"].findtext(".//mattext")
        return (
            [(each.text or "").strip() for each in settings],
            [pytest.approx(float(each.text)) for each in elements if each.tag in numbers],
            stem[stem.index("<img") : stem.index("data-ignore")],
        )

    assert values(ours) == values(theirs)


def test_the_manifest_lists_every_file_and_a_picture_has_the_same_address(learner, text2qti):
    for package in (text2qti(KINDS["picture"][0]), exported(learner, KINDS["picture"][1])[0]):
        found = trees(package)
        listed = [file.get("href") for file in found["manifest"].iter("file")]
        members = ZipFile(BytesIO(package)).namelist()
        assert sorted(members) == sorted(["imsmanifest.xml", "non_cc_assessments/", *listed])
        stem = found["questestinterop"].findtext(".//mattext")
        assert f'src="%24IMS-CC-FILEBASE%24/{listed[-1]}"' in stem


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (KINDS["choice"][0], ["2"], ["1"]),
        (KINDS["truth"][0], ["2"], ["1"]),
        ("1. Mass is a scalar.\na) False\n*b) True\n", ["1"], ["2"]),
        (KINDS["multi"][0], ["1 3"], ["1", "1 2 3"]),
        (KINDS["text"][0], ["Newton", "N*1"], ["joule", "Nx1"]),
        (KINDS["margin"][0], ["1.4", "1.42"], ["1.399", "1.421"]),
        (KINDS["integer"][0], ["5"], ["6"]),
        ("1. About?\n= -200 +- 5%\n", ["-190", "-210"], ["-189", "200"]),
        ("1. Between?\n= [1.2598, 1.26]\n", ["1.2598", "1.26"], ["1.2597", "1.2601"]),
    ],
)
def test_its_questions_come_with_their_keys(learner, text2qti, text, right, wrong):
    came = bring_in(learner, "quiz.zip", text2qti(text))
    assert (came.takes(*right, *wrong), came.losses, came.skipped) == (right, [], [])


def test_its_feedback_math_points_and_pictures_come_along(learner, text2qti):
    text = "\n".join(KINDS[kind][0] for kind in ("choice", "margin", "essay", "picture"))
    came = bring_in(learner, "quiz.zip", text2qti(f"Quiz title: Week 1\n{text}"))
    choice, number, essay, picture = (card.note for card in came.cards)
    assert (choice.options[0].feedback, choice.quote) == ("A scalar.", "It has a direction.")
    assert (number.question, number.points) == (r"What is $\sqrt{2} < x$?", 2)
    assert number.quote == "A root.\n\n- **If wrong:** Not 2."
    assert (essay.kind, essay.quote) == ("basic", "Because.")
    (file,) = (came.report.path / "media").iterdir()
    assert file.read_bytes() == (learner.folder / "dot.png").read_bytes()
    assert picture.question == f"What is ![a dot](media/{file.name})?"
    assert came.cards[0].deck.title == "Week 1"


@pytest.mark.parametrize(("pick", "are_siblings"), [(1, True), (2, False)])
def test_a_group_that_picks_one_is_a_family(learner, text2qti, pick, are_siblings):
    questions = "".join(f"{n}. Twice {n}?\n= {2 * n}\n\n" for n in (1, 2, 3))
    text = f"GROUP\npick: {pick}\npoints per question: 3\n{questions}END_GROUP\n"
    notes = [card.note for card in bring_in(learner, "quiz.zip", text2qti(text)).cards]
    assert [note.points for note in notes] == [3, 3, 3]
    (family,) = {note.family for note in notes}
    assert bool(family) == are_siblings


def test_a_heading_is_a_topic_and_what_asks_nothing_is_listed(learner, text2qti):
    text = f"{KINDS['heading'][0]}\nText: Read this.\n\n1. Send a file.\n^^^^\n"
    came = bring_in(learner, "quiz.zip", text2qti(text))
    assert came.note.topic == "Forces"
    assert [loss.reason for loss in came.skipped] == [
        "A description asks nothing.",
        "The type 'file_upload_question' is not supported.",
    ]
