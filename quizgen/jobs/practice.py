"""Writing the page on which students test themselves."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from operator import call
from pathlib import Path

from quizgen.bank.folders import Bank
from quizgen.bank.notes import Mistake
from quizgen.bank.question import Question
from quizgen.errors import QuizgenError
from quizgen.jobs.arguments import as_list, check_destination
from quizgen.practice_page.packing import PackedQuestion, pack_question
from quizgen.practice_page.page import SIGNATURE, in_teaching_order, pack_lesson, practice_page
from quizgen.printing.proofread import (
    faults_in_lessons,
    faults_in_problems,
    faults_in_teaching,
    naming_the_text,
)
from quizgen.printing.unsat import answers_of, kept_out_notes, unsat_exams, whole_run
from quizgen.problem.draw import DrawKey, draw, new_seed
from quizgen.problem.model import Problem
from quizgen.problem.search import variant_of
from quizgen.sheet.seen import SeenProblems
from quizgen.system.folders import OUTPUT, write_file
from quizgen.system.pool import Progress, run_all

TITLE = "Attention, by hand"
VARIANTS = 10
MAX_VARIANTS = 100
DRAWS_A_VARIANT = 3  # at most, since a draw that shares an answer with an exam is passed over
VERSION = "practice"  # no run has a version of this name, so no run shares these draws


@dataclass(frozen=True)
class Practice:
    """What `practice` wrote."""

    path: Path
    seed: str
    variants: dict[str, int]  # how many each question on the page has, by id
    left_out: tuple[str, ...]  # the questions of which the excluded runs leave nothing
    avoided: dict[str, int]  # for the other questions of those runs, how many variants they use
    warnings: tuple[str, ...]
    notes: tuple[str, ...] = ()  # what was kept out unasked


def practice(
    *,
    topics: Iterable[str] = (),
    questions: Iterable[str] = (),
    seed: str | int | None = None,
    exclude: Iterable[str | Path] = (),
    bank: Iterable[str | Path] = (),
    title: str = TITLE,
    variants: int = VARIANTS,
    out: str | Path | None = None,
    force: bool = False,
    jobs: int | None = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Practice:
    """Write one HTML file, `out` or output/practice.html, with `variants` draws of each question.

    It holds `topics` and `questions`, or else the whole bank, less whatever the runs in `exclude`
    and the unsat exams beside it ask. The work is shared between `jobs` processes (None: one for
    each core), or handed to `executor`.
    """
    path = Path(out) if out is not None else OUTPUT / "practice.html"
    check_destination(path, "practice page", [".html", ".htm"], SIGNATURE, force)
    if not 1 <= variants <= MAX_VARIANTS:
        raise QuizgenError(f"Ask for 1 to {MAX_VARIANTS} variants of a question, not {variants}.")
    seed = new_seed() if seed in (None, "") else str(seed)
    whole = Bank(as_list(bank))
    chosen = _chosen(whole, as_list(topics), as_list(questions))
    taught = {lesson.example for lesson in whole.lessons.values()}
    exams = unsat_exams(path.parent)
    asked = answers_of([*exams, *map(whole_run, as_list(exclude))])
    tasks = [
        partial(_packed, q, seed, variants, asked.get(q.id), _mistakes_of(q, whole), q.id in taught)
        for q in chosen
        if q.chances or q.id not in asked
    ]
    results = list(run_all(call, tasks, jobs=jobs, executor=executor, progress=progress))
    packed = [question for question, _ in results if question]
    if not packed:
        raise QuizgenError(
            "The excluded runs, or unmarked exams in this folder, ask all of these questions, so "
            "nothing is left to practise. Choose more topics or questions."
        )
    counts = {question.id: len(question.variants) for question in packed}
    worked = {example.id: example for _, example in results if example}
    with naming_the_text(faults_in_teaching(whole.topics, {}), faults_in_lessons(whole)):
        lessons = [
            pack_lesson(id, lesson, worked[lesson.example], counts)
            for id, lesson in whole.lessons.items()
            if lesson.example in worked and counts.keys() & lesson.problems
        ]
        page = practice_page(title.strip() or TITLE, packed, whole.topics, lessons)
    write_file(path, page.encode("utf-8"))
    return Practice(
        path=path,
        seed=seed,
        variants=counts,
        left_out=tuple(question.id for question in chosen if question.id not in counts),
        avoided={id: len(asked[id].variants) for id in counts if id in asked},
        warnings=tuple(warning for question in packed for warning in question.warnings),
        notes=tuple(kept_out_notes(exams, (question.id for question in chosen), "answers")),
    )


def draw_variants(
    question: Question, seed: str, count: int, avoid: SeenProblems | None = None
) -> list[Problem]:
    """Return `count` different problems, or as many as the question has outside `avoid`."""
    used = set(avoid.variants if avoid else ())
    problems: list[Problem] = []
    for repeat in range(count * DRAWS_A_VARIANT if question.chances else 1):
        problem = draw(question, DrawKey(seed, VERSION, repeat), avoid=used)
        if (variant := variant_of(problem.given)) in used:  # the search found no other
            break
        used.add(variant)
        if not (avoid and avoid.tells(problem)):
            problems.append(problem)
        if len(problems) == count:
            break
    return problems


def _packed(
    question: Question,
    seed: str,
    count: int,
    avoid: SeenProblems | None,
    mistakes: dict[str, Mistake],
    is_example: bool,
) -> list[PackedQuestion | None]:
    """Return the problems to practise, and for a lesson's example two with other numbers."""
    problems = draw_variants(question, seed, count + 2 if is_example else count, avoid)
    split = max(len(problems) - 2, 1) if is_example else len(problems)
    groups = problems[:split], problems[split:] or (problems if is_example else [])
    drawn = ((question, problem) for problem in problems)
    with naming_the_text(faults_in_problems(drawn), faults_in_teaching({}, mistakes)):
        return [pack_question(question, some, mistakes) if some else None for some in groups]


def _chosen(bank: Bank, topics: list[str], ids: list[str]) -> list[Question]:
    """Return the questions of `topics` and `ids`, or else all, in teaching order."""
    named = [*(bank.questions(topics) if topics or not ids else ()), *map(bank.question, ids)]
    return in_teaching_order({q.id: q for q in named}.values(), bank.lessons.values(), bank.topics)


def _mistakes_of(question: Question, bank: Bank) -> dict[str, Mistake]:
    """Return the question's mistakes. One whose topic the bank lacks gets the question's."""
    listed = {id: bank.mistakes[id] for id in question.mistake_ids}
    return {
        id: entry
        if entry.topic in bank.topics
        else entry.model_copy(update={"topic": question.topic})
        for id, entry in listed.items()
    }
