import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import nullcontext
from io import BytesIO
from pathlib import Path

import pytest

from initquiz.deck.model import Note, Option
from initquiz.errors import UserError
from initquiz.formats.format import Format, Happening, Past, Source, SourceEntry
from initquiz.schedule.events import ATTEMPT, RESUME, SUSPEND
from initquiz.store import log
from initquiz.study.transfer import importing
from tests.learner import run, run_json
from tests.machines import edit, files_in
from tests.media import PNG, png

GUID = "0123456789ab"
PETS = ["dog,perro", "cat,gato", "fish,pez", "bird,ave"]


@pytest.fixture
def bring(tmp_path):
    def bring(rows, *options, name="words.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(rows), encoding="utf-8")
        return run_json("import", tmp_path / name, *options)

    return bring


@pytest.fixture
def bring_source(learner, monkeypatch):
    """Imports what a format might give."""

    def bring_source(*entries, **fields):
        made = Format("test", (), lambda *_: 1, lambda *_: nullcontext(Source(entries, **fields)))
        monkeypatch.setattr(importing, "format_to_read", lambda *_: made)
        return importing.import_file(learner.library, learner.write_deck("", "source.any"))

    return bring_source


def cards_in(deck):
    return [f"{card['question']},{card['answer']}" for card in run_json("list", deck)]


def study_first(deck):
    run("study", deck, "--plain", input="\n3\n")


def numbered(numbers):
    return [f"question {number},answer {number}" for number in numbers]


def reviewed(*days):
    payload = {"ms": 1000, "rating": 3, "due": 740_000}
    past = [Happening(str(day), day * 1000, ATTEMPT, payload, 730_000 + day) for day in days]
    return [Past(0, "", lambda: past)]


def test_an_import_is_a_deck_as_one_would_write_it(bring, tmp_path):
    report = bring(PETS[:2])
    assert report["path"] == str(tmp_path / "home" / "decks" / "words")
    assert files_in(report["path"])["0001-notes.md"] == b"## dog\n> perro\n\n## cat\n> gato\n"
    assert (report["imported"], report["cards"], report["skipped"]) == (2, 2, [])


def test_the_summary_says_what_was_left_out_and_what_to_do_next(tmp_path):
    (tmp_path / "words.csv").write_text("dog,perro\ncat,\n", encoding="utf-8")
    result = run("import", tmp_path / "words.csv")
    assert "It starts with: dog → perro" in result.stdout
    assert "initquiz study words" in result.stdout
    assert "line 2: This row has no answer." in result.stderr


def test_importing_again_touches_no_file(bring):
    folder = Path(bring(PETS)["path"])
    before = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
    report = bring(PETS)
    assert (report["added"], report["updated"], report["cards"]) == (0, 0, 4)
    assert {path: path.stat().st_mtime_ns for path in folder.iterdir()} == before


def test_a_large_deck_keeps_its_order_and_a_new_row_changes_one_file(bring):
    rows = numbered(range(1100))
    before = files_in(bring(rows)["path"])
    rows.insert(700, "new,row")
    after = files_in(bring(rows)["path"])
    assert [name for name in sorted(after) if after[name] != before[name]] == [
        ".import.json",
        "0002-notes.md",
    ]
    rows[10:10] = numbered(range(2000, 2200))
    assert max(text.count(b"## ") for text in files_in(bring(rows)["path"]).values()) <= 600
    assert cards_in("words") == rows


@pytest.mark.parametrize("corrected", ["dog,el perro", "the dog,perro"])
def test_a_corrected_row_keeps_its_history(bring, corrected):
    bring(PETS)
    study_first("words")
    bring([corrected, *PETS[1:]], name="words v2.csv")
    assert cards_in("words") == [corrected, *PETS[1:]]
    assert run_json("list", "words")[0]["reviews"] == 1


def test_history_stays_with_its_row_when_the_rows_are_numbered_anew(bring):
    def with_numbers(rows):
        return ["id,front,back", *(f"{number},{row}" for number, row in enumerate(rows, 1))]

    bring(with_numbers(PETS))
    study_first("words")
    bring(with_numbers(["cow,vaca", *PETS]))
    assert [card["reviews"] for card in run_json("list", "words")] == [0, 1, 0, 0, 0]
    assert cards_in("words") == ["cow,vaca", *PETS]


def test_a_deleted_row_goes_unless_it_was_studied(bring):
    bring(PETS)
    study_first("words")
    report = bring(PETS[2:])
    assert (report["removed"], report["kept"]) == (1, 1)
    assert cards_in("words") == [PETS[0], *PETS[2:]]


@pytest.mark.parametrize(("name", "rows"), [("part.csv", PETS[:3]), ("words.csv", PETS[:1])])
def test_an_excerpt_removes_nothing_however_often_it_is_imported(bring, name, rows):
    bring(PETS)
    bring(rows, name=name)
    bring(rows, name=name)
    assert cards_in("words") == PETS


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("words.csv", ["id,front,back", "1,Peru,Lima", "2,Chile,Santiago"]),
        ("french/words.csv", ["id,front,back", "1,dog,chien", "2,cat,chat"]),
    ],
)
def test_an_unrelated_file_of_the_same_name_is_another_deck(bring, name, rows):
    bring(["id,front,back", "1,dog,perro", "2,cat,gato"])
    assert bring(rows, name=name)["deck"] == "words-2"
    assert cards_in("words") == PETS[:2]


