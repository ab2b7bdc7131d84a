import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import requests
import trustme

from initquiz.study.classroom import classroom
from initquiz.web import sites
from initquiz.web.guard import MAX_REQUEST_BYTES
from initquiz.web.server import all_routes
from tests.exams import DECK
from tests.learner import run
from tests.media import PNG, WAV, png
from tests.web.servers import Client, class_site, open_exam, own_site

SECRETS = """\
---
deck: secrets
---
## A box holds @{a} rows of @{b}. How many?
<!-- id: hidden-id-box -->
```quiz
vary a: 1001..9999
vary b: 1001..9999
vary unseen: 70001..79999
integer: a * b + unseen
trap hidden-trap-name: a + b
sample z: normal(0, 1, 50)
figure: hist(z)
demo: hist(z * answer)
```
> hidden-solution
>
> - hidden-trap-name: **hidden-title** hidden-feedback
> - hint: hidden-hint

## Who is this? ![A face](hidden-file.png) [Listen](hidden-sound.wav)
<!-- id: hidden-id-who -->
```quiz
text: hidden-word
```
> ![](hidden-portrait.png)

## Pick.
<!-- id: hidden-id-pick -->
- [x] Alpha
- [ ] Gamma
  - hidden-remark

## In parts.
<!-- id: hidden-id-parts; kind: parts -->
### First?
```quiz
number first: 918273
```
### Second?
```quiz
formula: x + 564738
symbol x: 1..9
```
"""


def addresses(site, method, student=None):
    """One for each route."""
    values = {"deck": "1", "exam": "1", "student": student.key if student else "x"}
    values |= {"name": "page.css"}
    paths = (route.path for route in all_routes() if method in route.methods)
    return [re.sub(r"\{(\w+)(:int)?\}", lambda m: values.get(m[1], "x"), path) for path in paths]


def answered(client, response):
    client.get("/")
    client.press("Study")
    return client.press("Check", response=response)


def stored_in(folder):
    """All but the index of the deck, which is a cache."""
    found = {file: file.read_bytes() for file in folder.rglob("*.json")}
    for file in folder.rglob("*.sqlite"):
        with closing(sqlite3.connect(file)) as db:
            found[file] = [db.execute(f"SELECT * FROM {t}").fetchall() for t in ("events", "local")]
    return found


def test_every_page_picture_and_request_needs_a_secret(learner, site):
    with own_site(learner) as own:
        for each in (own, site):
            stranger = Client(each, "a-guess")
            for role in ("owner", "student", "instructor", "joiner"):
                stranger.session.cookies.set(f"{each.name}-{role}", "a-guess")
            statuses = {stranger.get(path).status_code for path in addresses(each, "GET")}
            statuses |= {stranger.post(path).status_code for path in addresses(each, "POST")}
            assert statuses == {403}
    assert len(addresses(site, "GET")) > 20


def test_the_secret_moves_to_a_cookie_that_no_script_can_read(site):
    client = Client(site, secret := site.classroom.instructors_secret)
    cookie = client.received[0].headers["set-cookie"]
    assert {"HttpOnly", "SameSite=lax"} <= set(cookie.split("; "))
    assert secret not in client.reply.url + client.reply.text


def test_a_students_secret_opens_their_own_data_and_nothing_else(learner, site):
    learner.write_deck("## ![](a.png)\n```quiz\nnumber: 1\n```\n", "course/deck.md")
    (learner.deck.parent / "a.png").write_bytes(PNG)
    ann, bob = Client.joined(site, "1", "Ann"), Client.joined(site, "2", "Bob")
    answered(ann, "1")
    picture = ann.page.img["src"]
    bob.session.cookies.set(f"{site.name}-instructor", bob.student.secret)

    assert (ann.get(picture).content, bob.get(picture).status_code) == (PNG, 404)
    for method, ask in (("GET", bob.get), ("POST", bob.post)):
        theirs = [
            p for p in addresses(site, method, ann.student) if p.startswith(("/teach", "/add"))
        ]
        assert {ask(path).status_code for path in theirs} == {403}
    for path in addresses(site, "GET", ann.student):
        bob.get(path)
    sent = b"".join(reply.content for reply in bob.received)
    for secret in (ann.student.secret, "Ann<", site.classroom.instructors_secret):
        assert secret.encode() not in sent
    bob.get("/")
    assert "0 of 1 learned" in bob.text


@pytest.mark.parametrize("spelling", ["ab1", " AB1 ", "ａｂ１"])
def test_taking_an_id_that_is_in_use_does_not_take_it_over(site, spelling):
    ann = Client.joined(site, "ab1", "Ann")
    other = Client(site, site.classroom.joining_secret)
    other.press("Join", student=spelling, name="Ann")
    assert "This id has joined" in other.text
    assert other.get("/welcome").status_code == 403
    assert site.classroom.students == [ann.student]


