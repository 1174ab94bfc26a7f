"""The shipped bank with a teacher's own on top of it."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from quizgen.assets import QUESTION_BANK
from quizgen.bank.files import (
    Listing,
    MacroPairs,
    listing_of,
    parse_mistakes,
    parse_notes,
    parse_question,
    read_macros,
    skim,
)
from quizgen.bank.lessons import FOLDER as LESSONS
from quizgen.bank.lessons import Lesson, parse_lesson
from quizgen.bank.macros import Macros, macros_as_toml
from quizgen.bank.notes import LEVELS, Mistake, Topic
from quizgen.bank.pictures import Picture, read_picture
from quizgen.bank.prose import PictureLink, refuse_stray_latex
from quizgen.bank.question import Question
from quizgen.bank.source import Source, read_text
from quizgen.errors import QuizgenError, did_you_mean

MAX_QUESTIONS = 10_000
MAX_PICTURES = 12  # in a question
SHARED_FILES = ("macros.toml", "mistakes.toml")  # at the top of a bank, for all its questions


class Bank:
    """Files are read when first needed.

    A teacher's question, notes or mistake takes the place of a shipped one of the same name, so
    that their bank keeps its meaning when the shipped one grows.
    """

    def __init__(self, folders: Iterable[Path | str] = ()) -> None:
        self.folders = [QUESTION_BANK, *map(Path, folders)]
        self._files = {id: found for folder in self.folders for id, found in _scan(folder)}
        self.own_files = {id: path for id, (at, path) in self._files.items() if at != QUESTION_BANK}
        self._read: dict[str, Question] = {}
        self._skims: dict[str, tuple[Listing, list[str]]] = {}
        self._macros: dict[Path, Macros] = {}
        if len(self._files) > MAX_QUESTIONS:
            raise QuizgenError(f"A bank may hold at most {MAX_QUESTIONS:,} questions.")

    def question(self, id: str) -> Question:
        id = self.find(id)
        if id not in self._read:
            source = self.source(id)
            used = macros_as_toml(source.text, self._macros_in(self._files[id][0]))
            question = parse_question(id, Source(source.name, source.text + used))
            _refuse_stray_latex(question, source)
            for mistake in question.mistake_ids:
                if mistake not in self.mistakes:
                    raise QuizgenError(
                        f'mistake "{mistake}" is not in the catalogue.'
                        f"{did_you_mean(mistake, self.mistakes)} A new one needs [{mistake}] "
                        'with "did" and "next" in the mistakes.toml at the top of your bank.',
                        where=source.where(("mistakes", mistake), mistake),
                    )
            self._read[id] = _with_pictures(question, *self._files[id])
        return self._read[id]

    def source(self, id: str) -> Source:
        """A question's file as it is written."""
        return _source(*self._files[self.find(id)])

    def find(self, id: str) -> str:
        """The id that a user means by `id`, or an error with the nearest match."""
        wanted = id.strip().replace("\\", "/").removesuffix(".toml")
        if wanted in self._files:
            return wanted
        alike = [known for known in self._files if known.lower() == wanted.lower()]
        if len(alike) == 1:
            return alike[0]
        named = [known for known in self._files if known.endswith(f"/{wanted}")]
        near = f' Did you mean "{named[0]}"?' if named else did_you_mean(wanted, self._files)
        raise QuizgenError(
            f'There is no question "{id}".{near}',
            code="unknown-question",
            hint='"quizgen list" shows them all.',
        )

    def ids(self, topics: Iterable[str] = ()) -> list[str]:
        """The ids in `topics`, or in the whole bank, in course order."""
        wanted = dict.fromkeys(map(self.find_topic, topics)) or self.topics
        return [id for topic in wanted for id in sorted(self._files) if id.startswith(f"{topic}/")]

    def questions(self, topics: Iterable[str] = ()) -> list[Question]:
        """Those in `topics`, or all of them: in course order, and easy to hard in each topic."""
        return sorted(map(self.question, self.ids(topics)), key=self._place)

    def listings(self, topics: Iterable[str] = ()) -> list[Listing]:
        """The same in brief. It is quicker, since only a teacher's own files are checked."""
        return sorted((self._skimmed(id)[0] for id in self.ids(topics)), key=self._place)

    def with_mistake(self, mistake: str) -> Iterator[Listing]:
        """Those that list it, in course order but with first steps last. Few others are parsed."""
        for files in self._bytes_by_topic:
            naming = (self._skimmed(id) for id, data in files.items() if mistake.encode() in data)
            found = (listing for listing, mistakes in naming if mistake in mistakes)
            yield from sorted(found, key=self._place)

    def _skimmed(self, id: str) -> tuple[Listing, list[str]]:
        """Return a question's listing and its mistakes. Only a teacher's own file is checked."""
        if id not in self._skims:
            question = self.question(id) if id in self.own_files else skim(id, self.source(id).text)
            self._skims[id] = listing_of(question), question.mistake_ids
        return self._skims[id]

    @cached_property
    def _bytes_by_topic(self) -> list[dict[str, bytes]]:
        topics = sorted(self.topics, key=lambda name: self.topics[name].only_if_named)
        ids = (self.ids([topic]) for topic in topics)
        return [{id: self._files[id][1].read_bytes() for id in some} for some in ids]

    def _place(self, question: Question | Listing) -> tuple[int, int]:
        return list(self.topics).index(question.topic), LEVELS.index(question.level)

    def find_topic(self, name: str) -> str:
        for topic in (name, *self.topics):
            if topic in self.topics and topic.lower() == name.strip().lower():
                return topic
        raise QuizgenError(
            f'There is no topic "{name}".{did_you_mean(name, self.topics)} '
            f"The topics are {', '.join(self.topics)}."
        )

    @cached_property
    def topics(self) -> dict[str, Topic]:
        """Every topic that has a question, in course order."""
        topics = {}
        for name in sorted({id.partition("/")[0] for id in self._files}):
            title = re.sub("[-_]", " ", name[:1].upper() + name[1:])
            notes = list(self._sources(f"{name}/notes.md"))
            topics[name] = parse_notes(title, *notes[-1]) if notes else Topic(title=title)
        return dict(sorted(topics.items(), key=lambda item: item[1].order))

    @cached_property
    def mistakes(self) -> dict[str, Mistake]:
        sources = self._sources("mistakes.toml")
        return {id: entry for found in sources for id, entry in parse_mistakes(*found).items()}

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        """The path of lessons in its order, by the names of their files."""
        files = {
            path.stem: (folder, path)
            for folder in self.folders
            for path in sorted((folder / LESSONS).glob("[!.]*.[mM][dD]"))
            if path.stem.lower() not in ("notes", "readme")
        }
        lessons = {
            id: parse_lesson(
                _source(*file),
                self.question,
                partial(_linked_picture, *file),
                self._macros_in(file[0]),
            )
            for id, file in files.items()
        }
        return dict(sorted(lessons.items(), key=lambda item: item[1].order))

    @property
    def macros(self) -> Macros:
        """Those of all the folders, for a recipe's own texts."""
        return {k: v for folder in self.folders for k, v in self._macros_in(folder).items()}

    def _macros_in(self, folder: Path) -> Macros:
        """A folder's macros hold for its own files alone, and a fault in them stops only those."""
        if folder not in self._macros and os.path.lexists(folder / "macros.toml"):
            source = _source(folder, folder / "macros.toml")
            self._macros[folder] = read_macros(source.data(), source)
        return self._macros.get(folder, {})

    def _sources(self, name: str) -> Iterator[tuple[Source, MacroPairs]]:
        for folder in self.folders:
            if os.path.lexists(folder / name):
                yield _source(folder, folder / name), tuple(self._macros_in(folder).items())


