// The dialog for one question: the section that starts at it, its room, parts and own numbers.

import { byId, copy, numberIn } from "./dom.js";
import { draft, update } from "./draft.js";
import { get, post } from "./server.js";

const dialog = byId("options");
const form = dialog.querySelector("form");
const givens = form.querySelector("fieldset .fields");
const parts = form.querySelector("#parts div");
const fault = form.querySelector("[role=alert]");
const { heading, instructions, room } = form.elements;
let place;

export function showOptions(row, number) {
  const [above, question] = [draft.rows[row - 1], draft.rows[row]];
  place = { row, seen: draft.rows.map(({ id }) => id) };
  byId("options-title").textContent = `${number}. ${question.title}`;
  heading.value = above?.heading ?? "";
  instructions.value = above?.instructions ?? "";
  room.value = question.room ?? "";
  const boxes = Object.entries(question.set ?? {}).map(([name, text]) => {
    const box = copy("given");
    box.firstChild.textContent = name;
    box.control.value = text;
    return box;
  });
  givens.replaceChildren(...boxes);
  givens.parentElement.hidden = !boxes.length;
  const ticks = Object.entries(question.parts ?? {}).map(([letter, asked]) => {
    const tick = copy("part");
    Object.assign(tick.control, { value: letter, checked: asked });
    tick.append(`(${letter})`);
    return tick;
  });
  parts.replaceChildren(...ticks);
  parts.parentElement.hidden = ticks.length < 2;
  fault.hidden = true;
  dialog.showModal();
  // The numbers that are drawn now show what each box takes. The preview tells of any fault.
  const hint = (drawn) => {
    for (const box of boxes) box.control.placeholder = drawn[box.firstChild.textContent] ?? "";
  };
  if (boxes.length) get(`draft/numbers/${number}`).then(hint, () => {});
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  const own = [...givens.children].map((box) => [box.firstChild.textContent, box.control.value]);
  form.ariaBusy = true;
  try {
    const saved = await post("draft/edit", {
      action: "options",
      ...place,
      heading: heading.value,
      instructions: instructions.value,
      room: numberIn(room.value),
      set: Object.fromEntries(own),
      leave_out: [...parts.querySelectorAll("input:not(:checked)")].map((box) => box.value),
    });
    dialog.close();
    update(saved);
  } catch (error) {
    fault.textContent = error.message;
    fault.hidden = false;
  }
  form.ariaBusy = false;
});
form.querySelector("[type=button]").addEventListener("click", () => dialog.close());
