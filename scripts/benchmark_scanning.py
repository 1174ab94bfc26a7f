"""Measure `quizgen scan` on simulated scans of our own papers, filled in with real handwriting.

    python -m scripts.benchmark_scanning FOLDER INK [--students 150] [--paper midterm|decimals]
                                         [--digits PICTURES] [--tuning]

INK is a gzipped JSON file of pen strokes; docs/maintaining.md describes it. With PICTURES, the
digits are pictures of ink on paper. The papers and their scans are made in FOLDER the first time,
and used again after that. The midterm has no decimals and no minus infinity, so there is a second
paper for those.
"""

import argparse
import gzip
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from quizgen import make
from quizgen.markbook.files import BOOK
from quizgen.problem.model import Part, cells
from quizgen.scanning.files import pdf_page
from quizgen.scanning.pictures import SCANS
from quizgen.scanning.printed import printed_in
from quizgen.scanning.review.scans import Scans
from quizgen.sheet.layout import Box, Copy
from quizgen.system.pool import run_all
from scripts.simulated_pen import MM, Hand, Pen, Strokes, as_glyph, as_strokes, compose, extent
from scripts.simulated_scanner import DEVICES, DPI, as_pdf, scanned
from scripts.simulated_slips import CHOICE_SLIPS, NUMBER_SLIPS, write_beside, write_working

DECIMALS = "attention/one-head", "masks/masked-attention"
WRONG, BLANK, CROSSED_OUT = 0.25, 0.03, 0.02  # shares of the boxes
CARELESS = 0.04  # the share of the parts that have one of the slips
BATCH = 10  # students in one file
Truth = dict[str, Any]


@dataclass
class Writer:
    hand: Hand
    numbers: dict[str, list[Any]]  # whole numbers as people wrote them, by their text
    chance: random.Random
    stacks: bool
    point: str
    on_paper: bool  # whether the digits of `hand` are pictures

    def answer(self, key: str, mistakes: list[str], part: Part) -> str:
        """Of the wrong answers, two in five are one digit from the key."""
        chance = self.chance
        if chance.random() >= WRONG:
            return key
        if part.form == "mask":
            return "10"[int(key)]
        digits = [n for n, symbol in enumerate(key) if symbol.isdigit()]
        way = chance.random()
        if way < 0.4 and digits:
            n = chance.choice(digits)
            first = n + 1 in digits and n - 1 not in digits and key[n - 1] != "."
            others = sorted(set("0123456789") - {key[n], "0" * (first or key[n - 1] == "/")})
            return key[:n] + chance.choice(others) + key[n + 1 :]
        if way < 0.7 and (others := [each for each in mistakes if each != key and len(each) < 7]):
            return chance.choice(others)
        alike = [text for text in self.numbers if kind(text) == kind(key) and len(text) < 6]
        return chance.choice([text for text in alike if text != key] or ["0"])

    def strokes(self, text: str) -> Strokes:
        """Half of the time a whole number as someone wrote it, if anyone did."""
        if text in self.numbers and not self.on_paper and self.chance.random() < 0.5:
            return as_strokes(self.chance.choice(self.numbers[text]))
        return self.spell(text)

    def spell(self, text: str) -> Strokes:
        return compose(text.replace(".", self.point), self.hand, self.chance, stacked=self.stacks)


def kind(text: str) -> str:
    kinds = {"inf": "minus infinity", "/": "fractions", ".": "decimals"}
    return next((name for sign, name in kinds.items() if sign in text), "integers")


def slip(pen: Pen, writer: Writer, part: Part, boxes: list[Box]) -> Iterator[tuple[str, Truth]]:
    """Answer a part with one of the slips."""
    rects, name = [box.rect for box in boxes], boxes[0].part
    if boxes[0].option:
        way = writer.chance.choice(list(CHOICE_SLIPS))
        meant = {name: CHOICE_SLIPS[way](pen, writer.spell, rects)}
    else:
        way = writer.chance.choice([w for w in NUMBER_SLIPS if rects[1:] or "swaps" not in w])
        rects = [box.rect for box in boxes if box.row == 0]
        texts = NUMBER_SLIPS[way](pen, writer.spell, rects)
        meant = {f"{name}.0.{column}": text for column, text in enumerate(texts)}
    for entry, text in meant.items():
        yield entry, {"text": text, "key": None, "kind": "slips", "slip": way}


