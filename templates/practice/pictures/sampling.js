// The probabilities of the next word, under a temperature, top-k and top-p.

import { range, slider } from "./controls.js";
import { renormalise, softmax, sum } from "./maths.js";
import { BOLD, bar, caption, format, LEFT, RIGHT, text, word } from "./shapes.js";

const NEXT = ["paw", "fur", "tail", "lips", "bowl", "piano"];
const LOGITS = [3, 2.5, 2, 1, 0, -2]; // in falling order, on which both cuts rely

export const sampling = {
  height: 196,
  start: { temperature: 1, k: NEXT.length, p: 1 },
  controls: [
    slider("temperature", "Temperature", [0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3]),
    slider("k", "Top-k", range(1, NEXT.length)),
    slider("p", "Top-p", range(0.1, 1, 0.05)),
  ],
  further: "Now lower the temperature, and then try each of the two cuts.",
  experiment: {
    say: "Slide the temperature up to 3.",
    state: { temperature: 3, k: NEXT.length, p: 1 },
  },

  compute({ temperature, k, p }) {
    const whole = softmax(LOGITS.map((logit) => logit / temperature));
    const best = renormalise(whole.map((x, at) => (at < k ? x : 0)));
    const kept = best.map((x, at) => (p === 1 || sum(best.slice(0, at)) < p ? x : 0));
    return { logits: LOGITS, probabilities: renormalise(kept) };
  },

  describe: ({ probabilities }) =>
    `Probabilities of the next word. ${NEXT.map((each, at) => `${each}: ${format(probabilities[at], 3)}`).join(", ")}.`,

  draw({ probabilities }) {
    const row = (probability, at) => {
      const y = 40 + 28 * at;
      const [label, fill] = probability ? [format(probability, 3), "accent"] : ["cut", "quiet"];
      return [
        word(2, y + 5, NEXT[at], LEFT),
        text(86, y + 5, format(LOGITS[at]), RIGHT),
        text(146, y + 5, label, { ...RIGHT, fill, ...BOLD }),
        bar(156, y, 182, "wash"),
        bar(156, y, 182 * probability, "accent", { opacity: probability ? 1 : 0 }),
      ];
    };
    return [
      caption(86, 16, "logit", RIGHT),
      caption(108, 16, "probability", LEFT),
      probabilities.map(row),
    ];
  },
};
