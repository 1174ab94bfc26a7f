"""The whole page: one file that asks for no other."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from quizgen.assets import TEMPLATES
from quizgen.bank.notes import LEVELS, Topic
from quizgen.practice_page.packing import SCREEN, PackedQuestion, pack
from quizgen.practice_page.script import joined_script
from quizgen.render.html import PROBLEM_STYLES
from quizgen.templating import render, stylesheets

GENERATOR = "quizgen practice"
_OWN_STYLES = [
    f"../practice/{name}.css" for name in ("page", "lists", "problem", "trace", "lessons")
]
_LISTED = ("id", "title", "topic", "level", "minutes", "calculator", "variants")


def practice_page(
    title: str,
    questions: Sequence[PackedQuestion],
    topics: Mapping[str, Topic],
    lessons: Sequence[Mapping[str, object]],
) -> str:
    """The page's HTML. `topics` may hold more than it needs; `lessons` are from `pack_lesson`."""
    needed = {id for question in questions for id in (question.topic, *question.explained_in)}
    kept = {id: topic for id, topic in topics.items() if id in needed}
    script = joined_script(TEMPLATES / "practice")
    contents = {
        "topics": [{"id": id, "title": t.title, "notes": _notes(t)} for id, t in kept.items()],
        "questions": [{name: getattr(q, name) for name in _LISTED} for q in questions],
        "lessons": lessons,
    }
    return render(
        "practice/page.html",
        title=title,
        generator=GENERATOR,
        levels=[level for level in LEVELS if any(q.level == level for q in questions)],
        css=stylesheets(*PROBLEM_STYLES, *_OWN_STYLES),
        contents=contents,
        questions=questions,
        script=script,
        script_hash=b64encode(sha256(script.encode("utf-8")).digest()).decode("ascii"),
    )


def is_practice_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return f'name="generator" content="{GENERATOR}"'.encode() in file.read(500)


def _notes(topic: Topic) -> str | None:
    if not (topic.notes or topic.recap):
        return None
    return pack(render("practice/notes.html", topic=topic, medium=SCREEN))
