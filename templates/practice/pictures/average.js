// The output as a point among the values.

import { range, slider, wordButtons } from "./controls.js";
import { dot, multiply, softmax } from "./maths.js";
import { ITS, K, PAW, Q, V, WORDS } from "./sentence.js";
import { BOLD, circle, format, line, pair, shape, squaredPaper, text, tinted } from "./shapes.js";

const WEIGHTS = softmax(K.map((key) => dot(Q[ITS], key)));
const ROUNDED = WEIGHTS.map((x) => Number(x.toFixed(2))); // where the slider starts
const AROUND = [0, 3, 4, 1, 2]; // the values in their order round the shape
const LABELS = [
  [-14, 24],
  [0, -15],
  [16, -24],
  [0, 24],
  [-6, 28],
]; // from each value's point

const place = ([x, y]) => [32 + 46 * x, 220 - 46 * y];

export const average = {
  height: 284,
  start: { word: PAW, weight: ROUNDED[PAW] },
  controls: [
    wordButtons("word", "Word", WORDS),
    slider("weight", "Weight of that word", range(0, 1, 0.01)),
  ],
  further: "Try the other words. Can you get the output out of the shaded shape?",
  experiment: {
    say: "Slide the weight of “paw” all the way to 1. The other words share what is left.",
    state: { word: PAW, weight: 1 },
  },
  follow: ({ word }) => (word === undefined ? {} : { weight: ROUNDED[word] }),

  compute({ word, weight }) {
    const own = weight === ROUNDED[word] ? WEIGHTS[word] : weight;
    const rest = (1 - own) / (1 - WEIGHTS[word]);
    const weights = WEIGHTS.map((each, at) => (at === word ? own : each * rest));
    return { values: V, weights, output: multiply([weights], V)[0] };
  },

  describe: ({ weights, output }) =>
    `Five values as points, with the weights ${weights.map((x) => format(x, 2)).join(", ")}. ` +
    `The output is ${pair(output, 2)}.`,

  draw({ weights, output }, { word }) {
    const pull = (value, at) =>
      line(...place(value), ...place(output), "accent", {
        "stroke-width": 0.6 + 10 * weights[at],
        opacity: weights[at] ? 0.55 : 0,
      });
    const point = (value, at) => {
      const [x, y] = place(value);
      const name = tinted("ink", WORDS[at], { "font-style": "italic" });
      const label = [name, " ", tinted("accent", format(weights[at], 2))];
      return shape(
        "g",
        { "data-sets": JSON.stringify({ word: at }) },
        circle(x, y, 24, "none"),
        circle(x, y, 5, "accent"),
        text(x + LABELS[at][0], y + LABELS[at][1], label, at === word ? BOLD : {}),
      );
    };
    const points = AROUND.map((at) => place(V[at])).join(" ");
    return [
      squaredPaper(place, range(0, 6), range(0, 4), 0.6),
      shape("polygon", { points, fill: "accent", opacity: 0.1 }),
      V.map(pull),
      V.map(point),
      circle(...place(output), 9, "warm", { stroke: "paper", "stroke-width": 2.5 }),
      circle(84, 269, 7, "warm"),
      text(98, 275, `output ≈ ${pair(output, 2)}`, { "text-anchor": "start", "font-size": 17 }),
    ];
  },
};
