"""Which of the book's answers count, and which paper each student sat."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from quizgen.answers.kinds import kind_of, read_answer
from quizgen.answers.reading import Reading
from quizgen.grading.entries import AnswerEntry, Entries, EntrySource, PointsEntry, that_count
from quizgen.grading.marks import LEFT_BLANK, called, combined_input, fingerprint
from quizgen.grading.notices import Notice
from quizgen.grading.parts import named_parts
from quizgen.problem.model import Part
from quizgen.sheet.run import Run, Student, Version
from quizgen.tables.autocorrect import is_error

RANK = {"blank": 0, "scan": 1, "file": 2, "added": 2, "scores": 2, "correction": 3}
FEWEST_PAPERS = 3  # for a column that is empty in all of them to be taken as not yet typed
MAX_QUOTED = 40  # characters of an answer
PERCENTAGE = re.compile(r"(-?[0-9]+\.?[0-9]*)%")


@dataclass
class Submission:
    """One student's paper, put together from every source."""

    student: Student
    version: Version
    makeups: frozenset[str]  # the codes of the run's make-up papers
    answers: dict[str, AnswerEntry] = field(default_factory=dict)  # by the part's name
    points: dict[str, AnswerEntry] = field(default_factory=dict)  # from columns such as "1a points"

    def text(self, part: str) -> str | None:
        """Return the answer to mark. It is a dash if someone saw that its place was empty."""
        if (answer := self.answers.get(part)) is None:
            return None
        seen = answer.source.kind in ("scan", "correction", "blank")
        return LEFT_BLANK[0] if seen and not _says_something(answer) else answer.text

    def check(self, part: str) -> str:
        writing = self.answers[part].writing if part in self.answers else ""
        return fingerprint(self.student.id, self.version.code, part, self.text(part) or "", writing)

    def may_have(self, code: str) -> bool:
        """Whether an entry that only assumed the paper `code` holds for this one."""
        return code == self.version.code or not self.makeups & {code, self.version.code}

    def fitting(self, entries: Iterable[PointsEntry]) -> list[PointsEntry]:
        """The entries that count, and are for this paper's answers."""
        return list(filter(self.fits, that_count(entries)))

    def fits(self, entry: PointsEntry) -> bool:
        """Whether a marker's entry is for the answer that counts."""
        if not entry.check:
            return self.may_have(entry.code)
        if entry.check == self.check(entry.part):
            return True
        same = self._same_answer(entry.part)
        id, code = self.student.id, self.version.code
        return same is not None and entry.check == fingerprint(id, code, entry.part, same)

    def _same_answer(self, part: str) -> str | None:
        """Another text under which a marker may have seen this very answer."""
        if (answer := self.answers.get(part)) is None:
            return None
        if answer.source.kind == "scan":  # an open answer may have been marked on paper
            return "" if kind_of(named_parts(self.version)[part]).by_hand else None
        # A spreadsheet may have shown #NAME? as empty, and 25% as 0.25.
        if percent := PERCENTAGE.fullmatch(answer.text or ""):
            return f"{float(percent[1]) / 100:.15g}"
        return "" if is_error(answer.text or "") else None


