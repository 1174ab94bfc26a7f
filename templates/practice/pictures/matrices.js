// The three steps of a head as matrices, with the working of one chosen cell.

import { buttons, wordButtons } from "./controls.js";
import { attention, sum, transpose } from "./maths.js";
import { CAT, ITS, K, Q, V, WORDS } from "./sentence.js";
import {
  BOLD,
  caption,
  cells,
  factor,
  format,
  outline,
  RIGHT,
  text,
  tinted,
  weightLook,
  word,
} from "./shapes.js";

const TOP = 92;
const ROW = 30;
const DASHED = { "stroke-dasharray": "4 3" };
const plain = (x) => ({ label: format(x) });
const title = (x, y, name) => word(x, y, name, { "font-size": 18, ...BOLD });
const rowNames = () => WORDS.map((each, at) => word(43, TOP + 20 + ROW * at, each, RIGHT));

export const matrices = {
  height: 300,
  start: { step: "scores", row: ITS, column: CAT, entry: 0 },
  controls: [
    buttons("step", "Step", ["scores", "weights", "output"], ["Scores", "Weights", "Outputs"]),
    wordButtons("row", "Row", WORDS),
    { ...wordButtons("column", "Column", WORDS), isShown: ({ step }) => step !== "output" },
    { ...buttons("entry", "Column", [0, 1], ["1", "2"]), isShown: ({ step }) => step === "output" },
  ],
  further: "Now choose “Weights” and then “Outputs”, and tap some cells.",
  experiment: {
    say: "Tap the question mark: row “cat”, column “its”.",
    state: { step: "scores", row: CAT, column: ITS },
  },

  compute: () => ({ Q, K, V, ...attention(Q, K, V, { scale: 1 }) }),

  describe({ scores, weights, output }, { step, row, column, entry }) {
    const value = {
      scores: scores[row][column],
      weights: weights[row][column],
      output: output[row][entry],
    };
    const place = step === "output" ? entry + 1 : WORDS[column];
    return `The matrix of ${step}. Row ${WORDS[row]}, column ${place} is ${format(value[step])}.`;
  },

  draw(numbers, state) {
    return { scores: drawScores, weights: drawWeights, output: drawOutput }[state.step](
      numbers,
      state,
    );
  },
};

function drawScores({ scores }, { row, column }) {
  const isGuessed = (r, c) => row === ITS && column === CAT && r === CAT && c === ITS;
  const look = (x, r, c) => ({
    label: isGuessed(r, c) ? "?" : format(x),
    sets: { row: r, column: c },
  });
  const term = (at) => [
    tinted("accent", factor(Q[row][at])),
    "·",
    tinted("warm", factor(K[column][at])),
  ];
  return [
    rowNames(),
    WORDS.map((each, at) => word(143 + 43 * at, 16, each, { "font-size": 15 })),
    title(80, TOP - 7, "Q"),
    title(102, 46, "Kᵀ"),
    cells(48, TOP, [32, ROW], Q, (x) => ({ ...plain(x), fill: "none" })),
    cells(122, 24, [43, ROW], transpose(K), (x) => ({ ...plain(x), fill: "none" })),
    cells(122, TOP, [43, ROW], scores, look),
    outline(49, TOP + ROW * row + 1, 62, ROW - 2, "accent"),
    outline(123 + 43 * column, 25, 41, 2 * ROW - 2, "warm", DASHED),
    outline(123 + 43 * column, TOP + ROW * row + 1, 41, ROW - 2),
    caption(170, 265, `The query of “${WORDS[row]}” with the key of “${WORDS[column]}”`),
    text(
      170,
      290,
      [term(0), " + ", term(1), " = ", tinted("ink", format(scores[row][column]), BOLD)],
      { "font-size": 18 },
    ),
  ];
}

function drawWeights({ scores, weights }, { row, column }) {
  const exps = scores[row].map(Math.exp);
  const look = (x, r, c) => ({ ...weightLook(x), sets: { row: r, column: c } });
  const quotient = `${format(exps[column], 2)} / ${format(sum(exps), 2)} ≈ `;
  return [
    WORDS.map((each, at) => word(92, TOP + 20 + ROW * at, each, RIGHT)),
    WORDS.map((each, at) => word(143 + 43 * at, 16, each, { "font-size": 15 })),
    title(16, TOP + 80, "A"),
    caption(114, 44, `scores of “${WORDS[row]}”`, RIGHT),
    caption(114, 74, "exponentials", RIGHT),
    cells(122, 24, [43, ROW], [scores[row], exps], (x, r) => ({
      label: format(x, r ? 2 : 0),
      fill: "none",
    })),
    cells(122, TOP, [43, ROW], weights, look),
    outline(122, 55, 215, ROW - 2, "accent"),
    outline(123 + 43 * column, TOP + ROW * row + 1, 41, ROW - 2),
    caption(170, 265, "One exponential, divided by the sum of its row"),
    text(170, 290, [quotient, tinted("ink", format(weights[row][column], 2), BOLD)], {
      "font-size": 18,
    }),
  ];
}

function drawOutput({ weights, output }, { row, entry }) {
  const top = TOP - 40;
  const term = (weight, at) => [
    at ? " + " : "",
    tinted("accent", format(weight, 3)),
    "·",
    tinted("warm", format(V[at][entry])),
  ];
  return [
    WORDS.map((each, at) => word(41, top + 20 + ROW * at, each, { ...RIGHT, "font-size": 15 })),
    [title(129, top - 10, "A"), title(239, top - 10, "V"), title(304, top - 10, "O")],
    cells(44, top, [34, ROW], weights, (x, r) => ({ ...weightLook(x), sets: { row: r } }), 13),
    cells(
      219,
      top,
      [21, ROW],
      V,
      (x, _, c) => ({ ...plain(x), fill: "none", sets: { entry: c } }),
      13,
    ),
    cells(
      268,
      top,
      [35, ROW],
      output,
      (x, r, c) => ({ label: format(x, 2), sets: { row: r, entry: c } }),
      13,
    ),
    outline(44, top + ROW * row + 1, 170, ROW - 2, "accent"),
    outline(219 + 21 * entry, top + 1, 21, 5 * ROW - 2, "warm", DASHED),
    outline(269 + 35 * entry, top + ROW * row + 1, 33, ROW - 2),
    caption(170, 236, `The weights of “${WORDS[row]}” with column ${entry + 1} of V`),
    text(170, 263, weights[row].map(term), { "font-size": 13.5 }),
    text(170, 290, ["≈ ", tinted("ink", format(output[row][entry], 2), BOLD)], { "font-size": 18 }),
  ];
}
