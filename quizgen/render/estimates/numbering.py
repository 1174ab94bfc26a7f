"""How a page labels and groups its questions, for a program that lays them out itself."""

from collections.abc import Sequence

from quizgen.render.page.blocks import Block, Heading, Page, PageBreak, Question


def questions(page: Page) -> list[Question]:
    return [block for block in page.blocks if isinstance(block, Question)]


def has_full_labels(page: Page) -> bool:
    """Whether a part is labelled with its question's number, as 4b, and not as (b)."""
    return any(part.label.startswith(str(q.number)) for q in questions(page) for part in q.parts)


def lead_in(content: Sequence[Block]) -> int:
    """Where a section's heading and instructions start, at the end of blocks before a question."""
    for index, block in reversed(list(enumerate(content))):
        if isinstance(block, Question | PageBreak):
            break
        if isinstance(block, Heading) and block.rank == "section":
            return index
    return len(content)
