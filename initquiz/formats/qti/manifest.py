"""The files beside a quiz's questions: the list of the package's contents, and the settings."""

from collections.abc import Iterable
from datetime import UTC, datetime
from html import escape
from xml.etree.ElementTree import Element

from initquiz.deck.model import Deck
from initquiz.formats.qti.elements import element, nested, root
from initquiz.formats.qti.package import SETTINGS

_IMS = "http://www.imsglobal.org/xsd"
_CANVAS = "canvas.instructure.com/xsd/cccv1p0"
_SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"

# Those of a new quiz in Canvas, in its order. One with no value is off.
_QUIZ = """
    title={title} description={description} shuffle_answers={shuffle} scoring_policy=keep_highest
    hide_results= quiz_type=assignment points_possible={points} require_lockdown_browser
    require_lockdown_browser_for_results require_lockdown_browser_monitor
    lockdown_browser_monitor_data= show_correct_answers=true anonymous_submissions could_be_locked
    allowed_attempts=1 one_question_at_a_time cant_go_back available one_time_results
    show_correct_answers_last_attempt only_visible_to_overrides module_locked
"""
_ASSIGNMENT = """
    title={title} due_at= lock_at= unlock_at= module_locked workflow_state=unpublished
    assignment_overrides= quiz_identifierref={ident} allowed_extensions= has_group_category
    points_possible={points} grading_type=points all_day submission_types=online_quiz position=1
    turnitin_enabled vericite_enabled peer_review_count=0 peer_reviews automatic_peer_reviews
    anonymous_peer_reviews grade_group_students_individually freeze_on_copy omit_from_final_grade
    intra_group_peer_reviews only_visible_to_overrides post_to_sis moderated_grading grader_count=0
    grader_comments_visible_to_graders=true anonymous_grading graders_anonymous_to_graders
    grader_names_visible_to_final_grader=true anonymous_instructor_annotations
    post_policy/post_manually
"""


def settings(deck: Deck, ident: str, points: str, *, shuffle: bool) -> Element:
    values = {
        "title": deck.title or deck.id,
        "description": escape(deck.description),
        "shuffle": str(shuffle).lower(),
        "points": points,
        "ident": ident,
    }

    def listed(table: str) -> list[Element]:
        entries = (entry.partition("=") for entry in table.split())
        return [
            nested(path, value.format_map(values) if has_value else "false")
            for path, has_value, value in entries
        ]

    return root(
        "quiz",
        f"http://{_CANVAS}",
        f"https://{_CANVAS}.xsd",
        *listed(_QUIZ),
        element("assignment", *listed(_ASSIGNMENT), identifier=f"{ident}_assignment"),
        element("assignment_group_identifierref", f"{ident}_assignment_group"),
        element("assignment_overrides"),
        identifier=ident,
    )


def manifest(deck: Deck, ident: str, media: Iterable[str]) -> Element:
    quiz = element(
        "resource",
        element("file", href=f"{ident}/{ident}.xml"),
        element("dependency", identifierref=f"{ident}_settings"),
        identifier=ident,
        type="imsqti_xmlv1p2",
    )
    others = [
        _resource(f"{ident}_settings", _SETTINGS_TYPE, f"{ident}/{SETTINGS}"),
        *(_resource(f"{ident}_file_{n}", "webcontent", path) for n, path in enumerate(media, 1)),
    ]
    return root(
        "manifest",
        f"{_IMS}/imsccv1p1/imscp_v1p1",
        f"{_IMS}/imscp_v1p1.xsd {_IMS}/imsmd_v1p2 {_IMS}/imsmd_v1p2p2.xsd",
        _about(deck),
        element("organizations"),
        element("resources", quiz, *others),
        **{"identifier": f"{ident}_manifest", "xmlns:imsmd": f"{_IMS}/imsmd_v1p2"},
    )


def _about(deck: Deck) -> Element:
    today = datetime.now(UTC).date().isoformat()
    rights = element(
        "imsmd:rights",
        nested("imsmd:copyrightAndOtherRestrictions/imsmd:value", "yes"),
        nested("imsmd:description/imsmd:string", deck.license),
    )
    described = element(
        "imsmd:lom",
        nested("imsmd:general/imsmd:title/imsmd:string", deck.title or deck.id),
        nested("imsmd:lifeCycle/imsmd:contribute/imsmd:date/imsmd:dateTime", today),
        rights,
    )
    return element(
        "metadata", element("schema", "IMS Content"), element("schemaversion", "1.1.3"), described
    )


def _resource(ident: str, kind: str, path: str) -> Element:
    return element("resource", element("file", href=path), identifier=ident, type=kind, href=path)
