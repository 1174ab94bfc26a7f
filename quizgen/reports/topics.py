"""Who needs help: the share of the points earned in each topic, by student and by section."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from quizgen.grading.marks import Mark, MarkedPaper
from quizgen.grading.summary import share_of
from quizgen.sheet.roster import section_of
from quizgen.sheet.run import Sheet
from quizgen.tables.table import write_csv


@dataclass(frozen=True)
class Shares:
    """Among the marks that are final. None stands for no such mark."""

    papers: Sequence[MarkedPaper]
    overall: float | None
    topics: list[float | None]  # in the order of `Sheet.topics`


def shares(sheet: Sheet, papers: Sequence[MarkedPaper]) -> Shares:
    marks: dict[str, list[Mark]] = {topic: [] for topic in sheet.topics}
    for paper in papers:
        for topic, mark in zip(_topics(paper), paper.parts.values(), strict=True):
            marks[topic].append(mark)
    overall = share_of(mark for each in marks.values() for mark in each)
    return Shares(papers, overall, [share_of(each) for each in marks.values()])


def by_student(sheet: Sheet, papers: Sequence[MarkedPaper]) -> list[Shares]:
    """The lowest first."""
    found = [shares(sheet, [paper]) for paper in papers]
    return sorted(found, key=lambda each: (each.overall is None, each.overall))


def by_section(sheet: Sheet, papers: Sequence[MarkedPaper]) -> dict[str, Shares]:
    """Nothing, unless the roster has sections. Students without one are under ""."""
    sections: dict[str, list[MarkedPaper]] = {}
    for paper in papers:
        sections.setdefault(section_of(paper.student), []).append(paper)
    names = sorted(sections, key=lambda name: (not name, name)) if any(sections) else []
    return {name: shares(sheet, sections[name]) for name in names}


def topics_csv(sheet: Sheet, papers: Sequence[MarkedPaper]) -> bytes:
    titles = [f"{topic.title} (%)" for topic in sheet.topics.values()]
    rows: list[list[str | float]] = [["id", "name", "section", "all (%)", *titles]]
    for paper in papers:
        student, found = paper.student, shares(sheet, [paper])
        percents = ("" if x is None else round(100 * x) for x in (found.overall, *found.topics))
        rows.append([student.id, student.name, section_of(student), *percents])
    return write_csv(rows)


def _topics(paper: MarkedPaper) -> Iterator[str]:
    for problem in paper.version.problems:
        yield from [problem.topic] * len(problem.parts)
