// A problem on the screen: to practise on, to answer in a test, or to go through afterwards.
//
// Each part has a `work`: its `entries`; the entries last `checked`; the `tries` used, and the
// entries that `counted` as the last one; whether the `hint` and the `solution` are open; and the
// student's own mark, `self`.

import { inputsOf, markBoxes, readEntries, wireBoxes, writeEntries } from "./boxes.js";
import { wireCalculator } from "./calculator.js";
import { absorbDoubleTap, afterPress, onPress, setMarkup, slotsOf, vanish } from "./dom.js";
import { wireEcho } from "./echo.js";
import { feedback, verdictBox } from "./feedback.js";
import { judge } from "./judge.js";
import { wireTraces } from "./trace.js";

const VERDICT_HEIGHT = 50; // pixels that must be on the screen for its first line to be seen

/** The attempt's work on each part, begun if need be. */
export function worksOf(attempt, problem) {
  const empty = { entries: [], checked: null, tries: 0, hint: false, solution: false, self: null };
  attempt.works = problem.parts.map((_, at) => attempt.works[at] ?? structuredClone(empty));
  return attempt.works;
}

/** The status of some entries, with the student's own mark where that decides. */
export function markOf(part, work, entries) {
  const { status } = judge(part, entries);
  return status === "self" && ["right", "wrong"].includes(work.self) ? work.self : status;
}

/**
 * `mode` is "practice", "test" or "review". `onChange` is called whenever the work changes, and
 * is told whether the student has `revised` a mark of their own. Parts whose labels are in
 * `problem.worked` are shown solved, with nothing to answer.
 */
export function showProblem(element, problem, attempt, mode, onChange) {
  setMarkup(element, problem.markup);
  element.dataset.mode = mode;
  element.toggleAttribute(
    "data-infinite",
    problem.parts.some((part) => /inf/.test(part.printed)),
  );
  const works = worksOf(attempt, problem);
  element.querySelectorAll("form").forEach((form, index) => {
    const [part, work] = [problem.parts[index], works[index]];
    const task = { ...slotsOf(form), form, problem, works, index, part, work, mode, onChange };
    if (problem.worked?.includes(part.label)) {
      showWorked(task);
      return;
    }
    writeEntries(form, work.entries);
    wireEcho(form, part);
    form.addEventListener("submit", (event) => event.preventDefault());
    if (mode !== "review") listenToInputs(task);
    if (mode !== "test") listenToOwnMark(task);
    ({ practice: forPractice, test: forTest, review: forReview })[mode](task);
    wireTraces(task);
  });
}

function showWorked(task) {
  task.work.solution = true;
  showHelp(task);
  task.form.classList.add("worked");
  task.feedback.before(task.solution);
  // A solution shows all of a vector's arithmetic, but only some of a matrix's.
  if (task.part.printed.includes(";")) wireTraces(task);
}

function listenToInputs(task) {
  const { form, part, work } = task;
  form.addEventListener("input", () => {
    work.entries = readEntries(form);
    task.onChange();
  });
  wireBoxes(form, part, (reason) =>
    task.feedback.replaceChildren(verdictBox("unreadable", "That paste does not fit.", reason)),
  );
}

function listenToOwnMark(task) {
  task.self.addEventListener("click", ({ target }) => {
    if (!target.value) return;
    const revised = ![null, target.value].includes(task.work.self);
    task.work.self = target.value;
    showVerdict(task);
    task.onChange({ revised });
  });
}

function forPractice(task) {
  const { form, part, work } = task;
  form.addEventListener("input", () => {
    if (!work.checked) return;
    const { status, cells } = judge(part, work.checked);
    markBoxes(form, work.checked, cells);
    // What was wrong stays in view while it is being put right.
    if (status !== "wrong" && status !== "self") vanish(task.feedback);
    task.check.classList.add("primary");
  });
  form.addEventListener("submit", () => check(task));
  if (task.calculator) wireCalculator(form, task.calculator);
  onPress(task.help, () => {
    if (hintIsNext(task)) work.hint = true;
    else work.solution = true;
    showHelp(task);
    if (work.solution) task.solution.focus();
    task.onChange();
  });
  if (work.checked) showVerdict(task);
  showHelp(task);
}

