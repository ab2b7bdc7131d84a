import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from string import ascii_lowercase

import pytest
from playwright.sync_api import expect

from initquiz.study.library import local_time
from tests import one_script
from tests.exams import DECK
from tests.learner import read, run, run_json
from tests.media import PNG, wav
from tests.web.browsing import SIZES, needs_chromium, tab_of
from tests.web.servers import Client, open_exam, own_site

pytestmark = needs_chromium
at_each_size = pytest.mark.parametrize("size", SIZES)

PROBLEMS = Path(__file__).with_name("problems.md").read_text(encoding="utf-8")
SUM = "## What is 3 + 4?\n```quiz\nnumber: 7\n```\n\n## And 1 + 1?\n```quiz\nnumber: 2\n```\n"


@pytest.fixture
def opened(browser, learner):
    """Serves a deck, and opens its link. The tab knows the server's side as `owner`."""

    @contextmanager
    def open_deck(text, size="desktop", **options):
        learner.write_deck(text)
        with (
            own_site(learner) as site,
            tab_of(browser, site.link(site.secret), size, **options) as tab,
        ):
            tab.owner, tab.base = site.visitor_with(site.secret), site.base
            yield tab

    return open_deck


def fill_in(tab, field, response):
    """By the keyboard on a desktop, and by touch on a phone."""
    if field.typed:
        tab.type(response)
    for number in [] if field.typed else response.split():
        if tab.size == "phone":
            tab.touch(tab.page.locator(".asked .option").nth(int(number) - 1))
        else:
            tab.press(number)


def go_on(tab):
    tab.touch(tab.page.locator(".dock .primary")) if tab.size == "phone" else tab.press("Enter")


def answer_all(tab):
    while card := tab.owner.studying.session.view.card:
        field, is_asked = card.working.field, not card.working.is_finished
        if is_asked and field.response_type != "open":
            fill_in(tab, field, field.shape.right_response)
        if not (is_asked and field.response_type == "one"):
            go_on(tab)


def attempts(learner):
    return [kind for kind, *_ in one_script.log_of(learner.library.home)].count("attempt")


@at_each_size
def test_every_form_of_note_is_passed(learner, opened, size):
    run("settings", "new-per-day", 100)
    with opened(PROBLEMS, size) as tab:
        tab.click("Study")
        answer_all(tab)
        notes = len({card.family for card in read(learner.deck)[0]})
        tab.shows(f"{notes} of {notes} right at the first try")


@at_each_size
def test_a_miss_is_named_and_a_drill_brings_it_back(opened, size):
    with opened(DECK, size) as tab:
        tab.click("Drill")
        tab.click("Areas")
        field = tab.owner.studying.session.view.card.working.field
        tab.type(f"{field.typed.trap_responses['perimeter']}\n")
        tab.shows("A perimeter for an area.")
        expect(tab.page.locator("math")).to_be_visible()
        answer_all(tab)
        tab.shows("Drill complete")
        tab.shows("1 of 2 right at the first try")


@at_each_size
def test_a_mock_exam_outlives_a_reload(opened, size):
    with opened(DECK, size) as tab:
        tab.click("Mock exam")
        tab.click("Self-rated cards")
        tab.fill("Questions to ask", "5")
        tab.click("Start the exam")
        for place, item in enumerate(tab.owner.mock_exam.items[:4]):
            field = item.question.fields[0]
            fill_in(tab, field, field.shape.right_response)
            if place % 2 == 0:
                tab.page.reload()
                tab.shows(f"{place + 1} of 5")
            go_on(tab)
        tab.type("Least surface\n")
        tab.click("Submit")
        tab.shows("You wrote: Least surface")
        tab.click("Wrong")
        tab.click("Results")
        tab.shows("5 of 6 points")


@at_each_size
def test_the_labs_chart_follows_its_sliders_and_keeps_a_pin(opened, size):
    with opened(DECK, size) as tab:
        tab.click("Lab")
        plot = tab.page.locator("#result figure")
        before = plot.inner_html()
        tab.page.get_by_role("slider", name="Depth").press("End")
        expect(plot).not_to_have_js_property("innerHTML", before)
        depth = tab.page.get_by_role("textbox", name="Depth").input_value()

        tab.click("Pin")
        tab.page.get_by_label("Scheme").select_option("xavier")
        tab.shows("Pinned with Scheme He")
        tab.page.reload()
        expect(tab.page.get_by_role("textbox", name="Depth")).to_have_value(depth)
        tab.shows("Pinned with Scheme He")


@at_each_size
def test_a_class_from_joining_to_the_gradebook(browser, learner, site, size):
    links = map(site.link, [site.classroom.joining_secret, site.classroom.instructors_secret])
    with tab_of(browser, next(links), size) as ann, tab_of(browser, next(links), size) as teacher:
        ann.fill("Student ID", "007")
        ann.fill("Name", "Ann")
        ann.click("Join")
        ann.click("Continue")
        ann.click("Study")
        ann.type("1\n")

        teacher.click("Set an exam")
        teacher.fill("Title", "Quiz")
        teacher.page.locator("summary").last.click()
        teacher.click("Who wrote")
        teacher.click("Set the exam")
        ann.page.goto(site.base)
        ann.shows("Practice is closed")
        ann.click("Quiz")
        ann.click("Start the exam")
        ann.type("Euclid")
        expect(ann.page.locator("#strip .answered")).to_be_visible()

        learner.wait(minutes=5)
        ann.type("es")
        ann.shows("Exam submitted")
        teacher.click("Close it now")
        teacher.click("Release marks")
        ann.page.reload()
        ann.shows("1/1 points")
        teacher.click("Gradebook")
        with teacher.page.expect_download() as download:
            teacher.click("Download as CSV")
        rows = download.value.path().read_text(encoding="utf-8-sig").splitlines()
        assert rows == ["Student ID,Name,Quiz (1)", "007,Ann,1"]


