import pytest

from initquiz.formats.anki import history
from initquiz.schedule.events import Event
from initquiz.schedule.memory import replay
from initquiz.schedule.model import MemoryModel
from initquiz.study.transfer.importing import import_file
from tests.formats.anki.packages import CREATED, FIRST_DAY, noon_ms, read_package, write_package

LEARNED = [(noon_ms(0), 3, -600, 0, 0), (noon_ms(0) + 9000, 3, 2, 2500, 0)]
DUE_ON_2 = {"type": 2, "queue": 2, "due": 2}


@pytest.fixture
def past(tmp_path):
    def past(card, log=(), **collection):
        fields = {"Front": "a", "Back": "b"}
        path = write_package(tmp_path / "a.apkg", fields, cards=[card], log=log, **collection)
        return read_package(path)[2]

    return past


def memory(*pasts):
    found = {h.uid: h for past in reversed(pasts) for h in past}.values()
    events = [Event(h.at_ms, h.uid, "", h.day, h.kind, "", h.payload) for h in found]
    return replay(sorted(events), MemoryModel())


def attempts(past):
    return [happening.payload for happening in past if happening.kind == "attempt"]


def test_each_answer_has_its_stage_time_and_due_date(past):
    log = [*LEARNED, (noon_ms(2), 1, -600, 2300, 1)]

    assert attempts(past(DUE_ON_2, log)) == [
        {"rating": 3, "stage": "new", "ms": 4000, "due": FIRST_DAY},
        {"rating": 3, "stage": "repeat", "ms": 4000, "due": FIRST_DAY + 2},
        {"rating": 1, "stage": "review", "ms": 4000, "due": FIRST_DAY + 2},
    ]


@pytest.mark.parametrize(
    ("button", "factor", "kind", "reviews"),
    [(3, 0, 3, 2), (3, 2500, 3, 3), (0, 2500, 4, 2), (0, 2500, 5, 2)],
)
def test_cramming_and_rescheduling_are_no_reviews(past, button, factor, kind, reviews):
    result = memory(past(DUE_ON_2, [*LEARNED, (noon_ms(1), button, 7, factor, kind)]))

    assert (result.reviews, result.due) == (reviews, FIRST_DAY + 2)


@pytest.mark.parametrize("reset", [[(noon_ms(1), 0, 0, 0, 4)], []])
def test_a_reset_card_is_new_whether_or_not_that_was_logged(past, reset):
    result = memory(past({"due": 17}, LEARNED + reset))

    assert (result.state, result.due, result.reviews) == ("new", None, 2)


@pytest.mark.parametrize("kind", [1, 2, 3])
def test_learning_after_reviews_starts_afresh(past, kind):
    log = [*LEARNED, (noon_ms(2), 3, 5, 2500, kind), (noon_ms(3), 3, 1, 2500, 0)]

    assert memory(past(DUE_ON_2, log)).first_day == FIRST_DAY + 3


@pytest.mark.parametrize(("settings", "ratings"), [({}, [3, 4, 2]), ({"schedVer": 2}, [2, 3, 2])])
def test_the_first_scheduler_had_no_hard_button_while_learning(past, settings, ratings):
    log = [(noon_ms(0), 2, 1, 0, 0), (noon_ms(1), 3, 1, 0, 0), (noon_ms(2), 2, 1, 2500, 1)]

    assert [a["rating"] for a in attempts(past(DUE_ON_2, log, settings=settings))] == ratings


@pytest.mark.parametrize(
    "card",
    [
        {"type": 2, "queue": 2, "due": 9},
        {"type": 2, "queue": -2, "due": 9},
        {"type": 3, "queue": 3, "due": 9},
        {"type": 1, "queue": 1, "due": noon_ms(9) // 1000},
        {"type": 1, "queue": -1, "due": noon_ms(9) // 1000},
        {"type": 2, "queue": 2, "due": -100_000, "odid": 1, "odue": 9},
    ],
)
@pytest.mark.parametrize("log", [LEARNED, []])
def test_a_card_is_due_when_anki_says(past, card, log):
    result = memory(past(card, log))

    assert (result.due, result.suspended) == (FIRST_DAY + 9, card["queue"] == -1)
    assert result.reviews == len(log)


@pytest.mark.parametrize("hours_east", [-10, 0, 9, 13])
def test_due_dates_count_from_the_date_where_the_collection_was_made(past, hours_east):
    settings = {"schedVer": 2, "creationOffset": -60 * hours_east}

    happened = past(DUE_ON_2, settings=settings, created=CREATED - hours_east * 3600)

    assert memory(happened).due == FIRST_DAY + 2


def test_a_newer_export_ends_with_its_own_state(past):
    older = past({"type": 2, "queue": -1, "due": 30, "mod": noon_ms(1) // 1000}, LEARNED)
    log = [*LEARNED, (noon_ms(3), 0, 2, 2500, 4)]
    newer = past(DUE_ON_2 | {"mod": noon_ms(3) // 1000}, log)

    result = memory(older, newer)

    assert (result.reviews, result.due, result.suspended) == (2, FIRST_DAY + 2, False)


@pytest.mark.parametrize(("data", "strength"), [("", (90, 5)), ('{"s":71.5,"d":8}', (71.5, 8))])
def test_a_card_without_a_log_keeps_its_strength(past, data, strength):
    card = {"type": 2, "queue": 2, "due": 100, "ivl": 90, "data": data, "mod": noon_ms(20) // 1000}

    result = memory(past(card))

    assert (result.strength, result.last_day, result.reviews) == (strength, FIRST_DAY + 10, 0)


def test_a_log_that_starts_late_adds_to_the_events_of_its_rows(past):
    card = {"type": 2, "queue": 2, "due": 90, "ivl": 82, "mod": noon_ms(5) // 1000}

    happened = past(card, [(noon_ms(5), 3, 82, 2500, 1)])

    name = happened[0].uid.partition(":")[0]
    assert {f"{name}:-{noon_ms(5)}", f"{name}:-{noon_ms(5)}-{FIRST_DAY + 90}"} < {
        happening.uid for happening in happened
    }
    result = memory(happened)
    assert (result.stability, result.due, result.reviews) == (82, FIRST_DAY + 90, 1)


def test_a_log_of_one_lapse_leaves_the_strength_that_the_card_has(past):
    card = {"type": 3, "queue": 3, "due": 6, "ivl": 1, "data": '{"s":9.5,"d":8}'}

    result = memory(past(card, [(noon_ms(5), 1, -600, 2300, 1)]))

    assert (result.strength, result.last_day, result.reviews) == ((9.5, 8), FIRST_DAY + 5, 1)


def test_importing_again_mends_a_history_that_was_taken_as_whole(learner, tmp_path, monkeypatch):
    card, log = {"type": 2, "queue": 2, "due": 87, "ivl": 82}, [(noon_ms(5), 3, 82, 2500, 1)]
    path = write_package(tmp_path / "a.apkg", {"Front": "a", "Back": "b"}, cards=[card], log=log)
    with monkeypatch.context() as patch:
        patch.setattr(history, "_estimated_start", lambda *_: [])
        learner.deck = import_file(learner.library, path).path
    before = learner.memory()

    import_file(learner.library, path)

    after = learner.memory()
    assert (round(before.stability), after.stability) == (2, 82)
    assert (after.reviews, after.due) == (1, before.due)
