"""A class of 200 on one server, a kill in the middle of their exam, and one learner in Chromium.

The students run on the same cores as the server. It reads memory from /proc, so it needs Linux.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from html import unescape
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from statistics import median, quantiles
from threading import Thread
from urllib.parse import urlencode, urlsplit

from initquiz.locations import BUILT_IN_DECK
from initquiz.study.classroom.classroom import Classroom
from tests.web.browsing import chromium

PAUSE_SECONDS = 10
HIDDEN = re.compile(r'type="hidden" name="([^"]+)" value="([^"]*)"')
# From the key's event to the frame after the feedback is in the page.
TIME_THE_ANSWER = """() => { window.timed = new Promise((resolve) =>
  addEventListener("keydown", ({ timeStamp }) => new MutationObserver(() =>
    document.querySelector(".outcome") &&
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)))
  ).observe(document.documentElement, { childList: true }), { once: true })) }"""


class Server:
    def __init__(self, *arguments: str, port: int = 0) -> None:
        command = [sys.executable, "-m", "initquiz", "serve", "--no-open", "--port", str(port)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen([*command, *arguments], text=True, **pipes)
        self.link = self.process.stdout.readline().strip()
        self.port = urlsplit(self.link).port

    def peak_megabytes(self) -> float:
        """With its workers."""
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        pids = [self.process.pid, *(pid for file in lists for pid in file.read_text().split())]
        texts = (Path(f"/proc/{pid}/status").read_text() for pid in pids)
        return sum(int(re.search(r"VmHWM:\s*(\d+)", text)[1]) for text in texts) / 1000

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Visitor:
    def __init__(self, port: int, secret: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)
        self._headers = {"Origin": f"http://127.0.0.1:{port}"}
        self.acknowledged: dict[str, str] = {}  # Typed answers, by their questions' places.
        self.ask(f"/enter/{secret}")

    def ask(self, path: str, form: dict[str, object] | None = None) -> str:
        """Follows redirects, as a browser does."""
        for is_last_try in (False, True):
            try:
                method, body = ("GET", None) if form is None else ("POST", urlencode(form, True))
                self._connection.request(method, path, body, self._headers)
                reply = self._connection.getresponse()
                text = reply.read().decode()
                break
            except (OSError, HTTPException):
                self._connection.close()  # It may only have been idle for too long.
                if is_last_try:
                    raise
        assert reply.status < 400, (path, reply.status, text[-400:])
        if cookie := reply.getheader("set-cookie"):
            self._headers["Cookie"] = cookie.partition(";")[0]
        return self.ask(reply.getheader("location")) if reply.status == 303 else text

    def send(self, path: str, page: str, **values: object) -> tuple[str, float]:
        """The next page, and how long it took. Its charts are fetched afterwards."""
        started = time.perf_counter()
        page = self.ask(path, dict(HIDDEN.findall(page)) | values)
        seconds = time.perf_counter() - started
        for chart in re.findall('data-load="([^"]+)"', page):
            self.ask(unescape(chart))
        return page, seconds


def some_answer(page: str, name: str) -> list[str]:
    places = page.count(f'<select name="{name}"')
    if places or 'class="options' in page:
        return [str(number) for number in range(1, max(places, 1) + 1)]
    return [f"sqrt(2/{random.randrange(2, 999)})"]


def practise(student: Visitor, until: float) -> list[float]:
    page, times = student.ask("/study"), []
    time.sleep(random.uniform(0, PAUSE_SECONDS))
    while (started := time.monotonic()) < until:
        if 'value="read"' in page:
            page, _ = student.send("/study", page, do="read")
        page, seconds = student.send("/study", page, response=some_answer(page, "response"))
        times.append(seconds)
        time.sleep(PAUSE_SECONDS / 3)
        command = "give-up" if 'role="alert"' in page else "next"
        page, _ = student.send("/study", page, do=command)
        page, _ = student.send("/study", page, do="next") if command == "give-up" else (page, 0)
        time.sleep(max(started + PAUSE_SECONDS - time.monotonic(), 0))
    return times


def write_the_exam(student: Visitor, until: float) -> list[float]:
    time.sleep(random.uniform(0, PAUSE_SECONDS))
    page, times = student.ask("/exam/1/start", {}), []
    with suppress(OSError, HTTPException):  # The server is killed.
        while time.monotonic() < until:
            time.sleep(PAUSE_SECONDS)
            place, response = dict(HIDDEN.findall(page))["place"], some_answer(page, "response-0")
            is_typed = '<input name="response-0"' in page
            form = {"response-0": response, "go": int(place) + 1}
            page, seconds = student.send("/exam/1", page, **form)
            times.append(seconds)
            student.acknowledged |= {place: response[0]} if is_typed else {}
    return times


def lost_answers(student: Visitor) -> int:
    pages = {place: student.ask("/exam/1", {"go": place}) for place in student.acknowledged}
    return sum(f'value="{typed}"' not in pages[at] for at, typed in student.acknowledged.items())


def beside(action: Callable[[], object], until: float, pause: float) -> None:
    def repeat() -> None:
        while time.monotonic() < until:
            action()
            time.sleep(pause)

    Thread(target=repeat, daemon=True).start()


def report(what: str, seconds: list[float]) -> None:
    times = [1000 * each for each in seconds]
    figures = f"{median(times):.0f} | {quantiles(times, n=20)[-1]:.0f} | {max(times):.0f}"
    print(f"| {what} | {len(times):,} | {figures} |", flush=True)


def run_a_class(folder: Path, size: int, seconds: float) -> None:
    with Classroom(folder, BUILT_IN_DECK) as classroom:
        secrets = [classroom.join(str(number), "Student").secret for number in range(size + 1)]
    arguments = ["weight-init", "--class", str(folder)]
    server = Server(*arguments)
    started = time.monotonic()
    greedy, *students = (Visitor(server.port, secret) for secret in secrets)
    for student in students:
        student.ask("/deck/1/study", {})
    arriving = (time.monotonic() - started) / size
    instructor = Visitor(server.port, classroom.instructors_secret)

    with ThreadPoolExecutor(size) as pool:
        for what in ("Practice", "Practice, while one student sets 200-question exams nonstop"):
            until = time.monotonic() + seconds
            beside(lambda: instructor.ask("/teach"), until, pause=PAUSE_SECONDS)
            if "nonstop" in what:
                beside(lambda: greedy.ask("/deck/1/exam", {"questions": 200}), until, pause=0)
            report(what, [t for each in pool.map(practise, students, [until] * size) for t in each])

        window = {"opens": "2000-01-01", "closes": "2999-01-01"}
        instructor.ask("/teach/exam/new", {"title": "Exam", "questions": 40, **window})
        writing = pool.map(write_the_exam, students, [time.monotonic() + 2 * seconds] * size)
        time.sleep(seconds)
        megabytes = server.peak_megabytes()
        server.kill()
        report("An exam, until the kill", [each for times in writing for each in times])

    server = Server(*arguments, port=server.port)
    lost, kept = sum(map(lost_answers, students)), sum(len(s.acknowledged) for s in students)
    server.kill()
    print(f"\nPeak memory {megabytes:.0f} MB. A student's first visit takes {arriving:.2f} s.")
    print(f"After the kill, {lost} of {kept} acknowledged typed answers were lost.\n")


def study_alone() -> None:
    server, seconds = Server(), []
    with chromium() as browser:
        page = browser.new_page()
        page.goto(server.link)
        while len(seconds) < 60:
            time.sleep(0.3)
            if page.locator(".answer").count() and not page.locator(".stem").count():
                page.keyboard.insert_text("sqrt(2/512)")
                page.evaluate(TIME_THE_ANSWER)
                page.keyboard.press("Enter")
                time.sleep(0.3)
                if page.locator(".outcome").count():
                    seconds.append(page.evaluate("timed") / 1000)
                    page.keyboard.press("4")
                    continue
            for key in ("[value=postpone]", "[value=more]", ".primary"):
                if page.locator(key).count():
                    page.locator(key).first.click()
                    break
    server.kill()
    report("One learner in Chromium, from Enter to the painted feedback", seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=60, help="of each phase")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["INITQUIZ_HOME"] = f"{folder}/home"
        print("| Answers | Count | Median, ms | 95% | Slowest |\n|---|---|---|---|---|")
        study_alone()
        if options.students:
            run_a_class(Path(folder, "class"), options.students, options.seconds)


if __name__ == "__main__":
    main()
