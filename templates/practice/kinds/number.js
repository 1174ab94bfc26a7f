// One number. Its twin is quizgen/answers/kinds/number.py. Its rules hold for any number of boxes.

import { UnreadableError } from "../arithmetic.js";
import { boxMatches, sameShape, totalDistance } from "../compare.js";
import { inLowerCase, readNumber } from "../numerals.js";
import { Rational } from "../rational.js";
import { attempt, bare } from "../reading.js";
import { printedCells } from "../splitting.js";
import { base } from "./base.js";

const IN_UNITS = new Map([
  ["million", "Give this in millions: 2.5 for 2,500,000."],
  ["billion", "Give this in billions: 2.5 for 2,500,000,000."],
]);
const WRITTEN_OUT = new Rational(100_000n); // a count of millions from here up is the whole number

export const number = {
  ...base,
  cell: readNumber,
  distance: totalDistance,

  read(text, part) {
    return { cells: [[this.box(text, part)]] };
  },

  box(text, part) {
    const found = this.cell(bare(inLowerCase(text), part.unit), part);
    const large = found.value instanceof Rational && WRITTEN_OUT.atMost(found.value);
    if (IN_UNITS.has(part.unit) && large && !/(?<![0-9./])[0-9]{5}/.test(part.printed)) {
      throw new UnreadableError(IN_UNITS.get(part.unit));
    }
    return found;
  },

  boxes(part, entries) {
    const read = (_, at) => attempt(entries[at] ?? "", (text) => this.box(text, part));
    return printedCells(part.printed).flat().map(read);
  },

  matches({ cells }, printed, part) {
    const fits = (each, at) => boxMatches(each, at, printed, part);
    return sameShape(cells, printedCells(printed)) && cells.flat().every(fits);
  },

  states(part, entries, printed) {
    return this.boxes(part, entries).map((box, at) => {
      if (box.status !== "read") return box.status;
      return boxMatches(box, at, printed, part) ? "right" : "wrong";
    });
  },

  whole(part, entries) {
    const boxes = this.boxes(part, entries);
    const gap = boxes.find((box) => box.reason) ?? boxes.find((box) => box.status === "blank");
    const cells = printedCells(part.printed).map((row) => boxes.splice(0, row.length));
    return gap ?? { status: "read", cells };
  },
};
