// Checking doubtful boxes one after another, with the keyboard.

import "./ready.js";
import { byId, element, tell } from "./dom.js";
import { readingSaver } from "./review-saving.js";
import { home } from "./server.js";

const AHEAD = 4; // pages that are fetched before they are needed
const boxes = JSON.parse(byId("data").textContent); // `said` is what the reviewer confirmed
const { route } = byId("box").dataset;
const input = byId("text");
const whole = byId("whole");
const history = [];
const save = readingSaver(route, refused, { isStuck: () => boxes.some(({ fault }) => fault) });
let pictures = new Map();
let at = 0;
let drawn = null; // the box whose picture is on show
let chosen = false; // whether the text is a reading, or something that the reviewer gave

const isDone = (box) => box.said !== undefined;

function picture(page) {
  if (pictures.has(page)) return pictures.get(page);
  return Object.assign(new Image(), {
    src: new URL(`${route}/scans/page/${page}.jpg`, home),
    alt: "An extra sheet of this student",
  });
}

function draw(canvas, image, box, [left, top, right, bottom]) {
  const scale = image.naturalWidth / box.size[0];
  canvas.width = (right - left) * scale;
  canvas.height = (bottom - top) * scale;
  const pen = canvas.getContext("2d");
  pen.drawImage(image, Math.round(-left * scale), Math.round(-top * scale));
  const [x0, y0, x1, y1] = box.rect;
  pen.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  pen.strokeStyle = "rgb(20 100 230 / 0.6)";
  pen.lineWidth = 1.5;
  pen.strokeRect(x0 - 2, y0 - 2, x1 - x0 + 4, y1 - y0 + 4);
}

async function showPictures(box) {
  const pages = boxes.slice(at, at + AHEAD).map(({ page }) => page);
  pictures = new Map(pages.map((page) => [page, picture(page)]));
  const image = picture(box.page);
  drawn = null;
  byId("pictures").ariaBusy = "true";
  try {
    await image.decode();
  } catch {
    pictures.delete(box.page);
    if (box === boxes[at]) byId("fault").textContent = "The picture of this page cannot be shown.";
    return;
  }
  if (box !== boxes[at]) return;
  const [x, y] = [(box.rect[0] + box.rect[2]) / 2, (box.rect[1] + box.rect[3]) / 2];
  const reach = box.rect[2] - x + 115; // a correction beside the box must show whole
  const left = Math.max(0, Math.min(x - reach, box.size[0] - 2 * reach));
  byId("near").hidden = box.wide;
  draw(byId("near"), image, box, [left, y - 56, left + 2 * reach, y + 56]);
  const [x0, y0, x1, y1] = box.working;
  draw(byId("working"), image, box, [x0, y0, x1, Math.min(y1 + 20, box.size[1])]);
  byId("extras").replaceChildren(...box.extras.map(picture));
  byId("pictures").ariaBusy = null;
  drawn = box;
}

function show(index) {
  at = index;
  const box = boxes[at];
  byId("box").hidden = !box;
  byId("finished").hidden = Boolean(box);
  showCount();
  if (!box) return byId("finished").querySelector("a").focus();
  byId("place").textContent = `Question ${box.place}`;
  byId("reason").textContent = isDone(box) ? "You have checked this box." : box.reason;
  byId("fault").textContent = box.fault ?? "";
  byId("readings").replaceChildren(...box.readings.map(readingButton));
  choose(box.said ?? box.tried ?? box.text);
  showPictures(box);
}

function showCount() {
  const done = boxes.filter(isDone).length;
  Object.assign(byId("progress"), { max: boxes.length || 1, value: done });
  byId("count").textContent = `${done} of ${boxes.length} checked`;
  if (done) document.querySelector("#steps small")?.remove(); // it counts what is left no more
  byId("undo").ariaDisabled = history.length ? null : "true";
}

function readingButton(text) {
  const button = element("button", text || "Empty", text ? "choice reading" : "choice");
  button.type = "button";
  button.value = text;
  button.addEventListener("click", (event) => event.detail > 1 || confirm(text));
  const row = document.createElement("li");
  row.append(button);
  return row;
}

