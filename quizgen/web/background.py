"""Slow work: one job at a time, in the background, and the outcome that it leaves on the page."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from werkzeug.exceptions import HTTPException, NotFound

from quizgen.errors import QuizgenError
from quizgen.formula.sampler import key_of
from quizgen.system.folders import write_file
from quizgen.web.messages import UNEXPECTED, on_page
from quizgen.web.runs import Runs

NO_RUN = ""  # in place of a run's name, for a job on the bank

# SymPy keeps its precision in a global, so two threads must never solve problems at once.
SOLVING = threading.Lock()


@dataclass(frozen=True)
class Outcome:
    run: str  # the name of the run that it belongs to
    place: str  # the id of the element that shows it
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    page: str = ""  # the route below the run's, if that element is not on the run's own page

    def status(self) -> dict[str, str]:
        """Return the status of the finished job, which tells the page's script where to go."""
        return {"state": "done", "run": self.run, "place": self.place, "page": self.page}


Work = Callable[[], Outcome]
_SAVED = TypeAdapter(dict[str, Outcome])


class Outcomes:
    """What the latest jobs on each run reported. It is saved, so that it outlasts a restart."""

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


class _Stopped(Exception):
    """Raised inside a job, whose own clean-up then removes what it had written."""


class Jobs:
    """Runs one job at a time in a thread, with progress and a way to stop it."""

    def __init__(self, outcomes: Outcomes) -> None:
        self.status: dict[str, Any] = {"state": "none"}
        self._outcomes = outcomes
        self._starting = threading.Lock()
        self._stopping = threading.Event()
        self._idle = threading.Event()
        self._idle.set()

    @property
    def busy(self) -> bool:
        return bool(self.status["state"] == "running")

    def require_idle(self) -> None:
        if self.busy:
            raise QuizgenError("Another job is under way. Try again when it has finished.")

    def start(self, title: str, work: Work, *, if_stopped: str = "") -> dict[str, Any]:
        """Start `work`, and return its status. `if_stopped` says what is kept after Stop."""
        with self._starting:
            self.require_idle()
            self._idle.wait()
            self._idle.clear()
            self._stopping.clear()
            self.status = {"state": "running", "title": title, "done": 0, "total": 0}
            threading.Thread(target=self._run, args=[work, if_stopped]).start()
            return self.status

    def progress(self, done: int, total: int) -> None:
        """Note how far the job is. After Stop, this is where it ends."""
        if self._stopping.is_set():
            raise _Stopped
        self.status = self.status | {"done": done, "total": total}

    def stop(self) -> None:
        """Ask the job to end at its next step."""
        self._stopping.set()

    def close(self) -> None:
        self.stop()
        while not self._idle.is_set():
            with suppress(KeyboardInterrupt):  # a second Ctrl-C must not cut the clean-up short
                self._idle.wait()

    def _run(self, work: Work, if_stopped: str) -> None:
        try:
            with SOLVING:
                outcome = work()
            self._outcomes.keep(outcome)
            self.status = outcome.status()
        except _Stopped:
            self.status = {"state": "stopped"} | ({"note": if_stopped} if if_stopped else {})
        except (QuizgenError, OSError, HTTPException) as error:
            self.status = {"state": "failed", "error": on_page(error)}
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self.status = {"state": "failed", "error": UNEXPECTED}
        finally:
            self._idle.set()
