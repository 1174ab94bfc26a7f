"""Parse TeX strictly. A command that is not listed here or in symbols.py is refused.

Exports hand the same TeX to MathJax, so this list is also what keeps links, styles and macros out.
"""

import re
from typing import NoReturn

from quizgen.bank.macros import expand_usual
from quizgen.errors import did_you_mean
from quizgen.render.maths import symbols, tree
from quizgen.render.maths.environments import read_environment
from quizgen.render.maths.scanner import Scanner
from quizgen.render.maths.symbols import Kind

MAX_DEPTH = 30  # groups, arguments and environments inside each other
MAX_SPACE = 20  # em, in one \hspace

_NUMBER = re.compile(r"[0-9]+(?:(?:\{,\}|\\,)[0-9]{3})*(?:\.[0-9]+)?")
_WORD = re.compile(r"[a-zA-Z]+")
_LENGTH = re.compile(r"\s*(-?(?:[0-9]+\.?[0-9]*|\.[0-9]+))\s*(em|ex|pt|mm|cm|in)\s*")
_EM_PER = {"em": 1, "ex": 0.43, "pt": 0.1, "mm": 0.285, "cm": 2.85, "in": 7.23}

_STRAY = {
    "}": "a } has no { before it. Remove it, or write \\} for a brace.",
    "&": "& belongs between the cells of a matrix or aligned environment. Write \\& for the sign.",
    "\\\\": "\\\\ belongs between rows. Put the lines in \\begin{aligned} ... \\end{aligned}.",
    "\\right": "\\right has no \\left before it. Add one (\\left. draws nothing).",
    "\\end": "\\end has no \\begin before it. Add one.",
}
_ENDS = {"", *_STRAY}
_ALPHABETS = {"mathrm": "regular", "mathsf": "regular", "mathtt": "regular", "mathit": "italic"}
_ALPHABETS |= {"mathbf": "bold", "boldsymbol": "maths-bold"}
_ALPHABETS |= {"mathbb": "DOUBLE-STRUCK", "mathcal": "SCRIPT"}
_FONTS: dict[str, tree.Font] = {f: f for f in ("maths-bold", "regular", "italic", "bold")}
_TEXTS: dict[str, tree.Font] = {"text": "regular", "textrm": "regular", "texttt": "regular"}
_TEXTS |= {"textsf": "regular", "mbox": "regular", "textit": "italic", "textbf": "bold"}
_CLASSES: dict[str, Kind] = {"mathord": "ord", "mathop": "op", "mathbin": "bin", "mathrel": "rel"}
_CLASSES |= {"mathopen": "open", "mathclose": "close", "mathpunct": "punct"}
_SIDES: dict[str, Kind] = {"": "ord", "l": "open", "r": "close", "m": "rel"}
_BIG = {big + end: (h, kind) for big, h in symbols.BIG.items() for end, kind in _SIDES.items()}
_FRACTIONS = {"frac": None, "dfrac": True, "tfrac": False}
_DECORATIONS = {"overline", "underline", "boxed", "overbrace", "underbrace"}
_STRUCTURES = {"sqrt", "left", "begin", "binom", "operatorname", "hspace", "bmod"}
_STRUCTURES |= {"overset", "underset", "stackrel"}
_KNOWN = {*symbols.COMMANDS, *symbols.FUNCTIONS, *symbols.FUNCTIONS_WITH_LIMITS, *symbols.ACCENTS}
_KNOWN |= {*symbols.SPACES, *_ALPHABETS, *_TEXTS, *_BIG, *_FRACTIONS, *_DECORATIONS, *_STRUCTURES}
_UNSAFE = re.compile(
    r"href|url|[egx]?def|let|(re)?new(command|environment)|DeclareMathOperator|input|include.*"
    r"|style|class|cssId|data|html.*|require|unicode|usepackage|write|csname|catcode|bbox|mmlToken"
)


def parse(tex: str) -> tree.Row:
    parser = _Parser(Scanner(expand_usual(tex)))
    row = parser.row()
    if token := parser.scanner.peek():
        parser.scanner.fail(_STRAY[token])
    return row


