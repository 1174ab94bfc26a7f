// Scores, their exponentials and their weights, side by side.

import { range, slider } from "./controls.js";
import { dot, softmax, sum } from "./maths.js";
import { CAT, ITS, K, Q, WORDS } from "./sentence.js";
import { BOLD, bar, caption, format, LEFT, line, RIGHT, text, word } from "./shapes.js";

export const softmaxBars = {
  height: 212,
  start: { cat: 2, shift: 0 },
  controls: [
    slider("shift", "Add to every score", range(-3, 3, 0.5)),
    slider("cat", "Score of “cat”, before adding", range(-2, 4, 0.5)),
  ],
  further: "Now change only the score of “cat”. What happens to the other weights?",
  experiment: {
    say: "Slide “Add to every score” to 2, and watch the weights.",
    state: { shift: 2 },
  },

  compute({ cat, shift }) {
    const scores = K.map((key, at) => (at === CAT ? cat : dot(Q[ITS], key)) + shift);
    return { scores, exps: scores.map(Math.exp), weights: softmax(scores) };
  },

  describe: ({ scores, weights }) =>
    WORDS.map(
      (each, at) => `${each}: score ${format(scores[at])}, weight ${format(weights[at], 2)}.`,
    ).join(" "),

  draw({ scores, exps, weights }) {
    const row = (each, at) => {
      const y = 42 + 29 * at;
      return [
        word(2, y + 5, each, LEFT),
        text(80, y + 5, format(scores[at]), RIGHT),
        bar(112, y, 5.5 * scores[at], "warm"),
        text(214, y + 5, format(exps[at], 2), RIGHT),
        text(262, y + 5, format(weights[at], 2), { ...RIGHT, fill: "accent", ...BOLD }),
        bar(270, y, 68, "wash"),
        bar(270, y, 68 * weights[at], "accent"),
      ];
    };
    return [
      caption(94, 16, "score"),
      caption(214, 16, "exponential", RIGHT),
      caption(284, 16, "weight"),
      line(112, 28, 112, 172, "edge"),
      WORDS.map(row),
      line(2, 180, 338, 180, "edge"),
      caption(2, 201, "sum", LEFT),
      text(214, 201, format(sum(exps), 2), RIGHT),
      text(262, 201, format(sum(weights), 2), { ...RIGHT, fill: "accent", ...BOLD }),
    ];
  },
};
