"""The way through a run: make, print, scan, review, return. And which step a run is at."""

from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import quote

from markupsafe import Markup

from quizgen.errors import counted
from quizgen.web.marking import Marking
from quizgen.web.state import page, state

RunStep = Literal["make", "print", "scan", "review", "return"]
STEPS: dict[RunStep, str] = {
    "make": "Make",
    "print": "Print",
    "scan": "Scan or type",
    "review": "Review",
    "return": "Return",
}
TAKEN = "taken"  # the outcome that says that a handout has been downloaded


@dataclass(frozen=True)
class RunStatus:
    step: RunStep
    todo: str  # a few words


def marking_of(name: str) -> Marking:
    state().runs.place(name)
    return Marking(state().runs, name)


def run_status(name: str) -> RunStatus:
    marking = marking_of(name)
    record = marking.record
    if marking.fault:
        return RunStatus("review", "its mark book needs you")
    if marking.is_behind:
        return RunStatus("review", "under way")
    if record and record["waiting"]:
        return RunStatus("review", f"{counted(record['waiting'], 'answer')} to mark")
    if record:
        missing = f", {len(record['missing'])} missing" if record["missing"] else ""
        return RunStatus("return", f"{len(record['students'])} marked{missing}")
    if marking.has_book or TAKEN in state().outcomes.of(name):
        return RunStatus("scan", "no answers yet")
    return RunStatus("print", "ready to print")


def run_page(template: str, name: str, /, **context: Any) -> Markup:
    """Render a template that extends web/run-frame.html, or that is a panel of a run's page."""
    runs = state().runs
    return page(
        template,
        name=name,
        here=f"runs/{quote(name, safe='')}",  # for a script's requests
        run=runs.read(name),
        summary=runs.summary(name),
        outcomes=state().outcomes.of(name),
        steps=STEPS,
        status=run_status(name),
        **context,
    )
