"""A class, through its server. Its clock moves only when a test moves it."""

import csv
import errno
from threading import Event

import pytest

from initquiz.web import moments, server
from initquiz.web.sites import ClassSite
from tests.exams import DECK, row_with
from tests.learner import run, run_json
from tests.web.servers import Client, class_site, open_exam


def sit(client, **responses):
    """Start exam 1, and answer these cards. A True stands for the right answer."""
    client.post("/exam/1/start")
    for place, item in enumerate(client.site.sittings.of(1, client.student).items):
        if response := responses.get(item.question.card.id):
            right = item.question.fields[0].shape.right_response
            form = {"place": place, "response-0": right if response is True else response}
            client.post("/exam/1", form | {"go": "stay"})


def tell(instructor, *commands, **values):
    for command in commands:
        instructor.post("/teach/exam/1", {"do": command, **values})
    return instructor.text


def grades(instructor):
    rows = csv.reader(
        instructor.get("/teach/gradebook.csv").content.decode("utf-8-sig").splitlines()
    )
    return [row[2:] for row in rows][1:]


def test_a_personal_link_works_on_any_device_until_the_instructor_renews_it(site, instructor):
    ann = Client.joined(site, "1", "Ann")
    link = ann.page.select_one(".share input")["value"]
    phone = Client(site)
    phone.get(link)
    assert "Ann" in phone.text

    instructor.get(f"/teach/student/{ann.student.key}")
    instructor.press("Make a new link")

    assert [each.get("/settings").status_code for each in (ann, phone)] == [403, 403]
    phone.get(instructor.page.select_one(".share input")["value"])
    assert "Ann" in phone.text


def test_a_join_that_is_sent_twice_gives_the_same_link(site):
    client = Client(site, site.classroom.joining_secret)
    form = client.form_with("Join", student="1", name="Ann")
    again = Client(site, site.classroom.joining_secret)
    client.post(*form)
    again.post(*form)
    assert "Welcome, Ann" in again.text
    assert len(site.classroom.students) == 1


def test_joining_can_be_closed(site, instructor):
    client = Client(site, site.classroom.joining_secret)
    instructor.press("Close joining")
    client.press("Join", student="1", name="Ann")
    assert ("Joining is closed" in client.text, site.classroom.students) == (True, [])


def test_a_removed_student_loses_their_way_in_and_keeps_their_files(site, instructor):
    ann, _ = Client.joined(site, "1"), open_exam(site)
    sit(ann, area=True)
    ann.post("/exam/1", {"go": "submit"})
    instructor.post(f"/teach/student/{ann.student.key}/remove")

    assert (ann.get("/exam/1").status_code, grades(instructor)) == (403, [])
    kept = {file.name for file in (site.classroom.folder / "removed" / ann.student.key).iterdir()}
    assert {"initquiz.sqlite", "exam-1.json"} <= kept
    assert "Start the exam" in Client.joined(site, "1").get("/exam/1").text


def test_the_instructor_sees_progress_hard_questions_mistakes_and_wrong_options(site, instructor):
    for number in "12":
        client = Client.joined(site, number)
        client.get("/")
        client.press("Study")
        field = site.visitor_with(client.student.secret).studying.session.view.card.working.field
        client.press("Check", response=field.typed.trap_responses["perimeter"])
        client.press("Again")
        client.press(r"\dSquare" if number == "1" else r"\dTriangle")

    instructor.get("/teach/practice")
    for row in (
        "0% 2 area",
        "50% 2 triangle",
        "2 100% A perimeter for",
        "1 Which has three sides? Square",
    ):
        assert row in instructor.text
    instructor.get("/teach")
    assert "1 Kim 0 2 – 2027-01-04 2 Kim 1 2" in instructor.text


def test_a_student_takes_their_history_home(learner, site):
    ann = Client.joined(site, "1")
    ann.get("/")
    ann.press("Study")
    ann.press("Check", response="1")
    (file := learner.folder / "mine.sqlite").write_bytes(ann.get("/history.sqlite").content)

    assert b"Euclid" not in file.read_bytes()
    assert run("restore", file).exit_code == 0
    assert [card["reviews"] for card in run_json("list", learner.deck)[:2]] == [1, 0]


