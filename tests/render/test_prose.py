"""Markdown with TeX."""

import pytest
from markupsafe import Markup

from quizgen.errors import QuizgenError
from quizgen.render.html.target import HtmlTarget
from tests.render.samples import figure


class Brackets(HtmlTarget):
    def formula(self, tex, *, display=False):
        return Markup.escape(rf"\[{tex}\]" if display else rf"\({tex}\)")

    def chart(self, chart):
        return Markup("<figure>%s</figure>") % chart.figure.kind


SCREEN, BRACKETS = HtmlTarget(on_paper=False), Brackets(on_paper=False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("If $a < b_1$ and $c_2$", r"<p>If \(a &lt; b_1\) and \(c_2\)</p>"),
        ("So $$x'$$ holds", r"<p>So</p>\[x&#39;\]<p>holds</p>"),
        ("So\n$$\na\n- b\n$$\nholds", r"<p>So</p>\[a - b\]<p>holds</p>"),
        ("$$a$$ and $$b$$", r"\[a\]<p>and</p>\[b\]"),
        (r"It costs \$5 or `$6$`", "<p>It costs $5 or <code>$6$</code></p>"),
        ('"Part (c)" isn\'t', "<p>“Part (c)” isn’t</p>"),
        ("<b onclick=x>", "<p>&lt;b onclick=x&gt;</p>"),
        ("[a](javascript:x) [b](file:///c)", "<p>[a](javascript:x) [b](file:///c)</p>"),
        ("[a](https://example.org)", '<p><a href="https://example.org">a</a></p>'),
        ("![a](b.png)", "<p>![a](b.png)</p>"),
        ("See\n![](figure:map)\nit", "<p>See</p><figure>grid</figure><p>it</p>"),
        ("![a < b](picture:p.png)", "<p>[a &lt; b]</p>"),
        ("# Big", '<h3 class="minor-title">Big</h3>'),
        ("- a\n- b", "<ul><li>a</li><li>b</li></ul>"),
        ("a\x1bb", "<p>ab</p>"),
    ],
)
def test_blocks(text, expected):
    assert BRACKETS.blocks(text, {"map": figure("grid", "1 0")}).replace("\n", "") == expected


@pytest.mark.parametrize(("language", "lines"), [("", "$$ < $$"), ("c", "1 $$ 2 < 3 $$")])
def test_code_stays_text_and_is_numbered_if_it_names_its_language(language, lines):
    written = BRACKETS.blocks(f"```{language}\n$$\n<\n$$\n```")
    assert "&lt;" in written
    assert written.striptags() == lines


def test_inline_leaves_the_first_paragraph_bare():
    assert BRACKETS.inline("*a*") == "<i>a</i>"
    assert BRACKETS.inline("a\n\nb") == "a<p>b</p>\n"
    assert BRACKETS.inline("") == ""


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a" * 100_001, "100,001 characters"), (">" * 500 + " a", "levels deep")],
    ids=["long", "deep"],
)
def test_text_past_the_limits_is_refused_not_cut(text, cause):
    with pytest.raises(QuizgenError, match=cause):
        SCREEN.blocks(text)


def test_punctuation_stays_with_the_formula_before_it_on_screen():
    assert "<mtext>,</mtext></math> then" in SCREEN.inline("First $x$, then").replace("</mrow>", "")
