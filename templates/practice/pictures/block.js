// One word's vector on its way through a block.

import { onOff, wordButtons } from "./controls.js";
import { add, attention, layerNorm, multiply } from "./maths.js";
import { ITS, matrix, WORDS } from "./sentence.js";
import {
  arrow,
  BOLD,
  box,
  caption,
  cells,
  circle,
  format,
  LEFT,
  line,
  shape,
  text,
} from "./shapes.js";

const X = matrix("0 -1 1 0; 2 1 0 -1; -2 1 0 2; 1 -1 2 0; 1 2 -1 0");
const LEARNED = {
  W_q: matrix("1 0; 0 1; 1 0; 0 -1"),
  W_k: matrix("1 0; 1 -1; 0 1; -1 0"),
  W_v: matrix("1 0; 0 1; 0 -0.5; -0.5 0"),
  W_o: matrix("0.5 0 0.5 -0.5; 0 1 -0.5 0.5"),
  W_1: matrix("1 0 -1 0 1 0; 0 1 0 -1 0 1; 1 -1 0 1 0 0; 0 0 1 1 -1 1"),
  W_2: matrix("0 0.5 0 0; 0.5 0 0 0; 0 0 1 0; 0 0 -0.5 0.5; -0.5 0 0 0.5; 0 -0.5 0.5 0"),
};
const [MAIN, SIDE, STAGE] = [78, 262, 132]; // the middles of the two lines, and a stage's height

function attend(rows) {
  const [Q, K, V] = [LEARNED.W_q, LEARNED.W_k, LEARNED.W_v].map((W) => multiply(rows, W));
  return multiply(attention(Q, K, V, { causal: true }).output, LEARNED.W_o);
}

function feedForward(rows) {
  const kept = multiply(rows, LEARNED.W_1).map((row) => row.map((x) => Math.max(x, 0)));
  return multiply(kept, LEARNED.W_2);
}

export const block = {
  height: 314,
  start: { attends: true, feeds: true, row: ITS },
  controls: [
    onOff("attends", "Attention"),
    onOff("feeds", "Feed-forward"),
    wordButtons("row", "Word", WORDS),
  ],
  further: "Switch attention back on, and check one of the additions yourself.",
  experiment: {
    say: "Switch both off, and compare the top with the bottom.",
    state: { attends: false, feeds: false },
  },

  compute({ attends, feeds, row }) {
    const [stream, updates] = [[X], []];
    for (const [step, isOn] of [
      [attend, attends],
      [feedForward, feeds],
    ]) {
      const update = step(stream.at(-1).map(layerNorm)).map((each) => each.map((x) => x * isOn));
      updates.push(update[row]);
      stream.push(stream.at(-1).map((each, at) => add(each, update[at])));
    }
    return { X, ...LEARNED, updates, stream: stream.map((rows) => rows[row]) };
  },

  describe({ stream }, { row }) {
    const [start, middle, end] = stream.map((xs) => xs.map((x) => format(x, 1)).join(", "));
    return `${WORDS[row]} enters as ${start}. With attention added it is ${middle}. With the feed-forward network added it is ${end}.`;
  },

  draw({ stream, updates }, { attends, feeds, row }) {
    const vector = (middle, y, xs, fill) =>
      cells(middle - 76, y, [38, 28], [xs], (x) => ({ label: format(x, 1), fill }));
    const step = (y, name, colour) => [
      box(SIDE - 62, y, 124, 25, "paper", { stroke: colour, rx: 12, "stroke-width": 1.3 }),
      text(SIDE, y + 17.5, name, { fill: colour }),
    ];
    const stage = ([name, isOn], at) => {
      const y = 48 + STAGE * at;
      return [
        arrow(MAIN, y, MAIN, y + 103, "accent", 3),
        shape(
          "g",
          { opacity: isOn ? 1 : 0.3 },
          arrow(MAIN, y + 14, SIDE - 64, y + 14, "edge", 1.3),
          line(SIDE, y + 14, SIDE, y + 70, "edge", { "stroke-width": 1.3 }),
          step(y + 2, "norm", "quiet"),
          step(y + 33, name, "warm"),
          arrow(SIDE - 77, y + 78, MAIN + 13, y + 78, "warm", 1.6),
        ),
        vector(SIDE, y + 64, updates[at], "warm-wash"),
        circle(MAIN, y + 14, 3.5, "accent"),
        circle(MAIN, y + 78, 11, "paper", { stroke: "accent", "stroke-width": 2 }),
        text(MAIN, y + 82.5, "+", { fill: "accent", "font-size": 17, ...BOLD }),
      ];
    };
    return [
      [
        ["attention", attends],
        ["feed-forward", feeds],
      ].map(stage),
      stream.map((xs, at) => vector(MAIN, 20 + STAGE * at, xs, "accent-wash")),
      caption(MAIN, 13, `“${WORDS[row]}” goes in`),
      caption(162, 303, "and comes out", LEFT),
    ];
  },
};
