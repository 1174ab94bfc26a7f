"""Drawing one question over many seeds, and looking for what would let a teacher down."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, count
from typing import get_args

from quizgen.bank.notes import Mistake
from quizgen.bank.question import Question, Weakness
from quizgen.bank.source import Source
from quizgen.errors import Message, QuizgenError
from quizgen.problem.answers import accepts, distance, numbers_in
from quizgen.problem.draw import DrawKey, resume
from quizgen.problem.findings import FaultKind, Finding, Unsound
from quizgen.problem.kinds import is_numeric, room
from quizgen.problem.kinds.shapes import Options
from quizgen.problem.model import Part, Problem
from quizgen.problem.multiple_choice import as_multiple_choice
from quizgen.problem.rounding_simulation import honest_answers
from quizgen.problem.search import Draw, search
from quizgen.problem.solve import picture_faults, solve
from quizgen.problem.weakness import in_every_draw, in_one_draw

# Choosing options takes as long as the draw itself, so only the first seeds go through it.
MULTIPLE_CHOICE_SEEDS = 100

# To say that something holds in every draw takes this many. Fewer seeds than the least skip it.
FEWEST_FOR_EVERY, DRAWS_FOR_EVERY = 10, 100

_NUMBER = re.compile(r"-?(?:\\infty|\d+(?:\.\d+|/[1-9]\d*)?)")


@dataclass
class Fault:
    kind: FaultKind | Weakness
    message: str
    seed: str  # the first that has it
    count: int = 0  # how many seeds have it
    multiple_choice: bool = False


@dataclass
class Audit:
    question: str
    draws: int = 0  # fewer than the seeds if a draw failed, for that ends the audit
    variants: int = 0
    mean_tries: float = 0
    most_tries: int = 0
    # How often each letter is right: in the question's own choices, and with --multiple-choice.
    letters: Counter[str] = field(default_factory=Counter)
    multiple_choice_letters: Counter[str] = field(default_factory=Counter)
    faults: list[Fault] = field(default_factory=list)
    weak: list[Fault] = field(default_factory=list)  # advice: the question is right as it is


def audit(
    question: Question,
    seeds: Sequence[str],
    mistakes: Mapping[str, Mistake],
    proofread: Callable[[Problem], Iterable[Finding]] = lambda problem: (),
) -> Audit:
    """`proofread` finds the faults of a problem's text, which this package cannot render."""
    result = Audit(question.id)
    faults: dict[tuple[str, str], Fault] = {}
    problems: list[Problem] = []
    tries: list[int] = []
    variants: set[str] = set()
    source = Source(question.file, question.text)

    def note(seed: str, findings: Iterable[Finding]) -> None:
        for at, finding in {(f.kind, f.place): f for f in findings}.items():
            text, key = finding.message, finding.key
            message = Message(text, where=source.where(key)) if key else text
            first = Fault(finding.kind, message, seed, 0, finding.multiple_choice)
            faults.setdefault(at, first).count += 1

    for seed in seeds:
        try:
            found = _search(question, seed)
            problem = choices = solve(question, found, {})
            if len(tries) < MULTIPLE_CHOICE_SEEDS:
                choices = as_multiple_choice(question, problem, DrawKey(seed), mistakes)
            faults_found = [*faults_of(question, problem, choices)]
        except QuizgenError as error:
            failure = error.kind if isinstance(error, Unsound) else "draw"
            note(seed, [Finding(failure, "", error.message)])
            break
        tries.append(found.tries)
        variants.add(found.variant)
        problems += [problem][: DRAWS_FOR_EVERY - len(problems)]
        note(seed, in_one_draw(question, problem))
        note(seed, [Finding(flaw.kind, flaw.text, f"{flaw.text}.") for flaw in found.flaws])
        note(seed, [Finding("picture", text, text) for text in picture_faults(question)])
        # Of two findings in one place the later is kept, so the plain form goes last.
        findings = [finding._replace(multiple_choice=True) for finding in proofread(choices)]
        note(seed, [*findings, *faults_found, *proofread(problem)])
        for part, choice in zip(problem.parts, choices.parts, strict=True):
            if not isinstance(room(choice), Options):
                continue
            tally = result.letters if part.options else result.multiple_choice_letters
            right = choice.printed.split()
            tally.update({option.letter: int(option.letter in right) for option in choice.options})

    result.draws, result.variants = len(tries), len(variants)
    for fault in faults.values():
        if fault.kind not in question.on_purpose:
            (result.weak if fault.kind in get_args(Weakness) else result.faults).append(fault)
    if tries:
        result.mean_tries, result.most_tries = round(sum(tries) / len(tries), 2), max(tries)
    if len(problems) >= FEWEST_FOR_EVERY:
        settled = _always_weak(question, problems)
        result.weak += [Fault(each.kind, each.message, seeds[0], len(tries)) for each in settled]
    return result


