"""Putting a paper's entries together as answers, and keeping the mark book in step with them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from quizgen.answers.kinds import read_answer
from quizgen.answers.reading import Unreadable
from quizgen.formula.sampler import key_of
from quizgen.grading.entries import FROM_SCANS, AnswerEntry, EntrySource, SourceKind
from quizgen.markbook.book import MarkBook
from quizgen.problem.model import Part, cells
from quizgen.scanning.collation import Paper, PaperEntry, Pile
from quizgen.scanning.printed import Printed
from quizgen.scanning.records import Entry

GAP = "?"  # an entry of a matrix that is empty, or cannot be read
REVIEW = "review"  # doubts, which grading/notices.py words
INCOMPLETE = "incomplete"

Answers = dict[tuple[str, str], AnswerEntry]  # by student and part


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


def by_part(paper: Paper) -> dict[str, list[PaperEntry]]:
    """A paper's entries, by the name of their part."""
    found = defaultdict(list)
    for each in paper.entries:
        found[each.entry.part].append(each)
    return dict(found)


def enter_answers(book: MarkBook, printed: Printed, pile: Pile, before: Pile | None) -> None:
    """Add the answers that have changed, and withdraw those that they replace.

    `before` is the pile as it was, if pages may have come or moved since.
    """
    ours: Answers = {}
    theirs: Answers = {}  # corrections that were typed elsewhere
    for answer in book.entries.answers:
        if answer.source.digest == FROM_SCANS or answer.source.kind == "correction":
            side = ours if answer.source.digest == FROM_SCANS else theirs
            side[answer.student, answer.part] = answer
    ours = {place: answer for place, answer in ours.items() if answer.text is not None}

    wanted = _answers(printed, pile)
    # An answer that was stored without its `writing` keeps its points until its pages change.
    if older := [place for place, old in ours.items() if not old.writing and place in wanted]:
        earlier = _answers(printed, before) if before else wanted
        for place in older:
            if place in earlier and earlier[place].writing == wanted[place].writing:
                wanted[place] = wanted[place]._replace(writing="")

    changes: dict[EntrySource, list[AnswerEntry]] = defaultdict(list)
    withdrawn: dict[SourceKind, list[AnswerEntry]] = defaultdict(list)
    for place, old in ours.items():
        if _content(old) != _content(wanted.get(place)):
            withdrawn[old.source.kind].append(AnswerEntry(old.student, old.code, old.part, None))
            other = theirs.get(place)
            if other and other.text is not None and old.source.kind == "correction":
                changes[other.source].append(other)  # withdrawing takes theirs away too
    for place, new in wanted.items():
        if _content(ours.get(place)) != _content(new):
            changes[new.source._replace(marker=book.marker)].append(new)
    for kind, answers in withdrawn.items():
        book.add(EntrySource(kind, marker=book.marker, digest=FROM_SCANS), answers)
    for source, answers in changes.items():
        book.add(source, answers)


def _answers(printed: Printed, pile: Pile) -> Answers:
    used = (paper for paper in pile.papers.values() if paper.is_used)
    return {
        (answer.student, answer.part): answer._replace(unplaced=paper.student in pile.with_strays)
        for paper in used
        for answer in _paper_answers(printed, paper)
    }


def _paper_answers(printed: Printed, paper: Paper) -> Iterator[AnswerEntry]:
    code, parts = printed.version(paper.layout).code, printed.parts(paper.layout)
    cut_off = {name for page in paper.missing for name in printed.boxes(paper.layout, page)}
    files = {page.id: page.file for page in paper.pages.values()}
    for name, own in by_part(paper).items():
        doubt = INCOMPLETE if name in cut_off else REVIEW if any(e.reason for e in own) else ""
        if not doubt and any(each.corrected for each in own):
            source = EntrySource("correction", digest=FROM_SCANS)
        else:
            source = EntrySource("scan", files[own[0].page], digest=FROM_SCANS)
        text = typed(parts[name], [each.entry for each in own])
        writing = key_of(*sorted({*(each.page for each in own), *paper.extras_for(name)}))[:12]
        yield AnswerEntry(paper.student, code, name, text, doubt, writing=writing, source=source)


def _content(answer: AnswerEntry | None) -> object:
    return answer and answer._replace(source=EntrySource(answer.source.kind))
