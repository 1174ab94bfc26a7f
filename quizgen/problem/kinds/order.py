"""Items to put in order."""

from string import ascii_uppercase
from typing import Any

from quizgen.bank.question import PartSpec
from quizgen.formula.sampler import Sampler
from quizgen.problem.kinds.shapes import Final, Letters, Sign, items
from quizgen.problem.model import Option, Part, Wrong
from quizgen.problem.solved import Solved


def build(spec: PartSpec, index: int, solved: Solved) -> dict[str, Any]:
    texts = solved.distinct([solved.handout(item) for item in spec.order])
    sampler = Sampler(solved.exact.key, "order", index)
    fields = lettered(texts, list(range(len(texts))), sampler)
    return {"kind": "order", "wrong": wrong_answers(spec, solved, texts, fields), **fields}


def lettered(texts: list[str], right: list[int], sampler: Sampler) -> dict[str, Any]:
    """`texts`, shuffled and lettered, and the letters of those whose indices are in `right`.

    The key is never A B C… Nor is it shifted along, as B C A is. Ruling out all the shifts alike
    leaves each letter equally likely in each box. With only two items, every order is a shift.
    """
    count = len(texts)
    while True:
        printed = sampler.shuffled(range(count))
        places = [printed.index(item) for item in right]
        if count < 3 or len({(place - box) % count for box, place in enumerate(places)}) > 1:
            break
    letters = [ascii_uppercase[place] for place in places]
    return {
        "options": [
            Option(letter=letter, text=texts[item], why="", place=item)
            for letter, item in zip(ascii_uppercase, printed, strict=False)
        ],
        "answer": letters,
        "printed": " ".join(letters),
    }


def wrong_answers(
    spec: PartSpec, solved: Solved, texts: list[str], fields: dict[str, Any]
) -> list[Wrong]:
    """The letters that each of the part's mistakes gives. `texts` are its items, as listed."""
    letter = {option.text: option.letter for option in fields["options"]}
    boxes, found = len(fields["answer"]), []
    for mistake, formula in spec.mistakes.items():
        value = solved.draw.working.evaluate(formula)
        numbers = value.tolist() if value.shape == (boxes,) and value.dtype != bool else [0]
        if not set(numbers) <= set(range(1, len(texts) + 1)):
            raise formula.error(f"must list {boxes} whole numbers from 1 to {len(texts)}")
        if spec.order and len(set(numbers)) < boxes:
            raise formula.error("must use each item once")
        letters = [letter[texts[int(number) - 1]] for number in numbers]
        if letters != fields["answer"]:
            found.append(Wrong(mistake=mistake, answer=list(letters), printed=" ".join(letters)))
        elif not formula.names:  # a drawn one may be right by chance
            raise formula.error("gives the right answer")
    return found


def room(part: Part) -> Letters:
    return Letters(items(part), len(part.options))


def final(part: Part) -> Final:
    return Final(text=part.printed, letters=tuple(part.printed.split()), accepts="in this order")


def sign(part: Part, wrong: Wrong) -> Sign:
    return Sign(tuple(wrong.printed.split()))
