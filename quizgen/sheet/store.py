"""Reading and writing run.json."""

import json
import os
from codecs import BOM_UTF8
from contextlib import suppress
from glob import escape
from pathlib import Path

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from quizgen.bank.source import read_file
from quizgen.errors import QuizgenError
from quizgen.sheet.run import Run, Student
from quizgen.system.folders import relative_path, write_file

RUN_FILE = "run.json"
REPRINT_OF = "reprint-of.txt"  # in a reprint: the path to its run, and that run's first code
REPLACED = "-replaced"  # ends the name of the folder to which a replaced run is moved
MAX_BYTES = 1_000_000_000
_HEAD = 65_536  # bytes; the title and the instructions stand before the kind


class _VersionCode(BaseModel, defer_build=True):
    label: str
    code: str


class _DealtVersions(BaseModel, defer_build=True):
    students: list[Student] = []
    versions: list[_VersionCode]


def run_folder(run: Path | str) -> Path:
    """Return the folder that keeps a run's scans and marks. `run` may also be its run.json.

    For a reprint, that is the folder of the run that it was printed from, if that is still there.
    """
    folder = _own_folder(run)
    with suppress(OSError, ValueError):
        path, code = (folder / REPRINT_OF).read_text("utf-8").splitlines()
        home = (folder / path).resolve()
        for found in (home, *sorted(home.parent.glob(f"{escape(home.name)}{REPLACED}*"))):
            with suppress(QuizgenError):
                if read_run(found).versions[0].code == code:
                    return found
    return folder


def is_for_students(path: Path, home: Path) -> bool:
    """Whether `path` is in a folder that a whole class may be given, of `home` or another run."""
    place, public = path.resolve(), ("handouts", "solutions")
    named = (folder for folder in (place, *place.parents) if folder.name.lower() in public)
    is_own = any(place.is_relative_to((home / name).resolve()) for name in public)  # or a link
    return is_own or any((folder.parent / RUN_FILE).is_file() for folder in named)


def link_reprint(folder: Path, home: Path, run: Run) -> None:
    """Record that `folder` holds a reprint of the run in `home`."""
    text = f"{relative_path(home, folder).as_posix()}\n{run.versions[0].code}\n"
    write_file(folder / REPRINT_OF, text.encode())


def _own_folder(run: Path | str) -> Path:
    path = Path(run)
    folder = path.parent if path.name == RUN_FILE else path
    if not os.path.isfile(folder / RUN_FILE):  # noqa: PTH113 (Path's own can raise)
        raise QuizgenError(
            f'"{run}" is not a run\'s folder: it has no {RUN_FILE}.',
            code="not-a-run",
            hint='Give the folder that "quizgen make" named.',
        )
    return folder


def read_run(run: Path | str) -> Run:
    path = _own_folder(run) / RUN_FILE
    try:
        stored = Run.model_validate_json(read_file(path, MAX_BYTES).removeprefix(BOM_UTF8))
    except ValidationError as invalid:
        errors = invalid.errors()
        if any(
            e["loc"] == ("format",) and isinstance(e["input"], int) and e["input"] > 1
            for e in errors
        ):
            raise QuizgenError(f"{path} is from a newer quizgen. Upgrade to open it.") from None
        where = ".".join(map(str, errors[0]["loc"]))
        raise _damaged(path, f"{where}: {errors[0]['msg']}".lstrip(": ")) from None
    if missing := _what_is_missing(stored):
        raise _damaged(path, missing)
    return stored


def read_seed_and_kind(folder: Path) -> tuple[str, str]:
    """Return a run's seed and kind from the start of its file, or "" for each. This is quick."""
    with suppress(OSError, ValueError, KeyError, TypeError), (folder / RUN_FILE).open("rb") as file:
        head = from_json(file.read(_HEAD).removeprefix(BOM_UTF8), allow_partial=True)
        return head["seed"], head["sheet"]["kind"]
    return "", ""


def read_dealt_codes(folder: Path) -> set[str]:
    """Return the codes of the versions that students hold, without building any problem."""
    try:
        deal = _DealtVersions.model_validate_json((folder / RUN_FILE).read_bytes())
    except (OSError, ValidationError) as error:
        raise _damaged(folder / RUN_FILE, type(error).__name__) from None
    held = {student.version for student in deal.students}
    return {version.code for version in deal.versions if version.label in held}


def write_run(run: Run, folder: Path) -> None:
    """Write run.json a version at a time, so that a class of thousands is never in memory twice."""
    head = json.dumps(
        run.model_dump(mode="json", exclude={"versions"}), ensure_ascii=False, indent=1
    )
    with (folder / RUN_FILE).open("w", encoding="utf-8", newline="\n") as file:
        file.write(head.removesuffix("\n}") + ',\n "versions": [')
        for index, version in enumerate(run.versions):
            file.write(f"{',' if index else ''}\n  {version.model_dump_json()}")
        file.write("\n ]\n}\n")


def _what_is_missing(run: Run) -> str:
    labels = {version.label for version in run.versions}
    if not labels or not labels.issuperset([*run.spares, *(s.version for s in run.students)]):
        return "a version is missing"
    for version in run.versions:
        for problem in version.problems:
            if problem.question not in run.questions or problem.topic not in run.sheet.topics:
                return f"the question {problem.question} is missing"
            for wrong in (wrong for part in problem.parts for wrong in part.wrong):
                if wrong.mistake not in run.sheet.mistakes:
                    return f"the mistake {wrong.mistake} is missing"
    return ""


def _damaged(path: Path, reason: str) -> QuizgenError:
    return QuizgenError(
        f"{path} is damaged ({reason}). Restore it from a copy, or make the run again from its "
        "sheet.toml."
    )
