import io
import os

import pytest
from PIL import Image

from quizgen.bank.files import parse_question
from quizgen.bank.folders import Bank
from quizgen.bank.pictures import parse_picture
from quizgen.bank.source import Source
from quizgen.errors import QuizgenError
from quizgen.problem.draw import DrawKey, draw


def saved(image, format="PNG", **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def svg(inside, size='viewBox="0 0 40 20"'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {size}>{inside}</svg>".encode()


def opened(picture):
    return Image.open(io.BytesIO(picture.content))


RED = saved(Image.new("RGB", (40, 20), "red"))


@pytest.fixture
def showing(tmp_path):
    folder = tmp_path / "bank/own"
    folder.mkdir(parents=True)
    (folder / "causal mask.png").write_bytes(RED)
    (tmp_path / "outside.png").write_bytes(RED)
    (folder / "link.png").symlink_to(tmp_path / "outside.png")

    def showing(prompt):
        text = f"title = 'T'\nprompt = '{prompt}'\n[[parts]]\nmodel = 'M'\ncredit = 'C'"
        (folder / "q.toml").write_text(text, encoding="utf-8")
        question = Bank([folder.parent]).question("own/q")
        return question, draw(question, DrawKey("1"))

    return showing


@pytest.mark.parametrize("path", ["causal mask.png", "causal%20mask.png", "../own/causal mask.png"])
def test_a_picture_gets_a_paragraph_and_a_name_that_tells_nothing(showing, path):
    question, problem = showing(f"See ![A grid]({path}) here.")
    ((name, picture),) = question.pictures.items()
    assert f"\n\n![A grid](picture:{name})\n\n" in problem.prompt
    assert "causal" not in name
    assert (picture.width, picture.height, problem.warnings) == (40, 20, ())
    stored = parse_question(question.id, Source("q.toml", question.text))
    assert draw(stored.with_pictures(question.pictures), DrawKey("1")) == problem


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("gone.png", "is missing"),
        ("../../outside.png", "inside the bank"),
        pytest.param(
            "link.png",
            "inside the bank",
            marks=pytest.mark.skipif(os.name != "posix", reason="needs symbolic links"),
        ),
        ("https://example.org/a.png", "inside the bank"),
        ("q.toml", "not a .png"),
    ],
)
def test_a_picture_that_cannot_be_had_is_a_warning(showing, path, words):
    question, problem = showing(f"![A grid]({path})")
    (warning,) = problem.warnings
    assert (question.pictures, problem.prompt) == ({}, r"\[Missing picture: A grid\]")
    assert words in warning
    assert "q.toml, line 2" in warning


def test_a_picture_needs_words_and_code_is_no_picture(showing):
    assert "cannot see" in showing("![](causal mask.png)")[1].warnings[0]
    assert showing("Type `![a](b.png)`! [Why](https://example.org)")[1].warnings == ()


def test_a_photo_is_turned_upright_and_reduced_and_loses_its_notes():
    notes = Image.Exif()
    notes[0x0112], notes[0x010F] = 6, "a camera's make"  # 6: it lies on its side
    picture = parse_picture(saved(Image.new("CMYK", (2400, 60)), "JPEG", exif=notes), "a.JPEG")
    assert (picture.media_type, opened(picture).size) == ("image/jpeg", (50, 2000))
    assert b"camera" not in picture.content


def test_what_is_transparent_is_white_and_deep_grey_stays_grey():
    clear, grey = Image.new("RGBA", (2, 2)), Image.new("I;16", (2, 2), 100 * 257)
    assert opened(parse_picture(saved(clear), "a.png")).getpixel((0, 0)) == (255, 255, 255)
    assert opened(parse_picture(saved(grey), "a.png")).getpixel((0, 0)) == (100, 100, 100)


def test_an_svg_keeps_what_draws_and_nothing_else():
    inside = (
        '<metadata>x</metadata><a href="https://example.org"><path id="p" fill="url(#g)"/></a>'
        '<use xlink:href="#p"><set attributeName="href" to="https://example.org"/></use>'
        "<switch><foreignObject>html</foreignObject><text>Q</text></switch>"
    )
    picture = parse_picture(svg(inside, 'width="1in" height="36pt" viewBox="0 0 4 2"'), "a.svg")
    text = picture.content.decode()
    assert (picture.width, picture.height) == (96, 48)
    assert [x for x in ("example.org", "metadata", "html") if x in text] == []
    assert [x for x in ("url(#g)", 'href="#p"', "<text>Q", '"0 0 4 2"') if x not in text] == []


DOUBLING = "".join(
    f'<g id="g{n + 1}"><use href="#g{n}"/><use href="#g{n}"/></g>' for n in range(30)
)


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        (RED[:50], "a.png", "damaged"),
        (b"", "a.jpg", "damaged"),
        (saved(Image.new("1", (8000, 8000))), "a.png", "50,000,000 pixels"),
        (bytes(10_000_001), "a.png", "10,000,000 bytes"),
        (RED, "a.svg", "not an SVG"),
        (svg("", ""), "a.svg", "its size"),
        (svg("<script>1</script>"), "a.svg", "script"),
        (svg('<g onload="1"/>'), "a.svg", "script"),
        (svg("<foreignObject/>"), "a.svg", "HTML"),
        (svg('<image xlink:href="other.png"/>'), "a.svg", "outside itself"),
        (svg('<image href="data:image/svg+xml;base64,AAAA"/>'), "a.svg", "outside itself"),
        (svg('<g style="fill: URL( other.svg#g)"/>'), "a.svg", "outside itself"),
        (svg('<style>@import "other.css";</style>'), "a.svg", "outside itself"),
        (svg(r"<style>g { fill: \75rl(other.svg) }</style>"), "a.svg", "outside itself"),
        (svg('<g id="a"><use href="#a"/></g>'), "a.svg", "nested"),
        (svg(DOUBLING), "a.svg", "100,000 elements"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_picture_that_is_broken_huge_or_not_just_a_picture_is_refused(content, name, words):
    with pytest.raises(QuizgenError, match=words):
        parse_picture(content, name)
