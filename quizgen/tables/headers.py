"""Which column of a table says who the student is, going by its header."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

from quizgen.errors import QuizgenError
from quizgen.tables.table import Row, Table

Field = Literal[
    "number",
    "id",
    "email",
    "username",
    "name",
    "first",
    "last",
    "role",
    "status",
    "section",
    "canvas",
]
ID_FIELDS: tuple[Field, ...] = ("number", "id", "email", "username")  # the first filled one counts
NAME_FIELDS: tuple[Field, ...] = ("first", "last", "name")

# Case, accents, spaces and punctuation do not count. "number" is the institution's own id for a
# student; a plain "id" may be a course system's, and so comes second.
HEADERS: dict[Field, str] = {
    "number": """student id, student number, student no, student nr, student id number, sid,
        id number, id no, sis user id, sis id, student sis id,
        org defined id, university id, campus id,
        matriculation number, matric no, matric number, registration number, reg no, roll number,
        roll no, candidate number, uin, emplid, matrikelnummer, matrikelnr, id-nummer,
        numéro d'identification, numéro étudiant, numéro d'étudiant, n° étudiant, matricule,
        número de id, número de identificación, matrícula, número de identificação,
        codice identificativo, matricola, studentnummer, numer id, numer indeksu, nr albumu,
        öğrenci no, индивидуальный номер, 学号, 學號, 学籍番号, 学生番号, idナンバー, 학번""",
    "id": "id, user id",
    "email": """email, email address, mail, student email, school email, university email,
        e-mail-adresse, adresse de courriel, courriel, adresse e-mail, adresse mail,
        dirección de correo, dirección email, correo, correo electrónico,
        dirección de correo electrónico, endereço de email, indirizzo email, e-mailadres,
        adres e-mail, e-postadress, e-posta adresi, адрес электронной почты, 电子邮件地址,
        电子邮件, 邮箱, 電子郵件信箱, メールアドレス, 이메일 주소, 이메일""",
    "username": """username, login, login id, sis login id, netid, anmeldename, benutzername,
        nutzername,
        nom d'utilisateur, nombre de usuario, gebruikersnaam, логин, 用户名, ユーザ名""",
    "name": """name, names, full name, student, students, student name, student's name, your name,
        display name, first name / last name, first name / surname, last name first name,
        vollständiger name, nom, nom complet, nombre, nombre completo, nome, nome completo, naam,
        imię i nazwisko, namn, фио, 姓名, 氏名, 名前, 이름, 성명""",
    "first": """first name, first, given name, given names, forename, forenames, vorname, prénom,
        nombres, voornaam, imię, förnamn, ad, adı, имя, 名, 名字""",
    "last": """last name, last, surname, family name, nachname, familienname, nom de famille,
        apellido, apellidos, sobrenome, apelido, cognome, achternaam, nazwisko, efternamn, soyad,
        soyadı, фамилия, 姓, 姓氏, 성""",
    "role": "role, roles, rolle, rollen, rol",
    "status": """status, enrollment status, enrolment status, enrollment state, enrollment,
        enrolment, registration status, student status, course status, statut, estado, stato""",
    "section": """section, sections, section name, class section, lab section, tutorial group,
        group, groups, gruppe, gruppen, groupe, groupes, grupo, grupos, sección, turma, gruppo,
        groep, grupa, группа, 班级, クラス, 분반""",
    "canvas": "integration id, root account",  # what else its import wants back
}


def fold(text: str) -> str:
    """Return text reduced to its letters and digits, for comparing."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())


FIELDS = {fold(header): field for field, known in HEADERS.items() for header in known.split(",")}


def field_of(header: str) -> Field | None:
    """Return what a column holds, if its header is a known one."""
    return FIELDS.get(fold(header[:100].replace(" #", " number")))


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row names at least one column that tells students apart."""
    fields = {field_of(cell) for cell in cells} & {*ID_FIELDS, *NAME_FIELDS}
    # One word may be somebody's name, such as Ad or Last, if an id or an address stands beside it.
    holds_data = any((cell.isdigit() and len(cell) > 3) or "@" in cell for cell in cells)
    return len(fields) > 1 or bool(fields - {"first", "last"} and not holds_data)


def titles(table: Table, header: Row) -> tuple[str, ...]:
    """Return the header's cells. Those of Microsoft Forms that name no student are emptied."""
    below = [row for row in table.rows if row.number > header.number]
    first = next(iter(below), header)
    timed = all(n in first.dates or re.search(r"\d:\d\d", first.cell(n)) for n in (1, 2))
    is_form = fold(header.cell(2)) == "completiontime" or (
        timed and field_of(header.cell(3)) == "email"
    )
    if not (is_form and fold(header.cell(0)) == "id" and len(header.cells) > 4):
        return header.cells
    # Its "ID" counts the responses. An anonymous form has a word for the address, and no name.
    email = header.cells[3] if any("@" in row.cell(3) for row in below) else ""
    name = header.cells[4] if any(row.cell(4) for row in below) else ""
    # A question that is called like one of the form's own columns gets a number: "Name2".
    own = {fold(header.cells[index]) for index in (0, 3, 4) if field_of(header.cells[index])}
    asked = [c[:-1] if c[-1:].isdigit() and fold(c[:-1]) in own else c for c in header.cells[5:]]
    if field_of(header.cells[4]) != "name":
        name = header.cells[4]
    elif "name" in map(field_of, asked):
        name = ""
    return ("", "Start time", "Completion time", email, name, *asked)


def find_columns(header: Sequence[str], where: str) -> dict[Field, int]:
    """Return the index of each known column. `where` starts the error if two have one meaning."""
    # Beside the institution's id, Canvas's class roster calls its own number "Student ID".
    has_sis_id = "studentsisid" in map(fold, header)
    columns: dict[Field, int] = {}
    for index, text in enumerate(header):
        field = "id" if has_sis_id and fold(text) == "studentid" else field_of(text)
        if field in columns and field in ("number", "id", *NAME_FIELDS):
            raise QuizgenError(
                f'{where}: the columns "{header[columns[field]]}" and "{text}" mean the same, '
                "so it is not clear which to read. Rename or delete one of them."
            )
        if field:
            columns.setdefault(field, index)
    if {"starttime", "completiontime"} <= set(map(fold, header)) and columns.get("id") == 0:
        del columns["id"]  # Microsoft Forms numbers the responses, not the students
    # "Name" beside "Vorname" is the last name; "Nombre" beside "Apellidos" is the first.
    if "name" in columns and ("first" in columns) != ("last" in columns):
        columns["last" if "first" in columns else "first"] = columns.pop("name")
    return columns
