"""A small exam, and students who fill it in."""

import random

from PIL import Image

from quizgen import make
from quizgen.scanning.files import pdf_page
from quizgen.scanning.printed import printed_in
from scripts.simulated_pen import MM, Pen, compose
from tests.scanning.hand import HAND

SCALE = 300 / 72

QUESTIONS = {
    "numbers": """
title = "Numbers"
level = "intro"
minutes = 3
prompt = "Let $x = 3$."
[given]
x = "3"
[steps]
row = "[x / 7, -x, 4 * x]"
quarter = "x / 4"
[[parts]]
ask = "Find $x/7$, $-x$ and $4x$."
answer = "row"
points = 3
[[parts]]
ask = "Find $x/4$."
answer = "quarter"
decimals = 2
room = 4
""",
    "words": """
title = "Words"
level = "intro"
minutes = 3
prompt = "Think of attention."
[[parts]]
ask = "Which is a weight?"
options = [
  {text = "A half", right = true, why = "It is."},
  {text = "Two", why = "Too large."},
  {text = "Minus one", why = "Too small."},
]
[[parts]]
ask = "Say why."
model = "Weights lie between 0 and 1."
credit = "All or nothing."
room = 4
""",
}


def make_exam(folder, questions=QUESTIONS, **settings):
    """Two pages for each of ann, bob and one spare. Gives the run's folder."""
    (folder / "bank" / "softmax").mkdir(parents=True)
    for name, text in questions.items():
        (folder / "bank" / "softmax" / f"{name}.toml").write_text(text)
    (folder / "roster.csv").write_text("id,name\nann,Ann Lee\nbob,Bob Ray\n")
    return make(
        questions=[f"softmax/{name}" for name in questions],
        bank=[folder / "bank"],
        roster=folder / "roster.csv",
        kind="exam",
        cover=False,
        spares=1,
        seed="scan",
        formats=["pdf"],
        out=folder / "run",
        **settings,
    ).folder


class Sitting:
    """One printed paper, by its student's id or its number as a spare, and a pen."""

    def __init__(self, run, who):
        printed = printed_in(run)
        copy = next(c for c in printed.layouts.papers if who in (c.student, c.spare))
        self.boxes, self.parts = printed.layouts.layouts[copy.layout], printed.parts(copy.layout)
        numbers = range(1, printed.pages(copy.layout) + 1)
        self.pages = {number: pdf_page(run / copy.file, number, SCALE) for number in numbers}
        self.chance = random.Random(1)

    def at(self, part, which=0):
        """A pen on the right page, and the rect of the part's first, second or later box."""
        box = [box for box in self.boxes if box.part == part][which]
        return Pen(self.pages[box.page], SCALE, self.chance, 0.35 * MM), box.rect

    def write(self, part, *texts, stacked=False):
        for which, text in enumerate(texts):
            pen, rect = self.at(part, which)
            if text:
                pen.write(compose(text, HAND, self.chance, stacked=stacked), rect)

    def cross(self, part, letter):
        pen, rect = self.at(part, "ABCDE".index(letter))
        pen.cross(rect)

    def save(self, number, path):
        Image.fromarray(self.pages[number]).reduce(2).save(path)
        return path
