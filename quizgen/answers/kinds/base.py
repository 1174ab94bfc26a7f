"""What marking asks of a kind of answer."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from quizgen.answers.compare import Cells
from quizgen.answers.reading import Reading
from quizgen.bank.question import PartSpec, Question
from quizgen.formula.working import Change, Working
from quizgen.problem.model import Part, Problem


@dataclass(frozen=True)
class Earned:
    share: float  # of the part's points
    cells: Cells | None = None  # which boxes are right
    follows: tuple[int, ...] = ()  # the earlier parts whose answers it goes on from


@dataclass(frozen=True)
class CarriedForward:
    """A part of a problem, with some of the student's earlier answers in place of the key's."""

    question: Question
    problem: Problem
    index: int  # of the part that is being marked
    earlier: Mapping[int, Reading]  # the answers that it goes on from
    slipped: tuple[int, ...]  # those of them that are not right
    chosen: bool  # whether each is one of several right answers
    working: Working  # with their numbers in it

    @property
    def part(self) -> Part:
        return self.problem.parts[self.index]

    @property
    def spec(self) -> PartSpec:
        return self.question.parts[self.index]


class AnswerKind(ABC):
    """A kind needs the first two methods. Without the rest, it has no follow-through."""

    by_hand = False  # whether only a person can mark it

    @abstractmethod
    def read(self, text: str, part: Part) -> Reading:
        """Read text that is normalised and not empty. It may raise UnreadableError."""

    @abstractmethod
    def credit(self, reading: Reading, printed: str, part: Part) -> Earned:
        """Return what the answer earns if `printed` is the key."""

    def printed(self, reading: Reading) -> str:
        """Return the answer as a key would print it."""
        return " ".join(reading.letters)

    def read_quickly(self, typed: str, part: Part) -> Reading | None:
        """The reading of an answer that is typed just as keys print, as most are."""
        return None

    def matches(self, reading: Reading, printed: str, part: Part) -> bool:
        return self.credit(reading, printed, part).share == 1

    def distance(self, reading: Reading, printed: str) -> Fraction:
        """Return how far it is from `printed`. Of the mistakes that match, the nearest is named."""
        return Fraction(0)

    def written(self, typed: str, part: Part) -> list[list[str]]:
        """The text of a readable answer, in the shape of `Earned.cells`."""
        return [[typed]]

    # As the earlier answer, from which another goes on.

    def feeds(self, later: Part) -> bool:
        """Whether an answer of this kind can go into the working of a later part."""
        return True

    def allows_follow_through(self, reading: Reading, part: Part, chosen: bool) -> bool:
        """Whether a later part can earn points from this answer.

        If `chosen`, it is one of several right answers.
        """
        return False

    def changes(self, reading: Reading, part: Part) -> dict[str, Change]:
        """The steps that it replaces in the working."""
        return {}

    def is_guessable(self, reading: Reading, part: Part, problem: Problem) -> bool:
        """Whether someone who did no work might well write it."""
        return False

    def is_slip(self, reading: Reading, part: Part, working: Working, needs: Iterable[str]) -> bool:
        """Whether a wrong answer is close enough to the key to come from honest work."""
        return False

    # As the later answer.

    def following(self, carried: CarriedForward) -> str:
        """The printed answer that follows from the earlier ones, or "" if none does."""
        return ""

    def going_on(self, reading: Reading, carried: CarriedForward, to_beat: float) -> Earned:
        """Return what it earns by follow-through. A share up to `to_beat` may be given as 0."""
        printed = self.following(carried)
        return self.credit(reading, printed, carried.part) if printed else Earned(0)

    def repeats(self, reading: Reading, earlier: Reading) -> bool:
        """Whether it only copies an earlier answer."""
        return False

    def needs_no_work(self, reading: Reading, part: Part, problem: Problem) -> bool:
        """Whether a mistake that gives this answer has left nothing to do."""
        return False


def beyond_guessing(right: list[bool], key: Sequence[Hashable]) -> float:
    """Return the share earned beyond a guess: for a mask, the 1s found less the 0s missed."""
    groups: dict[Hashable, list[bool]] = {}
    for ok, value in zip(right, key, strict=True):
        groups.setdefault(value, []).append(ok)
    shares = [sum(group) / len(group) for group in groups.values()]
    return shares[0] if len(shares) == 1 else max(0, sum(shares) - 1) / (len(shares) - 1)
