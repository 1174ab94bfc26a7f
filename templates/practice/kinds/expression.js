// A formula in the question's variables. Its twin is quizgen/answers/kinds/expression.py.

import { otherReadings, parse, UnreadableError, valueAt } from "../arithmetic.js";
import { NOISE_AT_ZERO, RELATIVE_NOISE } from "../compare.js";
import { tokensOf } from "../names.js";
import { Rational } from "../rational.js";
import { attempt, bare, MAX_CELL_LENGTH, TOO_LONG } from "../reading.js";
import { base } from "./base.js";

const SHORTEST_UNIT = 4; // letters; a shorter one could be a product of variables
const NOT_AN_EXPRESSION =
  "This is not an expression that can be read. Check its brackets and signs.";

export const expression = {
  ...base,

  read(typed, part) {
    const text = bare(typed, part.unit, SHORTEST_UNIT);
    if (text.length > MAX_CELL_LENGTH) throw new UnreadableError(TOO_LONG);
    const readingOf = (each) => ({
      expression: workedOut(each, new Map(part.spellings), part.variables),
    });
    const isRight = (each) => {
      const found = attempt(each, readingOf);
      return found.status === "read" && this.matches(found, part.printed, part);
    };
    const reading = readingOf(text);
    for (const [other, reason] of otherReadings(text)) {
      if (isRight(other) && !isRight(text)) throw new UnreadableError(reason);
    }
    return reading;
  },

  matches({ expression: theirs }, printed, { variables }) {
    const names = new Map(variables.map(({ name }) => [name, name]));
    const key = attempt(printed, (text) => workedOut(text, names, variables));
    if (key.status !== "read") return false; // a mistake's answer may be too large to work out
    const pairs = key.values.map((value, at) => [theirs.values[at], value]);
    const known = pairs.filter((pair) => pair.every(Boolean));
    const exactly = key.exact && theirs.exact;
    return 2 * known.length >= pairs.length && known.every((pair) => agree(...pair, exactly));
  },

  whole(part, [typed = ""]) {
    return attempt(typed, (text) => this.read(text, part));
  },

  states(part, entries, printed) {
    const reading = this.whole(part, entries);
    if (reading.status !== "read") return [reading.status];
    return [this.matches(reading, printed, part) ? "right" : "wrong"];
  },
};

function workedOut(text, spellings, variables) {
  const names = variables.map(({ name }) => name);
  const tokens = tokensOf(text, spellings);
  const tree = parse(tokens, names, NOT_AN_EXPRESSION);
  let [failure, exact] = [null, true];
  const values = variables[0].values.map((_, at) => {
    const point = new Map(variables.map((each) => [each.name, Rational.parse(each.values[at])]));
    try {
      const [value, isExact] = valueAt(tree, point);
      exact &&= isExact;
      return value;
    } catch (error) {
      if (!(error instanceof UnreadableError)) throw error;
      failure = error; // (n^2-4)/(n-2) is n+2, though it has no value at 2
      return null;
    }
  });
  if (2 * values.filter((value) => !value).length > values.length) throw failure;
  return { text: tokens.join(" "), tree, values, exact };
}

function agree(value, key, exactly) {
  const gap = value.distance(key);
  if (exactly) return gap.top === 0n;
  return gap.atMost(key.top ? key.abs().times(RELATIVE_NOISE) : NOISE_AT_ZERO);
}