def fill(pen: Pen, writer: Writer, part: Part, boxes: list[Box]) -> Iterator[tuple[str, Truth]]:
    chance, name = writer.chance, boxes[0].part
    if chance.random() < CARELESS and (boxes[0].row is not None or len(boxes) > 2):
        yield from slip(pen, writer, part, boxes)
        return
    if boxes[0].option:
        ticked = set(part.printed.split())
        if chance.random() < WRONG:
            other = {chance.choice(part.options).letter}
            ticked = ticked ^ other if part.many else other
        for box in boxes:
            if box.option in ticked:
                pen.cross(box.rect)
            elif ticked and chance.random() < 0.03:
                pen.cross(box.rect)
                pen.scribble(box.rect, 1.2 * pen.width)
        yield name, {"text": " ".join(sorted(ticked)), "key": part.printed, "kind": "choices"}
        return
    for box in boxes:
        if box.row is None or box.column is None:
            continue
        grids = [cells(each) for each in (part.printed, *(w.printed for w in part.wrong))]
        key, *mistakes = (
            g[box.row][box.column] for g in grids if np.shape(g) == np.shape(grids[0])
        )
        truth = {"text": "", "key": key, "kind": "empty"}
        if chance.random() >= BLANK:
            text = writer.answer(key, mistakes, part)
            truth |= {"text": text, "kind": kind(text)}
            place = pen.write(writer.strokes(text), box.rect)
            if chance.random() < CROSSED_OUT:
                pen.cross_out(place)
                side = "right" if box.column == len(grids[0][0]) - 1 else "above"
                if side == "right" or box.row == 0:
                    write_beside(pen, writer.spell(key), box.rect, side, chance.uniform(3, 6) * MM)
                truth |= {"text": key, "kind": "crossed out"}
        yield f"{name}.{box.row}.{box.column}", truth


def well_cut(hand: Hand) -> Hand:
    """Leave out a symbol twice as high as a digit: it is cut wrongly, and shrinks the rest."""
    return {
        symbol: [way for way in ways if extent(as_strokes(way))[1][1] < 200]
        for symbol, ways in hand.items()
    }


def read_digits(file: Path) -> Hand:
    arrays, digits = np.load(file), defaultdict(list)
    for picture, sign in zip(arrays["pictures"], arrays["signs"], strict=True):
        digits[str(sign)].append(as_glyph(picture))
    return digits


