"""A run's papers as they were printed, before anyone wrote on them."""

from collections import defaultdict
from functools import cached_property, lru_cache
from pathlib import Path

from quizgen.bank.question import Question
from quizgen.errors import QuizgenError
from quizgen.grading.paper import questions_of
from quizgen.grading.parts import named_parts
from quizgen.problem.model import Part
from quizgen.sheet.layout import LAYOUT_FILE, MM, Box, Copy, PageCode, Rect, code_rect, read_layouts
from quizgen.sheet.run import Version
from quizgen.sheet.store import RUN_FILE, read_run

_MARGIN = 16 * MM


class Printed:
    def __init__(self, folder: Path) -> None:
        self.folder, self.run, self.layouts = folder, read_run(folder), read_layouts(folder)
        if not self.layouts.papers:
            raise QuizgenError(
                f"The papers in {folder} were printed without the marks that scanning needs. "
                "Type their answers into responses.csv.",
                code="not-scannable",
                hint="For the next run, make PDFs with --scan.",
            )
        self._versions = {version.code: version for version in self.run.versions}
        if any(blank.code not in self._versions for blank in self.layouts.blanks.values()):
            raise QuizgenError(f"{folder / LAYOUT_FILE} belongs to another run.")

    @cached_property
    def questions(self) -> dict[str, Question]:
        return questions_of(self.run)

    def copy_with(self, code: PageCode) -> Copy | None:
        """None unless the code names exactly one paper, and a page that it has."""
        found = self._copies.get(code._replace(page=0), {}).values()
        fitting = [copy for copy in found if 0 < code.page <= self.pages(copy.layout)]
        return fitting[0] if len(fitting) == 1 else None

    def is_of_run(self, code: PageCode) -> bool:
        return code.run == next(iter(self._copies)).run

    def pages(self, layout: str) -> int:
        return self.layouts.blanks[layout].pages

    def version(self, layout: str) -> Version:
        return self._versions[self.layouts.blanks[layout].code]

    def parts(self, layout: str) -> dict[str, Part]:
        return named_parts(self.version(layout))

    def boxes(self, layout: str, page: int) -> dict[str, list[Box]]:
        """By part."""
        found = defaultdict(list)
        for box in self.layouts.layouts[layout]:
            if box.page == page:
                found[box.part].append(box)
        return dict(found)

    def working(self, layout: str, page: int, part: str) -> Rect:
        """The strip of a page that holds a part's question, its room to work, and its boxes."""
        blank = self.layouts.blanks[layout]
        around = {name: hull(boxes) for name, boxes in self.boxes(layout, page).items()}
        _, top, _, bottom = around[part]
        start = max(_MARGIN, blank.head + 3 * MM if page == 1 else 0)
        above = max((rect[3] + MM for rect in around.values() if rect[3] <= top), default=start)
        below = min((rect[1] for rect in around.values() if rect[1] >= bottom), default=None)
        foot = code_rect(blank.width, blank.height)[1] - MM
        end = foot if below is None else min(below, bottom + 8 * MM)
        return _MARGIN / 2, min(above, top), blank.width - _MARGIN / 2, max(end, bottom)

    @cached_property
    def _copies(self) -> dict[PageCode, dict[object, Copy]]:
        found: dict[PageCode, dict[object, Copy]] = defaultdict(dict)
        for copy in self.layouts.papers:
            found[PageCode.of(self.run, copy, 0)][copy.student, copy.spare, copy.layout] = copy
        return dict(found)


def hull(boxes: list[Box]) -> Rect:
    lefts, tops, rights, bottoms = zip(*(box.rect for box in boxes), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def printed_in(folder: Path) -> Printed:
    """A process reads the run once, and again when it has changed."""
    files = [folder / name for name in (RUN_FILE, LAYOUT_FILE) if (folder / name).exists()]
    return _printed(folder.resolve(), tuple(file.stat().st_mtime_ns for file in files))


@lru_cache(maxsize=1)
def _printed(folder: Path, _changed: tuple[int, ...]) -> Printed:
    return Printed(folder)
