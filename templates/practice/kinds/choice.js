// One option, or any number of them. Its twin is quizgen/answers/kinds/choice.py.

import { UnreadableError } from "../arithmetic.js";
import { counted } from "../dom.js";
import { base } from "./base.js";

export const choice = {
  ...base,
  howToStart: "Choose first.",
  buildsOn: false,

  read(text, { letters: known, many }) {
    const words = text.toUpperCase().split(/[\s,;.:()&+]+/);
    const chosen = words.filter((word) => !["AND", "OPTION"].includes(word)).join("");
    if (many && chosen === "NONE") return { letters: [] };
    const allKnown = [...chosen].every((letter) => known.includes(letter));
    if (!chosen || !allKnown || (chosen.length > 1 && !many)) {
      const wanted = many ? "one or more letters" : "one letter";
      throw new UnreadableError(`Give ${wanted} from ${known[0]} to ${known.at(-1)}.`);
    }
    return { letters: known.filter((letter) => chosen.includes(letter)) };
  },

  matches: ({ letters }, printed) =>
    String([...letters].sort()) === String(printed.split(" ").sort()),

  states: (_part, letters, printed) =>
    letters.map((letter) => (printed.includes(letter) ? "right" : "wrong")),

  whole: (_part, letters) => ({ status: letters.length ? "read" : "blank", letters }),

  judge(part, letters) {
    const cells = this.states(part, letters, part.printed);
    if (!letters.length) return { status: "blank", cells };
    return { status: this.matches({ letters }, part.printed) ? "right" : "wrong", cells };
  },

  tally(part, cells) {
    if (!part.many) return "";
    const wrong = cells.filter((state) => state === "wrong").length;
    const missing = part.printed.split(" ").length > cells.length - wrong;
    const extra = wrong ? `You chose ${counted(wrong, "wrong option")}.` : "";
    return `${extra} ${missing ? "At least one right option is missing." : ""}`.trim();
  },
};
