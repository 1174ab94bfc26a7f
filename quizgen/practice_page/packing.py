"""A question's problems as markup and stored answers, compressed until a student opens it."""

import gzip
import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from typing import assert_never

from quizgen.answers.reading import unit_of
from quizgen.answers.tokenizer import spellings, typed_names
from quizgen.bank.notes import Level, Mistake
from quizgen.bank.pictures import Picture
from quizgen.bank.question import Question
from quizgen.language import words
from quizgen.practice_page.traces import problem_traces
from quizgen.problem import kinds
from quizgen.problem.kinds.shapes import Boxes, Letters, Lines, Options
from quizgen.problem.model import Part, Problem
from quizgen.problem.search import variant_of
from quizgen.render.html.target import HtmlTarget
from quizgen.render.page import blocks as b
from quizgen.render.page import final_answers as key
from quizgen.render.page.answering import precision
from quizgen.templating import render

SCREEN = HtmlTarget(on_paper=False)
FINGERPRINT = 10  # hexadecimal digits; stored progress holds them, so this must not change

_TO_READ = {"label", "kind", "form", "many", "expressions", "decimals", "digits"}
_TO_COMPARE = {"printed", "tolerance", "tolerances", "accept", "variables"}


@dataclass(frozen=True)
class PackedQuestion:
    id: str
    title: str
    topic: str
    level: Level
    minutes: float
    calculator: bool
    # For each problem, the fingerprint of its givens, and a stamp that changes with its wording or
    # the order of its options. Half-typed answers are kept only while the stamp stays the same.
    variants: tuple[tuple[str, str], ...]
    explained_in: frozenset[str]  # the topics whose notes its mistakes link to
    data: str
    warnings: tuple[str, ...]


def pack(value: object) -> str:
    """JSON, gzipped, in base64. Nothing in that alphabet can end the element that holds it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return b64encode(gzip.compress(text.encode("utf-8"), mtime=0)).decode("ascii")


def pack_question(
    question: Question, problems: Sequence[Problem], mistakes: Mapping[str, Mistake]
) -> PackedQuestion:
    first, pictures = problems[0], question.pictures
    explained = {
        id: {"did": SCREEN.inline(each.did), "next": SCREEN.inline(each.next), "topic": each.topic}
        for id, each in mistakes.items()
    }
    written = [_written(p, pictures) | {"traces": problem_traces(question, p)} for p in problems]
    sources = {name: picture.uri for name, picture in pictures.items()}
    warnings = dict.fromkeys(warning for problem in problems for warning in problem.warnings)
    return PackedQuestion(
        id=first.question,
        title=first.title,
        topic=first.topic,
        level=first.level,
        minutes=first.minutes,
        calculator=first.calculator,
        variants=tuple((variant_of(p.given)[:FINGERPRINT], _stamp(p)) for p in problems),
        explained_in=frozenset(mistake.topic for mistake in mistakes.values()),
        data=pack({"problems": written, "mistakes": explained, "pictures": sources}),
        warnings=tuple(f"{first.question}: {warning}" for warning in warnings),
    )


def for_script(part: Part) -> dict[str, object]:
    """What the script needs of a part to read an answer and compare it."""
    return part.model_dump(mode="json", include=_TO_READ | _TO_COMPARE) | {
        "wrong": [wrong.model_dump(exclude={"answer"}) for wrong in part.wrong],
        "unit": unit_of(part),
        "letters": [option.letter for option in part.options],
        "spellings": list(spellings(part.variables).items()),
    }


class SharedPictures(HtmlTarget):
    """Variants share their pictures, which the script puts in."""

    def address(self, picture: b.Picture) -> str:
        return f"picture:{picture.name}"


def _written(problem: Problem, pictures: Mapping[str, Picture]) -> dict[str, object]:
    target = SharedPictures(on_paper=False, pictures=pictures)
    markup = render(
        "practice/problem.html",
        problem=problem,
        prose=partial(target.inline, figures=problem.figures),
        blocks=partial(target.blocks, figures=problem.figures),
        maths=SCREEN.maths,
        tasks=[
            (part, _template(part), kinds.room(part), kinds.final(part)) for part in problem.parts
        ],
        answer=key.answer,
        precision=partial(precision, words=words("en")),
        typed_names=typed_names,
    )
    return {"markup": markup, "parts": list(map(for_script, problem.parts))}


def _template(part: Part) -> str:
    """The file of templates/practice/rooms/ that asks and solves it."""
    match room := kinds.room(part):
        case Boxes():
            return "boxes"
        case Options():
            return "options"
        case Letters():
            return "letters"
        case Lines():
            return "lines"
    assert_never(room)


def _stamp(problem: Problem) -> str:
    asked = [(part.ask, part.printed, [o.text for o in part.options]) for part in problem.parts]
    prompts = [part.prompts for part in problem.parts if part.prompts]
    return sha256(json.dumps([problem.prompt, asked, *prompts]).encode()).hexdigest()[:FINGERPRINT]
