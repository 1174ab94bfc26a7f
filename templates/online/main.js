// The homework page: ask for an id, show that student's paper, and save their answers as a file.

import { inputsOf, markBoxes, readEntries, wireBoxes, writeEntries } from "../practice/boxes.js";
import { afterPress, onPress, setMarkup, slotsOf, vanish } from "../practice/dom.js";
import { wireEcho } from "../practice/echo.js";
import { responsesFile, stateOf } from "./answers.js";
import { Draft, rememberedId, rememberId } from "./draft.js";
import { paperOf } from "./papers.js";

const byId = (id) => document.getElementById(id);
const element = (name, properties) => Object.assign(document.createElement(name), properties);

let current = null; // the student's `id`, `paper` and `draft`

async function open(id) {
  const paper = await paperOf(id);
  if (!paper) return false;
  current = { id, paper, draft: new Draft(paper) };
  rememberId(id);
  byId("who").textContent = id;
  setMarkup(byId("paper"), paper.markup);
  paper.parts.forEach(wire);
  showProgress();
  byId("start").hidden = true;
  byId("work").hidden = false;
  return true;
}

function wire(part) {
  const form = byId(`part-${part.name}`);
  const { draft } = current;
  writeEntries(form, draft.entries(part));
  wireEcho(form, part);
  wireBoxes(form, part, (reason) => complain(form, `That paste does not fit. ${reason}`));
  form.addEventListener("input", () => {
    draft.set(part.name, readEntries(form));
    if (!stateOf(part, draft.entries(part)).reason) showReading(form, part);
    showProgress();
  });
  form.addEventListener("focusout", () => afterPress(() => showReading(form, part)));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.defaultPrevented || !event.target.matches("input")) return;
    event.preventDefault();
    const forms = [...byId("paper").querySelectorAll("form")];
    const next = forms[forms.indexOf(form) + 1];
    (next ? inputsOf(next)[0] : byId("save")).focus();
  });
  showReading(form, part);
}

function showReading(form, part) {
  const entries = current.draft.entries(part);
  const { cells, reason } = stateOf(part, entries);
  markBoxes(form, entries, cells);
  if (reason) complain(form, reason);
  else vanish(slotsOf(form).feedback);
}

function complain(form, text) {
  const { feedback } = slotsOf(form);
  const box = element("p", { className: "verdict", textContent: text });
  box.dataset.state = "unreadable";
  if (feedback.textContent !== text) feedback.replaceChildren(box);
}

function showProgress() {
  const { id, paper, draft } = current;
  const states = paper.parts.map((part) => stateOf(part, draft.entries(part)).status);
  for (const status of ["blank", "unfinished", "unreadable"]) {
    const links = paper.parts
      .filter((_, at) => states[at] === status)
      .flatMap(({ name }) => [element("a", { href: `#part-${name}`, textContent: name }), " "]);
    byId(status).hidden = !links.length;
    byId(status).lastChild.replaceChildren(...links);
  }
  byId("complete").hidden = states.some((status) => status !== "complete");
  const saved = draft.get("saved");
  const isSame = saved?.text === responsesFile(saved?.id ?? id, paper, draft);
  byId("saved").hidden = !isSame;
  byId("changed").hidden = !saved || isSame;
  byId("saved").querySelector("b").textContent = fileName(saved?.id ?? id);
}

function fileName(id) {
  const words = `${document.title.slice(0, 40)} ${id.slice(0, 40)}`.match(/[\p{L}\p{N}]+/gu);
  return `${(words ?? ["answers"]).join("-").toLowerCase()}.csv`;
}

onPress(byId("save"), () => {
  const { id, paper, draft } = current;
  const text = responsesFile(id, paper, draft);
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  element("a", { href, download: fileName(id) }).click();
  draft.set("saved", { id, text });
  showProgress();
});

byId("start").addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("unknown").hidden = await open(byId("id").value.trim());
  document.querySelector(".who").focus();
});

byId("leave").addEventListener("click", () => {
  rememberId("");
  byId("work").hidden = true;
  byId("start").hidden = false;
  byId("id").value = "";
  byId("id").focus();
});

// Another tab has changed an answer.
addEventListener("storage", ({ key }) => {
  if (!current || !key?.startsWith(current.draft.prefix)) return;
  const part = current.paper.parts.find(({ name }) => key === current.draft.prefix + name);
  if (part) writeEntries(byId(`part-${part.name}`), current.draft.entries(part));
  showProgress();
});

// A page that is served without HTTPS gets no digests, and keeps its advice to save the file.
if (crypto.subtle) {
  byId("no-script").remove();
  byId("start").hidden = false;
  open(rememberedId());
}
