"""What a scan of the recipe "scanner-trial" says about a printer, pens and a scanner."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from quizgen.problem.model import Part
from quizgen.scanning.collation import Pile
from quizgen.scanning.printed import Printed
from quizgen.scanning.records import Entry, ScannedPage

PENS = {"1a": "Black pen", "1b": "Blue pen", "1c": "Pencil"}
_CORRECTION, _CROSSES, _EMPTY = "1d", "1e", "1f"

ADVICE = {
    "lost": "The scan loses light writing. Scan in grey and darker, or ask for a dark pen.",
    "misread": "Check what you wrote. If it is as asked, skim all the readings of an exam.",
    "hidden": "Some boxes cannot be seen. Check the toner, and scan the whole page, flat.",
    "dirty": "Scan lighter, clean the scanner's glass, or print on one side only.",
    "unclear": "Scan in grey at 300 dpi, and ask for separate digits inside the boxes.",
    "unknown": "Print at actual size, and scan the whole page at 300 dpi, with all four corners.",
}


def report_trial(printed: Printed, pile: Pile) -> list[str]:
    """Return the findings on each scanned page; none, unless the run is the trial sheet."""
    if not printed.run.is_scanner_trial:
        return []
    lines = []
    for page in (each.scan for each in pile.pages.values() if each.scan.kind != "blank"):
        name = f"{page.file}, page {page.number}"
        if page.kind != "paper":
            lines += [f"{name} was not recognised. {page.note}", f"To change: {ADVICE['unknown']}"]
            continue
        findings = list(_check(page, printed.parts(page.layout)))
        advice = [ADVICE[key] for key in dict.fromkeys(key for _, key in findings if key)]
        lines += [f"{name} was recognised.", *(text for text, _ in findings)]
        lines += [f"To change: {text}" for text in advice] or ["Nothing needs to change."]
    return lines


def _check(page: ScannedPage, parts: Mapping[str, Part]) -> Iterator[tuple[str, str]]:
    """Yield each finding, with its key in `ADVICE` if something should change."""
    entries = defaultdict(list)
    for entry in page.entries:
        entries[entry.part].append(entry)
    for name, pen in PENS.items():
        found = Counter(map(_outcome, entries[name], parts[name].printed.split()))
        waiting = found["unclear"] + found["hidden"]
        counts = (waiting, "would wait for you"), (found["lost"], "faint or missing")
        others = "".join(
            f", {n} {what}" for n, what in (*counts, (found["misread"], "misread")) if n
        )
        found["unclear"] -= 1  # one in five is no cause to change anything
        cause = next((key for key in ADVICE if found[key] > 0), "")
        yield f"{pen}: {found['read']} of {len(entries[name])} read right{others}.", cause
    if entries[_CORRECTION][0].doubt:
        yield "The correction was noticed, and would wait for you.", ""
    else:
        yield "The correction was not noticed.", "misread"
    outcome = _outcome(entries[_CROSSES][0], parts[_CROSSES].printed)
    if outcome == "read":
        yield "The crosses were read right.", ""
    else:
        yield "The crosses could not be read for sure.", outcome
    if any(entry.text or entry.doubt for entry in entries[_EMPTY]):
        yield "The empty boxes do not look empty.", "dirty"
    else:
        yield "The empty boxes look empty.", ""


def _outcome(entry: Entry, wanted: str) -> str:
    if entry.doubt == "faint" or not (entry.text or entry.doubt):
        return "lost"
    if entry.doubt:
        return "hidden" if entry.doubt == "hidden" else "unclear"
    return "read" if entry.text == wanted else "misread"
