"""Marking a class: files go into the mark book, and grades, feedback and a report come out."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from quizgen.errors import Message, QuizgenError, counted
from quizgen.grading.marks import ClassMarks
from quizgen.grading.notices import Notice
from quizgen.jobs.arguments import as_list
from quizgen.jobs.history import list_changes
from quizgen.markbook.book import MarkBook, is_writable
from quizgen.markbook.files import BY_HAND, RESPONSES, STAMP, File, by_hand_in
from quizgen.online.hand_ins import add_hand_ins, hand_ins_in, split_off_rivals
from quizgen.reports.grade_files import import_notes
from quizgen.reports.marks_folder import write_marks
from quizgen.scanning.review.comments import adopt_reused_comments
from quizgen.sheet.store import is_for_students, run_folder
from quizgen.system.garbage_collection import collecting_seldom
from quizgen.system.pool import Progress, run_all

Files = str | Path | File | Sequence[str | Path | File] | None


@dataclass(frozen=True)
class Marked:
    """What `mark` found and wrote."""

    folder: Path
    marks: ClassMarks  # `marks.as_data()` is what `mark --json` prints
    files: tuple[str, ...]  # inside the folder
    warnings: tuple[str, ...] = ()  # about files; those about students are in `marks.notices`
    notes: tuple[str, ...] = ()  # what was undone, and how to import the grades


@collecting_seldom()
def mark(
    run: str | Path,
    responses: Files = None,
    *,
    add: bool = False,
    force: bool = False,
    remove: Sequence[str | Path | int] = (),
    points: Files = None,
    marker: str | None = None,
    blank: Sequence[str] = (),
    excuse: Sequence[str] = (),
    paper: Mapping[str, str] | None = None,
    merge: Sequence[str | Path] = (),
    undo: int | Literal["last"] | None = None,
    out: str | Path | None = None,
    pdf: bool = False,
    jobs: int | None = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Marked:
    """Put any files into the mark book of the run in the folder `run`, and mark what it holds.

    `responses` correct the earlier ones or, with `add`, stand beside them. Neither takes away an
    answer that it does not hold; `remove` names files whose answers should go. A folder or a zip
    among them holds the files that students handed in. A file in which almost nothing fits the run
    is refused, unless `force` is set. `points` are
    markers' files. `blank` and `excuse` list students' ids, and `paper` gives the version that
    counts for each id. `merge` lists other books of this run, and `undo` is a change's number in
    the run's history. All are entered under the name `marker`.

    The results go to `out`, or to marks/ inside the run. What has been typed into by-hand.csv there
    is entered too. With `pdf`, the feedback is also written as PDFs, by `jobs` processes (None: one
    for each core) or by `executor`.
    """
    home, returned = run_folder(run), _files(points)
    given = [(each, hand_ins_in(each)) for each in as_list(responses)]
    answers = _files([each for each, hand_ins in given if hand_ins is None])
    if out and is_for_students(Path(out), home):
        raise QuizgenError(f"{out} is for students, and marks are private. Write elsewhere.")
    if add and not given and not returned:
        raise QuizgenError("There is no file of responses to add.")
    open_book = partial(MarkBook.open, home, "write", marker=marker, out=out)

    with open_book(merge=as_list(merge)) as book:
        undoing = book.last_change() if undo == "last" else undo
        removed = [book.find_file(name) for name in as_list(remove)]
        had = set(book.submissions.papers) if removed and given else set()
        rivals, tables = split_off_rivals(book.run, answers)
        book.add_responses(tables, separate=add, remove=removed, force=force)
        for hand_ins in filter(None, (rivals, *(hand_ins for _, hand_ins in given))):
            add_hand_ins(book, hand_ins)
        if lost := had and had - book.submissions.papers.keys():
            book.warnings.append(
                f"The new file leaves {counted(len(lost), 'student')} without answers."
            )
        for id, version in (paper or {}).items():
            book.choose_paper(id, version)
        for id in as_list(blank):
            book.add_blank_paper(id)
        for id in as_list(excuse):
            book.excuse(id)
        by_hand = by_hand_in(book.marks_folder)
        theirs = not returned or any(file.data == by_hand.data for file in returned)
        own = book.add_by_hand(book.marker if theirs else "")
        others = [notice for file in returned for notice in _add_points(book, file)]
        if returned and book.records("scan_pages") and (count := adopt_reused_comments(book)):
            book.warnings.append(f"Your edits to comments changed {counted(count, 'answer')}.")
        if undoing is not None:
            book.undo(undoing)
        notes = [] if undoing is None else [list_changes(book)[-1].what]
        warnings = [*book.warnings, *_unread_warnings(book, answers, returned)]
        rescan = (merge or undo) and book.records("scan_pages") and is_writable(home)
    if rescan:  # the answers follow from the pages and decisions of both books
        from quizgen.scanning.review.scans import Scans

        Scans(home).enter()

    # The book is held while its views are written, so those of a second process come after them.
    first = book
    while True:
        with open_book() as book:
            book.reuse_run(first)
            if (saved := by_hand_in(book.marks_folder)) != by_hand:
                by_hand, own = saved, book.add_by_hand()
                continue
            marks = book.marks()
            if not (marks.papers or marks.excused or (book.marks_folder / STAMP).exists()):
                raise QuizgenError(
                    "There are no answers to mark yet.",
                    code="no-answers",
                    hint=f'Name a file of responses, as in "quizgen mark {home} responses.csv", '
                    "or scan the papers first.",
                )
            marks = replace(marks, notices=(*own.notices, *others, *marks.notices))
            work = partial(run_all, jobs=jobs, executor=executor, progress=progress)
            try:
                files = write_marks(book, marks, by_hand, own.strays, pdf, work)
            except QuizgenError as error:
                raise error.adding("What you entered is safe in the mark book.") from None
        said = tuple(dict.fromkeys([*warnings, *book.warnings]))
        return Marked(
            book.marks_folder, marks, files, said, (*notes, *import_notes(book.run, marks))
        )


def _files(given: Files) -> list[File]:
    return [each if isinstance(each, File) else File.at(each) for each in as_list(given)]


def _add_points(book: MarkBook, file: File) -> list[Notice]:
    returned = book.add_points(file)
    if returned.is_foreign:
        raise QuizgenError(
            f"No row of {file.called} fits a student, part and answer of this run, so nothing was "
            "entered. Check that it is the right file, and that the responses have been marked."
        )
    if not returned.entries and not returned.is_filled:
        return [Notice("by-hand", f"{file.called} has no points in it. Was it saved?")]
    return returned.notices


def _unread_warnings(book: MarkBook, answers: list[File], points: list[File]) -> Iterator[str]:
    """Warn of files in which the teacher may have entered something that the book lacks."""
    sheet, folder = book.home / RESPONSES, book.marks_folder
    with suppress(QuizgenError):  # it is not there, or is not filled in
        if not answers and not book.has_answers_of(File.at(sheet)):
            hint = f'To use them, run "quizgen mark {book.home} {sheet}".'
            yield Message(f"{sheet} has answers that were not read.", hint=hint)
    read = {source.digest for source in book.changes().values()}
    given = {path.resolve() for path in (folder / BY_HAND, *(Path(f.called) for f in points))}
    for path in sorted(folder.glob("by-hand?*")):
        with suppress(QuizgenError):
            if path.resolve() not in given and File.at(path).digest not in read:
                hint = f"If it holds new points, add --points {path}."
                yield Message(f"{path} was not read.", hint=hint)
