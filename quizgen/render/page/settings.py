"""What every builder needs to know of the page that it builds for."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from quizgen.bank.pictures import Picture
from quizgen.language import Words, words
from quizgen.render.page.blocks import Blocks, Page
from quizgen.render.page.traces import TraceWriter
from quizgen.sheet.run import Sheet

_ENDLESS = 10_000  # ems


@dataclass(frozen=True)
class PageSettings:
    language: str = "en"
    large_print: bool = False
    compact: bool = False
    scan: bool = False
    pictures: Mapping[str, Picture] = field(default_factory=dict, compare=False)
    traces: TraceWriter | None = field(default=None, compare=False)  # for solutions
    repeating: bool = False  # what students have seen on their handout
    scrolls: bool = False  # it is on a screen, where nothing has to be cut to fit

    @property
    def words(self) -> Words:
        return words(self.language)

    @property
    def line(self) -> float:
        """The width of a part's text, in ems."""
        return _ENDLESS if self.scrolls else 24 if self.large_print else 41

    @property
    def height(self) -> float:
        """The ems that one thing may take on Letter, the shorter paper, below what it asks."""
        return _ENDLESS if self.scrolls else 26 if self.large_print else 48

    @property
    def small_figures(self) -> bool:
        """Whether figures shrink. A tall one that goes overleaf leaves much of a page empty."""
        return (self.compact or self.repeating) and not self.large_print

    def page(self, sheet: Sheet, title: str, blocks: Blocks, footer: str) -> Page:
        one, many = (self.words.ngettext("{n} point", "{n} points", n) for n in (1, 2))
        return Page(
            title,
            blocks,
            footer,
            page_number=self.words.gettext("page {page} of {pages}"),
            point_words=(one.format(n="").strip(), many.format(n="").strip()),
            language=self.language,
            paper=sheet.paper,
            large_print=self.large_print,
            compact=self.compact and not self.large_print,
            scan=self.scan,
        )
