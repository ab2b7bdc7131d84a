"""An instructor's web server and git repository, both on this machine."""

import os
import subprocess
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from zipfile import ZIP_DEFLATED, ZipFile

from tests.media import png

COURSE = """\
## Capital of Peru?
> Lima

## What is six times seven?
```quiz
number: 41
```

## Which shape is this?
<!-- id: shape -->
![A shape](img/shape.png)
> A square
"""


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def course_files(prefix="", name="notes.md"):
    return {prefix + name: COURSE, f"{prefix}img/shape.png": png()}


def zipped(file, files):
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file


def git(folder, *arguments):
    identity = ("-c", "user.name=T", "-c", "user.email=t@example.org")
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    command = ["git", *identity, *arguments]
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)


def commit(folder):
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", "Edit"]):
        git(folder, *arguments)


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        if self.path not in self.server.replies:
            return super().do_GET()
        status, headers, body = self.server.replies[self.path]
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        return self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    """`replies` has a status, headers and a body for each path that is not to give its file."""
    folder.mkdir(exist_ok=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.folder, server.requests, server.replies = folder, [], {}
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
