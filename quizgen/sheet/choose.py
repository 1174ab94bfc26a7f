"""Which questions go on a sheet, and in what order."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate, chain, filterfalse, zip_longest

from quizgen.bank.folders import Bank
from quizgen.bank.notes import LEVELS, Level
from quizgen.bank.question import Question
from quizgen.errors import QuizgenError, counted
from quizgen.formula.sampler import key_of
from quizgen.sheet.parts import as_picked
from quizgen.sheet.recipe import MAX_QUESTIONS, Pick, Recipe
from quizgen.sheet.resit import with_other_concepts
from quizgen.sheet.seen import earlier_runs, excluded_questions, times_asked
from quizgen.sheet.workbook import with_lessons

DEFAULT_MINUTES = 45
FULL = 0.8  # questions that take this share of the time allowed are enough


def choose(recipe: Recipe, bank: Bank) -> Recipe:
    """Return `recipe`, which has a seed, with each question named by id and in its final place."""
    recipe = with_other_concepts(with_lessons(recipe, bank), bank)
    if (count := max(recipe.count or 0, sum(pick.count for pick in recipe.picks))) > MAX_QUESTIONS:
        raise QuizgenError(
            f"{count:,} questions were asked for. A sheet holds at most {MAX_QUESTIONS}, and the "
            f"bank has only {len(bank.ids(recipe.topics))} to choose from."
        )
    named = [pick for pick in recipe.picks if pick.id]
    taken = [_named(pick, recipe, bank) for pick in named for _ in range(pick.count)]
    chosen = [
        [one for pick in group for one in _expand(pick, recipe, bank, taken)]
        for group in recipe.groups
    ]
    added = _easy_first([Pick(id=question.id) for question in _fill(recipe, bank, taken)], bank)
    chosen[-1] += added
    if recipe.order == "easy-first":
        chosen = [_easy_first(group, bank) for group in chosen]
    elif recipe.order == "by-topic":
        order = list(bank.topics)
        chosen = [sorted(g, key=lambda p: order.index(bank.question(p.id).topic)) for g in chosen]
    settled = {"topics": (), "count": None, "level": (), "order": "listed"}
    return recipe.with_groups(chosen).model_copy(update=settled)


def fitted(recipe: Recipe, minutes: float, bank: Bank) -> Recipe:
    """Return a recipe that lists its questions by id, with fewer or more to fill `minutes`.

    Questions go from the end of whichever section has kept most of its time. New ones come from
    the same topics.
    """
    groups = [list(group) for group in recipe.groups]

    def time(picks: Iterable[Pick]) -> float:
        return sum(as_picked(pick, bank.question(pick.id)).minutes for pick in picks)

    def share_kept(index: int) -> float:
        return time(groups[index][:-1]) / whole[index] if groups[index] else -1

    whole = [time(group) for group in groups]
    while time(chain(*groups)) > minutes:
        groups[max(range(len(groups)), key=share_kept)].pop()
    for group, picks in zip(groups, recipe.groups, strict=True):
        for pick in picks[len(group) :]:  # a short one may fit after all
            if time([*chain(*groups), pick]) <= minutes:
                group.append(pick)
    if not any(groups):
        raise QuizgenError(f"No question fits in {counted(minutes, 'minute')}. Allow more time.")
    short = recipe.with_groups(groups).changed(minutes=minutes)
    if sum(whole) >= FULL * minutes:
        return short
    topics = tuple({bank.question(pick.id).topic: 0 for pick in short.picks})
    more = choose(short.model_copy(update={"topics": topics}), bank).picks[len(short.picks) :]
    if more and short.sections:
        added = {"title": "More questions", "questions": more}
        return short.changed(sections=[*short.sections, added])
    return short.model_copy(update={"questions": (*short.questions, *more)})


def with_repeats_replaced(recipe: Recipe, bank: Bank) -> Recipe:
    """Return the recipe with each question of an excluded run swapped, if its topic has another."""
    asked = times_asked(earlier_runs(recipe))
    excluded = excluded_questions(recipe)
    taken = [Pick(id=pick.id) for pick in recipe.picks]

    def swapped(pick: Pick) -> Pick:
        if pick.id not in excluded:
            return pick
        old = bank.question(pick.id)
        for levels in ((old.level,), ()):
            picks = (*taken, Pick(topic=old.topic, level=levels))
            wish = recipe.model_copy(update={"questions": picks, "sections": (), "resit": None})
            with suppress(QuizgenError):
                if (new := choose(wish, bank).picks[-1]).id not in asked:
                    taken.append(new)
                    return Pick(id=new.id, points=pick.points, room=pick.room)
        return pick

    return recipe.with_picks(swapped)


def _named(pick: Pick, recipe: Recipe, bank: Bank) -> Question:
    question = as_picked(pick, bank.question(pick.id))
    if question.calculator and not recipe.calculator:
        raise QuizgenError(
            f"{question.called} needs a calculator, and this sheet allows none. "
            "Take the question out, or allow calculators."
        )
    return question


def _expand(pick: Pick, recipe: Recipe, bank: Bank, taken: list[Question]) -> list[Pick]:
    """Return the questions that one entry of the recipe stands for, and add them to `taken`."""
    if pick.id:
        ids = [bank.find(pick.id)] * pick.count
    else:
        level = pick.level or recipe.level
        suitable = _shuffled(bank.find_topic(pick.topic), level, recipe, bank, taken)
        pool = [*chain(*_best_first(_basics_first(suitable, level), taken, recipe))]
        if len(pool) < pick.count:
            raise _too_few(pick.count, len(pool), [pick.topic], level, recipe)
        taken += pool[: pick.count]
        ids = [question.id for question in pool[: pick.count]]
    named = [pick.model_copy(update={"id": id, "topic": "", "count": 1, "level": ()}) for id in ids]
    return _easy_first(named, bank)


def _fill(recipe: Recipe, bank: Bank, taken: list[Question]) -> list[Question]:
    """Return more questions, from each topic in turn, up to the recipe's count or time."""
    if recipe.count is not None and recipe.count < len(taken):
        raise QuizgenError(
            f"The count of questions is {recipe.count}, but {len(taken)} are listed. "
            "Raise the count, or take some out."
        )
    if taken and not recipe.topics and recipe.count is None:
        return []
    groups = _best_first(_in_turn(recipe, bank, taken), taken, recipe)
    wanted = None if recipe.count is None else recipe.count - len(taken)
    if wanted is None:
        groups.pop()  # only a count is reason enough to take those
        if recipe.topics and not recipe.level:  # and spare minutes are no reason for hard ones
            hard = [question for question in groups[0] if question.level == "advanced"]
            groups[:1] = [question for question in groups[0] if question.level != "advanced"], hard
    pool = [*chain(*groups)]
    least = int(not taken) if wanted is None else wanted
    if len(pool) < least:
        found = len(pool) + len(taken)
        raise _too_few(recipe.count or 1, found, recipe.topics, recipe.level, recipe)
    if wanted is not None and recipe.minutes is None:
        return pool[:wanted]

    minutes = recipe.minutes or DEFAULT_MINUTES
    left = minutes - sum(question.minutes for question in taken)
    if wanted is None:  # spare minutes are not worth a repeat or a give-away
        enough = (qs for qs in accumulate(groups) if sum(q.minutes for q in qs) >= left)
        pool = next(enough, pool)
    added: list[Question] = []
    for index, question in enumerate(pool):
        # With a count as well, keep enough time for the shortest questions that could make it up.
        more = 0 if wanted is None else wanted - len(added) - 1
        kept = sum(sorted(later.minutes for later in pool[index + 1 :])[:more]) if more > 0 else 0
        if more >= 0 and question.minutes + kept <= left and len(taken + added) < MAX_QUESTIONS:
            added.append(question)
            left -= question.minutes
    if len(added) < least:
        what = "No question fits" if wanted is None else f"{recipe.count} questions do not fit"
        raise QuizgenError(f"{what} in {counted(minutes, 'minute')}. Allow more time.")
    return added


