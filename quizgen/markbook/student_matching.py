"""Whose row this is, and which paper they sat."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from quizgen.errors import did_you_mean, some_of
from quizgen.grading.marks import Notice, called
from quizgen.sheet.people import name_key
from quizgen.sheet.run import Run, Student, Version, plain_code
from quizgen.tables.autocorrect import is_error, is_rounded
from quizgen.tables.headers import ID_FIELDS, Field, field_of

MAX_SUGGESTIONS = 50  # each one searches the whole class

Item = TypeVar("Item")


class IdIndex(Generic[Item]):
    """Finds things by ids as people type them, and as spreadsheets leave them.

    The entries for one thing must be given together.
    """

    def __init__(self, entries: Iterable[tuple[str, Item]]) -> None:
        self._exact: dict[str, list[Item]] = {}
        self._loose: dict[str, list[Item]] = {}
        for id, item in entries:
            for index, key in ((self._exact, _plain_id(id)), (self._loose, _loose_id(id))):
                if key and index.setdefault(key, [])[-1:] != [item]:
                    index[key].append(item)

    def find(self, id: str) -> list[Item]:
        return self._exact.get(_plain_id(id)) or self._loose.get(_loose_id(id), [])


def _plain_id(id: str) -> str:
    return re.sub(r"^(\d+)\.0$", r"\1", " ".join(id.casefold().split()).lstrip("#'"))


def _loose_id(id: str) -> str:
    plain = _plain_id(id)
    return plain.lstrip("0") or plain


@dataclass(frozen=True)
class Sitting:
    student: Student  # one who is not on the roster has no `version`
    version: Version


class Register:
    """A run's students and papers. What it finds amiss goes into `notices`."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.notices: list[Notice] = []
        self._by_id = IdIndex((student.id, student) for student in run.students)
        self._by_alias = IdIndex((alias, s) for s in run.students for alias in _aliases(s))
        self._by_name = IdIndex((name_key(student.name), student) for student in run.students)
        self._by_code = {plain_code(version.code): version for version in run.versions}
        self._by_label = {version.label: version for version in run.versions}
        self._by_letter = IdIndex((version.label, version) for version in run.versions)
        self._owners = IdIndex((student.version, student) for student in run.students)
        self._suggestions = 0

    def identify(self, row: int, who: Mapping[Field, str], papers: Sequence[str]) -> Sitting | None:
        """`papers` holds the row's code and version, as far as it has them."""
        ids = [who[field] for field in ID_FIELDS if who.get(field, "") not in ("", "anonymous")]
        name = " ".join(filter(None, (who.get("first"), who.get("last")))) or who.get("name", "")
        spoiled = [id for id in ids if _is_spoiled(id) and not self._students([id])]
        ids = [id for id in ids if id not in spoiled]
        known = self._students(ids)
        if len(known) > 1:
            either = " or ".join(map(called, known[:3]))
            return self._refuse(row, f"it could belong to {either}. Correct its id or address")
        student = known[0] if known else None
        namesakes = self._by_name.find(name_key(name))
        if not student and not ids and len(namesakes) == 1:
            student = namesakes[0]
        elif student and namesakes and student not in namesakes:
            text = (
                f'Row {row} has the name "{name}", but was marked by its id as {called(student)}.'
            )
            self.notices.append(Notice("matched", text))

        codes = [id for id in ids if not student and plain_code(id) in self._by_code]
        versions = [self._version(row, typed, student) for typed in papers or codes]
        if None in versions:
            return None
        version = versions[0] if versions else None
        if not student and not ids and (spoiled or namesakes):
            return self._by_paper(row, spoiled, namesakes, versions)
        if student:
            return self._on_roster(row, student, versions)
        if version and any(other is not version for other in versions):
            return self._refuse(row, "its code and its version are those of different papers")
        return self._stranger(row, [id for id in ids if id not in codes], name, version)

    def _by_paper(
        self,
        row: int,
        spoiled: list[str],
        namesakes: list[Student],
        versions: Sequence[Version | None],
    ) -> Sitting | None:
        """A row with no id to go by, and a name that does not settle whose it is."""
        version = versions[0] if versions else None
        owners = self._owners.find(version.label) if version else []
        if version and len(owners) == 1 and owners[0].id == version.label:  # their own numbers
            return self._on_roster(row, owners[0], versions)
        given_it = [student for student in namesakes if student in owners]
        if len(given_it) == 1:
            text = (
                f"Row {row}: {len(namesakes)} students share its name. It was marked as "
                f"{called(given_it[0])}, who was given that version."
            )
            self.notices.append(Notice("matched", text))
            return self._on_roster(row, given_it[0], versions)
        why = []
        if spoiled:
            why.append(f'a spreadsheet has turned its id into "{spoiled[0][:40]}"')
        if namesakes:
            count = "two" if len(namesakes) == 2 else len(namesakes)
            ids = some_of([student.id for student in namesakes])
            why.append(f'{count} students share the name "{namesakes[0].name}" ({ids})')
        fix = "Format the column as text and enter the id again" if spoiled else "Add the id"
        return self._refuse(row, f"{', and '.join(why)}. {fix}")

    def _students(self, ids: list[str]) -> list[Student]:
        found = [self._by_id.find(id) or self._by_alias.find(id) for id in ids]
        sure = [students for students in found if len(students) == 1] or found
        return list({student.id: student for students in sure for student in students}.values())

    def _version(self, row: int, typed: str, student: Student | None) -> Version | None:
        label = re.sub(r"(?i)^version\s*", "", typed)
        if version := self._by_code.get(plain_code(typed)):
            return version
        if len(lettered := self._by_letter.find(label)) == 1:
            return lettered[0]
        hint = self._suggest(typed, (version.code for version in self.run.versions))
        own = self._by_label[student.version] if student else None
        if student and own and own.code in hint:
            text = (
                f'Row {row}: no paper has the code "{typed[:40]}". The nearest is {own.code}, '
                f"which the roster gives {called(student)}, so that paper's key was used."
            )
            self.notices.append(Notice("code", text))
            return own
        text = f'Row {row} was not marked: no paper has the code or version "{typed[:40]}".{hint}'
        self.notices.append(Notice("code", text))
        return None

    def _on_roster(
        self, row: int, student: Student, versions: Sequence[Version | None]
    ) -> Sitting | None:
        own = self._by_label[student.version]
        others = {v.label: v for v in versions if v and v is not own}
        if not others:
            return Sitting(student, own)
        if len(others) > 1:
            return self._refuse(row, "its code and its version are those of different papers")
        (sat,) = others.values()
        text = (
            f"Row {row}: {called(student)} was given the paper {own.code}, but the row says "
            f"{sat.code} (version {sat.label}), so that paper's key was used."
        )
        self.notices.append(Notice("code", text))
        return Sitting(student, sat)

    def _stranger(
        self, row: int, ids: list[str], name: str, version: Version | None
    ) -> Sitting | None:
        """A row that names nobody on the roster, if there is one."""
        said = next(iter(ids), name)[:200]
        owners = self._owners.find(version.label) if version else []
        if version and len(owners) == 1 and owners[0].id == version.label:  # their own numbers
            if said:
                text = (
                    f'Row {row}: "{said}" is not on the roster. The row was marked as '
                    f"{called(owners[0])}, whose paper has its code."
                )
                self.notices.append(Notice("matched", text))
            return Sitting(owners[0], version)
        if self.run.students:
            among = (s.email if "@" in said else s.id if ids else s.name for s in self.run.students)
            why = f'"{said}" matches no one student on the roster' if said else "it names nobody"
            outcome = "was marked, but is in no import file" if version else "was not marked"
            text = f"Row {row} {outcome}: {why}.{self._suggest(said, among)}"
            self.notices.append(Notice("unknown", text))
        elif len(self.run.versions) == 1:
            version = self.run.versions[0]
        elif not version:
            fix = 'Put the code printed on the paper, or its letter, in a column headed "code"'
            return self._refuse(row, f"it does not say which version was sat. {fix}")
        id = said or f"row {row}"
        return Sitting(Student(id=id, name=name[:200] or id), version) if version else None

    def _suggest(self, typed: str, known: Iterable[str]) -> str:
        self._suggestions += 1
        return did_you_mean(typed, known) if self._suggestions <= MAX_SUGGESTIONS else ""

    def _refuse(self, row: int, why: str) -> Sitting | None:
        self.notices.append(Notice("unknown", f"Row {row} was not marked: {why}."))
        return None


def _aliases(student: Student) -> list[str]:
    others = [text for header, text in student.columns.items() if field_of(header) in ID_FIELDS]
    return [student.email, *others]


def _is_spoiled(id: str) -> bool:
    """Once 2.026E+11 is saved again as a number, it is 202600000000."""
    return is_rounded(id) or is_error(id) or bool(re.fullmatch(r"\d{6,}0{6}", id))