class ForgivingBank(Bank):
    """For choosing questions while some are half written. Nothing is printed from it."""

    def question(self, id: str) -> Question:
        """The shipped question stands in for a copy that cannot be read."""
        try:
            return super().question(id)
        except QuizgenError:
            if id not in Bank().ids():
                raise
            return Bank().question(id)

    def questions(self, topics: Iterable[str] = ()) -> list[Question]:
        """Those that can be read."""
        found = []
        for id in self.ids(topics):
            with suppress(QuizgenError):
                found.append(super().question(id))
        return sorted(found, key=self._place)


def _refuse_stray_latex(question: Question, source: Source) -> None:
    texts = (
        "".join(piece if isinstance(piece, str) else "\0" for piece in prose.pieces)
        for prose in (*question.handout_prose(), *question.key_prose())
    )
    for text in (question.title, question.source, *texts):
        refuse_stray_latex(text, source)


def _with_pictures(question: Question, folder: Path, file: Path) -> Question:
    """A picture that cannot be had does not stop the question, which then warns of it."""
    pictures: dict[str, Picture] = {}
    unread = {}
    for name, link in {link.name(question.topic): link for link in question.picture_links}.items():
        try:
            if len(pictures) == MAX_PICTURES:
                raise QuizgenError(f"A question may have at most {MAX_PICTURES} pictures.")
            pictures[name] = _linked_picture(folder, file, link)
        except QuizgenError as error:
            unread[name] = str(error)
    return question.model_copy(update={"pictures": pictures, "unread": unread})


