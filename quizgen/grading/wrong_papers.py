"""Whether a class's answers belong to the papers against which they were marked."""

from collections.abc import Sequence

from quizgen.grading.marks import MarkedPaper, Notice
from quizgen.markbook.responses import named_parts

FEWEST_ANSWERS = 4  # beyond those that guessing would get right
USUAL_SHARE = 0.25  # even a weak class is above it, since its known mistakes count as fitting


def poor_fit(papers: Sequence[MarkedPaper]) -> list[Notice]:
    """A warning if hardly any answer is right or a known mistake. Give it the automatic marks."""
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
