"""The class report, and the share of the points earned in each topic, by student and section."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from quizgen.grading.marks import ClassMarks, Mark, MarkedPaper
from quizgen.grading.summary import MIN_STUDENTS, share_of, summarise
from quizgen.render.html.target import HtmlTarget
from quizgen.reports.grade_files import import_notes
from quizgen.sheet.roster import section_of
from quizgen.sheet.run import Run, Sheet
from quizgen.tables.table import write_csv
from quizgen.templating import render, stylesheets

STYLES = ("maths-screen.css", "../marks/marks.css", "../marks/report.css", "../marks/screen.css")
WEAK = 0.2  # a discrimination below this is pointed out
LOW = 0.5  # and so is a share of a topic's points below this


def report_html(run: Run, marks: ClassMarks) -> str:
    """Return the report as one offline page, for the teacher alone."""
    summary = summarise(marks.papers, mixed=run.mixed)
    totals = {paper.out_of for paper in marks.papers}
    out_of = totals.pop() if len(totals) == 1 else None
    final = [paper for paper in marks.papers if paper.is_complete and paper.out_of]
    scores = [paper.score if out_of else 100 * paper.score / paper.out_of for paper in final]
    page = render(
        "marks/report.html",
        sheet=run.sheet,
        title=f"{run.sheet.title}: class report",
        language="en",
        marks=marks,
        summary=summary,
        out_of=out_of,  # without one total for all, scores are percentages
        scores=scores,
        students_by_topic=by_student(run.sheet, marks.papers),
        class_by_topic=shares(run.sheet, marks.papers),
        sections=by_section(run.sheet, marks.papers),
        import_notes=import_notes(run, marks),
        low=LOW,
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        medium=HtmlTarget(on_paper=False),
        css=stylesheets(*STYLES),
        min_students=MIN_STUDENTS,
        weak=WEAK,
    )
    return str(page)


@dataclass(frozen=True)
class TopicShares:
    """The shares of the points that some papers earned. None where no mark is final."""

    papers: Sequence[MarkedPaper]
    overall: float | None
    topics: list[float | None]  # in the order of `Sheet.topics`


def shares(sheet: Sheet, papers: Sequence[MarkedPaper]) -> TopicShares:
    marks: dict[str, list[Mark]] = {topic: [] for topic in sheet.topics}
    for paper in papers:
        topics = (problem.topic for problem in paper.version.problems for _ in problem.parts)
        for topic, mark in zip(topics, paper.parts.values(), strict=True):
            marks[topic].append(mark)
    overall = share_of(mark for each in marks.values() for mark in each)
    return TopicShares(papers, overall, [share_of(each) for each in marks.values()])


def by_student(sheet: Sheet, papers: Sequence[MarkedPaper]) -> list[TopicShares]:
    """Return each student's shares, the lowest first."""
    found = [shares(sheet, [paper]) for paper in papers]
    return sorted(found, key=lambda each: (each.overall is None, each.overall))


def by_section(sheet: Sheet, papers: Sequence[MarkedPaper]) -> dict[str, TopicShares]:
    """Return each section's shares, if there are sections. Students without one are under ""."""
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
