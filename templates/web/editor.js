// The page on which a question is written, with its handout, key and faults.

import "./ready.js";
import { announce, byId, complain, counted, element } from "./dom.js";
import { isSaved, open, save } from "./editor-saving.js";
import { box, goToLine, markLines } from "./editor-text.js";
import { begin } from "./job.js";
import { get, home, post } from "./server.js";

const { id, path, preview } = byId("editor").dataset;
const frames = ["handout", "key"].map(byId);
const framesReady = Promise.all(frames.map(loaded));
let seed = 1;
let wanted = null; // the query of the next preview
let drawing = false;
let leaving = false;

/** Settles when the frame has its empty page. From then on it is as tall as what it shows. */
async function loaded(frame) {
  if (!frame.contentDocument?.querySelector("main"))
    await new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
  const page = frame.contentDocument.documentElement;
  const fit = () => frame.style.setProperty("height", `${page.offsetHeight}px`);
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(page);
}

/** Previews stay out of the queue of requests, so that a slow one holds up no save. */
async function redraw(more = "") {
  wanted = `?seed=${seed}${more}`;
  sayVerdict("Checking…");
  if (drawing) return;
  drawing = true;
  while (wanted) {
    const query = wanted;
    wanted = null;
    const view = await fetch(preview + query, { headers: { Accept: "application/json" } })
      .then((response) => response.json())
      .catch(() => ({ error: "quizgen does not answer, so this is not checked." }));
    await framesReady;
    if (!wanted) show(view.error ? { faults: [{ what: view.error }], weak: [] } : view);
  }
  drawing = false;
}

function show({ faults, weak, draws, ...papers }) {
  byId("stale").hidden = Boolean(papers.key);
  for (const frame of papers.key ? frames : [])
    frame.contentDocument.querySelector("main").innerHTML = papers[frame.id];
  markLines(faults.filter((fault) => fault.file === path).map((fault) => fault.line));
  byId("faults").replaceChildren(
    ...faults.map((fault) => finding(fault, "callout error")),
    ...weak.map((each) => finding({ ...each, what: `Weak draw: ${each.what}` }, "callout")),
  );
  box.ariaInvalid = faults.length > 0;
  if (!isSaved()) sayVerdict("Not checked yet");
  else if (faults.length) sayVerdict(counted(faults.length, "fault"), "bad");
  else sayVerdict(`No faults ${draws > 1 ? `in ${draws} draws` : "with these numbers"}`, "good");
}

function finding(fault, className) {
  const item = element("li", fault.what[0].toUpperCase() + fault.what.slice(1), className);
  if (fault.file === path) item.prepend(button(`Line ${fault.line}`, () => goToLine(fault.line)));
  else if (fault.file) item.prepend(`${fault.file.split(/[\\/]/).pop()}, line ${fault.line}: `);
  else if (fault.where) item.prepend(`${fault.where}: `);
  if (fault.seed && Number(fault.seed) !== seed) {
    const showNumbers = () => {
      seed = Number(fault.seed);
      redraw();
    };
    item.append(" ", button("Show these numbers", showNumbers));
  }
  return item;
}

function button(text, action) {
  return Object.assign(element("button", text), { type: "button", onclick: action });
}

function sayVerdict(text, className = "") {
  if (byId("verdict").textContent !== text)
    Object.assign(byId("verdict"), { textContent: text, className });
}

/** Do what leads away from this page once the text is saved, and only once for a double click. */
async function afterSaving(action) {
  if (leaving) return;
  leaving = true;
  await save();
  try {
    if (!isSaved()) throw new Error("Your text is not saved yet. See the note above it.");
    await action();
  } catch (error) {
    complain(error);
  }
  leaving = false;
}

async function addToSheet() {
  const { rows } = await get("draft");
  if (!rows.some((row) => row.id === id)) await post("draft/add", { id });
  location.assign(new URL("#show-handout", home));
}

// The verdict was on another text. After Ctrl-Z the file may be as it was, and no save redraws.
box.addEventListener("input", () => (isSaved() ? redraw() : sayVerdict("Not checked yet")));
byId("reroll").addEventListener("click", () => {
  seed++;
  redraw().then(() => announce("These are other numbers."));
});
byId("check").addEventListener("click", () => save().then(() => redraw("&many")));
byId("add").addEventListener("click", () => afterSaving(addToSheet));
byId("aside").addEventListener("click", () =>
  afterSaving(() => begin(() => post("questions/aside", { id }))),
);
for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", (event) => {
    if (isSaved() || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    save().then(() => location.assign(link.href));
  });
}
// The macros may have been changed in another tab.
document.addEventListener("visibilitychange", () => document.hidden || redraw());

open(() => redraw());
redraw();
