"""quizgen show"""

from argparse import ArgumentParser, Namespace

import numpy as np

from quizgen.bank.folders import Bank
from quizgen.cli import options
from quizgen.cli.output import print_json, say, warn
from quizgen.errors import QuizgenError
from quizgen.language import words
from quizgen.problem.answers import as_data
from quizgen.problem.draw import DrawKey, draw, new_seed
from quizgen.tracing.model import Trace, TraceLine
from quizgen.tracing.tracer import Tracer
from quizgen.tracing.wording import entry_name, stages


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a question, such as attention/one-head")
    parser.add_argument("--seed", metavar="S", help="gives the numbers of version A for this seed")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help='your own numbers, such as "V=[[1,0],[0,1],[1,1]]"; may be repeated',
    )
    parser.add_argument("--multiple-choice", action="store_true", help="numeric parts as choices")
    parser.add_argument(
        "--explain",
        metavar="PART[:ROW,COLUMN]",
        help="work out one entry of an answer, counted from 1, as in a:2,3",
    )
    options.add_bank(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> int:
    bank = Bank(args.bank)
    question = bank.question(args.id)
    key = DrawKey(args.seed or new_seed())
    problem = draw(question, key, own=_own_numbers(args.set))
    trace = None if args.explain is None else Tracer(question, problem).explain(args.explain)
    if args.multiple_choice:
        from quizgen.problem.multiple_choice import as_multiple_choice

        problem = as_multiple_choice(question, problem, key, bank.mistakes)
    if args.json:
        explained = {"explanation": [_as_json(line) for line in trace.lines]} if trace else {}
        print_json(problem.model_dump(mode="json") | {"seed": key.seed} | explained)
    else:
        from quizgen.render.text import problem_text

        text = problem_text(problem, bank.mistakes).rstrip()
        say("\n\n".join([text, *([_as_text(trace)] if trace else []), f"Seed: {key.seed}"]))
    warn(problem.warnings)
    return 0


def _as_json(line: TraceLine) -> dict[str, object]:
    cells = [{"name": name, "at": [i + 1 for i in at]} for name, at in line.cells]
    value = as_data(np.asarray(line.value))
    return {"text": line.text, "tex": line.tex, "value": value, "cells": cells}


def _as_text(trace: Trace) -> str:
    from quizgen.render.text import plain

    title = f"Working of ({trace.part}) {entry_name(trace.at, words('en')).lower()}".rstrip()
    rows = [title, "─" * len(title)]
    for caption, lines in stages(trace, words("en")):
        rows += filter(None, [plain(caption), *(f"    {line.text}" for line in lines)])
    return "\n".join(rows)


def _own_numbers(settings: list[str]) -> dict[str, str]:
    own = {}
    for setting in settings:
        name, _, value = (piece.strip() for piece in setting.partition("="))
        if not value:
            raise QuizgenError(f'--set takes NAME=VALUE, as in "V=[[1,0],[0,1]]", not "{setting}".')
        if name in own:
            raise QuizgenError(f'--set gives "{name}" twice. Keep one.')
        own[name] = value
    return own
