"""Problems of every kind, written out by hand, and sheets that hold them."""

from quizgen.bank.notes import Mistake, Topic
from quizgen.problem.model import Figure, Option, Part, Problem, Wrong, cells
from quizgen.sheet.run import Sheet, Version

MISTAKES = {
    "no-scale": Mistake(did=r"left out the division by $\sqrt{d_k}$.", next="Scale first."),
    "down-columns": Mistake(did="took the softmax down the columns.", next="Go along rows."),
}
WORDS = ("the", "animal", "was", "tired")


def matrix(printed):
    rows = r" \\ ".join(" & ".join(row) for row in cells(printed))
    return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"


def part(printed, label="a", **fields):
    kind = "matrix" if " " in printed else "number"
    usual = {"kind": kind, "points": 2, "ask": "Find it.", "answer": 0}
    return Part(label=label, printed=printed, **usual | fields)


def wrong(mistake, printed):
    return Wrong(mistake=mistake, answer=0, printed=printed)


def choice(texts, right, label="a", **fields):
    options = [
        Option(letter=letter, text=text, why=f"The reason that goes with option {letter}.")
        for letter, text in zip("ABCDEF", texts, strict=False)
    ]
    fields = {"kind": "choice", "ask": "Which is it?", "points": 1} | fields
    return part(" ".join(right), label, options=options, answer=list(right), **fields)


def problem(*parts, **fields):
    usual = {"question": "attention/sample", "title": "A sample", "level": "core", "minutes": 5}
    usual |= {"calculator": True, "prompt": "Here is a question.", "given": {}, "exact_given": {}}
    return Problem(parts=parts, **usual | fields)


def figure(kind, printed, **fields):
    values = [[float(cell) for cell in row] for row in cells(printed)]
    usual = {"row_labels": WORDS[: len(values)], "column_labels": WORDS[: len(values[0])]}
    return Figure(kind=kind, values=values, printed=printed, **usual | {"alt": "A figure"} | fields)


def sheet(**fields):
    return Sheet(**{"title": "Attention by hand", "topics": {}, "mistakes": MISTAKES} | fields)


def version(*problems, label="A"):
    return Version(label=label, code="K7Q2-9XM4", problems=problems)


def topic(title, **fields):
    sentence = r"Softmax turns scores $s_i$ into weights $e^{s_i}/\sum_j e^{s_j}$ that sum to 1. "
    filler = "Only the gaps between the scores matter, and a common shift changes nothing. "
    text = (sentence + filler * 5)[:450]
    return Topic(**{"title": title, "recap": text, "example": f"Worked: {text}"} | fields)


ONE_HEAD = problem(
    part(
        "-2.50 0.00 -1.50; 3.50 1.00 0.50; 0.00 -1.00 1.00",
        ask=r"Find the scaled scores $S = QK^\top/\sqrt{d_k}$.",
        symbol="S",
        decimals=2,
        tolerance=0.01,
        solution="Dot each query with each key. A key has $d_k = 4$ entries, so divide by "
        r"$\sqrt{4} = 2$. $$S = \frac{QK^\top}{\sqrt{d_k}} = \frac{1}{2}"
        + matrix("-5 0 -3; 7 2 1; 0 -2 2")
        + " =$$",
        wrong=[wrong("no-scale", "-5.00 0.00 -3.00; 7.00 2.00 1.00; 0.00 -4.00 2.00")],
    ),
    part(
        "0.06 0.77 0.17; 0.88 0.07 0.04; 0.24 0.09 0.67",
        "b",
        ask=r"Find the weights $A = \operatorname{softmax}(S)$, taking each row on its own.",
        symbol="A",
        points=3,
        decimals=2,
        tolerance=0.01,
        rounded=True,
        solution="Exponentiate, then divide each row by its sum: $1.3052$, $37.4825$ and $4.0862$."
        r"$$\exp(S_{ij}) \approx "
        + matrix("0.0821 1.0000 0.2231; 33.1155 2.7183 1.6487; 1.0000 0.3679 2.7183")
        + "$$",
        wrong=[
            wrong("no-scale", "0.01 0.95 0.05; 0.99 0.01 0.00; 0.12 0.02 0.87"),
            wrong("down-columns", "0.00 0.24 0.05; 0.97 0.67 0.36; 0.03 0.09 0.59"),
        ],
    ),
    part(
        "4.87 2.22; 3.23 0.32; 4.51 2.84",
        "c",
        ask="Find the output $O = AV$.",
        symbol="O",
        decimals=2,
        tolerance=0.04,
        rounded=True,
        solution="Each output row is an average of the rows of $V$, weighted by that row of $A$."
        r"$$O = AV \approx "
        + matrix("0.0629 0.7662 0.1710; 0.8835 0.0725 0.0440; 0.2447 0.0900 0.6652")
        + matrix("3 0; 5 2; 5 4")
        + r"\approx$$",
        wrong=[
            wrong("no-scale", "4.99 2.08; 3.02 0.02; 4.77 3.50"),
            wrong("down-columns", "1.47 0.68; 8.03 2.77; 3.51 2.56"),
        ],
    ),
    title="One head, by hand",
    source="Vaswani et al. (2017), section 3.2.1",
    prompt="An unmasked attention head has these queries, keys and values, one token per row.\n\n"
    rf"$$Q = {matrix('1 -1 -2 0; -1 1 2 -1; 2 0 0 1')} \qquad "
    rf"K = {matrix('1 2 2 -2; 0 2 -1 -2; 0 1 1 2')} \qquad V = {matrix('3 0; 5 2; 5 4')}$$",
)

