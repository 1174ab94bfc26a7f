"""Putting what the printing tasks give into a run's folder as it comes, so that little is held."""

from contextlib import ExitStack
from pathlib import Path

from markupsafe import Markup

from quizgen.printing.file_names import MARKING_SHEET
from quizgen.printing.layout_file import carry_blanks, packed, write_layouts
from quizgen.printing.pdf.binder import Binder, Chapter
from quizgen.printing.tasks import TaskResult
from quizgen.render.html import html
from quizgen.render.page import marking
from quizgen.sheet.layout import LAYOUT_FILE, Copy, Layouts, read_layouts
from quizgen.sheet.run import Run


class Collator(ExitStack):
    """Fills the empty `folder`. The layouts of the run's folder `earlier` are carried over."""

    def __init__(self, run: Run, folder: Path, earlier: Path | None) -> None:
        super().__init__()
        self._run, self._folder = run, folder
        before = read_layouts(earlier) if earlier else Layouts()
        self.written = set(carry_blanks(before, earlier, folder) if earlier else ())
        self.warnings: list[str] = []
        self._layouts = {n: packed(x, before.layouts.get(n, ())) for n, x in before.blanks.items()}
        self._earlier_copies = before.papers
        self._copies: list[Copy] = []
        self._binders: dict[str, Binder] = {}
        self._padding: Chapter | None = None
        self._html: list[Markup] = []

    def write(self, name: str, data: bytes) -> None:
        if name not in self.written:  # or it is a picture that papers share, or a kept layout
            self._path(name).write_bytes(data)

    def take(self, printed: TaskResult) -> None:
        self.warnings += printed.warnings
        self._copies += printed.copies
        self._layouts |= printed.layouts
        self._padding = printed.padding or self._padding
        self._html += [printed.html] if printed.html else []
        for name, data in printed.files.items():
            self.write(name, data)
        for name, place, chapter in printed.chapters:
            self._bind(name, place, chapter)

    def finish(self) -> None:
        for binder in self._binders.values():
            binder.finish()
        if self._html:
            nothing = marking.Piece("", (), {}, abreast=True, opens=False)
            frame = marking.marking_sheet(self._run.sheet, nothing)
            self.write(f"{MARKING_SHEET}.html", html(frame, self._html).encode())
        if self._layouts:
            order: dict[str | None, int] = {s.id: n for n, s in enumerate(self._run.students)}
            self._copies.sort(key=lambda c: (order.get(c.student, len(order)), c.spare or 0))
            papers = [*self._copies, *self._earlier_copies]
            write_layouts(self._path(LAYOUT_FILE), papers, self._layouts)

    def _bind(self, name: str, place: int, chapter: Chapter) -> None:
        sheet, papers = self._run.sheet, not name.startswith(MARKING_SHEET)
        if name not in self._binders:
            file = self.enter_context(self._path(name).open("wb"))
            about = (sheet.title, sheet.language) if papers else (marking.title_of(sheet), "en")
            self._binders[name] = Binder(file, *about)
        self._binders[name].add(place, chapter, self._padding if papers else None)

    def _path(self, name: str) -> Path:
        self.written.add(name)
        (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self._folder / name
