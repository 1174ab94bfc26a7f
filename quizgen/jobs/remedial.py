"""Remedial sheets: from a marked run to a run with a short sheet for each student."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from functools import partial
from operator import call
from pathlib import Path

from quizgen.bank.folders import Bank
from quizgen.errors import QuizgenError, counted
from quizgen.formula.sampler import key_of
from quizgen.grading.marks import MarkedPaper
from quizgen.grading.paper import questions_of
from quizgen.grading.remedies import remedial_version, remedy, weaknesses
from quizgen.jobs.make import Made
from quizgen.markbook.book import MarkBook
from quizgen.printing.publish import as_stored, publish, with_engine
from quizgen.printing.replacing import replacing
from quizgen.printing.unsat import answers_of, kept_out_notes, unsat_exams
from quizgen.problem.model import Problem
from quizgen.render.page.traces import TraceWriter
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.recipe_text import recipe_text
from quizgen.sheet.run import Run, Sheet, Student, Version
from quizgen.sheet.run_bank import RunBank, recipe_of
from quizgen.sheet.seen import SeenByQuestion
from quizgen.sheet.store import RUN_FILE, read_run, run_folder
from quizgen.sheet.symbols import renamed
from quizgen.system.folders import reserved_folder
from quizgen.system.pool import Progress, run_all, stretch, workers

MINUTES = 20
_DRAWING = 0.3  # about its share of the time
_INHERITED = ("course", "paper", "large_print", "language", "calculator", "logo", "symbols")
_NOBODY = "Nobody has lost points that a fresh problem could test."


def remedial(
    run: str | Path,
    *,
    minutes: float = MINUTES,
    formats: Sequence[str] = ("pdf",),
    out: str | Path | None = None,
    jobs: int | None = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Made:
    """Make a sheet of about `minutes` for each student who lost points in the marked run `run`.

    The sheets are a run of their own, in the folder `out` or in a new one beside `run`.
    """
    home = run_folder(run)
    source = read_run(home)
    recipe = Recipe().changed(
        title=f"{source.sheet.title[:180]} (remedial)",
        minutes=minutes,
        formats=formats or ["pdf"],
        bank=recipe_of(source, home).bank,
        seed=key_of(source.seed, "remedial")[:16],
    )
    if out is not None and Path(out, RUN_FILE).is_file():
        raise QuizgenError(
            f"{out} holds a run already.",
            code="run-exists",
            hint="Choose another folder with --out.",
        )
    with MarkBook.open(home) as book:
        marks = book.marks()
    if not marks.papers:
        raise QuizgenError(
            f"{home} has no marks yet.", code="no-marks", hint='Run "quizgen mark" on it first.'
        )
    bank, seed = RunBank(source, recipe.bank), str(recipe.seed)
    exams = unsat_exams(home)
    secret = answers_of(exams)
    tasks, needing = [], []
    traces = TraceWriter(source.sheet, questions_of(source))
    for paper in marks.papers:
        # A lesson shows the old problem's answers, which an unsat paper may share.
        found = [w for w in weaknesses(paper) if not _is_secret(w.problem, secret)]
        for each in found:
            parts = {p.label: each.problem.part_name(each.number, p) for p in each.problem.parts}
            marked = {label: paper.parts[parts[label]] for label in each.wrote}
            each.working = traces.first_wrong(each.problem, marked)
        remedies = [remedy(w, paper.version, bank, source.sheet.calculator, seed) for w in found]
        id = paper.student.id
        tasks.append(partial(remedial_version, id, paper.version, remedies, minutes, seed, secret))
        needing += [id] if remedies else []

    beside = reserved_folder(recipe.title, home.resolve().parent)
    with (
        beside if out is None else nullcontext(Path(out)) as folder,
        replacing(folder, None, []) as scratch,
        workers(jobs, executor, len(tasks)) as pool,
    ):
        bar = stretch(progress, 0, _DRAWING)
        drawn = list(run_all(call, tasks, jobs=1, executor=pool, progress=bar))
        versions = [_in_notation(version, source.sheet) for version in drawn if version.problems]
        if not versions:
            raise QuizgenError(" ".join([_NOBODY, *kept_out_notes(exams, secret, "answers")]))
        sheet = with_engine(_sheet(source.sheet, recipe, versions, bank), True)
        served = {version.label for version in versions}
        asked = {problem.question for version in versions for problem in version.problems}
        new = Run(
            seed=seed,
            sheet=sheet,
            recipe=recipe_text(as_stored(recipe, folder)),
            questions={id: bank.question(id).text for id in sorted(asked)},
            students=_students(marks.papers, served),
            mixed=True,
            versions=tuple(versions),
        )
        new, warnings = publish(new, scratch, pool, stretch(progress, _DRAWING, 1))

    notes = [f"Sheets for {len(versions)} of {counted(len(marks.papers), 'student')}."]
    notes += kept_out_notes(exams, secret, "answers")
    if marks.waiting:
        warnings.append(
            f"Left out, as they still wait for you: {counted(marks.waiting, 'answer')}."
        )
    if stuck := [id for id in needing if id not in served]:
        warnings.append(f"The bank has no fresh problem on what these lost: {', '.join(stuck)}.")
    return Made(folder, new, tuple(notes), tuple(dict.fromkeys(warnings)))


def _is_secret(problem: Problem, secret: SeenByQuestion) -> bool:
    return problem.question in secret and secret[problem.question].repeats(problem)


def _in_notation(version: Version, source: Sheet) -> Version:
    problems = tuple(renamed(problem, source.symbols) for problem in version.problems)
    return version.model_copy(update={"problems": problems})


def _sheet(source: Sheet, recipe: Recipe, versions: list[Version], bank: Bank) -> Sheet:
    lessons = [lesson for version in versions for lesson in version.lessons]
    questions = [bank.question(p.question) for version in versions for p in version.problems]
    topics = {*(lesson.topic for lesson in lessons), *(question.topic for question in questions)}
    mistakes = {id for question in questions for id in question.mistake_ids}
    mistakes |= {lesson.mistake for lesson in lessons if lesson.mistake}
    return Sheet(
        **{name: getattr(source, name) for name in _INHERITED},
        title=recipe.title,
        kind="quiz",
        notes="none",
        formats=tuple(dict.fromkeys(recipe.formats)),
        show_level=False,
        scan="pdf" in recipe.formats,
        topics={
            id: source.topics.get(id) or renamed(topic, source.symbols)
            for id, topic in bank.topics.items()
            if id in topics
        },
        mistakes={
            id: source.mistakes.get(id) or renamed(bank.mistakes[id], source.symbols)
            for id in sorted(mistakes)
        },
        pictures=source.pictures | {n: p for q in questions for n, p in q.pictures.items()},
    )


def _students(papers: Sequence[MarkedPaper], ids: set[str]) -> tuple[Student, ...]:
    """Return the students with these ids. They keep the roster's columns only if all have them."""
    students = [paper.student for paper in papers if paper.student.id in ids]
    bare: dict[str, object] = {} if all(s.columns for s in students) else {"columns": {}}
    return tuple(s.model_copy(update={"version": s.id, "handouts": (), **bare}) for s in students)
