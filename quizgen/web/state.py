"""All that one server holds, and that its routes share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

from flask import abort, current_app, request, url_for
from markupsafe import Markup
from pydantic import BaseModel, ValidationError

from quizgen.templating import render
from quizgen.web.background import Jobs, Outcomes
from quizgen.web.catalogue import Catalogue
from quizgen.web.draft import Drafts
from quizgen.web.messages import on_page
from quizgen.web.runs import Runs
from quizgen.web.uploads import MAX_UPLOAD, TOO_LARGE

Json = dict[str, Any]
_Form = TypeVar("_Form", bound=BaseModel)


class State:
    def __init__(self, out: Path, banks: Sequence[Path], processes: int | None) -> None:
        self.processes = processes  # for each job; None is one for each core
        self.runs = Runs(out.resolve())
        self.catalogue = Catalogue(self.runs.folder, banks)
        self.drafts = Drafts(self.runs.folder / ".draft", lambda: self.catalogue.folders)
        self.outcomes = Outcomes(self.drafts.folder / "outcomes", self.runs)
        self.jobs = Jobs(self.outcomes)


def state() -> State:
    """Return the state of the server that is answering this request."""
    return cast(State, current_app.config["STATE"])


def page(name: str, /, **context: Any) -> Markup:
    """Render a template of templates/web/, with what their common frame needs."""
    frame = {"busy": state().jobs.busy, "max_upload": MAX_UPLOAD, "too_large": TOO_LARGE}
    return render(f"web/{name}.html", url_for=url_for, plainly=on_page, **frame, **context)


def posted(form: type[_Form], fields: Json | None = None) -> _Form:
    """Return these `fields`, or else the request's JSON, as a `form`."""
    try:
        if fields is not None:
            return form.model_validate(fields)
        return form.model_validate_json(request.get_data() or b"{}")
    except ValidationError as invalid:
        error = invalid.errors()[-1]  # of "a whole number or any number", the wider
        if not error["loc"]:
            abort(400, "That is not a filled-in form.")
        cause = error["msg"].partition(", unable")[0].replace("Input", "It", 1)
        abort(400, f'Check "{str(error["loc"][0])[:80]}". {cause}.')


def posted_object() -> Json:
    """Return the request's JSON, for a form whose fields are not fixed."""
    body = request.get_json(silent=True)
    return body if isinstance(body, dict) else abort(400, "The request must be a JSON object.")


def marker() -> str:
    """Return the name under "Your name", which comes with every change to a run."""
    return request.args.get("marker", "").strip()[:100]
