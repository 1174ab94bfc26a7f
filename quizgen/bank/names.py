"""Who may use which names and functions in a question. This is what keeps answers off handouts."""

import ast
import keyword
import re
from collections.abc import Collection

from quizgen.bank.prose import Insert
from quizgen.bank.question import PartSpec, Question
from quizgen.bank.source import Source
from quizgen.errors import did_you_mean
from quizgen.formula.chance import CHANCE
from quizgen.formula.checks import CHECKS
from quizgen.formula.functions import FUNCTIONS
from quizgen.formula.syntax import CONSTANTS, Formula

# These say how a value prints. One may stand around the whole of a {{ formula }}.
DISPLAYS = ("fixed", "exact", "terms", "added", "listed", "sizes")

_TYPABLE = re.compile("[A-Za-z]+(_[A-Za-z0-9]+)?")
_TAKEN = ("e", "exp", "ln", "log", "sqrt", "sin", "cos", "abs", "min", "max", "floor", "ceil")
_FOR_NUMBERS = {"decimals", "digits", "shape", "accept", "expressions", "labels", "columns"}


class _Visible(list[str]):
    """The names that a handout may use."""


def figure_in(insert: Insert, question: Question) -> str | None:
    """The name of the figure that `insert` places, if it places one."""
    name = insert.formula.text.strip()
    return name if name in question.figures else None


def check_names(question: Question, source: Source) -> None:
    _check_definitions(question, source)
    everything = list(question.formulas)
    for index, (name, formula) in enumerate(question.formulas.items()):
        _check(formula, question, everything[:index], () if name in question.steps else CHANCE)
    for formula in question.require:
        _check(formula, question, everything)
    for mistake, changes in question.mistakes.items():
        if not changes:
            raise source.error(("mistakes", mistake), f'mistake "{mistake}" replaces no step.')
        for name, formula in changes.items():
            _check_step(name, question, source, ("mistakes", mistake, name))
            _check(formula, question, everything[: everything.index(name) + 1])
    for figure in question.figures.values():
        for formula in figure.formulas:
            _check(formula, question, everything)
    _check_parts(question, source)
    for names, texts in (
        (_Visible([*question.visible, *question.variables]), question.handout_prose()),
        (everything, question.key_prose()),
    ):
        for prose in texts:
            for insert in prose.inserts:
                _check_insert(insert, question, names)
    _check_told(question)
    _check_variables(question, source)


def _check_definitions(question: Question, source: Source) -> None:
    seen: set[str] = set()
    for table in ("given", "variables", "steps", "figures"):
        for name in getattr(question, table):
            if not (name.isidentifier() and name.isascii()) or keyword.iskeyword(name):
                reason = "cannot be a name. Use letters, digits and _, and no word of Python's"
            elif name in seen or name in CONSTANTS:
                reason = "is already the name of something else. Choose another"
            else:
                seen.add(name)
                continue
            raise source.error((table, name), f'"{name}" {reason}.')


def _check_parts(question: Question, source: Source) -> None:
    for index, part in enumerate(question.parts):
        if not (part.ask or (question.prompt and len(question.parts) == 1)):
            raise source.error(("parts", index), 'this part asks nothing. Add a line "ask = …".')
        if part.answer:
            _check_step(part.answer, question, source, ("parts", index, "answer"))
        rights = (option.right for option in part.options)
        for formula in filter(None, (part.accept, *rights, *part.mistakes.values())):
            _check(formula, question, question.formulas)
        for formula in filter(None, (part.labels, part.columns)):
            _check(formula, question, _Visible(question.visible))
        if part.verify:
            _check_verify(part.verify, part, question)


def _check_verify(verify: Formula, part: PartSpec, question: Question) -> None:
    """A check must be able to fail."""
    _check(verify, question, question.formulas, CHECKS)
    if part.answer in question.behind([verify]) and not part.accept:
        raise verify.error("uses the answer that it should check. Start from the givens")
    if verify.calls.isdisjoint(CHECKS):
        raise verify.error(
            "does not ask the engine, so it checks nothing. Call a function such as "
            '"engine_softmax" or "attention_weights", or take the line out'
        )


