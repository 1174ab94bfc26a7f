"""Sorting the scanned pages into students' papers. It is worked out afresh from the records."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from quizgen.answers.kinds import kind_of
from quizgen.scanning.printed import Printed
from quizgen.scanning.records import DOUBTS, ON_PAPER, Decision, Doubt, Entry, ScannedPage

State = Literal[
    "placed",  # it counts as a page of a student's paper
    "repeated",  # another scan counts in its place
    "unnamed",  # a page of a spare, of an unnamed handout, or of a paper whose name was changed
    "extra",  # a student's extra sheet
    "ignored",  # by the teacher
    "blank",
    "foreign",  # from another run
    "unknown",  # it has writing or print, but no code that leads anywhere
    "damaged",  # the file gave no picture of it
]


class SortedPage(NamedTuple):
    scan: ScannedPage
    state: State
    student: str | None = None
    part: str = ""  # that an extra sheet belongs to, if the teacher said


class PaperEntry(NamedTuple):
    """An entry of a student's paper, with any correction."""

    id: str
    student: str
    page: str  # the scanned page's id
    entry: Entry  # its text and doubt are those that now count
    corrected: bool  # or confirmed

    @property
    def reason(self) -> str:
        """Why it waits for a person; "" if it does not."""
        return DOUBTS[self.entry.doubt] if self.entry.doubt else ""


@dataclass
class Paper:
    student: str
    layout: str
    is_used: bool  # if nothing is written on it, the student counts as absent
    extras: list[SortedPage]
    pages: dict[int, ScannedPage] = field(default_factory=dict)
    missing: list[int] = field(default_factory=list)
    entries: list[PaperEntry] = field(default_factory=list)

    def extras_for(self, part: str) -> list[str]:
        """The ids of the extra sheets that may hold some of the answer to a part."""
        return [extra.scan.id for extra in self.extras if extra.part in ("", part)]


