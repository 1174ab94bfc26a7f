"""Options that several commands share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any


def for_job(args: Namespace, **changes: Any) -> dict[str, Any]:
    """Return the options as keyword arguments for the job, whose parameters they are named after.

    One that was not given is left to the job's default, except that `jobs` then uses every core.
    """
    given = {name: value for name, value in vars(args).items() if name != "json"} | changes
    return {name: value for name, value in given.items() if value is not None or name == "jobs"}


def add_bank(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--bank",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="add your own questions to the shipped ones",
    )


def add_topics(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--topic", action="append", dest="topics", metavar="T", help="a topic; may be repeated"
    )


def add_formats(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        action="append",
        dest="formats",
        choices=["pdf", "html", "tex", "docx"],
        type=str.lower,
        help="may be repeated",
    )


def add_engine(parser: ArgumentParser, help: str) -> None:
    parser.add_argument("--engine", choices=["weasyprint", "typst"], type=str.lower, help=help)


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument("--jobs", type=int, metavar="N", help="processes (default: one per core)")


def add_page(parser: ArgumentParser) -> None:
    parser.add_argument("--paper", choices=["a4", "letter"], type=str.lower)
    parser.add_argument("--large-print", action="store_true", default=None, help="18 pt or more")
    parser.add_argument(
        "--large-print-for", action="append", metavar="ID", help="large print for one student"
    )


def add_run(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="a run's folder")