def with_guids(rows):
    return ["front,back,guid", *(f"{row},x#{number}" for number, row in enumerate(rows))]


def test_many_guids_of_a_package_find_their_notes_under_any_wording(bring_source):
    for word in ("old", "new"):
        notes = [Note(f"{word} {n}", f"{word} answer {n}", id=f"{n:012x}") for n in range(20)]
        report = bring_source(*(SourceEntry("", [note]) for note in notes), has_guids=True)
    assert (report.deck, report.updated) == ("source", 20)


FRENCH = ["dog,chien", "cat,chat", "fish,poisson", "bird,oiseau"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (PETS, FRENCH),
        ([*PETS, "house,casa"], ["dog,cão", "cat,gato", "fish,peixe", "bird,ave", "house,casa"]),
        (with_guids(numbered(range(20))), with_guids(numbered(range(20, 40)))),
        (PETS, ["dog,cão", *PETS[1:], *numbered(range(60))]),
    ],
    ids=["another language", "a like language", "equal ids", "a large list around it"],
)
def test_a_path_or_a_few_ids_never_suffice_to_change_a_deck(bring, first, second):
    before = files_in(bring(first)["path"])
    study_first("words")

    report = bring(second)

    assert (report["deck"], report["lookalike"]) == ("words-2", "words")
    assert files_in(Path(report["path"]).with_name("words")) == before
    assert not any(card["reviews"] for card in run_json("list", "words-2"))


def test_the_commands_in_the_summary_update_the_old_deck_after_all(bring, tmp_path):
    bring(PETS)
    (tmp_path / "words.csv").write_text("\n".join(FRENCH), encoding="utf-8")
    summary = run("import", tmp_path / "words.csv").stdout

    for command in re.findall("(?m)^  initquiz (.*)", summary):
        assert run(*shlex.split(command)).exit_code == 0

    assert cards_in("words") == FRENCH
    assert bring(FRENCH)["deck"] == "words"
    assert (
        "no imported deck"
        in run("import", tmp_path / "words.csv", "--update", "weight-init").stderr
    )


def test_the_same_file_in_its_right_encoding_mends_its_deck(tmp_path):
    rows = ["book,książka", "yellow,żółty", "day,dzień", "dog,pies"]
    (tmp_path / "pl.csv").write_bytes("\n".join(rows).encode("cp1250"))
    for encoding in ("cp1251", "cp1250"):
        run("import", tmp_path / "pl.csv", "--encoding", encoding)
    assert cards_in("pl") == rows


