"""The command that opens the teacher's page."""

import sys
from argparse import Namespace
from pathlib import Path

from quizgen.cli.command import command, say
from quizgen.cli.flags import BANK, JOBS, switch, value
from quizgen.system.folders import OUTPUT
from quizgen.web.server import listening


@command(
    value("--port", "N", "default: any that is free", type=int, default=0),
    BANK,
    value("--out", "DIR", "where runs go (default: output)", type=Path, default=OUTPUT),
    JOBS,
    switch("--no-browser", "only print the address"),
)
def run_serve(args: Namespace) -> None:
    with listening(
        args.port, args.out, args.bank, args.jobs, browser=not args.no_browser
    ) as server:
        say(f"Open this address, and keep it to yourself:\n  {server.url}\n")
        say(f"Runs are saved in {args.out.resolve()}. Press Ctrl-C to stop.")
        sys.stdout.flush()
        server.run()
        if server.jobs.busy:
            say("Ending the job under way, and removing what it has written…")
    say("Stopped. Your draft is saved.")
