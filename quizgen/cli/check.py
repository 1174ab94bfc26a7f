"""quizgen check"""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path

from quizgen.cli import options
from quizgen.cli.output import command, print_json, say
from quizgen.cli.progress import progress_bar
from quizgen.errors import counted
from quizgen.jobs.check import SEEDS, check
from quizgen.problem.audit import Audit, Fault
from quizgen.sheet.same_answers import SameAnswers


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ids",
        nargs="*",
        metavar="ID",
        help="questions, topics or one recipe (default: all of --bank, or else the shipped bank)",
    )
    parser.add_argument(
        "--seeds", type=int, default=SEEDS, metavar="N", help=f"draws of each (default: {SEEDS})"
    )
    options.add_bank(parser)
    options.add_jobs(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> int:
    with progress_bar() as progress:
        checked = check(
            args.ids, banks=args.bank, seeds=args.seeds, jobs=args.jobs, progress=progress
        )
    audits, same, banks = checked.audits, checked.same_answers, list(map(Path, checked.banks))
    if args.json:
        sheet = {"same_answers": vars(same) | {"share": same.share}} if same else {}
        print_json([_as_json(audit, banks) | sheet for audit in audits])
    else:
        _print_table(audits)
        _print_faults(audits, args.seeds, banks)
        if same:
            _print_same_answers(same)
    return int(any(audit.faults for audit in audits))


def _print_same_answers(same: SameAnswers) -> None:
    say(
        f"The same answer on every paper, even with each student's own numbers: {same.points:g} "
        f"of {counted(same.total, 'point')} ({same.share:.0%})."
    )
    if same.parts:
        say(f"  They are in {', '.join(same.parts)}.")


def _show_command(audit: Audit, fault: Fault, banks: list[Path]) -> str:
    """Return the command that repeats a fault."""
    form = ["--multiple-choice"] if fault.multiple_choice else []
    folders = [word for bank in banks for word in ("--bank", bank)]
    return command("show", audit.question, "--seed", fault.seed, *form, *folders)


def _as_json(audit: Audit, banks: list[Path]) -> dict[str, object]:
    def entries(faults: list[Fault]) -> list[dict[str, object]]:
        return [vars(fault) | {"command": _show_command(audit, fault, banks)} for fault in faults]

    return vars(audit) | {"faults": entries(audit.faults), "weak": entries(audit.weak)}


def _print_table(audits: Sequence[Audit]) -> None:
    rows = [("question", "draws", "variants", "tries (most)", "faults", "right letter")]
    for audit in audits:
        own, made = _letter_shares(audit.letters), _letter_shares(audit.multiple_choice_letters)
        rows.append(
            (
                audit.question,
                str(audit.draws),
                str(audit.variants),
                f"{audit.mean_tries:.1f} ({audit.most_tries})",
                str(len(audit.faults)),
                "; ".join(filter(None, [own, made and f"{made} with --multiple-choice"])),
            )
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *numbers, letters in rows:
        aligned = map(str.rjust, numbers, widths[1:])
        say("  ".join([name.ljust(widths[0]), *aligned, letters]).rstrip())


def _letter_shares(letters: Mapping[str, int]) -> str:
    total = sum(letters.values())
    return " ".join(f"{letter} {n / total:.0%}" for letter, n in sorted(letters.items()))


def _print_faults(audits: Sequence[Audit], seeds: int, banks: list[Path]) -> None:
    for audit in audits:
        tried = counted(min(seeds, audit.draws + 1), "seed")
        for sort, found in (("weak draw", audit.weak), ("fault", audit.faults)):
            for fault in found:
                say(f"\n{audit.question}: {fault.kind} {sort}, on {fault.count} of {tried}")
                say(f"  {fault.message}\n  {_show_command(audit, fault, banks)}")
    if weak := sum(bool(audit.weak) for audit in audits):
        say(
            f"\nWeak draws in {counted(weak, 'question')}. The keys are right, but some points "
            'come too easily. Change the givens or add to "require". If it is as you want it, '
            'name the weakness in the question, as in on_purpose = ["same-option"].'
        )
    count = sum(len(audit.faults) for audit in audits)
    faults = counted(count, "fault") if count else "No faults"
    say(f"\n{faults} in {counted(len(audits), 'question')} on {counted(seeds, 'seed')}.")
