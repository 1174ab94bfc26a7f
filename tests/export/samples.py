"""Runs to export, and decimals to try on them."""

from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import cache

from quizgen.answers.compare import cell_matches
from quizgen.answers.kinds import read_answer
from quizgen.answers.reading import Reading
from quizgen.bank.folders import Bank
from quizgen.printing.prepare import settle
from quizgen.problem.model import Option, Part, Problem, cells
from quizgen.sheet.plan import plan_of, sheet_of
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.run import Run, Version
from quizgen.sheet.versions import lettered_versions

SEED = "a-secret-seed"


@cache
def drawn(*questions, versions=2, symbols=(), **settings):
    """A run of the named questions, or of the whole bank, without its pages."""
    settings["symbols"] = dict(symbols)
    ids = list(questions) or Bank().ids()
    recipe, bank = settle(Recipe().changed(questions=ids, seed=SEED, title="Quiz", **settings))
    plan = plan_of(recipe, bank)
    return Run(
        seed=SEED,
        sheet=sheet_of(recipe, plan, bank),
        recipe=f'seed = "{SEED}"',
        questions=dict.fromkeys(ids, ""),
        versions=lettered_versions(plan, versions),
    )


def run_of(*problems, **sheet):
    """A run of one question, with a version for each problem."""
    base = drawn("attention/one-head")
    versions = [Version(label=str(n), code="", problems=[p]) for n, p in enumerate(problems)]
    return base.model_copy(
        update={"versions": versions, "sheet": base.sheet.model_copy(update=sheet)}
    )


def problem_of(*parts, **fields):
    labelled = [p.model_copy(update={"label": "abcdef"[n]}) for n, p in enumerate(parts)]
    usual = {"question": "attention/one-head", "title": "Title", "prompt": "Prompt.", "minutes": 1}
    fixed = {"level": "core", "calculator": True, "given": {}, "exact_given": {}}
    return Problem(**usual | fields, **fixed, parts=labelled)


def numeric(printed, **fields):
    usual = {"kind": "matrix" if " " in printed else "number", "points": 1, "ask": "Find it."}
    return Part(**usual | fields, label="a", answer=0, printed=printed, step="x")


def choice(texts, right, why="", **fields):
    options = [
        Option(letter="ABCDEFGHIJKL"[n], text=text, why=why, place=n)
        for n, text in enumerate(texts)
    ]
    usual = {"label": "a", "kind": "choice", "points": 1, "ask": "Which?"}
    return Part(**usual | fields, options=options, answer=right.split(), printed=right)


def mark_accepts(typed, part, row, column):
    key, tolerance = cells(part.printed)[row][column], part.tolerance_at(row, column)
    read = read_answer(typed, part.model_copy(update={"printed": key, "tolerances": ()}))
    return isinstance(read, Reading) and cell_matches(read.cells[0][0], key, part, tolerance)


def probes(part, row, column, most_places=10):
    """Decimals at and around the key, its tolerance's ends, and each mistake's value."""
    margin = Decimal(repr(part.tolerance_at(row, column)))
    found = {"0", "1", "-1"}
    for printed in (part.printed, *(wrong.printed for wrong in part.wrong)):
        key = cells(printed)[row][column]
        if "inf" in key:
            continue
        value = Decimal(Fraction(key).numerator) / Fraction(key).denominator
        for places in {0, 1, 2, 3, 4, most_places}:
            unit = Decimal(1).scaleb(-places)
            for centre in (value, value - margin, value + margin):
                near = centre.quantize(unit, ROUND_HALF_UP)
                # `mark` forgives an exact answer one part in a billion.
                coarse = not places or unit > max(abs(value), 1) / Decimal(10**8)
                # Moodle compares floats, and forgives a difference in the 15th digit.
                seen = unit > abs(centre) / Decimal(10**13)
                steps = (-1, 0, 1) if (margin and seen) or coarse else (0,)
                found |= {f"{(near + step * unit).normalize() + 0:f}" for step in steps}
    # As numbers, 0.3 and 0.30 are the same, and only `mark` can tell them apart.
    return sorted(f"{Decimal(text):.2f}" if text[-2:-1] == "." else text for text in found)
