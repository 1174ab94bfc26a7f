"""Leaving parts of a question off a sheet. The parts that stay are lettered afresh."""

import re
from string import ascii_lowercase

from quizgen.bank.question import Question
from quizgen.errors import QuizgenError
from quizgen.problem.model import Part, Problem
from quizgen.sheet.recipe import Pick
from quizgen.sheet.rewriting import Value, rewritten

# Maths, which is passed over, or a reference to a part, such as "(b)".
_REFERENCE = re.compile(r"\$\$.*?\$\$|\$.*?\$|(?<![\w)])\(([a-l])\)", re.DOTALL)
_NOT_PROSE = "parts", "printed", "wrong", "symbol", "exact_form", "variables", "exact_given"
_MATHS = re.compile(r"\$+(.+?)\$+", re.DOTALL)


def as_picked(pick: Pick, question: Question) -> Question:
    """Return the question with only the parts that stay, and their share of its minutes."""
    if not pick.leave_out:
        return question
    letters = ascii_lowercase[: len(question.parts)]
    if unknown := sorted(set(pick.leave_out).difference(letters)):
        raise QuizgenError(
            f'{question.called} has no part "{unknown[0]}" to leave out. '
            f"It has {', '.join(letters)}."
        )
    kept = question.without_parts(pick.leave_out)
    if not kept.parts:
        raise QuizgenError(f"All parts of {question.called} are left out. Remove it instead.")
    minutes = max(1, round(question.minutes * kept.points / question.points))
    return kept.model_copy(update={"minutes": minutes})


def without_parts(problem: Problem, labels: tuple[str, ...]) -> Problem:
    """Return the problem less those parts. A part that refers to one of them is refused."""
    if not labels:
        return problem
    kept = [part for part in problem.parts if part.label not in labels]
    new_labels = dict(zip((part.label for part in kept), ascii_lowercase, strict=False))

    def relettered(value: Value, where: str) -> Value:
        def reference(found: re.Match[str]) -> str:
            if found[1] in labels:
                raise _needed(problem, where, found[1])
            return f"({new_labels[found[1]]})" if found[1] in new_labels else found[0]

        return rewritten(value, lambda _, text: _REFERENCE.sub(reference, text), _NOT_PROSE)

    def moved(part: Part) -> Part:
        new = relettered(part, f"Part ({part.label})")
        ask = _with_definitions(new.ask, part, problem, labels)
        return new.model_copy(update={"label": new_labels[part.label], "ask": ask})

    parts = tuple(map(moved, kept))
    return relettered(problem, "The text").model_copy(update={"parts": parts, "left_out": labels})


def _with_definitions(ask: str, part: Part, problem: Problem, labels: tuple[str, ...]) -> str:
    """Return a part's text, with the formula for each symbol that a dropped part brought in."""
    for earlier in reversed(problem.parts[: problem.parts.index(part)]):
        told, used = (_mentions(text, earlier.symbol) for text in (problem.prompt, ask))
        if earlier.label in labels and earlier.symbol and used and not told:
            formulas = (
                m for m in _MATHS.findall(earlier.ask) if m.startswith(f"{earlier.symbol} =")
            )
            if not (formula := next(formulas, "")):
                raise _needed(problem, f"Part ({part.label})", earlier.label)
            ask += f" (${formula}$)"
    return ask


def _mentions(text: str, symbol: str) -> bool:
    """Whether the maths in `text` has the symbol, outside the names of commands and functions."""
    maths = " ".join(_MATHS.findall(text))
    maths = maths if "\\" in symbol else re.sub(r"\\[A-Za-z]+(\{[a-z]{2,}\})?", " ", maths)
    return bool(re.search(rf"(?<!_){re.escape(symbol)}(?!_)", maths))


def _needed(problem: Problem, where: str, label: str) -> QuizgenError:
    return QuizgenError(
        f'{where} of "{problem.title}" ({problem.question}) refers to part ({label}). '
        "Keep that part, or take out what refers to it."
    )
