// The controls that are named for a field of the recipe.

import { announce, byId, changes, isRepeat, numberIn } from "./dom.js";
import { tickList, update, watch } from "./draft.js";
import { post } from "./server.js";

const LISTED_VERSIONS = 12;
const controls = [...document.querySelectorAll(".sheet [name]:not(#picking *)")];
const named = Object.fromEntries(controls.map((control) => [control.name, control]));
const versionsChanged = changes();
const formulas = byId("formulas");
const formulasChanged = changes();
const WORDS = ["title", "course", "instructions", "date", "due", "allowed"];
const UNTIL_LEFT = 0; // in place of a timer, for a control that is saved when it is left
const unsaved = new Map(); // each control that the teacher has typed in, and its timer

/** Null asks for the field's default. */
function read(control) {
  if (control.type === "checkbox") return control.checked;
  if (control.inputMode || control.name === "versions") return numberIn(control.value);
  return control.value === "" ? null : control.value;
}

function write(control, value) {
  if (control.type === "checkbox") control.checked = value;
  else if (control.name === "symbols") {
    const lines = Object.entries(value).map((pair) => pair.join(" = "));
    control.value = lines.join("\n");
  } else control.value = typeof value === "boolean" ? "" : (value ?? "");
}

function set(changes) {
  return update(post("draft/settings", changes));
}

function save(control) {
  clearTimeout(unsaved.get(control));
  unsaved.set(control, null);
  const value = read(control);
  const answer = post("draft/settings", { [control.name]: value });
  update(answer.finally(() => String(read(control)) === String(value) && unsaved.delete(control)));
}

function versionOptions(hasRoster, chosen) {
  const counts = new Set(Array.from({ length: LISTED_VERSIONS }, (_, index) => index + 1));
  if (!hasRoster) counts.delete(1);
  if (chosen) counts.add(chosen);
  return [
    new Option(hasRoster ? "One per student" : "One version", ""),
    ...[...counts].map((n) => new Option(n === 1 ? "One for all" : `${n} versions`, n)),
  ];
}

watch(({ settings, usual, roster, title, hasLogo }) => {
  if (versionsChanged([!roster, settings.versions])) {
    named.versions.replaceChildren(...versionOptions(Boolean(roster), settings.versions));
  }
  for (const control of controls) {
    if (!unsaved.has(control)) write(control, settings[control.name] ?? usual[control.name]);
  }
  named.title.placeholder = title;
  byId("spares").hidden = !(roster || settings.spares || settings.kind !== "worksheet");
  byId("allowed").hidden = !(settings.cover || settings.allowed);
  byId("remove-logo").hidden = !hasLogo;
  byId("fit").hidden = !settings.minutes;
  byId("fit").textContent = `Fit the questions to ${settings.minutes} minutes`;
  const sheet = settings.formula_sheet;
  if (formulasChanged(sheet)) formulas.value = sheet === true ? "gathered" : sheet ? "own" : "";
  showOwnFormulas();
});

function showOwnFormulas() {
  named.formula_sheet.parentElement.hidden = formulas.value !== "own";
}

formulas.addEventListener("change", () => {
  showOwnFormulas();
  if (formulas.value === "own") named.formula_sheet.focus();
  else set({ formula_sheet: formulas.value === "gathered" });
});
tickList(
  byId("formats"),
  ({ settings, usual }) => (settings.formats.length ? settings.formats : (usual.formats ?? [])),
  (formats) => post("draft/settings", { formats }),
);
byId("fit").addEventListener("click", (event) => isRepeat(event) || update(post("draft/fit")));
byId("remove-logo").addEventListener("click", () => update(post("draft/logo/remove")));

for (const control of controls) {
  control.addEventListener("change", () => save(control));
  control.addEventListener("input", () => {
    clearTimeout(unsaved.get(control));
    // Words are saved at each pause, so that a reload loses none. Half a number or seed is not.
    const isWords = WORDS.includes(control.name);
    unsaved.set(control, isWords ? setTimeout(() => save(control), 600) : UNTIL_LEFT);
  });
  // A box that is left as it was found sends no "change".
  control.addEventListener("blur", () => {
    if (unsaved.get(control) === UNTIL_LEFT) unsaved.delete(control);
  });
}
byId("reseed").addEventListener("click", async () => {
  if (await set({ seed: null })) {
    announce("Every question has new numbers.");
  }
});