function check(task) {
  const { part, work } = task;
  const { status } = judge(part, work.entries);
  const differs = (entries) => JSON.stringify(work.entries) !== JSON.stringify(entries);
  const last = work.counted ?? work.checked;
  const wasRight = last && judge(part, last).status === "right";
  if (differs(last) && (status === "wrong" || (status === "right" && !wasRight))) work.tries += 1;
  work.counted = status === "wrong" || status === "right" ? [...work.entries] : last;
  if (differs(work.checked)) work.self = null;
  work.checked = [...work.entries];
  if (status === "self") work.solution = true;
  showVerdict(task);
  showHelp(task);
  task.onChange();
  if (task.feedback.getBoundingClientRect().top > innerHeight - VERDICT_HEIGHT) {
    absorbDoubleTap();
    task.feedback.scrollIntoView({ block: "nearest" });
  }
}

/** Nothing is marked in a test, but the student should know of an entry that cannot be read. */
function forTest(task) {
  const { form, part, work } = task;
  const showUnreadable = () => {
    const { cells, reason } = judge(part, work.entries);
    const states = cells.map((state) => (state === "unreadable" ? state : ""));
    markBoxes(form, work.entries, states);
    if (!reason) vanish(task.feedback);
    else if (!task.feedback.textContent.includes(reason)) {
      task.feedback.replaceChildren(verdictBox("unreadable", "Unreadable.", reason));
    }
  };
  form.addEventListener("focusout", () => afterPress(showUnreadable));
  form.addEventListener("submit", () => {
    const next = form.nextElementSibling?.querySelector("input, textarea, select");
    (next ?? document.querySelector(".onward .primary")).focus();
  });
  showUnreadable();
}

function forReview(task) {
  for (const box of inputsOf(task.form)) {
    if (["text", "textarea"].includes(box.type)) box.readOnly = true;
    else box.disabled = true;
  }
  task.work.checked = task.work.entries;
  task.work.solution = true;
  showVerdict(task);
  showHelp(task);
}

function showVerdict(task) {
  const { form, problem, index, part, work } = task;
  const { status, cells } = judge(part, work.checked);
  const answers = task.works.map((each, at) => (at === index ? work.checked : each.entries));
  const mark = markOf(part, work, work.checked);
  const context = { form, tries: work.tries, final: task.mode === "review" };
  markBoxes(form, work.checked, cells);
  task.feedback.replaceChildren(
    mark === status
      ? feedback(problem, answers, index, context)
      : verdictBox(
          mark,
          mark === "right" ? "You marked this right." : "You marked this not yet right.",
        ),
  );
  task.check.classList.toggle("primary", status !== "right" && status !== "self");
  task.self.hidden = status !== "self";
  for (const button of task.self.children) {
    button.setAttribute("aria-pressed", button.value === work.self);
  }
}

function isSolved({ part, work }) {
  return work.checked !== null && judge(part, work.checked).status === "right";
}

function hintIsNext(task) {
  return !task.work.hint && !isSolved(task) && task.form.querySelector("[data-hint]") !== null;
}

function showHelp(task) {
  for (const name of ["hint", "solution"]) {
    const text = task.form.querySelector(`[data-${name}]`);
    if (text && task.work[name] && !task[name].firstChild) {
      task[name].append(text.content.cloneNode(true));
    }
  }
  task.help.textContent = hintIsNext(task) ? "Hint" : "Show the solution";
  task.help.hidden = task.work.solution;
  if (task.help.hidden && document.activeElement === task.help) task.check.focus();
}
