import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from initquiz.errors import UserError
from initquiz.study.handout import limits
from initquiz.study.handout.addresses import Address, address_in
from initquiz.study.handout.fetching import fetched
from initquiz.study.handout.receiving import add_from, update_deck
from tests.learner import run
from tests.machines import files_in
from tests.media import png
from tests.publishing import COURSE, commit, course_files, git, serving, write_files


def edition_from(url):
    with fetched(Address(url)) as arrived:
        return arrived.edition


@pytest.mark.parametrize(
    ("path", "reply", "words"),
    [
        ("/geo.md", (500, {}, b""), "HTTP 500"),
        ("/geo.md", (401, {}, b""), "takes a login"),
        ("/geo.md", (200, {}, b"\n<!DOCTYPE html>\n## Sign in\n> Now"), "web page"),
        ("/geo.md", (200, {"Content-Length": "999"}, b"## A?\n> 1\n"), "broke off"),
        ("/geo.md", (200, {"Content-Length": "2000001"}, b""), "more than 2 MB"),
        ("/geo.md", (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(3**14))), "than 2 MB"),
        ("/geo.md", (302, {"Location": "/geo.md"}, b""), "redirects"),
        ("/geo.md", (302, {"Location": "file:///geo.md"}, b""), "not secure"),
        ("/geo.md", (200, {}, b"PK\3\4 and no more"), "cut short"),
        ("/img/shape.png", (503, {}, b""), "HTTP 503"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_download_changes_nothing(learner, server, decks, monkeypatch, path, reply, words):
    monkeypatch.setattr(limits, "MAX_BYTES", 2_000_000)
    write_files(server.folder, course_files(name="geo.md"))
    add_from(learner.library, Address(f"{server.url}/geo.md"))
    before = files_in(decks)
    write_files(server.folder, {"geo.md": COURSE.replace("41", "42")})
    server.replies[path] = reply
    with pytest.raises(UserError, match=words):
        update_deck(learner.library, "geo")
    assert files_in(decks) == before


def test_a_links_pictures_come_from_below_it_on_its_own_server(server, tmp_path):
    with serving(write_files(tmp_path / "other", {"a.png": png()})) as other:
        paths = ("near%20by.png", "moved.png", "gone.png", "../up.png", f"{other.url}/a.png")
        text = "## Which?\n" + " ".join(f"![x]({path})" for path in paths) + "\n> That\n"
        write_files(server.folder, {"v2/a.md": text, "v2/near by.png": png(), "up.png": png()})
        server.replies["/a.md"] = (302, {"Location": "/v2/a.md"}, b"")
        server.replies["/v2/moved.png"] = (302, {"Location": f"{other.url}/a.png"}, b"")
        edition = edition_from(f"{server.url}/a.md")
    assert (list(edition.media), len(edition.losses)) == (["near by.png"], 4)
    assert other.requests == []


def test_a_password_is_used_and_is_neither_shown_nor_put_in_the_deck(server, decks):
    write_files(server.folder, course_files(name="geo.md"))
    link = server.url.replace("//", "//mina:s3@cret@")
    told = [run("add", f"{link}/geo.md?id=7&token=cret"), run("update"), run("decks")]
    assert all(login for _, login in server.requests)
    told += [run("add", f"{link}/{name}") for name in ("no.zip", "no.git", "no?key=cret")]
    assert f"{server.url}/geo.md?id=7&token=…" in told[2].stdout
    assert [result.output for result in told if "cret" in result.output] == []
    assert b"cret" not in b"".join(files_in(decks).values())


def files_with(word, folder):
    return [file for file in folder.rglob("*") if file.is_file() and word in file.read_bytes()]


def test_a_password_is_in_one_private_file_and_in_no_backup(server, decks, tmp_path):
    write_files(server.folder, course_files(name="geo.md"))
    run("add", server.url.replace("//", "//mina:hunter2@") + "/geo.md")
    assert run("backup", tmp_path / "kept.sqlite").exit_code == 0
    run("sync", tmp_path / "shared")

    (file,) = files_with(b"hunter2", tmp_path)
    assert (file, file.stat().st_mode & 0o077) == (decks.parent / "deck-logins.json", 0)

    run("restore", tmp_path / "kept.sqlite")
    assert run("update").exit_code == 0
    file.unlink()
    assert f"initquiz add {server.url}/geo.md" in run("update").stderr


def test_an_address_typed_again_without_its_password_forgets_it(server, decks):
    write_files(server.folder, course_files(name="geo.md"))
    run("add", server.url.replace("//", "//mina:hunter2@") + "/geo.md")
    run("add", f"{server.url}/geo.md")
    assert run("update").exit_code == 0
    assert (files_with(b"hunter2", decks.parent), server.requests[-1][1]) == ([], None)


def test_an_upgrade_takes_a_password_out_of_the_database(server, decks):
    write_files(server.folder, course_files(name="geo.md"))
    run("add", shown := f"{server.url}/geo.md")
    typed = json.dumps(shown.replace("//", "//mina:hunter2@"))
    with closing(sqlite3.connect(decks.parent / "initquiz.sqlite")) as old, old:
        old.execute("UPDATE local SET value = ? WHERE name LIKE 'typed address %'", [typed])
        old.execute("PRAGMA user_version = 4")

    assert run("update").exit_code == 0

    assert server.requests[-1][1]
    holders = sorted(file.name.split("-")[-1] for file in files_with(b"hunter2", decks.parent))
    assert holders == ["logins.json", "upgrade.sqlite"]


@pytest.mark.parametrize(
    "typed",
    ["ext::true", "ftp://127.0.0.1/a.zip", "ssh://-oX=y/a", "http://a:b/c@127.0.0.1/", "http://"],
)
def test_an_address_of_another_sort_is_refused_unread(typed):
    with pytest.raises(UserError):
        address_in(typed)


def test_a_repository_is_found_on_a_plain_server_without_its_suffix(server):
    commit(write_files(server.folder / "work", course_files()))
    git(server.folder, "clone", "--bare", "work", "geo")
    git(server.folder / "geo", "update-server-info")
    assert list(edition_from(f"{server.url}/geo").media) == ["img/shape.png"]


def test_no_hook_or_filter_runs_for_a_repository(tmp_path, monkeypatch):
    mark, hooks = tmp_path / "ran", tmp_path / "hooks"
    source = write_files(tmp_path / "geo", course_files() | {".gitattributes": "* filter=mark"})
    commit(source)
    for name in ("post-checkout", "reference-transaction"):
        (write_files(hooks, {name: f"#!/bin/sh\ntouch {mark}\n"}) / name).chmod(0o755)
    config = f'[core]\nhooksPath = {hooks}\n[filter "mark"]\nsmudge = touch {mark}\n'
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write_files(tmp_path, {"rc": config}) / "rc"))
    assert edition_from(source.as_uri()).texts == {"deck.md": COURSE}
    assert not mark.exists()


def test_a_repository_is_held_to_the_limits_and_to_its_own_files(tmp_path, monkeypatch):
    source = write_files(tmp_path / "geo", course_files())
    git(source, "init")
    with pytest.raises(UserError, match="no commit"):
        edition_from(source.as_uri())
    (source / "far.md").symlink_to("../far.md")
    commit(source)
    with pytest.raises(UserError, match="leads out"):
        edition_from(source.as_uri())
    for limit, words in (("MAX_SECONDS", "took more than"), ("MAX_BYTES", "holds more than")):
        with monkeypatch.context() as patch:
            patch.setattr(limits, limit, 0)
            with pytest.raises(UserError, match=words):
                edition_from(source.as_uri())
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UserError, match="Install git"):
        edition_from(source.as_uri())
