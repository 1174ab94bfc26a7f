// What a student has done, and what comes next.
//
// A question comes back on a `day`. Within one sitting a miss also comes back after a few other
// problems, for which `due` is compared with a `clock` of problems opened.

import { lessons, questions } from "./contents.js";
import { save, saved, today } from "./storage.js";

const PROBLEMS_AFTER_MISS = 2;
const PROBLEMS_AFTER_SKIP = 6;
const DAYS_AFTER_RIGHT = [1, 3, 7, 16, 35, 90]; // by the number of right answers in a row
const STREAK_TO_MASTER = 2;
const MAX_SEEN = 200; // variants remembered for each question
const MAX_ATTEMPTS = 100; // problems whose typed answers are kept

/** "right" or "missed" for the last attempt that had an outcome. */
export function outcomeOf(question) {
  return saved.questions[question.id]?.outcome;
}

export function isMastered(question) {
  return saved.questions[question.id]?.streak >= STREAK_TO_MASTER;
}

/** "mastered", or else the last outcome. */
export function stateOf(question) {
  return isMastered(question) ? "mastered" : outcomeOf(question);
}

const dayOf = (question) => saved.questions[question.id]?.day;

/** The questions whose day has come, in teaching order. */
export function dueQuestions() {
  return [...questions.values()].filter((question) => dayOf(question) <= today());
}

/** In how many `days` the next questions come back, and their `count`; or null. */
export function nextReturn() {
  const later = [...questions.values()].map(dayOf).filter((day) => day > today());
  const first = Math.min(...later);
  const count = later.filter((day) => day === first).length;
  return count ? { days: first - today(), count } : null;
}

/** Change it in place, then call `save`. */
export function lessonRecord({ id }) {
  saved.lessons[id] ??= { solved: [] };
  return saved.lessons[id];
}

export function isFinished({ id, problems }) {
  return problems.every((problem) => saved.lessons[id]?.solved.includes(problem));
}

/** The first unfinished lesson from the one that was opened last, or else the first of all. */
export function nextLesson() {
  const all = [...lessons.values()];
  const times = all.map(({ id }) => saved.lessons[id]?.opened ?? 0);
  const onward = all.slice(times.indexOf(Math.max(...times)));
  return [...onward, ...all].find((lesson) => !isFinished(lesson));
}

/** The student's choice, less any topic or level that this page does not have. */
export function currentChoice() {
  const all = [...questions.values()];
  const { topics, level, byHand } = saved.choice;
  return {
    topics: topics.filter((topic) => all.some((question) => question.topic === topic)),
    level: all.some((question) => question.level === level) ? level : "",
    byHand,
  };
}

export function chosenQuestions({ topics, level, byHand } = currentChoice()) {
  return [...questions.values()].filter(
    (question) =>
      (!topics.length || topics.includes(question.topic)) &&
      (!level || question.level === level) &&
      !(byHand && question.calculator),
  );
}

/** The problems of the finished lessons, while others remain and the student chose no topic. */
export function learnedSoFar() {
  const { topics, level } = currentChoice();
  if (topics.length || level || !nextLesson()) return [];
  const ids = [...lessons.values()].filter(isFinished).flatMap(({ problems }) => problems);
  return chosenQuestions().filter(({ id }) => ids.includes(id));
}

/** A miss whose wait is over; else one whose day has come; else a new one; else the soonest. */
export function nextQuestion(pool, current) {
  const others = pool.filter((question) => question !== current);
  const due = (question) => saved.questions[question.id].due;
  const day = (question) => dayOf(question) ?? today();
  const met = others.filter(({ id }) => saved.questions[id]);
  met.sort((a, b) => day(a) - day(b) || due(a) - due(b));
  return (
    met.find((each) => outcomeOf(each) === "missed" && due(each) <= saved.clock) ??
    met.find((each) => dayOf(each) <= today()) ??
    others.find(({ id }) => !saved.questions[id]) ??
    met[0] ??
    pool[0]
  );
}

