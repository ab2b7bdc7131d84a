"""Gets a repository's newest files as a zip. It is never checked out, so nothing in it can run."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.study.handout import limits
from initquiz.study.handout.addresses import SCHEMES, Address

_SECONDS_BETWEEN_LOOKS = 0.2
_LONGEST_COMPLAINT = 400
# Git's own words. The first are for a repository on a plain web server.
_NEEDS_WHOLE_HISTORY, _HAS_NO_COMMIT = "dumb http", "not a valid object name"
# These outrank the repository's own, which could name any filter that is set up on this machine.
_ATTRIBUTES = "* -filter -text -ident -export-subst -working-tree-encoding\n"
# Git sets these for its hooks, and they would lead it to another repository.
_NOT_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


def archive_repository(address: Address, scratch: Path) -> Path:
    """The zip has the files of the default branch. A submodule's are not among them."""
    if not shutil.which("git"):
        message = tr(
            "It takes git to fetch {place} as a repository. Install git, or add a zip file.",
            place=address,
        )
        raise UserError(message)
    clone, packed = scratch / "clone", scratch / "packed"
    bare = ("clone", "--bare", "--quiet", "--template=", "--single-branch", "--no-tags")
    try:
        _run(address, clone, *bare, "--depth=1", "--", address.whole, "deck.git")
    except UserError as error:
        if _NEEDS_WHOLE_HISTORY not in str(error):
            raise
        _run(address, clone, *bare, "--", address.whole, "deck.git")
    repository = clone / "deck.git"
    (repository / "info").mkdir(exist_ok=True)
    (repository / "info" / "attributes").write_text(_ATTRIBUTES, encoding="utf-8")
    as_zip = ("--format=zip", "-0", "--output=deck.zip")
    try:
        _run(address, packed, f"--git-dir={repository}", "archive", *as_zip, "HEAD")
    except UserError as error:
        if _HAS_NO_COMMIT not in str(error).lower():
            raise
        raise UserError(tr("{place} has no commit on its default branch.", place=address)) from None
    return packed / "deck.zip"


def _run(address: Address, folder: Path, *arguments: str) -> None:
    """Run git in a folder, for as long as that stays within the limits."""
    folder.mkdir(exist_ok=True)
    complaints, started = folder / "complaints", time.monotonic()
    with complaints.open("wb") as stderr:
        git = subprocess.Popen(
            ["git", "-c", f"core.hooksPath={os.devnull}", *arguments],
            cwd=folder,
            env=_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=stderr,
            start_new_session=True,  # With no terminal, ssh cannot wait for an answer.
        )
    try:
        while git.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                git.wait(_SECONDS_BETWEEN_LOOKS)
            limits.require_few_bytes(_size_of(folder), address)
            limits.require_in_time(time.monotonic() - started, address)
    finally:
        _stop(git)
    if git.returncode:
        complaint = address.without_secrets(complaints.read_text("utf-8", errors="replace"))
        reason = " ".join(complaint.split())[:_LONGEST_COMPLAINT]
        raise UserError(tr("Git cannot fetch {place}: {reason}", place=address, reason=reason))


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED} | {
        "GIT_ALLOW_PROTOCOL": ":".join(SCHEMES),
        "LC_ALL": "C",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ASKPASS": "",
        "SSH_ASKPASS_REQUIRE": "never",
        "GCM_INTERACTIVE": "never",
        "GIT_HTTP_LOW_SPEED_LIMIT": "1",
        "GIT_HTTP_LOW_SPEED_TIME": str(limits.MAX_SILENCE_SECONDS),
    }


def _size_of(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # Git renames its files as it goes.
                size += Path(parent, name).stat().st_size
    return size


def _stop(git: subprocess.Popen[bytes]) -> None:
    if git.poll() is not None:
        return
    if sys.platform == "win32":
        git.kill()
    else:
        os.killpg(git.pid, signal.SIGKILL)  # Its helpers do the downloading.
    git.wait()
