"""Marks as the page shows them: a line for each part of a run, and one for each ruling."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from quizgen.errors import QuizgenError
from quizgen.grading.entries import Ruling
from quizgen.grading.parts import PartOfPaper, parts_of_paper
from quizgen.grading.rulings import describe_ruling, part_called, standing_rulings
from quizgen.sheet.run import Run
from quizgen.web.marking import Marking


@dataclass
class RunPart:
    """One part, across all papers."""

    name: str  # as `regrade` takes it
    place: PartOfPaper  # on the first paper that has it
    mistakes: dict[str, str] = field(default_factory=dict)  # what each did, by its id
    scores: list[float] = field(default_factory=list)  # those that are final
    dropped: bool = False
    waiting: int = 0  # typed answers; those on scans are marked from their pictures

    @property
    def title(self) -> str:
        problem = self.place.problem
        if "/" not in self.name:
            return f"{self.name} {problem.title}"
        return f"{problem.title} ({self.place.part.label})" if problem.parts[1:] else problem.title

    @property
    def mean(self) -> float | None:
        return sum(self.scores) / len(self.scores) if self.scores else None


def name_in_run(run: Run, place: PartOfPaper) -> str:
    """Return a part's name across papers. On remedial sheets, it goes by its question."""
    return f"{place.problem.question}:{place.part.label}" if run.mixed else place.name


def parts_of(run: Run, marking: Marking | None = None) -> dict[str, RunPart]:
    """Return the run's parts by name, with the scores that `marking` last found."""
    parts: dict[str, RunPart] = {}
    on_paper: dict[tuple[str, str], RunPart] = {}
    for version in run.versions:
        for place in parts_of_paper(version):
            name = name_in_run(run, place)
            part = on_paper[version.code, place.name] = parts.setdefault(name, RunPart(name, place))
            part.mistakes |= {
                w.mistake: run.sheet.mistakes[w.mistake].did for w in place.part.wrong
            }
    if not (marking and marking.record):
        return parts
    for student in marking.record["students"]:
        for name, mark in student["parts"].items():
            if (marked := on_paper.get((student["code"], name))) and mark["score"] is not None:
                marked.scores.append(mark["score"])
                marked.dropped = mark.get("ruling") == "drop"
            elif marked and (student["id"], name) not in marking.book.only_scanned:
                marked.waiting += 1
    return parts


def part_in(run: Run, name: str) -> RunPart:
    if part := parts_of(run).get(name):
        return part
    raise QuizgenError(f'This run has no part "{name[:80]}".')


def rulings_of(run: Run, rulings: tuple[Ruling, ...]) -> Iterator[dict[str, Any]]:
    """Yield the rulings that stand. Only the last on each part can be undone."""
    held = [(part_called(run, ruling), ruling) for ruling in standing_rulings(rulings)]
    last = dict(held)
    for part, ruling in held:
        text, is_last = describe_ruling(run, ruling), last[part] is ruling
        yield {"part": part, "text": text, "ruling": ruling, "is_last": is_last}
