"""Broken, unsafe and oversized TeX is refused; whatever is accepted can be written safely."""

from base64 import b64decode
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen.errors import QuizgenError
from quizgen.render.maths import missing_glyphs, symbols
from quizgen.render.maths.parser import parse
from tests.render.written import mathml, typeset


def matrix(rows, columns, cell="-10.1234"):
    body = r" \\ ".join([" & ".join([cell] * columns)] * rows)
    return rf"\begin{{bmatrix}}{body}\end{{bmatrix}}"


REFUSED = [
    ("{x", "never closed"),
    ("x}", "has no {"),
    (r"\frac{1}", r"\frac is missing an argument"),
    ("x^", "missing an argument"),
    ("x^2^3", "double superscript"),
    ("x^2'", "double superscript"),
    ("x_a_b", "double subscript"),
    (r"\alpah", r'Did you mean "\alpha"'),
    (r"\softmax(x)", r"\softmax is not a known command"),
    (r"\begin{bmatirx}1\end{bmatirx}", 'Did you mean "bmatrix"'),
    (r"\begin{bmatrix}1\end{pmatrix}", r"End it with \end{bmatrix}"),
    (r"\begin{array}{l}1&2\end{array}", "for each column"),
    (r"\left( x", r"Add a \right"),
    (r"\left x \right)", "needs a bracket"),
    ("a & b", r"Write \&"),
    (r"a \\ b", "aligned"),
    ("50%", r"Write \%"),
    ("\frac{1}{2}", "single quotes"),
    (r"\text{$\href{x}{y}$}", "plain text only"),
    (r"\operatorname{\href{x}{y}}", "plain text only"),
    (r"\hspace{9999em}", "20em"),
    (r"\hspace{1em;color:red}", "needs a length"),
    ("{" * 5000 + "}" * 5000, "nested more than 30"),
    (r"\sqrt" * 5000 + "2", "nested more than 30"),
    ("1+" * 1_000_000, "limit is 40,000"),
    (matrix(41, 1), "limited to 40"),
    (matrix(1, 41), "limited to 40"),
    (matrix(40, 40, "") * 4, "5,000 entries"),
]
UNSAFE = "href url def gdef let newcommand input includegraphics style class cssId require unicode"


@pytest.mark.parametrize(("tex", "advice"), REFUSED, ids=[tex[:20] for tex, _ in REFUSED])
@pytest.mark.parametrize("use", [parse, mathml, typeset])
def test_bad_tex_is_refused_with_its_cause(use, tex, advice):
    with pytest.raises(QuizgenError) as error:
        use(tex)
    assert advice in str(error.value)
    assert len(str(error.value)) < 300


@pytest.mark.parametrize("command", UNSAFE.split())
def test_commands_that_reach_outside_the_formula_are_refused(command):
    with pytest.raises(QuizgenError, match=f"{command} is not allowed"):
        parse(rf"x + \frac{{\{command}{{a}}{{b}}}}{{2}}")


@pytest.mark.parametrize("write", [mathml, typeset])
@pytest.mark.parametrize("wrapper", [r"\text{@}", r"\operatorname{@}", r"\underbrace{x}_\text{@}"])
def test_markup_in_tex_stays_text(write, wrapper):
    root = ElementTree.fromstring(write(wrapper.replace("@", '"><script>a&lt;b</script>')))
    assert not [element for element in root.iter() if "script" in element.tag]
    assert "<script>a&lt;b" in "".join(root.itertext()) + root.get("alt", "")


def test_a_large_matrix_and_the_deepest_nesting_are_within_the_limits():
    deep = "x"
    for _ in range(30):
        deep = rf"\begin{{bmatrix}}a\displaystyle b\textstyle c{deep}^2\end{{bmatrix}}"
    assert typeset(matrix(32, 32)).count("−10.1234") == 1024
    assert mathml(matrix(32, 32)).count("10.1234") == 1024
    assert mathml(deep).count("<mtable") == 30
    assert typeset(deep).count("[") == 30


@pytest.mark.parametrize("level", ["@", "x^{@}"])
@pytest.mark.parametrize("bold", [False, True])
def test_every_symbol_command_is_set_as_text(level, bold):
    for name, (char, _) in symbols.COMMANDS.items():
        html = typeset(level.replace("@", f"\\{name}"), bold=bold)
        assert char in "".join(ElementTree.fromstring(html).itertext()), name


def shapes(tex):
    """The glyphs and strokes of a formula that is drawn as a picture."""
    svg = b64decode(ElementTree.fromstring(typeset(tex)).get("src").partition(",")[2])
    return svg.count(b"<use") + svg.count(b"stroke=")


def test_rare_tex_is_drawn_with_a_text_alternative():
    picture = ElementTree.fromstring(typeset(r"\underbrace{a+b}_{n}"))
    assert (picture.tag, picture.get("alt")) == ("img", "a plus b sub n")
    assert shapes(r"\underbrace{a+b}_{n}") >= 5


def test_a_drawn_formula_keeps_its_overline():
    assert shapes(r"\underbrace{\overline{x}}") > shapes(r"\underbrace{x}")


def test_a_deeply_nested_formula_is_drawn():
    assert shapes(r"\underbrace{x}" + r"\left(" * 25 + "x" + r"\right)" * 25) >= 53


def test_a_character_that_no_font_has_is_named():
    with pytest.raises(QuizgenError, match="U\\+6CE8"):
        typeset(r"\text{注}")


def test_missing_glyphs_are_those_outside_the_text_fonts():
    assert missing_glyphs("Nguyễn Łukasz Ștefan Zoe\u0308 “−×√≈≤≥→∞·π” QKᵀ\n\t") == set()
    assert missing_glyphs("Li 李 Ж") == {"李", "Ж"}


FRAGMENTS = r"""x 1 2.5 - + = , ( ) [ ] { } {} ^ _ ' & \\ \frac \dfrac \sqrt \left( \right. \right|
    \sum \limits \hat \vec \mathbf \mathbb \text{} \text{<a>} \quad \! \big[ \boxed \overset \ln
    \underbrace \displaystyle \begin{bmatrix} \end{bmatrix} \begin{aligned} \end{aligned}""".split()  # noqa: SIM905


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=7).map(" ".join), st.booleans())
def test_any_tex_is_refused_or_gives_well_formed_markup(tex, display):
    try:
        parse(tex)
    except QuizgenError:
        return
    assert ElementTree.fromstring(mathml(tex, display=display)).tag.endswith("math")
    ElementTree.fromstring(f"<p>{typeset(tex, display=display)}</p>")
