// The table of kinds. Its twin is quizgen/answers/kinds/__init__.py.

import { attempt } from "../reading.js";
import { choice } from "./choice.js";
import { expression } from "./expression.js";
import { mask } from "./mask.js";
import { matching } from "./matching.js";
import { matrix } from "./matrix.js";
import { number } from "./number.js";
import { order } from "./order.js";
import { shape } from "./shape.js";
import { written } from "./written.js";

const KINDS = {
  number,
  matrix,
  mask,
  shape,
  choice,
  open: written,
  expression,
  order,
  match: matching,
};

export function kindOf({ kind, form }) {
  const found = KINDS[form === "plain" ? kind : form];
  if (!found) throw new Error(`The page has no module for the kind "${kind}".`);
  return found;
}

export function readAnswer(typed, part) {
  return attempt(typed, (text) => kindOf(part).read(text, part));
}

/** The entries of part.wrong that give this answer, the nearest first. */
export function fitting(reading, part) {
  const kind = kindOf(part);
  const gap = ({ printed }) => kind.distance(reading, printed);
  return part.wrong
    .filter(({ printed }) => kind.matches(reading, printed, part))
    .sort((a, b) => gap(b).atMost(gap(a)) - gap(a).atMost(gap(b)));
}
