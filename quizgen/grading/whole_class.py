"""Marking a whole class. The marks depend on nothing but the run and its book."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from quizgen.answers.kinds import kind_of
from quizgen.errors import some_of
from quizgen.grading.entries import Book, Points, Ruling
from quizgen.grading.marks import ClassMarks, Given, Mark, MarkedPaper, Notice, Unused, called, tidy
from quizgen.grading.merged_points import given_by, overruled_unseen
from quizgen.grading.other_versions import right_elsewhere
from quizgen.grading.paper import A_DATE, mark_paper, questions_of
from quizgen.grading.remedial_results import cures
from quizgen.grading.rulings import Ruled, described, in_force, places, ruled, standing
from quizgen.grading.submissions import Submission, Submissions, origin
from quizgen.grading.wrong_papers import poor_fit
from quizgen.markbook.responses import named_parts
from quizgen.sheet.run import Run


def mark_class(run: Run, book: Book) -> ClassMarks:
    found = Submissions(run, book)
    marker = Marker(run, book)
    papers = [marker.mark(paper, found.points.get(id, {})) for id, paper in found.papers.items()]
    missing = tuple(student for student in run.students if student.id not in found.papers)
    unused = tuple(_unused(found))

    notices = [*_from_files(book), *_poor_fits(found, papers), *_unanswered(found, papers)]
    notices += [*found.notices, *marker.notices, *map(_about_unused, unused), *_dates(papers)]
    if missing:
        names = some_of([called(student) for student in missing])
        notices.append(Notice("missing", f"Missing, and so given no score: {names}."))
    notices += right_elsewhere(run, papers)
    rulings = tuple(f"{described(run, r)} {r.why}".strip() for r in in_force(marker.rulings))
    cured = tuple(cure.as_data() for cure in cures(papers))
    return ClassMarks(tuple(papers), missing, tuple(notices), unused, rulings, cured)


class Marker:
    """Marks papers: by the key first, then by the markers' points, then by the rulings."""

    def __init__(self, run: Run, book: Book) -> None:
        self.run = run
        self.rulings = standing(book.rulings)
        self.notices: list[Notice] = []
        self._questions = questions_of(run)
        self._ruled: dict[str, Ruled] = {}

    def mark(self, paper: Submission, points: Mapping[str, Sequence[Points]]) -> MarkedPaper:
        version = paper.version
        if version.code not in self._ruled:
            self._ruled[version.code] = ruled(self.run, version, self.rulings)
        rules = self._ruled[version.code]
        typed = {name: paper.text(name) or "" for name in paper.answers}
        marks = self._by_key(paper, typed, rules)
        by_hand = [name for name in marks if name in points or name in paper.points]
        gained = self._gained(paper, typed, marks, rules) if by_hand and rules.accepted else {}
        for name in by_hand:
            entries = points.get(name, ())
            marks[name] = self._by_hand(paper, name, marks[name], entries, gained.get(name, 0))
        for name, ruling in rules.outright.items():
            marks[name] = _outright(marks[name], ruling)
        return MarkedPaper(paper.student, bool(paper.student.version), version, marks, typed)

    def _by_key(self, paper: Submission, typed: dict[str, str], rules: Ruled) -> dict[str, Mark]:
        return mark_paper(
            paper.version,
            self._questions,
            typed,
            unreadable={name: each.doubt for name, each in paper.answers.items() if each.doubt},
            accepted=rules.accepted,
        )

    def _gained(
        self, paper: Submission, typed: dict[str, str], marks: dict[str, Mark], rules: Ruled
    ) -> dict[str, int]:
        """The parts that earn more by a ruling than by the key, and when that was made."""
        plain = self._by_key(paper, typed, Ruled())
        return {
            place.name: rules.accepted_at[place.number]
            for place in places(paper.version)
            if (marks[place.name].score or 0) > (plain[place.name].score or 0)
        }

    def _by_hand(
        self, paper: Submission, name: str, mark: Mark, entries: Sequence[Points], gained_at: int
    ) -> Mark:
        fitting = list(filter(paper.fits, entries))
        given = given_by(fitting, len(entries))
        who = f"{called(paper.student)}, {name}"
        points, when = given.points, 0
        column = paper.points.get(name)
        if points is not None:
            last = next(entry for entry in reversed(fitting) if entry.points is not None)
            when = last.source.number
            if pair := overruled_unseen(fitting):
                self._disagree(who, _giver(last), points, _giver(pair[1]), pair[1].points)
            elif column and column.points != points:
                self._disagree(who, _giver(last), points, origin(column.source), column.points)
        elif column:
            points, when = column.points, column.since or column.source.number
            given = replace(given, marker=column.source.author)
        if gained_at and points is not None and points < (mark.score or 0):
            if when < gained_at:
                points = None
            else:
                self._disagree(who, given.marker, points, "the answer you accepted", mark.score)
        return _with(mark, given, points)

    def _disagree(self, who: str, one: str, points: float, other: str, lost: float | None) -> None:
        text = f"{who}: the points from {one} count ({points:g}), but {other} gives {lost:g}."
        self.notices.append(Notice("disagreement", text))