def test_one_script_leaves_the_same_log_as_in_the_app(learner, opened, monkeypatch):
    monkeypatch.setattr("initquiz.study.review.dealer.fresh_seed", lambda: 7)
    learner.library.clock = local_time
    names = {"ctrl+z": "Control+z", "ctrl+s": "Control+s", "ctrl+t": "Alt+t"}
    with opened(one_script.DECK) as tab:
        tab.press("Enter")
        for keys, _ in one_script.SCRIPT:
            for key in keys:
                tab.press(
                    names.get(key) or {"\r": "Enter"}.get(key, key.title() if key[1:] else key)
                )
        tab.shows("Round complete")

    with ThreadPoolExecutor() as other_thread:
        app = other_thread.submit(asyncio.run, one_script.play_in_the_app(learner.folder / "app"))
        assert one_script.log_of(learner.library.home) == app.result()


def test_no_reload_step_back_double_tap_or_lost_reply_loses_or_doubles_an_answer(learner, opened):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    with opened(SUM) as tab:
        tab.click("Study")
        tab.type("7")
        tab.page.reload()
        expect(tab.page.get_by_label("Your answer")).to_have_value("7")
        tab.page.get_by_role("button", name="Check").dblclick(delay=60)
        tab.shows("Good")
        tab.page.go_back()
        tab.click("Continue")
        assert attempts(learner) == 1

        tab.press("Enter")
        tab.page.route("**/study", lose_the_reply, times=1)
        tab.type("2")
        tab.page.keyboard.press("Enter")
        tab.shows("No connection")
        tab.shows("✓")
        assert attempts(learner) == 2


def test_on_a_phone_all_is_above_the_keyboard_and_nothing_is_too_wide_or_small_to_read(opened):
    long_formula = f"> $${' + '.join(ascii_lowercase)}$$\n\n## And"
    with opened(SUM.replace("\n## And", long_formula), "phone") as tab:
        tab.click("Study")
        tab.page.set_viewport_size({"width": 390, "height": 330})
        for key in "(√49)^1/1":
            symbol = tab.page.get_by_role("button", name=key, exact=True)
            tab.type(key) if key.isdigit() else tab.touch(symbol)
        for part in (".prompt", ".answer", ".symbols", ".dock .primary"):
            expect(tab.page.locator(part)).to_be_in_viewport(ratio=1)
        expect(tab.page.locator(".answer")).to_be_focused()
        tab.shows("= 7")
        go_on(tab)
        tab.shows("✓")
        expect(tab.page.locator(".solution .prose")).not_to_have_css("box-shadow", "none")

        tab.page.context.clear_cookies()
        tab.page.reload()
        tab.shows("needs your link")
        assert tab.page.evaluate("innerWidth") == 390


def test_pictures_and_masks_are_shown_and_sounds_play(learner, opened):
    (learner.folder / "a.png").write_bytes(PNG)
    (learner.folder / "a.wav").write_bytes(wav("x" * 4000))
    masked = "## Name\n<!-- kind: occlusion -->\n![](a.png)\n```quiz\nmask a: rect 0 0 50 50\n```\n"
    with opened(f"## ![A dot](a.png) [](a.wav)\n> Dot\n\n{masked}") as tab:
        tab.click("Study")
        expect(tab.page.locator("audio")).to_have_js_property("ended", True)
        for _ in range(2):
            expect(tab.page.locator("main img")).to_have_js_property("naturalWidth", 1)
            tab.press("Space", "3")
        tab.shows("2 of 2 right")


def test_a_card_is_added_in_the_browsers_language(opened):
    with opened(DECK, locale="ko-KR") as tab:
        tab.press("a")
        tab.page.locator("[name=front]").fill("고양이 $x^2$")
        tab.page.locator("[name=back]").fill("cat")
        expect(tab.page.locator("#preview math")).to_be_visible()
        tab.press("Control+s")
        tab.shows("추가했습니다")
        expect(tab.page.locator("[name=front]")).to_be_empty()
    assert [card["answer"] for card in run_json("list", "my-cards")] == ["cat"]


def test_an_exam_left_open_follows_the_answers_from_another_device(browser, site):
    phone, _ = Client.joined(site, "1"), open_exam(site)
    phone.post("/exam/1/start")
    with tab_of(browser, site.link(phone.student.secret)) as laptop:
        laptop.page.clock.install()
        laptop.page.goto(f"{site.base}/exam/1")
        laptop.type("1")
        expect(laptop.page.locator("#strip .answered")).to_be_visible()
        phone.press("Next", response_0="2")

        laptop.page.clock.fast_forward(20_000)
        expect(laptop.page.get_by_label("Your answer")).to_have_value("2")
        phone.post("/exam/1", {"place": 0, "response-0": "3", "go": "stay"})
        laptop.press("Enter")
        assert site.sittings.of(1, phone.student).responses(0) == ["3"]
