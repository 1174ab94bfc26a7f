"""The sizes of a tensor, as in 2 × 8 × 64. Its twin is templates/practice/kinds/shape.js."""

import re
from dataclasses import replace

from quizgen.answers.kinds.base import Samples
from quizgen.answers.kinds.matrix import Matrix
from quizgen.problem.model import Part


class TensorShape(Matrix):
    def spaced(self, text: str) -> str:
        return re.sub(r"[x*·,]|by", " ", text)

    def samples(self, part: Part) -> Samples:
        sizes = part.printed.split()
        right = (part.printed, " x ".join(sizes), f"torch.Size([{', '.join(sizes)}])")
        return replace(super().samples(part), right=right)
