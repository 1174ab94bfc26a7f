"""The Flask application, and listening for it on this computer alone."""

import errno
import logging
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from subprocess import DEVNULL
from typing import NamedTuple

from flask import Flask, Response, abort, jsonify, request, send_file
from waitress import create_server
from werkzeug.exceptions import HTTPException

from quizgen.assets import TEMPLATES
from quizgen.errors import QuizgenError
from quizgen.system.folders import write_file
from quizgen.tables.table import MAX_BYTES
from quizgen.templating import render
from quizgen.web.background import Jobs
from quizgen.web.guard import LOOPBACK, NOTICE, Guard, add_headers, under
from quizgen.web.messages import on_page
from quizgen.web.routes import State

THREADS = 8  # more than the six connections that a browser opens
LAST_PORT = Path(".draft", "port")

# Each has its blueprint, `routes`, in the module NAME_routes.
_AREAS = (
    *("draft", "edit", "new_draft", "bank"),
    *("run", "followup", "scan", "review", "mark", "answer", "send", "course"),
)
# Windows takes these from its registry, where they are often wrong.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_TYPES |= {".woff2": "font/woff2"}
_STATIC = {
    f"{folder}/{path.name}": path
    for folder in ("web", "css", "fonts")
    for path in (TEMPLATES / folder).iterdir()
    if path.suffix in _TYPES
}


class Server(NamedTuple):
    url: str
    jobs: Jobs
    run: Callable[[], None]  # answers requests until Ctrl-C


@contextmanager
def listening(
    port: int, out: Path, banks: Sequence[Path], jobs: int | None, *, browser: bool
) -> Iterator[Server]:
    """Yield a server. Leaving the block stops any job, which removes what it had half written."""
    with _listener(port, out / LAST_PORT) as listener, ExitStack() as cleanup:
        port = listener.getsockname()[1]
        guard, state = Guard(port), State(out, banks, jobs)
        write_file(out / LAST_PORT, b"%d" % port)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        app = create_app(state, guard)
        limit = 2 * MAX_BYTES  # the application refuses from MAX_BYTES on, and in better words
        waitress = create_server(
            app, sockets=[listener], threads=THREADS, max_request_body_size=limit
        )
        cleanup.callback(waitress.close)
        cleanup.callback(state.jobs.close)
        if browser:
            cleanup.callback(_open_browser(guard.url, state.drafts.folder).unlink, missing_ok=True)
        yield Server(guard.url, state.jobs, waitress.run)


def create_app(state: State, guard: Guard) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(STATE=state, MAX_CONTENT_LENGTH=MAX_BYTES)
    app.before_request(guard.check)
    app.after_request(add_headers)
    app.add_url_rule(f"{guard.prefix}/static/<path:name>", "static", _static)
    for area in _AREAS:
        routes = import_module(f"quizgen.web.{area}_routes").routes
        app.register_blueprint(routes, url_prefix=guard.prefix + (routes.url_prefix or ""))
    app.register_error_handler(QuizgenError, _refusal)
    app.register_error_handler(HTTPException, _refusal)
    return app


def _static(name: str) -> Response:
    """Send a script, a style or a font. These hold nothing private, so they alone may be cached."""
    path = _STATIC.get(name) or abort(404)
    return send_file(path, _TYPES[path.suffix], max_age=3600 if path.suffix == ".woff2" else None)


def _refusal(error: Exception) -> tuple[Response, int]:
    message = on_page(error)
    status = (error.code or 500) if isinstance(error, HTTPException) else 400
    if request.accept_mimetypes.best == "application/json":
        return jsonify(error=message), status
    return under(NOTICE, render("web/notice.html", message=message)), status


def _open_browser(url: str, folder: Path) -> Path:
    """Open the page through a private file in `folder` that leads to it, and return that file.

    Other users can read a browser's arguments, so those must not hold the token. On Windows
    they cannot, and the file might open in an editor.
    """
    handle, name = tempfile.mkstemp(".html", "open-", folder)
    with os.fdopen(handle, "w", encoding="utf-8") as file:
        file.write(render("web/onward.html", url=url))
    address = url if sys.platform == "win32" else Path(name).as_uri()
    threading.Thread(target=_browse, args=[address], daemon=True).start()
    return Path(name)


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
