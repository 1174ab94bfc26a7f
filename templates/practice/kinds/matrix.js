// A vector or a matrix of numbers. Its twin is quizgen/answers/kinds/matrix.py.

import { UnreadableError } from "../arithmetic.js";
import { inLowerCase } from "../numerals.js";
import { attempt, bare, withoutUnits } from "../reading.js";
import { grids, printedCells } from "../splitting.js";
import { tallyOfBoxes } from "./base.js";
import { number } from "./number.js";

const UNCLEAR_MATRIX =
  "This can be read in two ways. Use points for decimals, and spaces between numbers.";
const LEFT_EMPTY = /(?<![^\s,;([])\?(?![^\s,;)\]])/g;

export const matrix = {
  ...number,
  howToStart: "Fill in the boxes first.",
  tally: tallyOfBoxes,
  hasGaps: true, // whether "?" may stand for a cell that was left empty
  spaced: (text) => text, // with this kind's own separators made spaces

  read(typed, part) {
    if (!part.printed.includes(" ")) return number.read.call(this, typed, part);
    const key = printedCells(part.printed);
    const [height, width] = [key.length, key[0].length];
    const spaced = this.spaced(withoutUnits(bare(inLowerCase(typed), part.unit), part.unit));
    const gaps = this.hasGaps && !/(?<!-)inf/.test(part.printed);
    const text = gaps ? spaced.replace(LEFT_EMPTY, "inf") : spaced;
    const readings = new Map();
    let failure = new UnreadableError(shapeWanted(height, width));
    for (const grid of grids(text, height, width)) {
      try {
        const cells = grid.map((row) => row.map((cell) => this.cell(cell, part)));
        const spelt = cells.flat().map(({ value, places }) => `${value} ${places}`);
        const shown = (cell) => (cell === "inf" && typed.includes("?") ? "?" : cell);
        readings.set(spelt.join(), { cells, grid: grid.map((row) => row.map(shown)) });
      } catch (error) {
        if (!(error instanceof UnreadableError)) throw error;
        // A cell with a space in it means that the shape is at fault.
        if (!grid.flat().some((cell) => cell.includes(" "))) failure = error;
      }
    }
    if (readings.size !== 1) throw readings.size ? new UnreadableError(UNCLEAR_MATRIX) : failure;
    return [...readings.values()][0];
  },

  split(typed, part) {
    return attempt(typed, (text) => this.read(text, part)).grid ?? null;
  },

  /** It must explain two wrong boxes, and all but a quarter of those that are filled in. */
  resembles(part, entries, printed) {
    const [byKey, byMistake] = [part.printed, printed].map((x) => this.states(part, entries, x));
    const count = (state) => byMistake.filter((each) => each === state).length;
    const explained = byKey.filter((state, at) => state === "wrong" && byMistake[at] === "right");
    const left = count("wrong");
    return explained.length >= Math.max(2, 2 * left) && 3 * left <= count("right");
  },
};

function shapeWanted(height, width) {
  if (Math.min(height, width) === 1) {
    return `Give ${height * width} numbers, with spaces between them.`;
  }
  return (
    `Give ${height} rows of ${width} numbers, with spaces between numbers ` +
    "and a semicolon between rows."
  );
}
