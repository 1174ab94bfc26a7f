"""The commands that list questions, and that write new ones."""

from argparse import Namespace
from itertools import groupby

import quizgen
from quizgen.bank.folders import Bank
from quizgen.cli.command import command, command_line, job, print_json, say, say_list
from quizgen.cli.flags import BANK, JSON, TOPICS, switch, value
from quizgen.errors import counted
from quizgen.jobs.new import DEFAULT_BANK, Started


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


@job(
    "new",
    value("id", "ID", "a topic and a name, such as softmax/two-keys"),
    value("--from", "ID", "a question to copy", dest="start_from"),
    value("--bank", "DIR", f"your bank's folder (default: {DEFAULT_BANK})"),
)
def run_new(started: Started, args: Namespace) -> None:
    id = f"{started.path.parent.name}/{started.path.stem}"
    if not args.bank:
        say(f"No --bank was given, so your bank is the folder {DEFAULT_BANK}.")
    say(f"Wrote {started.path}. Edit it, then look at it, check it and print it:\n")
    for words in (["show", id], ["check", id], ["make", "--question", id]):
        say(f"  {command_line(*words, '--bank', started.path.parents[1])}")


@job(
    "heads",
    value("sentence", "SENTENCE", "in quotes; 5 to 16 words work best"),
    value("--bank", "DIR", "your bank's folder", required=True),
    value("--model", "NAME-OR-DIR", "default: the smallest GPT-2"),
    switch("--json", "print the tokens and every head's weights"),
)
def run_heads(found: "quizgen.Heads", args: Namespace) -> None:
    if found.questions:
        say_list(counted(len(found.questions), "question"), found.questions)
        say_list("\nLook at one", [command_line("show", found.questions[0], "--bank", args.bank)])


@job(
    "code",
    value("--out", "FILE", "a .ipynb or a .py file"),
    switch("--force", "replace --out, with any work that is in it"),
)
def run_code(made: "quizgen.Exercises", args: Namespace) -> None:
    how = "Edit it, and run it with Python" if made.path.suffix == ".py" else "Open it in Jupyter"
    say(f"Wrote {made.path}. {how}.")
