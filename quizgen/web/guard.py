"""Who may come in, and what a browser may do with what it is sent.

The printed address holds a token, which buys a cookie. A browser sends a cookie to every port of
its host, and so to other people's servers on this computer. Therefore the page lives under a
random path and the cookie is bound to that path: a server that does not know it never gets it.
"""

import secrets

from flask import Response, abort, make_response, redirect, request
from werkzeug.wrappers import Response as AnyResponse

from quizgen.templating import render

LOOPBACK = "127.0.0.1"

_BASE = "default-src 'none'; base-uri 'none'; form-action 'none'"
_INERT = f"{_BASE}; style-src 'unsafe-inline'; font-src data:; img-src data:"
# Content security policies
PAGE = (
    f"{_BASE}; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; "
    "connect-src 'self'; frame-src 'self'; frame-ancestors 'none'"
)
# No script runs in a preview, and the page may measure and scroll it.
PREVIEW = (
    f"{_BASE}; style-src 'self' 'unsafe-inline'; font-src 'self' data:; img-src data:; "
    "frame-ancestors 'self'; sandbox allow-same-origin"
)
# Anyone may have written a file in a run, so it has an origin of its own.
RUN_FILE = f"{_INERT}; frame-ancestors 'self'; sandbox"
PRACTICE = f"{_INERT}; script-src 'unsafe-inline'; sandbox allow-scripts allow-forms"
NOTICE = f"{_INERT}; frame-ancestors 'self'"

_HEADERS = {
    "Content-Security-Policy": PAGE,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    def __init__(self, port: int) -> None:
        self._token = secrets.token_urlsafe(24)
        self._session = secrets.token_urlsafe(24)
        self._cookie = f"quizgen-{port}"
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}
        self.prefix = f"/{secrets.token_hex(12)}"
        self.url = f"http://{LOOPBACK}:{port}/?token={self._token}"

    def check(self) -> AnyResponse | None:
        """Refuse a request from anyone but the teacher's browser. None lets it through."""
        host = request.headers.get("Host", "")
        if host not in self._hosts:
            abort(403, f"This page answers only at {LOOPBACK}.")
        if request.path == "/" and _same(request.args.get("token", ""), self._token):
            return self._welcome()
        if _from_elsewhere() or request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403, "This page takes no requests from other sites.")
        inside = _same(request.path[: len(self.prefix)], self.prefix)
        if not (inside and _same(request.cookies.get(self._cookie, ""), self._session)):
            abort(
                403,
                "Open the address that quizgen printed in its window. "
                "It is a new one each time that quizgen starts.",
            )
        return None

    def _welcome(self) -> AnyResponse:
        home = f"{self.prefix}/"
        response: AnyResponse = redirect(home, 303)
        if _from_elsewhere():  # a strict cookie would not follow that redirect
            response = under(NOTICE, render("web/onward.html", url=home))
        response.set_cookie(
            self._cookie, self._session, path=home, httponly=True, samesite="Strict"
        )
        return response


def under(policy: str, body: str | Response) -> Response:
    """Return `body` with another content security policy than the page's."""
    response = make_response(body)
    response.headers["Content-Security-Policy"] = policy
    return response


def add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response


def _from_elsewhere() -> bool:
    """Whether another site sent the request. Another port of this computer counts as one."""
    return request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
