"""Right, wrong and unreadable answers to any part, as they would be typed."""

import math
from fractions import Fraction
from typing import NamedTuple


class Samples(NamedTuple):
    right: tuple = ()
    wrong: tuple = ()  # they earn less than all the points
    unreadable: tuple = ()


def samples_for(part):
    return BY_KIND[part.form if part.kind == "matrix" else part.kind](part)


def numbers(part):
    key = part.printed
    first = key.split()[0].rstrip(";")
    off = "7" if "inf" in first else str(Fraction(first) + math.ceil(2 * part.tolerance) + 1)
    return Samples(
        right=(key, key.replace("-", "−"), f"x = [{key}]"),
        wrong=() if part.accept else (key.replace(first, off, 1),),
        unreadable=("no idea?", f"{key} 1 2"),
    )


def mask(part):
    key = part.printed
    return Samples(
        right=(key, key.replace(" ", ""), key.replace("1", "True").replace("0", "False")),
        wrong=() if part.accept else (key.translate(str.maketrans("01", "10")),),
        unreadable=("no idea?", f"2{key[1:]}"),
    )


def shape(part):
    sizes = part.printed.split()
    right = (part.printed, " x ".join(sizes), f"torch.Size([{', '.join(sizes)}])")
    return numbers(part)._replace(right=right)


def choice(part):
    key = part.printed.split()
    return Samples(
        right=(part.printed, ", ".join(f"({letter.lower()})" for letter in reversed(key))),
        wrong=tuple(option.letter for option in part.options if [option.letter] != key),
        unreadable=("no idea?", "1 2 3 4?"),
    )


def expression(part):
    key, name = part.printed, part.variables[0].name
    return Samples(
        right=(key, key.replace("^", "**"), f"({key})({name}+1)/({name}+1)"),
        wrong=(f"2({key}) + {name}",),
        unreadable=("no idea?", f"{key} +", f"1/2{name}"),
    )


def letters(part):
    key = part.printed.split()
    numbered = ", ".join(f"{n}-{letter}" for n, letter in enumerate(key, 1))
    return Samples(
        right=(part.printed, "".join(key).lower(), numbered),
        wrong=(" ".join([*key[1:], key[0]]),) if len(set(key)) > 1 else (),
        unreadable=("no idea?", " ".join(key[1:])),
    )


BY_KIND = {
    "number": numbers,
    "plain": numbers,
    "mask": mask,
    "shape": shape,
    "choice": choice,
    "open": lambda part: Samples(),
    "expression": expression,
    "order": letters,
    "match": letters,
}
