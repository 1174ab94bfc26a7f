"""Sorting the scanned pages into students' papers. It is worked out afresh from the records."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from quizgen.answers.kinds import kind_of
from quizgen.scanning.printed import Printed
from quizgen.scanning.records import DOUBTS, ON_PAPER, Decision, Entry, ScannedPage

State = Literal[
    "placed",  # it counts as a page of a student's paper
    "repeated",  # another scan counts in its place
    "unnamed",  # a page of a spare or an unnamed handout, of which we do not know the student
    "extra",  # a student's extra sheet
    "ignored",  # by the teacher
    "blank",
    "foreign",  # from another run
    "unknown",  # it has writing or print, but no code that leads anywhere
    "damaged",  # the file gave no picture of it
]


class Sorted(NamedTuple):
    scan: ScannedPage
    state: State
    student: str | None = None
    part: str = ""  # that an extra sheet belongs to, if the teacher said


class Reviewed(NamedTuple):
    """An entry of a paper, after any person's look at it."""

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
    pages: dict[int, ScannedPage] = field(default_factory=dict)
    missing: list[int] = field(default_factory=list)
    entries: list[Reviewed] = field(default_factory=list)
    extras: list[Sorted] = field(default_factory=list)


class Pile:
    def __init__(
        self, printed: Printed, pages: Mapping[str, ScannedPage], decisions: Sequence[Decision]
    ) -> None:
        self._printed = printed
        self._said = {each.page: each for each in decisions if each.page and not each.entry}
        self._age = {each.page: n for n, each in enumerate(decisions) if not each.entry}
        self._corrections = {(each.page, each.entry): each.text for each in decisions if each.entry}
        self.spares = {each.spare: each.student for each in decisions if each.action == "spare"}
        self.pages = {id: self._sorted(page) for id, page in pages.items()}
        self.papers: dict[str, Paper] = {}  # by student, in the roster's order

        by_student = defaultdict(list)
        for each in self.pages.values():
            by_student[each.student].append(each)
        for id in dict.fromkeys([*(student.id for student in printed.run.students), *by_student]):
            if id is not None and any(each.state == "repeated" for each in by_student[id]):
                self.papers[id] = self._paper(id, by_student[id])

    @property
    def missing(self) -> list[tuple[str, int]]:
        """The student and page number of each page that is not here, of absent students too."""
        latest = {copy.student: copy.layout for copy in reversed(self._printed.layouts.papers)}
        absent = [s.id for s in self._printed.run.students if s.id not in self.papers]
        return [(id, page) for id, paper in self.papers.items() for page in paper.missing] + [
            (id, page + 1)
            for id in absent
            if id in latest
            for page in range(self._printed.pages(latest[id]))
        ]

    def _sorted(self, page: ScannedPage) -> Sorted:
        """A student's page is "repeated" until `_paper` picks it."""
        said = self._said.get(page.id)
        if said and said.action == "ignore":
            return Sorted(page, "ignored")
        if said and said.action == "extra":
            return Sorted(page, "extra", said.student, said.part)
        if page.kind != "paper":
            return Sorted(page, page.kind)
        student = said.student if said else page.student or self.spares.get(page.spare)
        return Sorted(page, "unnamed" if student is None else "repeated", student)

    def _paper(self, student: str, own: list[Sorted]) -> Paper:
        """Of rival scans, the one that was last placed by hand counts, or else the fullest."""
        scans = [each.scan for each in own if each.state == "repeated"]

        def weight(pages: list[ScannedPage]) -> tuple[int, ...]:
            entries = [entry for page in pages for entry in page.entries]
            return (
                max(self._age.get(page.id, -1) for page in pages),
                sum(bool(entry.text) for entry in entries),
                -sum(bool(entry.doubt) for entry in entries),
            )

        def standing(layout: str) -> tuple[int, ...]:
            pages = [scan for scan in scans if scan.layout == layout]
            by_hand, written, _ = weight(pages)
            return by_hand, bool(written and self._printed.version(layout).makeup), written

        paper = Paper(student, max((scan.layout for scan in scans), key=standing))
        paper.extras = [each for each in own if each.state == "extra"]
        for number in range(1, self._printed.pages(paper.layout) + 1):
            rivals = [scan for scan in scans if (scan.layout, scan.page) == (paper.layout, number)]
            if not rivals:
                paper.missing.append(number)
                continue
            rivals.sort(key=lambda scan: weight([scan]), reverse=True)
            paper.pages[number] = rivals[0]
            paper.entries += self._reviewed(paper, rivals)
            self.pages[rivals[0].id] = Sorted(rivals[0], "placed", student)
        return paper

    def _reviewed(self, paper: Paper, rivals: list[ScannedPage]) -> Iterator[Reviewed]:
        """A correction holds for every scan of its page, so a better scan never undoes it."""
        page, parts = rivals[0], self._printed.parts(paper.layout)
        others = [] if page.id in self._said else [e for scan in rivals[1:] for e in scan.entries]
        written = {entry.part for entry in page.entries if entry.text}
        for entry in page.entries:
            said = (self._corrections.get((scan.id, entry.name)) for scan in rivals)
            text = next((text for text in said if text is not None), None)
            change: dict[str, object] = {}
            same = (e.text for e in others if e.name == entry.name and e.text and not e.doubt)
            elsewhere = entry.part not in written and any(
                extra.part in ("", entry.part) for extra in paper.extras
            )
            if text is not None:
                change = {"text": text, "doubt": None}
            elif kind_of(parts[entry.part]).by_hand:
                change = {"text": ON_PAPER} if elsewhere or any(same) else {}
            elif differing := [each for each in same if each != entry.text]:
                guesses = dict.fromkeys([*entry.guesses[:1], *differing, *entry.guesses])
                change = {"doubt": "differs", "guesses": tuple(guesses)}
            elif elsewhere:
                change = {"doubt": "extra-sheet"}
            now = entry.model_copy(update=change) if change else entry
            yield Reviewed(f"{page.id}.{entry.name}", paper.student, page.id, now, text is not None)
