"""What the teacher should look at, and the wording of the codes that the mark book stores."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

# Why an answer waits for a person.
DOUBTS = {
    "date": "A spreadsheet has turned this answer into a date or a time.",
    "shortened": "A spreadsheet may have dropped the last digits of this answer.",
    "review": "It waits for you to review the scan.",
    "incomplete": "One of its pages has not been scanned.",
    "two-files": "The student handed in several files, with different answers here.",
    "unreadable": "This answer could not be read for sure.",
}

# What was amiss in a responses file. A code starts with its kind of notice.
_SKIPPED = "Row {row} was not marked: "
_RETYPE = ". Format the column as text and enter the id again."
_SPOILED = 'a spreadsheet has turned its id into "{typed}"'
_NAMESAKES = '{count} students share the name "{name}" ({ids})'
FILE_NOTICES = {
    "code/mistyped": 'Row {row}: no paper has the code "{typed}". The nearest is {paper}, which '
    "the roster gives {who}, so that paper's key was used.",
    "code/other": "Row {row}: {who} was given the paper {dealt}, but the row says {paper} "
    "(version {label}), so that paper's key was used.",
    "code/unknown": _SKIPPED + 'no paper has the code or version "{typed}".',
    "column/lookup": 'Students were looked up by "{header}".',
    "column/no-part": "Row {row}, {who}: this paper has no part {parts}, so that was not read.",
    "column/points": "The columns for {parts} were read as points, not answers.",
    "column/scores": "The responses behind the earlier marks were not found, so the scores were "
    "kept as they stood, and the old feedback is in earlier-feedback/. To get the answers back, "
    "mark that file once more.",
    "column/strays": "Columns that name no part of this run were not read: {headers}.",
    "column/total": "The total for question {parts} was shared among the question's parts.",
    "matched/code": 'Row {row}: "{typed}" is not on the roster. The row was marked as {who}, '
    "whose paper has its code.",
    "matched/version": "Row {row}: {count} students share its name. It was marked as {who}, who "
    "was given that version.",
    "missing/empty": 'Row {row} ("{typed}") has no answers, and was not marked.',
    "repeated/kept": "{name} no longer has some answers of {who}, so those of the earlier {name} "
    "still count. To drop them, remove that file and bring it in again.",
    "repeated/rows": "{who} is repeated, in rows {rows}. The last one, row {row}, was marked. "
    "Delete it if another should count.",
    "unknown/either": _SKIPPED + "it could belong to {who}. Correct its id, name or address.",
    "unknown/namesakes": _SKIPPED + _NAMESAKES + ". Add the id.",
    "unknown/no-version": _SKIPPED + "it does not say which version was sat. Put the code printed "
    'on the paper, or its letter, in a column headed "code".',
    "unknown/nobody": _SKIPPED + '"{typed}" matches no one student on the roster.',
    "unknown/spoiled": _SKIPPED + _SPOILED + _RETYPE,
    "unknown/spoiled-namesakes": f"{_SKIPPED}{_SPOILED}, and {_NAMESAKES}{_RETYPE}",
    "unknown/stranger": 'Row {row} was marked, but is in no import file: "{typed}" matches no one '
    "student on the roster.",
    "unknown/two-papers": _SKIPPED + "its code and its version are those of different papers.",
}


@dataclass(frozen=True)
class Notice:
    """Something that the teacher should look at."""

    kind: str  # such as "missing" or "disagreement"
    text: str  # a `Message`, if some of its advice is only for the command line
    clash: tuple[str, str] | None = None  # the student and part whose points she may agree to


class FileNotice(NamedTuple):
    """A notice as the book stores it. One from format 1 has only a kind, and its `text`."""

    code: str  # a key of FILE_NOTICES
    values: dict[str, object]

    def worded(self, file: str = "") -> Notice:
        text = FILE_NOTICES.get(self.code, "{text}").format_map(defaultdict(str, self.values))
        if near := self.values.get("near"):
            text += f' Did you mean "{near}"?'
        return Notice(self.code.partition("/")[0], f"{file}: {text}" if file else text)
