"""Named values, each computed from those before it, and the one operation on them:
replace a value and recompute what follows."""

import ast
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from quizgen.formula.arithmetic import Arithmetic, Value
from quizgen.formula.evaluate import Evaluator
from quizgen.formula.limits import Clock
from quizgen.formula.sampler import Sampler
from quizgen.formula.syntax import Formula

# What takes a value's place:
#   another value (a student's answer);
#   a formula (a mistake, or a teacher's numbers), in which the value's own name stands for what
#     it would have been;
#   or a function of what it would have been (rounding).
Change = Value | Formula | Callable[[Value], Value]


@dataclass(frozen=True)
class Working:
    """Values are worked out when first asked for."""

    formulas: Mapping[str, Formula]  # in order
    m: Arithmetic
    key: str = ""  # settles every chance
    clock: Clock = field(default_factory=Clock)
    _changes: Mapping[str, Change] = field(default_factory=dict)
    _known: dict[str, Value] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Value:
        if name not in self._known:
            self._work_out([name])
        return self._known[name]

    def evaluate(
        self, formula: Formula, node: ast.expr | None = None, extra: dict[str, Value] | None = None
    ) -> Value:
        """The value of another formula, or of one node in it, over these names and any `extra`."""
        self._work_out(formula.names)
        values = self._known | extra if extra else self._known
        return Evaluator(self.m, values, self.clock).run(formula, node)

    def replace(self, changes: Mapping[str, Change]) -> "Working":
        """The same working with `changes` made. What does not follow from them is kept."""
        changed = Working(self.formulas, self.m, self.key, self.clock, {**self._changes, **changes})
        stale = set(changes)
        for name in self.formulas:
            if name in stale or not stale.isdisjoint(changed._uses(name)):
                stale.add(name)
            elif name in self._known:
                changed._known[name] = self._known[name]
        return changed

    def _uses(self, name: str) -> frozenset[str]:
        change, own = self._changes.get(name), self.formulas[name].names
        if isinstance(change, Formula):
            return change.names | own if name in change.names else change.names
        return own if change is None or callable(change) else frozenset()

    def _work_out(self, names: Iterable[str]) -> None:
        wanted = set(names) - self._known.keys()
        if not wanted:
            return
        waiting = list(wanted)
        while waiting:
            for name in self._uses(waiting.pop()):
                if name not in self._known and name not in wanted:
                    wanted.add(name)
                    waiting.append(name)
        for name in filter(wanted.__contains__, self.formulas):
            self._known[name] = self._value(name)

    def _value(self, name: str) -> Value:
        def run(formula: Formula, values: Mapping[str, Value] = self._known) -> Value:
            return Evaluator(self.m, values, self.clock, Sampler(self.key, name)).run(formula)

        change, own = self._changes.get(name), self.formulas[name]
        if change is None:
            return run(own)
        if isinstance(change, Formula):
            otherwise = {name: run(own)} if name in change.names else {}
            return run(change, ChainMap(otherwise, self._known))
        return change(run(own)) if callable(change) else change
