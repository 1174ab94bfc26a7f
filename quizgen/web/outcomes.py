"""What the latest jobs on each run reported. It is saved, so that it outlasts a restart."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter
from werkzeug.exceptions import NotFound

from quizgen.errors import QuizgenError
from quizgen.formula.sampler import key_of
from quizgen.system.folders import write_file
from quizgen.web.messages import on_page
from quizgen.web.runs import Runs

NO_RUN = ""  # in place of a run's name, for a job on the bank


@dataclass(frozen=True)
class Outcome:
    run: str  # the name of the run that it belongs to
    place: str  # the id of the element that shows it
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    page: str = ""  # the route below the run's, if that element is not on the run's own page


_SAVED = TypeAdapter(dict[str, Outcome])


class Outcomes:
    def __init__(self, folder: Path, runs: Runs) -> None:
        self._folder, self._runs = folder, runs
        self._lock = threading.Lock()

    def of(self, run: str) -> dict[str, Outcome]:
        """By place."""
        try:
            return _SAVED.validate_json(self._file(run).read_bytes())
        except (OSError, ValueError, NotFound):
            return {}

    def keep(self, outcome: Outcome) -> None:
        """The job is done, so a failure to save its notes is no failure of the job."""
        with self._lock, suppress(QuizgenError, NotFound):
            worded = replace(outcome, warnings=[on_page(each) for each in outcome.warnings])
            kept = self.of(outcome.run) | {outcome.place: worded}
            write_file(self._file(outcome.run), _SAVED.dump_json(kept))

    def _file(self, run: str) -> Path:
        """Another run that is later made in the same folder has another code."""
        code = "" if run == NO_RUN else self._runs.summary(run).code
        return self._folder / f"{key_of(run, code)[:24]}.json"
