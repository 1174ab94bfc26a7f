"""The text of a file whose encoding nobody stated."""

from collections.abc import Sequence

WESTERN = ("utf_8", "utf_16", "cp1252")
# With cp1250 among these, two in three Windows-1252 rosters are misread.
WORLDWIDE = (*WESTERN, "mac_roman", "cp1251", "cp932", "gb18030")


def decode(data: bytes, encodings: Sequence[str] = WORLDWIDE) -> tuple[str, str]:
    """Return the text and its encoding. Both are empty if none of the `encodings` fits."""
    from charset_normalizer import from_bytes

    # The library's own choice takes a file full of −∞ and √ for noise, so we rank what fits.
    fits = from_bytes(data, cp_isolation=list(encodings), threshold=100)
    ranked = sorted(
        fits, key=lambda fit: (fit.encoding != "utf_8", fit.chaos, encodings.index(fit.encoding))
    )
    return (str(ranked[0]), ranked[0].encoding) if ranked else ("", "")
