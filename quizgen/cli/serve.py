"""The command that opens the teacher's page."""

import sys
from argparse import Namespace
from pathlib import Path

from quizgen.cli.command import BANK, JOBS, command, switch, value
from quizgen.cli.output import say
from quizgen.system.folders import OUTPUT
from quizgen.web.server import Server


@command(
    value("--port", "N", "default: any that is free", type=int, default=0),
    BANK,
    value("--out", "DIR", "where runs go (default: output)", type=Path, default=OUTPUT),
    JOBS,
    switch("--no-browser", "only print the address"),
)
def run_serve(args: Namespace) -> None:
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
