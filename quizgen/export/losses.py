"""What a format could not hold, grouped by kind."""

from collections.abc import Sequence

from quizgen.errors import some_of
from quizgen.export.inputs import Input, essay_loss, input_of
from quizgen.export.pools import Pool
from quizgen.sheet.run import Sheet


class Losses:
    def __init__(self) -> None:
        self._where: dict[str, dict[str, None]] = {}

    def add(self, loss: str, *where: object) -> None:
        """Note a loss, and the questions or parts that it touches, if it is not general."""
        self._where.setdefault(loss, {}).update(dict.fromkeys(map(str, where)))

    def add_common(self, sheet: Sheet, pools: Sequence[Pool]) -> None:
        """Note what neither course system can hold."""
        for pool in pools:
            inputs = list(map(input_of, pool.first.parts))
            if inputs.count(Input.NUMBERS) > 1:
                self.add("There are no follow-through marks.", pool.number)
            for part, taken in zip(pool.first.parts, inputs, strict=True):
                if taken is Input.LETTERS:
                    loss = "In an order or a matching, every right place earns its share."
                    self.add(loss, pool.name(part))
            for part in (part for problem in pool.problems for part in problem.parts):
                if loss := essay_loss(part):
                    self.add(loss, pool.name(part))
            if Input.NUMBERS in inputs:
                self.add("Students type plain decimals, never a fraction or an expression.")
        if sheet.notes != "none":
            self.add("The study notes and further reading stay on the handout.")
        if sheet.minutes and sheet.kind != "worksheet":
            self.add(f"The time allowed, {sheet.minutes:g} minutes, is for you to set.")

    def lines(self) -> list[str]:
        """Return a sentence for each loss, with the questions that it touches."""
        return [
            f"{loss} (Question{'s' if len(where) > 1 else ''} {some_of(list(where))}.)"
            if where
            else loss
            for loss, where in self._where.items()
        ]
