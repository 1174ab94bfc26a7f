"""The commands that list questions, and that write new ones."""

from argparse import Namespace
from itertools import groupby

import quizgen
from quizgen.bank.folders import Bank
from quizgen.cli.command import BANK, JSON, TOPICS, call, command, switch, value
from quizgen.cli.output import command_line, print_json, say, say_list, warn
from quizgen.errors import counted
from quizgen.jobs.new import DEFAULT_BANK


@command(TOPICS, BANK, JSON)
def run_list(args: Namespace) -> None:
    bank = Bank(args.bank)
    questions = bank.listings(args.topics or ())
    if args.json:
        print_json([question._asdict() for question in questions])
        return
    width = max(len(question.id) for question in questions)
    for topic, members in groupby(questions, lambda question: question.topic):
        say(bank.topics[topic].title)
        for q in members:
            marks = ("R" if q.randomized else " ") + ("C" if q.calculator else " ")
            say(f"  {q.id:{width}}  {q.level:8} {q.minutes:3g} min  {marks}  {q.title}")
        say()
    say(f"{counted(len(questions), 'question')}. R: new numbers each time. C: needs a calculator.")


@command(
    value("id", "ID", "a topic and a name, such as softmax/two-keys"),
    value("--from", "ID", "a question to copy", dest="start_from"),
    value("--bank", "DIR", f"your bank's folder (default: {DEFAULT_BANK})"),
)
def run_new(args: Namespace) -> None:
    started = call(quizgen.new, **vars(args))
    id = f"{started.path.parent.name}/{started.path.stem}"
    if not args.bank:
        say(f"No --bank was given, so your bank is the folder {DEFAULT_BANK}.")
    warn(started.warnings)
    say(f"Wrote {started.path}. Edit it, then look at it, check it and print it:\n")
    for words in (["show", id], ["check", id], ["make", "--question", id]):
        say(f"  {command_line(*words, '--bank', started.path.parents[1])}")


@command(
    value("sentence", "SENTENCE", "in quotes; 5 to 16 words work best"),
    value("--bank", "DIR", "your bank's folder", required=True),
    value("--model", "NAME-OR-DIR", "default: the smallest GPT-2"),
    switch("--json", "print the tokens and every head's weights"),
)
def run_heads(args: Namespace) -> None:
    found = call(quizgen.heads, **vars(args))
    if args.json:
        print_json(found.as_data())
    elif found.questions:
        say_list(counted(len(found.questions), "question"), found.questions)
        say_list("\nLook at one", [command_line("show", found.questions[0], "--bank", args.bank)])
    warn(found.warnings)


@command(
    value("--out", "FILE", "a .ipynb or a .py file"),
    switch("--force", "replace --out, with any work that is in it"),
)
def run_code(args: Namespace) -> None:
    path = call(quizgen.code, **vars(args)).path
    how = "Edit it, and run it with Python" if path.suffix == ".py" else "Open it in Jupyter"
    say(f"Wrote {path}. {how}.")
