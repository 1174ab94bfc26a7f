"""Reading and writing run.json."""

import json
import os
from pathlib import Path

from pydantic import ValidationError

from quizgen.errors import QuizgenError
from quizgen.sheet.run import Run

RUN_FILE = "run.json"
MAX_BYTES = 1_000_000_000


def run_folder(run: Path | str) -> Path:
    """The folder that a user means by RUN, which may also be its run.json."""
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
    path = run_folder(run) / RUN_FILE
    try:
        if path.stat().st_size > MAX_BYTES:
            raise QuizgenError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes.")
        stored = Run.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except OSError as error:
        raise QuizgenError(f"{path} cannot be read: {error.strerror}.") from None
    except ValidationError as invalid:
        errors = invalid.errors()
        if any(
            e["loc"] == ("format",) and isinstance(e["input"], int) and e["input"] > 1
            for e in errors
        ):
            raise QuizgenError(f"{path} is from a newer quizgen. Upgrade to open it.") from None
        where = ".".join(map(str, errors[0]["loc"]))
        raise _damaged(path, f"{where}: {errors[0]['msg']}".lstrip(": ")) from None
    if loose := _loose_end(stored):
        raise _damaged(path, loose)
    return stored


def write_run(run: Run, folder: Path) -> None:
    """One line for each version, so that a class of thousands is never in memory twice."""
    head = json.dumps(
        run.model_dump(mode="json", exclude={"versions"}), ensure_ascii=False, indent=1
    )
    with (folder / RUN_FILE).open("w", encoding="utf-8", newline="\n") as file:
        file.write(head.removesuffix("\n}") + ',\n "versions": [')
        for index, version in enumerate(run.versions):
            file.write(f"{',' if index else ''}\n  {version.model_dump_json()}")
        file.write("\n ]\n}\n")


def _loose_end(run: Run) -> str:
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
