// A grid of 1s and 0s. Its twin is quizgen/answers/kinds/matrix.py.

import { UnreadableError } from "../arithmetic.js";
import { Rational } from "../rational.js";
import { unwrap } from "../splitting.js";
import { matrix } from "./matrix.js";

const NOT_A_MASK = "Give 1 or 0 for each cell.";
const TRUTHS = { 1: ["true", "t", "yes", "✓", "✔"], 0: ["false", "f", "no", "✗", "✘", "x", "*"] };

export const mask = {
  ...matrix,
  howToStart: "Switch on the boxes that should be 1.",
  hasGaps: false,
  spaced: (text) => text.replace(/(?<![0-9.,])[01]{2,}(?![0-9.,])/g, (row) => [...row].join(" ")),

  cell(typed) {
    const text = unwrap(typed);
    const digit = ["1", "0"].find(
      (each) => TRUTHS[each].includes(text) || text.replace(/\.0*$/, "") === each,
    );
    if (!digit) throw new UnreadableError(NOT_A_MASK);
    return { value: Rational.parse(digit), places: 0 };
  },

  /** A mask that was never touched shows 0s, and is blank unless that is its answer. */
  boxes(part, entries) {
    const isZeros = !entries.length && !part.printed.includes("1");
    return matrix.boxes.call(this, part, isZeros ? part.printed.match(/0/g) : entries);
  },

  split(typed, part) {
    const digit = (cell) => String(this.cell(cell).value);
    return matrix.split.call(this, typed, part)?.map((row) => row.map(digit)) ?? null;
  },
};
