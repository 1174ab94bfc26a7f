// A moving picture on the screen: its SVG, its controls, and the fingers that move it.

import { copy } from "./dom.js";
import { format, WIDTH } from "./pictures/shapes.js";
import { drawing } from "./pictures/table.js";

const SVG = "http://www.w3.org/2000/svg";
const NUMBER = /-?\d+\.?\d*(?:e-?\d+)?/g;
const GLIDE = 350; // milliseconds
const GLIDES = /^(c?[xy]\d?|r|width|height|d|points|opacity|stroke-width)$/;

/**
 * Draw `picture` in `frame`, and put its controls in `panel`. It stays still while the panel is
 * hidden. `onChange` is told each new state. Returns a function that changes the state.
 */
export function showPicture(picture, frame, panel, onChange) {
  const state = { ...picture.start };
  const svg = document.createElementNS(SVG, "svg");
  const controls = picture.controls.map((control) => controlFor(control, change));
  const told = Object.assign(document.createElement("p"), { className: "unseen", role: "status" });
  let animation = 0;

  function redraw(glide) {
    const moves = [];
    cancelAnimationFrame(animation);
    patch(svg, drawing(picture, state), moves);
    for (const control of controls) control.show(state);
    const duration = glide && !matchMedia("(prefers-reduced-motion)").matches ? GLIDE : 0;
    const began = performance.now();
    (function step() {
      const share = duration ? Math.min((performance.now() - began) / duration, 1) : 1;
      for (const move of moves) move(1 - (1 - share) ** 3);
      if (share < 1) animation = requestAnimationFrame(step);
    })();
  }

  function change(changes, glide = true) {
    if (panel.hidden) return;
    Object.assign(state, picture.follow?.(changes), changes);
    redraw(glide);
    told.textContent = svg.getAttribute("aria-label");
    onChange(state);
  }

  svg.addEventListener("click", ({ target }) => {
    const sets = target.closest("[data-sets]")?.dataset.sets;
    if (sets) change(JSON.parse(sets));
  });
  if (picture.drag) listenToDrags(svg, panel, (x, y) => change(picture.drag(x, y), false));
  frame.append(svg);
  panel.append(...controls.map(({ element }) => element), told);
  redraw(false);
  return change;
}

function listenToDrags(svg, panel, onDrag) {
  const isOnHandle = ({ target }) => !panel.hidden && target.matches(".handle");
  // Elsewhere in the picture, a finger scrolls the page as usual.
  svg.addEventListener("touchstart", (event) => isOnHandle(event) && event.preventDefault());
  svg.addEventListener("pointerdown", (event) => {
    if (isOnHandle(event)) svg.setPointerCapture(event.pointerId);
  });
  svg.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!svg.hasPointerCapture(pointerId)) return;
    const { left, top, width } = svg.getBoundingClientRect();
    onDrag(((clientX - left) * WIDTH) / width, ((clientY - top) * WIDTH) / width);
  });
}

/** Make `element` match `shape`. What can glide there is added to `moves` instead. */
function patch(element, { attributes, children }, moves) {
  for (const name of element.getAttributeNames()) {
    if (!(name in attributes)) element.removeAttribute(name);
  }
  element.removeAttribute("style");
  for (const [name, value] of Object.entries(attributes)) {
    const move = GLIDES.test(name) && between(element.getAttribute(name), String(value));
    if (move) moves.push((share) => element.setAttribute(name, move(share)));
    else if (name !== "fill" && name !== "stroke") element.setAttribute(name, value);
    else element.style[name] = value === "none" ? value : `var(--${value})`;
  }
  children.forEach((child, at) => {
    const old = element.childNodes[at];
    const isShape = typeof child === "object";
    const isKept = isShape && old?.tagName === child.tag;
    const node = isKept
      ? old
      : isShape
        ? document.createElementNS(SVG, child.tag)
        : new Text(child);
    if (isShape) patch(node, child, moves);
    if (!old) element.append(node);
    else if (!isKept) old.replaceWith(node);
  });
  while (element.childNodes.length > children.length) element.lastChild.remove();
}

/** A function from a share of the way to the text there, if the texts differ only in numbers. */
function between(from, to) {
  if (!from || from === to || from.replace(NUMBER, "") !== to.replace(NUMBER, "")) return null;
  const starts = from.match(NUMBER).map(Number);
  return (share) => {
    const each = starts.values();
    return to.replace(NUMBER, (end) => end * share + each.next().value * (1 - share));
  };
}

let groups = 0;

/** A control's `element`, and a function that makes it `show` a state. */
function controlFor({ kind, name, label, values, texts, unit, isShown }, change) {
  const view = copy(kind, { label });
  if (kind === "slider") {
    const { input, value, element } = view;
    input.max = values.length - 1;
    input.addEventListener("input", () =>
      change({ [name]: values[input.value] }, values.length < 30),
    );
    const show = (state) => {
      input.value = values.indexOf(state[name]);
      value.textContent = format(state[name]) + unit;
      input.setAttribute("aria-valuetext", value.textContent);
    };
    return { element, show };
  }
  groups += 1;
  view.element.setAttribute("aria-label", label);
  const inputs = values.map((value, at) => {
    const { root, input } = copy("segment", { text: texts[at] });
    input.name = `control-${groups}`;
    input.addEventListener("change", () => change({ [name]: value }));
    view.segments.append(root);
    return input;
  });
  const show = (state) => {
    inputs[values.indexOf(state[name])].checked = true;
    view.element.hidden = isShown?.(state) === false;
  };
  return { element: view.element, show };
}
