// "Test me": a mixed quiz that is marked only at the end.

import { factsOf, openProblem, questions } from "./contents.js";
import { address, copy, counted, go, message, onPress } from "./dom.js";
import { judge, mistakesIn } from "./judge.js";
import { markOf, showProblem, worksOf } from "./problem.js";
import {
  chosenQuestions,
  isCurrent,
  learnedSoFar,
  mixedQuestions,
  newAttempt,
  recordMistakes,
  recordOutcome,
  withdrawOutcome,
} from "./progress.js";
import { NOTHING_CHOSEN, repeatNote } from "./question.js";
import { save, saved } from "./storage.js";

/** The saved test, if this page still has all of its problems. */
export function currentTest() {
  return saved.test?.attempts.every(isCurrent) ? saved.test : null;
}

/** Each attempt of a test, with its question, its problem and the mark of each part. */
export function marked(test) {
  return Promise.all(
    test.attempts.map(async (attempt) => {
      const question = questions.get(attempt.question);
      const problem = await openProblem(question, attempt.variant);
      return { attempt, question, problem, marks: marksOf(attempt, problem) };
    }),
  );
}

function marksOf(attempt, problem) {
  return worksOf(attempt, problem).map((work, at) => markOf(problem.parts[at], work, work.entries));
}

/** An attempt whose only doubt is a part for the student to mark waits for that mark. */
function settle(attempt, problem) {
  const marks = marksOf(attempt, problem);
  recordMistakes(
    attempt,
    mistakesIn(
      problem,
      attempt.works.map((work) => work.entries),
    ),
  );
  if (marks.every((mark) => mark === "right")) recordOutcome(attempt, "right", problem);
  if (marks.some((mark) => mark !== "right" && mark !== "self"))
    recordOutcome(attempt, "missed", problem);
}

const isBegun = (attempt) => attempt.works.some(({ entries }) => entries.join("").trim());

export function testView(number) {
  const test = currentTest();
  const attempt = test?.attempts[Number(number) - 1];
  return attempt ? testQuestion(test, attempt, Number(number)) : testStart(test);
}

function testStart(test) {
  const learned = learnedSoFar();
  const pool = learned.length ? learned : chosenQuestions();
  const source = counted(pool.length, "question") + (learned.length ? " from your lessons" : "");
  if (!pool.length && !test) return message("Nothing to test", NOTHING_CHOSEN);
  const view = copy("test-start", { chosen: `It draws on ${source}.` });
  if (!test) {
    view.resume.remove();
    if (saved.test?.finished === false) {
      view.earlier.textContent = "Your unfinished test has problems that this page does not.";
    }
  } else if (test.finished) {
    view.resume.textContent = "See my last results";
    view.resume.href = address("results");
  } else {
    view.earlier.textContent = "You have a test under way. A new one would replace it.";
    view.resume.textContent = "Go on with it";
    view.resume.href = address("test", test.attempts.findLastIndex(isBegun) + 1 || 1);
    for (const button of [view.resume, view.start]) button.classList.toggle("primary");
  }
  view.lengths.hidden = pool.length <= Number(view.lengths.elements[0].value);
  view.start.hidden = !pool.length;
  view.form.addEventListener("submit", (event) => {
    event.preventDefault();
    const picked = mixedQuestions(pool, Number(new FormData(view.form).get("length")));
    saved.test = { attempts: picked.map((question) => newAttempt(question)), finished: false };
    save();
    go("test", 1);
  });
  return view.root;
}

async function testQuestion(test, attempt, number) {
  const question = questions.get(attempt.question);
  const problem = await openProblem(question, attempt.variant);
  const { length } = test.attempts;
  const view = copy("test-question", {
    facts: `Question ${number} of ${length} · ${factsOf(question)}`,
    title: question.title,
    repeat: attempt.repeat ? repeatNote(question) : "",
  });
  showProblem(view.problem, problem, attempt, test.finished ? "review" : "test", (change) => {
    if (change?.revised) withdrawOutcome(attempt);
    if (test.finished) settle(attempt, problem);
    view.warning.textContent = "";
    save();
  });
  view.steps.append(...test.attempts.map((each, at) => step(each, at + 1, number)));
  if (number > 1) view.previous.href = address("test", number - 1);
  else view.previous.remove();
  if (number < length) view.next.href = address("test", number + 1);
  else view.next.remove();
  (test.finished ? view.finish : view.results).remove();
  for (const last of [view.finish, view.results])
    last.classList.toggle("primary", number === length);
  onPress(view.finish, () => finish(test, view.warning));
  return view.root;
}

function step(attempt, number, current) {
  const { step: link } = copy("step", { step: number });
  link.href = address("test", number);
  link.classList.toggle("begun", isBegun(attempt));
  link.setAttribute("aria-label", `Question ${number}${isBegun(attempt) ? ", begun" : ""}`);
  if (number === current) link.setAttribute("aria-current", "step");
  return link;
}

/** It must not depend on whether the other boxes are right, or it would give that away. */
function hasGap(part, entries) {
  const { status, cells } = judge(part, entries);
  return [status, ...cells].some((state) => state === "blank" || state === "unreadable");
}

/** With something blank or unreadable, the first press only says where. */
async function finish(test, warning) {
  const all = await marked(test);
  const loose = all.flatMap(({ attempt, problem }, at) => {
    const gaps = problem.parts.some((part, index) => hasGap(part, attempt.works[index].entries));
    return gaps || !isBegun(attempt) ? [at + 1] : [];
  });
  if (loose.length && !warning.textContent) {
    warning.textContent =
      `Something is blank or unreadable in question${loose.length > 1 ? "s" : ""} ` +
      `${loose.join(", ")}. Press again to finish anyway.`;
    warning.scrollIntoView({ block: "nearest" });
    return;
  }
  for (const { attempt, problem } of all) settle(attempt, problem);
  test.finished = true;
  save();
  go("results");
}
