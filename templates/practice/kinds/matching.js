// A letter for each prompt. Its twin is quizgen/answers/kinds/matching.py.

import { UnreadableError } from "../arithmetic.js";
import { base, tallyOfBoxes } from "./base.js";

export const EMPTY = "?"; // a box without a letter

export const matching = {
  ...base,
  howToStart: "Choose a letter for each box first.",
  buildsOn: false,
  tally: tallyOfBoxes,

  /** From "B A C", "b, a, c", "BAC", "B → A → C" or "1-B 2-A 3-C". */
  read(typed, { letters: known, printed }) {
    const count = printed.split(" ").length;
    const text = typed.toUpperCase().replace(/\b(?:AND|THEN)\b/g, " ");
    const numbers = (text.match(/\d{1,3}/g) ?? []).map(Number);
    let letters = [...text.replace(/[\s,;.:()=>→\d-]/g, "")];
    if (numbers.length) {
      const fits = numbers.length === letters.length;
      letters = fits ? letters.map((_, at, all) => all[numbers.indexOf(at + 1)]) : [];
    }
    if (letters.length !== count || !letters.every((each) => [...known, EMPTY].includes(each))) {
      throw new UnreadableError(
        `Give ${count} letters from ${known[0]} to ${known.at(-1)}, with spaces between them.`,
      );
    }
    return { letters };
  },

  matches: ({ letters }, printed) => letters.join(" ") === printed,

  states: (_part, entries, printed) =>
    printed.split(" ").map((letter, at) => {
      if (!entries[at]) return "blank";
      return entries[at] === letter ? "right" : "wrong";
    }),

  whole: (_part, letters) => ({ status: "read", letters }),
};
