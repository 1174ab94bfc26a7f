"""Marking a whole class. The marks depend on nothing but the run and its book."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from quizgen.answers.kinds import kind_of
from quizgen.errors import Message, some_of
from quizgen.grading.entries import AnswerEntry, Entries, PointsEntry, Ruling, that_count
from quizgen.grading.marks import (
    ClassMarks,
    Mark,
    MarkedPaper,
    MarkerInput,
    UnusedPoints,
    called,
    combined_input,
    tidy,
)
from quizgen.grading.notices import Notice
from quizgen.grading.paper import mark_paper, questions_of
from quizgen.grading.parts import named_parts, parts_of_paper
from quizgen.grading.remedies import remedial_results
from quizgen.grading.rulings import (
    AppliedRulings,
    describe_ruling,
    rulings_in_force,
    standing_rulings,
)
from quizgen.grading.submissions import Submission, Submissions, origin
from quizgen.grading.wrong_papers import poor_fit, right_elsewhere
from quizgen.sheet.run import Run
from quizgen.tables.autocorrect import is_error

NEW_PAGES = "Its pages have changed since it got points. Give the points again."
SAMPLE = 10  # if so many papers fit the run, the rest of their file need not be tried


def mark_class(run: Run, entries: Entries) -> ClassMarks:
    """Mark every paper, and collect what the teacher should look at."""
    found, marker = Submissions(run, entries), PaperMarker(run, entries.rulings)
    papers = [marker.mark(paper, found.points.get(id, {})) for id, paper in found.papers.items()]
    excused = tuple(student for id, student in found.students.items() if id in found.excused)
    missing = tuple(s for s in run.students if s.id not in found.papers and s not in excused)
    unused = tuple(_unused(found))

    notices = [*_from_files(entries, found), *_poor_fits(found, papers)]
    notices += [*_unanswered(entries, found, papers), *found.notices, *marker.notices]
    notices += [*map(_about_unused, unused), *_spreadsheet_damage(papers)]
    if names := some_of([called(paper.student) for paper in papers if paper.unplaced]):
        text = (
            f"A scanned page that may belong to {names} has not been placed, so their totals are "
            "not complete. Place it, or leave it out, on the teacher's page."
        )
        notices.append(Notice("unplaced", text))
    if names := some_of([called(each) for each in excused if found.answers.get(each.id)]):
        notices.append(Notice("excused", f"Excused, so their answers do not count: {names}."))
    if names := some_of([called(student) for student in missing]):
        notices.append(Notice("missing", f"Missing, and so given no score: {names}."))
    notices += right_elsewhere(run, papers)
    rulings = tuple(
        f"{describe_ruling(run, r)} {r.why}".strip() for r in rulings_in_force(marker.rulings)
    )
    cures = remedial_results(papers)
    return ClassMarks(tuple(papers), missing, tuple(notices), unused, rulings, cures, excused)


def poor_fit_of(
    run: Run, answers: Sequence[AnswerEntry], rulings: Sequence[Ruling]
) -> list[Notice]:
    """Return a notice if hardly any of one file's answers fit the run, before they are entered."""
    marker, ids = PaperMarker(run, rulings), list(dict.fromkeys(a.student for a in answers))

    def judge(students: set[str]) -> list[Notice]:
        own = tuple(a._replace(points=None) for a in answers if a.student in students and a.text)
        papers = Submissions(run, Entries(answers=own)).papers.values()
        return poor_fit([marker.mark(paper, {}) for paper in papers])

    return judge(set(ids[:SAMPLE])) and judge(set(ids))


