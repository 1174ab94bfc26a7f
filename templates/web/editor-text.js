// The box of text, with its numbered lines.

import { byId, element } from "./dom.js";

export const box = byId("text");
const lines = byId("lines");

// The box grows as lines are typed, and its frame shrinks as faults are listed.
box.addEventListener("input", () => requestAnimationFrame(showCaret));
new ResizeObserver(showCaret).observe(box.closest(".code"));

function showCaret() {
  const index = box.value.slice(0, box.selectionEnd).split("\n").length - 1;
  if (document.activeElement === box) lines.children[index]?.scrollIntoView({ block: "nearest" });
}

export function numberLines() {
  const texts = box.value.split("\n");
  while (lines.children.length > texts.length) lines.lastChild.remove();
  for (const [index, text] of texts.entries()) {
    const line = lines.children[index] ?? lines.appendChild(document.createElement("div"));
    if (line.textContent !== text) line.replaceChildren(element("span", text));
  }
  box.scrollTop = 0; // the frame around the box scrolls, and the box grows
}

/** Mark these lines, which count from 1, and no others. */
export function markLines(numbers) {
  const marked = numbers.map((number) => Math.min(number, lines.children.length));
  for (const [index, line] of [...lines.children].entries())
    line.classList.toggle("fault", marked.includes(index + 1));
}

export function goToLine(number) {
  const end = box.value.split("\n").slice(0, number).join("\n").length;
  box.setSelectionRange(end, end);
  box.focus({ preventScroll: true });
  (lines.children[number - 1] ?? lines.lastChild).scrollIntoView({ block: "center" });
}

/** Change the text as typing would, so that Ctrl-Z takes it back. */
export function replaceText(text) {
  const { start, end, inserted } = difference(box.value, text);
  if (start === end && !inserted.length) return;
  const letters = [...box.value];
  const [from, to] = [start, end].map((count) => letters.slice(0, count).join("").length);
  const added = inserted.join("");
  const moved = (at) => (at <= from ? at : Math.max(at, to) + added.length - (to - from));
  const selection = [box.selectionStart, box.selectionEnd].map(moved);
  const focused = document.activeElement;
  box.focus({ preventScroll: true });
  box.setSelectionRange(from, to);
  document.execCommand(added ? "insertText" : "delete", false, added);
  if (box.value !== text) box.value = text;
  box.setSelectionRange(...selection);
  focused.focus({ preventScroll: true });
  numberLines();
}

/** Both edits of `base` in one text, or null if they touch the same lines. */
export function merged(base, mine, other) {
  if (mine === base || mine === other) return other;
  if (other === base) return mine;
  const old = base.split("\n");
  const [first, second] = [mine, other]
    .map((text) => difference(old, text.split("\n")))
    .sort((a, b) => a.start - b.start);
  if (first.end > second.start || first.start === second.start) return null;
  return [
    ...old.slice(0, first.start),
    ...first.inserted,
    ...old.slice(first.end, second.start),
    ...second.inserted,
    ...old.slice(second.end),
  ].join("\n");
}

/** The one stretch of letters or lines to replace, so that the first text becomes the second. */
function difference([...before], [...after]) {
  const most = Math.min(before.length, after.length);
  let start = 0;
  let tail = 0;
  while (start < most && before[start] === after[start]) start++;
  while (start + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { start, end: before.length - tail, inserted: after.slice(start, after.length - tail) };
}
