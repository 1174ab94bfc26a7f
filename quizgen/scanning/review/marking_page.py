"""What the page for marking a scanned part shows, and that page as one file for an assistant."""

from base64 import b64encode
from collections.abc import Callable
from functools import partial
from typing import Any

from markupsafe import Markup

from quizgen.answers.kinds import kind_of
from quizgen.assets import TEMPLATES
from quizgen.formula.sampler import key_of
from quizgen.problem.model import cells
from quizgen.render.html.target import HtmlTarget
from quizgen.scanning.review.comments import REUSED
from quizgen.scanning.review.page_pictures import anonymous_picture
from quizgen.scanning.review.parts import ScannedAnswer, ScannedPart, comments_for
from quizgen.scanning.review.scans import Scans
from quizgen.system.safe_names import file_stem
from quizgen.templating import render, stylesheets

_STYLES = "maths-screen.css", "../web/base.css", "../web/review.css"
_SCRIPTS = "review-comments.js", "review-marking.js", "review-offline.js"

PictureAddress = Callable[[str, str], str]  # the address of a page's picture, or of one part of it


def marking_data(scans: Scans, part: ScannedPart, source: PictureAddress) -> dict[str, Any]:
    """The data for review-marking.js. It holds no name, and no student's id."""
    medium = HtmlTarget(on_paper=False, pictures=scans.printed.run.sheet.pictures)
    keys: dict[Markup, int] = {}
    by_code: dict[str, int] = {}
    answers = []
    for answer in part.answers:
        code, name = answer.marked.version.code, answer.place.name
        if code not in by_code:
            by_code[code] = keys.setdefault(_key(answer, medium), len(keys))
        pictures = {
            "strips": [source(page, name) for page in answer.pages],
            "pages": [source(page, "") for page in answer.pages],
            "extras": [source(page, "") for page in answer.extras],
        }
        answers.append(answer.as_data() | pictures | {"part": name, "key": by_code[code]})
    comments = comments_for(scans, part)
    return {"about": part.about, "answers": answers, "comments": comments, "keys": list(keys)}


def assistant_file(scans: Scans, part: ScannedPart) -> tuple[str, str]:
    """The name and text of a page that needs no network, and that gives back a points file."""
    sheet = scans.printed.run.sheet

    def source(page: str, name: str) -> str:
        jpeg = anonymous_picture(scans, page, name)
        return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"

    data = marking_data(scans, part, source)
    stem = file_stem(f"{sheet.title} {part.id}")
    data["store"] = "quizgen-" + key_of(*(answer["check"] for answer in data["answers"]))[:24]
    data |= {"file": f"points-{stem}.csv", "reused": REUSED}
    read = partial(TEMPLATES.joinpath, "web")
    lines = (line for name in _SCRIPTS for line in read(name).read_text("utf-8").splitlines())
    page = render(
        "web/review-offline.html",
        sheet=sheet,
        part=part,
        data=data,
        css=stylesheets(*_STYLES),
        script=Markup("\n".join(line for line in lines if not line.startswith("import "))),
    )
    return f"mark-{stem}.html", str(page)


def _key(answer: ScannedAnswer, medium: HtmlTarget) -> Markup:
    problem, part = answer.place.problem, answer.place.part
    return render(
        "web/review-key.html",
        problem=problem,
        part=part,
        is_open=kind_of(part).by_hand,
        grid=[] if part.options or part.variables else cells(part.printed),
        medium=medium,
    )
