"""Named values, each computed from those before it, and the one operation on them:
replace a value and recompute what follows."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from quizgen.formula.arithmetic import Arithmetic, Value
from quizgen.formula.evaluate import Evaluator
from quizgen.formula.floats import FLOATS
from quizgen.formula.limits import Clock
from quizgen.formula.sampler import Sampler
from quizgen.formula.syntax import Formula

# What takes a value's place:
#   another value (a student's answer);
#   a formula (a mistake, or a teacher's numbers), in which the value's own name stands for what
#     it would have been;
#   or a function of what it would have been (rounding).
Change = Value | Formula | Callable[[Value], Value]

SMALL = 1024  # bytes in the inputs, or in the result, of a step that is remembered


@dataclass(slots=True)
class Working:
    """Values are worked out when first asked for, and then never change."""

    formulas: Mapping[str, Formula]  # in order
    m: Arithmetic
    key: str = ""  # settles every chance
    clock: Clock = field(default_factory=Clock)
    _changes: Mapping[str, Change] = field(default_factory=dict)
    _known: dict[str, Value] = field(default_factory=dict)
    # Shared with each replacement, since many changes leave a step's inputs as they were.
    _results: dict[tuple[object, ...], Value] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Value:
        if name not in self._known:
            for used in sorted(self._uses(name).difference(self._known)):
                self[used]
            self._known[name] = self._value(name)
        return self._known[name]

    def evaluate(
        self, formula: Formula, node: ast.expr | None = None, extra: dict[str, Value] | None = None
    ) -> Value:
        """The value of another formula, or of one node in it, over these names and any `extra`."""
        tree = node or formula.tree
        if isinstance(tree, ast.Name) and tree.id in self._known:
            return self._known[tree.id]
        values = {name: self[name] for name in sorted(formula.names)}
        return Evaluator(self.m, values | (extra or {}), self.clock).run(formula, tree)

    def replace(self, changes: Mapping[str, Change]) -> "Working":
        """The same working with `changes` made. What does not follow from them is kept."""
        if not changes:
            return self
        known, every = self._known.copy(), {**self._changes, **changes}
        changed = Working(self.formulas, self.m, self.key, self.clock, every, known, self._results)
        stale = set(changes)
        for name in self.formulas:
            if name in known and (name in stale or not stale.isdisjoint(changed._uses(name))):
                stale.add(name)
                del known[name]
        return changed

    def _uses(self, name: str) -> frozenset[str]:
        change, own = self._changes.get(name), self.formulas[name].names
        if isinstance(change, Formula):
            return (change.names - {name}) | own if name in change.names else change.names
        return own if change is None or callable(change) else frozenset()

    def _value(self, name: str) -> Value:
        change, own = self._changes.get(name), self.formulas[name]
        if change is None:
            return self._run(name, own, self._known)
        if isinstance(change, Formula):
            otherwise = {name: self._run(name, own, self._known)} if name in change.names else {}
            return self._run(name, change, self._known | otherwise)
        return change(self._run(name, own, self._known)) if callable(change) else change

    def _run(self, name: str, formula: Formula, values: Mapping[str, Value]) -> Value:
        inputs = [values[used] for used in formula.names]
        small = self.m is FLOATS and sum([x.nbytes for x in inputs]) <= SMALL
        work = (name, formula.text, *[(x.shape, x.tobytes()) for x in inputs]) if small else ()
        if (result := self._results.get(work)) is None:
            evaluator = Evaluator(self.m, values, self.clock, Sampler(self.key, name))
            result = evaluator.run(formula, formula.tree)
            if small and result.nbytes <= SMALL:
                self._results[work] = result
        return result
