"""Writing layout.json and its blank pages, for a run's new papers and its earlier ones."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path

from pydantic_core import to_json

from quizgen.sheet.layout import BlankPages, Box, Copy, Layouts, blank_file
from quizgen.system.folders import duplicate, files_inside

# Blank pages, and their boxes as compressed JSON. As values, 1,000 students' would take 130 MB.
Layout = tuple[BlankPages, bytes]


def packed(blank: BlankPages, boxes: Sequence[Box]) -> Layout:
    return blank, zlib.compress(to_json(boxes, exclude_none=True))


def write_layouts(path: Path, papers: Sequence[Copy], layouts: dict[str, Layout]) -> None:
    blanks = {name: blank for name, (blank, _) in layouts.items()}
    head = Layouts(papers=tuple(dict.fromkeys(papers)), blanks=blanks)
    with path.open("wb") as file:
        file.write(head.model_dump_json(exclude_none=True, exclude={"layouts"}).encode()[:-1])
        file.write(b',\n"layouts":{')
        for index, (name, (_, boxes)) in enumerate(layouts.items()):
            start = f"{',' if index else ''}\n{json.dumps(name)}:"
            file.write(start.encode() + zlib.decompress(boxes))
        file.write(b"}}\n")


def carry_blanks(layouts: Layouts, source: Path, target: Path) -> list[str]:
    """Put the layouts' blank pages in another folder too. Gives the names of those found."""
    found = files_inside(source, list(map(blank_file, layouts.blanks)))
    for name in found:
        duplicate(source / name, target / name)
    return [name.as_posix() for name in found]