def test_another_host_or_origin_is_refused(site, instructor):
    port = site.address.port
    for host, status in ((f"localhost:{port}", 403), (f"quiz.invalid:{port}", 400), ("", 400)):
        assert Client(site).get("/", headers={"Host": host}).status_code == status
    for origin in ("http://quiz.invalid", f"http://127.0.0.1:{port + 1}", "null", "", None):
        assert instructor.post("/teach/joining", headers={"Origin": origin}).status_code == 403
    assert instructor.get("/teach", headers={"Origin": "http://quiz.invalid"}).status_code == 403
    assert site.classroom.is_joining_open


def test_no_get_changes_anything(learner, site, instructor):
    ann = Client.joined(site, "1")
    answered(ann, "1")
    for _ in ("while practice is open", "during an exam"):
        before = stored_in(site.classroom.folder)
        for path in addresses(site, "GET", ann.student) + addresses(site, "POST", ann.student):
            query = {"do": "suspend", "go": "submit", "open": "", "student": "2", "name": "Bob"}
            assert all(each.get(path, params=query).status_code < 500 for each in (ann, instructor))
        assert stored_in(site.classroom.folder) == before
        ann.post(f"/exam/{open_exam(site).number}/start")


def test_text_from_decks_and_students_stays_text_under_a_strict_policy(learner, site, instructor):
    tag = '"><script>x</script><b onclick="x">'
    note = f"## {tag} [a](javascript:x) $\\href{{x}}{{y}}$\n"
    note += f"```quiz\nnumber: 1\nunit: {tag}\n```\n> {tag}"
    learner.write_deck(f"---\ntitle: {tag}\n---\n# {tag}\n{note}\n", "course/deck.md")
    ann = Client.joined(site, f"=1{tag}", tag)
    answered(ann, tag)
    ann.press("Check", response="2")
    ann.post(f"/exam/{open_exam(site, title=tag).number}/start")
    ann.post("/exam/1", {"place": 0, "response-0": tag, "go": "submit"})
    for command in ("end", "release"):
        instructor.post("/teach/exam/1", {"do": command})
    for path in addresses(site, "GET", ann.student):
        ann.get(path)
        instructor.get(path)

    replies = [
        r for r in ann.received + instructor.received if "html" in r.headers.get("content-type", "")
    ]
    assert sum("&lt;script&gt;" in reply.text for reply in replies) > 12
    for reply in replies:
        assert not re.search(r'<script>|<b |href="javascript|<m\w+ href| style="', reply.text)
        policy = reply.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'; script-src 'self'; style-src 'self';")
    assert "\n\"'=1" in instructor.get("/teach/gradebook.csv").text


def test_nothing_that_an_exam_sends_holds_a_key_a_trap_a_solution_or_a_seed(
    learner, site, instructor
):
    learner.write_deck(SECRETS, "course/deck.md")
    for name, content in (("file.png", PNG), ("portrait.png", png("p")), ("sound.wav", WAV)):
        (learner.deck.parent / f"hidden-{name}").write_bytes(content)
    ann, exam = Client.joined(site, "1"), open_exam(site)
    ann.post("/exam/1/start")
    box, *_ = items = site.sittings.of(1, ann.student).items
    values = box.question.values
    for place in range(len(items)):
        ann.post("/exam/1", {"go": place})
        ann.fetch_all_that_it_refers_to()
        for response in ("1", "2", "(", "x"):
            ann.post(
                "/exam/1",
                {"place": place, "response-0": response, "response-1": response, "go": "stay"},
            )
            ann.post("/exam/1", {"place": place, "response-0": response, "go": "next"})
    for step in (None, {"go": "submit"}, "end"):
        if step:
            (
                instructor.post("/teach/exam/1", {"do": step})
                if step == "end"
                else ann.post("/exam/1", step)
            )
        for path in addresses(site, "GET", ann.student):
            ann.get(path)
        ann.post("/exam/1/drill")

    def found_in_all_that_was_sent():
        sent = b" ".join(f"{r.url} {r.headers}".encode() + r.content for r in ann.received)
        numbers = [values["answer"], values["unseen"], values["a"] + values["b"], 918273, 564738]
        numbers += [exam.paper.seed, *(item.slot.seed for item in items)]
        pattern = "|".join(["hidden-[a-z]+", *(rf"\b{int(number)}\b" for number in numbers)])
        return set(re.findall(pattern, sent.decode(errors="replace"))), png("p") in sent

    assert found_in_all_that_was_sent() == (set(), False)
    instructor.post("/teach/exam/1", {"do": "release"})
    ann.get("/exam/1")
    ann.fetch_all_that_it_refers_to()
    found, has_portrait = found_in_all_that_was_sent()
    assert has_portrait
    assert {"hidden-solution", "hidden-word", str(int(values["answer"])), "918273"} <= found


def test_a_right_and_a_wrong_answer_get_the_same_reply_in_an_exam(site):
    ann, _ = Client.joined(site, "1"), open_exam(site, cards=("triangle", "author"))
    ann.post("/exam/1/start")
    for place, responses in enumerate([("1", "2"), ("Euclid", "Euclyd", "Newton")]):
        sent = ({"place": place, "response-0": each, "go": "stay"} for each in responses)
        assert len({ann.post("/exam/1", form).text for form in sent}) == 1


