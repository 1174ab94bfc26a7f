// Filling the templates of views.html, and keeping the page still under a finger.

const DOUBLE_TAP = 600; // milliseconds
const FINGER = 90; // pixels within which the second tap of a double tap lands

/** The elements inside `root` that have a data-slot, by that name. */
export function slotsOf(root) {
  const slots = [...root.querySelectorAll("[data-slot]")];
  return Object.fromEntries(slots.map((slot) => [slot.dataset.slot, slot]));
}

/** A copy of a template, as `root`, and its slots. `texts` go in as plain text. */
export function copy(name, texts = {}) {
  const root = document.importNode(document.getElementById(name).content, true);
  const slots = slotsOf(root);
  for (const [slot, text] of Object.entries(texts)) slots[slot].textContent = text;
  return { root, ...slots };
}

/** Only for markup that Python wrote and escaped: never for anything typed or stored. */
export function setMarkup(element, markup) {
  element.innerHTML = markup;
}

/** The address of a screen, such as "#/notes/softmax". */
export function address(...words) {
  return `#/${words.map(encodeURIComponent).join("/")}`;
}

export function go(...words) {
  const target = address(...words);
  if (location.hash === target) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = target;
}

/** To the screen before this one, or to the first screen if the student came from elsewhere. */
export function goBack() {
  if (history.state?.depth) history.back();
  else go();
}

let lastClick = null;
addEventListener("click", (event) => (lastClick = event.detail ? event : null), true);

/** After a tap that changes the screen, keep a second tap from landing on what is there now. */
export function absorbDoubleTap() {
  if (!lastClick || performance.now() - lastClick.timeStamp > DOUBLE_TAP) return;
  const shield = Object.assign(document.createElement("div"), { className: "shield" });
  const [left, top] = [lastClick.clientX, lastClick.clientY].map((at) => `${at - FINGER / 2}px`);
  Object.assign(shield.style, { left, top, width: `${FINGER}px`, height: `${FINGER}px` });
  shield.addEventListener("mousedown", (event) => event.preventDefault());
  document.body.append(shield);
  setTimeout(() => shield.remove(), DOUBLE_TAP);
}

/** A click, of which a double tap gives only one: its second half would answer a new question. */
export function onPress(button, act) {
  button.addEventListener("click", (event) => {
    if (button.hasAttribute("aria-disabled")) {
      event.preventDefault();
      return;
    }
    if (event.detail) {
      button.setAttribute("aria-disabled", true); // a press of a key has no detail
      setTimeout(() => button.removeAttribute("aria-disabled"), DOUBLE_TAP);
    }
    act();
  });
}

let pressed = false;
addEventListener("mousedown", () => (pressed = true), true);
addEventListener("mouseup", () => (pressed = false), true);

/** Wait for a tap or click that is under way, which would miss if the page moved under it. */
export function afterPress(act) {
  if (pressed) addEventListener("mouseup", () => setTimeout(act), { once: true });
  else act();
}

/** Take a notice away, but not its room, so that nothing below it moves. */
export function vanish(element) {
  if (element.firstChild) element.style.minHeight = `${element.offsetHeight}px`;
  element.replaceChildren();
}

/** Point a link at a topic's notes, or take it away if there are none. */
export function linkToNotes(link, topic) {
  if (topic?.notes) link.href = address("notes", topic.id);
  else link.remove();
}

export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A small square for each state: "mastered", "right", "missed" or none. */
export function pips(states) {
  return states.map((state) => {
    const { pip } = copy("pip");
    if (state) pip.dataset.state = state;
    return pip;
  });
}

export function message(title, text) {
  return copy("message", { title, text }).root;
}
