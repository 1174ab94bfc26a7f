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

    def status(self) -> dict[str, str]:
        """Return the status of the finished job, which tells the page's script where to go."""
        page = {"page": self.page} if self.page else {}
        return {"state": "done", "run": self.run, "place": self.place} | page


_SAVED = TypeAdapter(dict[str, Outcome])


class Outcomes:
    def __init__(self, folder: Path, runs: Runs) -> None:
        self._folder, self._runs = folder, runs
        self._lock = threading.Lock()

    def of(self, run: str) -> dict[str, Outcome]:
        """Return a run's outcomes, by place."""
        try:
            return _SAVED.validate_json(self._file(run).read_bytes())
        except (OSError, ValueError, NotFound):
            return {}

    def keep(self, outcome: Outcome) -> None:
        """Save an outcome in the page's words. If that fails, the job has still succeeded."""
        with self._lock, suppress(QuizgenError, NotFound):
            notes, warnings = [*map(on_page, outcome.notes)], [*map(on_page, outcome.warnings)]
            worded = replace(outcome, notes=notes, warnings=warnings)
            kept = self.of(outcome.run) | {outcome.place: worded}
            write_file(self._file(outcome.run), _SAVED.dump_json(kept))

    def _file(self, run: str) -> Path:
        """Return the file of a run's outcomes. A later run in the same folder gets another."""
        code = "" if run == NO_RUN else self._runs.summary(run).code
        return self._folder / f"{key_of(run, code)[:24]}.json"
