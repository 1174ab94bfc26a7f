"""The term's grades as files: a table, the imports for Canvas and Moodle, and a page."""

from collections.abc import Mapping, Sequence

from quizgen.course.plan import CoursePlan
from quizgen.course.term import RunResults, TermGrade, rounded
from quizgen.render.html.target import HtmlTarget
from quizgen.reports.class_report import LOW, STYLES
from quizgen.reports.grade_files import import_files
from quizgen.sheet.roster import section_of
from quizgen.tables.table import write_csv
from quizgen.templating import render, stylesheets

TERM_PAGE = "term.html"
TERM_FILES = ("grades.csv", "grades-canvas.csv", "grades-moodle.csv", TERM_PAGE)
TITLE = "Term grade"


def term_files(
    plan: CoursePlan,
    grades: Sequence[TermGrade],
    runs: Mapping[str, RunResults],
    warnings: Sequence[str],
) -> dict[str, bytes]:
    """Return the files by name. An import holds only the final grades of those on a roster."""
    final = [(g.student, g.percent) for g in grades if g.student.version and g.percent is not None]
    imports = import_files(TITLE, [student for student, _ in final], 100, final)
    screen = HtmlTarget(on_paper=False)
    page = render(
        "course/term.html",
        title="Term grades",
        language="en",
        sheet=plan.defaults,
        medium=screen,
        css=stylesheets(*STYLES, "../course/term.css"),
        plan=plan,
        grades=grades,
        warnings=warnings,
        topics={id: title for run in runs.values() for id, title in run.topics.items()},
        mistakes={id: screen.inline(did) for r in runs.values() for id, did in r.mistakes.items()},
        low=100 * LOW,
    )
    return {"grades.csv": _table(plan, grades, list(runs)), **imports, TERM_PAGE: page.encode()}


def _table(plan: CoursePlan, grades: Sequence[TermGrade], runs: list[str]) -> bytes:
    names = [f"{name} (%)" for name in (*(each.name for each in plan.assessments), *runs)]
    rows: list[list[str | float | None]] = [
        ["id", "name", "email", "section", "status", "percent", "letter", *names]
    ]
    for grade in grades:
        student = grade.student
        row = [student.id, student.name, student.email, section_of(student), grade.status]
        shares = [rounded(share.percent) for share in grade.assessments.values()]
        results = [
            r.status if r.percent is None else rounded(r.percent) for r in grade.runs.values()
        ]
        rows.append([*row, grade.percent, grade.letter, *shares, *results])
    return write_csv(["" if cell is None else cell for cell in row] for row in rows)
