"""Signs that answers belong to another paper: of another run, or another version."""

from collections.abc import Iterator, Sequence

import numpy as np

from quizgen.answers.kinds import kind_of
from quizgen.answers.kinds.number import is_trivial
from quizgen.answers.reading import Reading
from quizgen.errors import some_of
from quizgen.formula.arithmetic import Floats
from quizgen.grading.marks import MarkedPaper, called, tidy
from quizgen.grading.notices import Notice
from quizgen.grading.parts import named_parts
from quizgen.problem.answers import numbers_in
from quizgen.problem.model import Part
from quizgen.sheet.run import Run

FEWEST_ANSWERS = 4  # beyond those that guessing would get right
USUAL_SHARE = 0.25  # even a weak class is above it, since its known mistakes count as fitting
# Among many versions nearly any number is right for someone, so only a rare matrix tells anything.
FEW_VERSIONS = 26
TELLING_CELLS = 4
MOST_PAPERS = 3


def poor_fit(papers: Sequence[MarkedPaper]) -> list[Notice]:
    """Return a notice if hardly any automatic mark is right or a known mistake."""
    tried = fitting = 0
    by_chance = 0.0
    for paper in papers:
        for name, part in named_parts(paper.version).items():
            mark = paper.parts.get(name)
            if mark is None or mark.verdict in ("blank", "by-hand"):
                continue
            tried += 1
            # Any option is somebody's mistake, and another run's answers follow through too.
            fitting += mark.verdict == "right" or bool(mark.mistake and not part.options)
            by_chance += 1 / len(part.options) if part.options and not part.many else 0
    beyond = tried - by_chance
    if beyond < FEWEST_ANSWERS or fitting - by_chance >= USUAL_SHARE * beyond:
        return []
    text = (
        f"Almost nothing fits: only {fitting:,} of {tried:,} answers are right or a known mistake. "
        "Check that these are the responses to this run and not to another, and that each "
        "student sat the version that the roster gives them."
    )
    return [Notice("fit", text)]


def right_elsewhere(run: Run, papers: Sequence[MarkedPaper]) -> Iterator[Notice]:
    """Yield a notice for each student with wrong answers that are right on another version."""
    if run.mixed:
        return
    keys = _StackedKeys(run)
    for paper in papers:
        found: dict[int, list[str]] = {}
        for name, mark in paper.parts.items():
            unexplained = mark.verdict in ("wrong", "partial") and not (mark.mistake or mark.ruling)
            if unexplained and mark.reading:
                for index in keys.versions_with(name, mark.reading):
                    found.setdefault(index, []).append(name)
        others = {i: names for i, names in found.items() if run.versions[i] is not paper.version}
        if others:
            index, names = max(others.items(), key=lambda pair: len(pair[1]))
            other = run.versions[index]
            yield Notice(
                "version",
                f"{called(paper.student)}: what they gave for {some_of(names)} is right for "
                f"version {other.label} ({other.code}). That can be chance, or a mix-up of papers. "
                'If they sat that paper, put its code in a "code" column.'
                + _followed(paper, names),
            )


def _followed(paper: MarkedPaper, names: list[str]) -> str:
    """Return a sentence on the points that follow through from the answers in `names`."""
    marks = {name: m for name, m in paper.parts.items() if m.score and set(m.follows) & set(names)}
    lone = len(names) == 1 and paper.parts[names[0]].cells == [[False]]  # likely their own slip
    if lone or not marks:
        return ""
    points = tidy(sum(mark.score or 0 for mark in marks.values()))
    return (
        f" Of their points, {points} (in {some_of(list(marks))}) come from going on from those "
        "answers. Points that you give by hand override these."
    )


class _StackedKeys:
    """Every version's key to each part, stacked so that one comparison tries them all."""

    def __init__(self, run: Run) -> None:
        self._parts = [named_parts(version) for version in run.versions]
        self._stacks: dict[tuple[str, int], tuple[list[int], Floats, Floats]] = {}

    def versions_with(self, name: str, reading: Reading) -> list[int]:
        size = sum(map(len, reading.cells))
        few = len(self._parts) <= FEW_VERSIONS
        if size < (1 if few else TELLING_CELLS):
            return []
        value = reading.floats
        if is_trivial(value):
            return []
        indices, keys, margins = self._stack(name, size)
        near = np.isclose(keys, value.ravel(), rtol=0, atol=margins).all(axis=1)
        parts = {indices[i]: self._parts[indices[i]][name] for i in np.flatnonzero(near)}
        if not few and len(parts) > MOST_PAPERS:
            return []
        return [i for i, p in parts.items() if kind_of(p).matches(reading, p.printed, p)]

    def _stack(self, name: str, size: int) -> tuple[list[int], Floats, Floats]:
        if (name, size) not in self._stacks:
            parts = {i: p[name] for i, p in enumerate(self._parts) if _size(p[name]) == size}
            keys = np.array([numbers_in(part.printed).ravel() for part in parts.values()])
            margins = np.array([part.tolerance + 0.006 for part in parts.values()])  # 1/3 as 0.33
            self._stacks[name, size] = list(parts), keys.reshape(-1, size), margins.reshape(-1, 1)
        return self._stacks[name, size]


def _size(part: Part) -> int:
    return len(part.printed.split()) if part.step and not part.accept else 0
