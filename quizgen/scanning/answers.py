"""Putting a paper's entries together as answers, and keeping the mark book in step with them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from quizgen.answers.kinds import read_answer
from quizgen.answers.reading import Unreadable
from quizgen.grading.entries import FROM_SCANS, Answer, Source, SourceKind
from quizgen.markbook.book import MarkBook
from quizgen.problem.model import Part, cells
from quizgen.scanning.collation import Paper, Pile, Reviewed
from quizgen.scanning.printed import Printed
from quizgen.scanning.records import Entry

GAP = "?"  # an entry of a matrix that is empty, or cannot be read
REVIEW = "review"
INCOMPLETE = "incomplete"


def typed(part: Part, entries: Sequence[Entry]) -> str:
    """The answer as it would be typed."""
    if entries[0].row is None or not any(entry.text for entry in entries):
        return " ".join(dict.fromkeys(entry.text for entry in entries if entry.text))
    grid = [[GAP] * len(row) for row in cells(part.printed)]
    for entry in entries:
        grid[entry.row or 0][entry.column or 0] = entry.text or GAP
    return "; ".join(map(" ".join, grid))


def is_readable(text: str, part: Part, row: int, column: int) -> bool:
    """Whether marking could read an answer with this in one of its boxes."""
    if part.options:
        return any(option.letter == text for option in part.options)
    grid = cells(part.printed)
    grid[row][column] = text
    return not isinstance(read_answer("; ".join(map(" ".join, grid)), part), Unreadable)


def by_part(paper: Paper) -> dict[str, list[Reviewed]]:
    found = defaultdict(list)
    for each in paper.entries:
        found[each.entry.part].append(each)
    return dict(found)


def enter_answers(book: MarkBook, printed: Printed, pile: Pile, marker: str = "") -> None:
    """Add what has changed since the last time, and withdraw what it replaces."""
    ours: dict[tuple[str, str], Answer] = {}
    theirs: dict[tuple[str, str], Answer] = {}  # corrections that were typed elsewhere
    for answer in book.entries.answers:
        if answer.source.digest == FROM_SCANS or answer.source.kind == "correction":
            side = ours if answer.source.digest == FROM_SCANS else theirs
            side[answer.student, answer.part] = answer

    changes: dict[Source, list[Answer]] = defaultdict(list)
    withdrawn: dict[SourceKind, list[Answer]] = defaultdict(list)
    wanted = {(a.student, a.part): a for p in pile.papers.values() for a in _answers(printed, p)}
    for place in wanted | ours:
        old, new = ours.get(place), wanted.get(place)
        old = old if old and old.text is not None else None
        if _gist(old) == _gist(new):
            continue
        if old:
            withdrawn[old.source.kind].append(old._replace(text=None, doubt=""))
            other = theirs.get(place)
            if other and other.text is not None and old.source.kind == "correction":
                changes[other.source].append(other)  # withdrawing takes theirs away too
    for place, new in wanted.items():
        if _gist(ours.get(place)) != _gist(new):
            changes[new.source._replace(marker=marker)].append(new)
    for kind, answers in withdrawn.items():
        book.add(Source(kind, marker=marker, digest=FROM_SCANS), answers)
    for source, answers in changes.items():
        book.add(source, answers)


def _answers(printed: Printed, paper: Paper) -> Iterator[Answer]:
    code, parts = printed.version(paper.layout).code, printed.parts(paper.layout)
    cut_off = {name for page in paper.missing for name in printed.boxes(paper.layout, page)}
    files = {page.id: page.file for page in paper.pages.values()}
    for name, own in by_part(paper).items():
        doubt = INCOMPLETE if name in cut_off else REVIEW * any(each.reason for each in own)
        if not doubt and any(each.corrected for each in own):
            source = Source("correction", digest=FROM_SCANS)
        else:
            source = Source("scan", files[own[0].page], digest=FROM_SCANS)
        text = typed(parts[name], [each.entry for each in own])
        yield Answer(paper.student, code, name, text, doubt, source=source)


def _gist(answer: Answer | None) -> object:
    return answer and (answer.code, answer.text, answer.doubt, answer.source.kind)