class _Parser:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.depth = 0
        self.alphabet = ""

    def row(self, until: str = "") -> tree.Row:
        """Read up to the end of the enclosing group, cell or formula."""
        items: list[tree.Node] = []
        restyled: list[tuple[int, bool]] = []
        while (token := self.scanner.peek()) not in _ENDS and token != until:
            if token in ("\\displaystyle", "\\textstyle"):
                if len(restyled) == 2:
                    self.scanner.fail("the style changes too often. Put braces round each part.")
                restyled.append((len(items), self.scanner.take() == "\\displaystyle"))
            else:
                base = tree.Row(()) if token in "^_'" else self.atom(whole=True)
                items.append(self.scripts(base))
        for start, display in reversed(restyled):
            items[start:] = [tree.Row(tuple(items[start:]), display=display)]
        return tree.Row(tuple(items))

    def scripts(self, base: tree.Node) -> tree.Node:
        scanner, stacked = self.scanner, None
        if scanner.peek() in ("\\limits", "\\nolimits"):
            stacked = scanner.take() == "\\limits"
        found: dict[str, tree.Node] = {}
        while scanner.peek() in ("^", "_", "'"):
            primes: list[tree.Node] = []
            while scanner.accept("'"):
                primes.append(tree.Symbol("′"))
            mark = "^" if primes else scanner.take()
            if mark in found:
                name = "superscript" if mark == "^" else "subscript"
                scanner.fail(f"double {name}. Add braces, as in x{mark}{{a{mark}b}}.")
            if primes and not scanner.accept("^"):
                found[mark] = tree.Row(tuple(primes))
            else:
                script = self.argument(mark)
                found[mark] = tree.Row((*primes, script)) if primes else script
        return tree.Scripts(base, found.get("_"), found.get("^"), stacked) if found else base

    def argument(self, command: str) -> tree.Node:
        if self.scanner.peek() in (*_ENDS, "^", "_"):
            example = "{a}{b}" if re.search("frac|binom|set|stackrel", command) else "{a}"
            self.scanner.fail(f"{command} is missing an argument. Write it as {command}{example}.")
        return self.atom(whole=False)

    def atom(self, *, whole: bool) -> tree.Node:
        """Read one symbol, group or command. Unless it is `whole`, 12 gives only the 1."""
        scanner = self.scanner
        if whole and (found := scanner.match(_NUMBER)):
            return self.letters(found[0].replace("{,}", ",").replace("\\,", "\u2006"))
        if whole and self.alphabet in ("regular", "italic") and (found := scanner.match(_WORD)):
            return self.letters(found[0])
        token = scanner.take()
        if token != "{" and token[0] != "\\":
            return self.character(symbols.LOOKALIKES.get(token, token))
        self.depth += 1
        if self.depth > MAX_DEPTH:
            scanner.fail(f"it is nested more than {MAX_DEPTH} deep. Split it into simpler ones.")
        node = self.closed_row("{", "}") if token == "{" else self.command(token[1:])
        self.depth -= 1
        return node

    def closed_row(self, opener: str, closer: str) -> tree.Row:
        row = self.row(closer)
        if not self.scanner.accept(closer):
            self.scanner.fail(f"a {opener} is never closed. Add a {closer}.")
        return row

    def letters(self, text: str) -> tree.Symbol:
        if self.alphabet.isupper():
            return tree.Symbol("".join(symbols.styled(char, self.alphabet) for char in text))
        return tree.Symbol(text, font=_FONTS.get(self.alphabet, "maths"))

    def character(self, char: str) -> tree.Node:
        if char in "%#$":
            self.scanner.fail(f"{char} has a special meaning in TeX. Write \\{char} for the sign.")
        if char == "~":
            return tree.Space(symbols.SPACES[" "])
        if char.isalnum():
            return self.letters(char)
        if char not in symbols.KINDS:
            self.scanner.fail(f"{char} is not a maths symbol. Put it inside \\text{{...}}.")
        return self.symbol(char, symbols.KINDS[char])

    def symbol(self, char: str, kind: Kind) -> tree.Symbol:
        if char.isalpha():
            return self.letters(char)
        return tree.Symbol(char, kind, limits=kind == "op" and char != "∫")

    def command(self, name: str) -> tree.Node:
        command = f"\\{name}"
        if name in symbols.COMMANDS:
            return self.symbol(*symbols.COMMANDS[name])
        if name in symbols.FUNCTIONS or name in symbols.FUNCTIONS_WITH_LIMITS:
            return tree.Symbol(name, "op", "regular", limits=name in symbols.FUNCTIONS_WITH_LIMITS)
        if name in symbols.SPACES:
            return tree.Space(symbols.SPACES[name])
        if name in symbols.ACCENTS:
            return tree.Accent(self.argument(command), symbols.ACCENTS[name])
        if name in _TEXTS:
            return tree.Symbol(self.scanner.words(command), font=_TEXTS[name], prose=True)
        if name in _ALPHABETS:
            outer, self.alphabet = self.alphabet, _ALPHABETS[name]
            body, self.alphabet = self.argument(command), outer
            return body
        if name in _FRACTIONS:
            fraction = tree.Fraction(self.argument(command), self.argument(command))
            return tree.Row((fraction,), display=_FRACTIONS[name])
        if name in _DECORATIONS:
            return tree.Decorated(self.argument(command), name)
        if name in _CLASSES:
            return tree.Row((self.argument(command),), _CLASSES[name])
        if name in _BIG:
            height, kind = _BIG[name]
            char = self.delimiter(command)
            return tree.Symbol(char, kind, height=height) if char else tree.Row(())
        if name not in _STRUCTURES:
            self.refuse(command)
        return self.structure(command)

    def refuse(self, command: str) -> NoReturn:
        if _UNSAFE.fullmatch(command[1:]):
            self.scanner.fail(
                f"{command} is not allowed: TeX may not define commands, load files, or add links "
                "or styles. Remove it."
            )
        advice = did_you_mean(command, sorted(f"\\{known}" for known in _KNOWN))
        advice = advice or " For a function's name, write \\operatorname{name}."
        self.scanner.fail(f"{command[:40]} is not a known command.{advice}")

    def structure(self, command: str) -> tree.Node:
        scanner = self.scanner
        match command:
            case "\\sqrt":
                index = self.closed_row("[", "]") if scanner.accept("[") else None
                return tree.Root(self.argument(command), index)
            case "\\left":
                left, body = self.delimiter(command), self.closed_row(command, "\\right")
                return tree.Fenced(left, body, self.delimiter("\\right"))
            case "\\begin":
                return read_environment(scanner, self.row)
            case "\\binom":
                pair = tree.Fraction(self.argument(command), self.argument(command), bar=False)
                return tree.Fenced("(", pair, ")")
            case "\\operatorname":
                limits = scanner.accept("*")
                return tree.Symbol(scanner.words(command).strip(), "op", "regular", limits=limits)
            case "\\hspace":
                return self.hspace()
            case "\\bmod":
                return tree.Symbol("mod", "bin", "regular")
        note, base = self.argument(command), tree.unwrapped(self.argument(command))
        below, above = (note, None) if command == "\\underset" else (None, note)
        return tree.Scripts(base, below, above, stacked=True)

    def delimiter(self, command: str) -> str:
        token = self.scanner.take()
        char = symbols.COMMANDS.get(token[1:], (token,))[0]
        char = {"<": "⟨", ">": "⟩"}.get(char, char)
        if token in ("", "{", "}") or char not in (*symbols.DELIMITERS, "."):
            self.scanner.fail(f"{command} needs a bracket after it, such as ( or \\{{, or a dot.")
        return char.strip(".")

    def hspace(self) -> tree.Space:
        found = _LENGTH.fullmatch(self.scanner.words("\\hspace"))
        if not found or not -1 <= (width := float(found[1]) * _EM_PER[found[2]]) <= MAX_SPACE:
            self.scanner.fail(f"\\hspace needs a length from -1em to {MAX_SPACE}em, such as 2em.")
        return tree.Space(width)
