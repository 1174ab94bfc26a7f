"""Markdown with TeX."""

import pytest
from markupsafe import Markup

from quizgen.errors import QuizgenError
from quizgen.render.html import prose


def brackets(tex, *, display=False):
    return rf"\[{tex}\]" if display else rf"\({tex}\)"


def picture(name):
    return Markup("<figure>%s</figure>") % name


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("If $a < b_1$ and $c_2$", r"<p>If \(a &lt; b_1\) and \(c_2\)</p>"),
        ("So $$x'$$ holds", r"<p>So \[x&#39;\] holds</p>"),
        ("So\n$$\na\n- b\n$$\nholds", "<p>So\n\\[a - b\\]\nholds</p>"),
        ("$$a$$ and $$b$$", r"<p>\[a\] and \[b\]</p>"),
        (r"It costs \$5 or `$6$`", "<p>It costs $5 or <code>$6$</code></p>"),
        ('"Part (c)" isn\'t', "<p>“Part (c)” isn’t</p>"),
        ("<b onclick=x>", "<p>&lt;b onclick=x&gt;</p>"),
        ("[a](javascript:x) [b](file:///c)", "<p>[a](javascript:x) [b](file:///c)</p>"),
        ("[a](https://example.org)", '<p><a href="https://example.org">a</a></p>'),
        ("![a](b.png)", "<p>![a](b.png)</p>"),
        ("See\n![](figure:map)\nit", "<p>See</p>\n<figure>map</figure><p>it</p>"),
        ("![a < b](picture:p.png)", "<p>[a &lt; b]</p>"),
        ("# Big", "<h3>Big</h3>"),
        ("- a\n- b", "<ul>\n<li>a</li>\n<li>b</li>\n</ul>"),
        ("a\x1bb", "<p>ab</p>"),
    ],
)
def test_blocks(text, expected):
    assert prose.blocks(text, brackets, picture) == expected


@pytest.mark.parametrize(("language", "lines"), [("", "$$ < $$"), ("c", "1 $$ 2 < 3 $$")])
def test_code_stays_text_and_is_numbered_if_it_names_its_language(language, lines):
    written = prose.blocks(f"```{language}\n$$\n<\n$$\n```", brackets)
    assert "&lt;" in written
    assert written.striptags() == lines


def test_inline_leaves_the_first_paragraph_bare():
    assert prose.inline("*a*", brackets) == "<em>a</em>"
    assert prose.inline("a\n\nb", brackets) == "a<p>b</p>"
    assert prose.inline("", brackets) == ""


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a" * 100_001, "100,001 characters"), (">" * 500 + " a", "levels deep")],
    ids=["long", "deep"],
)
def test_text_past_the_limits_is_refused_not_cut(text, cause):
    with pytest.raises(QuizgenError, match=cause):
        prose.blocks(text)


def test_punctuation_stays_with_the_formula_before_it_on_screen():
    assert "<mtext>,</mtext></math> then" in prose.inline("First $x$, then").replace("</mrow>", "")
