// The moving pictures, by the names that lessons use. None of them touches the page.
//
// A picture has a `start` state, and `controls` that change it. `compute` turns a state into
// numbers, which `draw` turns into shapes and `describe` into a sentence. Its `experiment` is
// the change that a lesson's guess is about, and `further` says what to try after that. It may
// `drag` a handle, and let one change `follow` from another.

import { queryArcs } from "./arcs.js";
import { arrows } from "./arrows.js";
import { average } from "./average.js";
import { block } from "./block.js";
import { gpt2 } from "./gpt2.js";
import { heads } from "./heads.js";
import { mask } from "./mask.js";
import { matrices } from "./matrices.js";
import { order } from "./order.js";
import { sampling } from "./sampling.js";
import { scaling } from "./scaling.js";
import { shape, WIDTH } from "./shapes.js";
import { softmaxBars } from "./softmax.js";

export const PICTURES = {
  arrows,
  softmax: softmaxBars,
  average,
  arcs: queryArcs,
  matrices,
  scaling,
  mask,
  order,
  heads,
  block,
  sampling,
  gpt2,
};

/** The whole picture in one state, as an svg shape. */
export function drawing(picture, state) {
  const numbers = picture.compute(state);
  const frame = { viewBox: `0 0 ${WIDTH} ${picture.height}`, "font-family": "Quiz Text, serif" };
  const label = { role: "img", "aria-label": picture.describe(numbers, state) };
  return shape("svg", { ...frame, ...label }, picture.draw(numbers, state));
}
