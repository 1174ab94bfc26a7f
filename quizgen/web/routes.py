"""What the routes share: the server's state, pages, forms, uploads and background jobs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial, wraps
from inspect import signature
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar, cast

from flask import Blueprint, abort, copy_current_request_context, current_app, request, url_for
from markupsafe import Markup
from pydantic import TypeAdapter, ValidationError, create_model

from quizgen.bank.notes import Frozen
from quizgen.markbook.files import File
from quizgen.system.safe_names import safe_name
from quizgen.tables.table import MAX_BYTES
from quizgen.templating import render
from quizgen.web.background import Jobs, Outcome, Outcomes
from quizgen.web.catalogue import Catalogue
from quizgen.web.draft import Drafts
from quizgen.web.messages import TOO_LARGE, naming_files
from quizgen.web.runs import Runs

Json = dict[str, Any]
_Form = TypeVar("_Form")

# What to say of a form's field, by the type of pydantic's error.
_FAULTS = {
    **dict.fromkeys(["int_parsing", "int_from_float", "int_type"], "It should be a whole number"),
    **dict.fromkeys(
        ["float_parsing", "float_type", "finite_number"], "It should be a valid number"
    ),
}


class State:
    def __init__(self, out: Path, banks: Sequence[Path], processes: int | None) -> None:
        self.runs = Runs(out.resolve())
        self.catalogue = Catalogue(self.runs.folder, banks)
        self.drafts = Drafts(self.runs.folder / ".draft", lambda: self.catalogue.folders)
        self.outcomes = Outcomes(self.drafts.folder / "outcomes", self.runs)
        self.jobs = Jobs(self.outcomes)
        # The arguments for a job that can use several processes.
        self.in_parallel: Json = {"jobs": processes, "progress": self.jobs.progress}


def state() -> State:
    """Return the state of the server that is answering this request."""
    return cast(State, current_app.config["STATE"])


def page(name: str, /, **context: Any) -> Markup:
    """Render a template of templates/web/, with what their common frame needs."""
    frame = {"busy": state().jobs.busy, "max_upload": MAX_BYTES, "too_large": TOO_LARGE}
    return render(f"web/{name}.html", url_for=url_for, **frame, **context)


class Routes(Blueprint):
    """The routes of one area. The keyword-only parameters of each are the fields of its form."""

    def __init__(self, name: str, prefix: str = "") -> None:
        super().__init__(name, __name__, url_prefix=prefix)
        self.before_request(_read_form)

    def job(
        self, rule: str, title: str, *, if_stopped: str = ""
    ) -> Callable[[Callable[..., Outcome]], Callable[..., Json]]:
        """Add a route that works in the background. It answers at once, with the job's status."""

        def decorate(work: Callable[..., Outcome]) -> Callable[..., Json]:
            @self.post(rule)
            @wraps(work)
            def start(**arguments: Any) -> Json:
                request.get_data()  # an upload cannot be read once its request has been answered
                job = copy_current_request_context(partial(work, **arguments))
                return state().jobs.start(title, job, if_stopped=if_stopped)

            return start

        return decorate


def _read_form() -> None:
    if request.endpoint and request.view_args is not None:
        request.view_args |= posted_for(current_app.view_functions[request.endpoint])


def posted_for(function: Callable[..., object], *names: str) -> Json:
    """Return the request's values for a function's keyword-only parameters, or for those named."""
    form = _form_of(function, names)
    return dict(posted(form)) if form.model_fields else {}


@cache
def _form_of(function: Callable[..., object], names: tuple[str, ...]) -> type[Frozen]:
    fields: Json = {
        name: (each.annotation, ... if each.default is each.empty else each.default)
        for name, each in signature(function).parameters.items()
        if (name in names if names else each.kind is each.KEYWORD_ONLY)
    }
    return create_model("Form", __base__=Frozen, **fields)


def posted(form: type[_Form]) -> _Form:
    """Return the request's JSON, or else the query in its address, as a `form`."""
    try:
        if request.is_json:
            return TypeAdapter(form).validate_json(request.get_data())
        query = {key: value for key, value in request.args.items() if key in form.__annotations__}
        return TypeAdapter(form).validate_python(query)
    except ValidationError as invalid:
        error = invalid.errors()[-1]  # of "a whole number or any number", the wider
        if not error["loc"]:
            abort(400, "That is not a filled-in form.")
        fault = _FAULTS.get(error["type"], error["msg"])
        abort(400, f'Check "{str(error["loc"][0])[:80]}". {fault}.')


def posted_object() -> Json:
    """Return the request's JSON, for a form whose fields are not fixed."""
    body = request.get_json(silent=True)
    return body if isinstance(body, dict) else abort(400, "The request must be a JSON object.")


def marker() -> str:
    """Return the name under "Your name", which comes with every change to a run."""
    return request.args.get("marker", "").strip()[:100]


def uploaded() -> File:
    """Return the request's body, under the name in its address."""
    return File(safe_name(request.args.get("name", "")), request.get_data())


@contextmanager
def on_disk(file: File) -> Iterator[Path]:
    """Yield a private copy. Errors call it by its name, and not by its temporary path."""
    with TemporaryDirectory(prefix="quizgen-") as folder:
        path = Path(folder, file.called)
        path.write_bytes(file.data)
        with naming_files(path):
            yield path