BOXES = problem(
    part("1 0 0 0; 1 1 0 0; 1 1 1 0; 1 1 1 1", form="mask", row_labels=WORDS, column_labels=WORDS),
    part("2 8 128 64", "b", form="shape", solution="Batch, heads, tokens, then width."),
    part("2/7", "c", symbol="w_2", solution="The row is $1, 2, 4$, with sum 7."),
    part("73.5", "d", digits=3, unit="MiB", tolerance=0.1, rounded=True, exact_form=r"106 \ln 2"),
    part("3 -inf", "e", symbol="q", accept=True, credit="Any query with a first weight over 0.95."),
    title="Boxes of all kinds",
    level="intro",
)

CHOICES = problem(
    choice(
        [
            "Without it, the weights in a row would no longer add up to $1$.",
            "It cuts the number of parameters that $W_Q$ and $W_K$ have to learn, in every head "
            "of every layer of the model.",
            "Dot products spread out as $d_k$ grows, which saturates the softmax.",
        ],
        "C",
        ask=r"Why are the dot products divided by $\sqrt{d_k}$ before the softmax?",
    ),
    choice(["$8$", "$64$", "$0.125$", "$512$"], "AD", "b", many=True),
    choice([f"${matrix(f'0.{n}1 -0.77 0.17; 0.88 0.07 0.04')}$" for n in range(4)], "B", "c"),
    part(
        "",
        "d",
        kind="open",
        ask="Why does self-attention need positions?",
        answer="Permuting the tokens permutes the outputs alike, so order is not encoded.",
        credit='Full credit for "it does not encode order".',
    ),
    title="Choices and words",
)

WEIGHTS = "0.70 0.10 0.10 0.10; 0.20 0.50 0.20 0.10; 0.00 0.91 0.05 0.04; 0.25 0.25 0.25 0.25"
FIGURES = problem(
    part("3", ask="Read the table.\n\n![](figure:table)", solution="![](figure:answer)"),
    title="Figures",
    prompt="A head's weights.\n\n![](figure:map)\n\n![](figure:plot)",
    figures={
        "map": figure("heatmap", WEIGHTS, row_title="query", column_title="key", numbers=False),
        "table": figure("table", "0.45 0.22; 1.12 1.12", row_title="word", column_title="key"),
        "answer": figure("grid", "1 0; 1 1", alt="The finished mask", caption="The answer"),
        "plot": figure(
            "lines",
            "0.45 0.22 0.15; 1.12 1.12 1.12",
            x=(16, 64, 128),
            row_labels=("unscaled", "scaled"),
            row_title="entropy (nats)",
            column_title="key width",
            caption="Mean entropy of the weights",
        ),
    },
)

LONG = ("attention", "mechanisms", "compare", "every") * 2
WIDE_ROW = " ".join(["-10.1234"] * 8)
WIDE = problem(
    *(
        part(f"{WIDE_ROW}; {WIDE_ROW}", label, decimals=4, symbol="S", wrong=[wrong(name, row)])
        for label, name in zip("ab", MISTAKES, strict=True)
        for row in [f"{WIDE_ROW}; {WIDE_ROW.replace('-', '')}"]
    ),
    part("; ".join(["1 0 " * 4] * 8), "c", form="mask", row_labels=LONG, column_labels=LONG),
    part(
        "0.12",
        "d",
        rounded=True,
        tolerance=0.01,
        exact_form=r"\frac{e^{1/2}}{1 + e^{-1} + e^{3} + e^{6}}",
    ),
    title="Wide things",
    prompt="Code:\n\n```python\nweights = softmax(q @ k.transpose(-2, -1) / math.sqrt(d_k), "
    "dim=-1)  # and a comment that runs on and on\n```\n\nIn a line: "
    f"${' + '.join(['0.1234 × 5'] * 9)}$.\n\n| a | b |\n|---|---|\n| $x^2$ | two |",
)

ALL = (ONE_HEAD, BOXES, CHOICES, FIGURES, WIDE)
