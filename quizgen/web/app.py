"""The Flask application: its routes, its static files, and how it reports errors."""

from flask import Flask, Response, abort, jsonify, request, send_file
from werkzeug.exceptions import HTTPException

from quizgen.assets import TEMPLATES
from quizgen.errors import QuizgenError
from quizgen.templating import render
from quizgen.web import (
    answer_routes,
    bank_routes,
    course_routes,
    draft_routes,
    followup_routes,
    mark_routes,
    review_routes,
    run_routes,
    scan_routes,
    send_routes,
)
from quizgen.web.background import UNEXPECTED
from quizgen.web.guard import NOTICE, Guard, add_headers, under
from quizgen.web.messages import on_page
from quizgen.web.state import State
from quizgen.web.uploads import MAX_UPLOAD, TOO_LARGE

_BLUEPRINTS = (
    draft_routes.routes,
    run_routes.routes,
    mark_routes.routes,
    answer_routes.routes,
    followup_routes.routes,
    bank_routes.routes,
    scan_routes.routes,
    review_routes.routes,
    course_routes.routes,
    send_routes.routes,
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
_WORDING = {
    404: "There is nothing here. It may have been moved or deleted.",
    413: TOO_LARGE,
    500: UNEXPECTED,
}


def create_app(state: State, guard: Guard) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(STATE=state, MAX_CONTENT_LENGTH=MAX_UPLOAD)
    app.before_request(guard.check)
    app.after_request(add_headers)
    app.add_url_rule(f"{guard.prefix}/static/<path:name>", "static", _static)
    for routes in _BLUEPRINTS:
        app.register_blueprint(routes, url_prefix=guard.prefix + (routes.url_prefix or ""))
    app.register_error_handler(QuizgenError, lambda error: _refusal(on_page(error), 400))
    app.register_error_handler(HTTPException, _http_error)
    return app


def _static(name: str) -> Response:
    """Send a script, a style or a font. These hold nothing private, so they alone may be cached."""
    path = _STATIC.get(name) or abort(404)
    return send_file(path, _TYPES[path.suffix], max_age=3600 if path.suffix == ".woff2" else None)


def _http_error(error: HTTPException) -> tuple[Response, int]:
    status = error.code or 500
    return _refusal(_WORDING.get(status, str(error.description)), status)


def _refusal(message: str, status: int) -> tuple[Response, int]:
    if request.accept_mimetypes.best == "application/json":
        return jsonify(error=message), status
    return under(NOTICE, render("web/notice.html", message=message)), status