def _search(question: Question, seed: str) -> Draw:
    return search(question, DrawKey(seed).for_roll(question, 0), {}, ())


def _always_weak(question: Question, problems: list[Problem]) -> list[Finding]:
    """What holds in `problems`, and in as many more draws as it takes to rule out chance."""
    for more in count():
        found = [w for w in in_every_draw(question, problems) if w.kind not in question.on_purpose]
        if not found or len(problems) >= DRAWS_FOR_EVERY:
            break
        try:
            problems = [*problems, solve(question, _search(question, f"more {more}"), {})]
        except QuizgenError:  # more seeds will meet this fault, and name a seed for it
            return []
    return found


def faults_of(question: Question, problem: Problem, choices: Problem) -> Iterator[Finding]:
    """What is wrong with one problem, and with `choices`, its multiple-choice form."""
    yield from _honest_answers_refused(question, problem)
    for index, (part, choice) in enumerate(zip(problem.parts, choices.parts, strict=True)):
        found = [*_mistakes_accepted(part)]
        if part.options or part.variables:
            found += _options_alike(choice)
        elif choice.options:
            found += _options_too_near(part, choice)
        yield from (finding._replace(key=("parts", index)) for finding in found)


def _honest_answers_refused(question: Question, problem: Problem) -> Iterator[Finding]:
    for who, part, written in honest_answers(problem, resume(question, problem)):
        if not accepts(part, written):
            wrote = " ".join(f"{x:.10g}" for x in written.flat)
            yield Finding(
                "tolerance",
                part.label,
                f"In part ({part.label}), a student who {who} gets {wrote}, and the key accepts "
                f"only {part.printed} ± {part.tolerance:g}. Ask for fewer decimals, or split the "
                "long formula into the steps that a student would write down.",
                key=("parts", [each.label for each in problem.parts].index(part.label)),
            )


def _mistakes_accepted(part: Part) -> Iterator[Finding]:
    for wrong in () if part.accept else part.wrong:
        if wrong.printed == part.printed or (
            is_numeric(part) and accepts(part, numbers_in(wrong.printed))
        ):
            yield Finding(
                "mistake",
                f"{part.label} {wrong.mistake}",
                f'In part ({part.label}), mistake "{wrong.mistake}" gives {wrong.printed}, which '
                'the key accepts. Rule out such draws with "require".',
            )


def _options_alike(part: Part) -> Iterator[Finding]:
    for a, b in combinations(part.options, 2):
        if _meaning(a.text) == _meaning(b.text):
            yield Finding(
                "options",
                part.label,
                f'In part ({part.label}), options "{a.text}" and "{b.text}" say the same. '
                'Reword one, or rule out such draws with "require".',
            )


def _meaning(text: str) -> str:
    """The same for "$0.50$" and "1/2."."""
    text = re.sub(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", text)
    text = re.sub(r"[\s${}]|\\[,;]", "", text).removesuffix(".")
    return _NUMBER.sub(lambda x: x[0] if "inf" in x[0] else str(Fraction(x[0])), text)


def _options_too_near(part: Part, choice: Part) -> Iterator[Finding]:
    """The values are read back from the options' text, as a student reads them."""
    values = {}
    for option in choice.options:
        tex = option.text.split("$")[1].replace(r"\,", "")
        values[option.letter] = numbers_in(" ".join(_NUMBER.findall(tex)).replace(r"\infty", "inf"))
    where = f"As multiple choice, in part ({part.label}),"
    for a, b in combinations(values, 2):
        if accepts(part, values[a], values[b]):
            message = f"{where} options {a} and {b} lie within tolerance of each other."
            yield Finding("options", part.label, message, multiple_choice=True)
    if distance(values[choice.printed].ravel(), numbers_in(part.printed).ravel()):
        message = f"{where} option {choice.printed} is not the key, {part.printed}."
        yield Finding("options", part.label, message, multiple_choice=True)
