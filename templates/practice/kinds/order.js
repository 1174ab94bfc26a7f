// Items put in order. Its twin is quizgen/answers/kinds/order.py.

import { UnreadableError } from "../arithmetic.js";
import { EMPTY, matching } from "./matching.js";

const ONCE_EACH = "Use each letter once.";

const isRepeated = (letter, letters) => letters.filter((each) => each === letter).length > 1;

export const order = {
  ...matching,

  read(text, part) {
    const { letters } = matching.read(text, part);
    if (letters.some((each) => each !== EMPTY && isRepeated(each, letters))) {
      throw new UnreadableError(ONCE_EACH);
    }
    const left = part.letters.filter((letter) => !letters.includes(letter));
    return { letters: letters.map((each) => (each === EMPTY && !left[1] ? left[0] : each)) };
  },

  states: (part, entries, printed) =>
    matching
      .states(part, entries, printed)
      .map((state, at) => (entries[at] && isRepeated(entries[at], entries) ? "unreadable" : state)),

  whole(part, entries) {
    const repeats = this.states(part, entries, part.printed).includes("unreadable");
    return repeats ? { status: "unreadable", reason: ONCE_EACH } : matching.whole(part, entries);
  },
};