class PaperMarker:
    """Marks papers: by the key first, then by the markers' points, then by the rulings."""

    def __init__(self, run: Run, rulings: Sequence[Ruling]) -> None:
        self.run = run
        self.rulings = standing_rulings(rulings)
        self.notices: list[Notice] = []
        self._questions = questions_of(run)
        self._ruled: dict[str, AppliedRulings] = {}
        self._remembered: dict[Hashable, dict[str, Mark]] = {}

    def mark(self, paper: Submission, points: Mapping[str, Sequence[PointsEntry]]) -> MarkedPaper:
        version = paper.version
        if version.code not in self._ruled:
            self._ruled[version.code] = AppliedRulings(self.run, version, self.rulings)
        rules = self._ruled[version.code]
        typed = {name: paper.text(name) or "" for name in paper.answers}
        doubts = {name: answer.doubt for name, answer in paper.answers.items() if answer.doubt}
        by_key = partial(mark_paper, version, self._questions, typed, doubts, self._remembered)
        marks = by_key(accepted=rules.accepted)
        by_hand = [name for name in marks if name in points or name in paper.points]
        gained = {}  # the parts that earn more by a ruling than by the key, and when that was made
        if by_hand and rules.accepted:
            plain = by_key()
            for name, number, *_ in parts_of_paper(version):
                if (marks[name].score or 0) > (plain[name].score or 0):
                    gained[name] = rules.accepted_at[number]
        for name in by_hand:
            entries = points.get(name, ())
            marks[name] = self._by_hand(paper, name, marks[name], entries, gained.get(name, 0))
        for name, ruling in rules.outright.items():
            marks[name] = _with_ruling(marks[name], ruling)
        writing = {name: each.writing for name, each in paper.answers.items() if each.writing}
        unplaced = any(answer.unplaced for answer in paper.answers.values())
        return MarkedPaper(paper.student, version, marks, typed, writing, unplaced)

    def _by_hand(
        self,
        paper: Submission,
        name: str,
        mark: Mark,
        entries: Sequence[PointsEntry],
        gained_at: int,
    ) -> Mark:
        """Return the mark with the points that count, and note any others that disagree."""
        fitting, column = paper.fitting(entries), paper.points.get(name)
        given = combined_input(fitting, len(entries))
        scored = [entry for entry in fitting if entry.points is not None]
        points, when, rival = given.points, 0, None
        typed_at = column.since or column.source.number if column else 0
        if points is not None:
            when = scored[-1].source.number
            if pair := _overruled_unseen(fitting):
                rival = _who_gave(pair[1]), pair[1].points
            elif column and column.points != points:
                rival = origin(column.source), column.points
        elif column:
            points, when = column.points, typed_at
            given = replace(given, marker=column.source.author)
        if gained_at and points is not None and points < (mark.score or 0):
            if when < gained_at:
                points = None
            else:
                rival = "the answer you accepted", mark.score
        agreed = len(scored) > 1 and scored[-1].points == scored[-2].points and when > typed_at
        if rival and points is not None and not agreed:
            by = origin(column.source) if column and given.points is None else _who_gave(scored[-1])
            text = Message(
                f"{called(paper.student)}, {name}: the points from {by} count ({points:g}), but "
                f"{rival[0]} gives {rival[1]:g}.",
                hint='To agree, put your name under "marker" in by-hand.csv.' if scored else "",
            )
            clash = (paper.student.id, name) if scored else None
            self.notices.append(Notice("disagreement", text, clash))
        if points is None and mark.score is not None and _has_new_pages(paper, name, entries):
            mark = replace(mark, verdict="by-hand", score=None, cells=None, reason=NEW_PAGES)
        return _with_input(mark, given, points)


def _overruled_unseen(entries: Sequence[PointsEntry]) -> tuple[PointsEntry, PointsEntry] | None:
    """The points that count, and other points which their marker did not know of."""
    scored = [entry for entry in entries if entry.points is not None or entry.withdrawn]
    for other in reversed(scored[:-1]):
        last = scored[-1]
        if other.withdrawn or last.withdrawn:
            break
        is_own = last.author and last.author == other.author
        if other.points != last.points and not (last.had_seen(other) or is_own):
            return last, other
    return None


def _has_new_pages(paper: Submission, name: str, entries: Sequence[PointsEntry]) -> bool:
    """Whether points were given for this reading, but on other scanned pages than now show it."""
    same = (e for e in that_count(entries) if e.answer == paper.text(name) and not paper.fits(e))
    is_scanned = name in paper.answers and bool(paper.answers[name].writing)
    return is_scanned and combined_input(same).points is not None


def _who_gave(entry: PointsEntry) -> str:
    return " in ".join(filter(None, (entry.author, entry.source.name))) or "the teacher"


def _with_input(mark: Mark, given: MarkerInput, points: float | None) -> Mark:
    changed = replace(mark, comment=given.comment, given=given)
    if points is not None:
        changed = replace(
            changed, verdict="by-hand", score=tidy(points, 6), cells=None, follows=(), reason=""
        )
    if given.bonus and changed.score is not None:
        changed = replace(changed, score=tidy(changed.score + given.bonus, 6))
    return replace(changed, automatic=mark) if points is not None or given.bonus else changed


