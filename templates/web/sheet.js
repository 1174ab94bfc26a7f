// The page on which a sheet is put together.

import "./bank.js";
import "./earlier.js";
import "./roster.js";
import "./rows.js";
import "./settings.js";
import { announce, byId, changes, complain, counted, element, numberIn } from "./dom.js";
import { draft, forgetRefusal, refresh, refusal, update, watch } from "./draft.js";
import { begin } from "./job.js";
import { showTab } from "./preview.js";
import { get, onUpload, post } from "./server.js";

const MAKE = { worksheet: "Make a worksheet", quiz: "Make a quiz", exam: "Make an exam" };
const totalsChanged = changes();
const warningsChanged = changes();

watch(({ rows, points, minutes, settings, fault, warnings, canUndo }) => {
  const count = rows.filter((row) => row.id).length;
  if (totalsChanged([count, points, minutes])) {
    const rest = `${counted(points, "point")} · about ${counted(minutes, "minute")}`;
    byId("totals").replaceChildren(element("b", counted(count, "question")), element("span", rest));
  }
  if (warningsChanged([fault, warnings])) {
    const said = fault ? [fault] : warnings;
    const kind = fault ? "callout error" : "callout";
    byId("warnings").replaceChildren(...said.map((text) => element("p", text, kind)));
  }
  byId("make").textContent = MAKE[settings.kind];
  byId("recipe").parentElement.hidden = !count;
  byId("undo").ariaDisabled = !canUndo;
});

onUpload((answer) => {
  byId("starts").hidePopover();
  update(answer);
});
for (const button of document.querySelectorAll("[data-start]")) {
  button.addEventListener("click", () => {
    byId("starts").hidePopover();
    update(post(`draft/start/${button.dataset.start}`));
    if (button.dataset.start === "empty") showTab("bank");
  });
}
byId("trial").addEventListener("click", () => begin(() => post("draft/trial")));
byId("picking").parentElement.addEventListener("toggle", ({ target }) => {
  if (target.open) target.scrollIntoView({ block: "nearest" });
});
byId("picking").addEventListener("submit", (event) => {
  event.preventDefault();
  const form = new FormData(event.target);
  byId("starts").hidePopover();
  const asked = {
    topics: form.getAll("topics"),
    minutes: numberIn(form.get("minutes")),
    count: numberIn(form.get("count")),
    level: form.getAll("level"),
    calculator: !form.has("by_hand"),
  };
  update(post("draft/start/picked", asked));
});
byId("undo").addEventListener("click", async () => {
  if (draft.canUndo && (await update(post("draft/undo")))) announce("Undone.");
});
// The press itself saves whatever was being typed. If that is refused, nothing is made.
byId("make").addEventListener("pointerdown", forgetRefusal);
byId("make").addEventListener("keydown", forgetRefusal);
byId("make").addEventListener("click", () =>
  begin(() => post("draft/make", seen).catch(showDraftFirst)),
);
byId("recipe").addEventListener("click", (event) => {
  event.preventDefault(); // a setting may still be on its way to the server
  get("draft").then(() => location.assign(event.target.href), complain);
});
// A box is saved when it is left, and leaving the page leaves the box.
let typing = null;
document.addEventListener("input", ({ target }) => {
  typing = target.closest(".sheet") && !target.form ? target : null;
});
document.addEventListener("change", () => {
  typing = null;
});
addEventListener("beforeunload", () => {
  if (typing === document.activeElement)
    typing.dispatchEvent(new Event("change", { bubbles: true }));
});
// Another tab may have changed the draft.
document.addEventListener("visibilitychange", () => document.hidden || refresh());

function seen() {
  if (refusal) throw refusal;
  return { revision: draft.revision };
}

async function showDraftFirst(error) {
  forgetRefusal();
  await refresh();
  throw error;
}

update(get("draft"));
