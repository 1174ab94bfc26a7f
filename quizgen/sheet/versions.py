"""Drawing one version of a sheet."""

from collections import Counter
from dataclasses import dataclass, field, replace
from string import ascii_uppercase

from quizgen.bank.notes import Mistake
from quizgen.bank.question import Question
from quizgen.formula.sampler import Sampler
from quizgen.problem.draw import DrawKey, draw
from quizgen.problem.model import Part, Problem
from quizgen.problem.points import with_points
from quizgen.problem.search import variant_of
from quizgen.sheet.parts import as_picked, without_parts
from quizgen.sheet.points import PartPoints
from quizgen.sheet.recipe import Pick
from quizgen.sheet.run import Version
from quizgen.sheet.seen import SeenByQuestion, SeenProblems, together
from quizgen.sheet.symbols import renamed

CODE_SIGNS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # none that reads as another: no 0, O, 1, I, L, U
MORE_DRAWS = 5  # for a problem that is too like one of an earlier version
MORE_DRAWS_AFTER_A_RUN = 20  # where students have seen the earlier one


@dataclass(frozen=True)
class Plan:
    """All that is needed to draw any version. It goes to worker processes in place of the bank."""

    seed: str
    picks: tuple[tuple[Pick, Question], ...]
    mistakes: dict[str, Mistake]
    multiple_choice: bool
    room: float
    points: PartPoints
    symbols: dict[str, str]
    distinct: bool  # whether the same numbers in another order count as a repeat
    seen: SeenByQuestion = field(default_factory=dict)  # in earlier runs, by everyone
    seen_by: dict[str, SeenByQuestion] = field(default_factory=dict)  # and by each student

    def only_for(self, student: str) -> "Plan":
        """Return the plan without what other students have seen, so that it is cheap to send."""
        return replace(self, seen_by={student: self.seen_by.get(student, {})})


def letter(index: int) -> str:
    """Return a version's label: A, B, …, Z, AA, AB, …"""
    rounds, last = divmod(index, 26)
    return (letter(rounds - 1) if rounds else "") + ascii_uppercase[last]


def lettered_versions(plan: Plan, count: int) -> list[Version]:
    """Draw versions A, B and so on. Each avoids those before it, and depends on none after it."""
    seen = together(plan.seen)
    return [_version(plan, letter(index), letter(index), seen) for index in range(count)]


def added_version(plan: Plan, label: str) -> Version:
    """Draw one more lettered version, after those that the plan has `seen`."""
    return _version(plan, label, label, together(plan.seen))


def own_version(plan: Plan, label: str, owner: str) -> Version:
    """Draw a version that depends on no other paper. `owner` tells a student from a spare."""
    seen = together(plan.seen, plan.seen_by.get(label, {}))
    return _version(plan, label, f"{owner} {label}", seen)


def _version(plan: Plan, label: str, keyed: str, seen: SeenByQuestion) -> Version:
    repeats: Counter[str] = Counter()
    known = {*plan.seen, *plan.seen_by.get(label, {})}
    problems = []
    for (pick, question), points in zip(plan.picks, plan.points, strict=True):
        key = DrawKey(plan.seed, keyed, repeats[question.id], pick.reroll)
        repeats[question.id] += 1
        earlier = seen.setdefault(question.id, SeenProblems())
        problem = _draw_unlike(earlier, question, key, pick, plan.distinct, question.id in known)
        earlier.add(problem)
        if plan.multiple_choice:
            from quizgen.problem.multiple_choice import as_multiple_choice  # it imports SymPy

            problem = as_multiple_choice(question, problem, key, plan.mistakes)
        problem = renamed(without_parts(problem, pick.leave_out), plan.symbols)
        room = plan.room if pick.room is None else pick.room
        parts = [_with_room(part, room) for part in map(with_points, problem.parts, points)]
        minutes = as_picked(pick, question).minutes
        problems.append(problem.model_copy(update={"minutes": minutes, "parts": tuple(parts)}))
    return Version(label=label, code=code_of(plan.seed, keyed, problems), problems=tuple(problems))


def _draw_unlike(
    earlier: SeenProblems, question: Question, key: DrawKey, pick: Pick, distinct: bool, known: bool
) -> Problem:
    """Draw a problem with other givens and, if a few more draws find one, other answers too.

    With `distinct`, or if the question is `known` from another run, its numbers are not earlier
    ones in another order either.
    """

    def likeness(problem: Problem) -> tuple[bool, bool, int]:
        rearranged = (distinct or known) and earlier.has_numbers_of(problem)
        return rearranged, earlier.has_answers_of(problem), earlier.parts_in_common(problem)

    avoid = set(earlier.variants)
    kept = other = draw(question, key, own=pick.set, avoid=avoid)
    for _ in range(MORE_DRAWS_AFTER_A_RUN if known else MORE_DRAWS):
        if not any(likeness(other)) or not question.chances:
            break
        avoid.add(variant_of(other.given))
        other = draw(question, key, own=pick.set, avoid=avoid)
        if variant_of(other.given) in avoid or len(other.warnings) > len(kept.warnings):
            break
        kept = min(kept, other, key=likeness)
    if known and question.chances and likeness(kept)[0] and not kept.warnings:
        warning = (
            f"{question.called} has so few variants that its numbers are earlier ones rearranged."
        )
        return kept.model_copy(update={"warnings": (warning,)})
    return kept


def _with_room(part: Part, factor: float) -> Part:
    return part if factor == 1 else part.model_copy(update={"room": part.room * factor})


def code_of(seed: str, keyed: str, problems: list[Problem]) -> str:
    """Return a paper's code. It changes whenever the answers can, so a key fits one paper only."""
    asked = [
        f"{problem.question} {variant_of(problem.given)} {[part.printed for part in problem.parts]}"
        for problem in problems
    ]
    sampler = Sampler(seed, keyed, "code", *asked)
    signs = "".join(CODE_SIGNS[sampler.below(len(CODE_SIGNS))] for _ in range(8))
    return f"{signs[:4]}-{signs[4:]}"