@pytest.mark.parametrize("is_removed", [False, True])
def test_a_deleted_decks_history_goes_to_the_same_notes_only(bring, is_removed):
    def with_ids(rows):
        return ["id,front,back", *(f"q{number},{row}" for number, row in enumerate(rows))]

    folder = bring(with_ids(PETS))["path"]
    study_first("words")
    if is_removed:
        run("remove", "words")
    shutil.rmtree(folder)

    other = bring(with_ids(numbered(range(4))))["deck"]
    assert [card["reviews"] for card in run_json("list", other)] == [0] * 4
    again = bring(with_ids(PETS))["deck"]
    assert [card["reviews"] for card in run_json("list", again)] == [1, 0, 0, 0]


def test_the_built_in_decks_id_is_never_taken(bring):
    assert bring(PETS, name="weight-init.csv")["deck"] == "weight-init-2"


def test_an_edit_holds_back_no_other_note(bring):
    rows = [*PETS, *numbered(range(6))]
    file = Path(bring(rows)["path"], "0001-notes.md")
    edit(file, "## cat\n> gato", "## cat\n<!-- tags: mine -->\n> gato, gata")
    edit(file, "## bird\n> ave\n\n", "## my own\n> note\n\n")
    assert bring(rows)["losses"] == []

    for _ in range(2):
        report = bring(["dog,can", "cat,gato", "cow,vaca", "bird,ave", *numbered(range(6))])

    assert report["losses"] == []
    assert cards_in("words")[:4] == ["dog,can", "cat,gato, gata", "cow,vaca", "my own,note"]
    assert report["cards"] == 10
    assert "<!-- tags: mine -->" in file.read_text(encoding="utf-8")
    assert sorted(path.name for path in file.parent.iterdir()) == [
        ".import.json",
        file.name,
        "deck.md",
    ]


def test_where_both_changed_a_note_the_learners_stays_and_the_clash_is_listed(bring):
    rows = [*PETS, *numbered(range(6))]
    file = Path(bring(rows)["path"], "0001-notes.md")
    edit(file, "gato", "la gata")
    edit(file, "## fish\n> pez\n\n", "")
    before = file.read_bytes()

    edited, deleted = bring(["dog,perro", "cat,el gato", "fish,el pez", *rows[3:]])["losses"]

    assert file.read_bytes() == before
    assert edited["where"] == "0001-notes.md:4"
    assert "yours stays. The source has: ## cat > el gato" in edited["reason"]
    assert "stays deleted. The source has: ## fish > el pez" in deleted["reason"]


def test_a_note_is_updated_wherever_the_learner_has_put_it(bring):
    file = Path(bring(PETS)["path"], "0001-notes.md")
    edit(file, "## dog\n> perro\n\n", "")
    own = file.with_name("mine.md")
    own.write_text("# Mine\nA lesson.\n\n## dog\n> perro\n\n## cow\n> vaca\n", encoding="utf-8")

    bring(["dog,can", *PETS[1:], "cow,vaca"])

    assert (
        own.read_text(encoding="utf-8") == "# Mine\nA lesson.\n\n## dog\n> can\n\n## cow\n> vaca\n"
    )
    assert cards_in("words") == [*PETS[1:], "dog,can", "cow,vaca"]


def test_an_import_writes_nothing_through_a_link(bring_source, tmp_path):
    entry = SourceEntry("", [Note("dog", "perro")])
    folder = bring_source(entry).path
    (tmp_path / "elsewhere").mkdir()
    (folder / "media").symlink_to(tmp_path / "elsewhere")

    report = bring_source(entry, media={"a.png": lambda: BytesIO(PNG)})

    assert (len(report.losses), files_in(tmp_path / "elsewhere")) == (1, {})


def test_a_deleted_file_is_written_anew_but_a_renamed_one_is_not(bring):
    file = Path(bring(PETS)["path"], "0001-notes.md")
    file.unlink()
    assert bring(PETS)["cards"] == 4
    file.rename(file.with_name("pets.md"))
    assert (bring(PETS)["cards"], file.exists()) == (4, False)


def test_a_removed_deck_comes_back_with_its_history(bring):
    bring(PETS)
    study_first("words")
    run("remove", "words")
    assert bring(PETS)["deck"] == "words"
    assert run_json("list", "words")[0]["reviews"] == 1


