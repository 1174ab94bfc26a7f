"""Rulings: a part that is dropped, given to everyone, or has a further right answer."""

import re
from collections.abc import Iterable, Iterator, Sequence

from quizgen.answers.kinds import fitting, kind_of, read_answer
from quizgen.answers.reading import Reading, Unreadable
from quizgen.errors import QuizgenError, did_you_mean, some_of
from quizgen.grading.entries import Ruling, RulingAction
from quizgen.grading.parts import PartOfPaper, part_named, parts_of_paper
from quizgen.problem.model import Part, Problem
from quizgen.sheet.run import Run, Version, plain_code

Answers = tuple[str, ...]  # as keys print


class AppliedRulings:
    """What the standing rulings mean for one paper, by the part's name."""

    def __init__(self, run: Run, version: Version, rulings: Iterable[Ruling]) -> None:
        self.outright: dict[str, Ruling] = {}  # dropped, or given to everyone
        self.accepted: dict[str, Answers] = {}
        self.accepted_at: dict[int, int] = {}  # by problem: the source's number
        for ruling in rulings:
            for place in _parts_under(ruling, version):
                if ruling.action != "accept":
                    self.outright[place.name] = ruling
                elif (more := _accepted(run, version, place, ruling)) is not None:
                    self.accepted[place.name] = self.accepted.get(place.name, ()) + more
                    self.accepted_at[place.number] = ruling.source.number


def standing_rulings(rulings: Iterable[Ruling]) -> list[Ruling]:
    """The rulings that are not undone. An undo takes back the last ruling on its part."""
    kept: list[Ruling] = []
    for ruling in (ruling for ruling in rulings if ruling.source.counts):
        if ruling.action != "undo":
            kept.append(ruling)
        elif same := [index for index, each in enumerate(kept) if same_part(each, ruling)]:
            del kept[same[-1]]
    return kept


def rulings_in_force(rulings: Sequence[Ruling]) -> Iterator[Ruling]:
    """The standing rulings, less any drop or full marks that a later one has overruled."""
    for index, ruling in enumerate(rulings):
        later = (each for each in rulings[index + 1 :] if each.action != "accept")
        if ruling.action == "accept" or not any(same_part(each, ruling) for each in later):
            yield ruling


def same_part(one: Ruling, other: Ruling) -> bool:
    return (one.question, one.repeat, one.label) == (other.question, other.repeat, other.label)


def _parts_under(ruling: Ruling, version: Version) -> Iterator[PartOfPaper]:
    return (place for place in parts_of_paper(version) if place.is_under(ruling))


def describe_ruling(run: Run, ruling: Ruling) -> str:
    """Return a sentence such as: 1b is dropped."""
    part = part_called(run, ruling)
    papers = [version for version in run.versions if version.code == ruling.code]
    where = f" of version {papers[0].label}" if papers and len(run.versions) > 1 else ""
    return {
        "drop": f"{part} is dropped.",
        "full": f"Everyone gets full marks for {part}.",
        "accept": f'"{ruling.answer}"{where} is accepted for {part}.',
        "undo": f"The last ruling on {part} is undone.",
    }[ruling.action]


def part_called(run: Run, ruling: Ruling) -> str:
    """Return the name of a ruling's part: "1a" or, where papers differ, "topic/question:a"."""
    names = (place.name for place in _parts_under(ruling, run.versions[0]))
    return (not run.mixed and next(names, "")) or f"{ruling.question}:{ruling.label}"


def whole_question(part: str) -> str:
    """The name for all parts of this one's question: "1" for "1a", or an id without its ":a"."""
    return part.partition(":")[0] if "/" in part else "".join(filter(str.isdigit, part))


def make_rulings(
    run: Run, part: str, action: RulingAction, answer: str, version: str | None, why: str
) -> list[Ruling]:
    """Return a ruling for each part named: "1a", a question "1", or "topic/question:a"."""
    paper = find_version(run, version) if version else None
    if paper and action != "accept" and not run.mixed:
        raise QuizgenError("This ruling is for every version.", hint="Leave out --version.")
    found = _named(run, part, paper)
    repeats = {None if run.mixed else place.repeat for place in found}
    if len(repeats) > 1:
        raise QuizgenError(f'"{part}" is on the paper more than once. Give its number instead.')
    (repeat,) = repeats
    labels = dict.fromkeys(place.part.label for place in found)
    rulings = [Ruling(found[0].problem.question, repeat, each, action, why=why) for each in labels]
    if action != "accept":
        return rulings
    if len(rulings) > 1:
        names = some_of([part_called(run, ruling) for ruling in rulings])
        raise QuizgenError(f"An answer is accepted for one part. Choose one of {names}.")
    return [_accepting(run, rulings[0]._replace(answer=answer.strip()), paper)]


