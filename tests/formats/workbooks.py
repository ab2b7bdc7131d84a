"""Small workbooks, written as Excel and LibreOffice write them."""

import struct
from html import escape
from zipfile import ZIP_DEFLATED, ZipFile

EXCEL = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = 'xmlns="http://schemas.openxmlformats.org/package/2006/relationships"'
OPEN_DOCUMENT = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "style", "table", "text", "manifest")
)


class Xml(str):
    """A cell as it stands in the file. In an .xlsx, it starts after the cell's reference."""


def write_xlsx(path, sheets, *, formats=(), strings="", settings="", ending="", hidden=()):
    """Style N has the Nth of `formats`, from 1. Each is a code, or a built-in format's number."""

    def cell(place, value):
        if isinstance(value, Xml):
            return f'<c r="{place}" {value}</c>'
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return "" if value is None else f'<c r="{place}"><v>{value}</v></c>'

    def row(number, values):
        cells = (cell(f"{chr(65 + i)}{number}", value) for i, value in enumerate(values))
        return f'<row r="{number}">{"".join(cells)}</row>'

    codes = styles = names = links = ""
    for number, code in enumerate(formats, 164):
        if isinstance(code, str):
            codes += f'<numFmt numFmtId="{number}" formatCode="{escape(code)}"/>'
        styles += f'<xf numFmtId="{number if isinstance(code, str) else code}"/>'
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for n, (name, rows) in enumerate(sheets.items(), 1):
            state = "hidden" if name in hidden else "visible"
            names += f'<sheet name="{name}" sheetId="{n}" state="{state}" r:id="r{n}"/>'
            links += (
                f'<Relationship Id="r{n}" Type="{RELATIONS}/worksheet" '
                f'Target="worksheets/sheet{n}.xml"/>'
            )
            data = "".join(row(*numbered) for numbered in enumerate(rows, 1))
            archive.writestr(
                f"xl/worksheets/sheet{n}.xml",
                f"<worksheet {EXCEL}><sheetData>{data}</sheetData>{ending}</worksheet>",
            )
        parts = {
            "_rels/.rels": f'<Relationships {PACKAGE}><Relationship Id="r" '
            f'Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
            "xl/workbook.xml": f'<workbook {EXCEL} xmlns:r="{RELATIONS}">{settings}'
            f"<sheets>{names}</sheets></workbook>",
            "xl/_rels/workbook.xml.rels": f"<Relationships {PACKAGE}>{links}</Relationships>",
            "xl/sharedStrings.xml": f"<sst {EXCEL}>{strings}</sst>",
            "xl/styles.xml": f"<styleSheet {EXCEL}><numFmts>{codes}</numFmts>"
            f'<cellXfs><xf numFmtId="0"/>{styles}</cellXfs></styleSheet>',
        }
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def ods_cell(content, attributes='office:value-type="string"'):
    return Xml(f"<table:table-cell {attributes}><text:p>{content}</text:p></table:table-cell>")


def write_ods(path, sheets, *, styles="", manifest=""):
    def cell(value):
        if isinstance(value, Xml):
            return value
        if isinstance(value, str):
            return ods_cell(escape(value))
        if value is None:
            return "<table:table-cell/>"
        return ods_cell(value, f'office:value-type="float" office:value="{value}"')

    def table(name, rows):
        padding = '<table:table-cell table:number-columns-repeated="1000"/></table:table-row>'
        body = "".join(f"<table:table-row>{''.join(map(cell, row))}{padding}" for row in rows)
        rest = f'<table:table-row table:number-rows-repeated="1048000">{padding}'
        return f'<table:table table:name="{name}">{body}{rest}</table:table>'

    tables = "".join(table(*sheet) for sheet in sheets.items())
    with ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "META-INF/manifest.xml",
            f"<manifest:manifest {OPEN_DOCUMENT}>{manifest}</manifest:manifest>",
        )
        archive.writestr(
            "content.xml",
            f"<office:document-content {OPEN_DOCUMENT}>"
            f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>"
            f"<office:spreadsheet>{tables}</office:spreadsheet></office:body>"
            "</office:document-content>",
        )
    return path


def write_xls(path, sheets):
    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def start(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def cell(row, column, value):
        place = struct.pack("<HHH", row, column, 0)
        if isinstance(value, str):
            return record(
                0x204, place + struct.pack("<HB", len(value), 1) + value.encode("utf-16-le")
            )
        return b"" if value is None else record(0x203, place + struct.pack("<d", value))

    end, first_offset, names, body = record(0x0A), 4096, b"", b""
    for name, rows in sheets.items():
        about = struct.pack("<IHBB", first_offset + len(body), 0, len(name), 1)
        names += record(0x85, about + name.encode("utf-16-le"))
        cells = (cell(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row))
        body += start(0x10) + b"".join(cells) + end
    stream = (start(0x05) + names + end).ljust(first_offset, b"\0") + body
    return write_compound_file(path, "Workbook", stream)


def write_compound_file(path, name, stream):
    """With one stream, of 4 to 60 KB."""
    free, last, sectors = -1, -2, -(-len(stream) // 512)

    def entry(name, kind, child, sector, size):
        fields = (name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, free, child)
        return struct.pack("<64sHBBiii36xiQ", *fields, sector, size)

    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10i", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, last, 0, last, 0, 0
    )
    chain = struct.pack(f"<{sectors + 2}i", -3, last, *range(3, sectors + 2), last)
    directory = entry("Root Entry", 5, 1, last, 0) + entry(name, 2, free, 2, len(stream))
    path.write_bytes(
        header.ljust(512, b"\xff")
        + chain.ljust(512, b"\xff")
        + directory.ljust(512, b"\0")
        + stream.ljust(512 * sectors, b"\0")
    )
    return path
