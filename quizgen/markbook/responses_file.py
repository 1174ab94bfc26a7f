"""From a responses file to the book's answers. It takes away no answer that it does not hold."""

from collections.abc import Sequence
from itertools import count
from pathlib import PurePath

from quizgen.errors import some_of
from quizgen.grading.entries import AnswerEntry, Entries, EntrySource
from quizgen.grading.notices import FileNotice
from quizgen.markbook.files import File
from quizgen.markbook.responses import Response, read_responses
from quizgen.markbook.student_matching import IdIndex
from quizgen.sheet.run import Run

SAME_ROW = 2 / 3  # of its characters
TELLING_LENGTH = 12  # fewer may agree by chance, as the letters of choices do


def read_answers(
    run: Run, file: File, source: EntrySource, entries: Entries, earlier: Sequence[EntrySource]
) -> tuple[EntrySource, list[AnswerEntry]]:
    """The file's answers, and `source` with its notices. It may correct the `earlier` files."""
    responses = read_responses(run, file.data, file.called)
    strangers = IdIndex((id, id) for id in {a.student for a in entries.answers if a.name})
    numbers = {each.number for each in earlier}
    before: dict[str, list[AnswerEntry]] = {}
    for answer in (answer for answer in entries.answers if answer.source.number in numbers):
        before.setdefault(answer.student, []).append(answer)
    prefix = _prefix(source, entries)

    answers = []
    for row in responses.rows:
        id, name = row.student.id, "" if row.student.version else row.student.name
        if row.anonymous:
            id = name = prefix + id
        elif name and len(same := strangers.find(id)) == 1:
            id = same[0]
        ages = {_content(a): a.since or a.source.number for a in before.get(id, ())}
        for answer in row.entries(id, _code(row, before.get(id, [])), name):
            since = ages.get(_content(answer)) if ages else 0
            answers.append(answer._replace(since=since) if since else answer)
    return source._replace(notices=responses.notices), answers


def as_correction(
    run: Run,
    source: EntrySource,
    answers: list[AnswerEntry],
    entries: Entries,
    earlier: Sequence[EntrySource],
) -> tuple[EntrySource, list[AnswerEntry]]:
    """Make a file replace those of the `earlier` ones that have its name, or that it covers.

    An answer that only a replaced file holds is carried over.
    """
    makeups = {version.code for version in run.versions if version.makeup}

    def cell(answer: AnswerEntry, kind: str) -> object:
        paper = answer.code if answer.code in makeups else ""
        return answer.student if kind == "scores" else (answer.student, paper, answer.part)

    targets, carried = list(source.targets), list[AnswerEntry]()
    for old in (old for old in earlier if old.number not in source.targets):
        held = {cell(answer, old.kind) for answer in answers if answer.is_filled}
        own = (a for a in entries.answers if a.source.number == old.number and a.is_filled)
        left = [answer for answer in own if cell(answer, old.kind) not in held]
        if old.name == source.name or not left:
            targets.append(old.number)
            carried += (answer._replace(since=answer.since or old.number) for answer in left)
    notices = source.notices
    if ids := list(dict.fromkeys(answer.student for answer in carried)):
        notices += (FileNotice("repeated/kept", {"name": source.name, "who": some_of(ids)}),)
    return source._replace(targets=tuple(targets), notices=notices), [*answers, *carried]


def is_entered(source: EntrySource, answers: Sequence[AnswerEntry], entries: Entries) -> bool:
    """Whether entering this file would only repeat one that counts."""
    for old in entries.files:
        alike = (old.name, old.notices) == (source.name, source.notices)
        if alike and set(source.targets) <= {old.number}:
            held = [_content(a) for a in entries.answers if a.source.number == old.number]
            if held == list(map(_content, answers)):
                return True
    return False


def _prefix(source: EntrySource, entries: Entries) -> str:
    """What stands before "row 5" in the id of a row that names nobody. Each file has its own."""
    taken: dict[str, EntrySource] = {}
    for answer in (answer for answer in entries.answers if answer.name == answer.student):
        prefix, row, _ = answer.student.rpartition("row ")
        taken |= {prefix: answer.source} if row else {}
    for prefix, old in taken.items():
        same = old.digest == source.digest or old.kind == source.kind == "file"
        is_replaced = old.number in source.targets or old.kind == "scores"
        if is_replaced or (same and old.name == source.name):
            return prefix
    stem = PurePath(source.name).stem
    names = ("" if n == 0 else f"{stem} " if n == 1 else f"{stem} {n} " for n in count())
    return next(name for name in names if name not in taken)


def _content(answer: AnswerEntry) -> object:
    return answer.student, answer.code, answer.part, answer.text, answer.points, answer.name


def _code(row: Response, earlier: list[AnswerEntry]) -> str:
    """The row's paper. One without a code that was read before a make-up stays with the old one."""
    if row.version.makeup and row.assumed:
        typed = {name: text for name, text in row.typed.items() if text}
        for code in {answer.code for answer in earlier} - {row.version.code}:
            then = [answer for answer in earlier if answer.code == code]
            if then[0].source.kind == "scores" or _is_same_row(typed, then):
                return code
    return row.version.code


def _is_same_row(typed: dict[str, str], earlier: list[AnswerEntry]) -> bool:
    """Whether these are the earlier answers, though the teacher may have corrected a cell."""
    then = {answer.part: answer.text for answer in earlier if answer.text}
    if then == typed:
        return bool(typed) or any(answer.points is not None for answer in earlier)
    same = sum(len(text) for name, text in typed.items() if then.get(name) == text)
    return same >= max(TELLING_LENGTH, SAME_ROW * sum(map(len, typed.values())))