def test_a_review_sends_no_answer_or_hint_before_it_is_asked_for(learner, site):
    learner.write_deck(SECRETS, "course/deck.md")
    ann = Client.joined(site, "1")
    ann.get("/")
    ann.press("Study")
    ann.fetch_all_that_it_refers_to()
    assert "A box holds" in ann.text
    assert not any("hidden-" in reply.text for reply in ann.received)
    assert re.findall("hidden-[a-z]+", ann.press("Hint").text) == ["hidden-hint"]


def test_only_a_decks_own_pictures_and_sounds_are_served(learner, site):
    folder = learner.deck.parent
    (folder / "a.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>')
    (folder / "a.wav").write_bytes(WAV)
    (folder / "notes.png").write_text("no picture")
    (learner.folder / "out.png").write_bytes(PNG)
    (folder / "link.png").symlink_to(learner.folder / "out.png")
    others = "![](../out.png) ![](link.png) ![](notes.png) ![](deck.md) [x](deck.md)"
    learner.write_deck(f"## ![](a.svg) [](a.wav) {others}\n> Yes.\n", "course/deck.md")
    ann = Client.joined(site, "1")
    ann.get("/")
    ann.press("Study")

    picture, sound = (element["src"] for element in ann.page.main.select("[src]"))
    assert "deck.md" not in str(ann.page.select("a"))
    assert ann.get(sound).content == WAV
    assert "sandbox" in ann.get(picture).headers["content-security-policy"]
    for path in ("/shown/a.svg", "/shown/..%2Fdeck.md", "/static/..%2Ftemplates%2Fbase.html"):
        assert ann.get(path).status_code == 404


def test_a_mistyped_address_leads_home(instructor):
    assert instructor.get("/nowhere").status_code == 404
    assert instructor.get(instructor.page.a["href"]).url.endswith("/teach")


def test_a_large_request_is_refused(site):
    ann = Client.joined(site, "1")
    assert ann.post("/study", {"response": "1" * MAX_REQUEST_BYTES}).status_code == 413
    assert ann.post("/study", iter([b"1" * 1000] * 300)).status_code == 413
    assert ann.post("/study", b"response=\xff").status_code == 400


def test_the_rate_of_joins_and_the_size_of_a_class_are_limited(site, monkeypatch):
    monkeypatch.setattr(classroom, "MAX_STUDENTS", 2)
    monkeypatch.setattr(sites, "_JOINS", (3, 0.001))
    client, replies = Client(site, site.classroom.joining_secret), []
    for number in range(5):
        client.post("/join", {"student": number, "name": "Kim"})
        replies.append((client.reply.status_code, "class is full" in client.text))
    assert replies == [(200, False), (200, False), (422, True), (422, True), (429, False)]


def test_one_students_slow_answers_hold_up_nobody_else(site):
    ann, bob = Client.joined(site, "1"), Client.joined(site, "2")
    ann.get("/")
    ann.press("Study")
    address, form = ann.form_with("Check", response="1")
    # More of them than the server has threads, and none can end while her database is locked.
    with ThreadPoolExecutor(50) as pool, site.classroom.library_of(ann.student).db.write():
        waiting = [pool.submit(ann.post, address, form) for _ in range(50)]
        assert "Answer" in answered(bob, "1").text
        assert not any(each.done() for each in waiting)
    assert [each.result().status_code for each in waiting] == [200] * 50


def test_a_students_work_counts_against_their_own_share_of_the_processor(site, monkeypatch):
    monkeypatch.setattr(sites, "_STUDENTS_WORK", (0, 1e-9))
    ann, bob = (site.classroom.join(number, "Kim") for number in "12")
    Client(site, ann.secret)
    waits = [site.visitor_with(each.secret).work.seconds_to_wait for each in (ann, bob)]
    assert (waits[0] > 0, waits[1]) == (True, 0)


def test_a_certificate_turns_on_tls(learner):
    authority, pem = trustme.CA(), learner.folder / "both.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(trusted := learner.folder / "authority.pem")
    learner.write_deck(DECK)
    with own_site(learner, certificate=pem, key=pem) as site:
        client = Client(site)
        assert client.get(site.link(site.secret), verify=trusted).url.startswith("https://")
        assert "Shapes" in client.text
        assert "Secure" in client.received[0].headers["set-cookie"]
        with pytest.raises(requests.ConnectionError):
            client.get("/")
    refused = run("serve", "--port", 0, "--certificate", trusted, "--key", trusted)
    assert (refused.exit_code, refused.stdout, "PEM" in refused.stderr) == (1, "", True)


def test_a_proxys_address_is_in_the_links_and_is_let_in(learner):
    learner.write_deck(DECK)
    with class_site(learner, url="https://quiz.example.edu") as site:
        secret = site.classroom.instructors_secret
        proxied = {"Host": "quiz.example.edu", "Cookie": f"{site.name}-instructor={secret}"}
        client = Client(site)
        assert "https://quiz.example.edu/enter/" in client.get("/teach", headers=proxied).text
        client.post("/teach/joining", headers=proxied | {"Origin": "https://quiz.example.edu"})
        assert not site.classroom.is_joining_open
