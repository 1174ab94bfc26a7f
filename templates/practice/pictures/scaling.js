// The weights of random vectors, with and without the division by the root of d_k.

import { range, slider } from "./controls.js";
import { dot, largestAt, softmax } from "./maths.js";
import { WORDS } from "./sentence.js";
import { BOLD, bar, caption, format, LEFT, line, RIGHT, text, word } from "./shapes.js";

const LONGEST = 256;

/** A query and a key for each word, with entries of 1 or −1. One `toss` always gives the same. */
function tossed(toss) {
  let state = 7919 * (toss + 1);
  const coin = () => {
    state = (state * 48271) % 2147483647;
    return state < 2 ** 30 ? 1 : -1;
  };
  return range(0, WORDS.length).map(() => Array.from({ length: LONGEST }, coin));
}

export const scaling = {
  height: 204,
  start: { entries: 4, toss: 1 },
  controls: [
    slider("entries", "Entries in each vector", [1, 4, 9, 16, 36, 64, 100, 144, LONGEST]),
    slider("toss", "Toss the coins again: round", range(1, 8)),
  ],
  further: "Toss the coins a few more times. Do the scaled weights ever go all or nothing?",
  experiment: { say: "Slide the number of entries up to 256.", state: { entries: LONGEST } },

  compute({ entries, toss }) {
    const [query, ...keys] = tossed(toss).map((vector) => vector.slice(0, entries));
    const products = keys.map((key) => dot(query, key));
    const scores = products.map((product) => product / Math.sqrt(entries));
    return { query, keys, products, scores, unscaled: softmax(products), scaled: softmax(scores) };
  },

  describe({ unscaled, scaled }, { entries }) {
    const [without, within] = [unscaled, scaled].map((xs) => format(xs[largestAt(xs)], 2));
    return `With d_k = ${entries}, the largest weight is ${without} without scaling, and ${within} with it.`;
  },

  draw({ products, scores, unscaled, scaled }, { entries }) {
    const half = (x, heading, numbers, weights, colour) => [
      text(x + 70, 16, heading, { fill: colour, ...BOLD }),
      caption(x + 32, 40, "score", RIGHT),
      caption(x + 46, 40, "weight", LEFT),
      weights.map((weight, at) => [
        text(x + 32, 68 + 30 * at, format(numbers[at]), { ...RIGHT, "font-size": 14 }),
        text(x + 46, 68 + 30 * at, format(weight, 2), { ...LEFT, "font-size": 14, fill: colour }),
        bar(x + 77, 63 + 30 * at, 59, "wash"),
        bar(x + 77, 63 + 30 * at, 59 * weight, colour),
      ]),
    ];
    return [
      WORDS.map((each, at) => word(2, 68 + 30 * at, each, LEFT)),
      half(46, "not scaled", products, unscaled, "warm"),
      line(190, 4, 190, 198),
      half(202, `divided by ${Math.sqrt(entries)}`, scores, scaled, "accent"),
    ];
  },
};
