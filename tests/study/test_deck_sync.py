"""The home's decks go from machine to machine, and no edit is lost on the way."""

import gzip
import os
import shutil
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from initquiz.deck.pieces import pieces_of
from initquiz.deck.reader import read_deck
from initquiz.store import contents, tallies
from initquiz.study.decks import links, shelf
from initquiz.study.history import backups, restoring, sync
from initquiz.study.history.deck_sync.refiling import SHARED_WITHOUT_DECKS
from initquiz.study.transfer.importing import import_file
from tests.formats.anki.packages import noon_ms, write_package
from tests.learner import Learner
from tests.machines import edit, files_in, sync_all
from tests.media import WAV, png

PETS = "front,back\ndog,perro\ncat,gato\nfish,pez\nbird,ave\n"
TOOLS = "front,back\nsaw,sierra\naxe,hacha\nfile,lima\n"


class Machine(Learner):
    @property
    def decks(self):
        return self.library.home / "decks"

    @property
    def notes(self):
        return self.decks / "words" / "0001-notes.md"

    def bring(self, table, name="words.csv"):
        return import_file(self.library, self.write_deck(table, name))

    def ids(self):
        """Without the course, which takes longer to read than most of these tests."""
        _, *own = shelf.deck_paths(self.library).values()
        return sorted(shelf.open_path(self.library, path).id for path in own)

    def open(self, deck_id):
        self.deck = shelf.find_path(self.library, deck_id)
        return self

    def answers(self, deck_id="words"):
        return [note.quote for note in read_deck(self.open(deck_id).deck).notes]

    def sync(self):
        return sync.sync(self.library, self.folder.parent / "shared")


@pytest.fixture
def shared(tmp_path):
    (tmp_path / "shared").mkdir()
    return tmp_path / "shared"


@pytest.fixture
def strangers(tmp_path, shared):
    """Two machines that have never synced."""
    laptop, desktop = Machine(tmp_path / "laptop"), Machine(tmp_path / "desktop")
    with laptop.library, desktop.library:
        yield laptop, desktop


@pytest.fixture
def machines(tmp_path, strangers):
    spare = Machine(tmp_path / "spare")
    with spare.library:
        yield *strangers, spare


@pytest.fixture
def pair(strangers, shared):
    """Two machines that both have the deck 'words', with a picture."""
    laptop, desktop = strangers
    laptop.bring(PETS)
    (laptop.notes.parent / "dog.png").write_bytes(png("dog"))
    edit(laptop.notes, "perro", "perro ![](dog.png)")
    assert sync_all(shared, laptop, desktop) == []
    return laptop, desktop


def test_a_new_machine_needs_one_sync(pair, machines):
    laptop, _, spare = machines
    laptop.open("words").study()
    laptop.sync()

    assert spare.sync().new_decks == ("words",)

    assert files_in(spare.decks) == files_in(laptop.decks)
    assert spare.open("words").memories() == laptop.memories()


def test_a_sync_with_no_news_writes_nothing(pair, shared):
    before = {path: path.stat().st_mtime_ns for path in shared.rglob("*")}
    assert [machine.sync()[:2] for machine in pair] == [(0, 0), (0, 0)]
    assert {path: path.stat().st_mtime_ns for path in shared.rglob("*")} == before


def test_edits_on_two_machines_merge_and_keep_their_history(pair, shared):
    laptop, desktop = pair
    laptop.open("words").study()
    edit(laptop.notes, "gato", "el gato")
    edit(desktop.notes, "## fish\n> pez\n\n", "")
    edit(desktop.notes, "ave\n", "el ave\n\n## cow\n> vaca\n")

    assert sync_all(shared, laptop, desktop) == []

    assert files_in(laptop.decks) == files_in(desktop.decks)
    assert desktop.answers()[1:] == ["el gato", "el ave", "vaca"]
    for machine in pair:
        assert [m.reviews for m in machine.open("words").memories().values()] == [1, 1, 1, 0]


