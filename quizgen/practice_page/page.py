"""The whole page, with its lessons: one file that asks for no other."""

from base64 import b64encode
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from quizgen.assets import TEMPLATES
from quizgen.bank.lessons import Lesson
from quizgen.bank.notes import LEVELS, Topic
from quizgen.bank.question import Question
from quizgen.practice_page.packing import SCREEN, PackedQuestion, pack
from quizgen.practice_page.script import joined_script
from quizgen.render.html import PROBLEM_STYLES
from quizgen.templating import render, stylesheets

GENERATOR = "quizgen practice"
SIGNATURE = f'name="generator" content="{GENERATOR}"'
_OWN_STYLES = [
    f"../practice/{name}.css" for name in ("page", "lists", "problem", "trace", "lessons")
]


def practice_page(
    title: str,
    questions: Sequence[PackedQuestion],
    topics: Mapping[str, Topic],
    lessons: Sequence[Mapping[str, object]],
) -> str:
    """Return the page. `topics` may hold more than it needs; `lessons` are from `pack_lesson`."""
    needed = {id for question in questions for id in question.topics}
    kept = {id: topic for id, topic in topics.items() if id in needed}
    script = joined_script(TEMPLATES / "practice")
    contents = {
        "topics": [{"id": id, "title": t.title, "notes": _notes(t)} for id, t in kept.items()],
        "questions": [q.facts | {"id": q.id, "variants": q.variants} for q in questions],
        "lessons": lessons,
    }
    return render(
        "practice/page.html",
        title=title,
        generator=GENERATOR,
        levels=[level for level in LEVELS if any(q.facts["level"] == level for q in questions)],
        css=stylesheets(*PROBLEM_STYLES, *_OWN_STYLES),
        contents=contents,
        questions=questions,
        script=script,
        script_hash=b64encode(sha256(script.encode("utf-8")).digest()).decode("ascii"),
    )


def pack_lesson(
    id: str, lesson: Lesson, example: PackedQuestion, on_page: Collection[str]
) -> dict[str, object]:
    """Return what the script needs of a lesson. Problems that are not `on_page` are left out."""
    target = replace(SCREEN, pictures=lesson.pictures)
    return {
        "id": id,
        "title": lesson.title,
        "summary": SCREEN.inline(lesson.summary),
        "picture": lesson.picture,
        "text": pack(render("practice/idea.html", lesson=lesson, target=target)),
        "example": {"id": example.id, "variants": example.variants, "data": example.data},
        "blanks": lesson.blanks,
        "problems": [question for question in lesson.problems if question in on_page],
        "words": [list(map(SCREEN.inline, entry)) for entry in lesson.words.items()],
    }


def in_teaching_order(
    questions: Iterable[Question], lessons: Iterable[Lesson], topics: Mapping[str, Topic]
) -> list[Question]:
    """Sort the lessons' problems first, then by level and topic, with quick questions first."""
    taught = [id for lesson in lessons for id in lesson.problems]
    opening = [f"{name}/{file}" for name, topic in topics.items() for file in topic.start_with]

    def rank(id: str, among: list[str]) -> int:
        return among.index(id) if id in among else len(among)

    def place(question: Question) -> tuple[float, ...]:
        level, topic = LEVELS.index(question.level), list(topics).index(question.topic)
        return rank(question.id, taught), level, topic, rank(question.id, opening), question.minutes

    return sorted(questions, key=place)


def _notes(topic: Topic) -> str | None:
    if not (topic.notes or topic.recap):
        return None
    return pack(render("practice/notes.html", topic=topic, medium=SCREEN))
