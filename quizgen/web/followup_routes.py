"""The routes that make something from a run: more papers, a practice page, an export."""

from typing import Annotated

from pydantic import BeforeValidator

from quizgen.errors import counted
from quizgen.jobs.export import SYSTEMS, export_run
from quizgen.jobs.makeup import makeup
from quizgen.jobs.practice import TITLE, VARIANTS, practice
from quizgen.jobs.remedial import MINUTES, remedial
from quizgen.jobs.reprint import reprint
from quizgen.printing.replacing import REPRINTS
from quizgen.sheet.run import Format
from quizgen.web.background import Outcome
from quizgen.web.downloads import PRACTICE
from quizgen.web.marking import Marking
from quizgen.web.routes import Routes, posted_for, state

routes = Routes("followup", "/runs/<name>")

_DECIMAL_COMMA = BeforeValidator(lambda x: x.replace(",", ".") if isinstance(x, str) else x)
_Number = Annotated[float, _DECIMAL_COMMA]


@routes.job("/practice", "Making the practice page")
def make_practice(
    name: str, *, everything: bool = False, title: str = TITLE, variants: int = VARIANTS
) -> Outcome:
    """Make a page on the run's topics, or on `everything` in the bank."""
    here = state()
    made = practice(
        topics=[] if everything else list(here.runs.read(name).sheet.topics),
        exclude=[here.runs.place(name)],
        bank=here.catalogue.folders,
        title=title,
        variants=variants,
        out=here.runs.place(name, PRACTICE),
        **here.in_parallel,
    )
    problems = counted(sum(made.variants.values()), "problem")
    note = f"The page has {problems}, from {counted(len(made.variants), 'question')}."
    return Outcome(name, "practice", [note, *made.notes], made.warnings)


@routes.job(f"/export/<any({', '.join(SYSTEMS)}):system>", "Exporting")
def make_export(name: str, system: str) -> Outcome:
    out = state().runs.place(name, system + SYSTEMS[system].SUFFIX)
    made = export_run(out.parent, system, out=out, progress=state().jobs.progress)
    return Outcome(name, system, [SYSTEMS[system].HOW_TO_IMPORT, *made.warnings], made.losses)


@routes.job("/makeup", "Making the make-up paper")
def make_makeup(name: str, *, ids: tuple[str, ...] = ()) -> Outcome:
    made = makeup(state().runs.place(name), ids, **state().in_parallel)
    return Outcome(name, "papers", made.notes, made.warnings)


@routes.job("/remedial", "Making the remedial sheets")
def make_remedial(name: str, *, minutes: _Number = MINUTES, format: Format = "pdf") -> Outcome:
    made = remedial(Marking(name).home(), minutes=minutes, formats=[format], **state().in_parallel)
    return Outcome(made.folder.name, "papers", made.notes, made.warnings)


@routes.job("/reprint", "Printing again")
def make_reprint(name: str) -> Outcome:
    home = state().runs.place(name, REPRINTS).parent  # a link is refused
    asked = posted_for(reprint, "paper", "engine", "large_print", "large_print_for")
    made = reprint(home, inside=True, **asked, **state().in_parallel)
    note = "Printed again." if made.folder == home else "See the new papers under “Printed again”."
    return Outcome(name, "papers", [note], made.warnings)
