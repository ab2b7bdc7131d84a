import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.cards.making import cards_of
from initquiz.deck.model import Note
from initquiz.deck.reader import read_deck
from initquiz.deck.writer import write_note
from initquiz.errors import UserError
from initquiz.formats.cells import as_cell, from_cell
from initquiz.formats.format import Export, ReadOptions
from initquiz.formats.table import FORMAT
from initquiz.formats.variants import variants
from initquiz.prose.escaping import escape
from initquiz.prose.terminal import plain
from tests import author
from tests.formats.banks import PROBLEMS
from tests.learner import run, run_json

PETS = [("dog", "perro"), ("cat", "gato")]


@pytest.fixture
def read(tmp_path):
    def read(content, name="cards.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_file(path, **options)

    return read


def read_file(path, **options):
    with FORMAT.read(path, ReadOptions(int, **options)) as source:
        return [note for entry in source.entries for note in entry.notes], source


def sides(notes):
    return [(plain(note.question), plain(note.quote)) for note in notes]


@pytest.mark.parametrize(
    "text",
    [
        "dog,perro\ncat,gato",
        "dog;perro\r\ncat;gato\r\n",
        "dog\tperro\rcat\tgato\r",
        "dog|perro\ncat|gato\n",
        '\ufeff"dog", "perro"\n\n,\n"cat", "gato"\n',
        "```csv\nfront,back\ndog,perro\ncat,gato\n```\n",
        "sep=;\ndog;perro\ncat;gato\n",
        "#Separator:Pipe,,,\n#html:false,,,\ndog|perro\n# a remark\ncat|gato\n",
        "#separator:colon\ndog:perro\ncat:gato\n",
        "#separator:Comma;\ndog;perro\ncat;gato\n",
        "#separator:tab\n#columns:Back\tFront\nperro\tdog\ngato\tcat\n",
        ",dog,perro,\n,cat,gato,\n",
        " FRONT ,Back Side\ndog,perro\ncat,gato\n",
        "Answer,Question\nperro,dog\ngato,cat\n",
        "뜻,단어\nperro,dog\ngato,cat\n",
        "答え,問題\nperro,dog\ngato,cat\n",
        "| Front | Back |\n| --- | :---: |\n| dog | perro |\n| cat | gato |\n",
        "English,Spanish\ndog,perro\ncat,gato\n",
        "Inglés;Español\ndog;perro\ncat;gato\n",
        "Country,Capital\ndog,perro\ncat,gato\n",
        "Element,Symbol,Atomic mass\ndog,perro\ncat,gato\n",
        "Hanzi,Pinyin,English\ndog,,perro\ncat,,gato\n",
        "My pets,\n,\nfront,back\ndog,perro\nfront,back\ncat,gato\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, text):
    assert sides(read(text)[0]) == PETS


@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        ("utf-16", [("사과", "apple"), ("りんご", "apple")]),
        (
            "cp949",
            [
                ("사과", "apple"),
                ("학교", "school"),
                ("선생님", "teacher"),
                ("감사합니다", "thanks"),
            ],
        ),
        ("cp932", [("食べる", "to eat"), ("学校", "school")]),
        ("cp1252", [("café", "coffee"), ("niño", "child"), ("Straße", "street")]),
        ("cp1250", [("book", "książka"), ("yellow", "żółty"), ("thanks", "dziękuję")]),
        ("cp1251", [("dog", "собака"), ("book", "книга")]),
        ("gb18030", [("school", "学校"), ("thanks", "谢谢"), ("friend", "朋友")]),
        ("utf-8", [("é", "±×÷§¶"), ("∑∫", "ǅ")]),
    ],
)
def test_the_encodings_of_spreadsheets_are_told_apart(read, encoding, rows):
    text = "".join(f"{front},{back}\r\n" for front, back in rows)
    assert sides(read(text.encode(encoding))[0]) == rows


def test_a_named_encoding_overrides_the_guess(read):
    assert sides(read("да,yes".encode("koi8-r"), encoding="koi8-r")[0]) == [("да", "yes")]
    with pytest.raises(UserError, match="not an encoding"):
        read("a,b", encoding="klingon")
    with pytest.raises(UserError, match="not in the encoding utf-8"):
        read("사과,b".encode("cp949"), encoding="utf-8")


def test_commas_in_the_text_do_not_outvote_the_separator(read):
    notes, _ = read("Hello, world;Hallo, Welt\nYes, please;Ja, bitte\n")
    assert sides(notes)[0] == ("Hello, world", "Hallo, Welt")


@pytest.mark.parametrize("row", ["question,질문", "country,나라", "year,año", "name,Name"])
def test_a_card_about_a_headers_word_is_no_header(read, row):
    assert len(read(f"{row}\ndog,개\n")[0]) == 2


@pytest.mark.parametrize("header", ["Frage,Antwort", "Pregunta,Respuesta", "问题,答案"])
def test_the_commonest_headers_of_other_languages_are_no_cards(read, header):
    assert sides(read(f"{header}\ndog,perro\ncat,gato\n")[0]) == PETS


@pytest.mark.parametrize(
    ("first", "header", "cards"), [("Muscle,Action", 1, 1), ("English,영어", 0, 2)]
)
def test_the_user_can_say_which_row_is_the_header_or_that_none_is(tmp_path, first, header, cards):
    (tmp_path / "a.csv").write_text(f"{first}\ndog,perro\n", encoding="utf-8")
    assert run_json("import", tmp_path / "a.csv", "--header", header)["cards"] == cards


def test_row_numbers_are_no_questions_unless_the_table_has_nothing_else(read):
    assert sides(read("1,dog,perro\n2,cat,gato\n")[0])[1] == ("cat", "gato\n\n2")
    assert sides(read("1,uno\n2,dos\n")[0])[1] == ("2", "dos")


@pytest.mark.parametrize(
    ("text", "front", "back"),
    [
        ("Rank,Word,Gloss\n812,Tasche,bag\n95,Schule,school\n", "Tasche", "bag\n\nRank: 812"),
        ("Rang;Lemma;Sinn\n812;Tasche;bag\n95;Schule;school\n", "Tasche", "bag\n\nRang: 812"),
        ("Top\n\nRank,Word,Gloss\n8,Tasche,bag\n9,Stift,pen\n", "Tasche", "bag\n\nRank: 8"),
        ("812,0.5,Tasche,bag\n95,1.5,Schule,school\n", "Tasche", "bag\n\n812\n\n0.5"),
        ("Answer,Rank,Gloss\nbag,8,Tasche\npen,9,Stift\n", "Tasche", "bag\n\nRank: 8"),
        ("Question,Text,Answer\n7,Who?,Ann\n9,How?,So\n", "Who?", "Ann\n\nQuestion: 7"),
        ("Year,Event,Place\n1066,Hastings,Sussex\n", "Hastings", "1066\n\nPlace: Sussex"),
        ("Rank,Word,Gloss\nn/a,a,b\n2,c,d\n1e3,e,f\n7,g,h\n", "a", "b\n\nRank: n/a"),
        ("17,2+2,4\n12,3+3,6\n", "2+2", "4\n\n17"),
        ("Helium,2,He\nNeon,10,Ne\n", "Helium", "2\n\nHe"),
    ],
)
def test_a_column_of_numbers_gives_way_to_one_of_words(read, text, front, back):
    assert sides(read(text)[0])[0] == (front, back)


@pytest.mark.parametrize(
    ("text", "front", "back"),
    [
        ("1066,Hastings\n1815,Waterloo\n", "1066", "Hastings"),
        ("Jahr,Ereignis\n1066,Hastings\n1815,Waterloo\n", "1066", "Hastings"),
        ("Year,Event,Tags\n1066,Hastings,war\n", "1066", "Hastings"),
        ("Front,Back,Notes\n1066,Hastings,\n1815,Waterloo,rain\n", "1066", "Hastings"),
        ("12,144\n13,169\n", "12", "144"),
        ("Half of two?,one\n2+2,4\n3+3,6\n", "Half of two?", "one"),
    ],
)
def test_a_deck_about_numbers_keeps_its_sides(read, text, front, back):
    assert sides(read(text)[0])[0] == (front, back)


@pytest.mark.parametrize("header", ["", "No\tMeaning\tWord\tStrokes\n"])
def test_a_columns_number_is_not_looked_for_in_the_rows(read, header):
    text = f"{header}1\tone\t一\t3\n2\ttwo\t二\t7\n3\tthree\t三\t9\n"
    notes, _ = read(text, columns=["front=3", "back=2"])
    assert [(front, back.split()[0]) for front, back in sides(notes)] == [
        ("一", "one"),
        ("二", "two"),
        ("三", "three"),
    ]


def test_a_list_of_languages_has_no_header(read):
    assert len(read("English,영어\nKorean,한국어\nFrench,프랑스어\n")[0]) == 3


def test_the_summary_says_what_became_of_the_first_row(read):
    assert read("Pets\n\nRank,Word,Gloss\n8,dog,perro\n3,cat,gato\n")[1].remarks == [
        "Row 3 is the header: Rank | Word | Gloss. If it is a card, use --header 0.",
        "Column 2 is the front, and column 3 the back. --columns chooses others.",
    ]
    assert read("Arm,\nMuscle,Action\nbiceps,flexes\n")[1].remarks == [
        "No row was taken for a header. If row 2 is one, use --header 2."
    ]


def test_a_header_that_is_not_there_is_refused(read):
    with pytest.raises(UserError, match="names row 2, which holds no cells"):
        read("a,b\n\nc,d\n", header=2)


def test_no_column_is_dropped(read):
    (note,), _ = read("Level,Word,Meaning,Tags,Deck,Hint,Id\nA1,dog,perro,a b,X::Y,woof,d1,more\n")
    assert note == Note(
        "dog",
        "perro\n\n**Level:** A1\n\nmore",
        topic="X / Y",
        tags=("a", "b"),
        id="d1",
        hints=("woof",),
    )


def test_columns_can_be_named_by_position_or_by_header(read):
    by_position, _ = read("1,perro,dog\n2,gato,cat\n", columns=["skip", "back", "front"])
    by_header, _ = read("Nom,Tier\nperro,dog\ngato,cat\n", columns=["front=tier", "back=Nom"])
    assert sides(by_position) == sides(by_header) == PETS
    with pytest.raises(UserError, match="no column 'Animal'"):
        read("dog,perro\n", columns=["front=Animal"])
    with pytest.raises(UserError, match="Did you mean 'front'"):
        read("dog,perro\n", columns=["frnt"])


def test_ankis_special_columns_are_counted_from_one(read):
    (note,), _ = read(
        "#separator:comma\n#guid column:1\n#notetype column:2\n#tags column:5\n#tags:all\n"
        "f#;|,Basic (and reversed card),dog,perro,pets\n"
    )
    assert (note.question, note.kind, note.tags) == ("dog", "reversed", ("all", "pets"))
    assert note.id.isalnum()


@pytest.mark.parametrize(
    "text",
    [
        "a*b*c",
        "$5 or $6",
        "$HOME/$USER",
        "What does <br> do?",
        "The <br> tag",
        "Use <br>",
        "[[x]]",
        "# 1",
        "> 3",
        "A&B",
    ],
)
def test_a_plain_cell_is_shown_as_it_was_typed(read, text):
    assert sides(read(f'"{text}","{text}"\n')[0]) == [(text, text)]


def test_math_html_and_gaps_are_understood(read):
    notes, _ = read("$x_1^2$ *,\\(y_1\\)\n<b>a</b>,b<br>c\nx,{{c1::Oslo}} < Bergen\n")
    assert [(note.question, note.quote) for note in notes] == [
        ("$x_1^2$ \\*", "$y_1$"),
        ("**a**", "b\\\nc"),
        ("[[1: Oslo]] < Bergen", "x"),
    ]


@pytest.mark.parametrize("tag", ["<br>", " <br> ", " <br>", "<br> ", " <BR /> "])
def test_a_line_break_may_have_spaces_round_it(read, tag):
    (note,), _ = read(f"Name two.{tag}Which?\tneon{tag}argon\n")
    assert (note.question, note.quote) == ("Name two.\\\nWhich?", "neon\\\nargon")


def test_math_stays_math_beside_html_and_gaps(read):
    notes, _ = read("$a_1<b$ <br> $$c^2$$,$5 <b>or</b> $6\n{{c1::Area}} is $r^2$,x\n")
    assert [(note.question, note.quote) for note in notes] == [
        ("$a_1<b$\\\n$$c^2$$", "\\$5 **or** \\$6"),
        ("[[1: Area]] is $r^2$", "x"),
    ]


def test_a_stray_quotation_mark_swallows_no_row(read):
    notes, source = read('"dog,perro\ncat,gato\n"Hi" she said,"x"\n')
    assert [front for front, _ in sides(notes)] == ['"dog', "cat", '"Hi" she said']
    assert [loss.where for loss in source.losses] == ["line 1"]


def test_a_table_whose_quotation_marks_never_pair_up_is_refused(read):
    with pytest.raises(UserError, match="do not pair up"):
        read("#separator:comma\n" + 'x","y\n' * 5000)


def test_a_long_cell_is_not_cut_into_rows(read):
    assert len(read('a,b\nc,"' + "x,y\n" * 40_000 + '"\n')[0]) == 2


def test_a_row_with_a_hash_is_a_card_or_is_reported(read):
    assert len(read("#include,directive\n# of legs,8\n")[0]) == 2
    notes, source = read("#html:false\n#include,directive\ndog,perro\n")
    assert (len(notes), [loss.where for loss in source.losses]) == (1, ["line 2"])


def test_incomplete_rows_are_listed_with_their_lines(read):
    _, source = read('dog,"per\nro"\ncat,\n,gato\n')
    assert [loss.where for loss in source.skipped] == ["line 3", "line 4"]


def test_a_single_column_is_refused(read):
    with pytest.raises(UserError, match="only one column"):
        read("dog\ncat\n")


@given(st.text("'=+-@ \ta"))
def test_a_cell_is_never_a_formula_and_reads_back(text):
    assert not as_cell(text).lstrip().startswith(("=", "+", "-", "@"))
    assert from_cell(as_cell(text)) == text


texts = st.text("ab 한あ,;|\t\"'#=+-@<&$*\\\n{}:c1", min_size=1, max_size=12)
markdown = texts.map(lambda text: escape(text.strip())).filter(bool)
notes = st.builds(
    lambda **fields: Note(**fields),
    question=markdown,
    quote=markdown,
    kind=st.sampled_from(["basic", "reversed"]),
    tags=st.lists(st.sampled_from(["a", "b c", "=d", "태그"]), unique=True).map(tuple),
    id=st.sampled_from(["", "one", "-1"]),
)


@given(st.lists(notes, min_size=1, max_size=4), st.sampled_from(["out.csv", "out.tsv"]))
def test_a_deck_comes_back_from_a_table_unchanged(tmp_path_factory, notes, name):
    folder = tmp_path_factory.mktemp("round")
    (folder / "deck.md").write_text("\n".join(map(write_note, notes)), encoding="utf-8")
    contents = read_deck(folder / "deck.md")
    cards = [card for card in cards_of(contents) if not card.label]

    FORMAT.write(Export(contents.deck, ([card] for card in cards), 1), folder / name)

    found, _ = read_file(folder / name)
    assert list(map(write_note, found)) == [write_note(card.note) for card in cards]


def test_exported_cells_stay_text_and_gaps_stay_gaps(learner, tmp_path):
    deck = learner.write_deck("## =1+1\n> @SUM(A1)\n\n## [[Oslo]] is cold\n<!-- kind: cloze -->\n")
    run("export", deck, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert ["'=1+1", "'@SUM(A1)"] in [row[:2] for row in csv.reader(file)]

    cards = run_json("list", run_json("import", tmp_path / "out.csv")["deck"])

    assert [(card["kind"], card["answer"]) for card in cards] == [
        ("basic", "@SUM(A1)"),
        ("cloze", "Oslo"),
    ]


def test_a_problem_is_one_row_for_each_variant_with_all_its_parts_or_steps(learner, tmp_path):
    deck = learner.write_deck(PROBLEMS)
    run("export", deck, tmp_path / "out.csv", "--variants", 2)
    rows = [(note.question, note.quote) for note in read_file(tmp_path / "out.csv")[0]]
    asked = [question for card in author.cards(PROBLEMS) for question in variants(card, 2)]

    assert len(rows) == 4
    for (front, back), question in zip(rows, asked, strict=True):
        assert front.startswith(question.text)
        for field in question.fields:
            assert field.labelled(field.prompt) in front
            assert field.labelled(field.shape.answer) in back
        for step in question.steps:
            assert f"{step.labelled(step.prompt)}\n\n{step.shape.answer}" in back
            assert step.prompt not in front


def test_a_parametrized_note_goes_out_as_variants_and_says_what_it_loses(learner, tmp_path):
    deck = learner.write_deck(
        "## Twice @{n}?\n<!-- id: twice -->\n```quiz\nvary n: 1..9999\ninteger: 2*n\n```\n"
    )
    report = run_json("export", deck, tmp_path / "out.csv", "--variants", 4)
    rows = sides(read_file(tmp_path / "out.csv")[0])
    assert len(set(rows)) == 4
    assert all(2 * int(front[6:-1]) == int(back.replace(",", "")) for front, back in rows)
    assert [loss["where"] for loss in report["losses"]] == ["deck.md:1"]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", 'Who? <img src="x.png">,Ann'), ("a.md", "Q: Who? ![](@/x.png)\nA: Ann")],
)
def test_a_missing_image_is_listed_and_leaves_a_sound_deck(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")

    report = run_json("import", tmp_path / name)

    assert "x.png" in report["losses"][0]["reason"]
    assert run("check", report["deck"]).exit_code == 0
