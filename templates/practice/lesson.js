// A lesson, in four steps: the idea, a worked example, one with blanks, and problems.

import { lessons, openProblem, questions, unpack } from "./contents.js";
import { address, copy, go, onPress, setMarkup } from "./dom.js";
import { showIdea } from "./idea.js";
import { markOf, showProblem } from "./problem.js";
import { findAttempt, isFinished, keepAttempt, lessonRecord, newAttempt } from "./progress.js";
import { practiseOn, repeatNote } from "./question.js";
import { save } from "./storage.js";

const STEPS = new Map([
  ["idea", { name: "Idea", show: ideaStep }],
  ["example", { name: "Example", show: exampleStep }],
  ["blanks", { name: "Fill in", show: blanksStep }],
  ["solve", { name: "Solve", show: solveStep }],
  ["end", { show: endStep }],
]);

/** Without a `step`, it goes on where the student left off. */
export async function lessonView(id, step, ...rest) {
  const lesson = lessons.get(id);
  if (!lesson) return null;
  const record = lessonRecord(lesson);
  if (!step) {
    const resumed = STEPS.has(record.step) && !isFinished(lesson) ? record.step : "idea";
    history.replaceState(history.state, "", address("lesson", id, resumed));
    return lessonView(id, resumed);
  }
  if (!STEPS.has(step)) return null;
  const view = copy("lesson", {
    place: `Lesson ${lesson.number} of ${lessons.size}`,
    title: lesson.title,
  });
  for (const [each, { name }] of STEPS) {
    if (!name) continue;
    const { step: link } = copy("step", { step: name });
    link.href = address("lesson", id, each);
    if (each === step) link.setAttribute("aria-current", "step");
    view.steps.append(link);
  }
  const body = await STEPS.get(step).show(lesson, ...rest);
  if (!body) return null;
  view.body.append(body);
  showWords(view.words, [...lessons.values()].slice(0, lesson.number).reverse());
  if (step === "idea" || step === "end") view.typing.remove();
  view.idea.href = address("lesson", id, "idea");
  if (step === "idea" || step === "end" || record.read) view.unread.remove();
  record.step = step === "end" ? "solve" : step;
  record.opened = Date.now();
  save();
  return view.root;
}

function showWords(list, from) {
  for (const [word, meaning] of from.flatMap((lesson) => lesson.words)) {
    const row = copy("word");
    setMarkup(row.word, word);
    setMarkup(row.meaning, meaning);
    list.append(row.root);
  }
  if (!list.firstChild) list.closest("details").remove();
}

async function ideaStep(lesson) {
  const view = copy("lesson-idea");
  setMarkup(view.text, await unpack(lesson.text));
  showIdea(view.text, lesson, view);
  view.next.href = address("lesson", lesson.id, "example");
  return view.root;
}

async function exampleStep(lesson) {
  const [variant] = lesson.example.variants.keys();
  const problem = await openProblem(lesson.example, variant);
  const view = copy("lesson-example");
  const worked = problem.parts.map(({ label }) => label);
  showProblem(view.problem, { ...problem, worked }, { works: [] }, "practice", () => {});
  view.next.href = address("lesson", lesson.id, "blanks");
  return view.root;
}

async function blanksStep(lesson) {
  const [variant, stamp] = [...lesson.example.variants].at(-1);
  const problem = await openProblem(lesson.example, variant);
  const record = lessonRecord(lesson);
  if (record.blanks?.stamp !== stamp) {
    record.blanks = { question: lesson.example.id, variant, stamp, works: [] };
  }
  const attempt = record.blanks;
  const view = copy("lesson-blanks");
  const worked = problem.parts
    .map(({ label }) => label)
    .filter((each) => !lesson.blanks.includes(each));
  const isOver = (work, at) => {
    const part = problem.parts[at];
    const isRight = work.checked && markOf(part, work, work.checked) === "right";
    return worked.includes(part.label) || work.solution || isRight;
  };
  const showNext = () => view.next.classList.toggle("primary", attempt.works.every(isOver));
  showProblem(view.problem, { ...problem, worked }, attempt, "practice", () => {
    lessonRecord(lesson).blanks = attempt;
    save();
    showNext();
  });
  showNext();
  view.next.href = address("lesson", lesson.id, "solve");
  return view.root;
}

/** A problem is solved when every part is right, and no solution was opened on the way. */
async function solveStep(lesson, number, variant) {
  const { problems } = lesson;
  const open = problems.findIndex((id) => !lessonRecord(lesson).solved.includes(id));
  const index = number ? Number(number) - 1 : Math.max(open, 0);
  const question = questions.get(problems[index]);
  if (!question) return null;
  const attempt = findAttempt(question, variant) ?? newAttempt(question);
  keepAttempt(attempt);
  const here = ["lesson", lesson.id, "solve", index + 1];
  history.replaceState(history.state, "", address(...here, attempt.variant));

  const view = copy("lesson-solve", {
    count: `Problem ${index + 1} of ${problems.length}`,
    title: question.title,
    repeat: attempt.repeat ? repeatNote(question) : "",
  });
  const isLast = index === problems.length - 1;
  view.next.href = isLast
    ? address("lesson", lesson.id, "end")
    : address(...here.with(-1, index + 2));
  const hasOthers = question.variants.size > 1;
  const showState = () => {
    const { solved } = lessonRecord(lesson);
    const isSolved = attempt.done && !attempt.helped;
    if (isSolved && !solved.includes(question.id)) {
      solved.push(question.id);
      save();
    }
    const mayGoOn = solved.includes(question.id);
    const retry = `Now try it ${hasOthers ? "with new numbers" : "again"}, without the solution.`;
    const outcome = isSolved ? "Solved." : attempt.done ? retry : "";
    if (view.outcome.textContent !== outcome) view.outcome.textContent = outcome;
    view.next.textContent = !mayGoOn
      ? "Skip for now"
      : isLast
        ? "Finish the lesson"
        : "Next problem";
    view.next.classList.toggle("primary", mayGoOn);
    view.another.textContent = hasOthers ? "New numbers" : "Try again";
    view.another.hidden = !hasOthers && !attempt.helped;
    view.another.classList.toggle("primary", Boolean(attempt.done) && !mayGoOn);
  };
  await practiseOn(view.problem, attempt, showState);
  showState();
  onPress(view.another, () => {
    const fresh = newAttempt(question);
    keepAttempt(fresh);
    go(...here, fresh.variant);
  });
  return view.root;
}

function endStep(lesson) {
  const next = [...lessons.values()][lesson.number];
  const titles = lesson.problems.map((id) => `“${questions.get(id).title}”`);
  const view = copy("lesson-end", { solved: new Intl.ListFormat("en-GB").format(titles) });
  (isFinished(lesson) ? view.unfinished : view.finished).remove();
  view.back.href = address("lesson", lesson.id, "solve");
  showWords(view.words, [lesson]);
  if (next) {
    view.next.textContent = `Lesson ${next.number}: ${next.title}`;
    view.next.href = address("lesson", next.id);
    view.last.remove();
  }
  view.next.classList.toggle("primary", isFinished(lesson));
  return view.root;
}
