// Attention maps that were measured in GPT-2.

import { buttons, wordButtons } from "./controls.js";
import { largestAt } from "./maths.js";
import { MEASURED } from "./measured.js";
import { arcs, BOLD, caption, cells, format, outline, RIGHT, weightLook, word } from "./shapes.js";

const { tokens, maps } = MEASURED;
const [LEFT, TOP, COLUMN, ROW] = [50, 98, 48, 28];
const XS = tokens.map((_, at) => LEFT + COLUMN * (at + 0.5));
const ITS = tokens.indexOf("its");

export const gpt2 = {
  height: 292,
  start: { head: 0, row: ITS },
  controls: [
    buttons("head", "Head", [0, 1, 2], ["A", "B", "Average of all"]),
    wordButtons("row", "Token", tokens),
  ],
  further: "Now look at head B, and tap other rows.",
  experiment: { say: "Choose “Average of all”.", state: { head: 2, row: ITS } },

  compute: ({ head }) => ({ tokens, ...maps[head] }),

  describe({ name, weights }, { row }) {
    const best = largestAt(weights[row]);
    return `${name}. The token ${tokens[row]} looks most at ${tokens[best]}, with the weight ${format(weights[row][best], 2)}.`;
  },

  draw({ name, weights }, { row }) {
    const type = (at) => (at === row ? { fill: "warm", ...BOLD } : {});
    return [
      arcs(
        XS,
        72,
        row,
        weights[row].map((weight) => (weight < 0.005 ? 0 : weight)),
      ),
      tokens.map((token, at) => [
        word(XS[at], 91, token, type(at)),
        word(LEFT - 6, TOP + ROW * at + 19, token, { ...RIGHT, ...type(at) }),
      ]),
      cells(LEFT, TOP, [COLUMN, ROW], weights, (x, r, c) => ({
        ...weightLook(x, c > r),
        sets: { row: r },
      })),
      outline(LEFT, TOP + ROW * row, COLUMN * tokens.length, ROW, "warm"),
      caption(LEFT + 3 * COLUMN, 286, name),
    ];
  },
};
