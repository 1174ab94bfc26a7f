"""The routes that make something from a run: more papers, a practice page, an export."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from flask import Blueprint, abort
from pydantic import BeforeValidator

from quizgen.bank.notes import Frozen
from quizgen.errors import counted
from quizgen.jobs.export import SYSTEMS, export_run
from quizgen.jobs.make import Made
from quizgen.jobs.makeup import makeup
from quizgen.jobs.practice import TITLE, VARIANTS, practice
from quizgen.jobs.remedial import MINUTES, remedial
from quizgen.jobs.reprint import reprint
from quizgen.printing.replacing import REPRINTS
from quizgen.sheet.run import Format, PaperSize, PdfEngine
from quizgen.system.folders import unused
from quizgen.system.pool import Progress
from quizgen.web.background import Outcome
from quizgen.web.downloads import PRACTICE
from quizgen.web.state import Json, posted, state
from quizgen.web.steps import marking_of

routes = Blueprint("followup", __name__, url_prefix="/runs/<name>")

_DECIMAL_COMMA = BeforeValidator(lambda x: x.replace(",", ".") if isinstance(x, str) else x)


class PracticeForm(Frozen):
    everything: bool = False  # the whole bank, and not just the run's topics
    title: str = TITLE
    variants: int = VARIANTS


class MakeupForm(Frozen):
    ids: tuple[str, ...] = ()


class RemedialForm(Frozen):
    minutes: Annotated[float, _DECIMAL_COMMA] = MINUTES
    format: Format = "pdf"


class ReprintForm(Frozen):
    paper: PaperSize | None = None
    engine: PdfEngine | None = None
    large_print: bool = False
    large_print_for: tuple[str, ...] = ()


@routes.post("/practice")
def make_practice(name: str) -> Json:
    here, form = state(), posted(PracticeForm)
    folder, out = here.runs.place(name), here.runs.place(name, PRACTICE)
    topics = [] if form.everything else list(here.runs.read(name).sheet.topics)

    def work(progress: Progress) -> Outcome:
        made = practice(
            topics=topics,
            exclude=[folder],
            bank=here.catalogue.folders,
            title=form.title,
            variants=form.variants,
            out=out,
            jobs=here.processes,
            progress=progress,
        )
        problems = counted(sum(made.variants.values()), "problem")
        note = f"The page has {problems}, from {counted(len(made.variants), 'question')}."
        return Outcome(name, "practice", [note, *made.notes], made.warnings)

    return here.jobs.start("Making the practice page", work)


@routes.post("/export/<system>")
def make_export(name: str, system: str) -> Json:
    writer = SYSTEMS[system] if system in SYSTEMS else abort(404)
    folder, out = state().runs.place(name), state().runs.place(name, system + writer.SUFFIX)

    def work(progress: Progress) -> Outcome:
        made = export_run(folder, system, out=out, progress=progress)
        return Outcome(name, system, [writer.HOW_TO_IMPORT, *made.warnings], made.losses)

    return state().jobs.start(f"Exporting for {system.title()}", work)


@routes.post("/makeup")
def make_makeup(name: str) -> Json:
    job = partial(makeup, state().runs.place(name), posted(MakeupForm).ids)
    return _start_printing("Making the make-up paper", job)


@routes.post("/remedial")
def make_remedial(name: str) -> Json:
    form = posted(RemedialForm)
    job = partial(remedial, marking_of(name).home(), minutes=form.minutes, formats=[form.format])
    return _start_printing("Making the remedial sheets", job)


@routes.post("/reprint")
def make_reprint(name: str) -> Json:
    here, form = state(), posted(ReprintForm)
    large = form.large_print or form.large_print_for
    other_paper = form.paper not in (None, here.runs.read(name).sheet.paper)
    size = "-".join(
        filter(None, [form.paper if other_paper else "", "large-print" if large else ""])
    )
    home = here.runs.place(name)
    out = unused(here.runs.place(name, f"{REPRINTS}/{size}")) if size else None

    def work(progress: Progress) -> Outcome:
        made = reprint(home, out=out, **dict(form), jobs=here.processes, progress=progress)
        note = "The new papers are listed under “Printed again”." if size else "Printed again."
        return Outcome(name, "papers", [note], made.warnings)

    return here.jobs.start("Printing again", work)


def _start_printing(title: str, job: Callable[..., Made]) -> Json:
    processes = state().processes

    def work(progress: Progress) -> Outcome:
        made = job(jobs=processes, progress=progress)
        return Outcome(made.folder.name, "papers", made.notes, made.warnings)

    return state().jobs.start(title, work)
