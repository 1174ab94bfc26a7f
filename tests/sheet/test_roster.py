import json
from pathlib import Path

import pytest

from quizgen.errors import QuizgenError
from quizgen.sheet.roster import read_roster, section_of

SAMPLES = Path(__file__).parents[1] / "fixtures" / "rosters"
ANN = [("417", "Ann Lee")]


def sample(name):
    return read_roster((SAMPLES / name).read_bytes(), name)


def people(text):
    return [(s.id, s.name) for s in read_roster(text.encode(), "class.csv").students]


@pytest.mark.parametrize("name", sorted(p.name for p in SAMPLES.glob("*.[cx][sl][vs]")))
def test_every_sample_is_the_same_class(name):
    expected = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
    assert [{"id": s.id, "name": s.name} for s in sample(name).students] == expected


def test_canvas_columns_are_kept_and_its_other_rows_reported():
    roster = sample("canvas.csv")
    assert list(roster.students[0].columns.items()) == [
        ("Student", "Lee, Ann"),
        ("ID", "9100"),
        ("SIS User ID", "00417"),
        ("SIS Login ID", "s00417"),
        ("Section", "ML 301"),
    ]
    assert [sentence.split()[1] for sentence in roster.skipped] == ["2", "3", "9"]
    assert roster.summary == (
        'Read 5 students from canvas.csv: names from "Student"; '
        'ids from "SIS User ID", or else "ID".'
    )


def test_the_summary_says_what_was_inferred():
    assert "not UTF-8, so check these: " in sample("excel-windows.csv").summary
    assert "stands for it: row 3" in read_roster(b"id,name\n1,Ann\n,Bo\n", "a.csv").summary


@pytest.mark.parametrize(
    "header",
    [
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse",
        "Vorname,Name,Matrikelnummer,E-Mail",
        "Prénom,Nom,Numéro d’identification,Adresse de courriel",
        "Nombre,Apellido(s),Número de ID,Dirección de correo",
        "Nome,Sobrenome,Número de identificação,Endereço de e-mail",
        "Имя,Фамилия,Индивидуальный номер,Адрес электронной почты",
        "名,姓,IDナンバー,メールアドレス",
        "first_name,LAST_NAME,Student #,e-mail",
    ],
)
def test_headers_in_other_languages_and_a_blank_id(header):
    text = f"{header}\nAnn,Lee,417,ann@example.edu\nBo,Ek,,Bo@Example.edu\n"
    assert people(text) == [*ANN, ("bo@example.edu", "Bo Ek")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee\n\nBo Ek\n", [("Ann Lee", "Ann Lee"), ("Bo Ek", "Bo Ek")]),
        ("ML 301\nLee, Ann\nEk, Bo\n", [("Ann Lee", "Ann Lee"), ("Bo Ek", "Bo Ek")]),
        ("Name\nKing, Bo, Jr.\n", [("Bo King Jr.", "Bo King Jr.")]),
        ("Ann Lee <ann@example.edu>\n", [("ann@example.edu", "Ann Lee")]),
        ("417,Ann Lee\n", ANN),
        ("Lee, Ann;417\n", ANN),
        ("id,name\n417.0,Ann Lee\nid,name\nTotal,1\nExported on Monday,\n", ANN),
        ("Course,ML 301\nName,Spring class\nNo.,id,name\n1,417,Ann Lee\n", ANN),
        ("id,name\n417,An\x07n\u202e  Lee\n", ANN),
        ("id,name\n1,Nguye\u0302\u0303n\n", [("1", "Nguy\u1ec5n")]),
        ("学号,姓,名\n1,王,小明\n", [("1", "王小明")]),
        ("id,name\n1,Points\n2,Test\n3,Total\n", [("1", "Points"), ("2", "Test"), ("3", "Total")]),
        ('Student,ID,SIS User ID,Section\n"Student, Test",9,417,A\n', [("417", "Test Student")]),
        (
            "Last Name,First Name,Email Address,Quiz\nDate,,,4 Jan\nPoints,,,10\n"
            "Class average,,,8\nPoints,Ann,ann@example.edu,8\n",
            [("ann@example.edu", "Ann Points")],
        ),
        (
            "ID,Start time,Completion time,Email,Name\n1,9:00,9:05,ann@example.edu,Ann Lee\n",
            [("ann@example.edu", "Ann Lee")],
        ),
    ],
)
def test_lists_are_read_as_people_type_them(text, expected):
    assert people(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\ns1,Ann\n2,Bo\nS1,Cy\n", 'rows 2 and 4: both have the id "S1"'),
        ("Ann Lee\nAnn Lee\n", 'rows 1 and 2: both have the name "Ann Lee".*"id" column'),
        ("Student ID,Student number,Name\n1,2,Ann\n", 'row 1: the columns "Student ID" and'),
        ("417,Ann,Lee\n", "not clear what column 3 holds. Put a header row"),
        ("id,name\n417,Lee, Ann\n", "row 2 has more cells than the header"),
        ("id,name\n1.23457E+11,Ann\n", "row 2: a spreadsheet has turned"),
        ('id,name\n1,"Ann\n2,"Bo"\n', "row 2: column 2 runs over several rows"),
        ("id,name\n", "lists no students"),
    ],
)
def test_an_unclear_roster_gets_a_message(text, message):
    with pytest.raises(QuizgenError, match=message):
        people(text)


