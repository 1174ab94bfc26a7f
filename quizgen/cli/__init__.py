"""The command line. Each command declares its arguments, calls a job and prints the result."""

import argparse
import os
import re
import sys
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module
from typing import NoReturn

from quizgen.cli.command import prepare_streams, say
from quizgen.errors import QuizgenError, did_you_mean
from quizgen.system.garbage_collection import collect_seldom
from quizgen.system.interrupts import stoppable

# For each command, the module that has it as `run_NAME`, and what it does.
COMMANDS = {
    "make": ("papers", "make handouts and their answer keys"),
    "list": ("bank", "list the questions in the bank"),
    "show": ("show", "show one draw of a question, with its key"),
    "check": ("check", "audit questions over many seeds"),
    "new": ("bank", "start a question of your own"),
    "heads": ("bank", "write questions on what GPT-2's heads do with a sentence"),
    "reprint": ("papers", "rebuild a run's files from its run.json"),
    "key": ("show", "find the key for the code printed on a paper"),
    "practice": ("online", "write a page on which students test themselves"),
    "code": ("bank", "write a notebook of exercises in code"),
    "makeup": ("papers", "add a make-up paper to a run"),
    "scan": ("marks", "read scanned papers into the mark book"),
    "mark": ("marks", "mark a class's answers"),
    "regrade": ("appeals", "drop a part, give it to all, or accept another answer"),
    "history": ("appeals", "show how one student's paper was marked"),
    "remedial": ("papers", "make each student a sheet on what they got wrong"),
    "send": ("marks", "give each student their own feedback or paper"),
    "grades": ("marks", "add up a term's runs, as course.toml says"),
    "export": ("online", "write a run's questions for Moodle or Canvas"),
    "serve": ("serve", "open the teacher's page in a browser"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        flag = message.removeprefix("unrecognized arguments: ").partition(" ")[0]
        near = did_you_mean(flag, self._option_string_actions) if flag.startswith("--") else ""
        raise QuizgenError(f'{message}.{near} See "{self.prog} --help".')


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status.

    That is 0 on success, 1 for a fault found or a mail not sent, 2 for bad input, 130 if stopped.
    """
    prepare_streams()
    # These matrices are tiny, and idle threads of the linear algebra library cost time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    own_process = arguments is None and threading.current_thread() is threading.main_thread()
    if own_process:
        collect_seldom()
    try:
        with stoppable() if own_process else nullcontext():
            status = _run(sys.argv[1:] if arguments is None else arguments)
            sys.stdout.flush()
    except QuizgenError as error:
        say(f"quizgen: {error}", error=True)
        return 2
    except KeyboardInterrupt:
        print("quizgen: stopped. Nothing half-written was left behind.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as in `quizgen list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def _run(arguments: Sequence[str]) -> int:
    """Import and run the chosen command alone, which keeps the quick ones quick."""
    if garbled := [word for word in arguments if re.search(r"[\ud800-\udfff]", word)]:
        raise QuizgenError(f"{garbled[0]!a} is not text. Set the terminal's encoding to UTF-8.")
    name = arguments[0] if arguments else "--help"
    if name in ("-h", "--help", "help"):
        print("usage: quizgen COMMAND [--help]\n\nWorksheets and exams on transformer attention.\n")
        print("\n".join(f"  {command:10}{what}" for command, (_, what) in COMMANDS.items()))
        return 0
    if name == "--version":
        from importlib.metadata import version

        print(f"quizgen {version('quizgen')}")
        return 0
    if name not in COMMANDS:
        raise QuizgenError(
            f'There is no command "{name}".{did_you_mean(name, COMMANDS)} See "quizgen --help".'
        )
    module, what = COMMANDS[name]
    command = getattr(import_module(f"quizgen.cli.{module}"), f"run_{name}")
    description = f"{what[0].upper()}{what[1:]}."
    parser = _Parser(f"quizgen {name}", description=description, allow_abbrev=False)
    for argument, how in command.arguments:
        parser.add_argument(argument, **how)
    return command.run(parser.parse_intermixed_args(arguments[1:])) or 0
