// Keeping the box and its file alike, whoever else writes the file.

import { announce, byId, tell } from "./dom.js";
import { box, merged, numberLines, replaceText } from "./editor-text.js";
import { keepUnsaved, takeUnsaved } from "./editor-unsaved.js";
import { post } from "./server.js";

const PAUSE = 300; // milliseconds after a key
const POLL = 2000;

const { path, text: opened } = byId("editor").dataset;
const route = location.pathname + location.search;
const unsaved = byId("unsaved");
const clash = byId("clash");
let base = JSON.parse(opened); // what the file held when last seen; null if there was none
let sent = null; // what is on its way there, or may have arrived unanswered
let other; // what the file holds now, while that clashes with the box
let rejected = "";
let saving = Promise.resolve();
let timer;
let onChange = () => {};

export function isSaved() {
  return box.value === (base ?? "") && clash.hidden && !rejected;
}

/** Settles when the box has been saved, or could not be. */
export function save() {
  clearTimeout(timer);
  saving = saving.then(exchange);
  return saving;
}

/** Fill the box. `changed` is called whenever the file has another text. */
export function open(changed) {
  onChange = changed;
  box.value = base ?? "";
  box.setSelectionRange(0, 0);
  const left = takeUnsaved(path);
  if (left && left.text !== box.value) {
    ({ base, sent } = left);
    replaceText(left.text);
    tell("This text had not been saved, and was brought back.");
  }
  rejected = left?.rejected ?? "";
  numberLines();
  showState();
  if (!isSaved()) save();
}

async function exchange() {
  if (!clash.hidden) return;
  const text = box.value;
  const before = { base, sent };
  sent = text;
  showState();
  try {
    const answer = await post(route, { text, base, rejected });
    unsaved.hidden = true;
    sent = null;
    if ("kept" in answer) rejected = "";
    if (answer.kept) tell(`The text that you did not choose is kept in ${answer.kept}.`);
    if ("kept" in answer || (answer.text !== null && [text, before.sent].includes(answer.text)))
      base = answer.text;
    else takeIn(answer.text);
    if (base !== before.base) onChange();
    if (!isSaved() && clash.hidden) saveSoon();
  } catch (error) {
    sent = before.sent ?? text; // only the first of several unanswered ones can have arrived
    const words = unsaved.querySelector("[role=alert]");
    if (words.textContent !== error.message) words.textContent = error.message;
    unsaved.hidden = isSaved();
  }
  showState();
}

/** Someone else has written `text` to the file, or taken the file away. */
function takeIn(text) {
  const both = text === null ? null : merged(base ?? "", box.value, text);
  if (both !== null) {
    base = text;
    replaceText(both);
    announce("A change from another tab or program was taken in.");
    return;
  }
  other = text;
  clash.hidden = false;
  clash.querySelector("[role=alert]").textContent =
    text === null
      ? "This file was put aside, moved or deleted elsewhere. Your text is still here."
      : "Another tab or program changed the same lines. Choose a text. The other is kept beside the file.";
  clash.querySelector("pre").textContent = text;
  for (const each of clash.querySelectorAll("details, [value=other]")) each.hidden = text === null;
}

function showState() {
  const troubled = !unsaved.hidden || !clash.hidden;
  byId("saved").textContent = isSaved() ? "Saved" : troubled ? "Not saved" : "Saving…";
  const edited = box.value !== (base ?? "") || rejected;
  const { id } = byId("editor").dataset;
  keepUnsaved(edited && { path, id, text: box.value, base, sent, rejected });
}

function saveSoon() {
  clearTimeout(timer);
  timer = setTimeout(save, PAUSE);
}

async function poll() {
  if (!document.hidden && isSaved() === unsaved.hidden) await save();
  setTimeout(poll, POLL);
}

box.addEventListener("input", () => {
  numberLines();
  saveSoon();
  showState();
});
for (const button of clash.querySelectorAll("button")) {
  button.addEventListener("click", async () => {
    if (clash.hidden) return;
    rejected += button.value === "mine" ? (other ?? "") : box.value;
    base = other;
    clash.hidden = true;
    if (button.value === "other") replaceText(other);
    box.focus();
    await save();
    onChange();
  });
}
unsaved.querySelector("button").addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([box.value]));
  Object.assign(document.createElement("a"), { href, download: path.split(/[\\/]/).pop() }).click();
});
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  save();
});
addEventListener("beforeunload", (event) => {
  if (isSaved()) return;
  if (unsaved.hidden && clash.hidden) save();
  else event.preventDefault();
});
document.addEventListener("visibilitychange", save);
setTimeout(poll, POLL);
