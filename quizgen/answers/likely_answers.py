"""The answers that a part is likely to get, against which a scanned box is tried."""

from collections.abc import Mapping

from quizgen.answers.follow_through import Rework
from quizgen.answers.kinds import kind_of, read_answer
from quizgen.answers.reading import Reading
from quizgen.bank.question import Question
from quizgen.formula.limits import if_workable
from quizgen.problem.model import Problem


def expected(
    question: Question, problem: Problem, index: int, typed: Mapping[int, str]
) -> list[str]:
    """As printed: the key, the mistakes' answers, and what follows from the earlier answers."""
    part = problem.parts[index]
    read = {i: read_answer(text, problem.parts[i]) for i, text in typed.items() if i < index}
    readings = {i: each for i, each in sorted(read.items()) if isinstance(each, Reading)}
    rework = Rework(question, problem, readings)
    found = [part.printed, *(wrong.printed for wrong in part.wrong)]
    for earlier in () if part.accept else rework.starts(index):
        with if_workable():
            found.append(kind_of(part).following(rework.carried(index, earlier)))
    return list(dict.fromkeys(filter(None, found)))