class Submissions:
    """The papers in a book, in the roster's order. Where sources disagree, `notices` says so."""

    def __init__(self, run: Run, entries: Entries) -> None:
        self.run = run
        self.notices: list[Notice] = []
        self.students = {student.id: student for student in run.students}  # and any others
        self.papers: dict[str, Submission] = {}
        self.points: dict[str, dict[str, list[PointsEntry]]] = {}  # by id and part; undone ones too
        self._by_code = {version.code: version for version in run.versions}
        self._by_label = {version.label: version for version in run.versions}
        self._makeups = frozenset(version.code for version in run.versions if version.makeup)

        for entry in entries.points:
            self.points.setdefault(entry.student, {}).setdefault(entry.part, []).append(entry)
        self.answers = self._by_student(entries)  # all that count, on any paper
        for id, own in self.answers.items():
            name = next((answer.name for answer in reversed(own) if answer.name), id)
            self.students.setdefault(id, Student(id=id, name=name))
        sittings = {each.student: each for each in entries.sittings if each.source.counts}
        self.excused = {id for id, sitting in sittings.items() if sitting.code is None}
        for id, student in self.students.items():
            dealt, sitting = self.dealt(student), sittings.get(id)
            stands = sitting and sitting.dealt == (dealt.code if dealt else "")
            chosen = self._by_code.get(sitting.code or "") if sitting and stands else None
            if id not in self.excused and (paper := self._paper(student, chosen)):
                self.papers[id] = paper
        for id in self.points:
            self.students.setdefault(id, Student(id=id, name=id))
        self._drop_empty_columns()

    def check(self, id: str, part: str) -> str:
        """Return what `MarkedPaper.check` would, without marking."""
        answer = self.papers[id].check(part) if id in self.papers else ""
        return f"{answer}-{len(self.points.get(id, {}).get(part, ()))}"

    def dealt(self, student: Student) -> Version | None:
        return self._by_label.get(student.version)

    def version_of(self, student: Student) -> Version | None:
        """The paper that they sat or, until there are answers, the one they were given."""
        paper = self.papers.get(student.id)
        return paper.version if paper else self.dealt(student)

    def _by_student(self, entries: Entries) -> dict[str, list[AnswerEntry]]:
        found: dict[str, list[AnswerEntry]] = {}
        strange = set()
        for answer in (answer for answer in entries.answers if answer.source.counts):
            own = found.setdefault(answer.student, [])
            if answer.text is None and answer.points is None:
                gone = (answer.part, answer.source.kind)
                own[:] = [each for each in own if (each.part, each.source.kind) != gone]
            elif answer.code in self._by_code:
                own.append(answer)
            else:
                strange.add(answer.code)
        if strange:
            self._add_notice(
                f"The mark book has answers for the paper {min(strange)}, which is not in this "
                "run. They were not marked. Check that run.json and the mark book belong together."
            )
        return found

    def _paper(self, student: Student, chosen: Version | None) -> Submission | None:
        """The student's paper, if they have answers or points, or the teacher has `chosen` it."""
        answers, dealt = self.answers.get(student.id, []), self.dealt(student)
        # A blank paper gives way to answers, and to a make-up.
        written = {a.code for a in answers if a.source.kind not in ("blank", "correction")}
        if chosen.code in written if chosen else written:
            answers = [answer for answer in answers if answer.source.kind != "blank"]
        elif dealt and dealt.makeup and not chosen:
            answers = [a for a in answers if a.source.kind != "blank" or a.code == dealt.code]
        if answers or chosen:
            return self._merged(student, chosen or self._version_sat(student, answers), answers)
        if dealt and student.id in self.points:
            paper = Submission(student, dealt, self._makeups)
            given = (
                combined_input(paper.fitting(each)) for each in self.points[student.id].values()
            )
            return paper if any(each.points is not None for each in given) else None
        return None

    def _drop_empty_columns(self) -> None:
        """Drop the empty answers to a part that nobody's file has filled in, so that it waits."""
        papers = self.papers.values()
        if len(papers) >= FEWEST_PAPERS and not self.run.mixed:
            for name, part in named_parts(self.run.versions[0]).items():
                if not kind_of(part).by_hand and not any(
                    paper.answers[name].text for paper in papers if name in paper.answers
                ):
                    for paper in (paper for paper in papers if paper.text(name) == ""):
                        del paper.answers[name]

    def _merged(self, student: Student, version: Version, answers: list[AnswerEntry]) -> Submission:
        paper = Submission(student, version, self._makeups)
        parts = named_parts(paper.version)
        by_part: dict[str, list[AnswerEntry]] = {}
        for answer in answers:
            carried = answer.assumed or answer.source.kind == "correction"
            carried = carried and paper.may_have(answer.code) and not self.run.mixed
            if answer.part in parts and (answer.code == paper.version.code or carried):
                by_part.setdefault(answer.part, []).append(answer)
        for name, rivals in by_part.items():
            if len(rivals) > 1:
                rivals.sort(key=_precedence)
            if texts := [answer for answer in rivals if answer.text is not None]:
                paper.answers[name] = texts[-1]
            points = [answer for answer in rivals if answer.points is not None]
            if points and texts and texts[-1].text and texts[-1].source.kind != "scan":
                # A score that stands in for a lost answer gives way once an answer is typed.
                points = [a for a in points if a is texts[-1] or a.source.kind != "scores"]
            if points:
                paper.points[name] = max(points, key=_age)
            if len(rivals) > 1:
                self.notices += _other_answers(paper, parts[name], texts)
                by_hand = paper.fitting(self.points.get(student.id, {}).get(name, ()))
                if combined_input(by_hand).points is None:
                    self.notices += _other_points(paper, points)
        return paper

    def _version_sat(self, student: Student, answers: list[AnswerEntry]) -> Version:
        """Return the paper that counts, where the answers may be for several."""
        dealt = self.dealt(student)
        codes = {answer.code for answer in answers}
        if dealt and dealt.makeup:
            if dealt.code in codes:
                return dealt
            self._add_notice(
                f"{called(student)} was moved to the make-up paper {dealt.code}, which has no "
                "answers yet. Until it has, their earlier paper counts."
            )
        if len(codes) == 1:
            return self._by_code[answers[0].code]
        stated = [a for a in answers if not a.assumed and a.source.kind != "correction"]
        best = max(stated or answers, key=lambda answer: (RANK[answer.source.kind], _age(answer)))
        if other := next((answer for answer in stated if answer.code != best.code), None):
            self._add_notice(
                f"{called(student)} sat the paper {best.code} according to {origin(best.source)}, "
                f"but {other.code} according to {origin(other.source)}. Only the answers for "
                f"{best.code} count."
            )
        return self._by_code[best.code]

    def _add_notice(self, text: str) -> None:
        self.notices.append(Notice("code", text))