/** Up to half are misses. The rest go round the topics, and prefer what is not yet mastered. */
export function mixedQuestions(pool, count) {
  const mixed = shuffled(pool);
  const misses = mixed.filter((question) => outcomeOf(question) === "missed");
  const picked = misses.slice(0, Math.ceil(count / 2));
  const cost = (question) =>
    2 * picked.filter(({ topic }) => topic === question.topic).length +
    (outcomeOf(question) === "right");
  while (picked.length < Math.min(count, pool.length)) {
    const rest = mixed.filter((question) => !picked.includes(question));
    picked.push(rest.reduce((best, question) => (cost(question) < cost(best) ? question : best)));
  }
  return shuffled(picked);
}

function shuffled(items) {
  const keyed = items.map((item) => [Math.random(), item]);
  return keyed.sort(([a], [b]) => a - b).map(([, item]) => item);
}

function recordOf(id) {
  saved.questions[id] ??= { seen: [], streak: 0, due: 0 };
  return saved.questions[id];
}

export function hasNewNumbers({ id, variants }) {
  return [...variants.keys()].some((variant) => !saved.questions[id]?.seen.includes(variant));
}

/** An empty attempt: at a variant that is new, or else at the one seen longest ago. */
export function newAttempt(question, wanted) {
  const record = recordOf(question.id);
  const known = [...question.variants.keys()];
  const variant =
    wanted ??
    known.find((each) => !record.seen.includes(each)) ??
    record.seen.find((each) => known.includes(each));
  const repeat = record.seen.includes(variant);
  record.seen = [...record.seen.filter((each) => each !== variant), variant].slice(-MAX_SEEN);
  saved.clock += 1;
  record.due = Math.max(record.due, saved.clock + PROBLEMS_AFTER_SKIP);
  const stamp = question.variants.get(variant);
  return { question: question.id, variant, stamp, repeat, outcome: null, works: [] };
}

/** Whether this page still asks the attempt's problem, and in the same way. */
export function isCurrent({ question, variant, stamp }) {
  return questions.get(question)?.variants.get(variant) === stamp;
}

/** The latest attempt at a question, or at one variant of it. */
export function findAttempt(question, variant) {
  return saved.attempts.findLast(
    (each) =>
      each.question === question.id && isCurrent(each) && (!variant || each.variant === variant),
  );
}

export function keepAttempt(attempt) {
  const others = saved.attempts.filter(
    ({ question, variant }) => question !== attempt.question || variant !== attempt.variant,
  );
  saved.attempts = [...others, attempt].slice(-MAX_ATTEMPTS);
  save();
}

/** Take back an outcome that rested on a mark which the student has now changed. */
export function withdrawOutcome(attempt) {
  if (!attempt.outcome) return;
  const record = recordOf(attempt.question);
  const { outcome, streak, day } = attempt.before ?? {};
  Object.assign(record, { outcome, day, streak: Number.isSafeInteger(streak) ? streak : 0 });
  attempt.outcome = null;
}

/** Only an attempt's first outcome counts. Being right again before the day adds nothing. */
export function recordOutcome(attempt, outcome, { parts }) {
  if (attempt.outcome) return;
  const record = recordOf(attempt.question);
  attempt.before = { outcome: record.outcome, streak: record.streak, day: record.day };
  attempt.outcome = outcome;
  Object.assign(record, { outcome, changed: Date.now() });
  if (outcome === "missed") {
    Object.assign(record, { streak: 0, day: today() + 1, due: saved.clock + PROBLEMS_AFTER_MISS });
    return;
  }
  if (!record.streak || !(record.day > today())) {
    record.day = today() + (DAYS_AFTER_RIGHT[record.streak] ?? DAYS_AFTER_RIGHT.at(-1));
    record.streak += 1;
  }
  for (const { mistake } of parts.flatMap((part) => part.wrong)) {
    if (Object.hasOwn(saved.mistakes, mistake)) {
      Object.assign(saved.mistakes[mistake], { cured: true, changed: Date.now() });
    }
  }
}

/** Note the mistakes that an attempt shows. Each counts once, however often it is checked. */
export function recordMistakes(attempt, ids) {
  const known = attempt.mistakes ?? [];
  attempt.mistakes = [...new Set([...known, ...ids])];
  for (const id of attempt.mistakes.slice(known.length)) {
    saved.mistakes[id] = { question: attempt.question, cured: false, changed: Date.now() };
  }
}