def test_a_clash_keeps_both_texts_and_is_told_on_both_machines(pair):
    laptop, desktop = pair
    edit(laptop.notes, "gato", "el gato")
    edit(desktop.notes, "gato", "la gata")
    laptop.sync()

    notices = [desktop.sync().notices, laptop.sync().notices, desktop.sync().notices]

    assert {"el gato", "la gata"} < set(laptop.answers()) == set(desktop.answers())
    assert notices[0] == notices[1] != notices[2] == []
    assert "changed 'cat' in 'words'. Both versions are kept. Search for tag:clash" in notices[0][0]


def test_two_new_pictures_of_one_name_are_both_kept(pair, shared):
    for machine, mark in zip(pair, "ab", strict=True):
        (machine.notes.parent / "dog.png").write_bytes(png(mark))
    sync_all(shared, *pair)
    assert {png("a"), png("b")} < set(files_in(pair[0].decks).values())


@pytest.mark.parametrize("how", ["removed", "deleted", "both", "emptied", "all deleted"])
def test_removing_a_deck_never_destroys_it_elsewhere(pair, shared, how):
    laptop, desktop = pair
    before = files_in(desktop.decks)
    if how in ("removed", "both"):
        shelf.remove_deck(laptop.library, "words")
    if how == "emptied":
        for file in laptop.notes.parent.glob("[!.]*"):
            file.unlink()
    elif how != "removed":
        shutil.rmtree(laptop.decks if how == "all deleted" else laptop.notes.parent)
    left = files_in(laptop.decks)

    sync_all(shared, laptop, desktop)

    assert (files_in(desktop.decks), desktop.ids()) == (before, ["words"])
    assert files_in(laptop.decks) == left


def test_a_deck_that_was_deleted_by_mistake_comes_back_on_request(pair, shared):
    laptop, desktop = pair
    shutil.rmtree(laptop.notes.parent)
    laptop.sync()

    sync.set_up(laptop.library, shared)

    assert files_in(laptop.decks) == files_in(desktop.decks)


def test_a_removed_deck_reaches_a_new_machine_but_not_its_library(pair, machines, shared):
    laptop, desktop, spare = machines
    shelf.remove_deck(laptop.library, "words")
    edit(desktop.notes, "gato", "el gato")
    laptop.sync()

    (notice,) = spare.sync().notices

    assert (spare.ids(), spare.notes.exists(), "initquiz add" in notice) == ([], True, True)
    shelf.add_deck(laptop.library, laptop.notes.parent)
    sync_all(shared, laptop, desktop)
    assert laptop.answers()[1:] == ["el gato", "pez", "ave"]


@pytest.mark.parametrize("name", ["words.csv", "excerpt.csv"])
def test_an_excerpt_in_a_deleted_decks_place_deletes_no_note_elsewhere(pair, shared, name):
    laptop, desktop = pair
    shelf.remove_deck(laptop.library, "words")
    shutil.rmtree(laptop.notes.parent)
    laptop.bring(PETS.replace("dog,perro\n", ""), name)

    sync_all(shared, laptop, desktop)

    (deck_id,) = desktop.ids()
    assert len(desktop.answers(deck_id)) == 4


def test_another_deck_in_a_deleted_decks_folder_is_no_edit_of_it(pair, shared):
    laptop, desktop = pair
    before = desktop.answers()
    shelf.remove_deck(laptop.library, "words")
    shutil.rmtree(laptop.notes.parent)
    laptop.bring(TOOLS)

    sync_all(shared, laptop, desktop)

    assert (desktop.answers(), desktop.answers("words-2")[0]) == (before, "sierra")


@pytest.mark.parametrize("name", ["words.csv", "pets.csv"])
def test_one_file_imported_on_two_machines_is_one_deck(strangers, shared, name):
    laptop, desktop = strangers
    laptop.bring(PETS)
    desktop.bring(PETS + "cow,vaca\n", name)

    sync_all(shared, laptop, desktop)

    (deck_id,) = laptop.ids()
    assert desktop.ids() == [deck_id]
    assert (
        laptop.answers(deck_id)
        == desktop.answers(deck_id)
        == ["perro", "gato", "pez", "ave", "vaca"]
    )


