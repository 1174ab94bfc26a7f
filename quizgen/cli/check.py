"""The command that audits questions."""

from argparse import Namespace
from collections.abc import Mapping, Sequence

from quizgen.cli.command import call, command, command_line, print_json, say
from quizgen.cli.flags import BANK, JOBS, JSON, value
from quizgen.errors import counted
from quizgen.jobs.check import SEEDS, Checked, check
from quizgen.problem.audit import Audit, Fault


@command(
    value("names", "ID", "questions, topics or a recipe (default: --bank, or all)", nargs="*"),
    value("--seeds", "N", f"draws of each (default: {SEEDS})", type=int),
    BANK,
    JOBS,
    JSON,
)
def run_check(args: Namespace) -> int:
    checked = call(check, names=args.names, banks=args.bank, seeds=args.seeds, jobs=args.jobs)
    same = checked.same_answers
    if args.json:
        sheet = {"same_answers": vars(same) | {"share": same.share}} if same else {}
        print_json([_as_json(audit, checked) | sheet for audit in checked.audits])
    else:
        _print_table(checked.audits)
        _print_faults(checked)
        if same:
            share = f"{same.points:g} of {counted(same.total, 'point')} ({same.share:.0%})"
            say(f"The same answer on every paper, even with each student's own numbers: {share}.")
            if same.parts:
                say(f"  They are in {', '.join(same.parts)}.")
    return int(bool(checked.faults))


def _show_command(audit: Audit, fault: Fault, checked: Checked) -> str:
    """Return the command that repeats a fault."""
    form = ["--multiple-choice"] if fault.multiple_choice else []
    folders = [word for bank in checked.banks for word in ("--bank", bank)]
    return command_line("show", audit.question, "--seed", fault.seed, *form, *folders)


def _as_json(audit: Audit, checked: Checked) -> dict[str, object]:
    def entries(faults: list[Fault]) -> list[dict[str, object]]:
        return [vars(fault) | {"command": _show_command(audit, fault, checked)} for fault in faults]

    return vars(audit) | {"faults": entries(audit.faults), "weak": entries(audit.weak)}


def _print_table(audits: Sequence[Audit]) -> None:
    rows = [["question", "draws", "variants", "tries (most)", "faults", "right letter"]]
    for audit in audits:
        own, made = _letter_shares(audit.letters), _letter_shares(audit.multiple_choice_letters)
        shares = "; ".join(filter(None, [own, made and f"{made} with --multiple-choice"]))
        tries = f"{audit.mean_tries:.1f} ({audit.most_tries})"
        row = (audit.question, audit.draws, audit.variants, tries, len(audit.faults), shares)
        rows.append(list(map(str, row)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *numbers, letters in rows:
        aligned = map(str.rjust, numbers, widths[1:])
        say("  ".join([name.ljust(widths[0]), *aligned, letters]).rstrip())


def _letter_shares(letters: Mapping[str, int]) -> str:
    total = sum(letters.values())
    return " ".join(f"{letter} {n / total:.0%}" for letter, n in sorted(letters.items()))


def _print_faults(checked: Checked) -> None:
    for audit in checked.audits:
        tried = counted(min(checked.seeds, audit.draws + 1), "seed")
        for sort, found in (("weak draw", audit.weak), ("fault", audit.faults)):
            for fault in found:
                say(f"\n{audit.question}: {fault.kind} {sort}, on {fault.count} of {tried}")
                say(f"  {fault.message}\n  {_show_command(audit, fault, checked)}")
    if weak := sum(bool(audit.weak) for audit in checked.audits):
        say(
            f"\nWeak draws in {counted(weak, 'question')}. The keys are right, but some points "
            'come too easily. Change the givens or add to "require". If it is as you want it, '
            'name the weakness in the question, as in on_purpose = ["same-option"].'
        )
    say(f"\n{checked.summary}.")
