"""A bank with markup in every place puts no element, script or request in any page."""

import json
import zipfile
from xml.etree import ElementTree

import pikepdf
import pytest

from quizgen.jobs.export import export_run
from quizgen.jobs.make import make
from quizgen.jobs.mark import mark
from quizgen.jobs.practice import practice
from tests.practice.student import student_at

# Every piece names "planted", so any that became markup can be found. No address leaves the disk.
WORD = '"></svg><img src=planted onerror=ran=1>'
TEXT = f"{WORD}]]></style></script></title></template><script planted>ran=1</script><!--"
PROSE = (
    f"{TEXT} [a](javascript:planted) ![b](planted.png) `{WORD}` "
    r"$\text{<img src=planted>} < planted >$"
)
NAME = "a'b&lt;c d=planted"  # as much as a file's name may hold on every system
TOPIC, ID = NAME, f"{NAME}/{NAME}"

QUESTION = """
title = @TEXT
source = @TEXT
prompt = '''@@ {{ words }} ${{ words }}$ `{{ words }}` {{ x }}

```@@
```

{{ heatmap }} {{ grid }} {{ lines }} {{ table }}'''
[given]
words = @WORDS
x = "integers(1, 9, shape=(2, 2))"
[steps]
y = "x + 1"
total = "sum(y)"
[mistakes]
@WORD = { y = "x + 5" }
[[parts]]
ask = @PROSE
hint = @PROSE
solution = @PROSE
answer = "y"
labels = "words"
symbol = '\\text{<img src=planted>}'
unit = @TEXT
[[parts]]
ask = @PROSE
answer = "total"
unit = @TEXT
[[parts]]
ask = @PROSE
options = [
  { text = @PROSE, why = @PROSE, right = true },
  { text = "{{ words }}", why = @PROSE, mistake = @WORD },
]
[[parts]]
ask = @PROSE
model = @PROSE
credit = @PROSE
""" + "".join(
    f"[figures.{kind}]\nkind = '{kind}'\nvalues = 'x > 4'\nlabels = 'words'\n"
    "caption = @TEXT\nrow_title = @TEXT\ncolumn_title = @TEXT\n"
    for kind in ("heatmap", "grid", "lines", "table")
)
MISTAKES = "[@WORD]\ndid = @PROSE\nnext = @PROSE\ntopic = @TEXT\n"
NOTES = (
    "+++\ntitle = @TEXT\nprerequisites = [@TEXT]\nreading = [@PROSE]\n+++\n"
    "# Recap\n@@\n# Example\n@@\n# Notes\n@@\n"
)

PLANTED = """(markup) => {
  const root = markup ? new DOMParser().parseFromString(markup, "text/html") : document;
  const acts = /^(on.*|src|href|xlink:href|style|srcdoc|data|action)$/;
  const planted = ({ name, value }) =>
    name.includes("planted") || (acts.test(name) && /^[^#]*planted|ran=/.test(value));
  const found = [...root.querySelectorAll("*")].filter((e) => [...e.attributes].some(planted));
  return [...found.map((e) => e.outerHTML.slice(0, 200)), ...(window.ran ? ["ran"] : [])];
}"""


def filled(template):
    values = {"WORDS": repr([WORD, "b"]), "WORD": WORD, "TEXT": TEXT, "PROSE": PROSE}
    for name, value in values.items():
        template = template.replace(f"@{name}", json.dumps(value))
    return template.replace("@@", PROSE)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("stranger")
    (home / "bank" / TOPIC).mkdir(parents=True)
    files = {f"{ID}.toml": QUESTION, "mistakes.toml": MISTAKES, f"{TOPIC}/notes.md": NOTES}
    for name, template in files.items():
        (home / "bank" / name).write_text(filled(template), encoding="utf-8")
    (home / "class.csv").write_text("id,name\n1,Ann Lee\n", encoding="utf-8")
    (home / "answers.csv").write_text("id,1a,1b,1c,1d\n1,1 1; 1 1,0,A B,x\n", encoding="utf-8")
    settings = {"bank": [home / "bank"], "questions": [ID], "seed": "1", "notes": "full"}
    make(out=home / "run", roster=home / "class.csv", formats=["html", "pdf"], **settings)
    make(out=home / "choices", multiple_choice=True, formats=["html"], **settings)
    mark(home / "run", home / "answers.csv")
    return home


@pytest.fixture
def page(browser):
    """A page that may load nothing but itself. The pages' own policy is off, as a second guard."""
    requests = []

    def intercept(route):
        if route.request.is_navigation_request() and route.request.url.startswith("file:"):
            route.continue_()
        else:
            requests.append(route.request.url)
            route.abort()

    with browser.new_context(offline=True, bypass_csp=True) as context:
        context.route("**/*", intercept)
        yield context.new_page()
    assert requests == []


def test_markup_that_got_through_would_be_found(page):
    for markup in (TEXT, '<a href="javascript:planted">a</a>'):
        assert page.evaluate(PLANTED, markup)


def test_handouts_keys_and_feedback_show_it_as_text(home, page):
    paths = [*home.glob("run/**/*.html"), *home.glob("choices/**/*.html")]
    assert {"handouts", "students", "keys", "marks", "feedback"} <= {p.parent.name for p in paths}
    for path in paths:
        page.goto(path.as_uri())
        assert page.evaluate(PLANTED, "") == [], path
        assert page.locator("script").count() == 0, path
        assert WORD in page.text_content("html"), path


def test_pdfs_hold_no_link_attachment_or_script(home):
    paths = list(home.glob("run/**/*.pdf"))
    assert len(paths) >= 2
    for path in paths:
        with pikepdf.open(path) as pdf:
            assert not pdf.attachments
            assert "/JavaScript" not in pdf.Root.get("/Names", {})
            assert not [link for page in pdf.pages for link in page.get("/Annots", [])]


def test_the_practice_page_shows_it_as_text(home, browser):
    made = practice(bank=[home / "bank"], topics=[TOPIC], variants=1, out=home / "practice.html")
    with student_at(browser, made.path, bypass_csp=True) as student:
        assert student.page.evaluate(PLANTED, "") == []
        for screen in (("notes", TOPIC), ("question", ID)):
            student.visit(*screen)
            assert WORD in student.text()
            assert student.page.evaluate(PLANTED, "") == []
        student.answer(0, 0, 0, 0)
        student.press("Hint")
        student.press("Show the solution")
        assert student.page.evaluate(PLANTED, "") == []


@pytest.mark.parametrize("system", ["moodle", "canvas"])
def test_an_export_holds_it_as_text(home, page, system):
    path = export_run(home / "run", system).path
    if system == "canvas":
        with zipfile.ZipFile(path) as archive:
            files = [archive.read(name) for name in archive.namelist() if name.endswith(".xml")]
    else:
        files = [path.read_bytes()]
    elements = [element for file in files for element in ElementTree.fromstring(file).iter()]
    assert not [e.tag for e in elements if e.tag.endswith(("script", "img"))]
    markup = [
        "".join(e.itertext())
        for e in elements
        if e.get("format") == "html" or e.get("texttype") == "text/html"
    ]
    assert any("planted" in text for text in markup)
    for text in filter(str.strip, markup):
        assert page.evaluate(PLANTED, text) == []
