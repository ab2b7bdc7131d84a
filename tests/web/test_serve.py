"""The command itself, in a process of its own."""

import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from initquiz.web.address import listening
from tests.exams import DECK
from tests.learner import run, run_json
from tests.web.servers import Client


@contextmanager
def started(*arguments, links=1):
    command = [sys.executable, "-m", "initquiz", "serve", "--no-open", "--port", "0", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as process:
        try:
            yield process, [urlsplit(process.stdout.readline().strip()) for _ in range(links)]
        finally:
            process.kill()


def client_at(link):
    client = Client(SimpleNamespace(address=link))
    client.get(link.path)
    return client


def test_one_command_serves_the_library_and_says_that_the_network_is_not_encrypted(learner):
    run("add", learner.write_deck(DECK))
    with started("--lan") as (process, (link,)):
        client = client_at(link)
        assert "Weight initialization" in client.text
        client.post(client.page.select_one(".deck:-soup-contains(Shapes) form")["action"])
        client.press("Check", response="1")
        assert run_json("list", "shapes")[0]["reviews"] == 1
        process.terminate()
        told = process.communicate()[1]

    assert (process.returncode, "not encrypted" in told, "▄" in told) == (0, True, True)
    assert "Traceback" not in told
    assert (learner.library.home / "browser-secret").stat().st_mode & 0o077 == 0


def test_a_class_survives_a_kill_in_the_middle_of_an_exam(learner):
    arguments = [learner.write_deck(DECK), "--class", learner.folder / "class"]
    with started(*arguments, links=2) as (_, (joining, teaching)):
        ann = client_at(joining)
        ann.press("Join", student="1", name="Ann")
        own = urlsplit(ann.page.select_one(".share input")["value"])
        exam = {"title": "Quiz", "card": "author", "opens": "2000-01-01", "closes": "2999-01-01"}
        client_at(teaching).post("/teach/exam/new", exam)
        ann.post("/exam/1/start")
        ann.post("/exam/1", {"place": 0, "response-0": "Euclid", "go": "stay"})

    with started(*arguments, links=2) as (_, links):
        assert [link.path for link in links] == [joining.path, teaching.path]
        ann = client_at(own._replace(netloc=links[0].netloc))
        assert 'value="Euclid"' in ann.get("/exam/1").text
        ann.post("/exam/1", {"go": "submit"})
        assert "1,Ann,1" in client_at(links[1]).get("/teach/gradebook.csv").text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--class", "folder"], "--class needs a DECK"),
        (["--key", __file__], "go together"),
        (["--url", "https://example.edu/quiz"], "with no path"),
        (["--port", "0", "absent"], "no deck or file 'absent'"),
    ],
)
def test_a_wrong_call_says_why(arguments, cause):
    assert cause in run("serve", *arguments).stderr


def test_a_port_that_is_taken_is_named():
    with listening(0, lan=False) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot listen on port {port}" in run("serve", "--port", port).stderr