def _best_first(
    pool: Iterable[Question], taken: list[Question], recipe: Recipe
) -> list[list[Question]]:
    """Return the pool in groups, with the questions of earlier runs after the others.

    The last group is unsuitable: its questions need a topic that the class has not met, or would
    repeat an exam or a quiz word for word.
    """
    runs, pool = earlier_runs(recipe), list(pool)
    asked, examined = times_asked(runs), times_asked(r for r in runs if r.sheet.kind != "worksheet")
    met = {question.topic for question in (*pool, *taken)}.union(*(r.sheet.topics for r in runs))

    def suits(question: Question) -> bool:
        in_reach = not recipe.topics or met.issuperset(question.needs)
        return in_reach and bool(question.chances or question.id not in examined)

    unsuitable, pool = [*filterfalse(suits, pool)], [*filter(suits, pool)]
    clear, telling = _kept_apart([q for q in pool if q.id not in asked], taken)
    again = sorted((q for q in pool if q.id in asked), key=lambda question: asked[question.id])
    varied = _kept_apart([q for q in again if q.chances], [*taken, *clear, *telling])
    return [clear, telling, *varied, [q for q in again if not q.chances], unsuitable]


def _basics_first(pool: list[Question], levels: Sequence[Level]) -> list[Question]:
    """Return the pool with easy questions first, unless the teacher asked for `levels`."""
    return pool if levels else sorted(pool, key=lambda question: LEVELS.index(question.level))


