"""The class report."""

import statistics

from quizgen.grading.marks import ClassMarks
from quizgen.grading.remedial_results import cures
from quizgen.grading.summary import MIN_STUDENTS, summarise
from quizgen.render.html.target import HtmlTarget
from quizgen.reports.grade_files import import_notes
from quizgen.reports.topics import by_section, by_student, shares
from quizgen.sheet.run import Run
from quizgen.templating import render, stylesheets

STYLES = ("maths-screen.css", "../marks/marks.css", "../marks/report.css", "../marks/screen.css")
WEAK = 0.2  # a discrimination below this is pointed out
LOW = 0.5  # and so is a share of a topic's points below this


def report_html(run: Run, marks: ClassMarks) -> str:
    """One offline file, for the teacher alone."""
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
        cures=cures(marks.papers),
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
