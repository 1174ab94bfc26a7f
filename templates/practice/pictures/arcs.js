// One word's query against every key, as arcs over the sentence.

import { range, slider } from "./controls.js";
import { attention, largestAt } from "./maths.js";
import { ITS, K, V, WORDS } from "./sentence.js";
import {
  arcs,
  BOLD,
  box,
  caption,
  format,
  LEFT,
  line,
  pair,
  text,
  tinted,
  word,
} from "./shapes.js";

const XS = WORDS.map((_, at) => 76 + 58 * at);

export const queryArcs = {
  height: 244,
  start: { thing: 1, action: 0 },
  controls: [
    slider("thing", "Query, first entry: a living thing", range(-2, 2, 0.5)),
    slider("action", "Query, second entry: an action", range(-2, 2, 0.5)),
  ],
  further: "Can you find a query that gives all five words the same weight?",
  experiment: {
    say: "Slide the first entry to 0, and the second to 2.",
    state: { thing: 0, action: 2 },
  },

  compute({ thing, action }) {
    const query = [thing, action];
    const { scores, weights, output } = attention([query], K, V, { scale: 1 });
    return { query, K, V, scores: scores[0], weights: weights[0], output: output[0] };
  },

  describe: ({ query, weights, output }) =>
    `With the query ${pair(query)}, its gives these weights. ` +
    `${WORDS.map((each, at) => `${each}: ${format(weights[at], 2)}`).join(", ")}. ` +
    `The output is ${pair(output, 2)}.`,

  draw({ query, scores, weights, output }) {
    const best = largestAt(weights);
    const isClear = weights.filter((weight) => weight === weights[best]).length === 1;
    const column = (x, at) => [
      word(x, 98, WORDS[at], { "font-size": 19, ...(at === ITS ? { fill: "warm", ...BOLD } : {}) }),
      text(x, 124, pair(K[at]), { "font-size": 14 }),
      text(x, 148, format(scores[at])),
      text(x, 172, format(weights[at], 2), { fill: "accent", ...BOLD }),
      text(x, 196, pair(V[at]), { "font-size": 14 }),
    ];
    return [
      box(XS[best] - 28, 107, 56, 98, "accent", { opacity: isClear ? 0.12 : 0, rx: 6 }),
      arcs(XS, 76, ITS, weights),
      ["key", "score", "weight", "value"].map((name, at) => caption(2, 124 + 24 * at, name, LEFT)),
      XS.map(column),
      line(2, 212, 338, 212),
      text(2, 235, ["query ", tinted("warm", pair(query), BOLD)], LEFT),
      text(338, 235, `output ${pair(output, 2)}`, { "text-anchor": "end" }),
    ];
  },
};