def _linked_picture(folder: Path, file: Path, link: PictureLink) -> Picture:
    path = file.parent / link.path
    if re.search(r"^/|[:\0]", link.path) or not _is_inside(folder, path):
        raise QuizgenError("A picture must be a file inside the bank. Copy it there.")
    return read_picture(path)


def _scan(folder: Path) -> Iterator[tuple[str, tuple[Path, Path]]]:
    if not os.path.isdir(folder):  # noqa: PTH112 (Path's own can raise)
        raise QuizgenError(f'The bank "{folder}" is not a folder.')
    try:
        for entry in sorted(folder.iterdir()):
            if entry.is_dir() and not entry.name.startswith("."):
                for path in filter(_is_toml, sorted(_inside(folder, entry).iterdir())):
                    if path.name != "sheet.toml":  # a run that was made inside the bank
                        yield _id_of(path), (folder, path)
            elif entry.name in SHARED_FILES:
                continue
            elif _is_toml(entry) and "[[parts]]" in _source(folder, entry).text:
                raise QuizgenError(
                    f"{entry} is a question outside any topic. Move it into a folder named for "
                    f"its topic, such as {folder / 'softmax' / entry.name}, or name its parent."
                )
    except OSError as error:
        raise QuizgenError(f"{error.filename} cannot be read: {error.strerror}.") from None


def _id_of(path: Path) -> str:
    id = f"{path.parent.name}/{path.stem}"
    if re.search(r"[\x00-\x1f\\\ud800-\udfff]", id):
        raise QuizgenError(f"{str(path)!a} has a sign that a question's id cannot hold. Rename it.")
    return id


def _is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml" and not path.name.startswith(".")


def _is_inside(folder: Path, path: Path) -> bool:
    # The shipped bank is exempt, because some installers link each file to their cache.
    try:
        return folder == QUESTION_BANK or path.resolve().is_relative_to(folder.resolve())
    except RuntimeError:  # a loop of links
        return False


def _inside(folder: Path, path: Path) -> Path:
    if _is_inside(folder, path):
        return path
    raise QuizgenError(f"{path} is a link that leads out of its bank. Put a copy in its place.")


def _source(folder: Path, path: Path) -> Source:
    if folder == QUESTION_BANK:
        return Source(path.relative_to(folder.parent).as_posix(), path.read_text("utf-8"))
    return Source(str(path), read_text(_inside(folder, path)))