def origin(source: EntrySource) -> str:
    """Return how a message names a source."""
    if source.kind == "correction":
        return f"the correction by {source.author}" if source.author else "a correction"
    if source.kind == "scan":
        return f"the scan {source.name}".rstrip()
    return source.name or source.author or "the teacher"


def _says_something(answer: AnswerEntry) -> bool:
    return bool(answer.text or answer.doubt)


def _age(answer: AnswerEntry) -> tuple[int, int]:
    return answer.since or answer.source.number, answer.source.number


def _precedence(answer: AnswerEntry) -> tuple[bool, int, tuple[int, int]]:
    kind = answer.source.kind
    return _says_something(answer) or kind == "correction", RANK[kind], _age(answer)


def _other_answers(paper: Submission, part: Part, texts: list[AnswerEntry]) -> Iterator[Notice]:
    """Yield a notice if sources disagree. To correct a scan or an unread answer is not to."""
    for other in reversed(texts[:-1]):
        best = texts[-1]
        known = best.source.kind == "correction" and _age(other) <= _age(best)
        known = known and not (other.source.is_responses_file and _is_read(other, part))
        picture = kind_of(part).by_hand and other.source.kind == "scan"
        if known or picture or other.doubt or other.source.kind == "blank" or not other.text:
            continue
        if _meaning(other.text, part) != _meaning(best.text or "", part):
            yield Notice(
                "disagreement",
                f'{called(paper.student)}, {best.part}: "{_quoted(best)}" from '
                f'{origin(best.source)} counts, but {origin(other.source)} has "{_quoted(other)}".',
            )
            return


def _other_points(paper: Submission, points: Iterable[AnswerEntry]) -> Iterator[Notice]:
    for other in points:
        if other.points != (best := paper.points[other.part]).points:
            yield Notice(
                "disagreement",
                f"{called(paper.student)}, {best.part}: the points from {origin(best.source)} "
                f"count ({best.points:g}), but {origin(other.source)} gives {other.points:g}. "
                "Give points of your own to settle it.",
            )
            return


def _is_read(answer: AnswerEntry, part: Part) -> bool:
    return kind_of(part).by_hand or isinstance(read_answer(answer.text or "", part), Reading)


def _meaning(text: str, part: Part) -> object:
    """Return a value that is equal for equal answers, such as 0.5 and 1/2."""
    kind = kind_of(part)
    reading = None if kind.by_hand else read_answer(text, part)
    if not isinstance(reading, Reading):
        return text.split()
    return [[number.value for number in row] for row in reading.cells] or kind.printed(reading)


def _quoted(answer: AnswerEntry) -> str:
    text = " ".join((answer.text or "").split())
    return text if len(text) <= MAX_QUOTED else text[: MAX_QUOTED - 1] + "…"
