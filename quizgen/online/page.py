"""The page on which a class types its homework. It holds no key, seed, name or id."""

import re
from base64 import b64encode
from functools import partial
from hashlib import pbkdf2_hmac, sha256
from unicodedata import normalize

from markupsafe import Markup

from quizgen.answers.tokenizer import typed_names
from quizgen.assets import TEMPLATES
from quizgen.errors import QuizgenError
from quizgen.grading.parts import named_parts
from quizgen.language import words
from quizgen.practice_page.packing import SCREEN, SharedPictures, for_script, pack
from quizgen.practice_page.script import joined_script
from quizgen.problem import kinds
from quizgen.problem.kinds.shapes import Boxes, Final, Letters
from quizgen.problem.model import Option, Part, Problem
from quizgen.render.html import PROBLEM_STYLES, body
from quizgen.render.page import notes
from quizgen.render.page.answering import precision
from quizgen.render.page.blocks import Page
from quizgen.render.page.settings import PageSettings
from quizgen.sheet.run import Run, Sheet, Version
from quizgen.templating import render, stylesheets

ONLINE = "handouts/online.html"
ROUNDS = 20_000  # of PBKDF2, which makes it slow to try every id

_STYLES = ("../practice/page.css", "../practice/problem.css", "../online/page.css")
_ASKED = (
    *("label", "kind", "points", "ask", "symbol", "unit", "form", "decimals", "digits"),
    *("many", "prompts", "expressions"),
)


def online_page(run: Run) -> bytes:
    """Return the page. It finds a student's problems by a digest of the id that they type."""
    sheet, salt = run.sheet, sha256(run.versions[0].code.encode()).hexdigest()[:16]
    ids = [student.id for student in run.students]
    keep_zeros = len({_as_typed(id, keep_zeros=False) for id in ids}) < len(ids)
    dealt = {_digest(_as_typed(s.id, keep_zeros), salt): s.version for s in run.students}
    if len(dealt) < len(ids):
        raise QuizgenError("Two students' ids are typed alike, so the page cannot tell them apart.")
    held = set(dealt.values()) or {version.label for version in run.versions}
    # In the order of their codes, which says nothing of the roster's.
    versions = sorted((v for v in run.versions if v.label in held), key=lambda v: v.code)
    places = {version.label: place for place, version in enumerate(versions)}
    contents = {
        "salt": salt,
        "rounds": ROUNDS,
        "keepZeros": keep_zeros,
        "places": {digest: places[label] for digest, label in sorted(dealt.items())},
        "pictures": {name: sheet.pictures[name].uri for name in _asked_pictures(versions, sheet)},
    }
    script = joined_script(TEMPLATES / "online")
    return render(
        "online/page.html",
        sheet=sheet,
        screen=SCREEN,
        id_name=_id_name(run),
        study=_study_notes(sheet, versions[0]),
        css=stylesheets(*PROBLEM_STYLES, *_STYLES),
        contents=contents,
        papers=[_packed(sheet, version) for version in versions],
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    ).encode()


def without_key(part: Part) -> Part:
    """Return only what a handout shows of a part. `printed` keeps its shape, and nothing else."""
    room, printed = kinds.room(part), "?"
    if isinstance(room, Letters):
        printed = " ".join("?" * room.count)
    elif isinstance(room, Boxes) and kinds.is_numeric(part):
        cell = "1" if part.form == "mask" else "-inf"  # no typed number is compared with it
        printed = "; ".join([" ".join([cell] * room.columns)] * room.rows)
    # The points at which the key is compared were chosen by the size of its values.
    variables = tuple(
        each.model_copy(update={"values": (f"{3 + n}", f"{41 - n}", f"1/{3 + n}", f"1/{41 - n}")})
        for n, each in enumerate(part.variables)
    )
    options = tuple(Option(letter=each.letter, text=each.text, why="") for each in part.options)
    asked = {name: getattr(part, name) for name in _ASKED}
    return Part(**asked, options=options, variables=variables, answer="", printed=printed)


def _packed(sheet: Sheet, version: Version) -> str:
    headings = {section.start: section for section in sheet.sections}
    target = SharedPictures(on_paper=False, pictures=sheet.pictures)
    markup = "".join(
        render(
            "online/problem.html",
            problem=problem,
            number=index + 1,
            section=headings.get(index),
            tasks=[(without_key(part), kinds.room(part)) for part in problem.parts],
            # The boxes take their width from a key's cells. These follow the boxes on paper.
            sizes={"wide": Final(cells=(("000000",),)), "usual": Final(cells=(("000",),))},
            precision=partial(precision, words=words("en")),
            typed_names=typed_names,
            maths=SCREEN.maths,
            prose=partial(target.inline, figures=problem.figures),
            blocks=partial(target.blocks, figures=problem.figures),
        )
        for index, problem in enumerate(version.problems)
    )
    parts = [for_script(without_key(p)) | {"name": n} for n, p in named_parts(version).items()]
    return pack({"code": version.code, "markup": markup, "parts": parts})


def _asked_pictures(versions: list[Version], sheet: Sheet) -> list[str]:
    """Return the names of the pictures that the problems show, and not only their solutions."""

    def asked(problem: Problem) -> str:
        return problem.prompt + "".join(without_key(p).model_dump_json() for p in problem.parts)

    problems = [problem for version in versions for problem in version.problems]
    return [name for name in sheet.pictures if any(f"picture:{name}" in asked(p) for p in problems)]


def _study_notes(sheet: Sheet, version: Version) -> Markup:
    settings = PageSettings(sheet.language, pictures=sheet.pictures, scrolls=True)
    recap = notes.notes(sheet, version, settings, 0)
    return body(Page("", (*recap, *notes.formula_sheet(sheet, version, settings)), ""))


def _id_name(run: Run) -> str:
    if run.students and all("@" in student.id for student in run.students):
        return "email address"
    by_name = run.students and all(student.id == student.name for student in run.students)
    return "full name" if by_name else "student id"


def _as_typed(id: str, keep_zeros: bool) -> str:
    """One spelling for each id. Its twin is in templates/online/papers.js."""
    text = re.sub(r"\s", "", normalize("NFKC", id).lower()).lstrip("#")
    return text if keep_zeros else text.lstrip("0") or text


def _digest(id: str, salt: str) -> str:
    return pbkdf2_hmac("sha256", id.encode(), salt.encode(), ROUNDS, 8).hex()
