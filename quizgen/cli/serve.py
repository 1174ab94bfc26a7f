"""quizgen serve"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from quizgen.cli import options
from quizgen.cli.output import say
from quizgen.system.folders import OUTPUT


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=int, default=0, metavar="N", help="default: any that is free")
    options.add_bank(parser)
    add("--out", type=Path, default=OUTPUT, metavar="DIR", help="where runs go (default: output)")
    options.add_jobs(parser)
    add("--no-browser", action="store_true", help="only print the address")


def run(args: Namespace) -> int:
    from quizgen.web.server import Server  # Flask is slow to import

    with Server(args.port, args.out, args.bank, args.jobs) as server:
        say(f"Open this address, and keep it to yourself:\n  {server.url}\n")
        say(f"Runs are saved in {args.out.resolve()}. Press Ctrl-C to stop.")
        sys.stdout.flush()
        if not args.no_browser:
            server.open_browser()
        server.run()
        if server.busy:
            say("Ending the job under way, and removing what it has written…")
    say("Stopped. Your draft is saved.")
    return 0