class Pile:
    """All the scanned `pages` of a run with their states, and the `papers` that they make."""

    def __init__(
        self, printed: Printed, pages: Mapping[str, ScannedPage], decisions: Sequence[Decision]
    ) -> None:
        self._printed = printed
        latest = {each.page: each for each in decisions if each.page and not each.entry}
        self.decided = {id: each for id, each in latest.items() if each.action != "undo"}
        self._decided_at = {(each.page, each.entry): n for n, each in enumerate(decisions)}
        self._corrections = {(each.page, each.entry): each.text for each in decisions if each.entry}
        # Who sat a paper, by its number as a spare or by the id that is printed on it.
        self.owners = {
            d.spare or d.printed_for: d.student for d in decisions if d.action == "spare"
        }
        self._renamed = {(p.student, p.layout) for p in pages.values() if p.name_changed}
        self.pages = {id: self._sort(page) for id, page in pages.items()}
        self.papers: dict[str, Paper] = {}  # by student, in the roster's order

        by_student = defaultdict(list)
        for each in self.pages.values():
            by_student[each.student].append(each)
        for id in dict.fromkeys([*(student.id for student in printed.run.students), *by_student]):
            if id is not None and any(each.state == "repeated" for each in by_student[id]):
                self.papers[id] = self._collate(id, by_student[id])

    def in_state(self, *states: str) -> list[SortedPage]:
        return [page for page in self.pages.values() if page.state in states]

    @property
    def incomplete(self) -> dict[str, list[int]]:
        """The numbers of the pages that each paper lacks, by student."""
        return {id: paper.missing for id, paper in self.papers.items() if paper.missing}

    @property
    def unused(self) -> list[str]:
        """The students on whose paper nothing is written."""
        return [id for id, paper in self.papers.items() if not paper.is_used]

    @cached_property
    def absent(self) -> dict[str, range]:
        """The numbers of the pages that were printed for each student of whom none is here."""
        latest = {copy.student: copy.layout for copy in reversed(self._printed.layouts.papers)}
        absent = [s.id for s in self._printed.run.students if s.id not in self.papers]
        return {id: range(1, self._printed.pages(latest[id]) + 1) for id in absent if id in latest}

    @property
    def missing(self) -> list[tuple[str, int]]:
        """The student and page number of each page that is not here, of absent students too."""
        return [(id, n) for id, numbers in (self.incomplete | self.absent).items() for n in numbers]

    @cached_property
    def neighbours(self) -> dict[str, set[str | None]]:
        """For each page, the students of the nearest papers before and after it in its file."""
        found: dict[str, set[str | None]] = {id: set() for id in self.pages}
        in_order = sorted(self.pages.values(), key=lambda page: (page.scan.number, page.scan.id))
        for pages in (in_order, in_order[::-1]):
            last: dict[str, str | None] = {}  # by the digest of the file
            for page in pages:
                if (file := page.scan.id.partition("-")[0]) in last:
                    found[page.scan.id].add(last[file])
                if page.state in ("placed", "repeated", "unnamed"):
                    last[file] = page.student
        return found

    @cached_property
    def with_strays(self) -> set[str | None]:
        """The students who may own a page that is not placed. One with no neighbour is anyone's."""
        strays = (id for id, page in self.pages.items() if page.state in ("unknown", "damaged"))
        return {student for id in strays for student in self.neighbours[id] or self.papers}

    def loose_paper(self, page: ScannedPage) -> int | str | None:
        """The key in `owners` of this page's paper, if the teacher must say who sat it."""
        is_renamed = (page.student, page.layout) in self._renamed
        return page.spare or (page.student if is_renamed else None)

    def _sort(self, page: ScannedPage) -> SortedPage:
        """Give a page its state. A student's page is "repeated" until `_collate` picks it."""
        said = self.decided.get(page.id)
        if said and said.action == "ignore":
            return SortedPage(page, "ignored")
        if said and said.action == "extra":
            return SortedPage(page, "extra", said.student, said.part)
        if page.kind != "paper":
            return SortedPage(page, page.kind)
        loose = self.loose_paper(page)
        student = said.student if said else self.owners.get(loose) if loose else page.student
        return SortedPage(page, "unnamed" if student is None else "repeated", student)

    def _collate(self, student: str, own: list[SortedPage]) -> Paper:
        """Make a paper. Of rival scans, the last one placed by hand counts, or else the fullest."""
        scans = [each.scan for each in own if each.state == "repeated"]

        def weight(pages: list[ScannedPage]) -> tuple[int, ...]:
            entries = [entry for page in pages for entry in page.entries]
            return (
                max(self._decided_at[p.id, ""] if p.id in self.decided else -1 for p in pages),
                sum(bool(entry.text) for entry in entries),
                -sum(bool(entry.doubt) for entry in entries),
            )

        def rank(layout: str) -> tuple[int, ...]:
            pages = [scan for scan in scans if scan.layout == layout]
            by_hand, written, _ = weight(pages)
            is_makeup = bool(written and self._printed.version(layout).makeup)
            return any(map(self._is_written_on, pages)), by_hand, is_makeup, written

        layout = max(dict.fromkeys(scan.layout for scan in scans), key=rank)
        extras = [each for each in own if each.state == "extra"]
        paper = Paper(student, layout, bool(extras or rank(layout)[0]), extras)
        for number in range(1, self._printed.pages(layout) + 1):
            rivals = [scan for scan in scans if (scan.layout, scan.page) == (layout, number)]
            if not rivals:
                paper.missing.append(number)
                continue
            rivals.sort(key=lambda scan: weight([scan]), reverse=True)
            paper.pages[number] = rivals[0]
            paper.entries += self._entries(paper, rivals)
            self.pages[rivals[0].id] = SortedPage(rivals[0], "placed", student)
        return paper

    def _is_written_on(self, page: ScannedPage) -> bool:
        texts = ((e, self._corrections.get((page.id, e.name))) for e in page.entries)
        return any((e.text or e.doubt) if text is None else text for e, text in texts)

    def _entries(self, paper: Paper, rivals: list[ScannedPage]) -> Iterator[PaperEntry]:
        """The first rival's entries. A correction holds for every scan with the same code."""
        page, parts = rivals[0], self._printed.parts(paper.layout)
        others = [] if page.id in self.decided else [e for s in rivals[1:] for e in s.entries]
        twins = [s.id for s in rivals if (s.student, s.spare) == (page.student, page.spare)]
        for entry in page.entries:
            keys = ((id, entry.name) for id in twins)
            key = next((key for key in keys if self._corrections.get(key) is not None), None)
            checked_at = self._decided_at[key] if key else -1
            unseen = self._unseen_writing(paper, page, entry.part, checked_at)
            same = (e.text for e in others if e.name == entry.name and e.text and not e.doubt)
            change: dict[str, object] = {}
            if key:
                change = {"text": self._corrections[key], "doubt": unseen}
            elif kind_of(parts[entry.part]).by_hand:
                change = {"text": ON_PAPER} if unseen or any(same) else {}
            elif differing := [each for each in same if each != entry.text]:
                guesses = dict.fromkeys([*entry.guesses[:1], *differing, *entry.guesses])
                change = {"doubt": "differs", "guesses": tuple(guesses)}
            elif unseen and not entry.doubt:
                change = {"doubt": unseen}
            now = entry.model_copy(update=change) if change else entry
            yield PaperEntry(f"{page.id}.{entry.name}", paper.student, page.id, now, bool(key))

    def _unseen_writing(
        self, paper: Paper, page: ScannedPage, part: str, checked_at: int
    ) -> Doubt | None:
        """Why a part may have an answer that its boxes do not show, and nobody has looked for."""
        is_empty = not any(entry.text for entry in page.entries if entry.part == part)
        for extra in paper.extras:
            is_new = self._decided_at[extra.scan.id, ""] > checked_at
            if is_new and (extra.part == part or (is_empty and not extra.part)):
                return "extra-sheet"
        may_be_lost = page.black_and_white and paper.is_used and is_empty
        return "pencil" if may_be_lost and checked_at < 0 else None
