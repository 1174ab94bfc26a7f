"""The routes of the question bank: examples, the teacher's own questions, and their editor."""

import threading
from pathlib import Path
from urllib.parse import quote

from flask import Response, abort, request

import quizgen
from quizgen.bank.folders import SHARED_FILES, Bank
from quizgen.bank.source import MAX_BYTES, read_text
from quizgen.errors import FileLine, QuizgenError, as_message, counted
from quizgen.jobs.check import SEEDS, audit_question, check
from quizgen.jobs.new import new, split_id
from quizgen.problem.draw import DrawKey, draw
from quizgen.render.html import PROBLEM_STYLES
from quizgen.render.html.problem import problem_html
from quizgen.system.folders import unused, write_file
from quizgen.web.background import NO_RUN, SOLVING, Outcome
from quizgen.web.catalogue import example_html
from quizgen.web.guard import PREVIEW, under
from quizgen.web.messages import on_page
from quizgen.web.routes import Json, Routes, page, state

routes = Routes("bank")

PAGE = "questions"
ASIDE = ".aside"  # ends the name of a file that the bank no longer reads
_SAVING = threading.Lock()


@routes.get("/example", defaults={"id": ""})  # an empty page, which the editor fills
@routes.get("/example/<path:id>")
def example(id: str) -> Response:
    problem = id and example_html(state().catalogue.bank, id, "key" in request.args)
    return under(PREVIEW, page("example", problem=problem, styles=PROBLEM_STYLES, scrolls=False))


@routes.get(f"/{PAGE}")
def own() -> str:
    here = state()
    return page(
        PAGE,
        home=here.catalogue.home,
        files=here.catalogue.bank.own_files,
        titles={question.id: question.title for question in here.catalogue.questions()[0]},
        aside=_put_aside(),
        shipped=Bank().ids(),
        outcomes=here.outcomes.of(NO_RUN),
    )


@routes.job(f"/{PAGE}/check", "Checking your questions")
def check_own(*, seeds: int = SEEDS) -> Outcome:
    banks = state().catalogue.folders or abort(400, "You have no questions of your own yet.")
    state().outcomes.keep(Outcome(NO_RUN, "check"))  # the last verdict goes, even after Stop
    try:
        checked = check(banks=banks, seeds=seeds, **state().in_parallel)
    except QuizgenError as error:
        return Outcome(NO_RUN, "check", [], on_page(error).splitlines(), PAGE)
    notes = [f"Last check: {checked.summary}.", *checked.warnings]
    return Outcome(NO_RUN, "check", notes, checked.faults, PAGE)


@routes.post(f"/{PAGE}/new")
def start(*, text: str = "", start_from: str = "") -> Json:
    return _to_editor(new(text, start_from=start_from, bank=state().catalogue.home).path)


@routes.post(f"/{PAGE}/change")
def change(*, id: str) -> Json:
    """Open the teacher's own file of a question. It is brought back, or copied, if need be."""
    catalogue, aside = state().catalogue, _put_aside()
    path = catalogue.bank.own_files.get(id)
    if not path and id in aside:
        path = aside[id].rename(aside[id].with_suffix(""))
    return _to_editor(path or new(id, start_from=id, bank=catalogue.home).path)


@routes.post(f"/{PAGE}/aside")
def put_aside(*, id: str) -> Json:
    """Take a question out of the bank, and keep its text. A shipped one of that id returns."""
    path = state().catalogue.bank.own_files.get(id) or abort(404)
    if (kept := path.with_suffix(f".toml{ASIDE}")).exists():
        kept.rename(unused(kept))
    path.rename(kept)
    return Outcome(NO_RUN, "aside", page=PAGE).status()


@routes.job(f"/{PAGE}/heads", "Running the model on your sentence")
def from_sentence(*, text: str = "") -> Outcome:
    found = quizgen.heads(text, state().catalogue.home)
    note = f"{counted(len(found.questions), 'question')} in your bank"
    notes = [f"{note}: {', '.join(found.questions)}."] if found.questions else []
    return Outcome(NO_RUN, "heads", notes, found.warnings, PAGE)


@routes.get(f"/{PAGE}/edit/<path:id>")
def edit(id: str) -> str:
    if id not in state().catalogue.bank.own_files:
        abort(404, "This is not one of your questions.")
    path, copy = _file(id), id in Bank().ids()
    return page("editor", id=id, path=path, text=_read(path), copy=copy, shared=SHARED_FILES)


@routes.post(f"/{PAGE}/edit/<path:id>")
def save(id: str, *, text: str, base: str | None, rejected: str = "") -> Json:
    """Write the text unless the file no longer holds `base`. Return what the file holds.

    Of two edits that clash, `rejected` is the one that the teacher did not choose.
    """
    path = _file(id)
    if len(text.encode()) > MAX_BYTES:
        raise QuizgenError(f"A file of the bank may hold at most {MAX_BYTES:,} bytes.")
    with _SAVING:
        if (now := _read(path)) != base:
            return {"text": now}
        kept = unused(path.with_name(f"{path.name}.other"))
        if rejected:
            write_file(kept, rejected.encode())
        if text != (now or ""):
            write_file(path, (now := text).encode())
            state().outcomes.keep(Outcome(NO_RUN, "check"))  # its verdict was on another text
    return {"text": now, "kept": rejected and str(kept)}


@routes.get(f"/{PAGE}/preview/<path:id>")
def preview(id: str, *, seed: str = "1") -> Json:
    """Return the handout and the key for one seed, and the faults on that seed or on many."""
    bank = Bank(state().catalogue.folders)
    seeds = [str(n + 1) for n in range(SEEDS)] if "many" in request.args else [seed]
    view: Json = {"draws": len(seeds), "faults": [], "weak": []}
    try:
        with SOLVING:
            audit = audit_question(bank.folders[1:], seeds, id)
            view["faults"] = [_fault(fault.message, fault.seed) for fault in audit.faults]
            view["weak"] = [_fault(weak.message, weak.seed) for weak in audit.weak]
            problem = draw(question := bank.question(id), DrawKey(seed))
        for name, key in (("handout", False), ("key", True)):
            view[name] = problem_html(problem, bank.mistakes, key=key, pictures=question.pictures)
    except QuizgenError as error:
        view["faults"] = view["faults"] or [_fault(error, seed)]
    return view


def _to_editor(path: Path) -> Json:
    """Return the status of a finished job, which leads to the editor."""
    address = quote(f"{PAGE}/edit/{path.parent.name}/{path.stem}")
    return Outcome(NO_RUN, "text", page=address).status()


def _put_aside() -> dict[str, Path]:
    paths = (path for bank in state().catalogue.folders for path in bank.glob(f"*/*.toml{ASIDE}"))
    return {f"{path.parent.name}/{Path(path.stem).stem}": path for path in sorted(paths)}


def _fault(said: Exception | str, seed: str) -> Json:
    message = as_message(said)
    place = vars(message.where) if isinstance(message.where, FileLine) else {}
    return {"what": message.what, "where": message.where, "seed": seed, **place}


def _file(id: str) -> Path:
    """Return the question's file, or the one at the top of its bank that the request names."""
    catalogue = state().catalogue
    path = catalogue.bank.own_files.get(id) or catalogue.home / f"{'/'.join(split_id(id))}.toml"
    bank, shared = path.parents[1], request.args.get("file")
    path = bank / shared if shared in SHARED_FILES else path
    return path if path.resolve().is_relative_to(bank.resolve()) else abort(404)


def _read(path: Path) -> str | None:
    return read_text(path) if path.exists() else None