def test_two_decks_of_one_name_stay_two(strangers, shared):
    laptop, desktop = strangers
    laptop.bring(PETS)
    desktop.wait(hours=1)
    desktop.bring(TOOLS)
    desktop.open("words").study()

    (notice,) = sync_all(shared, laptop, desktop)

    assert "this one is now 'words-2'" in notice
    for machine in (laptop, desktop):
        assert (machine.answers()[0], machine.answers("words-2")[0]) == ("perro", "sierra")
        assert {memory.reviews for memory in machine.memories().values()} == {1}
        with machine.library.db.read() as tx:
            assert [(t.deck, t.attempts) for t in tallies.day_tallies(tx)] == [("words-2", 3)]


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("was_shared", [False, True])
def test_two_decks_with_one_id_and_the_same_note_ids_keep_their_own_answers(
    machines, shared, tmp_path, first, was_shared
):
    laptop, desktop, _ = machines
    laptop.bring("id,front,back\nq1,dog,perro\nq2,cat,gato\n")
    desktop.wait(hours=1)
    desktop.bring("id,front,back\nq1,saw,sierra\nq2,axe,hacha\n")
    laptop.open("words").study()
    desktop.open("words").study(miss=lambda turn: True)
    if was_shared:
        with desktop.library.db.write() as tx:
            SHARED_WITHOUT_DECKS.put(tx, True)
    (tmp_path / "apart").mkdir()
    sync.sync(machines[first].library, tmp_path / "apart")
    machines[1 - first].sync()
    carry(tmp_path / "apart", shared)

    sync_all(shared, machines[first], *machines)

    for machine in machines:
        reviews = [[m.reviews for m in machine.open(d).memories().values()] for d in machine.ids()]
        # What may be the other deck's is never taken from it.
        assert reviews == [[3, 3] if was_shared else [1, 1], [2, 2]]


def test_a_copy_that_was_made_on_purpose_stays_a_deck_of_its_own(pair, shared):
    laptop, desktop = pair
    copy = shutil.copytree(desktop.notes.parent, desktop.decks / "copy")
    edit(copy / "deck.md", "deck: words", "deck: copy")
    shelf.add_deck(desktop.library, copy)

    sync_all(shared, laptop, desktop)

    assert laptop.ids() == desktop.ids() == ["copy", "words"]


def test_a_renamed_folder_is_the_same_deck(pair, shared):
    laptop, desktop = pair
    shelf.add_deck(laptop.library, laptop.notes.parent.rename(laptop.decks / "spanish"))
    edit(desktop.notes, "gato", "el gato")

    assert sync_all(shared, laptop, desktop) == []

    assert (laptop.answers()[1], desktop.ids()) == ("el gato", ["words"])


