"""The commands that print problems with their answers."""

from argparse import Namespace

import numpy as np

from quizgen.bank.folders import Bank
from quizgen.cli.command import command, command_line, print_json, say, warn
from quizgen.cli.flags import BANK, JSON, RUN, repeated, switch, value
from quizgen.errors import QuizgenError, counted
from quizgen.language import words
from quizgen.problem.answers import as_data
from quizgen.problem.draw import DrawKey, draw, new_seed
from quizgen.render.text import plain, problem_text
from quizgen.sheet.store import read_run, run_folder
from quizgen.tracing.model import Trace, TraceLine
from quizgen.tracing.tracer import Tracer
from quizgen.tracing.wording import entry_name, stages


@command(
    value("id", "ID", "a question, such as attention/one-head"),
    value("--seed", "S", "gives the numbers of version A for this seed"),
    repeated("--set", "NAME=VALUE", 'your own numbers, such as "V=[[1,0],[0,1]]"', default=[]),
    switch("--multiple-choice", "numeric parts as choices"),
    value("--explain", "PART[:ROW,COLUMN]", "work out one entry, counted from 1, as in a:2,3"),
    BANK,
    JSON,
)
def run_show(args: Namespace) -> None:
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
        text = problem_text(problem, bank.mistakes).rstrip()
        say("\n\n".join([text, *([_as_text(trace)] if trace else []), f"Seed: {key.seed}"]))
    warn(problem.warnings)


def _as_json(line: TraceLine) -> dict[str, object]:
    cells = [{"name": name, "at": [i + 1 for i in at]} for name, at in line.cells]
    number = as_data(np.asarray(line.value))
    return {"text": line.text, "tex": line.tex, "value": number, "cells": cells}


def _as_text(trace: Trace) -> str:
    title = f"Working of ({trace.part}) {entry_name(trace.at, words('en')).lower()}".rstrip()
    rows = [title, "─" * len(title)]
    for caption, lines in stages(trace, words("en")):
        rows += filter(None, [plain(caption), *(f"    {line.text}" for line in lines)])
    return "\n".join(rows)


def _own_numbers(settings: list[str]) -> dict[str, str]:
    own = {}
    for setting in settings:
        name, _, typed = (piece.strip() for piece in setting.partition("="))
        if not typed:
            raise QuizgenError(f'--set takes NAME=VALUE, as in "V=[[1,0],[0,1]]", not "{setting}".')
        if name in own:
            raise QuizgenError(f'--set gives "{name}" twice. Keep one.')
        own[name] = typed
    return own


@command(RUN, value("code", "CODE", "as printed on the paper, such as K7Q2-9XM4"))
def run_key(args: Namespace) -> None:
    folder = run_folder(args.run)
    stored = read_run(folder)
    version = stored.version_with(args.code)
    for number, problem in enumerate(version.problems, 1):
        say(f"{number}. {problem_text(problem, stored.sheet.mistakes).rstrip()}\n\n")

    holders = [f"{s.name} ({s.id})" for s in stored.students if s.version == version.label]
    who = holders[0] if len(holders) == 1 else counted(len(holders), "student")
    say(f"Version {version.label}, code {version.code}{f', given to {who}' if holders else ''}.")
    files = [f"  {folder / name}" for name in version.keys if (folder / name).is_file()]
    say("\n".join(files) or f"To rebuild its printed key: {command_line('reprint', folder)}")
