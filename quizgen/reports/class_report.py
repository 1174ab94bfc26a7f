"""The class report, and the share of the points earned in each topic, by student and section."""

import statistics
from collections.abc import Sequence

from quizgen.grading.marks import ClassMarks, MarkedPaper
from quizgen.grading.summary import MIN_STUDENTS, ClassSummary, TopicShares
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
    students = [TopicShares(run.sheet, [paper]) for paper in marks.papers]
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
        summary=ClassSummary(marks.papers, mixed=run.mixed),
        out_of=out_of,  # without one total for all, scores are percentages
        scores=scores,
        students_by_topic=sorted(students, key=lambda each: (each.overall is None, each.overall)),
        class_by_topic=TopicShares(run.sheet, marks.papers),
        sections=_by_section(run.sheet, marks.papers),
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


def _by_section(sheet: Sheet, papers: Sequence[MarkedPaper]) -> dict[str, TopicShares]:
    """Return each section's shares, if there are sections. Students without one are under ""."""
    sections: dict[str, list[MarkedPaper]] = {}
    for paper in papers:
        sections.setdefault(section_of(paper.student), []).append(paper)
    names = sorted(sections, key=lambda name: (not name, name)) if any(sections) else []
    return {name: TopicShares(sheet, sections[name]) for name in names}


def topics_csv(sheet: Sheet, papers: Sequence[MarkedPaper]) -> bytes:
    titles = [f"{topic.title} (%)" for topic in sheet.topics.values()]
    rows: list[list[str | float]] = [["id", "name", "section", "all (%)", *titles]]
    for paper in papers:
        student, found = paper.student, TopicShares(sheet, [paper])
        percents = ("" if x is None else round(100 * x) for x in (found.overall, *found.topics))
        rows.append([student.id, student.name, section_of(student), *percents])
    return write_csv(rows)
