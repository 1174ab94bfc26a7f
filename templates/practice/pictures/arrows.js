// Two words as arrows, and their dot product.

import { range, slider } from "./controls.js";
import { dot, rotate } from "./maths.js";
import { CAT, X } from "./sentence.js";
import {
  arrow,
  BOLD,
  circle,
  factor,
  format,
  pair,
  squaredPaper,
  text,
  tinted,
  word,
} from "./shapes.js";

const UNIT = 42;
const [LEFT, TOP] = [170, 122]; // of the origin
const START = 37; // degrees from cat to paw
const ANGLES = range(0, 355, 5).map((angle) => (angle === 35 ? START : angle));

const place = ([x, y]) => [LEFT + UNIT * x, TOP - UNIT * y];

export const arrows = {
  height: 306,
  start: { angle: START },
  controls: [slider("angle", "Angle between the arrows", ANGLES, "°")],
  further: "Keep turning. Where is the dot product largest, and where is it lowest?",
  experiment: { say: "Drag the tip of the arrow, or the slider, to 90°.", state: { angle: 90 } },

  compute({ angle }) {
    const tip = rotate(X[CAT], (angle * Math.PI) / 180);
    const paw = tip.map((x) => Number(x.toFixed(1))); // so that the sum shown comes out right
    return { cat: X[CAT], tip, paw, product: dot(X[CAT], paw) };
  },

  describe: ({ cat, paw, product }) =>
    `Arrows for cat, ${pair(cat)}, and paw, ${pair(paw)}. Their dot product is ${format(product)}.`,

  drag(x, y) {
    const turn = Math.atan2(TOP - y, x - LEFT) - Math.atan2(X[CAT][1], X[CAT][0]);
    const degrees = ((turn * 180) / Math.PI + 720) % 360;
    return { angle: ANGLES[Math.round(degrees / 5) % ANGLES.length] };
  },

  draw({ cat, tip, paw, product }) {
    const [x, y] = place(tip.map((entry) => entry * 1.22));
    const term = (at) => [tinted("accent", factor(cat[at])), "·", tinted("warm", factor(paw[at]))];
    return [
      squaredPaper(place, range(-3, 3), range(-2, 2), 0.75),
      circle(LEFT, TOP, UNIT * Math.hypot(...cat), "none", {
        stroke: "edge",
        "stroke-dasharray": "2 5",
      }),
      arrow(LEFT, TOP, ...place(cat), "accent", 3),
      word(...place([2.1, 0.35]), "cat", { fill: "accent", "font-size": 18 }),
      circle(...place(tip), 15, "warm", { opacity: 0.2, class: "halo" }),
      arrow(LEFT, TOP, ...place(tip), "warm", 3),
      word(x + 5 * tip[0], y + 4, "paw", { fill: "warm", "font-size": 18 }),
      circle(...place(tip), 30, "none", { class: "handle" }),
      text(170, 268, [tinted("accent", pair(cat)), "·", tinted("warm", pair(paw))], {
        "font-size": 18,
      }),
      text(170, 295, ["= ", term(0), " + ", term(1), " = ", tinted("ink", format(product), BOLD)], {
        "font-size": 18,
      }),
    ];
  },
};
