"""quizgen new"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from quizgen.cli.output import command, say, warn
from quizgen.jobs.new import DEFAULT_BANK, new


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a topic and a name, such as softmax/two-keys")
    parser.add_argument("--from", dest="start_from", metavar="ID", help="a question to copy")
    parser.add_argument(
        "--bank", type=Path, metavar="DIR", help=f"your bank's folder (default: {DEFAULT_BANK})"
    )


def run(args: Namespace) -> int:
    bank = args.bank or DEFAULT_BANK
    started = new(args.id, start_from=args.start_from, bank=bank)
    id = f"{started.path.parent.name}/{started.path.stem}"
    if not args.bank:
        say(f"No --bank was given, so your bank is the folder {DEFAULT_BANK}.")
    warn(started.warnings)
    say(f"Wrote {started.path}. Edit it, then look at it, check it and print it:\n")
    for words in (["show", id], ["check", id], ["make", "--question", id]):
        say(f"  {command(*words, '--bank', bank)}")
    return 0
