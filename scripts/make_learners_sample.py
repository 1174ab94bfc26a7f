"""Build the learners' files in output/sample/: .venv/bin/python -m scripts.make_learners_sample

They are the practice page, the workbook and its key. A record of what they were built from goes
beside them, by which a test can tell in seconds whether they are stale.
"""

import gzip
import json
import re
import shutil
import tempfile
from base64 import b64decode
from hashlib import sha256
from pathlib import Path

import quizgen
from quizgen.assets import QUESTION_BANK, TEMPLATES

SAMPLE = Path(__file__).resolve().parent.parent / "output" / "sample"
RECORD = SAMPLE / "built-from.json"
BUILT = ("practice.html", "workbook.pdf", "workbook-key.pdf")
SEED = "sample"
# Between them they have grids, working, a figure, options and a matching.
PROBES = ("basics/mask", "basics/three-roles", "interpretation/read-a-heat-map")


def record() -> dict[str, str]:
    """Return digests of the built files, and of all that today's build would depend on."""
    with tempfile.TemporaryDirectory() as folder:
        page = quizgen.practice(questions=PROBES, seed=SEED, variants=1, out=Path(folder, "p.html"))
        book = quizgen.make("workbook", seed=SEED, formats=["html"], out=Path(folder, "book"))
        return {
            "the bank": _digest(
                *sorted(QUESTION_BANK.rglob("*.toml")), *sorted(QUESTION_BANK.rglob("*.md"))
            ),
            "a small practice page": sha256(_unpacked(page.path)).hexdigest(),
            "the workbook as HTML": _digest(*book.handouts, *book.solutions),
            "the styles for print": _digest(*sorted((TEMPLATES / "css").glob("*.css"))),
        } | {name: _digest(SAMPLE / name) for name in BUILT}


def _digest(*paths: Path) -> str:
    contents = (path.read_bytes().replace(b"\r\n", b"\n") for path in paths)
    return sha256(b"\0".join(contents)).hexdigest()


def _unpacked(page: Path) -> bytes:
    """Return the page without what differs between computers: compression, and last digits."""
    packed = re.compile(rb"H4sI[\w+/=]+")
    text = packed.sub(lambda found: gzip.decompress(b64decode(found[0])), page.read_bytes())
    return re.sub(rb"(\.\d{8})\d+", rb"\1", text)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        page = quizgen.practice(seed=SEED, out=Path(folder, "practice.html"), jobs=None)
        book = quizgen.make("workbook", seed=SEED, formats=["pdf"], out=Path(folder, "book"))
        for path, name in zip((page.path, *book.handouts, *book.solutions), BUILT, strict=True):
            shutil.copy(path, SAMPLE / name)
    RECORD.write_text(json.dumps(record(), indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
