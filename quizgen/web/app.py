"""The Flask application: its routes, its static files, and how it reports errors."""

from importlib import import_module

from flask import Flask, Response, abort, jsonify, request, send_file
from werkzeug.exceptions import HTTPException

from quizgen.assets import TEMPLATES
from quizgen.errors import QuizgenError
from quizgen.tables.table import MAX_BYTES
from quizgen.templating import render
from quizgen.web.guard import NOTICE, Guard, add_headers, under
from quizgen.web.messages import on_page
from quizgen.web.state import State, read_form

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


def create_app(state: State, guard: Guard) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(STATE=state, MAX_CONTENT_LENGTH=MAX_BYTES)
    app.before_request(guard.check)
    app.before_request(read_form)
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
