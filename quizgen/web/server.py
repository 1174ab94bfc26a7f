"""Listening on this computer alone, and stopping tidily."""

import errno
import logging
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL
from typing import Self

from waitress import create_server

from quizgen.errors import QuizgenError
from quizgen.system.folders import write_file
from quizgen.tables.table import MAX_BYTES
from quizgen.templating import render
from quizgen.web.app import create_app
from quizgen.web.guard import LOOPBACK, Guard
from quizgen.web.state import State

THREADS = 8  # more than the six connections that a browser opens
LAST_PORT = Path(".draft", "port")


class Server:
    """Leaving its `with` block stops any job, which removes what that job had half written."""

    def __init__(self, port: int, out: Path, banks: Sequence[Path], jobs: int | None) -> None:
        with ExitStack() as stack:
            listener = stack.enter_context(_listener(port, out / LAST_PORT))
            guard = Guard(listener.getsockname()[1])
            self.url = guard.url
            self._state = State(out, banks, jobs)
            write_file(out / LAST_PORT, b"%d" % listener.getsockname()[1])
            logging.getLogger("waitress.queue").setLevel(logging.ERROR)
            self._waitress = create_server(
                create_app(self._state, guard),
                sockets=[listener],
                threads=THREADS,
                # The application refuses from MAX_BYTES on, and in better words.
                max_request_body_size=2 * MAX_BYTES,
            )
            stack.callback(self._waitress.close)
            stack.callback(self._state.jobs.close)
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._cleanup.close()

    @property
    def busy(self) -> bool:
        return self._state.jobs.busy

    def open_browser(self) -> None:
        """Open the page, through a private file that leads to it.

        Other users can read a browser's arguments, so those must not hold the token. On Windows
        they cannot, and the file might open in an editor.
        """
        handle, name = tempfile.mkstemp(".html", "open-", self._state.drafts.folder)
        self._cleanup.callback(Path(name).unlink, missing_ok=True)
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(render("web/onward.html", url=self.url))
        address = self.url if sys.platform == "win32" else Path(name).as_uri()
        threading.Thread(target=_browse, args=[address], daemon=True).start()

    def run(self) -> None:
        """Answer requests until Ctrl-C."""
        self._waitress.run()


def _browse(address: str) -> None:
    """Start the browser apart from our window, which it must not write to or close with."""
    command = [sys.executable, "-I", "-m", "webbrowser", address]
    subprocess.run(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)


def _listener(port: int, last: Path) -> socket.socket:
    """Port 0 is the `last` one if that is free, for a browser keeps unsaved edits by port."""
    if not port:
        with suppress(OSError, ValueError, OverflowError):
            return socket.create_server((LOOPBACK, int(last.read_bytes())))
    if not 0 <= port <= 65535:
        raise QuizgenError(f"A port is a number from 1 to 65535, and {port} is not.")
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        why = "is in use, perhaps by another quizgen serve" if busy else "may not be used"
        raise QuizgenError(
            f"Port {port} {why}. Choose another with --port, or leave that out to get a free one."
        ) from None
