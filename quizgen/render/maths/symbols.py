"""The TeX commands that stand for one symbol, and the kind that decides each one's spacing."""

import string
import unicodedata
from typing import Literal

Kind = Literal["ord", "op", "bin", "rel", "open", "close", "punct", "inner"]


def _pairs(text: str) -> dict[str, str]:
    words = text.split()
    return dict(zip(words[::2], words[1::2], strict=True))


GREEK = _pairs("""
    alpha α  beta β  gamma γ  delta δ  epsilon ϵ  varepsilon ε  zeta ζ  eta η  theta θ  vartheta ϑ
    iota ι  kappa κ  lambda λ  mu μ  nu ν  xi ξ  omicron ο  pi π  varpi ϖ  rho ρ  varrho ϱ  sigma σ
    varsigma ς  tau τ  upsilon υ  phi ϕ  varphi φ  chi χ  psi ψ  omega ω  Gamma Γ  Delta Δ  Theta Θ
    Lambda Λ  Xi Ξ  Pi Π  Sigma Σ  Upsilon Υ  Phi Φ  Psi Ψ  Omega Ω
""")

_BY_KIND: dict[Kind, dict[str, str]] = {
    "ord": GREEK
    | _pairs(r"""
        infty ∞  partial ∂  nabla ∇  top ⊤  bot ⊥  intercal ⊺  prime ′  ell ℓ  forall ∀  exists ∃
        neg ¬  lnot ¬  emptyset ∅  varnothing ∅  angle ∠  vdots ⋮  vert |  Vert ‖  | ‖  backslash \
        dagger †  checkmark ✓  square □  Box □  blacksquare ■  % %  $ $  # #  & &  _ _
    """),
    "op": _pairs("sum ∑  prod ∏  int ∫  bigcup ⋃  bigcap ⋂  bigoplus ⨁"),
    "bin": _pairs("""
        cdot ⋅  times ×  div ÷  pm ±  mp ∓  odot ⊙  oplus ⊕  otimes ⊗  circ ∘  ast ∗  star ⋆
        bullet ∙  cup ∪  cap ∩  setminus ∖  wedge ∧  land ∧  vee ∨  lor ∨
    """),
    "rel": _pairs("""
        approx ≈  ne ≠  neq ≠  le ≤  leq ≤  ge ≥  geq ≥  lt <  gt >  ll ≪  gg ≫  equiv ≡  sim ∼
        simeq ≃  cong ≅  propto ∝  in ∈  notin ∉  subset ⊂  subseteq ⊆  supset ⊃  supseteq ⊇
        to →  rightarrow →  leftarrow ←  gets ←  leftrightarrow ↔  Rightarrow ⇒  Leftarrow ⇐
        Leftrightarrow ⇔  longrightarrow ⟶  implies ⟹  Longrightarrow ⟹  iff ⟺  mapsto ↦
        uparrow ↑  downarrow ↓  mid ∣  parallel ∥  perp ⟂  lesssim ≲  gtrsim ≳
    """),
    "open": _pairs("{ {  lbrace {  lbrack [  langle ⟨  lfloor ⌊  lceil ⌈  lvert |  lVert ‖"),
    "close": _pairs("} }  rbrace }  rbrack ]  rangle ⟩  rfloor ⌋  rceil ⌉  rvert |  rVert ‖"),
    "punct": _pairs("colon :"),
    "inner": _pairs("ldots …  dots …  cdots ⋯  ddots ⋱"),
}
COMMANDS: dict[str, tuple[str, Kind]] = {
    name: (char, kind) for kind, names in _BY_KIND.items() for name, char in names.items()
}

_TYPED: dict[Kind, str] = {
    "ord": "./|‖@°",
    "bin": "+−",
    "rel": "=:",
    "open": "(",
    "close": ")!?",
    "punct": ",;",
}
# Every character that may be typed as it is, apart from letters and digits.
KINDS: dict[str, Kind] = dict(COMMANDS.values()) | {
    char: kind for kind, chars in _TYPED.items() for char in chars
}
LOOKALIKES = {"-": "−", "–": "−", "*": "∗", "·": "⋅", "µ": "μ"}

_FUNCTIONS = "ln log lg exp sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan arg dim ker"
FUNCTIONS = set(_FUNCTIONS.split())
FUNCTIONS_WITH_LIMITS = {"max", "min", "lim", "sup", "inf", "det", "gcd", "Pr"}
LARGE_OPERATORS = "".join(_BY_KIND["op"].values())
DELIMITERS = "()[]{}⌊⌋⌈⌉⟨⟩|‖"
MATRICES = _pairs("bmatrix []  pmatrix ()  Bmatrix {}  vmatrix ||  Vmatrix ‖‖")
BIG = {"big": 1.2, "Big": 1.8, "bigg": 2.4, "Bigg": 3.0}  # a bracket's height, in em
ACCENTS = _pairs("hat ˆ  widehat ˆ  bar ¯  tilde ˜  widetilde ˜  dot ˙  ddot ¨  vec →")

THIN, MEDIUM, THICK = 0.17, 0.22, 0.28  # TeX's three spaces, in em
SPACES = {",": THIN, ":": MEDIUM, ">": MEDIUM, ";": THICK, "!": -THIN, " ": 0.33, "\n": 0.33}
SPACES |= {"enspace": 0.5, "quad": 1.0, "qquad": 2.0}

# Every bundled font gives Unicode's spaces these widths, so that text can be padded exactly.
PADDING = {"\u2003": 1.0, "\u2002": 0.5, "\u2004": THICK, "\u2005": MEDIUM, "\u2006": THIN}
PADDING |= {"\u2009": 0.12, "\u205f": 0.06, "\u200a": 0.02}

ITALIC_LETTERS = string.ascii_letters + "".join(c for c in GREEK.values() if c.islower())


def styled(char: str, alphabet: str) -> str:
    """Return the twin of a letter or digit in one of Unicode's maths alphabets, such as "BOLD"."""
    if (char, alphabet) == ("h", "ITALIC"):
        return "ℎ"
    words = unicodedata.name(char, "").split()
    name = " ".join(word for word in words if word not in ("LATIN", "GREEK", "LETTER", "LUNATE"))
    for candidate in f"MATHEMATICAL {alphabet} {name}", f"{alphabet} {name}":
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return char


# From an accent that stands alone to the one that joins the letter before it.
COMBINING = str.maketrans("ˆ¯˜˙¨→", "\u0302\u0304\u0303\u0307\u0308\u20d7")