def _check_told(question: Question) -> None:
    """A drawn given that the key needs must reach the handout, itself or through another."""
    shown = [formula for part in question.parts for formula in (part.labels, part.columns)]
    for prose in question.handout_prose():
        for insert in prose.inserts:
            figure = figure_in(insert, question)
            shown += question.figures[figure].formulas if figure else [insert.formula]
    keys = [question.steps[part.answer] for part in question.parts if part.answer]
    keys += [option.right for part in question.parts for option in part.options]
    untold = question.behind(keys) - question.behind(filter(None, shown))
    for name in question.chances:
        if name in untold and name in question.visible:
            raise question.given[name].error(
                "is needed for the answer, but the handout never shows it. "
                f'Put {{{{ {name} }}}} in the prompt, or hide it on purpose as "_{name}"'
            )


def _check_variables(question: Question, source: Source) -> None:
    """Only an expression may depend on a variable, since the student is never told its value."""
    for name, formula in question.variables.items():
        if not _TYPABLE.fullmatch(name) or name in _TAKEN:
            raise formula.error(
                "needs a name that a student can type and that means nothing else, "
                'such as "n", "d_k" or "d_model"'
            )
        if formula.calls.isdisjoint(CHANCE):
            raise formula.error('must be drawn, as in "integers(2, 500)". Else make it a step')
    fixed = [formula for figure in question.figures.values() for formula in figure.formulas]
    for index, part in enumerate(question.parts):
        fixed += [option.right for option in part.options]
        fixed += filter(None, [part.accept, part.labels, part.columns, *part.mistakes.values()])
        if part.symbolic and (stray := sorted(part.model_fields_set & _FOR_NUMBERS)):
            raise source.error(
                ("parts", index, stray[0]),
                f'"{stray[0]}" is only for numbers, and this answer is an expression. Take it out.',
            )
        if part.answer and not part.symbolic:
            steps = question.behind([question.steps[part.answer]]) | {part.answer}
            for changes in question.mistakes.values():
                fixed += [formula for name, formula in changes.items() if name in steps]
    for formula in filter(question.varies, fixed):
        raise formula.error("depends on a variable, whose value the student is not told")


def _check_step(name: str, question: Question, source: Source, path: tuple[str | int, ...]) -> None:
    if name not in question.steps:
        fix = did_you_mean(name, question.steps) or " Work it out under [steps], and name it here."
        raise source.error(path, f'"{name[:60]}" is not the name of a step.{fix}')


def _check_insert(insert: Insert, question: Question, names: Collection[str]) -> None:
    formula = insert.formula
    if figure := figure_in(insert, question):
        if insert.setting != "text":
            raise formula.error(f'places figure "{figure}" inside maths. Give it a line of its own')
        for part in question.figures[figure].formulas:
            _check(part, question, names)
        return
    _check(formula, question, names, DISPLAYS)
    for node in [*ast.walk(formula.tree)][1:] if formula.calls.intersection(DISPLAYS) else ():
        match node:
            case ast.Call(func=ast.Name(id=name)) if name in DISPLAYS:
                raise formula.error(
                    f'has "{name}" inside a formula. It must stand around the whole'
                )


def _check(
    formula: Formula, question: Question, names: Collection[str], functions: Collection[str] = ()
) -> None:
    for name in sorted(formula.names.difference(names)):
        raise formula.error(f'uses "{name}", {_why_not_name(name, question, names)}')
    for name in sorted(formula.calls.difference(FUNCTIONS, functions)):
        raise formula.error(f'calls "{name}", {_why_not_function(name, functions)}')


def _why_not_name(name: str, question: Question, names: Collection[str]) -> str:
    if name not in question.formulas:
        near = did_you_mean(name, [*names, *question.figures, *CONSTANTS, "True", "False"])
        return f"which is not defined.{near or ' Define it under [given] or [steps].'}"
    if isinstance(names, _Visible) and name in question.steps:
        return "which is a step, so the handout would give it away. Use a given, or make it one"
    if isinstance(names, _Visible):
        return 'which is hidden from the handout. Take the "_" off its name to show it'
    return "which is not defined until later. Move its definition above"


def _why_not_function(name: str, functions: Collection[str]) -> str:
    for table, place in (
        (CHANCE, "under [given] and [variables]"),
        (CHECKS, 'in "verify"'),
        (DISPLAYS, "in prose"),
    ):
        if name in table:
            return f"which may be used only {place}"
    if name == "ln":  # the nearest spelling is "len"
        return 'which is not a function. The natural logarithm is "log"'
    return f"which is not a function.{did_you_mean(name, [*FUNCTIONS, *functions])}"
