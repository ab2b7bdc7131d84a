import json
import shutil
import tempfile
import zlib
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from initquiz.errors import UserError
from initquiz.schedule.events import SUSPEND, Change, setting
from initquiz.schedule.model import MemoryModel, Rating
from initquiz.store import event_json, log
from initquiz.store.disk import stamp_of
from initquiz.study.exam.history import past_exams
from initquiz.study.history import backups, log_sync, restoring, sync
from initquiz.study.library import Library
from initquiz.study.review.today import overview
from tests.learner import Learner, run
from tests.machines import DECK, attempt, event_ids, state_of, sync_all


@pytest.fixture
def shared(tmp_path):
    (tmp_path / "shared").mkdir()
    return tmp_path / "shared"


@pytest.fixture
def laptop(learner):
    learner.write_deck(DECK)
    return learner


@pytest.fixture
def desktop(tmp_path):
    desktop = Learner(tmp_path / "desktop")
    desktop.write_deck(DECK)
    with desktop.library:
        yield desktop


@pytest.fixture
def laptops_file(laptop, shared):
    laptop.study()
    sync.sync(laptop.library, shared)
    (file,) = shared.iterdir()
    return file


def line_of(fields):
    body = json.dumps(fields).encode()[1:]
    return b'{"crc":"%08x",%s\n' % (zlib.crc32(body), body)


def test_answers_and_settings_reach_the_other_machine(laptop, desktop, shared):
    laptop.study()
    laptop.library.commit([setting("new_per_day", 7)])

    assert sync.sync(laptop.library, shared)[:4] == (0, 4, 0, [])
    assert sync.sync(desktop.library, shared)[:4] == (4, 0, 1, [])

    assert state_of(desktop) == state_of(laptop)
    assert desktop.library.settings.new_per_day == 7
    assert desktop.study() == []


def test_a_machine_writes_only_its_own_file_in_json_lines(desktop, shared, laptops_file):
    before = stamp_of(laptops_file)
    desktop.study()

    sync.sync(desktop.library, shared)

    assert stamp_of(laptops_file) == before
    (own,) = set(shared.iterdir()) - {laptops_file}
    ids = {json.loads(line)["id"] for line in own.read_bytes().splitlines()}
    assert ids == event_ids(desktop.library)


def test_only_new_lines_are_read(laptop, desktop, shared, laptops_file, monkeypatch):
    sync_all(shared, laptop, desktop)
    laptop.library.commit([setting("theme", "light")])
    read = []
    parse = event_json._outline_of
    monkeypatch.setattr(event_json, "_outline_of", lambda line: read.append(line) or parse(line))

    sync.sync(laptop.library, shared)
    sync.sync(desktop.library, shared)
    sync.sync(desktop.library, shared)

    assert len(read) == 1


def test_what_was_read_before_is_not_read_again(laptop, desktop, shared, laptops_file):
    sync.sync(desktop.library, shared)
    laptop.library.commit([setting("theme", "light")])
    sync.sync(laptop.library, shared)
    laptops_file.write_bytes(bytes(100) + laptops_file.read_bytes()[100:])

    assert sync.sync(desktop.library, shared)[:4] == (1, 0, 1, [])


def test_a_copied_home_takes_a_file_of_its_own(laptop, shared, laptops_file, tmp_path):
    shutil.copytree(laptop.library.home, tmp_path / "copy")
    before = laptops_file.read_bytes()

    with Library(tmp_path / "copy") as copy:
        copy.commit([setting("theme", "light")])
        sync.sync(copy, shared)

    assert laptops_file.read_bytes() == before
    assert sync.sync(laptop.library, shared).received == 1


def test_a_machine_leaves_its_name_to_a_clone_that_uses_it(laptop, shared, laptops_file):
    cloned = laptops_file.read_bytes() + line_of(attempt("key", 740_000)._asdict())
    laptops_file.write_bytes(cloned)

    assert sync.sync(laptop.library, shared).received == 1

    assert laptops_file.read_bytes() == cloned
    assert len(list(shared.iterdir())) == 2


