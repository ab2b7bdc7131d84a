from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.errors import UserError
from initquiz.formats import format_to_read, format_to_write
from initquiz.formats.format import ReadOptions
from initquiz.formats.workbook import sheets
from initquiz.formats.workbook.dates import is_date_format, shown_date
from initquiz.formats.workbook.numbers import shown_number
from initquiz.prose.terminal import plain
from tests.formats.workbooks import (
    Xml,
    ods_cell,
    write_compound_file,
    write_ods,
    write_xls,
    write_xlsx,
)
from tests.learner import run_json

PETS = [["dog", "perro"], ["cat", "gato"]]
WRITERS = {"xlsx": write_xlsx, "ods": write_ods, "xls": write_xls}


@pytest.fixture(params=WRITERS)
def write(request, tmp_path):
    return lambda sheets: WRITERS[request.param](tmp_path / f"pets.{request.param}", sheets)


def read(path, **options):
    options = ReadOptions(int, **options)
    with format_to_read(path, options).read(path, options) as source:
        return [note for entry in source.entries for note in entry.notes], source


def sides(path, **options):
    return [[plain(note.question), plain(note.quote)] for note in read(path, **options)[0]]


def test_a_sheet_may_have_a_title_a_margin_and_empty_rows(write):
    rows = [["Pets"], [], [None, "Answer", "Question"], [None, "perro", "dog"], [], [None, "gato"]]
    report = run_json("import", write({"Sheet1": rows}))

    assert (report["deck"], report["cards"], report["first_card"]) == ("pets", 1, PETS[0])
    assert [loss["where"] for loss in report["skipped"]] == ["Sheet1, row 6"]
    assert report["remarks"] == [
        "Row 3 is the header: Answer | Question. If it is a card, use --header 0."
    ]


def test_each_of_several_sheets_is_a_topic_with_a_header_of_its_own(write):
    food = [["뜻", "단어"], ["pan", "bread"]]
    notes, source = read(write({"Read me": [["Hello"]], "Pets": PETS, "음식": food, "Empty": []}))

    assert [(note.topic, note.question) for note in notes] == [
        ("Pets", "dog"),
        ("Pets", "cat"),
        ("음식", "bread"),
    ]
    assert [loss.where for loss in source.skipped] == ["Read me"]
    assert [remark[:10] for remark in source.remarks] == ["Pets: No r", "음식: Row 1 "]


def test_a_lone_sheet_is_no_topic_and_obeys_the_options(write):
    path = write({"Sheet1": [["Tier", "Nom"], ["perro", "dog"]]})
    (note,), _ = read(path, header=1, columns=["back", "front"])
    assert (note.topic, note.question, note.quote) == ("", "dog", "perro")


def test_a_whole_number_has_no_decimals(write):
    assert sides(write({"S": [["a", 3], ["b", -0.5], ["c", 1234567890123]]})) == [
        ["a", "3"],
        ["b", "-0.5"],
        ["c", "1234567890123"],
    ]


def test_an_exported_table_may_come_back_as_a_sheet(write):
    rows = [["#markdown:true"], ["#columns:Back", "Front"], ["*perro*", "dog"]]
    (note,), _ = read(write({"S": rows}))
    assert (note.question, note.quote) == ("dog", "*perro*")


@pytest.mark.parametrize("name", ["a.apkg", "a.csv", "a.zip", "a.xlsx", "a"])
def test_a_workbook_is_known_under_any_name(write, tmp_path, name):
    assert sides(write({"S": PETS}).rename(tmp_path / name)) == PETS


def test_text_that_is_named_as_a_workbook_is_a_table(tmp_path):
    (tmp_path / "a.xls").write_text("dog\tperro\ncat\tgato\n")
    assert sides(tmp_path / "a.xls") == PETS


def test_no_table_is_written_under_a_workbooks_name(tmp_path):
    with pytest.raises(UserError, match="names no format"):
        format_to_write(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, 0, "0.3"),
        (0.00001, 0, "0.00001"),
        (6.022e23, 0, "6.022E+23"),
        (0.25, 9, "25%"),
        (0.12345, "0.0%", "12.3%"),
        (2.5, "0.00", "2.50"),
        (2.5, "0", "3"),
        (0.5, "#.##", ".5"),
        (1234567.891, 4, "1,234,567.89"),
        (7, "000", "007"),
        (5551234, "000-0000", "555-1234"),
        (-5, '"$"#,##0.00', "-$5.00"),
        (-5, r"0.00\ [$€-407];[Red]\-0.00\ [$€-407]", "-5.00 €"),
        (1500000, '0.0,,"M"', "1.5M"),
        (9.81, '0.0" m/s²"', "9.8 m/s²"),
        (3, 'General" days"', "3 days"),
        (0.000099999, 11, "1.00E-04"),
        (47000, 48, "47.0E+3"),
        (0.75, 12, "3/4"),
        (1.5, "# ?/8", "1 4/8"),
        (5, "[>9]0.0;0.00", "5"),
        (16565, 14, "1945-05-08"),
        (16565, 31, "1945-05-08"),
        (16565, "mmmm yyyy", "May 1945"),
        (16565, "dd/mm/yy;@", "08/05/45"),
        (16565, 'yyyy"년" m"월" d"일"', "1945년 5월 8일"),
        (16565, "[$-407]d. mmmm yyyy", "1945-05-08"),
        (-40345, "[$-409]d mmm yyyy", "14 Jul 1789"),
        (16565.628, 22, "1945-05-08 15:04"),
        (0.628, 18, "3:04 PM"),
        (223.13 / 86400, "m:ss.00", "3:43.13"),
        (1.5, 46, "36:00:00"),
    ],
)
def test_numbers_and_dates_read_as_excel_shows_them(tmp_path, value, code, shown):
    rows = [["q", Xml(f's="1"><v>{value}</v>')]]
    assert sides(write_xlsx(tmp_path / "a.xlsx", {"S": rows}, formats=[code])) == [["q", shown]]


