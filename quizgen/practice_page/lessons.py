"""The lessons as the page holds them, and the order in which they teach its questions."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from quizgen.bank.lessons import Lesson
from quizgen.bank.notes import LEVELS, Topic
from quizgen.bank.question import Question
from quizgen.practice_page.packing import SCREEN, PackedQuestion, pack
from quizgen.templating import render


def pack_lesson(
    id: str, lesson: Lesson, example: PackedQuestion, on_page: Collection[str]
) -> dict[str, object]:
    """What the script needs of a lesson. Problems that are not `on_page` are left out."""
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
    """The lessons' problems first. Then each level, by topic, with its quick questions first."""
    taught = [id for lesson in lessons for id in lesson.problems]
    opening = [f"{name}/{file}" for name, topic in topics.items() for file in topic.start_with]

    def rank(id: str, among: list[str]) -> int:
        return among.index(id) if id in among else len(among)

    def place(question: Question) -> tuple[float, ...]:
        level, topic = LEVELS.index(question.level), list(topics).index(question.topic)
        return rank(question.id, taught), level, topic, rank(question.id, opening), question.minutes

    return sorted(questions, key=place)
