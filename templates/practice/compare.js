// Whether numbers match a printed answer. Its twin is quizgen/answers/compare.py.

import { isExact } from "./numerals.js";
import { Rational } from "./rational.js";
import { printedCells } from "./splitting.js";

export const RELATIVE_NOISE = Rational.parse("1e-9"); // of a float that stands for an exact value
export const NOISE_AT_ZERO = Rational.parse("1e-12");
const HALF = Rational.parse("1/2");

/** Whether a number is right for one cell of a printed answer. */
function cellMatches({ value, places }, printed, part, tolerance) {
  if (printed.endsWith("inf")) return value === (printed === "-inf" ? -Infinity : Infinity);
  if (!(value instanceof Rational)) return false;
  const key = Rational.parse(printed);
  const gap = value.distance(key);
  if (!isExact(part)) return gap.atMost(Rational.parse(String(tolerance)));
  const noise = key.top ? key.abs().times(RELATIVE_NOISE) : NOISE_AT_ZERO;
  if (!HALF.atMost(gap) && gap.atMost(noise)) return true;
  if (places === null || value.top === 0n) return false;
  const scale = 10n ** BigInt(Math.max(places, 2)); // people and spreadsheets write 0.30 as 0.3
  const shifted = key.abs().times(new Rational(scale)).plus(HALF);
  const rounded = new Rational(shifted.top / shifted.bottom, key.top > 0n ? scale : -scale);
  return value.distance(rounded).top === 0n;
}

/** Whether a number is right for the box with this index, counted row by row. */
export function boxMatches(number, at, printed, part) {
  const own = printed === part.printed && part.tolerances.flat()[at]; // a mistake has other sizes
  return cellMatches(number, printedCells(printed).flat()[at], part, own || part.tolerance);
}

export function sameShape(rows, others) {
  return String(rows.map((row) => row.length)) === String(others.map((row) => row.length));
}

export function totalDistance(reading, printed) {
  const key = printedCells(printed).flat();
  const add = (sum, { value }, i) =>
    value instanceof Rational ? sum.plus(value.distance(Rational.parse(key[i]))) : sum;
  return reading.cells.flat().reduce(add, new Rational(0n));
}
