"""A QTI 1.2 package for Canvas's Classic Quizzes.

An item holds one part or cell, and Canvas draws from each group on its own. So no quiz can both
draw at random and keep a question's numbers from part to part. The package has both kinds.
"""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import replace

from quizgen.export.canvas_items import CanvasItem, ItemBuilder, ItemGroup
from quizgen.export.pools import SIGNATURE, Export, Pool, describe_loss
from quizgen.export.writer import as_bytes, digest, xml
from quizgen.sheet.run import Run
from quizgen.sheet.versions import letter
from quizgen.system.pool import Progress

SUFFIX = ".zip"
HOW_TO_IMPORT = (
    'In the course\'s settings, choose Import Course Content and "QTI .zip file". Each quiz '
    "arrives unpublished."
)
MOST_FIXED = 8  # quizzes that each hold one version
PICTURES = "figures/"

PoolGroups = tuple[Pool, list[ItemGroup]]


def write(run: Run, progress: Progress | None = None) -> tuple[bytes, list[str]]:
    """Return the file, and what it could not hold."""
    export, title = Export(run, PICTURES, progress), run.sheet.title
    questions: list[PoolGroups] = [(pool, []) for pool in export.pools]
    for pool, groups in questions:
        for index in range(len(pool.first.parts)):
            export.report_progress(pool)
            groups += ItemBuilder(export, pool, index).groups()

    quizzes, losses = {title: questions}, export.losses()
    split = [str(pool.number) for pool, groups in questions if groups[1:] and pool.problems[1:]]
    if split:
        count = min(len(run.versions), MOST_FIXED)
        quizzes = {f"{title}, version {letter(n)}": _fixed(questions, n) for n in range(count)}
        quizzes[f"{title}, drawn at random"] = questions
        choose = (
            "One quiz cannot both draw at random and keep a question's numbers from part to part, "
            f'so choose. Each of "version A" to "version {letter(count - 1)}" keeps them. In '
            '"drawn at random", each part stands alone with numbers of its own.'
        )
        losses.insert(0, describe_loss(choose, split))

    written = dict(_quiz(export, name, asked) for name, asked in quizzes.items())
    files = {f"{id}/{name}": data for id, own in written.items() for name, data in own.items()}
    pictures = {PICTURES + name: data for name, data in export.writer.pictures.items()}
    manifest = xml("canvas-manifest.xml", ids=list(written), pictures=list(pictures))
    return _zipped({"imsmanifest.xml": manifest} | files | pictures), losses


def _fixed(questions: Sequence[PoolGroups], version: int) -> list[PoolGroups]:
    """Return the questions with only the items of one version."""
    return [
        (pool, [replace(group, items=[group.items[pool.drawn[version]]]) for group in groups])
        for pool, groups in questions
    ]


def _quiz(export: Export, title: str, asked: Sequence[PoolGroups]) -> tuple[str, dict[str, bytes]]:
    """Return a quiz's id, and the files of its items and its settings."""
    sheet, writer, groups = export.sheet, export.writer, list[ItemGroup]()
    sections = {section.start: section for section in sheet.sections}
    for index, (_, own) in enumerate(asked):
        if section := sections.get(index):
            heading = CanvasItem("text_only", writer.html("heading", section))
            groups.append(ItemGroup(section.title, 0, [heading]))
        groups += own
    # Canvas replaces what it imported before under the same id, so the id follows the content.
    id = "q" + digest(as_bytes(repr((title, groups))))
    settings = xml(
        "canvas-settings.xml",
        id=id,
        title=title,
        description=writer.blocks(sheet.instructions, {}),
        points=round(sum(group.points for group in groups), 6),
        # Canvas shuffles the options of all choices or of none.
        shuffle=not any(pool.ordered for pool, _ in asked),
        hide_results=sheet.kind != "worksheet",
    )
    items = xml("canvas-items.xml", id=id, title=title, groups=groups)
    return id, {f"{id}.xml": items, "assessment_meta.xml": settings}


def _zipped(files: dict[str, bytes]) -> bytes:
    """Return a zip with no date and no trace of the system, so that it is reproducible."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = SIGNATURE.encode()
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
