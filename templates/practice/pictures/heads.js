// Two heads side by side, and how their outputs are joined and mixed.

import { onOff, wordButtons } from "./controls.js";
import { attention, multiply, rotate } from "./maths.js";
import { ITS, K, matrix, Q, V, WORDS } from "./sentence.js";
import {
  arrow,
  BOLD,
  caption,
  cells,
  format,
  LEFT,
  outline,
  RIGHT,
  shape,
  text,
  tinted,
  word,
} from "./shapes.js";

// In the second head, each word's query points at the key of the word before it.
const spoke = (at) => rotate([2.4, 0], (2 * Math.PI * at) / WORDS.length);
const HEADS = [
  { Q: Q.map((query) => query.map((x) => 2 * x)), K, V },
  {
    Q: WORDS.map((_, at) => spoke(at - 1)),
    K: WORDS.map((_, at) => spoke(at)),
    V: matrix("0 1; 2 0; 1 5; 2 2; 0 3"),
  },
];
const W_O = matrix("1 0 0.5 0; 0 0.5 0 -0.5; 0.5 0 0 1; 0 0.5 -1 0.5");
const [TOP, CELL] = [62, 28];
const LEFTS = [46, 198];

export const heads = {
  height: 312,
  start: { first: true, second: true, row: ITS },
  controls: [
    onOff("first", "Head 1"),
    onOff("second", "Head 2"),
    wordButtons("row", "Word", WORDS),
  ],
  further: "Switch head 1 off instead. Which entries change before the mixing, and which after?",
  experiment: { say: "Switch head 2 off.", state: { first: true, second: false } },

  compute({ first, second, row }) {
    const each = HEADS.map((head) => attention(head.Q, head.K, head.V, { causal: true }));
    const joined = [first, second].flatMap((isOn, at) => each[at].output[row].map((x) => x * isOn));
    const [result] = multiply([joined], W_O);
    return { heads: HEADS, W_O, maps: each.map(({ weights }) => weights), joined, result };
  },

  describe: ({ joined, result }, { row }) =>
    `Two attention maps. For ${WORDS[row]}, the outputs side by side are ` +
    `${joined.map((x) => format(x, 1)).join(", ")}. Mixed, they are ${result.map((x) => format(x, 1)).join(", ")}.`,

  draw({ maps, joined, result }, { first, second, row }) {
    const look = (weight, r, c) => ({
      label: "",
      shade: weight,
      fill: c > r ? "none" : "wash",
      sets: { row: r },
    });
    const map = (left, at) => {
      const isOn = [first, second][at];
      const slanted = (each, c) => {
        const transform = `translate(${left + CELL * c + 14} ${TOP - 5}) rotate(-52)`;
        return word(0, 0, each, { ...LEFT, "font-size": 14, transform });
      };
      return shape(
        "g",
        { opacity: isOn ? 1 : 0.25 },
        text(left + 70, 14, `head ${at + 1}${isOn ? "" : ": off"}`, BOLD),
        WORDS.map(slanted),
        cells(left, TOP, [CELL, CELL], maps[at], look),
        outline(left, TOP + CELL * row, 5 * CELL, CELL, "warm"),
        arrow(left + 70, 207, 150 + 84 * at, 226, "edge", 1.3),
      );
    };
    const number = (x) => ({ label: format(x, 1) });
    return [
      WORDS.map((each, at) => word(41, TOP + CELL * at + 19, each, { ...RIGHT, "font-size": 15 })),
      LEFTS.map(map),
      caption(100, 249, "concatenated", RIGHT),
      cells(108, 230, [42, 28], [joined], number),
      arrow(192, 261, 192, 279, "edge", 1.3),
      caption(
        100,
        300,
        [
          "times ",
          tinted("quiet", "W", { "font-style": "italic" }),
          tinted("quiet", "O", { "font-size": 9, dy: 3 }),
        ],
        RIGHT,
      ),
      cells(108, 281, [42, 28], [result], (x) => ({ ...number(x), fill: "warm-wash" })),
    ];
  },
};