def test_an_edit_counts_at_once_but_not_for_a_paper_that_is_begun(learner, site):
    ann, bob = Client.joined(site, "1"), Client.joined(site, "2")
    ann.get("/")
    ann.press("Study")
    learner.write_deck(DECK.replace("A rectangle", "An oblong"), "course/deck.md")
    assert "An oblong" in ann.get("/study").text

    open_exam(site)
    sit(ann)
    learner.write_deck(DECK.replace("A rectangle", "A field"), "course/deck.md")
    sit(bob)
    assert ("An oblong" in ann.get("/exam/1").text, "A field" in bob.text) == (True, True)


def test_each_student_has_their_own_numbers_and_one_attempt(site, instructor):
    ann, bob, _ = Client.joined(site, "1"), Client.joined(site, "2"), open_exam(site)
    sit(ann, area=True)
    sit(bob)
    numbers = [site.sittings.of(1, each.student).items[0].question.drawn for each in (ann, bob)]
    assert numbers[0] != numbers[1]

    ann.post("/exam/1", {"go": "submit"})
    sit(ann, area="0", author=True)

    assert "Exam submitted" in ann.text
    assert grades(instructor) == [["2"], [""]]


def test_the_clock_is_the_servers_and_extra_time_lengthens_it(learner, site, instructor):
    ann, bob, _ = Client.joined(site, "1"), Client.joined(site, "2"), open_exam(site, minutes=10)
    tell(instructor, "extra", student=bob.student.key, minutes=5)
    for each in (ann, bob):
        sit(each, author=True)
    learner.wait(minutes=11)
    for each in (ann, bob):
        sit(each, area=True)
    assert bob.page.select_one("#clock")["data-seconds"] == "240.0"

    learner.wait(minutes=5)
    site.keep_up(pytest.fail)
    assert grades(instructor) == [["1"], ["3"]]
    assert row_with("2 Kim".replace(" ", " " * 11), site.classroom.folder / "results").endswith(
        "60% 15"
    )


def test_a_student_is_told_of_an_answer_that_came_too_late(learner, site, instructor):
    ann, _ = Client.joined(site, "1"), open_exam(site)
    sit(ann, area=True)
    learner.wait(minutes=11)
    sit(ann, author=True)
    assert "not counted" in ann.text
    sit(ann, area=True)
    assert ("not counted" in ann.text, grades(instructor)) == (False, [["2"]])
    assert "change nothing" in tell(instructor, "extra", student=ann.student.key, minutes=5)


def test_a_page_left_open_does_not_answer_for_the_next_student_at_that_browser(site):
    ann, bob, _ = Client.joined(site, "1"), Client.joined(site, "2"), open_exam(site)
    for each in (ann, bob):
        sit(each)
    bob.post(*ann.form_with("Next", response_0="1"))
    assert "Another student" in bob.text
    assert site.sittings.of(1, bob.student).responses(0) == [""]


def test_an_exam_that_was_only_tried_out_can_be_deleted(site, instructor):
    tester, _ = Client.joined(site, "0"), open_exam(site)
    sit(tester)
    assert "cannot be deleted" in tell(instructor, "delete")
    instructor.post(f"/teach/student/{tester.student.key}/remove")
    tell(instructor, "delete")
    assert site.exams.all == []


def test_what_names_the_servers_files_goes_to_the_instructor(learner, site, instructor):
    ann, bob = Client.joined(site, "1"), Client.joined(site, "2")
    ann.get("/")
    ann.press("Study")
    ann.press("Check", response="1")
    learner.deck.rename(learner.folder / "elsewhere")
    ann.press("Again")
    for reply in (ann.reply, bob.get("/")):
        assert "Tell your instructor" in reply.text
        assert str(learner.folder) not in reply.text
    ann.get("/")
    assert ("cannot be read" in ann.text, "All done" in ann.text) == (True, False)
    assert f"There is no deck at {learner.deck}" in instructor.get("/teach/gradebook").text


