"""A course's own notation."""

import pytest

from quizgen.errors import QuizgenError
from quizgen.printing.proofread import check_symbols
from quizgen.sheet.symbols import renamed
from tests.render.samples import ONE_HEAD, part, problem, sheet

HEAD = r"d_{\text{head}}"


@pytest.mark.parametrize(
    ("symbols", "text", "expected"),
    [
        ({"d_k": "d_head"}, r"$\sqrt{d_k}$", rf"$\sqrt{{{{{HEAD}}}}}$"),
        ({"d_k": "D"}, r"$d_{k} d_v d k$ d_k `$d_k$`", r"${D} d_v d k$ d_k `$d_k$`"),
        ({"d_k": "d_h"}, r"$2d_k^2$", r"$2{}d_h^2$"),
        ({"d_model": "E"}, r"$$d_{\text{model}} d_\mathrm{model}$$", "$${E} {E}$$"),
        ({"Q": "K", "K": "Q"}, r"$QK^\top W_Q Q_i$", r"${K}{}Q^\top W_{{K}} {K}_i$"),
        ({"d": "D", "h": "H"}, r"$d \cdot d_k \tanh \text{h}$", r"${D} \cdot d_k \tanh \text{h}$"),
        ({"r": "x"}, r"$\begin{array}{r} r \end{array}$", r"$\begin{array}{r} {x} \end{array}$"),
        ({r"\theta": r"\phi"}, r"$\theta_i$ \$\theta\$", r"${\phi}_i$ \$\theta\$"),
    ],
)
def test_a_symbol_is_renamed_in_maths_alone(symbols, text, expected):
    assert renamed(problem(part("1"), prompt=text), symbols).prompt == expected


def test_it_is_renamed_throughout_and_the_numbers_stay():
    symbols = {"d_k": "d_head", "S": "Z"}
    own, around = renamed(ONE_HEAD, symbols), renamed(sheet(symbols=symbols), symbols)
    assert "d_k" not in own.model_dump_json()
    assert own.parts[0].symbol == "{Z}"
    assert [each.printed for each in own.parts] == [each.printed for each in ONE_HEAD.parts]
    assert HEAD in around.mistakes["no-scale"].did
    assert around.symbols == symbols


@pytest.mark.parametrize(
    ("symbols", "cause"),
    [({"a + b": "c"}, 'cannot rename "a \\+ b"'), ({"Q": ""}, '"Q"'), ({"Q": r"\frca"}, "frca")],
)
def test_a_bad_symbol_is_refused_by_name(symbols, cause):
    with pytest.raises(QuizgenError, match=cause):
        check_symbols(symbols)