def test_out_is_the_decks_folder_unless_it_holds_other_things(bring, tmp_path):
    assert bring(PETS, "--out", tmp_path / "a" / "b")["path"] == str(tmp_path / "a" / "b")
    assert bring(PETS)["path"] == str(tmp_path / "a" / "b")
    assert bring(numbered([1]), "--out", tmp_path, name="n.csv")["path"] == str(tmp_path / "n")
    refused = run("import", tmp_path / "n.csv", "--out", tmp_path / "a" / "b")
    assert "holds another deck" in refused.stderr


@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 9, b"%PDF-1.7\n\0\0", b"Dear Ann\n"])
@pytest.mark.parametrize("name", ["x.csv", "x.md", "x.pdf"])
def test_the_wrong_kind_of_file_is_refused_by_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    result = run("import", tmp_path / name)
    assert (result.exit_code, name in result.stderr) == (1, True)
    assert not (tmp_path / "home" / "decks").exists()


@pytest.mark.parametrize(
    "note",
    [
        Note("no answer"),
        Note("open\n\n```", "fence"),
        Note("open\n\n<!-- comment", "answer"),
        Note("no gap", kind="cloze"),
        Note("twins", kind="choice", options=(Option("a", True), Option("a", False))),
    ],
)
def test_a_note_that_would_be_broken_is_skipped(bring_source, note):
    report = bring_source(
        SourceEntry("bad", [note]), SourceEntry("good", [Note("dog", "perro", id="d")])
    )
    assert ([loss.where for loss in report.skipped], report.imported) == (["bad"], 1)
    assert cards_in(report.deck) == PETS[:1]


def test_two_notes_with_one_id_both_come_along(bring):
    bring(["id,front,back", "a,dog,perro", "a,cat,gato"])
    assert [card["id"] for card in run_json("list", "words")] == ["a", "a-2"]


def test_history_is_added_once(bring_source):
    for days in [(1, 2), (1, 2), (1, 2, 5)]:
        report = bring_source(SourceEntry("", [Note("dog", "perro", id=GUID)], reviewed(*days)))
        assert report.reviews == run_json("list", report.deck)[0]["reviews"] == len(days)


def test_media_stays_in_its_folder_and_an_edited_file_is_kept(bring_source, tmp_path):
    def bring(content):
        media = dict.fromkeys(["a.png", "../../b.png", "c.md"], lambda: BytesIO(png(content)))
        media["key.png"] = lambda: BytesIO(b"-----BEGIN PRIVATE KEY-----")
        return bring_source(SourceEntry("", [Note("dog", "perro")]), media=media)

    folder = bring(b"one").path / "media"
    assert len(bring(b"two").losses) == 3
    assert files_in(folder) == {"a.png": png("two")}
    (folder / "a.png").write_bytes(b"mine")
    assert len(bring(b"three").losses) == 4
    assert files_in(folder) == {"a.png": b"mine"}
    assert not list(tmp_path.rglob("b.png"))


def test_a_failure_in_the_history_leaves_no_trace(bring_source, tmp_path):
    def damaged():
        raise UserError("damaged")

    failing = SourceEntry("", [Note("dog", "can", id=GUID)], [Past(0, "", damaged)])
    with pytest.raises(UserError):
        bring_source(failing)
    assert not (tmp_path / "home" / "decks").exists()

    folder = bring_source(SourceEntry("", [Note("dog", "perro", id=GUID)])).path
    before = files_in(folder)
    with pytest.raises(UserError):
        bring_source(failing)
    assert files_in(folder) == before
    assert cards_in("source") == PETS[:1]


DIE_AT = """
import os, sys
from initquiz.cli import main
from initquiz.study.decks import journal
from initquiz.study.transfer import importing
moves = [journal._move]
def die(*_, **__):
    os._exit(9)
{patch}
main()
"""


