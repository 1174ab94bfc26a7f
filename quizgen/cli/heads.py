"""quizgen heads"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from quizgen.cli.output import command, print_json, say, warn
from quizgen.errors import counted
from quizgen.gpt2_questions.model import GPT2
from quizgen.jobs.heads import heads


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("sentence", metavar="SENTENCE", help="in quotes; 5 to 16 words work best")
    add("--bank", type=Path, required=True, metavar="DIR", help="your bank's folder")
    add("--model", default=GPT2, metavar="NAME-OR-DIR", help=f"default: {GPT2}")
    add("--json", action="store_true", help="print the tokens and every head's weights")


def run(args: Namespace) -> int:
    found = heads(args.sentence, args.bank, model=args.model)
    if args.json:
        print_json(found.as_data())
    elif found.questions:
        say("\n  ".join([f"{counted(len(found.questions), 'question')}:", *found.questions]))
        say(f"\nLook at one:\n  {command('show', found.questions[0], '--bank', args.bank)}")
    warn(found.warnings)
    return 0
