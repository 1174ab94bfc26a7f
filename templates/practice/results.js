// The summary of a finished test.

import { topics } from "./contents.js";
import { address, copy, counted, pips } from "./dom.js";
import { explanation } from "./feedback.js";
import { questionRow } from "./home.js";
import { mistakesIn } from "./judge.js";
import { DUE, missedInTest } from "./question.js";
import { currentTest, marked, testView } from "./test.js";

const PIPS = { right: "right", self: null };
const count = (marks, wanted) => marks.filter((mark) => mark === wanted).length;
const score = (marks) => `${count(marks, "right")} of ${counted(marks.length, "part")}`;

export async function resultsView() {
  const test = currentTest();
  if (!test?.finished) return testView();
  const all = await marked(test);
  const marks = all.flatMap((each) => each.marks);
  const view = copy("results", { score: `${score(marks)} right` });
  if (count(marks, "self")) {
    const waiting = counted(count(marks, "self"), "part");
    view.unmarked.textContent = `You have ${waiting} to mark yourself, in the questions below.`;
  }
  for (const topic of topics.values()) {
    const own = all.filter(({ question }) => question.topic === topic.id);
    if (own.length)
      view.topics.append(
        topicScore(
          topic,
          own.flatMap((each) => each.marks),
        ),
      );
  }
  showMistakes(view, all);
  view.questions.append(...all.map(answerRow));
  const [missed] = missedInTest();
  if (missed) view.revisit.href = address("question", missed.id, DUE, "missed");
  else view.revisit.remove();
  return view.root;
}

function topicScore(topic, marks) {
  const row = copy("topic-score", { title: topic.title, score: score(marks) });
  row.pips.append(...pips(marks.map((mark) => (mark in PIPS ? PIPS[mark] : "missed"))));
  return row.root;
}

function answerRow({ attempt, question, marks }, at) {
  const facts = `${score(marks)}${marks.includes("self") ? " · mark it yourself" : ""}`;
  const title = `${at + 1}. ${question.title}`;
  return questionRow({ title }, attempt.outcome, facts, address("test", at + 1));
}

/** A mistake counts once in a question, however many parts it spoils. */
function showMistakes(view, all) {
  const made = new Map();
  all.forEach(({ attempt, problem }, at) => {
    const answers = attempt.works.map((work) => work.entries);
    for (const id of mistakesIn(problem, answers)) {
      const numbers = [...(made.get(id)?.numbers ?? []), at + 1];
      made.set(id, { id, mistake: problem.mistakes.get(id), numbers });
    }
  });
  const commonest = [...made.values()].sort((a, b) => b.numbers.length - a.numbers.length);
  for (const { id, mistake, numbers } of commonest) {
    const repeated = numbers.length > 1;
    const list = new Intl.ListFormat("en-GB").format(numbers.map(String));
    const opening = `In question${repeated ? "s" : ""} ${list} you probably`;
    (repeated ? view.repeated : view.single).append(explanation(id, mistake, opening));
  }
  for (const section of [view.repeated, view.single]) section.hidden = section.children.length < 2;
}
