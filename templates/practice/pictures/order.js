// Each word's output as the words are shuffled, with and without position.

import { buttons } from "./controls.js";
import { add, attention, isSame, rotate } from "./maths.js";
import { WORDS, X } from "./sentence.js";
import { arrow, BOLD, box, caption, format, line, text, word } from "./shapes.js";

// The word that stands in each place.
const ORDERS = { written: [0, 1, 2, 3, 4], swapped: [0, 4, 2, 3, 1], backwards: [4, 3, 2, 1, 0] };
const UNIT = 12.5;

/** The output of each word, listed as in the sentence that was written. */
function outputs(order, position) {
  const plain = ORDERS[order].map((at) => X[at]);
  const rows =
    position === "added" ? plain.map((x, p) => add(x, [Math.sin(p), Math.cos(p)])) : plain;
  const turned = position === "rope" ? rows.map(rotate) : rows;
  const { output } = attention(turned, turned, rows);
  return WORDS.map((_, at) => output[ORDERS[order].indexOf(at)]);
}

export const order = {
  height: 212,
  start: { order: "written", position: "none" },
  controls: [
    buttons("order", "Words", Object.keys(ORDERS), ["As written", "Swapped", "Backwards"]),
    buttons("position", "Position", ["none", "added", "rope"], ["Unused", "Added", "Turned"]),
  ],
  further:
    "Now choose “Added” or “Turned”, and swap again. The thin arrows are the outputs as written.",
  experiment: {
    say: "Choose “Swapped”, and follow “cat”.",
    state: { order: "swapped", position: "none" },
  },

  compute(state) {
    const [output, before] = [state.order, "written"].map((each) => outputs(each, state.position));
    const changed = output.map((row, at) => !isSame(row, before[at]));
    return { X, places: ORDERS[state.order], output, before, changed };
  },

  describe: ({ places, changed }) =>
    `The output of each word of “${places.map((at) => WORDS[at]).join(" ")}”, as an arrow. ` +
    `Outputs that changed: ${WORDS.filter((_, at) => changed[at]).join(", ") || "none"}.`,

  draw({ places, output, before, changed }, state) {
    const card = (each, at) => {
      const x = 34 + 68 * places.indexOf(at);
      const tip = ([a, b]) => [x + UNIT * a, 98 - UNIT * b];
      const verdict = changed[at] ? "changed" : "same";
      return [
        box(x - 32, 26, 64, 158, changed[at] ? "warm-wash" : "wash", { rx: 8 }),
        word(x, 50, each, { "font-size": 19 }),
        line(x - 27, 98, x + 27, 98),
        line(x, 68, x, 128),
        arrow(x, 98, ...tip(before[at]), "edge", 1),
        arrow(x, 98, ...tip(output[at]), "accent", 2),
        output[at].map((entry, row) =>
          text(x, 152 + 20 * row, format(entry, 2), { fill: "accent" }),
        ),
        caption(
          x,
          204,
          state.order === "written" ? "output" : verdict,
          changed[at] ? { fill: "warm", ...BOLD } : {},
        ),
      ];
    };
    return [places.map((_, p) => caption(34 + 68 * p, 16, `position ${p}`)), WORDS.map(card)];
  },
};
