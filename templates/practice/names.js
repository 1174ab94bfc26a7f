// Cutting a typed expression into names and signs. Its twin is quizgen/answers/tokenizer.py.
//
// `names` maps each way to type a variable to its name.

import { DECIMAL, FUNCTIONS, UnreadableError } from "./arithmetic.js";
import { UNCLEAR_NUMBER } from "./numerals.js";
import { AND_A } from "./reading.js";

const TWO_PRODUCTS = "This can be read in two ways. Put * between the names.";
const TWO_POWERS =
  "This can be read in two ways. Put the exponent in brackets, as in 2^(2n) or 2^(2)n.";
const DIGIT_AFTER_NAME = "A digit follows a letter. Type d^2 for a power, or 2d for a product.";

const PIECE = new RegExp(String.raw`( *)(?:([\p{L}_][\p{L}\p{N}_]*)|(${DECIMAL}|\S))`, "gu");
const KNOWN = [
  ...[...Object.keys(FUNCTIONS), "pi"].flatMap((name) =>
    [name, name[0].toUpperCase() + name.slice(1), name.toUpperCase()].map((each) => [each, name]),
  ),
  ["log_2", "log2"],
  ["log_10", "log10"],
];

/** Numbers, signs, functions and variables. */
export function tokensOf(typed, names) {
  if (/(?<!\d)[1-9]\d{0,2},\d{3}(?!\d)/.test(typed)) throw new UnreadableError(UNCLEAR_NUMBER);
  let text = typed
    .replace(/(?<=\d),(?=\d)/g, ".")
    .replace(/(?<![\d.,])0·/g, "0.")
    .replaceAll("·", "*")
    .replace(/\s/g, " ")
    .replace(new RegExp(String.raw`(\d+)${AND_A}(\d+/\d+)`, "g"), "($1+$2)");
  if (names.has("e")) text = text.replace(/(?<=[\d.])e/g, " e"); // then 2e+1 is no number
  text = text.replace(/(?<![\p{L}_])(ln|Ln|sin|cos|tanh?|exp|sqrt|cbrt)(?=\d)/gu, "$1 ");
  const tokens = [];
  for (const piece of text.matchAll(PIECE)) {
    const [whole, space, word, sign] = piece;
    const after = text.slice(piece.index + whole.length).trimStart()[0];
    (word ? cut(word, names, after) : [sign]).forEach((token, at) => {
      const joined = (at || !space) && (word || token === "(");
      if (joined && endsInOpenPower(tokens, names)) throw new UnreadableError(TWO_POWERS);
      tokens.push(token);
    });
  }
  return tokens;
}

/** n^2d is n²·d to everyone, but 2^2n and 2^nd may have either exponent. */
function endsInOpenPower(tokens, names) {
  const [base, sign, exponent] = ["", "", "", ...tokens.filter((each) => each !== "-")].slice(-3);
  const opens = exponent === "(" || Object.hasOwn(FUNCTIONS, exponent) || tokens.at(-1) === "-";
  if (sign !== "^" || opens) return false;
  return !(
    /^\d/.test(exponent) && [")", ...Object.keys(FUNCTIONS), ...names.values()].includes(base)
  );
}

/** A run of letters as a product. `after` is the sign that follows it. */
function cut(word, names, after) {
  let ways = waysToSpell(word, names);
  if (!ways.length || after === "(") {
    ways = waysToSpell(word, new Map([...KNOWN, ...(after === "^" ? [["e", "e"]] : []), ...names]));
  }
  if (!ways.length && after === "(" && /^[A-Za-z]{3,}$/.test(word)) {
    const known = Object.keys(FUNCTIONS).join(", ");
    throw new UnreadableError(`"${word}" is not a known function. Use ${known}.`);
  }
  if (!ways.length) {
    const isName = waysToSpell(word.replace(/\d/g, ""), names).length;
    throw new UnreadableError(isName ? DIGIT_AFTER_NAME : only(names));
  }
  const openLog = ways[0].slice(0, -1).some((name) => ["log2", "log10"].includes(name));
  if (ways.length > 1 || openLog) throw new UnreadableError(TWO_PRODUCTS); // log2n may be log(2n)
  return ways[0];
}

/** Up to two different ways to spell the word with these names. */
function waysToSpell(word, names) {
  const reached = [[""], ...Array.from({ length: word.length }, () => [])];
  for (let start = 0; start < word.length; start += 1) {
    for (const [spelling, name] of names) {
      if (!word.startsWith(spelling, start)) continue;
      const end = start + spelling.length;
      const longer = reached[start].map((way) => `${way} ${name}`);
      reached[end] = [...new Set([...reached[end], ...longer])].slice(0, 2);
    }
  }
  return reached.at(-1).map((way) => way.trim().split(" "));
}

function only(names) {
  const shown = new Map([...names].map(([spelling, name]) => [name, spelling]));
  const all = [...shown.keys()].sort().map((name) => shown.get(name));
  return `Use no letters but ${new Intl.ListFormat("en-GB").format(all)}.`;
}
