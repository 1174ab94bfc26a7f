"""Parts with answer boxes as choices. The wrong options are mistakes and near misses."""

import re
from collections.abc import Mapping
from functools import cache
from string import ascii_uppercase

from quizgen.bank.notes import Mistake
from quizgen.bank.question import Question
from quizgen.formula.sampler import Sampler
from quizgen.problem.balance import Candidate, choose
from quizgen.problem.distractors import candidates, neighbours
from quizgen.problem.draw import DrawKey
from quizgen.problem.expressions import expression_options
from quizgen.problem.fill import escaped
from quizgen.problem.kinds.numeric import tex
from quizgen.problem.model import Option, Part, Problem, Wrong

_OPEN_END = re.compile(r"(=|\\approx|≈)\s*\$\$\.?$")


def as_multiple_choice(
    question: Question, problem: Problem, key: DrawKey, mistakes: Mapping[str, Mistake]
) -> Problem:
    """The same problem, with options in place of answer boxes.

    A part with many right answers (`accept`) stays as it is, as do the other kinds.
    """
    words = (key.seed, key.version, question.id, key.repeat, key.reroll, "multiple choice")
    others = cache(lambda: neighbours(question, problem, Sampler(*words)))
    parts = list(problem.parts)
    for index, part in enumerate(problem.parts):
        sampler = Sampler(*words, index)
        if part.variables:
            right, *chosen = expression_options(question, problem, part, sampler)
        elif part.step and not part.accept:
            right, *wrong = candidates(question, index, part, others(), sampler)
            # An honest answer lies within one tolerance of the key, so no other option is as near.
            chosen = choose(right, wrong, 2 * part.tolerance, sampler)
        else:
            continue
        if chosen:
            parts[index] = _choice(part, right, sampler.shuffled([right, *chosen]), mistakes)
    return problem.model_copy(update={"parts": tuple(parts)})


def _choice(
    part: Part, right: Candidate, order: list[Candidate], mistakes: Mapping[str, Mistake]
) -> Part:
    lettered = dict(zip(ascii_uppercase, order, strict=False))
    answer = next(letter for letter, option in lettered.items() if option is right)
    unit = f" {escaped(part.unit)}" if part.unit else ""
    return Part(
        label=part.label,
        kind="choice",
        points=part.points,
        ask=part.ask + _legend(part),
        symbol=part.symbol,
        room=part.room,
        options=tuple(
            Option(
                letter=letter,
                text=f"${option.tex or tex(part, option.printed)}${unit}",
                why=_why(option, option is right, mistakes),
            )
            for letter, option in lettered.items()
        ),
        answer=[answer],
        printed=answer,
        wrong=tuple(
            Wrong(mistake=mistake, answer=[letter], printed=letter)
            for letter, option in lettered.items()
            for mistake in option.mistakes
        ),
        hint=part.hint,
        solution=_finished(part, right.tex or tex(part, part.printed)),
    )


def _why(option: Candidate, right: bool, mistakes: Mapping[str, Mistake]) -> str:
    if right:
        return "The working gives this."
    if option.mistakes:
        return f"Whoever chose this probably {mistakes[option.mistakes[0]].did}"
    return "No known mistake gives this; it only looks like an answer."


def _legend(part: Part) -> str:
    """What the labels of the answer boxes would have said, unless they only count."""
    return "".join(
        f"\n\n{side}, in order: {', '.join(map(escaped, labels))}."
        for side, labels in (("Rows", part.row_labels), ("Columns", part.column_labels))
        if labels != tuple(str(n + 1) for n in range(len(labels)))
    )


def _finished(part: Part, answer: str) -> str:
    """A solution that breaks off at "=" for the answer box gets its answer."""
    relation = r"\approx" if part.rounded else "="
    return _OPEN_END.sub(
        lambda end: f"{relation if end[1] == '=' else end[1]} {answer}$$",
        part.solution,
    )
