"""A QTI 1.2 package for Canvas's Classic Quizzes.

An item holds one part or cell, and Canvas draws from each group on its own. So no quiz can both
draw at random and keep a question's numbers from part to part. The package has both kinds.
"""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from quizgen.export.canvas_items import CanvasItem, ItemBuilder, ItemGroup
from quizgen.export.pools import Losses, Pool, pools
from quizgen.export.writer import HtmlWriter, as_bytes, digest, xml
from quizgen.sheet.run import Run, Sheet
from quizgen.sheet.versions import letter
from quizgen.system.pool import Progress

SUFFIX = ".zip"
HOW_TO_IMPORT = (
    'In the course\'s settings, choose Import Course Content and "QTI .zip file". Each quiz '
    "arrives unpublished."
)
SIGNATURE = b"Exported by quizgen"
MOST_FIXED = 8  # quizzes that each hold one version
PICTURES = "figures/"

PoolGroups = tuple[Pool, list[ItemGroup]]


def write(run: Run, progress: Progress | None = None) -> tuple[bytes, list[str]]:
    """Return the file, and what it could not hold."""
    sheet, all_pools = run.sheet, pools(run)
    writer, losses = HtmlWriter(PICTURES, sheet.pictures), Losses()
    builder = ItemBuilder(sheet.mistakes, writer, losses)
    questions: list[PoolGroups] = [(pool, []) for pool in all_pools]
    for pool, groups in questions:
        for group in builder.groups(pool):
            groups.append(group)
            if progress:
                progress(pool.number - 1, len(all_pools))
    losses.add_common(sheet, all_pools)

    quizzes = {sheet.title: questions}
    first = Losses()
    split = [
        pool.number for pool, groups in questions if len(groups) > 1 and len(pool.problems) > 1
    ]
    if split:
        count = min(len(run.versions), MOST_FIXED)
        quizzes = {
            f"{sheet.title}, version {letter(n)}": _fixed(questions, n) for n in range(count)
        }
        quizzes[f"{sheet.title}, drawn at random"] = questions
        first.add(
            "One quiz cannot both draw at random and keep a question's numbers from part to part, "
            f'so choose. Each of "version A" to "version {letter(count - 1)}" keeps them. In '
            '"drawn at random", each part stands alone with numbers of its own.',
            *split,
        )

    files: dict[str, bytes] = {}
    ids = []
    for title, asked in quizzes.items():
        id, assessment, settings = _quiz(title, asked, sheet, writer)
        files |= {f"{id}/{id}.xml": assessment, f"{id}/assessment_meta.xml": settings}
        ids.append(id)
    pictures = {PICTURES + name: data for name, data in writer.pictures.items()}
    manifest = xml("canvas-manifest.xml", ids=ids, pictures=list(pictures))
    return _zipped({"imsmanifest.xml": manifest} | files | pictures), first.lines() + losses.lines()


def is_export(path: Path) -> bool:
    """Whether quizgen wrote this file, going by the comment at the zip's end."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - len(SIGNATURE)))
        return file.read() == SIGNATURE


def _fixed(questions: Sequence[PoolGroups], version: int) -> list[PoolGroups]:
    """Return the questions with only the items of one version."""
    return [
        (pool, [replace(group, items=[group.items[pool.drawn[version]]]) for group in groups])
        for pool, groups in questions
    ]


def _quiz(
    title: str, questions: Sequence[PoolGroups], sheet: Sheet, writer: HtmlWriter
) -> tuple[str, bytes, bytes]:
    """A quiz's id, its items and its settings."""
    groups = list(_with_headings(questions, sheet, writer))
    # Canvas replaces what it imported before under the same id, so the id follows the content.
    id = "q" + digest(as_bytes(repr((title, groups))))
    settings = xml(
        "canvas-settings.xml",
        id=id,
        title=title,
        description=writer.blocks(sheet.instructions, {}),
        points=round(sum(group.points for group in groups), 6),
        # Canvas shuffles the options of all choices or of none.
        shuffle=not any(pool.ordered for pool, _ in questions),
        hide_results=sheet.kind != "worksheet",
    )
    return id, xml("canvas-items.xml", id=id, title=title, groups=groups), settings


def _with_headings(
    questions: Sequence[PoolGroups], sheet: Sheet, writer: HtmlWriter
) -> Iterator[ItemGroup]:
    sections = {section.start: section for section in sheet.sections}
    for index, (_, groups) in enumerate(questions):
        if section := sections.get(index):
            yield ItemGroup(
                section.title, 0, [CanvasItem("text_only", writer.html("heading", section))]
            )
        yield from groups


def _zipped(files: dict[str, bytes]) -> bytes:
    """Return a zip with no date and no trace of the system, so that it is reproducible."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = SIGNATURE
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