@pytest.fixture
def time_zone(monkeypatch):
    def set_zone(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    yield set_zone
    monkeypatch.undo()
    time.tzset()


@pytest.mark.skipif(os.name == "nt", reason="A process there cannot change its time zone.")
@pytest.mark.parametrize("name_is_taken", [False, True])
def test_one_package_imported_in_two_time_zones_has_one_history(
    machines, shared, time_zone, name_is_taken
):
    laptop, desktop, spare = machines
    # Nine at night in London is the next day in Seoul.
    log = [(noon_ms(0) + 9 * 3_600_000, 3, 3, 2500, 0), (noon_ms(3), 3, 10, 2500, 1)]
    card = {"type": 2, "queue": 2, "due": 13, "ivl": 10}
    fields = {"Front": "cow", "Back": "vaca"}
    package = write_package(shared.parent / "spanish.apkg", fields, cards=[card], log=log)
    if name_is_taken:
        desktop.wait(hours=1)
        desktop.bring(TOOLS, "spanish.csv")
    for machine, zone in ((laptop, "UTC0"), (desktop, "KST-9")):
        time_zone(zone)
        import_file(machine.library, package)

    sync_all(shared, *machines)
    import_file(desktop.library, package)
    sync_all(shared, *machines)

    def state(machine):
        with machine.library.db.read() as tx:
            return machine.ids(), machine.open("spanish").memories(), tallies.day_tallies(tx)

    assert state(laptop) == state(desktop) == state(spare)
    assert len(laptop.ids()) == 1 + name_is_taken
    assert [memory.reviews for memory in laptop.memories().values()] == [2]
    assert sum(day.attempts for day in state(laptop)[2]) == 2


def test_a_deck_of_one_file_goes_with_its_media_and_takes_edits_back(strangers, shared):
    laptop, desktop = strangers
    file = laptop.write_deck("## Dog? ![](dog.png) [♪](a.wav)\n> perro\n", "home/decks/mine.md")
    file.with_name("a.wav").write_bytes(WAV)
    for name in ("dog.png", "unrelated.png"):
        file.with_name(name).write_bytes(png(name))
    shelf.add_deck(laptop.library, file)
    sync_all(shared, laptop, desktop)
    assert set(files_in(desktop.decks)) == {"mine/deck.md", "mine/dog.png", "mine/a.wav"}

    edit(desktop.decks / "mine" / "deck.md", "perro", "can")
    assert sync_all(shared, desktop, laptop) == []
    assert laptop.answers("mine") == ["can"]


@pytest.mark.parametrize("growth", ["renamed", "another file", "a picture whose name is taken"])
def test_a_deck_of_one_file_that_has_grown_elsewhere_waits_and_loses_nothing(
    strangers, shared, growth
):
    laptop, desktop = strangers
    file = laptop.write_deck("## Dog?\n> perro\n\n## Cat?\n> gato\n", "home/decks/mine.md")
    file.with_name("a.png").write_bytes(png("laptop"))
    shelf.add_deck(laptop.library, file)
    sync_all(shared, laptop, desktop)
    header = desktop.decks / "mine" / "deck.md"
    if growth == "renamed":
        header.rename(header.with_name("notes.md"))
    elif growth == "another file":
        header.with_name("more.md").write_text("# More\n", encoding="utf-8")
    else:
        edit(header, "Cat?", "Cat? ![](a.png)")
        header.with_name("a.png").write_bytes(png("desktop"))
    edit(file, "perro", "can")

    assert "has grown into a folder" in sync_all(shared, desktop, laptop)[0]

    assert laptop.answers("mine") == desktop.answers("mine") == ["can", "gato"]
    file.unlink()
    sync.set_up(laptop.library, shared)
    assert files_in(laptop.open("mine").deck) == files_in(header.parent)
    assert file.with_name("a.png").read_bytes() == png("laptop")


def test_a_deck_within_another_goes_with_that_one(pair, shared):
    laptop, desktop = pair
    shelf.add_deck(laptop.library, laptop.notes)
    sync_all(shared, laptop, desktop)
    assert desktop.ids() == ["words"]


def test_the_folder_of_decks_may_become_a_link(pair, shared, tmp_path):
    laptop, desktop = pair
    laptop.decks.symlink_to(laptop.decks.rename(tmp_path / "larger disk"))
    edit(desktop.notes, "gato", "el gato")

    assert sync_all(shared, laptop, desktop) == []

    assert (laptop.ids(), laptop.answers()[1]) == (["words"], "el gato")


def test_a_picture_that_one_machine_deletes_stays_for_the_others_new_note(pair, shared):
    laptop, desktop = pair
    (laptop.notes.parent / "dog.png").unlink()
    edit(laptop.notes, " ![](dog.png)", "")
    edit(desktop.notes, "gato", "gato, and no ![](dog.png)")
    sync_all(shared, laptop, desktop)
    assert "words/dog.png" in files_in(laptop.decks)


def test_a_merge_waits_for_what_both_sides_started_from(pair, machines, shared, tmp_path):
    laptop, desktop, spare = machines
    early = list(shared.rglob("*.gz"))
    edit(laptop.notes, "gato", "el gato")
    edit(desktop.notes, "pez", "el pez")
    apart = shutil.copytree(shared, tmp_path / "apart")
    laptop.sync()
    sync.sync(desktop.library, apart)
    carry(apart, shared)
    late = {
        file: file.read_bytes() for file in early if b"gato" in gzip.decompress(file.read_bytes())
    }
    for file in late:
        file.unlink()

    assert "have not reached" in spare.sync().notices[0]

    for file, content in late.items():
        file.write_bytes(content)
    assert spare.sync().notices == []
    assert spare.answers()[1:] == ["el gato", "el pez", "ave"]


@pytest.mark.parametrize("way", ["renamed", "imported again", "restored"])
def test_a_deck_that_has_lost_its_place_in_the_sync_makes_no_false_clash(strangers, shared, way):
    laptop, desktop = strangers
    laptop.bring(PETS)
    saved = backups.back_up(laptop.library, None)
    edit(laptop.notes, "gato", "el gato")
    edit(laptop.notes, "## fish\n> pez\n\n", "")
    sync_all(shared, laptop, desktop)
    if way == "renamed":
        edit(laptop.notes, "ave", "el ave")
        shelf.add_deck(laptop.library, laptop.notes.parent.rename(laptop.decks / "pets"))
    elif way == "restored":
        restoring.restore(laptop.library.home, saved)
    else:
        shelf.remove_deck(laptop.library, "words")
        shutil.rmtree(laptop.notes.parent)
        laptop.bring(PETS)

    assert sync_all(shared, laptop, desktop) == []

    expected = ["perro", "el gato", "el ave" if way == "renamed" else "ave"]
    assert laptop.answers() == desktop.answers() == expected


def test_a_deck_that_a_restore_left_out_is_not_fetched_a_second_time(machines, shared):
    laptop, *_ = machines
    saved = backups.back_up(laptop.library, None)
    laptop.bring(PETS)
    laptop.sync()
    restoring.restore(laptop.library.home, saved)

    laptop.sync()

    assert ([path.name for path in laptop.decks.iterdir()], laptop.ids()) == (["words"], ["words"])


def test_only_notes_and_real_media_inside_the_deck_are_shared(pair, shared):
    laptop, desktop = pair
    before, folder = files_in(desktop.decks), laptop.notes.parent
    private = laptop.write_deck("## PIN?\n> DUMMY-SECRET\n", "private.md")
    (folder / "link.md").symlink_to(private)
    for name in ("key.txt", "key.png", ".hidden.md"):
        shutil.copy(private, folder / name)

    sync_all(shared, laptop, desktop)

    assert files_in(desktop.decks) == before


def test_a_large_file_goes_in_chunks(pair, shared, monkeypatch):
    monkeypatch.setattr(contents, "CHUNK_BYTES", 5000)
    laptop, desktop = pair
    (laptop.notes.parent / "large.png").write_bytes(png(os.urandom(20_000)))

    sync_all(shared, laptop, desktop)

    assert files_in(desktop.decks) == files_in(laptop.decks)
    assert max(file.stat().st_size for file in shared.rglob("*.gz")) < 5100


@pytest.mark.parametrize(
    "harm", [Path.unlink, lambda file: file.write_bytes(file.read_bytes()[:30])]
)
def test_files_that_are_late_or_damaged_change_nothing_and_are_sent_again(pair, shared, harm):
    laptop, desktop = pair
    known, before = set(shared.rglob("*.gz")), files_in(desktop.decks)
    edit(laptop.notes, "gato", "el gato ![](cat.png)")
    (laptop.notes.parent / "cat.png").write_bytes(png("cat"))
    laptop.sync()
    for file in set(shared.rglob("*.gz")) - known:
        harm(file)

    (notice,) = desktop.sync().notices
    assert ("have not reached" in notice, files_in(desktop.decks)) == (True, before)

    sync_all(shared, laptop, desktop)
    assert files_in(desktop.decks) == files_in(laptop.decks)


def test_a_picture_that_a_note_still_shows_is_fetched_again_and_not_deleted_everywhere(
    pair, shared
):
    laptop, desktop = pair
    (laptop.notes.parent / "dog.png").unlink()
    sync_all(shared, laptop, desktop)
    assert "words/dog.png" in files_in(laptop.decks)

    (laptop.notes.parent / "dog.png").unlink()
    edit(laptop.notes, " ![](dog.png)", "")
    sync_all(shared, laptop, desktop)
    assert "words/dog.png" not in files_in(desktop.decks)
    newest = backups.all_backups(desktop.library.home)[0]
    assert "words/dog.png" in backups.files_in(newest.path)


def test_a_new_folder_gets_everything(pair, machines, shared):
    laptop, desktop, spare = machines
    edit(laptop.notes, "gato", "el gato")
    shutil.rmtree(shared)
    shared.mkdir()

    sync_all(shared, laptop, desktop, spare)

    assert files_in(spare.decks) == files_in(desktop.decks) == files_in(laptop.decks)


def test_a_restored_machine_catches_up_and_takes_no_edit_back(pair, shared):
    laptop, desktop = pair
    saved = backups.back_up(laptop.library, None)
    edit(laptop.notes, "gato", "el gato")
    sync_all(shared, laptop, desktop)
    before = files_in(desktop.decks)

    restoring.restore(laptop.library.home, saved)

    assert sync_all(shared, laptop, desktop) == []
    assert files_in(laptop.decks) == files_in(desktop.decks) == before


def test_whether_a_card_is_the_same_is_asked_on_one_machine_only(pair, shared):
    laptop, desktop = pair
    laptop.open("words").study()
    sync_all(shared, laptop, desktop)
    edit(laptop.notes, "## cat\n> gato", "## kitten\n> gatito")
    sync_all(shared, laptop, desktop)
    assert len(links.doubts(desktop.library)) == 1

    links.decide(laptop.library, links.doubts(laptop.library)[0], same=True)
    sync_all(shared, laptop, desktop)

    assert links.doubts(desktop.library) == []


def carry(source, target):
    """As a sync tool does, some time later."""
    for file in source.rglob("*"):
        copy = target / file.relative_to(source)
        if file.is_file() and (not copy.exists() or copy.stat().st_size < file.stat().st_size):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def change(machine, step, place, word):
    """Returns the words that it wrote, and those that it deleted."""
    files = sorted(machine.notes.parent.glob("0*.md"))
    notes = [(f, p.block.source) for f in files for p in pieces_of(f.read_text("utf-8")).pieces]
    file, note = notes[place % len(notes)]
    question, *_, answer = note.split("\n")
    if step == "rename":
        file.rename(file.with_name(f"0-{word}.md"))
        return set(), set()
    if step == "delete" and len(notes) > 1:
        edit(file, note, "")
        return set(), {answer[2:]}
    if step == "answer":
        edit(file, note, note.replace(answer, f"> {word}"))
        return {word}, {answer[2:]}
    settings = f"<!-- id: {word} -->\n" if place % 2 else ""
    edit(file, note, f"{note}\n\n## After {question[3:]}\n{settings}> {word}")
    return {word}, set()


STEPS = st.sampled_from(["answer", "answer", "add", "delete", "rename", "sync", "sync", "deliver"])


@settings(max_examples=6)
@given(st.lists(st.tuples(st.integers(0, 2), STEPS, st.integers(0, 5)), min_size=15, max_size=30))
def test_three_machines_converge_whatever_the_order_of_edits_and_syncs(story):
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        # Each has its own copy of the folder, so that they can merge without seeing each other.
        machines = [Machine(Path(name, str(number), "machine")) for number in range(3)]
        folders = [machine.folder.parent / "shared" for machine in machines]
        for machine, folder in zip(machines, folders, strict=True):
            stack.enter_context(machine.library)
            folder.mkdir()

        def exchange():
            for machine in machines:
                machine.sync()
            for source, target in zip(
                folders * 2, [*folders[1:], *folders, folders[0]], strict=True
            ):
                carry(source, target)

        machines[0].bring(PETS)
        exchange()
        exchange()
        written, deleted = set(machines[0].answers()), set()
        for count, (number, step, place) in enumerate(story):
            if step not in ("sync", "deliver"):
                new, gone = change(machines[number], step, place, f"word{count}x")
                written, deleted = written | new, deleted | gone
                continue
            machines[number].sync()
            if step == "deliver":
                carry(folders[number], folders[place % 3])

        for _ in range(4):
            exchange()

        assert (
            files_in(machines[0].decks)
            == files_in(machines[1].decks)
            == files_in(machines[2].decks)
        )
        assert written - deleted <= set(machines[0].answers())
        assert [machine.sync()[:2] for machine in machines] == [(0, 0)] * 3
