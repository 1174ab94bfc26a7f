// The causal triangle, and which outputs change with a later word.

import { buttons, onOff } from "./controls.js";
import { attention, isSame } from "./maths.js";
import { ITS, K, matrix, Q, V, WORDS } from "./sentence.js";
import {
  BOLD,
  box,
  caption,
  cells,
  format,
  pair,
  RIGHT,
  text,
  weightLook,
  word,
} from "./shapes.js";

// The query, key and value of each word that may stand fourth.
const FOURTH = {
  its: [Q[ITS], K[ITS], V[ITS]],
  my: matrix("-1 1; -1 1; 6 5"),
  a: matrix("0 -1; 0 1; 1 0"),
};
const [LEFT, TOP, COLUMN, ROW] = [46, 44, 39, 32];

function head(fourth, causal) {
  const [q, k, v] = [Q, K, V].map((rows, at) => rows.with(ITS, FOURTH[fourth][at]));
  return { Q: q, K: k, V: v, ...attention(q, k, v, { causal }) };
}

export const mask = {
  height: 230,
  start: { fourth: "its", causal: true, shown: "weights" },
  controls: [
    buttons("fourth", "Fourth word", Object.keys(FOURTH)),
    onOff("causal", "Causal mask"),
    buttons("shown", "Show", ["scores", "weights"], ["Scores", "Weights"]),
  ],
  further: "Choose “Scores” to see the −∞. Then switch the mask off. Whose outputs change now?",
  experiment: { say: "Choose “my”, and watch the outputs.", state: { fourth: "my", causal: true } },

  compute({ fourth, causal }) {
    const [now, before] = [head(fourth, causal), head("its", causal)];
    const changed = now.output.map((row, at) => !isSame(row, before.output[at]));
    return { ...now, changed, words: WORDS.with(ITS, fourth) };
  },

  describe: ({ words, changed }, { causal }) =>
    `The weights of “${words.join(" ")}”, ${causal ? "with 0 above the diagonal" : "with no mask"}. ` +
    `Outputs that changed: ${words.filter((_, at) => changed[at]).join(", ") || "none"}.`,

  draw({ words, scores, weights, output, changed }, { fourth, shown }) {
    const look = (score, row, column) => {
      const isBlocked = score === -Infinity;
      if (shown === "weights") return weightLook(weights[row][column], isBlocked);
      return { label: format(score, 1), ...(isBlocked && { fill: "none", colour: "quiet" }) };
    };
    const type = (at) => ({ "font-size": 15, ...(at === ITS && { fill: "warm", ...BOLD }) });
    const note = changed.includes(true)
      ? `Marked outputs changed with “${fourth}”.`
      : "Each row looks at the columns.";
    return [
      caption(LEFT + 2.5 * COLUMN, 13, shown),
      caption(293, 36, "output"),
      words.map((each, at) => [
        word(LEFT + COLUMN * (at + 0.5), 36, each, type(at)),
        word(LEFT - 5, TOP + ROW * at + 21, each, { ...RIGHT, ...type(at) }),
        box(248, TOP + ROW * at + 2, 90, ROW - 4, "warm-wash", {
          stroke: "warm",
          opacity: Number(changed[at]),
        }),
        text(293, TOP + ROW * at + 21, pair(output[at], 2), { "font-size": 14 }),
      ]),
      cells(LEFT, TOP, [COLUMN, ROW], scores, look),
      caption(170, 224, note),
    ];
  },
};
