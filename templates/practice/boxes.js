// A part's inputs: what they hold, how they are marked, and how keys and pastes move through them.

import { kindOf, readAnswer } from "./kinds/table.js";
import { printedCells } from "./splitting.js";

const isOption = (box) => box.name === "option";
const isSwitch = (box) => box.type === "checkbox";

export function inputsOf(form) {
  return [...form.querySelectorAll("input, textarea, select")];
}

export function readEntries(form) {
  const inputs = inputsOf(form);
  if (inputs.some(isOption)) return inputs.filter((box) => box.checked).map((box) => box.value);
  return inputs.map((box) => (isSwitch(box) ? String(Number(box.checked)) : box.value));
}

export function writeEntries(form, entries) {
  inputsOf(form).forEach((box, at) => {
    if (isOption(box)) box.checked = entries.includes(box.value);
    else write(box, entries[at] ?? "");
  });
}

function write(box, entry) {
  if (isSwitch(box)) box.checked = entry === "1";
  else box.value = entry;
}

/** Show the state of each checked entry, on the boxes that have not been changed since. */
export function markBoxes(form, checked, states) {
  const now = readEntries(form);
  inputsOf(form).forEach((box, at) => {
    const cell = box.closest(".cell");
    if (!cell) return;
    const state = isOption(box)
      ? box.checked && states[checked.indexOf(box.value)]
      : now[at] === (checked[at] ?? "") && states[at];
    cell.dataset.state = state || "";
    box.setAttribute("aria-invalid", state === "wrong" || state === "unreadable");
    if (state) box.setAttribute("aria-describedby", `is-${state}`);
    else box.removeAttribute("aria-describedby");
  });
}

/** Let the form's boxes, if any, be worked by arrow keys, by pasting, and by the keys shown on a phone. */
export function wireBoxes(form, part, onBadPaste) {
  if (!form.querySelector(".entry")) return;
  const boxes = inputsOf(form);
  const width = printedCells(part.printed)[0].length;
  let current = boxes[0];
  form.addEventListener("focusin", ({ target }) => {
    if (boxes.includes(target)) current = target;
  });
  form.addEventListener("keydown", (event) => onKey(event, boxes, width));
  form.addEventListener("paste", (event) => {
    if (boxes.length > 1) onPaste(event, boxes, boxes.indexOf(current), part, onBadPaste);
  });
  for (const key of form.querySelectorAll("[data-key]")) {
    // The box keeps the focus, or a phone would close its keyboard.
    key.addEventListener("mousedown", (event) => event.preventDefault());
    key.addEventListener("click", () => {
      if (key.dataset.key === "next") enter(boxes[(boxes.indexOf(current) + 1) % boxes.length]);
      else if (key.dataset.key === "keyboard") switchKeyboard(boxes, current);
      else if (key.dataset.key === "−" && isAfterNumber(current)) changeSign(current);
      else type(current, key.dataset.key);
    });
  }
}

/** Between the number pad and the letters. A phone looks again only when a box gets the focus. */
function switchKeyboard(boxes, current) {
  const mode = current.inputMode === "text" ? "decimal" : "text";
  for (const box of boxes) box.inputMode = mode;
  current.blur();
  current.focus();
}

function enter(box) {
  box.focus();
  box.select();
}

function changed(box) {
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/** In a box for a number, nobody means "4.5−". In one for an expression, "4−n" is under way. */
function isAfterNumber(box) {
  const isAtEnd = box.selectionStart === box.value.length;
  return isAtEnd && !box.closest(".line") && /^[-−]?[\d.,/]*[\d.,]$/.test(box.value);
}

function changeSign(box) {
  box.focus();
  box.value = /^[-−]/.test(box.value) ? box.value.slice(1) : `−${box.value}`;
  changed(box);
}

function type(box, text) {
  box.focus();
  if (text === "−∞") box.select();
  box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
  changed(box);
}

function onKey(event, boxes, width) {
  const box = event.target;
  const at = boxes.indexOf(box);
  if (at < 0 || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const toggle = isSwitch(box);
  if (toggle && ["0", "1"].includes(event.key)) {
    box.checked = event.key === "1";
    changed(box);
    boxes[at + 1]?.focus();
    return;
  }
  const target = {
    ArrowUp: boxes[at - width],
    ArrowDown: boxes[at + width],
    ArrowLeft: (toggle || box.selectionStart === 0) && boxes[at - 1],
    ArrowRight: (toggle || box.selectionEnd === box.value.length) && boxes[at + 1],
    Enter: boxes.slice(at + 1).find((later) => !later.value.trim()),
  }[event.key];
  if (!target) return;
  event.preventDefault();
  enter(target);
}

/** A whole answer fills the grid, and a row fills the row of the box that has the focus. */
function onPaste(event, boxes, at, part, onBadPaste) {
  const text = event.clipboardData.getData("text/plain");
  const [row] = printedCells(part.printed);
  const whole = kindOf(part).split(text, part);
  const grid = whole ?? kindOf(part).split(text, { ...part, printed: row.join(" ") });
  if (!grid && !/[\n\t;]/.test(text.trim())) return; // it may be one entry
  event.preventDefault();
  if (!grid) {
    onBadPaste(readAnswer(text, part).reason);
    return;
  }
  const start = whole ? 0 : at - (at % row.length);
  grid.flat().forEach((entry, offset) => {
    write(boxes[start + offset], entry === "?" ? "" : entry);
  });
  changed(boxes[at]);
}
