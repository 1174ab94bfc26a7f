// SVG as plain data: a shape is { tag, attributes, children }. Colours are names from page.css.

export const WIDTH = 340;

export function shape(tag, attributes, ...children) {
  return { tag, attributes, children: children.flat(Infinity) };
}

/** A number with a true minus sign, and with `places` decimals or else as few as it needs. */
export function format(x, places) {
  if (x === -Infinity) return "−∞";
  const digits = places === undefined ? String(Number(x.toFixed(2))) : x.toFixed(places);
  return digits.replace(/^-(?=[0.]*$)/, "").replace("-", "−");
}

/** As a factor of a product, where a negative number needs brackets. */
export function factor(x, places) {
  return x < 0 ? `(${format(x, places)})` : format(x, places);
}

export function pair(xs, places) {
  return `(${xs.map((x) => format(x, places)).join(", ")})`;
}

export function text(x, y, content, attributes = {}) {
  const standard = { "text-anchor": "middle", "font-size": 15, fill: "ink" };
  return shape("text", { x, y, ...standard, ...attributes }, content);
}

export const LEFT = { "text-anchor": "start" };
export const RIGHT = { "text-anchor": "end" };
export const BOLD = { "font-weight": "bold" };

export function word(x, y, content, attributes = {}) {
  return text(x, y, content, { "font-style": "italic", "font-size": 16, ...attributes });
}

export function caption(x, y, content, attributes = {}) {
  return text(x, y, content, { "font-size": 13, fill: "quiet", ...attributes });
}

export function tinted(fill, content, attributes = {}) {
  return shape("tspan", { fill, ...attributes }, content);
}

export function line(x1, y1, x2, y2, stroke = "rule", attributes = {}) {
  return shape("line", { x1, y1, x2, y2, stroke, "stroke-linecap": "round", ...attributes });
}

export function box(x, y, width, height, fill, attributes = {}) {
  return shape("rect", { x, y, width, height, rx: 3, fill, ...attributes });
}

export function outline(x, y, width, height, stroke = "ink", attributes = {}) {
  return box(x, y, width, height, "none", { stroke, "stroke-width": 2, ...attributes });
}

export function circle(cx, cy, r, fill, attributes = {}) {
  return shape("circle", { cx, cy, r, fill, ...attributes });
}

/** A level bar from `x`, centred on `y`. A negative length goes to the left. */
export function bar(x, y, length, fill, attributes = {}) {
  const width = Math.max(Math.abs(length), 0.8);
  return box(Math.min(x, x + length), y - 8, width, 16, fill, { rx: 2, ...attributes });
}

export function arrow(x1, y1, x2, y2, colour, width = 2.5) {
  const angle = Math.atan2(y2 - y1, x2 - x1);
  const size = Math.min(4 + 2.6 * width, Math.hypot(x2 - x1, y2 - y1));
  const back = (turn, by) => [x2 - by * Math.cos(angle + turn), y2 - by * Math.sin(angle + turn)];
  const points = [[x2, y2], back(0.42, size), back(-0.42, size)].join(" ");
  return [
    line(x1, y1, ...back(0, 0.7 * size), colour, { "stroke-width": width }),
    shape("polygon", { points, fill: colour }),
  ];
}

/** Squared paper, with darker axes. `place` turns a point into its place in the picture. */
export function squaredPaper(place, xs, ys, margin) {
  const [left, right] = [xs[0] - margin, xs.at(-1) + margin];
  const [bottom, top] = [ys[0] - margin, ys.at(-1) + margin];
  const rule = (from, to, isAxis) =>
    line(...place(from), ...place(to), isAxis ? "edge" : "rule", { "stroke-width": 0.7 });
  return [
    xs.map((x) => rule([x, bottom], [x, top], x === 0)),
    ys.map((y) => rule([left, y], [right, y], y === 0)),
  ];
}

/** An arc from the word at `from` to each word, as thick as its weight. `xs` are their middles. */
export function arcs(xs, y, from, weights) {
  return weights.map((weight, to) => {
    const [a, b] = [xs[from], xs[to]];
    const [rise, splay] = to === from ? [36, 20] : [22 + 0.27 * Math.abs(a - b), 0];
    const d = `M${a} ${y}C${a - splay} ${y - rise} ${b + splay} ${y - rise} ${b} ${y}`;
    const ink = { "stroke-width": 0.7 + 10 * weight, opacity: weight ? 0.4 + 0.5 * weight : 0 };
    return shape("path", { d, fill: "none", stroke: "accent", "stroke-linecap": "round", ...ink });
  });
}

/**
 * A matrix as cells of `size`, from the corner (x, y). `look(value, row, column)` gives a cell's
 * `label`, and may give its `shade` from 0 to 1, a plain `fill`, and the state that a tap `sets`.
 */
export function cells(x, y, [width, height], rows, look, fontSize = 14) {
  const cell = (value, row, column) => {
    const { label, shade = 0, fill = "wash", colour = "ink", sets } = look(value, row, column);
    const place = [x + column * width + 1, y + row * height + 1, width - 2, height - 2];
    // No cell is half dark, where neither ink nor paper could be read on it.
    const opacity = shade > 0.55 ? 0.55 + 0.45 * shade : 0.8 * shade;
    const type = { "font-size": fontSize, fill: shade > 0.55 ? "paper" : colour };
    return shape(
      "g",
      sets ? { "data-sets": JSON.stringify(sets) } : {},
      box(...place, fill),
      box(...place, "accent", { opacity }),
      text(x + (column + 0.5) * width, y + (row + 0.5) * height + 0.34 * fontSize, label, type),
    );
  };
  return rows.map((values, row) => values.map((value, column) => cell(value, row, column)));
}

/** How a weight looks in a map. One that the mask blocks is a bare 0. */
export function weightLook(weight, isBlocked) {
  if (isBlocked) return { label: "0", fill: "none", colour: "quiet" };
  return { label: format(weight, 2), shade: weight };
}