@pytest.mark.parametrize(
    "text",
    [
        "9. Ann Lee\n10. Bo Chen",
        "Name\n9) Lee, Ann\n10) Chen, Bo",
        "- Ann Lee\n- Bo Chen",
        "• Ann Lee\n• Bo Chen",
    ],
)
def test_the_marks_of_a_typed_list_are_no_part_of_the_names(text):
    students = read_roster(text.encode(), "class.txt").students
    assert [(s.id, s.name) for s in students] == [("Ann Lee", "Ann Lee"), ("Bo Chen", "Bo Chen")]


def test_several_names_on_one_line_are_not_taken_for_one_student():
    with pytest.raises(QuizgenError, match="row 1: there is no known header"):
        read_roster(b"Ann Lee, Bo Chen, Cy Dunn", "class.txt")


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("Student,ID,Integration ID,Section\nAnn Lee,9,x7,ML 301", "ML 301"),
        ("Name,SID,Sections,section_name\nAnn Lee,417,,Monday", "Monday"),
        ("Name,Matrikelnummer,Gruppe\nAnn Lee,417,3", "3"),
        ("id,name\n417,Ann Lee", ""),
    ],
)
def test_a_students_section_is_known(text, section):
    assert section_of(read_roster(text.encode(), "class.csv").students[0]) == section


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("Ann Lee, PhD", "Ann Lee, PhD"),
        ("Ann Lee, M.D., MPH", "Ann Lee, M.D., MPH"),
        ("Lee, Ann, Ph.D.", "Ann Lee, Ph.D."),
        ("Lee, Ann PhD", "Ann Lee, PhD"),
        ("Lee, MSc, Ann", "Ann Lee, MSc"),
        ("King, Bo, Jr., MBA", "Bo King Jr., MBA"),
        ("Rahman, MD", "MD Rahman"),
        ("Li, Meng", "Meng Li"),
        ("Van Lee, Ma", "Ma Van Lee"),
    ],
)
def test_a_degree_is_never_a_given_name(written, printed):
    assert people(f'id,name\n1,"{written}"') == [("1", printed)]
    assert people(f"{written}\nBo Ek")[0] == (printed, printed)


def test_students_who_left_are_named_and_left_out():
    text = "id,name,Status\n417,Ann Lee,Dropped\n417,Ann Lee,Enrolled\n5,Bo Ek,Withdrawn\n"
    assert people(text) == ANN
    assert read_roster(text.encode(), "class.csv").skipped == (
        'Row 2 ("Ann Lee") was skipped: the status is Dropped.',
        'Row 4 ("Bo Ek") was skipped: the status is Withdrawn.',
    )


@pytest.mark.parametrize(
    "text",
    [
        "buy milk\ncall the dentist\nlaundry",
        "- Milch kaufen\n- Klausur drucken",
        "- [ ] Slides\n- [x] Exam",
        "To do:\nMilk\nEggs",
        "Name,Due date,Status\nSlides,Monday,Open",
        "ID,Task\n1,Slides",
    ],
)
def test_a_to_do_list_is_refused(text):
    with pytest.raises(QuizgenError, match="does not look like a class list"):
        people(text)


@pytest.mark.parametrize(
    "text", ["ann lee\nbo ek", "Jan van der Berg\nAmir al-Din", "Minh To Lam\nDue", "王小明\n李华"]
)
def test_unusual_names_are_not_taken_for_chores(text):
    assert [name for _, name in people(text)] == text.splitlines()
