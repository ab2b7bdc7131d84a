"""Writes and opens QTI packages."""

from html import escape
from io import BytesIO
from xml.etree.ElementTree import fromstring
from zipfile import ZIP_DEFLATED, ZipFile

from initquiz.study.transfer.exporting import export_deck


def zipped(files):
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in {"imsmanifest.xml": "<manifest/>", **files}.items():
            archive.writestr(name, data)
    return content.getvalue()


def exported(learner, deck, variants=3):
    """The package's bytes, and what was lost. `deck` is a path, or a deck's text."""
    path = learner.folder / "out.qti.zip"
    deck = learner.write_deck(deck) if isinstance(deck, str) else deck
    done = export_deck(learner.library, deck, path, variants=variants)
    return path.read_bytes(), [loss.reason for loss in done.losses]


def trees(package):
    """Each XML file, with no namespaces, by its first tag."""
    with ZipFile(BytesIO(package)) as archive:
        roots = [fromstring(archive.read(n)) for n in archive.namelist() if n.endswith(".xml")]
    for element in (element for root in roots for element in root.iter()):
        element.tag = element.tag.rpartition("}")[2]
    return {root.tag: root for root in roots}


def items(package):
    return list(trees(package)["questestinterop"].iter("item"))


def field(item, label):
    return item.findtext(f".//qtimetadatafield[fieldlabel='{label}']/fieldentry")


def quiz(*content, ident="q", title="Week 1"):
    section = f'<section ident="root_section">{"".join(content)}</section>'
    return questestinterop(f'<assessment ident="{ident}" title="{title}">{section}</assessment>')


def questestinterop(content):
    namespace = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
    return (
        f'<?xml version="1.0"?>\n<questestinterop xmlns="{namespace}">{content}</questestinterop>'
    )


def item(kind, text, responses="", conditions="", rest="", ident="i", **fields):
    """As Canvas writes one. With no kind, as other programs do."""
    fields = {"question_type": f"{kind}_question", **fields} if kind else fields
    return (
        f'<item ident="{ident}" title="Question"><itemmetadata>{metadata(**fields)}</itemmetadata>'
        f"<presentation>{material(f'<div>{text}</div>', 'html')}{responses}</presentation>"
        f"<resprocessing>{conditions}</resprocessing>{rest}</item>"
    )


def metadata(**fields):
    listed = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel>"
        f"<fieldentry>{entry}</fieldentry></qtimetadatafield>"
        for label, entry in fields.items()
    )
    return f"<qtimetadata>{listed}</qtimetadata>"


def material(text, markup="plain"):
    return f'<material><mattext texttype="text/{markup}">{escape(text)}</mattext></material>'


def menu(ident, prompt, *options, cardinality="Single"):
    """Each option is its own ident."""
    labels = "".join(f'<response_label ident="{o}">{material(o)}</response_label>' for o in options)
    return (
        f'<response_lid ident="{ident}" rcardinality="{cardinality}">{material(prompt)}'
        f"<render_choice>{labels}</render_choice></response_lid>"
    )


def box(kind="String"):
    return f'<response_str ident="r"><render_fib fibtype="{kind}"/></response_str>'


def equal(value, response="r", comparison="varequal"):
    return f'<{comparison} respident="{response}">{value}</{comparison}>'


def scoring(tests, score=100, action="Set"):
    change = f'<setvar varname="SCORE" action="{action}">{score}</setvar>'
    return f"<respcondition><conditionvar>{tests}</conditionvar>{change}</respcondition>"


def capital(text="Capital of France?", **more):
    return item("short_answer", text, box(), scoring(equal("Paris")), **more)