@given(st.floats(-1e300, 1e300), st.text('0#?.,/%E+-;"\\[]$_* 1dhms', max_size=10))
def test_no_format_code_stops_an_import(value, code):
    show = shown_date if is_date_format(code) else shown_number
    assert isinstance(show(value, code), str)


def test_days_may_be_counted_from_1904(tmp_path):
    rows, settings = [["q", Xml('s="1"><v>1</v>')]], '<workbookPr date1904="1"/>'
    path = write_xlsx(tmp_path / "a.xlsx", {"S": rows}, formats=[14], settings=settings)
    assert sides(path) == [["q", "1904-01-02"]]


def test_numbers_and_dates_read_as_libreoffice_shows_them(tmp_path):
    share = 'office:value-type="percentage" office:value="0.255" table:number-columns-repeated="2"'
    day = 'office:value-type="date" office:date-value="1945-05-08"'
    rows = [[ods_cell("25,5<text:s/>%", share)], ["q", ods_cell("8. Mai 1945", day)]]
    assert sides(write_ods(tmp_path / "a.ods", {"S": rows})) == [
        ["25,5 %", "25,5 %"],
        ["q", "8. Mai 1945"],
    ]


def test_an_xls_file_is_said_to_lose_its_formats(tmp_path):
    _, source = read(write_xls(tmp_path / "a.xls", {"S": [["q", 0.25]]}))
    assert "Save it as .xlsx" in source.losses[0].reason


def test_a_raised_digit_stays_raised(tmp_path):
    raised = '<r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r>'
    strings = f"<si><t>q</t></si><si><r><t>x &lt; 10</t></r>{raised}</si>"
    rows = [[Xml('t="s"><v>0</v>'), Xml('t="s"><v>1</v>')]]
    style = (
        '<style:style style:name="T1" style:family="text">'
        '<style:text-properties style:text-position="super 58%"/></style:style>'
    )
    cell = ods_cell('x &lt; 10<text:span text:style-name="T1">2</text:span>')

    assert sides(write_xlsx(tmp_path / "a.xlsx", {"S": rows}, strings=strings)) == [
        ["q", "x < 10²"]
    ]
    assert sides(write_ods(tmp_path / "a.ods", {"S": [["q", cell]]}, styles=style)) == [
        ["q", "x < 10²"]
    ]


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    def rows(first):
        return {"S": [["Chapter", "Word", "Meaning"], [first, *PETS[0]], [None, *PETS[1]]]}

    merge = '<mergeCells><mergeCell ref="A2:A3"/></mergeCells>'
    spanning = ods_cell("Pets", 'office:value-type="string" table:number-rows-spanned="2"')
    for path in (
        write_xlsx(tmp_path / "a.xlsx", rows("Pets"), ending=merge),
        write_ods(tmp_path / "a.ods", rows(spanning)),
    ):
        assert [note.topic for note in read(path)[0]] == ["Pets", "Pets"]


def test_what_a_workbook_leaves_behind_is_listed(tmp_path):
    rows = [
        ["sum", Xml("><f>1+1</f><v>2</v>")],
        ["error", Xml('t="e"><f>1/0</f><v>#DIV/0!</v>')],
        ["never opened", Xml("><f>1+1</f>")],
    ]
    path = write_xlsx(tmp_path / "a.xlsx", {"S": rows, "Lists": PETS}, hidden=["Lists"])
    with ZipFile(path, "a") as archive:
        archive.writestr("xl/media/image1.png", b"")

    notes, source = read(path)

    assert [note.quote for note in notes] == ["2"]
    assert [loss.where for loss in source.skipped] == ["Lists", "S, row 2", "S, row 3"]
    for loss, words in zip(source.losses, ["pictures", "#DIV/0!", "no result"], strict=True):
        assert words in loss.reason


def test_a_workbook_that_is_cut_short_is_refused(write):
    path = write({"S": PETS})
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(UserError, match="damaged, cut short"):
        read(path)


def test_a_workbook_with_a_password_is_refused(tmp_path):
    locked = "<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>"
    for path in (
        write_compound_file(tmp_path / "a.xlsx", "EncryptedPackage", bytes(4096)),
        write_ods(tmp_path / "a.ods", {"S": PETS}, manifest=locked),
    ):
        with pytest.raises(UserError, match="has a password"):
            read(path)


def test_a_cell_that_lies_far_out_is_named(tmp_path):
    far = Xml('><v>1</v></c></row><row r="900000"><c r="CV900000"><v>1</v>')
    gap = Xml('<table:table-cell table:number-columns-repeated="16000"/>')
    with pytest.raises(UserError, match="'S' reaches row 900,000 and column 100,"):
        read(write_xlsx(tmp_path / "a.xlsx", {"S": [["a", far]]}))
    with pytest.raises(UserError, match="'S' reaches row 701 and column 16,001,"):
        read(write_ods(tmp_path / "a.ods", {"S": [*[[]] * 700, [gap, "x"]]}))


def test_a_workbook_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_UNPACKED_MEGABYTES", 1)
    with pytest.raises(UserError, match="more than 1 MB"):
        read(write_xlsx(tmp_path / "a.xlsx", {"S": [["a", "b" * 1_000_000]]}))
