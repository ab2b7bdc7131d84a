"""Builds the XML of a package."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element, indent, tostring

from initquiz.formats.bank.texts import legal_in_xml

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def element(tag: str, *content: Element | str, **attributes: str) -> Element:
    made = Element(tag, attributes)
    made.text = "".join(each for each in content if isinstance(each, str))
    made.extend([each for each in content if isinstance(each, Element)])
    return made


def root(tag: str, namespace: str, schema: str, *children: Element, **attributes: str) -> Element:
    attributes |= {
        "xmlns": namespace,
        "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
        "xsi:schemaLocation": f"{namespace} {schema}",
    }
    return element(tag, *children, **attributes)


def nested(path: str, *content: Element | str) -> Element:
    """For `a/b`, an <a> with a <b> that has the content."""
    outer, _, inner = path.partition("/")
    return element(outer, nested(inner, *content)) if inner else element(outer, *content)


def metadata(fields: Mapping[str, str]) -> Element:
    listed = (
        element("qtimetadatafield", element("fieldlabel", label), element("fieldentry", entry))
        for label, entry in fields.items()
    )
    return element("qtimetadata", *listed)


def as_xml(tree: Element, level: int = 0) -> str:
    indent(tree, level=level)
    return f"{'  ' * level}{legal_in_xml(tostring(tree, encoding='unicode'))}\n"