def _with_ruling(mark: Mark, ruling: Ruling) -> Mark:
    out_of = 0 if ruling.action == "drop" else mark.out_of
    return replace(
        mark,
        score=tidy(out_of + (mark.given.bonus if mark.given else 0), 6),
        out_of=out_of,
        reason="",
        ruling="drop" if ruling.action == "drop" else "full",
        automatic=mark.automatic or mark,
    )


def _from_files(entries: Entries, found: Submissions) -> Iterator[Notice]:
    """What was amiss in each responses file, unless it is about a paper that no longer counts."""
    for source in entries.files:
        for notice in source.notices:
            paper = found.papers.get(str(notice.values.get("student", "")))
            if not paper or paper.version.code == notice.values["paper"]:
                yield notice.worded(source.name if len(entries.files) > 1 else "")


def _poor_fits(found: Submissions, papers: Sequence[MarkedPaper]) -> Iterator[Notice]:
    """Yield a notice for each responses file in which almost nothing fits."""
    by_file: dict[str, list[MarkedPaper]] = {}
    for paper, sat in zip(papers, found.papers.values(), strict=True):
        marks: dict[str, dict[str, Mark]] = {}
        for name, answer in sat.answers.items():
            if answer.source.kind in ("file", "added"):
                mark = paper.parts[name]
                marks.setdefault(answer.source.name, {})[name] = mark.automatic or mark
        for file, parts in marks.items():
            by_file.setdefault(file, []).append(replace(paper, parts=parts))
    for file, some in by_file.items():
        yield from (replace(each, text=f"{file}: {each.text}") for each in poor_fit(some))


def _unanswered(
    entries: Entries, found: Submissions, papers: Sequence[MarkedPaper]
) -> Iterator[Notice]:
    """Yield notices of the parts to which no file has brought an answer yet."""
    if not papers or found.run.mixed:
        return
    absent, empty = [], []
    for name, part in named_parts(papers[0].version).items():
        if any(paper.typed.get(name) or paper.parts[name].automatic for paper in papers):
            continue
        if not any(name in paper.typed for paper in papers):
            absent.append(name)
        elif not kind_of(part).by_hand:
            empty.append(name)
    if names := some_of(absent, 30):
        text = f"No file has answers to {names}. Enter them, or give the points by hand."
        scanned = f"The pages that hold {names} have not been scanned."
        yield Notice("column", scanned if entries.only_scanned else text)
    if empty:
        yield Notice(
            "column",
            f"Nobody has an answer to {some_of(empty, 30)}, which counts as blank and earns 0. "
            "If the answers are on paper, enter them, or give the points by hand.",
        )


def _unused(found: Submissions) -> Iterator[UnusedPoints]:
    """Yield what was given for replaced answers, until the answer that counts has points."""
    for id, parts in found.points.items():
        paper = found.papers.get(id)
        for name, history in () if id in found.excused else parts.items():
            entries = that_count(history)
            fitting = paper.fitting(entries) if paper else []
            if len(fitting) == len(entries) or combined_input(fitting).points is not None:
                continue
            others = {e.check: e.answer for e in entries if e.check and e not in fitting}
            for check, answer in others.items():
                given = combined_input((e for e in entries if e.check == check), len(history))
                if given.points is not None or given.bonus or given.comment or given.notes:
                    yield UnusedPoints(found.students[id], name, answer, check, given)


def _about_unused(unused: UnusedPoints) -> Notice:
    text = Message(
        f"Your entry for {called(unused.student)}, part {unused.part}, is kept but not used: the "
        "answer or the paper has changed. Give the points again.",
        hint="Or empty its check cell in by-hand.csv.",
    )
    return Notice("by-hand", text)


def _spreadsheet_damage(papers: Sequence[MarkedPaper]) -> Iterator[Notice]:
    for paper in papers:
        for name, mark in paper.parts.items():
            if mark.score is None and (mark.doubt in ("date", "shortened") or is_error(mark.typed)):
                yield Notice(
                    "date",
                    f"{called(paper.student)}: a spreadsheet has turned the answer to {name} into "
                    f'"{mark.typed}". Format the column as text and enter the answer again, or '
                    "give the points by hand.",
                )
