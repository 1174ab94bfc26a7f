"""Whose row this is, and which paper they sat."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Generic, TypeVar

from quizgen.errors import some_of
from quizgen.grading.marks import called
from quizgen.grading.notices import FileNotice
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


Match = tuple[Student, Version]  # a student who is not on the roster has no `version`


class StudentMatcher:
    """Matches rows with a run's students and papers. What it finds amiss goes into `notices`."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.notices: list[FileNotice] = []
        self._by_id = IdIndex((student.id, student) for student in run.students)
        self._by_alias = IdIndex((alias, s) for s in run.students for alias in _aliases(s))
        self._by_name = IdIndex((name_key(student.name), student) for student in run.students)
        self._by_code = {plain_code(version.code): version for version in run.versions}
        self._by_label = {version.label: version for version in run.versions}
        self._by_letter = IdIndex((version.label, version) for version in run.versions)
        self._owners = IdIndex((student.version, student) for student in run.students)
        self._suggestions = self._row = 0

    def identify(self, row: int, who: Mapping[Field, str], papers: Sequence[str]) -> Match | None:
        """Whose row this is, and on which paper. `papers` holds its code and version, if any."""
        self._row = row
        ids = [who[field] for field in ID_FIELDS if who.get(field, "") not in ("", "anonymous")]
        name = " ".join(filter(None, (who.get("first"), who.get("last")))) or who.get("name", "")
        spoiled = [id for id in ids if _is_spoiled(id) and not self._students([id])]
        ids = [id for id in ids if id not in spoiled]
        known, namesakes = self._students(ids), self._by_name.find(name_key(name))
        if len(known) == 1 and known[0] not in namesakes:
            known += namesakes
        if len(known) > 1:
            return self._skip("unknown/either", who=" or ".join(map(called, known[:3])))
        student = known[0] if known else namesakes[0] if len(namesakes) == 1 and not ids else None

        codes = [id for id in ids if not student and plain_code(id) in self._by_code]
        found = [self._version(typed, student) for typed in papers or codes]
        if None in found:
            return None
        versions = list({version.code: version for version in found if version}.values())
        if student:
            return self._on_roster(student, versions)
        if len(versions) > 1:
            return self._skip("unknown/two-papers")
        version = versions[0] if versions else None
        if not ids and (spoiled or namesakes):
            return self._by_paper(spoiled, namesakes, version)
        return self._stranger([id for id in ids if id not in codes], name, version)

    def _by_paper(
        self, spoiled: list[str], namesakes: list[Student], version: Version | None
    ) -> Match | None:
        """Match a row that has no id to go by, and a name that does not settle whose it is."""
        if version and (owner := self._owner(version)):
            return owner, version
        given_it = [each for each in namesakes if version and each.version == version.label]
        if version and len(given_it) == 1:
            self.note("matched/version", count=len(namesakes), who=called(given_it[0]))
            return given_it[0], version
        causes = (c for c, found in (("spoiled", spoiled), ("namesakes", namesakes)) if found)
        return self._skip(
            f"unknown/{'-'.join(causes)}",
            typed=spoiled[0][:40] if spoiled else "",
            count=len(namesakes),
            name=namesakes[0].name if namesakes else "",
            ids=some_of([student.id for student in namesakes]),
        )

    def _students(self, ids: list[str]) -> list[Student]:
        found = [self._by_id.find(id) or self._by_alias.find(id) for id in ids]
        sure = [students for students in found if len(students) == 1] or found
        return list({student.id: student for students in sure for student in students}.values())

    def _owner(self, version: Version) -> Student | None:
        """The student whose own numbers a version holds."""
        owners = self._owners.find(version.label)
        return owners[0] if len(owners) == 1 and owners[0].id == version.label else None

    def _version(self, typed: str, student: Student | None) -> Version | None:
        if version := self._by_code.get(plain_code(typed)):
            return version
        if len(lettered := self._by_letter.find(re.sub(r"(?i)^version\s*", "", typed))) == 1:
            return lettered[0]
        near = self._nearest(typed[:200], (version.code for version in self.run.versions))
        if student and (own := self._by_label[student.version]).code == near:
            about = {"student": student.id, "who": called(student), "paper": own.code}
            self.note("code/mistyped", typed=typed[:40], **about)
            return own
        self.note("code/unknown", typed=typed[:40], near=near)
        return None

    def _on_roster(self, student: Student, versions: Sequence[Version]) -> Match | None:
        own = self._by_label[student.version]
        sat, *more = [version for version in versions if version is not own] or [own]
        if more:
            return self._skip("unknown/two-papers")
        if sat is not own:
            about = {"student": student.id, "who": called(student), "paper": sat.code}
            self.note("code/other", dealt=own.code, label=sat.label, **about)
        return student, sat

    def _stranger(self, ids: list[str], name: str, version: Version | None) -> Match | None:
        """Match a row that names nobody on the roster, if there is one."""
        said = next(iter(ids), name)[:200]
        if version and (owner := self._owner(version)):
            if said:
                self.note("matched/code", typed=said, who=called(owner))
            return owner, version
        if self.run.students:
            among = (s.email if "@" in said else s.id if ids else s.name for s in self.run.students)
            code = "unknown/stranger" if version else "unknown/nobody"
            self.note(code, typed=said, near=self._nearest(said, among))
        elif len(self.run.versions) == 1:
            version = self.run.versions[0]
        elif not version:
            self.note("unknown/no-version")
        id = said or f"row {self._row}"
        return (Student(id=id, name=name[:200] or id), version) if version else None

    def _nearest(self, typed: str, known: Iterable[str]) -> str:
        self._suggestions += 1
        by_lower = {} if self._suggestions > MAX_SUGGESTIONS else {k.lower(): k for k in known}
        return "".join(by_lower[near] for near in get_close_matches(typed.lower(), by_lower, 1))

    def _skip(self, code: str, **values: object) -> Match | None:
        self.note(code, **values)
        return None

    def note(self, code: str, **values: object) -> None:
        """Add a notice, which is about the last row that was looked up unless it has a `row`."""
        self.notices.append(FileNotice(code, {"row": self._row, **values}))


def _aliases(student: Student) -> list[str]:
    others = [text for header, text in student.columns.items() if field_of(header) in ID_FIELDS]
    return [student.email, *others]


def _is_spoiled(id: str) -> bool:
    """Whether a spreadsheet has changed an id, as to 2.026E+11 and then to 202600000000."""
    return is_rounded(id) or is_error(id) or bool(re.fullmatch(r"\d{6,}0{6}", id))
