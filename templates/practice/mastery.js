// The screen of what is mastered and cured, from which progress is also saved, loaded and reset.

import { lessons, mistakesOf, questions, questionsOf, topics } from "./contents.js";
import { address, copy, counted, go, onPress, pips, setMarkup } from "./dom.js";
import { dueQuestions, isFinished, isMastered, nextReturn, stateOf } from "./progress.js";
import { MAX_FILE_SIZE, merge, reset, saved } from "./storage.js";

let notice = ""; // what loading a file did, for the screen that is drawn after it

export async function masteryView() {
  const all = [...questions.values()];
  const made = Object.entries(saved.mistakes).filter(([, { question }]) => questions.has(question));
  const view = copy("mastery", {
    lessons: `${[...lessons.values()].filter(isFinished).length} of ${lessons.size}`,
    mastered: all.filter(isMastered).length,
    cured: `${made.filter(([, { cured }]) => cured).length} of ${made.length}`,
    returns: whenTheyReturn(),
    notice,
  });
  notice = "";
  view.lessons.parentElement.hidden = !lessons.size;
  view.cured.parentElement.hidden = !made.length;
  view.topics.append(
    ...[...topics.values()].filter((topic) => questionsOf(topic).length).map(topicRow),
  );
  for (const [id, record] of made) await listMistake(id, record, view);
  for (const section of [view.open, view.closed])
    section.hidden = !section.querySelector(".diagnosis");

  onPress(view.save, saveToFile);
  onPress(view.load, () => view.file.click());
  view.file.addEventListener("change", async () => {
    const [file] = view.file.files;
    if (!file) return;
    notice = merge(file.size > MAX_FILE_SIZE ? "" : await file.text().catch(() => ""));
    go("progress");
  });
  onPress(view.reset, () => confirmReset(view.reset));
  return view.root;
}

function whenTheyReturn() {
  const [due, next] = [dueQuestions().length, nextReturn()];
  if (due) return `Due today: ${counted(due, "question")}.`;
  if (!next) return "";
  const when = next.days === 1 ? "tomorrow" : `in ${next.days} days`;
  return `Coming back ${when}: ${counted(next.count, "question")}.`;
}

function topicRow(topic) {
  const own = questionsOf(topic);
  const row = copy("topic-score", { score: `${own.filter(isMastered).length} of ${own.length}` });
  const link = Object.assign(document.createElement("a"), { href: address("topic", topic.id) });
  link.textContent = topic.title;
  row.title.append(link);
  row.pips.append(...pips(own.map(stateOf)));
  return row.root;
}

async function listMistake(id, { question, cured }, view) {
  const mistake = (await mistakesOf(questions.get(question))).get(id);
  if (!mistake) return;
  const row = copy("diagnosis", { opening: "You", notes: "Try one where it could happen" });
  setMarkup(row.did, mistake.did);
  if (cured) row.next.parentElement.remove();
  setMarkup(row.next, mistake.next);
  row.notes.href = address("question", question, "due");
  (cured ? view.closed : view.open).append(row.box);
}

function saveToFile() {
  const href = URL.createObjectURL(new Blob([JSON.stringify(saved)], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "attention-progress.json" }).click();
}

/** It takes two presses. A course site's frame may forbid the browser's own dialog. */
function confirmReset(button) {
  if (button.classList.toggle("primary")) {
    button.textContent = "Press again to forget everything";
    return;
  }
  reset();
  go();
}
