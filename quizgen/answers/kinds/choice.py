"""One option, or any number of them. Its twin is templates/practice/kinds/choice.js."""

import re

from quizgen.answers.arithmetic import UnreadableError
from quizgen.answers.kinds.base import AnswerKind, CarriedForward, Earned, beyond_guessing
from quizgen.answers.reading import Reading, normalise
from quizgen.problem import answers
from quizgen.problem.model import Part

MARKDOWN = re.compile(r"`|(?<!\S)\*+(?=\w)|(?<=\w)\*+(?![\w(])")  # code and emphasis
NUMBER = re.compile(r"-?[0-9./]+")


class Choice(AnswerKind):
    def read_quickly(self, typed: str, part: Part) -> Reading | None:
        return Reading(letters=(typed,)) if any(typed == o.letter for o in part.options) else None

    def read(self, text: str, part: Part) -> Reading:
        known = [option.letter for option in part.options]
        words = [w for w in re.split(r"[\s,;.:()&+]+", text.upper()) if w not in ("AND", "OPTION")]
        chosen = "".join(words)
        if part.many and chosen == "NONE":
            return Reading()
        if not chosen or not set(chosen) <= set(known) or (len(chosen) > 1 and not part.many):
            if letter := _with_text(text, part):
                return Reading(letters=(letter,))
            wanted = "one or more letters" if part.many else "one letter"
            raise UnreadableError(f"Give {wanted} from {known[0]} to {known[-1]}.")
        if _with_text(text, part, any_case=False) not in ("", chosen):
            raise UnreadableError("This is one option's letter, and another's text. Use a capital.")
        return Reading(letters=tuple(letter for letter in known if letter in chosen))

    def credit(self, reading: Reading, printed: str, part: Part) -> Earned:
        chosen, key = set(reading.letters), set(printed.split())
        if not (part.many and chosen):
            return Earned(float(chosen == key))
        letters = [option.letter for option in part.options]
        right = [(letter in chosen) == (letter in key) for letter in letters]
        return Earned(beyond_guessing(right, [letter in key for letter in letters]))

    def matches(self, reading: Reading, printed: str, part: Part) -> bool:
        return set(reading.letters) == set(printed.split())

    def following(self, carried: CarriedForward) -> str:
        options = carried.part.options
        right = answers.answer_of(carried.spec, carried.question, carried.working)
        letters = [o.letter for o in options if o.place is not None and right[o.place]]
        return " ".join(letters) if len(letters) < len(options) else ""


def _with_text(text: str, part: Part, *, any_case: bool = True) -> str:
    """The letter of the one option whose words these are, as a form exports them."""

    def words(text: str) -> list[str]:
        return (text.casefold() if any_case else text).rstrip(".").split()

    shown = {option.letter: normalise(MARKDOWN.sub("", option.text)) for option in part.options}
    if text.isdigit() and not all(NUMBER.fullmatch(each) for each in shown.values()):
        return ""  # it could mean the second option
    found = [letter for letter, each in shown.items() if words(each) == words(text)]
    return found[0] if len(found) == 1 else ""
