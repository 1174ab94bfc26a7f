// Correcting a reading where it stands among its like.

import "./ready.js";
import { byId, tell } from "./dom.js";
import { readingSaver } from "./review-saving.js";

const groups = byId("groups");
const inputs = new Map([...groups.querySelectorAll("input")].map((box) => [box.dataset.id, box]));
const sent = new Map(); // the last text that each input handed in
const save = readingSaver(groups.dataset.route, refused, {
  leaving: () => inputs.forEach(handIn),
  isStuck: () => groups.querySelector("[aria-invalid]") !== null,
});

function refused(id, why, text) {
  if (inputs.get(id).value !== text) return; // it has been typed again since
  inputs.get(id).ariaInvalid = "true";
  tell(`${why} It was not saved.`, "error");
}

function handIn(input) {
  if (input.value === (sent.get(input) ?? input.defaultValue)) return;
  sent.set(input, input.value);
  input.ariaInvalid = null;
  input.classList.toggle("changed", input.value.trim() !== input.defaultValue);
  if (!groups.querySelector("[aria-invalid]")) tell("");
  save(input.dataset.id, input.value);
}

groups.addEventListener("input", () => {
  byId("saving").textContent = "Press Enter to save";
});
groups.addEventListener("change", ({ target }) => handIn(target));
groups.addEventListener("focusin", ({ target }) => target.select?.());