def _giver(entry: Points) -> str:
    return f"{entry.author} in {entry.source.name}" if entry.source.name else entry.author


def _with(mark: Mark, given: Given, points: float | None) -> Mark:
    changed = replace(mark, comment=given.comment, given=given)
    if points is not None:
        changed = replace(
            changed, verdict="by-hand", score=tidy(points, 6), cells=None, follows=(), reason=""
        )
    if given.bonus and changed.score is not None:
        changed = replace(changed, score=tidy(changed.score + given.bonus, 6))
    return replace(changed, automatic=mark) if points is not None or given.bonus else changed


def _outright(mark: Mark, ruling: Ruling) -> Mark:
    out_of = 0 if ruling.action == "drop" else mark.out_of
    return replace(
        mark,
        score=tidy(out_of + (mark.given.bonus if mark.given else 0), 6),
        out_of=out_of,
        reason="",
        ruling="drop" if ruling.action == "drop" else "full",
        automatic=mark.automatic or mark,
    )


def _from_files(book: Book) -> Iterator[Notice]:
    """What was amiss in each responses file. Of added files with one name, the last speaks."""
    added = {source.name: source for source in book.added_files}
    files = [*book.last_files, *added.values()]
    for source in files:
        for notice in source.notices:
            named = f"{source.name}: {notice.text}"
            yield replace(notice, text=named) if len(files) > 1 else notice


def _poor_fits(found: Submissions, papers: Sequence[MarkedPaper]) -> Iterator[Notice]:
    """Each file is judged by itself, so that a wrong one shows among right ones."""
    by_file: dict[str, list[MarkedPaper]] = {}
    for paper, sat in zip(papers, found.papers.values(), strict=True):
        marks: dict[str, dict[str, Mark]] = {}
        for name, answer in sat.answers.items():
            if answer.source.is_responses_file and not answer.source.is_scores_only:
                mark = paper.parts[name]
                marks.setdefault(answer.source.name, {})[name] = mark.automatic or mark
        for file, parts in marks.items():
            by_file.setdefault(file, []).append(replace(paper, parts=parts))
    for file, some in by_file.items():
        yield from (replace(each, text=f"{file}: {each.text}") for each in poor_fit(some))


def _unanswered(found: Submissions, papers: Sequence[MarkedPaper]) -> Iterator[Notice]:
    """Parts for which no file has brought anything yet."""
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
    if absent:
        text = f"There is no column for {some_of(absent, 30)}. Add it, or give the points by hand."
        yield Notice("column", text)
    if empty:
        yield Notice(
            "column",
            f"Nobody has an answer to {some_of(empty, 30)}, which counts as blank and earns 0. "
            "If the answers are on paper, enter them, or give the points by hand.",
        )


def _unused(found: Submissions) -> Iterator[Unused]:
    """Entries for answers that no longer count, until the one that counts has points."""
    for id, parts in found.points.items():
        paper = found.papers.get(id)
        for name, entries in parts.items():
            fitting = list(filter(paper.fits, entries)) if paper else []
            if len(fitting) == len(entries) or given_by(fitting).points is not None:
                continue
            others = {e.check: e.answer for e in entries if e.check and e not in fitting}
            for check, answer in others.items():
                given = given_by((e for e in entries if e.check == check), len(entries))
                if given.points is not None or given.bonus or given.comment or given.notes:
                    yield Unused(found.students[id], name, answer, check, given)


def _about_unused(unused: Unused) -> Notice:
    return Notice(
        "by-hand",
        f"Your entry for {called(unused.student)}, part {unused.part}, is kept but not used: the "
        "answer or the paper has changed. To use it anyway, empty its check cell in by-hand.csv.",
    )


def _dates(papers: Sequence[MarkedPaper]) -> Iterator[Notice]:
    for paper in papers:
        if names := [name for name, mark in paper.parts.items() if mark.reason == A_DATE]:
            yield Notice(
                "date",
                f"{called(paper.student)}: a spreadsheet has turned the answer to "
                f"{some_of(names)} into a date, as it does with 1/2. Format the column as text "
                "and enter the answer again, or give the points by hand.",
            )