@pytest.mark.parametrize(
    ("patch", "is_done"),
    [
        ("journal._move = lambda *paths: (moves.pop() if moves else die)(*paths)", False),
        ("importing.first_card = die", False),
        ("journal._close = die", True),
    ],
)
def test_a_killed_import_is_undone_or_whole(bring, tmp_path, patch, is_done):
    folder = Path(bring(PETS)["path"])
    before = files_in(folder)
    newer = ["dog,can", *PETS[1:]]
    (tmp_path / "words.csv").write_text("\n".join(newer), encoding="utf-8")
    command = [sys.executable, "-c", DIE_AT.format(patch=patch), "import", tmp_path / "words.csv"]

    assert subprocess.run(command, env=os.environ, check=False).returncode == 9

    assert cards_in("words") == (newer if is_done else PETS)
    assert files_in(folder).keys() == before.keys()
    assert (files_in(folder) == before) != is_done


def test_one_shared_note_does_not_draw_a_file_into_a_small_deck(bring):
    bring(PETS[:1], name="dogs.csv")
    assert bring(PETS, name="pets.csv")["deck"] == "pets"
    assert bring([*PETS, *numbered(range(9))], name="more pets.csv")["deck"] == "pets"


def test_a_card_is_resumed_only_if_it_was_suspended(bring_source, learner):
    for time, kind in enumerate([RESUME, SUSPEND, RESUME, RESUME]):
        past = [Happening(str(time), time, kind, {}, 730_000)]
        report = bring_source(SourceEntry("", [Note("a", "b", id=GUID)], [Past(0, "", past.copy)]))

    with learner.library.db.read() as tx:
        history = log.history_of(tx, f"{report.deck}/{GUID}")
    assert [event.kind for event in history] == [SUSPEND, RESUME]


def test_a_newer_file_without_its_media_keeps_the_images(bring_source):
    entry = SourceEntry("", [Note("![](media/a.png) ![](media/b.png)", "c", id=GUID)])
    bring_source(entry, media={"a.png": lambda: BytesIO(PNG)})

    report = bring_source(entry)

    assert report.updated == 0
    assert b"![](media/a.png) [Image](media/b.png)" in files_in(report.path)["0001-notes.md"]


def test_a_large_topic_is_not_filed_under_a_small_one(bring):
    rows = ["front,back,deck", "a,b,Small", *(f"{row},Large" for row in numbered(range(20)))]
    assert {"0001-small.md", "0002-large.md"} < files_in(bring(rows)["path"]).keys()


def test_an_equal_answer_alone_replaces_no_studied_note(bring):
    bring(["Capital of France?,Paris", *PETS])
    study_first("words")

    bring(["Which prince carried off Helen?,Paris", *PETS])

    reviews = {card["question"]: card["reviews"] for card in run_json("list", "words")}
    assert (reviews["Capital of France?"], reviews["Which prince carried off Helen?"]) == (1, 0)


def test_history_stays_with_its_question_when_a_bank_is_numbered_anew(bring):
    def with_ids(rows):
        return ["id,front,back", *(f"Q{number},{row}" for number, row in enumerate(rows, 1))]

    bring(with_ids(PETS))
    study_first("words")

    for rows in (["cow,vaca", *PETS], ["cow,vaca", "dog,el perro", *PETS[1:]]):
        bring(with_ids(rows))
        assert cards_in("words") == rows
        assert [card["reviews"] for card in run_json("list", "words")] == [0, 1, 0, 0, 0]

    bring(with_ids(["owl,búho", "dog,el perro", *PETS[1:]]), name="other.csv")
    assert {"cow,vaca", "owl,búho"} < set(cards_in("words"))


def test_a_deleted_note_stays_deleted_after_an_excerpt(bring):
    rows = numbered(range(10))
    edit(Path(bring(rows)["path"], "0001-notes.md"), "## question 9\n> answer 9\n", "")
    bring(rows[:3], name="excerpt.csv")
    assert bring(rows)["cards"] == 9


def test_a_link_in_a_files_place_is_not_replaced(bring, tmp_path):
    file = Path(bring(PETS)["path"], "0001-notes.md")
    file.symlink_to(file.rename(tmp_path / "mine.md"))
    assert "leads out of the deck" in run("import", tmp_path / "words.csv").stderr
    assert file.is_symlink()
