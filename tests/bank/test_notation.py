"""A teacher's macros, the commands of amsmath and bm, and LaTeX outside maths."""

import re
import shutil
import tomllib

import pytest

import quizgen
from quizgen.assets import TEMPLATES
from quizgen.bank.folders import Bank
from quizgen.bank.macros import expand, expand_prose
from quizgen.errors import QuizgenError
from quizgen.export.writer import HtmlWriter
from quizgen.render import WRITERS
from quizgen.render.maths.parser import parse
from quizgen.render.page.blocks import Formula, Page
from quizgen.sheet.run_bank import RunBank
from tests.render.written import typeset

MACROS = {"vx": r"\mathbf{x}", "norm": r"\lVert #1 \rVert", "unit": r"\frac{#1}{\norm{#1}}"}
QUESTION = """title = "Length"
prompt = '''
PROMPT
'''
[given]
n = "integers(2, 9)"
[steps]
twice = "2 * n"
[[parts]]
answer = "twice"
symbol = '\\norm{2\\vx}'
"""


def own_bank(folder, prompt):
    (folder / "bank/own").mkdir(parents=True)
    lines = (f"{name} = '{body}'\n" for name, body in MACROS.items())
    (folder / "bank/macros.toml").write_text("".join(lines), encoding="utf-8")
    text = QUESTION.replace("PROMPT", prompt)
    (folder / "bank/own/length.toml").write_text(text, encoding="utf-8")
    return folder / "bank"


def make(bank, out, **settings):
    return quizgen.make(questions=["own/length"], bank=[bank], formats=["tex"], out=out, **settings)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"\vx_i + \vxy", r"\mathbf{x}_i + \vxy"),
        (r"\norm\vx y", r"\lVert \mathbf{x} \rVert y"),
        (r"\norm{a \\ \{b}c", r"\lVert a \\ \{b \rVert c"),
        (r"\unit{\norm x}", r"\frac{\lVert x \rVert}{\lVert \lVert x \rVert \rVert}"),
        (r"\norm{{ n }}", r"\lVert {{ n }} \rVert"),
        (r"a \\vx", r"a \\vx"),
    ],
)
def test_macros_expand_as_in_tex(typed, meant):
    assert expand(typed, MACROS).replace(" ", "") == meant.replace(" ", "")


def test_code_is_left_as_it_is():
    code = "`\\vx` and\n```\n\\vx\n```\n"
    assert expand_prose(code + r"$\vx$", MACROS) == code + r"$\mathbf{x}$"


@pytest.mark.parametrize(
    ("tex", "macros", "cause"),
    [
        (r"\a", {"a": r"\b", "b": r"x\a"}, "uses itself"),
        (r"$\norm$", MACROS, "missing an argument"),
        (r"\norm{x", MACROS, "closing brace"),
        (r"\a", {"a" * n: ("\\" + "a" * (n + 1)) * 30 for n in range(1, 15)}, "too long"),
        (r"\a{" * 15 + "x" + "}" * 15, {"a": "#1" * 30}, "too long"),
    ],
)
def test_a_macro_that_cannot_end_is_refused(tex, macros, cause):
    with pytest.raises(QuizgenError, match=cause):
        expand(tex, macros)


def test_a_run_holds_its_macros_and_needs_no_bank(tmp_path):
    bank = own_bank(tmp_path, r"Let $\norm{\vx} = {{ n }}$.")
    made = make(bank, tmp_path / "run", instructions=r"$\unit\vx$ has length 1.")
    source = made.handouts[0].read_text(encoding="utf-8")
    assert r"\lVert\mathbf{x}\rVert=" in source.replace(" ", "")
    assert r"\frac{\mathbf{x}}" in source
    shutil.rmtree(bank)
    made.handouts[0].unlink()
    quizgen.reprint(made.folder)
    assert made.handouts[0].read_text(encoding="utf-8") == source
    assert r"\mathbf{x}" in RunBank(made.run).question("own/length").parts[0].symbol


def test_her_macros_leave_the_shipped_questions_alone(tmp_path):
    (tmp_path / "macros.toml").write_text("top = 'Z'", encoding="utf-8")
    asked = Bank([tmp_path]).question("attention/one-head").parts[0].ask
    assert r"\top" in asked.pieces[0]


@pytest.mark.parametrize(
    ("latex", "advice"),
    [
        (r"Be \textbf{brief}.", r"\*\*bold\*\*"),
        (r"\begin{itemize} \item a \end{itemize}", '"- "'),
        (r"\begin{align*} a &= b \end{align*}", r"\$\$"),
        (r"Find \alpha.", "dollar signs"),
    ],
)
def test_latex_outside_maths_is_refused_with_the_markdown_to_write(tmp_path, latex, advice):
    bank = own_bank(tmp_path, "Take {{ n }} for \\$1, `\\code` and $\\alpha + 1$.\n" + latex)
    with pytest.raises(QuizgenError, match=f"length.toml, line 4: .*{advice}"):
        make(bank, tmp_path / "run")
    with pytest.raises(QuizgenError, match=f"The recipe: .*{advice}"):
        quizgen.make(questions=["attention/one-head"], instructions=latex, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_stored_run_with_latex_outside_maths_still_reprints(tmp_path):
    made = make(own_bank(tmp_path, "Take {{ n }} BRIEFLY."), tmp_path / "run")
    stored = made.folder / "run.json"
    text = stored.read_text(encoding="utf-8").replace("BRIEFLY", r"\\emph{now}")
    stored.write_text(text, encoding="utf-8")
    quizgen.reprint(made.folder)
    assert r"\textbackslash{}emph" in made.handouts[0].read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("usual", "same"),
    [
        (r"\bm{x}^\top \bm\theta", r"\boldsymbol{x}^\top \boldsymbol{\theta}"),
        (r"\begin{align*}a&=b\nonumber\end{align*}", r"\begin{aligned}a&=b\end{aligned}"),
        (r"\begin{bmatrix*}[r]1&x\end{bmatrix*}", r"\begin{bmatrix}1&x\end{bmatrix}"),
        (r"a \not= b \not\in C \label{eq:a}", r"a \ne b \notin C"),
        (r"\left\{x \middle| y\right\}", r"\left\{x | y\right\}"),
    ],
)
def test_usual_commands_mean_what_they_do_in_latex(usual, same):
    assert parse(usual) == parse(same)


def test_every_writer_sets_every_usual_command():
    names = tomllib.loads((TEMPLATES / "tex-commands.toml").read_text(encoding="utf-8"))
    formulas = [rf"a \{name}{{B}}{{c}} \mathopen(d\mathclose)" for name in names]
    assert not any("<img" in typeset(tex) for tex in formulas)
    page = Page("", tuple(map(Formula, formulas)), "")
    assert all(write(page, "typst").data for write in WRITERS.values())
    exported = "".join(HtmlWriter("", {}).maths(tex) for tex in formulas)
    assert names.keys().isdisjoint(re.findall(r"\\([a-zA-Z]+)", exported))
