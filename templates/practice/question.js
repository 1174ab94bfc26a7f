// Practising one question.

import { factsOf, openProblem, questions, topics } from "./contents.js";
import { address, copy, go, linkToNotes, message, onPress } from "./dom.js";
import { judge, mistakesIn } from "./judge.js";
import { markOf, showProblem } from "./problem.js";
import {
  chosenQuestions,
  currentChoice,
  dueQuestions,
  findAttempt,
  hasNewNumbers,
  isCurrent,
  keepAttempt,
  newAttempt,
  nextQuestion,
  outcomeOf,
  recordMistakes,
  recordOutcome,
  withdrawOutcome,
} from "./progress.js";
import { saved } from "./storage.js";

export const DUE = "due"; // in place of a variant: new numbers, if the last ones were missed
export const NOTHING_CHOSEN = "No question fits your choice of topics and level.";

// Where "Next question" looks. The round is in the address, so it never outlasts its screens.
const ROUNDS = new Map([
  ["topic", ({ topic }) => ofTopic(topic)],
  ["chosen", () => chosenQuestions()],
  ["missed", missedInTest],
  ["review", dueQuestions],
]);
// The button and the screen with which a round ends, for those that do.
const ENDINGS = { missed: ["Back to my results", "results"], review: ["Finish the review", ""] };

/** Those that fit the chosen level, or else all of them. */
function ofTopic(topic) {
  const fitting = chosenQuestions({ ...currentChoice(), topics: [topic] });
  return fitting.length ? fitting : chosenQuestions({ topics: [topic] });
}

/** What was missed in the last test, and has not been got right since. */
export function missedInTest() {
  const missed = (saved.test?.attempts ?? []).filter(({ outcome }) => outcome === "missed");
  const asked = missed.map((attempt) => questions.get(attempt.question));
  return asked.filter((question) => question && outcomeOf(question) === "missed");
}

/** Go on with the problem that was left half done, or else with the question that is due. */
export function practiseView(topic) {
  const [round, pool] = topic ? ["topic", ofTopic(topic)] : ["chosen", chosenQuestions()];
  if (!pool.length) return message("Nothing to practise", NOTHING_CHOSEN);
  const last = saved.attempts.findLast(isCurrent);
  const question = questions.get(last?.question);
  if (pool.includes(question) && !last.done) return questionView(question.id, last.variant, round);
  return questionView(nextQuestion(pool, question).id, DUE, round);
}

export function reviewView() {
  const [first] = dueQuestions();
  if (first) return questionView(first.id, DUE, "review");
  return message("Nothing to review", "No question is due today.");
}

/** Show an attempt's problem in `element`, and keep the work on it. */
export async function practiseOn(element, attempt, onChange) {
  const problem = await openProblem(questions.get(attempt.question), attempt.variant);
  showProblem(element, problem, attempt, "practice", ({ revised } = {}) => {
    if (revised && !attempt.slipped) withdrawOutcome(attempt);
    settle(attempt, problem);
    keepAttempt(attempt);
    onChange();
  });
}

/** `variant` is a fingerprint, DUE, or nothing, which goes on with any work that is not done. */
export async function questionView(id, variant, round = "topic") {
  const question = questions.get(id);
  if (!question || !ROUNDS.has(round)) return null;
  const attempt = attemptAt(question, variant);
  keepAttempt(attempt);
  // With the variant in the address, Back and Reload return to these very numbers.
  history.replaceState(history.state, "", address("question", id, attempt.variant, round));

  const topic = topics.get(question.topic);
  const view = copy("question", {
    topic: topic.title,
    facts: factsOf(question),
    title: question.title,
    repeat: attempt.repeat ? repeatNote(question) : "",
  });
  view.topic.href = address("topic", topic.id);
  linkToNotes(view.notes, topic);
  await practiseOn(view.problem, attempt, () => showOutcome(view, attempt));
  view.another.hidden = question.variants.size === 1;
  if (!hasNewNumbers(question)) view.another.textContent = "Repeat earlier numbers";
  showOutcome(view, attempt);
  onPress(view.another, () => {
    const fresh = newAttempt(question);
    keepAttempt(fresh);
    go("question", id, fresh.variant, round);
  });
  const others = () => ROUNDS.get(round)(question).filter((each) => each !== question);
  const ending = !others().length && ENDINGS[round];
  if (ending) view.next.textContent = ending[0];
  onPress(view.next, () => {
    if (ending) go(ending[1]);
    else go("question", (nextQuestion(others()) ?? question).id, DUE, round);
  });
  return view.root;
}

function attemptAt(question, variant) {
  if (question.variants.has(variant)) {
    return findAttempt(question, variant) ?? newAttempt(question, variant);
  }
  const last = findAttempt(question);
  const isOver = !last || last.done || (variant === DUE && last.outcome);
  return isOver ? newAttempt(question) : last;
}

export function repeatNote({ variants }) {
  if (variants.size === 1) return "You have seen this question before.";
  return `You have seen these numbers before. This page has ${variants.size} sets for this question.`;
}

/** A wrong try, or a solution read before answering, is a miss. All parts right is a success. */
function settle(attempt, problem) {
  const marks = attempt.works.map(
    (work, at) => work.checked && markOf(problem.parts[at], work, work.checked),
  );
  const gaveUp = (work, at) => work.solution && marks[at] !== "right" && marks[at] !== "self";
  const isWrong = ({ checked }, at) =>
    checked && judge(problem.parts[at], checked).status === "wrong";
  // Unlike a mark of the student's own, this cannot be taken back.
  attempt.slipped ||= attempt.works.some(
    (work, at) => work.tries > 1 || isWrong(work, at) || (gaveUp(work, at) && !work.self),
  );
  attempt.helped ||= attempt.works.some((work, at) => gaveUp(work, at) && !work.self);
  const answers = attempt.works.map((work) => work.checked ?? []);
  recordMistakes(attempt, mistakesIn(problem, answers));
  if (marks.includes("wrong") || attempt.slipped) recordOutcome(attempt, "missed", problem);
  if (marks.every((mark) => mark === "right")) recordOutcome(attempt, "right", problem);
  attempt.done = attempt.works.every(
    (work, at) => marks[at] === "right" || (work.solution && marks[at] !== "self"),
  );
}

function showOutcome(view, { done, outcome }) {
  const missed = outcome === "missed";
  const ending = missed ? "Done. This one will come back soon." : "All right, first time.";
  const text = done ? ending : "";
  if (view.outcome.textContent !== text) view.outcome.textContent = text;
  const again = missed && !view.another.hidden;
  view.another.classList.toggle("primary", Boolean(done && again));
  view.next.classList.toggle("primary", Boolean(done && !again));
}