HARMLESS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "reordered": lambda data: b"".join(reversed(data.splitlines(keepends=True))),
    "repeated": lambda data: data * 3,
    "blank lines": lambda data: data.replace(b"\n", b"\n\n"),
    "no last line end": lambda data: data.rstrip(),
    "merge conflict": lambda data: b"<<<<<<< HEAD\n" + data + b"=======\n>>>>>>> main\n",
    "endless line": lambda data: b"x" * 3_000_000 + b"\n" + data,
}
HARMFUL = {
    "half copied": lambda data: data[: len(data) // 2],
    "emptied": lambda data: b"",
    "hole": lambda data: bytes(300) + data[300:],
    "lost line end": lambda data: data.replace(b"\n", b"\0", 1),
    "changed rating": lambda data: data.replace(b'"rating":3', b'"rating":1', 1),
    "utf-16": lambda data: data.decode().encode("utf-16"),
}


@pytest.mark.parametrize("alter", HARMLESS.values(), ids=HARMLESS)
def test_a_file_that_was_handled_roughly_reads_the_same(
    laptop, desktop, shared, laptops_file, alter
):
    laptops_file.write_bytes(alter(laptops_file.read_bytes()))

    sync.sync(desktop.library, shared)

    assert state_of(desktop) == state_of(laptop)


@pytest.mark.parametrize("by_owner", [True, False])
@pytest.mark.parametrize("alter", HARMFUL.values(), ids=HARMFUL)
def test_what_a_broken_file_lacks_comes_once_it_is_whole(
    laptop, desktop, shared, laptops_file, alter, by_owner
):
    whole = laptops_file.read_bytes()
    laptops_file.write_bytes(alter(whole))
    assert sync.sync(desktop.library, shared).received < 3

    if by_owner:
        sync.sync(laptop.library, shared)
    else:
        laptops_file.write_bytes(whole)
    sync.sync(desktop.library, shared)

    assert laptops_file.read_bytes() == whole
    assert state_of(desktop) == state_of(laptop)


def test_conflict_copies_are_read_and_foreign_files_left_alone(desktop, shared, laptops_file):
    laptops_file.rename(laptops_file.with_stem(f"{laptops_file.stem} (conflicted copy)"))
    (shared / "notes.jsonl").write_bytes(b"mine")
    (shared / "initquiz-folder.jsonl").mkdir()

    assert sync.sync(desktop.library, shared)[:4] == (3, 0, 1, [])
    assert (shared / "notes.jsonl").read_bytes() == b"mine"


def test_a_deleted_file_is_written_again(laptop, shared, laptops_file):
    whole = laptops_file.read_bytes()
    laptops_file.unlink()

    sync.sync(laptop.library, shared)

    assert laptops_file.read_bytes() == whole


def chosen(name, value):
    return {"kind": "setting", "subject": "settings", "payload": {"name": name, "value": value}}


@pytest.mark.parametrize(
    "fields",
    [
        {"at_ms": "noon"},
        {"at_ms": 2**70},
        {"day": 10**7},
        {"id": None},
        {"subject": "\ud800"},
        {"payload": []},
        {"payload": {"ms": 1, "rating": 3, "due": 740_001}},
        {"payload": {"deck": "d", "ms": 1, "rating": 3}},
        {"payload": {"deck": "d", "ms": 1, "rating": 5, "due": 740_001}},
        {"payload": {"deck": "d", "ms": 1, "values": {"n": float("nan")}}},
        {"payload": {"deck": "d", "ms": 1, "chances": [None]}},
        {"payload": {"deck": "d", "ms": 1, "traps": [None]}},
        {"payload": {"deck": "d", "ms": 1, "traps": "one"}},
        {"kind": "reschedule", "payload": {"due": 10**12}},
        {"kind": "void", "payload": {"event": []}},
        {"kind": "move", "payload": {"from": {}}},
        {"kind": "exam", "subject": "exams", "payload": {"ms": 1, "decks": {"d": {}}}},
        {"kind": "later", "payload": {"deep": json.loads("[" * 50 + "]" * 50)}},
        chosen("retention", 0),
        chosen("day_starts_at", "4"),
        chosen("parameters", [1.0]),
        chosen("plan:deck", {"day": "soon"}),
    ],
    ids=str,
)
def test_a_malformed_event_is_told_and_kept_out(laptop, shared, fields):
    file = shared / "initquiz-other.jsonl"
    file.write_bytes(line_of(attempt("key", 740_000)._asdict() | fields))

    synced = sync.sync(laptop.library, shared)

    assert synced.received == 0
    assert f"1 unreadable line of {file}" in synced.notices[0]


NAMES = st.sampled_from(
    ["deck", "ms", "rating", "due", "stage", "chances", "trap", "event", "from", "to", "decks"]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=3,
)
KINDS = st.sampled_from(["attempt", "reschedule", "reset", "void", "move", "exam", "later"])


def test_no_line_can_break_a_replay(laptop, shared):
    key = laptop.round().next_turn().ref.key

    @settings(max_examples=25)
    @given(st.lists(st.tuples(KINDS, st.dictionaries(NAMES, JSON, max_size=2)), max_size=6))
    def check(oddities):
        base = attempt(key, 740_000).payload
        events = [attempt(key, 740_000, kind=kind, payload=base | odd) for kind, odd in oddities]
        (shared / "initquiz-other.jsonl").write_bytes(
            b"".join(line_of(e._asdict()) for e in events)
        )
        sync.sync(laptop.library, shared)
        assert len(laptop.memories()) == overview(laptop.library, laptop.shelf()).decks[0].cards

    check()


def test_unknown_kinds_are_kept_and_passed_on(laptop, desktop, shared):
    later = attempt("key", 740_000, kind="from-the-future", payload={"한": ["字", 1.5]})
    (shared / "initquiz-newer.jsonl").write_bytes(line_of(later._asdict()))
    sync.sync(laptop.library, shared)
    (shared / "initquiz-newer.jsonl").unlink()

    sync.sync(desktop.library, shared)

    with desktop.library.db.read() as tx:
        assert log.history_of(tx, "key") == [later]


def test_fields_of_a_later_release_are_kept_at_any_depth(laptop, desktop, shared):
    key = laptop.round().next_turn().ref.key
    known = {"stability": 9, "difficulty": 5, "day": 739_000, "source": "later"}
    goal = {"day": 750_000, "minutes": 10, "tag": None, "weekends": False}
    score = {"earned": 1, "points": 2, "questions": 2, "parts": [1, 0]}
    answer = attempt(key, 739_100).payload | {"response": ["1", "2"], "values": {"x": [[1], [2]]}}
    lines = [
        attempt(key, 739_000)._asdict() | fields
        for fields in (
            {"kind": "reschedule", "payload": {"due": 739_009, "known": known}},
            chosen("plan:deck", goal),
            {"kind": "exam", "subject": "exams", "payload": {"ms": 1, "decks": {"deck": score}}},
            {"payload": answer, "at_ms": 2 * 10**12, "device": {"name": "phone"}},
        )
    ]
    (shared / "initquiz-newer.jsonl").write_bytes(b"".join(map(line_of, lines)))
    assert sync.sync(laptop.library, shared).notices == []
    (shared / "initquiz-newer.jsonl").unlink()

    sync.sync(desktop.library, shared)

    for file in shared.iterdir():
        passed_on = [json.loads(line) for line in file.read_bytes().splitlines()]
        assert [{k: v for k, v in each.items() if k != "crc"} for each in passed_on] == lines
    assert overview(desktop.library, desktop.shelf()).decks[0].goal.minutes == 10
    assert len(past_exams(desktop.library, "deck")) == 1


def test_no_file_grows_large_and_a_days_study_changes_a_small_one(
    laptop, desktop, shared, monkeypatch
):
    monkeypatch.setattr(log_sync, "FULL_BYTES", 2000)
    monkeypatch.setattr(log_sync, "LARGEST_BYTES", 20_000)
    with laptop.library.db.write() as tx:
        log.append(tx, (attempt(f"key {n}", 739_000) for n in range(500)))
    sync.sync(laptop.library, shared)

    for _ in range(8):
        before = {file: stamp_of(file) for file in shared.iterdir()}
        laptop.library.commit([Change(SUSPEND, f"key {n}") for n in range(3)])
        sync.sync(laptop.library, shared)
        (changed,) = (file for file in shared.iterdir() if stamp_of(file) != before.get(file))
        assert changed.stat().st_size < 3000

    assert max(file.stat().st_size for file in shared.iterdir()) < 23_000
    sorted(shared.iterdir())[2].unlink()
    sync_all(shared, laptop, desktop)
    assert event_ids(desktop.library) == event_ids(laptop.library)


def test_exams_plans_and_graded_answers_are_all_passed_on(learner, desktop, shared):
    run("study", "--plain", input="1\n" * 8)
    run("exam", "--plain", "--questions", 3, input="1\n")
    run("plan", "weight-init", "--date", "2099-01-01", "--minutes", 20)

    assert sync_all(shared, learner, desktop) == []

    assert event_ids(desktop.library) == event_ids(learner.library)
    assert len(past_exams(desktop.library, "weight-init")) == 1


def test_history_waits_for_a_deck_that_a_machine_lacks(laptop, desktop, shared, laptops_file):
    sync.sync(desktop.library, shared)

    desktop.write_deck(DECK, "elsewhere/cards.md")

    assert desktop.memories() == laptop.memories()


@pytest.mark.parametrize("skew_days", [0, -30, 30])
def test_answers_to_an_older_wording_count_once_the_edit_arrives(
    laptop, desktop, shared, skew_days
):
    desktop.wait(days=skew_days)
    for machine in (laptop, desktop):
        machine.write_deck("## Captial of Peru?\n> Lima\n")
        machine.study()
    laptop.write_deck("## Capital of Peru?\n> Lima\n")
    for machine in (laptop, desktop):
        machine.wait(days=100)
        machine.study()
        machine.wait(days=-1)
    sync_all(shared, laptop, desktop)

    desktop.write_deck("## Capital of Peru?\n> Lima\n")
    desktop.shelf()
    sync_all(shared, laptop, desktop)

    assert laptop.memory() == desktop.memory()
    assert laptop.memory().reviews == 4


def test_a_later_setting_wins_though_its_clock_is_behind(laptop, desktop, shared):
    desktop.wait(days=-400)
    laptop.library.commit([setting("new_per_day", 5)])
    sync_all(shared, laptop, desktop)

    desktop.library.commit([setting("new_per_day", 50)])
    sync_all(shared, laptop, desktop)

    assert laptop.library.settings.new_per_day == 50


def test_a_backup_comes_first_unless_there_is_no_news(laptop, desktop, shared, laptops_file):
    desktop.library.commit([Change(SUSPEND, "key")])

    sync_all(shared, desktop, laptop)

    (made,) = backups.all_backups(desktop.library.home)
    restoring.restore(desktop.library.home, made.path)
    assert len(event_ids(desktop.library)) == 1


def test_a_large_database_is_not_backed_up_for_a_little_news(
    desktop, shared, laptops_file, monkeypatch
):
    monkeypatch.setattr(backups, "is_small", lambda library: False)
    sync.sync(desktop.library, shared)
    assert backups.all_backups(desktop.library.home) == []

    many = (attempt(f"key {n}", 740_000) for n in range(log_sync.MANY_EVENTS))
    (shared / "initquiz-other.jsonl").write_bytes(b"".join(line_of(e._asdict()) for e in many))
    steps = []
    sync.sync(desktop.library, shared, lambda done, total: steps.append(done / total))

    assert len(backups.all_backups(desktop.library.home)) == 1
    assert steps == sorted(steps)
    assert steps[0] < 0.5 < 0.99 < steps[-1]


def test_a_mistyped_folder_is_not_set_up(laptop, tmp_path):
    with pytest.raises(UserError, match="is not a folder"):
        sync.set_up(laptop.library, tmp_path / "Dorpbox" / "initquiz")

    assert sync.folder_of(laptop.library.home) is None


STEPS = st.sampled_from(
    [*Rating, "undo", "undo", "sync", "sync", "sync", "suspend", "fit", "later", "earlier"]
)


@settings(max_examples=6)
@given(
    st.lists(st.tuples(st.integers(0, 2), STEPS), min_size=12, max_size=30),
    st.permutations([0, 1, 2]),
)
def test_any_order_of_syncs_and_undos_gives_one_state(story, last_order):
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        shared = Path(name)
        machines = [Learner(shared / str(number)) for number in range(3)]
        for machine in machines:
            stack.enter_context(machine.library)
            machine.write_deck(DECK)
        rounds = [machine.round() for machine in machines]
        for number, step in story:
            rounds[number] = take(step, machines[number], rounds[number], shared)
        known = set().union(*(event_ids(machine.library) for machine in machines))

        sync_all(shared, *(machines[number] for number in last_order))

        with machines[0].library.db.write() as tx:
            log.rebuild(tx)
        assert all(event_ids(machine.library) == known for machine in machines)
        assert state_of(machines[0]) == state_of(machines[1]) == state_of(machines[2])


def take(step, machine, round_, shared):
    if step == "sync":
        sync.sync(machine.library, shared)
    elif step == "undo":
        round_.undo()
    elif step == "fit":
        machine.library.commit([setting("parameters", [1.0, *MemoryModel().parameters[1:]])])
    elif step in ("later", "earlier"):
        machine.wait(days=9 if step == "later" else -4)
        return machine.round()
    elif turn := round_.next_turn():
        round_.suspend(turn) if step == "suspend" else round_.rate(turn, step)
    return round_
