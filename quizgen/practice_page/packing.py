"""A question's problems as markup and stored answers, compressed until a student opens it."""

import gzip
import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256

from quizgen.answers.reading import unit_of
from quizgen.answers.tokenizer import spellings, typed_names
from quizgen.bank.notes import Mistake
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

# For each shape of answer, the file of templates/practice/rooms/ that asks and solves it.
_TEMPLATES = {Boxes: "boxes", Options: "options", Letters: "letters", Lines: "lines"}
_LISTED = ("title", "topic", "level", "minutes", "calculator")
_TO_READ = {"label", "kind", "form", "many", "expressions", "decimals", "digits"}
_TO_COMPARE = {"printed", "tolerance", "tolerances", "accept", "variables"}


@dataclass(frozen=True)
class PackedQuestion:
    id: str
    facts: dict[str, object]  # what the page's lists show of it
    # For each problem, the fingerprint of its givens, and a stamp that changes with its wording or
    # the order of its options. Half-typed answers are kept only while the stamp stays the same.
    variants: tuple[tuple[str, str], ...]
    topics: set[str]  # its own, and those whose notes its mistakes link to
    data: str
    warnings: tuple[str, ...]


def pack(value: object) -> str:
    """Return gzipped JSON in base64, whose alphabet cannot end the element that holds it."""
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
        facts={name: getattr(first, name) for name in _LISTED},
        variants=tuple((variant_of(p.given)[:FINGERPRINT], _stamp(p)) for p in problems),
        topics={first.topic, *(mistake.topic for mistake in mistakes.values())},
        data=pack({"problems": written, "mistakes": explained, "pictures": sources}),
        warnings=tuple(f"{first.question}: {warning}" for warning in warnings),
    )


def for_script(part: Part) -> dict[str, object]:
    """Return what the script needs of a part to read an answer and compare it."""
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
    rooms = [(part, kinds.room(part)) for part in problem.parts]
    markup = render(
        "practice/problem.html",
        problem=problem,
        prose=partial(target.inline, figures=problem.figures),
        blocks=partial(target.blocks, figures=problem.figures),
        maths=SCREEN.maths,
        tasks=[(part, _TEMPLATES[type(room)], room, kinds.final(part)) for part, room in rooms],
        answer=key.answer,
        precision=partial(precision, words=words("en")),
        typed_names=typed_names,
    )
    return {"markup": markup, "parts": list(map(for_script, problem.parts))}


def _stamp(problem: Problem) -> str:
    asked = [(part.ask, part.printed, [o.text for o in part.options]) for part in problem.parts]
    prompts = [part.prompts for part in problem.parts if part.prompts]
    return sha256(json.dumps([problem.prompt, asked, *prompts]).encode()).hexdigest()[:FINGERPRINT]
