import signal
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

import click

from initquiz.cli import options
from initquiz.cli.output import say, tell
from initquiz.cli.session import chosen_decks, deck_path
from initquiz.cli.studying import study_session, tell_troubles
from initquiz.language import tr

if TYPE_CHECKING:
    from initquiz.web.address import Address
    from initquiz.web.sites import Site

_PEM_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("serve", epilog="Example: initquiz serve stats.md --class spring --lan")
@options.optional_deck_argument
@click.option(
    "--class",
    "folder",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Run a class on DECK, and keep it in FOLDER.",
)
@click.option("--lan", is_flag=True, help="Let other devices on the network connect.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="8642 by default.")
@click.option("--no-open", is_flag=True, help="Do not open the browser.")
@click.option("--certificate", type=_PEM_FILE, metavar="FILE", help="Turn on TLS, with --key.")
@click.option("--key", type=_PEM_FILE, metavar="FILE", help="The certificate's private key.")
@click.option("--url", metavar="URL", help="The address of a proxy in front of this server.")
@options.lang_option
def command(
    deck: str | None,
    folder: Path | None,
    lan: bool,
    port: int | None,
    no_open: bool,
    certificate: Path | None,
    key: Path | None,
    url: str | None,
) -> None:
    """Study in a browser, on a phone too, or run a class that installs nothing."""
    if folder and not deck:
        raise click.UsageError("--class needs a DECK.")
    if bool(certificate) != bool(key):
        raise click.UsageError("--certificate and --key go together.")
    from initquiz.web import server
    from initquiz.web.address import Address, checked_url, listening

    url = checked_url(url) if url else ""
    with listening(port, lan=lan) as listener:
        address = Address(listener.getsockname()[1], lan, url, certificate, key)
        opening = _class(deck, folder, address) if deck and folder else _own(deck, address)
        with opening as (site, links):
            serving = server.server_for(site, tell)
            _announce(address, links, is_for_a_class=bool(folder))
            if not no_open:
                # A browser for the terminal would not return until it is closed.
                Thread(target=webbrowser.open, args=[links[-1]], daemon=True).start()
            # So that it syncs at the end.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            server.run(serving, listener)


@contextmanager
def _own(deck: str | None, address: "Address") -> Iterator[tuple["Site", list[str]]]:
    from initquiz.web.sites import OwnSite

    with study_session() as library:
        shelf = chosen_decks(library, deck)
        tell_troubles(shelf)
        site = OwnSite(library, address, shelf[0].deck.path if deck else None, _language())
        yield site, [site.link(site.secret)]


@contextmanager
def _class(deck: str, folder: Path, address: "Address") -> Iterator[tuple["Site", list[str]]]:
    from initquiz.study.classroom.classroom import Classroom
    from initquiz.web.sites import ClassSite

    with Classroom(folder.expanduser().absolute(), deck_path(deck)) as classroom:
        tell_troubles([classroom.deck()])
        site = ClassSite(classroom, address, _language())
        yield site, [site.link(classroom.joining_secret), site.link(classroom.instructors_secret)]


def _language() -> str | None:
    return click.get_current_context().meta.get("lang")


def _announce(address: "Address", links: list[str], *, is_for_a_class: bool) -> None:
    say("\n".join(links))
    if is_for_a_class:
        tell(tr("The first link is for the students. The second is yours: keep it to yourself."))
    if address.lan:
        import segno

        segno.make(links[0], micro=False).terminal(sys.stderr, compact=True, border=2)
    elif not address.url:
        tell(tr("Only this machine can connect. For other devices, add --lan."))
    if address.lan and not address.is_encrypted:
        tell(
            tr(
                "The connection is not encrypted, so others on this network may read it. "
                "--certificate and --key turn on TLS."
            )
        )
    tell(tr("Press Ctrl+C to stop."))
