// An assistant's file: the work is kept in the browser, and handed back as a points file.

import { usedIn } from "./review-comments.js";
import { startMarking } from "./review-marking.js";

const data = JSON.parse(document.getElementById("data").textContent);
const marker = document.getElementById("marker");
let work = stored();
let unkept = false;

function stored() {
  try {
    return { answers: {}, comments: {}, ...JSON.parse(localStorage.getItem(data.store)) };
  } catch {
    return { answers: {}, comments: {} };
  }
}

/** What another tab has kept meanwhile stays. */
function keep(update) {
  if (!unkept) work = stored();
  update();
  try {
    localStorage.setItem(data.store, JSON.stringify(work));
  } catch {
    unkept = true;
    Object.assign(document.getElementById("kept"), {
      className: "callout error",
      textContent: "This browser cannot keep your work. Save the points file before you close it.",
    });
  }
}

/** A spreadsheet must not take a comment for a formula. quizgen removes the apostrophe again. */
function csvCell(value) {
  const text = String(value ?? "").replace(/(^|[;\t\r\n])(?=['"]*[-=+@＝＋－＠])/g, "$1'");
  return `"${text.replaceAll('"', '""')}"`;
}

/** A row's check says which answer it is for, so the file needs no student's id. */
function savePoints() {
  if (!finishTyping()) return;
  const rows = data.answers.map((answer) => {
    const { alias, part, points, comment, check } = { ...answer, ...work.answers[answer.alias] };
    const reused = usedIn({ comment }, data.comments).map(
      (each) => `${each.text} [${each.points}]`,
    );
    return [alias, part, points, comment, check, marker.value.trim(), reused.join("\n")];
  });
  const header = ["id", "part", "points", "comment", "check", "marker", data.reused];
  const lines = [header, ...rows].map((row) => `${row.map(csvCell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: data.file }).click();
}

for (const answer of data.answers) Object.assign(answer, work.answers[answer.alias]);
const given = Object.fromEntries(data.comments.map((comment) => [comment.id, comment]));
data.comments = Object.values({ ...given, ...work.comments });
marker.value = work.marker ?? "";

const finishTyping = startMarking(data, {
  keepAnswer: ({ alias, points, comment }) =>
    keep(() => Object.assign(work.answers, { [alias]: { points, comment } })),
  keepComment: (comment) => keep(() => Object.assign(work.comments, { [comment.id]: comment })),
});
marker.addEventListener("input", () => keep(() => Object.assign(work, { marker: marker.value })));
for (const button of document.querySelectorAll("[data-save]")) {
  button.addEventListener("click", (event) => event.detail > 1 || savePoints());
}
addEventListener("beforeunload", (event) => {
  finishTyping();
  if (unkept) event.preventDefault();
});
