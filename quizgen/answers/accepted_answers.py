"""Further answers that a teacher has ruled right."""

from quizgen.answers.kinds import fitting, kind_of, read_answer
from quizgen.answers.reading import Reading, Unreadable
from quizgen.bank.notes import Frozen
from quizgen.errors import QuizgenError, did_you_mean
from quizgen.problem.model import Part, Problem


class Accepted(Frozen):
    answers: tuple[str, ...] = ()  # as keys print; they hold for one version only
    mistakes: tuple[str, ...] = ()  # whatever these give in each version
    options: tuple[tuple[int, ...], ...] = ()  # lettered answers, by places in the question's file

    @property
    def everywhere(self) -> bool:
        """Whether it means the same in every version."""
        return not self.answers

    def __or__(self, other: "Accepted") -> "Accepted":
        return Accepted(
            answers=self.answers + other.answers,
            mistakes=self.mistakes + other.mistakes,
            options=self.options + other.options,
        )

    def printed(self, part: Part) -> list[str]:
        """The answers that it makes right in this version of the part."""
        letters = {option.place: option.letter for option in part.options}
        return [
            *self.answers,
            *(wrong.printed for wrong in part.wrong if wrong.mistake in self.mistakes),
            *(" ".join(letters[place] for place in places) for places in self.options),
        ]


def accept(problem: Problem, part: Part, text: str) -> Accepted:
    """Read what a teacher accepts: a listed mistake's id, or an answer to this version."""
    kind, mistakes = kind_of(part), sorted({wrong.mistake for wrong in part.wrong})
    if kind.by_hand:
        raise QuizgenError("An open question has no key to add to. Give the points by hand.")
    if text.strip() in mistakes:
        return Accepted(mistakes=(text.strip(),))
    reading = read_answer(text, part)
    if not isinstance(reading, Reading) or "?" in text:
        reason = reading.reason if isinstance(reading, Unreadable) else "Give a whole answer."
        listed = f" Its listed mistakes are {', '.join(mistakes)}." if mistakes else ""
        raise QuizgenError(
            f'"{text}" is neither an answer to this part of {problem.question} nor one of its '
            f"mistakes. {reason}{did_you_mean(text, mistakes) or listed}"
        )
    places = {o.letter: o.place for o in part.options if o.place is not None}
    if places:
        return Accepted(options=(tuple(places[letter] for letter in reading.letters),))
    if part.options and (found := fitting(reading, part)):  # an option that a mistake gave
        return Accepted(mistakes=tuple(wrong.mistake for wrong in found))
    return Accepted(answers=(kind.printed(reading),))