def _kept_apart(
    pool: Iterable[Question], taken: list[Question]
) -> tuple[list[Question], list[Question]]:
    """Split the pool into questions that can share a sheet, and those that give another away."""
    clear: list[Question] = []
    telling: list[Question] = []
    for question in pool:
        earlier = (*taken, *clear[:MAX_QUESTIONS])
        (telling if any(map(question.gives_away, earlier)) else clear).append(question)
    return clear, telling


def _in_turn(recipe: Recipe, bank: Bank, taken: list[Question]) -> list[Question]:
    """Return the candidates: each topic's essentials, then one from each topic, round and round."""
    topics = list(dict.fromkeys(map(bank.find_topic, recipe.topics)))
    topics = topics or [name for name, topic in bank.topics.items() if not topic.only_if_named]
    if not (recipe.topics or recipe.level or recipe.count or recipe.minutes):
        topics = [topic for topic in topics if bank.topics[topic].essentials] or topics
    firsts, others = [], []
    asked = times_asked(earlier_runs(recipe))
    for topic in topics:
        pool = _shuffled(topic, recipe.level, recipe, bank, taken)
        pool = _basics_first(pool, recipe.level) if recipe.topics else pool
        essential = [f"{topic}/{name}" for name in bank.topics[topic].essentials]
        first = [question for id in essential for question in pool if question.id == id]
        first = [question for question in first if question.id not in asked]
        rest = [question for question in pool if all(question is not one for one in first)]
        firsts.append(first or rest[:1])
        others.append(rest if first else rest[1:])
    leading, later = ([*filter(None, chain(*zip_longest(*each)))] for each in (firsts, others))
    return leading + (_basics_first(later, recipe.level) if recipe.topics else later)


def _shuffled(
    topic: str, levels: Sequence[Level], recipe: Recipe, bank: Bank, taken: list[Question]
) -> list[Question]:
    """Return a topic's questions that suit the recipe and are not yet on the sheet."""
    used, asked = {question.id for question in taken}, times_asked(earlier_runs(recipe))
    suitable = [
        question
        for question in bank.questions([topic])
        if question.id not in used
        and question.level in (levels or LEVELS)
        and (recipe.calculator or not question.calculator)
    ]
    return sorted(suitable, key=lambda q: (asked[q.id], key_of(str(recipe.seed), "choose", q.id)))


def _easy_first(picks: list[Pick], bank: Bank) -> list[Pick]:
    def difficulty(pick: Pick) -> tuple[int, int, float]:
        question = bank.question(pick.id)
        return LEVELS.index(question.level), bank.topics[question.topic].order, question.minutes

    return sorted(picks, key=difficulty)


def _too_few(
    wanted: int, found: int, topics: Sequence[str], levels: Sequence[Level], recipe: Recipe
) -> QuizgenError:
    limits = [
        f" in {', '.join(topics)}" if topics else " in the bank",
        f" at level {' or '.join(levels)}" if levels else "",
        "" if recipe.calculator else " without a calculator",
    ]
    if not found:
        return QuizgenError(f"No question is left{''.join(limits)}. Widen the choice.")
    return QuizgenError(
        f"{wanted} questions were asked for, but there {'is' if found == 1 else 'are'} only "
        f"{found}{''.join(limits)}. Ask for fewer, or name a question several times to repeat it "
        "with new numbers."
    )
