"""Where a student writes, and the link by which that place is found in a finished PDF."""

from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

SCHEME = "quizgen:"  # prose can link only to http and https, so a question cannot forge these
UNMARKED = "-"  # in place of a part's name, for boxes that nobody marks
_ANSWER = f"{SCHEME}answer?"


@dataclass(frozen=True, slots=True)
class Address:
    """A box has a row and a column, a tick box an option, and a ruled area neither."""

    part: str  # "1a", or "2" where the question has one part
    row: int | None = None
    column: int | None = None
    option: str | None = None

    @property
    def fields(self) -> dict[str, str | int]:
        """The fields that are set, as layout.json names them."""
        every = {"part": self.part, "row": self.row, "column": self.column, "option": self.option}
        return {name: value for name, value in every.items() if value is not None}

    @property
    def url(self) -> str:
        return _ANSWER + urlencode(self.fields)

    @classmethod
    def from_url(cls, url: str) -> "Address | None":
        """Read an address from its link, or return None for any other link."""
        if not url.startswith(_ANSWER):
            return None
        found = dict(parse_qsl(url.removeprefix(_ANSWER)))
        row, column = (int(found[name]) if name in found else None for name in ("row", "column"))
        return cls(found["part"], row, column, found.get("option"))
