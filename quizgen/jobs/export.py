"""Exporting a run's questions to a course system."""

from dataclasses import dataclass
from pathlib import Path

from quizgen.errors import QuizgenError, did_you_mean
from quizgen.export import canvas, moodle
from quizgen.export.pools import SIGNATURE
from quizgen.jobs.arguments import check_destination
from quizgen.sheet.store import is_for_students, read_run, run_folder
from quizgen.system.edits import DIGESTS
from quizgen.system.folders import write_file
from quizgen.system.pool import Progress

SYSTEMS = {"moodle": moodle, "canvas": canvas}


@dataclass(frozen=True)
class Exported:
    """What `export` wrote."""

    path: Path
    losses: tuple[str, ...]  # what the format could not hold, a sentence or two for each kind
    warnings: tuple[str, ...] = ()


def export_run(
    run: str | Path,
    to: str,
    *,
    out: str | Path | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Exported:
    """Write the questions of the run in the folder `run` for "moodle" or "canvas".

    The file is `out`, or else moodle.xml or canvas.zip in the run's folder. It replaces an
    earlier export, and any other file only with `force`. If `progress` raises, it is not written.
    """
    name = to.strip().lower()
    if name not in SYSTEMS:
        raise QuizgenError(
            f'There is no export to "{to}".{did_you_mean(name, SYSTEMS)} '
            f"Choose {' or '.join(SYSTEMS)}."
        )
    system = SYSTEMS[name]
    path = run_folder(run) / f"{name}{system.SUFFIX}" if out is None else Path(out)
    check_destination(path, "export", [system.SUFFIX], SIGNATURE, force)
    if is_for_students(path, run_folder(run)):
        raise QuizgenError(
            f"An export holds the answers, and {path.parent} is for students.",
            code="answers-for-students",
            hint="Choose another place with --out.",
        )
    stored = read_run(run)
    if stored.mixed:
        raise QuizgenError(
            f"{run} is a remedial run, in which each student has other questions. A {name.title()} "
            "quiz asks everyone the same ones, so it cannot be exported. Hand out the sheets."
        )
    data, losses = system.write(stored, progress)
    if progress:
        progress(len(stored.versions[0].problems), len(stored.versions[0].problems))
    warnings: list[str] = []
    watched = path.exists() or path.with_name(DIGESTS).exists()  # else leave no record behind
    write_file(path, data, keep_edits=warnings if watched else None)
    return Exported(path, tuple(losses), tuple(warnings))