function choose(text) {
  chosen = text !== null;
  input.value = text ?? "";
  input.focus({ preventScroll: true });
  input.select();
  showChoice();
}

function showChoice() {
  input.placeholder = chosen ? "Empty" : "";
  for (const button of byId("readings").querySelectorAll("button")) {
    button.ariaPressed = String(chosen && button.value === input.value.trim());
  }
}

function confirm(text) {
  const box = boxes[at];
  if (drawn !== box) return; // nobody can confirm what they have not seen
  history.push([box, box.said]);
  Object.assign(box, { said: text, fault: undefined, tried: undefined });
  save(box.id, text);
  const open = [...boxes.keys()].filter((index) => !isDone(boxes[index]));
  const faulty = open.find((index) => boxes[index].fault);
  show(faulty ?? open.find((index) => index > at) ?? open[0] ?? boxes.length);
}

/** The box comes back next. The one on show stays, since the reviewer may be typing in it. */
function refused(id, why, text) {
  const box = boxes.find((each) => each.id === id);
  if (box.said !== text) return;
  Object.assign(box, { said: undefined, tried: text, fault: why });
  if (at === boxes.length || box === boxes[at]) show(boxes.indexOf(box));
  else showCount();
}

function undo() {
  if (!history.length) return;
  const [box, said] = history.pop();
  Object.assign(box, { said, fault: undefined, tried: undefined });
  save(box.id, said ?? null);
  tell("");
  show(boxes.indexOf(box));
}

function move(by) {
  if (boxes[at + by]) show(at + by);
  else if (by > 0 && boxes.every(isDone)) show(boxes.length);
}

function otherReading(by) {
  const { readings } = boxes[at];
  const now = chosen ? readings.indexOf(input.value.trim()) : -1;
  choose(readings.at(now < 0 ? Math.min(by, 0) : (now + by) % readings.length));
}

function showWhole() {
  if (!drawn || drawn !== boxes[at]) return;
  const canvas = Object.assign(document.createElement("canvas"), { role: "img" });
  canvas.ariaLabel = "The page";
  draw(canvas, picture(drawn.page), drawn, [0, 0, ...drawn.size]);
  whole.querySelector("div").replaceChildren(canvas);
  whole.showModal();
}

byId("confirm").addEventListener("submit", (event) => {
  event.preventDefault();
  if (chosen) confirm(input.value.trim());
  else byId("fault").textContent = "Type the answer, or choose a reading.";
});
input.addEventListener("input", () => {
  chosen = true;
  showChoice();
});
byId("confirm")
  .querySelector("button")
  .addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
// A click on a button leaves the keyboard where it is.
document.addEventListener("mousedown", (event) => {
  if (event.target.closest(":is(.verdict, .moves) button")) event.preventDefault();
});
byId("undo").addEventListener("click", undo);
byId("previous").addEventListener("click", () => move(-1));
byId("next").addEventListener("click", () => move(1));
for (const id of ["show-whole", "pictures"]) byId(id).addEventListener("click", showWhole);
whole.addEventListener("click", (event) => event.detail > 1 || whole.close());
whole.addEventListener("close", () => input.focus({ preventScroll: true }));

document.addEventListener("keydown", (event) => {
  if (whole.open || event.target.id === "marker") return;
  const inBox = event.target === input;
  const untouched = input.selectionEnd - input.selectionStart === input.value.length;
  const action = {
    z: (event.ctrlKey || event.metaKey) && (untouched || !inBox) && undo,
    PageUp: () => move(-1),
    PageDown: () => move(1),
    ArrowUp: inBox && (() => otherReading(-1)),
    ArrowDown: inBox && (() => otherReading(1)),
    Backspace: inBox && !input.value && (() => choose("")),
    Delete: inBox && !input.value && (() => choose("")),
    " ": inBox && untouched && showWhole,
    Enter: event.repeat && (() => {}), // a key that is held down confirms one box
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});

show(0);
byId("top").scrollIntoView();
