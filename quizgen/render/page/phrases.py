"""Putting our own few words into blocks."""

from quizgen.render.page.blocks import Blocks, Paragraph
from quizgen.render.page.inline import Inline, LineBreak, Styled, Text


def italic(text: str) -> Inline:
    return Styled("italic", (Text(text),))


def bold(text: str) -> Inline:
    return Styled("bold", (Text(text),))


def plain_lines(*lines: str) -> Blocks:
    """Return plain text as one paragraph; none, if there is no text."""
    content = [inline for text in lines if text for inline in (LineBreak(), Text(text))]
    return (Paragraph(tuple(content[1:])),) if content else ()


def captioned(caption: Inline, blocks: Blocks) -> Blocks:
    """Run a caption into the first paragraph. Where there are no blocks, it is left out."""
    return run_on((Paragraph((caption,)),), blocks) if blocks else ()


def run_on(first: Blocks, second: Blocks) -> Blocks:
    """Join two runs of blocks, so that they share a paragraph where they meet."""
    match first[-1:], second[:1]:
        case (Paragraph(before),), (Paragraph(after),):
            return (*first[:-1], Paragraph((*before, Text(" "), *after)), *second[1:])
    return first + second