def find_version(run: Run, typed: str) -> Version:
    """The version with this label or code."""
    label = re.sub(r"(?i)^version\s*", "", typed.strip()).casefold()
    for version in run.versions:
        if version.label.casefold() == label or plain_code(version.code) == plain_code(typed):
            return version
    labels = some_of([version.label for version in run.versions])
    raise QuizgenError(f'This run has no version "{typed}". It has {labels}.')


def _named(run: Run, typed: str, paper: Version | None) -> list[PartOfPaper]:
    papers = [paper] if paper else run.versions if run.mixed else run.versions[:1]
    known = [place for version in papers for place in parts_of_paper(version)]
    if "/" in typed:
        id, _, label = typed.strip().partition(":")
        found = [p for p in known if p.problem.question == id and label in ("", p.part.label)]
    elif run.mixed and not paper:
        raise QuizgenError(
            f'The papers of this run hold different questions, so "{typed}" is not one part. '
            f'Name the question, as in "{known[0].problem.question}:a".',
            hint="Or add --version.",
        )
    else:
        name = part_named(typed)
        found = [p for p in known if name in (p.name, str(p.number), f"{p.number}{p.part.label}")]
    if not found:
        ids = (f"{p.problem.question}:{p.part.label}" if "/" in typed else p.name for p in known)
        names = list(dict.fromkeys(ids))
        near = did_you_mean(typed, names) if "/" in typed else ""
        raise QuizgenError(f'This run has no part "{typed}".{near} It has {some_of(names, 40)}.')
    return found


def _accepting(run: Run, ruling: Ruling, paper: Version | None) -> Ruling:
    """`ruling` with the paper on which its answer is meant, if that matters."""
    papers = [paper] if paper else run.versions
    found = [(version, place) for version in papers for place in _parts_under(ruling, version)]
    if _is_mistake(ruling, (place for _, place in found)):
        return ruling._replace(code=paper.code if paper else "")
    version, first = found[0]
    accept(first.problem, first.part, ruling.answer)  # or it says why not

    def asked(place: PartOfPaper) -> object:
        return place.problem.exact_given, place.part.printed, place.part.options

    if paper:
        return ruling._replace(code=paper.code)
    if any(asked(place) != asked(first) for _, place in found):
        raise QuizgenError(
            f'The versions differ in {part_called(run, ruling)}, so "{ruling.answer}" is not the '
            f"same answer on all of them. Say on which you read it.",
            hint=f"For example, add --version {version.label}.",
        )
    return ruling._replace(code=version.code)


def _is_mistake(ruling: Ruling, found: Iterable[PartOfPaper]) -> bool:
    return any(wrong.mistake == ruling.answer for place in found for wrong in place.part.wrong)


def _accepted(run: Run, version: Version, place: PartOfPaper, ruling: Ruling) -> Answers | None:
    """Return what a ruling makes right on this paper, or None if it does not hold for it."""
    if _is_mistake(ruling, [place]):
        is_meant = ruling.code in ("", version.code)
        return accept(place.problem, place.part, ruling.answer) if is_meant else None
    meant = (each for each in run.versions if each.code == ruling.code)
    there = next((p for each in meant for p in _parts_under(ruling, each)), None)
    if there is None or _is_mistake(ruling, [there]):
        return None
    same = (there.problem.exact_given, there.part) == (place.problem.exact_given, place.part)
    return accept(there.problem, there.part, ruling.answer, None if same else place.part)


def accept(problem: Problem, part: Part, text: str, other: Part | None = None) -> Answers | None:
    """Return the answers that a teacher's `text` makes right in a part, or in `other`.

    `text` is a listed mistake's id or an answer. `other` is the part in another version, for which
    a mistake or an option holds too. A value does not, and gives None.
    """
    mistakes, target = sorted({wrong.mistake for wrong in part.wrong}), other or part
    if kind_of(part).by_hand:
        raise QuizgenError("An open question has no key to add to. Give the points by hand.")
    if text.strip() in mistakes:
        return tuple(wrong.printed for wrong in target.wrong if wrong.mistake == text.strip())
    reading = read_answer(text, part)
    if not isinstance(reading, Reading) or "?" in text:
        reason = reading.reason if isinstance(reading, Unreadable) else "Give a whole answer."
        listed = f" Its listed mistakes are {', '.join(mistakes)}." if mistakes else ""
        raise QuizgenError(
            f'"{text}" is neither an answer to this part of {problem.question} nor one of its '
            f"mistakes. {reason}{did_you_mean(text, mistakes) or listed}"
        )
    if places := {o.letter: o.place for o in part.options if o.place is not None}:
        letters = {option.place: option.letter for option in target.options}
        return (" ".join(letters[places[letter]] for letter in reading.letters),)
    if part.options and (gave := {wrong.mistake for wrong in fitting(reading, part)}):
        return tuple(wrong.printed for wrong in target.wrong if wrong.mistake in gave)
    return None if other else (kind_of(part).printed(reading),)
