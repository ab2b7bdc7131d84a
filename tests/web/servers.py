"""Real servers on loopback, and a client that fills in their forms with no browser."""

import re
import time
from contextlib import contextmanager
from threading import Thread
from urllib.parse import urljoin

import requests
from bs4 import BeautifulSoup

from initquiz.study.classroom.classroom import Classroom
from initquiz.study.exam.request import Request
from initquiz.web.address import Address, listening
from initquiz.web.server import server_for
from initquiz.web.sites import ClassSite, OwnSite


@contextmanager
def serving(site_at, **address):
    """`site_at` makes the site from its address."""
    with listening(0, lan=False) as listener:
        site = site_at(Address(listener.getsockname()[1], **address))
        told = []
        server = server_for(site, told.append)
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.005)
        try:
            yield site
        finally:
            server.should_exit = True
            thread.join()
        assert told == []


def own_site(learner, **address):
    return serving(lambda at: OwnSite(learner.library, at, learner.deck), **address)


@contextmanager
def class_site(learner, **address):
    with (
        Classroom(learner.folder / "class", learner.deck, lambda: learner.now) as classroom,
        serving(lambda at: ClassSite(classroom, at), **address) as site,
    ):
        yield site


def open_exam(site, minutes=10, **request):
    now = site.exams.now
    request = Request(minutes=minutes, **{"title": "Quiz", "in_order": True, **request})
    return site.exams.set(request, now, now + 3600)


class Client:
    def __init__(self, site, secret=None):
        self.site = site
        self.base = f"http://127.0.0.1:{site.address.port}"
        self.session = requests.Session()
        self.session.trust_env = False
        self.received = []
        self.session.hooks["response"].append(lambda reply, **_: self.received.append(reply))
        if secret:
            self.get(f"/enter/{secret}")

    @classmethod
    def joined(cls, site, student_id, name="Kim"):
        client = cls(site, site.classroom.joining_secret)
        client.press("Join", student=student_id, name=name)
        client.student = next(each for each in site.classroom.students if each.id == student_id)
        return client

    @property
    def page(self):
        return BeautifulSoup(self.reply.text, "html.parser")

    @property
    def text(self):
        return " ".join(self.page.get_text(" ").split())

    def get(self, path, **options):
        self.reply = self.session.get(urljoin(self.base, path), **options)
        return self.reply

    def post(self, path, data=None, headers=None):
        headers = {"Origin": self.base, **(headers or {})}
        self.reply = self.session.post(urljoin(self.base, path), data, headers=headers)
        return self.reply

    def form_with(self, label, **values):
        """The address and the values that a press of this button sends."""
        button = next(b for b in self.page("button") if re.match(label, b.get_text().strip()))
        form = button.find_parent("form")
        data = {i["name"]: i["value"] for i in form("input", type="hidden")}
        if button.get("name"):
            data[button["name"]] = button["value"]
        return form["action"], data | {name.replace("_", "-"): v for name, v in values.items()}

    def press(self, label, **values):
        return self.post(*self.form_with(label, **values))

    def fetch_all_that_it_refers_to(self):
        for element in self.page.select("[src], [data-load]"):
            address = element.get("src") or element["data-load"]
            assert self.session.get(urljoin(self.base, address)).status_code == 200