def simulate(
    folder: Path,
    hands: list[Any],
    numbers: dict[str, list[Any]],
    pictures: Path | None,
    task: tuple[int, list[Copy]],
) -> Truth:
    """One batch, in any order, as one PDF; a phone gives a file for each page."""
    cv2.setNumThreads(1)
    printed, (batch, copies), chance = printed_in(folder / "run"), task, random.Random(task[0])
    pages, entries, digits = [], {}, read_digits(pictures) if pictures else {}
    for n, copy in enumerate(copies, batch * BATCH):
        device = list(DEVICES)[(n + n // len(hands)) % len(DEVICES)]
        stacks, point = chance.random() < 0.5, chance.choice("..,")
        hand = hands[n % len(hands)] | digits
        writer = Writer(hand, numbers, chance, stacks, point, on_paper=bool(digits))
        gap = chance.uniform(2, 10) * MM  # how far this student's working keeps from the boxes
        width, digit = chance.uniform(0.3, 0.55) * MM, chance.uniform(3.5, 6) * MM
        grey = chance.choice([20, 40, 60, 110])  # the last is pencil
        for number in range(1, printed.pages(copy.layout) + 1):
            page = pdf_page(folder / "run" / copy.file, number, DPI / 72)
            pen = Pen(page, DPI / 72, chance, width, grey, digit)
            by_part = printed.boxes(copy.layout, number)
            rects = [box.rect for boxes in by_part.values() for box in boxes]
            for name in (name for name, boxes in by_part.items() if boxes[0].row is not None):
                room = printed.working(copy.layout, number, name)
                write_working(pen, writer.spell, room, rects, gap)
            for name, boxes in by_part.items():
                for entry, truth in fill(pen, writer, printed.parts(copy.layout)[name], boxes):
                    entries[f"{copy.student} {entry}"] = truth | {"device": device}
            pages.append((device, [copy.student, number], scanned(page, DEVICES[device], chance)))
        back = scanned(np.full_like(page, 255), DEVICES[device], chance)
        pages.append((device, [None, 0], back))
    chance.shuffle(pages)
    places, in_pdf = {}, []
    for n, (device, place, data) in enumerate(pages):
        if DEVICES[device].phone:
            (folder / "files" / f"{batch}-{n}.jpg").write_bytes(data)
            places[f"{batch}-{n}.jpg 1"] = place
        else:
            in_pdf.append(data)
            places[f"{batch}.pdf {len(in_pdf)}"] = place
    (folder / "files" / f"{batch}.pdf").write_bytes(as_pdf(in_pdf))
    return {"pages": places, "entries": entries}


def prepare(args: argparse.Namespace) -> None:
    folder, ink = args.folder, json.loads(gzip.decompress(args.ink.read_bytes()))

    def takes_part(writer: str) -> bool:
        """Every third writer was kept out of all tuning."""
        return (int(writer[2:]) % 3 == 0) != bool(args.tuning)

    hands = [well_cut(hand) for writer, hand in sorted(ink["hands"].items()) if takes_part(writer)]
    numbers = defaultdict(list)
    for number in ink["numbers"]:
        if takes_part(number["writer"]) and number["text"] != "inf":
            numbers[number["text"]].append(number["strokes"])
    (folder / "files").mkdir(parents=True, exist_ok=True)
    roster = folder / "roster.csv"
    roster.write_text("id,name\n" + "".join(f"{n:05},Student {n}\n" for n in range(args.students)))
    if not (folder / "run").exists():
        what = {"recipe": "midterm"} if args.paper == "midterm" else {"questions": DECIMALS}
        settings: dict[str, Any] = {**what, "roster": roster, "seed": "benchmark", "scan": True}
        make(**settings, formats=["pdf"], out=folder / "run", jobs=args.jobs)
    copies = [copy for copy in printed_in(folder / "run").layouts.papers if copy.student]
    batches = list(enumerate(copies[n : n + BATCH] for n in range(0, len(copies), BATCH)))
    truth: Truth = {"pages": {}, "entries": {}}
    for some in run_all(
        partial(simulate, folder, hands, dict(numbers), args.digits), batches, jobs=args.jobs
    ):
        truth = {key: truth[key] | some[key] for key in truth}
    (folder / "truth.json").write_text(json.dumps(truth))


def timed_scan(args: argparse.Namespace) -> None:
    run = args.folder / "run"
    (run / BOOK).unlink(missing_ok=True)
    shutil.rmtree(run / SCANS, ignore_errors=True)
    words = ["scan", run, args.folder / "files", "--jobs", args.jobs]
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-m", "quizgen", *map(str, words)])
    _, status, used = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        sys.exit("The scan failed.")
    print(
        f"\n{time.perf_counter() - start:.0f} s with {args.jobs} jobs; "
        f"{used.ru_utime + used.ru_stime:.0f} CPU s; largest process {used.ru_maxrss / 1024:.0f} MB"
    )


def report(folder: Path) -> None:
    truth, pile = json.loads((folder / "truth.json").read_text()), Scans(folder / "run").pile()
    pages: Counter[str] = Counter()
    for page in pile.pages.values():
        place = truth["pages"][f"{page.scan.file} {page.scan.number}"]
        if page.student is not None:
            pages["placed" if [page.student, page.scan.page] == place else "MISPLACED"] += 1
        else:
            pages[f"{'left over' if place[0] else 'backs'}, {page.state}"] += 1
    real = sum(place[0] is not None for place in truth["pages"].values())
    print(f"Pages: {share(pages['placed'], real)} placed unaided, {pages['MISPLACED']} wrongly")
    print(f"       {dict(pages)}\n\n{'':44}{'need no look':>22}{'of those, misread':>22}")

    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for paper in pile.papers.values():
        for each in paper.entries:
            if not (true := truth["entries"].get(f"{paper.student} {each.entry.name}")):
                continue
            names = [true["kind"]]
            if true["kind"] == "slips":
                names = [f"~~ {true['slip']}"]
            elif true["kind"] not in ("choices", "empty", "crossed out"):
                right = "right answers" if true["text"] == true["key"] else "wrong answers"
                names += ["ALL WRITTEN BOXES", right, f"~ {true['device']}"]
            sure, misread = not each.reason, each.entry.text != true["text"]
            as_key = sure and misread and each.entry.text == true["key"]
            for name in names:
                rows[name].update(all=1, sure=sure, misread=sure and misread, as_key=as_key)
    for name, row in sorted(rows.items()):
        sure_share, misread_share = (
            share(row["sure"], row["all"]),
            share(row["misread"], row["sure"]),
        )
        print(f"{name.lstrip('~ '):44}{sure_share:>22}{misread_share:>22}")
    wrong = rows["wrong answers"]
    print(f"\nWrong answers taken for the key: {share(wrong['as_key'], wrong['all'])}")


def share(some: int, of: int) -> str:
    return f"{some:d}/{of:d} = {some / max(of, 1):.2%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("ink", type=Path)
    parser.add_argument("--students", type=int, default=150)
    parser.add_argument("--paper", choices=["midterm", "decimals"], default="midterm")
    parser.add_argument("--digits", type=Path, metavar="PICTURES")
    parser.add_argument("--tuning", action="store_true", help="use the writers that were tuned on")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    if not (args.folder / "truth.json").exists():
        prepare(args)
    timed_scan(args)
    report(args.folder)


if __name__ == "__main__":
    main()