def test_a_full_disk_is_named(site, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("initquiz.study.classroom.history.TemporaryDirectory", fail)
    assert "No space left" in Client.joined(site, "1").get("/history.sqlite").text


def test_an_exam_keeps_to_its_window_and_closes_practice_meanwhile(learner, site, instructor):
    ann, bob, now = Client.joined(site, "1"), Client.joined(site, "2"), site.exams.now
    times = {"opens": moments.as_typed(now + 3600), "closes": moments.as_typed(now + 7200)}
    instructor.post("/teach/exam/new", {"title": "Quiz", "minutes": 30, "topic": "Areas", **times})
    assert "2 questions" in instructor.text
    assert "not open" in ann.post("/exam/1/start").text
    ann.get("/")
    ann.press("Study")
    answer = ann.form_with("Check", response="1")

    learner.wait(minutes=110)
    practice = ["/study", "/lab/signal", "/deck/1/topic?title=Areas", "/history.sqlite"]
    assert (
        {ann.get(path).status_code for path in practice} == {ann.post(*answer).status_code} == {403}
    )
    sit(ann)
    assert ann.page.select_one("#clock")["data-seconds"] == "600.0"

    learner.wait(minutes=11)
    assert "not open" in bob.post("/exam/1/start").text
    assert ann.get("/study").status_code == 200


def test_marks_appear_once_they_are_released_and_follow_a_regrade(learner, site, instructor):
    ann, _ = Client.joined(site, "1"), open_exam(site)
    sit(ann, area=True, author="Plato")
    assert "Close the exam first" in tell(instructor, "release")
    tell(instructor, "end")
    assert "points" not in ann.get("/exam/1").text

    tell(instructor, "release")
    assert "2/5 points" in ann.get("/exam/1").text
    assert "Euclid" in ann.text

    learner.write_deck(DECK.replace("text: Euclid", "text: Plato"), "course/deck.md")
    assert "author: 1 gained, 0 lost." in tell(instructor, "regrade")
    assert "3/5 points" in ann.get("/exam/1").text
    assert "Euclid" not in ann.text
    assert grades(instructor) == [["3"]]
    assert row_with("Kim", site.classroom.folder / "results").startswith("1 Kim 3 5 60%")
    ann.press("Drill my misses")
    assert "1 of 2" in ann.text


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"title": " "}, "Give the exam a title"),
        ({"closes": "2020-01-01T10:00"}, "must close after"),
        ({"opens": "soon"}, "Give a date"),
        ({"minutes": "nan"}, "not a number"),
        ({"minutes": "0"}, "more than 0 minutes"),
        ({"questions": "0"}, "from 1 to 500"),
        ({"card": "absent"}, "no card 'absent'"),
    ],
)
def test_an_exam_that_cannot_be_set_says_why(site, instructor, change, cause):
    times = {"opens": "2027-01-04T10:00", "closes": "2027-01-09T10:00"}
    instructor.post("/teach/exam/new", {"title": "Quiz", **times, **change})
    assert (cause in instructor.text, site.exams.all) == (True, [])


def test_a_second_server_on_the_folder_is_refused(learner, site):
    result = run("serve", learner.deck, "--class", site.classroom.folder, "--port", 0)
    assert (result.exit_code, "Another initquiz is serving" in result.stderr) == (1, True)


def test_a_paper_whose_time_ran_out_while_the_server_was_down_is_collected(learner):
    learner.write_deck(DECK)
    with class_site(learner) as site:
        ann, _ = Client.joined(site, "1"), open_exam(site)
        sit(ann, area=True)
    learner.wait(days=1)
    with class_site(learner) as site:
        instructor = Client(site, site.classroom.instructors_secret)
        assert moments.spelled(site.exams.all[0].closes) in tell(instructor, "release")
        assert grades(instructor) == [["2"]]


def test_a_server_whose_deck_is_gone_gets_ready_and_serves_on(learner, monkeypatch):
    learner.write_deck(DECK, "course/deck.md")
    monkeypatch.setattr(server, "SECONDS_BEFORE_GETTING_READY", 0)
    tried, get_ready = Event(), ClassSite.get_ready

    def without_the_deck(site):
        learner.deck.unlink()
        tried.set()
        get_ready(site)

    monkeypatch.setattr(ClassSite, "get_ready", without_the_deck)
    with class_site(learner) as site:
        assert tried.wait(30)
        student = Client(site, site.classroom.joining_secret)
        learner.write_deck(DECK, "course/deck.md")
        assert "Join" in student.get("/join").text
