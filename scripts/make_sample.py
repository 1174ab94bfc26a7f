"""Make output/sample/ and the manual's pictures again: .venv/bin/python -m scripts.make_sample

The students' handwriting is simulated. The reading and the marks are quizgen's own.
"""

import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

import quizgen
from quizgen.scanning.files import pdf_page
from quizgen.scanning.printed import printed_in
from quizgen.scanning.review.scans import Scans
from scripts.simulated_pen import MM, Pen, compose
from tests.scanning.hand import HAND

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "output" / "sample"
IMAGES = ROOT / "docs" / "images"
ANN, MISTAKE = "00417", "no-scale"
OVER_THE_EDGE = ("00418", "1b", 1, 2)  # so that there is a doubtful box to show
SCALE = 300 / 72
# What each screen shows once it is ready.
SHOWN = {
    "web": "#preview iframe",
    "print": "#students-title",
    "review": "#pictures:not([aria-busy])",
    "return": "#grades",
}

Written = dict[tuple[str, int | None, int | None], str]  # by part, row and column


def fill_in(run: Path, scans: Path) -> dict[str | None, Written]:
    """Fill in each student's paper. Ann makes one mistake, and goes on correctly from there."""
    printed, chance = printed_in(run), random.Random(1)
    written: dict[str | None, Written] = {}
    scans.mkdir()
    for paper in printed.layouts.papers:
        numbers = range(1, printed.pages(paper.layout) + 1)
        pages = {number: pdf_page(run / paper.file, number, SCALE) for number in numbers}
        mistake = MISTAKE if paper.student == ANN else None
        answers = {
            name: next((w.printed for w in part.wrong if w.mistake == mistake), part.printed)
            for name, part in printed.parts(paper.layout).items()
        }
        own = written[paper.student] = {}
        for box in printed.layouts.layouts[paper.layout]:
            pen = Pen(pages[box.page], SCALE, chance, 0.35 * MM, digit=3.8 * MM)
            if box.option and box.option in answers[box.part]:
                pen.cross(box.rect)
            elif box.row is not None and box.column is not None:
                text = answers[box.part].split(";")[box.row].split()[box.column].removesuffix(".00")
                left, top, right, bottom = box.rect
                if (paper.student, box.part, box.row, box.column) == OVER_THE_EDGE:
                    left, right = (left + right) / 2, right + (right - left) / 2
                pen.write(compose(text, HAND, chance), (left, top, right, bottom))
                own[box.part, box.row, box.column] = text
        for number, page in pages.items():
            Image.fromarray(page).save(scans / f"{paper.student}-{number}.png")
    return written


def review(run: Path, written: dict[str | None, Written]) -> None:
    """Say what stands in each doubtful box, as a teacher would."""
    scans = Scans(run)
    scans.correct(
        {
            each.id: written[each.student][each.entry.part, each.entry.row, each.entry.column]
            for each in scans.entries()
            if each.reason
        }
    )


@contextmanager
def teachers_page(runs: Path) -> Iterator[Callable[[str, str], None]]:
    """Open the teacher's page. Yields a function that saves the screen at a path under a name."""
    command = [sys.executable, "-m", "quizgen", "serve", "--no-browser", "--out", str(runs)]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            words = (word for line in server.stdout or () for word in line.split())
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 760})
            page.set_default_timeout(120_000)
            page.goto(next(word for word in words if word.startswith("http://")))
            home = page.url.partition("#")[0]

            def photograph(path: str, name: str) -> None:
                page.goto(home + path)
                page.locator(SHOWN[name]).first.wait_for()
                page.wait_for_timeout(3000)  # for fonts and frames
                page.screenshot(path=IMAGES / f"{name}.png")

            yield photograph
        finally:
            server.terminate()


def first_page(path: Path) -> Image.Image:
    with pypdfium2.PdfDocument(path) as pdf:
        page: Image.Image = pdf[0].render(scale=100 / 72).to_pil()
    return page


def save_row(pages: list[Image.Image], name: str) -> None:
    """Pages side by side, each in a grey frame."""
    framed = [ImageOps.expand(page.convert("RGB"), border=2, fill="#aaa") for page in pages]
    step = framed[0].width + 20
    row = Image.new("RGB", (step * len(framed) - 20, framed[0].height), "white")
    for place, page in enumerate(framed):
        row.paste(page, (place * step, 0))
    row.quantize(method=Image.Quantize.MAXCOVERAGE).save(IMAGES / name, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        run, scans = Path(name, "runs", "week1"), Path(name, "scans")
        with teachers_page(run.parent) as photograph:
            photograph("", "web")
            quizgen.make(SAMPLE / "sample.toml", out=run)
            photograph(f"runs/{run.name}#print", "print")
            written = fill_in(run, scans)
            quizgen.scan(run, scans)
            photograph(f"runs/{run.name}/review/boxes", "review")
            review(run, written)
            feedback = quizgen.mark(run, pdf=True).folder / "feedback" / f"{ANN}.pdf"
            photograph(f"runs/{run.name}#return", "return")
        remedial = quizgen.remedial(run).handouts[-1]

        handout = Path(shutil.copy(run / "handouts" / "handout-A.pdf", SAMPLE))
        key = Path(shutil.copy(run / "keys" / "key-A.pdf", SAMPLE))
        shutil.copy(feedback, SAMPLE / "feedback.pdf")
        page = Scans(run).pile().papers[ANN].pages[1]
        marked = run / "scans" / "marked" / Path(page.picture).name
        with Image.open(marked) as scan:
            save_row([first_page(handout), first_page(key), scan], "pages.png")
        save_row([first_page(feedback)], "feedback.png")
        save_row([first_page(remedial)], "remedial.png")


if __name__ == "__main__":
    main()
