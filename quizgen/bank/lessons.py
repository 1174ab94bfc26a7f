"""A lesson of the path: one Markdown file in a bank's lessons/ folder."""

import re
from collections.abc import Callable
from itertools import chain
from string import ascii_lowercase
from typing import Annotated, Self

from pydantic import Field, model_validator

from quizgen.assets import TEMPLATES
from quizgen.bank.files import split_front_matter
from quizgen.bank.macros import Macros, expand_prose
from quizgen.bank.notes import Frozen
from quizgen.bank.offsets import KeyPath
from quizgen.bank.pictures import Picture
from quizgen.bank.prose import PictureLink, parse_prose, refuse_stray_latex
from quizgen.bank.question import Question
from quizgen.bank.source import Place, Source
from quizgen.errors import Message, QuizgenError, did_you_mean

FOLDER = "lessons"
STILLS = TEMPLATES / "stills"  # NAME.svg and NAME.after.svg, for each moving picture

_AFTER = re.compile(r"(?im)^#+[^\S\n]*after\sthe\spicture:?[^\S\n]*$")


class GuessOption(Frozen):
    text: str
    right: bool = False


class Guess(Frozen):
    """What a student predicts before the picture moves. It is never marked."""

    ask: str
    options: Annotated[tuple[GuessOption, ...], Field(min_length=2, max_length=5)]
    why: str

    @model_validator(mode="after")
    def _has_one_answer(self) -> Self:
        if sum(option.right for option in self.options) != 1:
            raise ValueError('exactly one option of a guess needs "right = true".')
        return self


class LessonHeader(Frozen):
    """The TOML at the top of the file."""

    title: Annotated[str, Field(min_length=1, max_length=200)]  # plain text
    summary: str = ""
    order: float = 100
    picture: str = ""  # the name of a moving picture
    guess: Guess | None = None
    example: str  # the question that is shown worked, and then with `blanks`
    blanks: tuple[str, ...] = ()  # labels of its parts; none stands for the last part
    problems: Annotated[tuple[str, ...], Field(min_length=1, max_length=20)]
    words: Annotated[dict[str, str], Field(max_length=50)] = {}  # noqa: RUF012 (pydantic copies it)


class Lesson(LessonHeader):
    """All prose is Markdown with TeX."""

    file: str
    before: str  # the explanation that leads up to the picture
    after: str  # what follows the guess
    pictures: dict[str, Picture]  # the teacher's own, by the names that the prose uses
    passages: tuple[tuple[int, str], ...] = Field((), exclude=True)  # all prose, with its lines


class _Markdown(Source):
    """A file that is not TOML, so that a line can be found only by its text."""

    def line(self, path: KeyPath, snippet: str = "") -> int:
        return self.text.count("\n", 0, max(self.text.find(snippet), 0)) + 1


def moving_pictures() -> list[str]:
    """The names that a lesson's `picture` may have."""
    return sorted(path.name.removesuffix(".after.svg") for path in STILLS.glob("*.after.svg"))


def parse_lesson(
    source: Source,
    find_question: Callable[[str], Question],
    find_picture: Callable[[PictureLink], Picture],
    macros: Macros,
) -> Lesson:
    """Read a lesson's file, and check the questions and pictures that it names."""
    front, body = split_front_matter(source)
    source = _Markdown(source.name, source.text)
    header = front.validate(LessonHeader, front.located(front.data(), macros=macros))
    body = expand_prose(body, macros)
    refuse_stray_latex(body, source)
    if header.picture not in ("", *(known := moving_pictures())):
        near = did_you_mean(header.picture, known) or f" There are: {', '.join(known)}."
        raise front.error(("picture",), f'there is no moving picture "{header.picture}".{near}')

    def question_at(id: str, *path: str | int) -> Question:
        try:
            return find_question(id)
        except QuizgenError as error:
            raise front.error(path, str(Message(error.what, where=error.where))) from None

    example = question_at(header.example, "example")
    problems = [question_at(id, "problems", at).id for at, id in enumerate(header.problems)]
    blanks = _blanks(header, example, front)
    pictures: dict[str, Picture] = {}
    before, *after = (_filled(text, source, find_picture, pictures) for text in _AFTER.split(body))
    if not before:
        line = source.text.count("\n", 0, len(source.text) - len(body)) + 1
        raise QuizgenError(f'{source.name}, line {line}: write the explanation below the "+++".')
    prose = [header.summary, *chain(*header.words.items())]
    prose += chain(*(text.split("\n\n") for text in (before, *after)))
    if guess := header.guess:
        prose += guess.ask, guess.why, *(option.text for option in guess.options)
    checked = {"example": example.id, "problems": tuple(dict.fromkeys(problems)), "blanks": blanks}
    return Lesson(
        **dict(header) | checked,
        file=source.name,
        before=before,
        after="\n\n".join(after),
        pictures=pictures,
        passages=tuple((source.line((), text.split("\n")[0]), text) for text in prose if text),
    )


def _blanks(header: LessonHeader, example: Question, front: Source) -> tuple[str, ...]:
    """The labels of the example's parts that the student fills in."""
    if not example.chances:
        raise front.error(("example",), f"{example.id} draws no numbers. Name one that does.")
    labels = list(ascii_lowercase[: len(example.parts)])
    for label in header.blanks:
        if label not in labels:
            message = f'{example.id} has no part "{label}". It has {", ".join(labels)}.'
            raise front.error(("blanks",), message)
    return header.blanks or (labels[-1],)


def _filled(
    text: str,
    source: Source,
    find_picture: Callable[[PictureLink], Picture],
    pictures: dict[str, Picture],
) -> str:
    """`text` with its pictures' files replaced by names, under which they join `pictures`."""
    filled = ""
    for piece in parse_prose(text, Place(source, ("explanation",))).pieces:
        if isinstance(piece, str):
            filled += piece
        elif isinstance(piece, PictureLink):
            try:
                pictures[name := piece.name(FOLDER)] = find_picture(piece)
            except QuizgenError as error:
                raise QuizgenError(f"{piece.place} has a bad picture. {error.what}") from None
            filled += f"\n\n![{piece.alt}](picture:{name})\n\n"
        else:
            line = source.line((), "{{")
            raise QuizgenError(f"{source.name}, line {line}: only a question can use {{{{ }}}}.")
    return filled
