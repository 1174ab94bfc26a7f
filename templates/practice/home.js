// The first screen, the list of topics, a topic's questions, and its notes.

import { factsOf, lessons, questions, questionsOf, topics, unpack } from "./contents.js";
import { address, copy, counted, go, goBack, linkToNotes, pips, setMarkup } from "./dom.js";
import {
  chosenQuestions,
  currentChoice,
  dueQuestions,
  isFinished,
  nextLesson,
  outcomeOf,
  stateOf,
} from "./progress.js";
import { NOTHING_CHOSEN } from "./question.js";
import { save, saved } from "./storage.js";

export function homeView() {
  const { root } = copy("home");
  const step = nextStep();
  if (step) root.append(step);
  root.append(lessons.size ? path() : topicList({ isNextStep: !step }));
  return root;
}

export function topicsView() {
  const { root } = copy("topics-heading");
  root.append(topicList({ isNextStep: true }));
  return root;
}

/** What is due comes first, then the next lesson. Without lessons, "Practise" is the next step. */
function nextStep() {
  const [due, lesson] = [dueQuestions(), nextLesson()];
  const card = (texts, ...target) => {
    const view = copy("next-step", { kind: "Your next step", ...texts });
    view.go.href = address(...target);
    return view;
  };
  if (due.length) {
    const title = `${counted(due.length, "question")} to review`;
    const detail = "Solving a problem again after a break is what makes it stick.";
    return card({ title, detail, go: "Review" }, "review").root;
  }
  if (lesson) {
    const go = `${saved.lessons[lesson.id]?.step ? "Go on with" : "Start"} lesson ${lesson.number}`;
    const view = card({ title: lesson.title, go }, "lesson", lesson.id);
    setMarkup(view.detail, lesson.summary);
    return view.root;
  }
  const detail = "You have finished every lesson, and nothing is due today.";
  return lessons.size
    ? card({ title: "Try a new question", detail, go: "Practise" }, "practise").root
    : null;
}

function path() {
  const view = copy("path", {
    count: `${counted(questions.size, "question")}, from first steps to exam level.`,
  });
  for (const lesson of lessons.values()) {
    const row = copy("lesson-row", {
      title: lesson.title,
      number: isFinished(lesson) ? "✓" : lesson.number,
    });
    setMarkup(row.summary, lesson.summary);
    row.link.href = address("lesson", lesson.id);
    row.link.classList.toggle("finished", isFinished(lesson));
    if (lesson === nextLesson()) row.link.setAttribute("aria-current", "step");
    view.lessons.append(row.root);
  }
  return view.root;
}

function topicList({ isNextStep }) {
  const view = copy("topics");
  view.practise.classList.toggle("primary", isNextStep);
  const choice = currentChoice();
  const rows = [...topics.values()].filter((topic) => questionsOf(topic).length).map(topicRow);
  view.topics.append(...rows.map((row) => row.root));
  for (const { tick } of rows) tick.checked = choice.topics.includes(tick.value);
  const { level, byHand } = view.choices.elements;
  for (const radio of level) radio.checked = radio.value === choice.level;
  byHand.checked = choice.byHand;

  const showChosen = () => {
    const { length } = chosenQuestions();
    view.chosen.textContent = length ? `from ${counted(length, "question")}` : NOTHING_CHOSEN;
  };
  view.choices.addEventListener("change", () => {
    const ticked = rows.filter(({ tick }) => tick.checked).map(({ tick }) => tick.value);
    saved.choice = { topics: ticked, level: level.value, byHand: byHand.checked };
    save();
    showChosen();
  });
  showChosen();
  if (saved.test?.finished === false) view.test.textContent = "Back to my test";
  return view.root;
}

function topicRow(topic) {
  const outcomes = questionsOf(topic).map(outcomeOf);
  const count = (outcome) => outcomes.filter((each) => each === outcome).length;
  const listed = counted(outcomes.length, "question");
  const row = copy("topic-row", { title: topic.title, questions: listed });
  row.tick.value = topic.id;
  row.pips.append(...pips(questionsOf(topic).map(stateOf)));
  row.pips.setAttribute("aria-label", `${count("right")} right, ${count("missed")} to revisit`);
  row.questions.href = address("topic", topic.id);
  row.questions.setAttribute("aria-label", `${listed}: ${topic.title}`);
  row.notes.setAttribute("aria-label", `Notes: ${topic.title}`);
  linkToNotes(row.notes, topic);
  return row;
}

export function questionRow(question, outcome, facts, target) {
  const row = copy("question-row", { title: question.title, facts });
  if (outcome) row.pip.dataset.state = outcome;
  row.link.href = target;
  return row.root;
}

export function topicView(id) {
  const topic = topics.get(id);
  if (!topic || !questionsOf(topic).length) return null;
  const view = copy("topic", { title: topic.title });
  for (const question of questionsOf(topic)) {
    const outcome = stateOf(question);
    const state =
      { mastered: "mastered · ", right: "done · ", missed: "to revisit · " }[outcome] ?? "";
    const target = address("question", question.id);
    view.questions.append(questionRow(question, outcome, state + factsOf(question), target));
  }
  linkToNotes(view.notes, topic);
  view.practise.addEventListener("click", () => go("practise", topic.id));
  return view.root;
}

export async function notesView(id) {
  const topic = topics.get(id);
  if (!topic?.notes) return null;
  const view = copy("notes", { title: topic.title });
  setMarkup(view.text, await unpack(topic.notes));
  view.back.addEventListener("click", goBack);
  view.practise.hidden = !questionsOf(topic).length;
  view.practise.addEventListener("click", () => go("practise", topic.id));
  return view.root;
}
