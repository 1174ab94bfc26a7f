// What a typed answer is read as, and the tidying that comes first. Its twin is
// quizgen/answers/reading.py.
//
// A result is { status: "blank" }, { status: "unreadable", reason }, or { status: "read" } with
// `cells`, `letters` or an `expression`. A cell is { value, places }: a Rational or ±Infinity,
// and the number of decimals typed (null for a fraction or an expression).

import { TOO_LARGE, UnreadableError } from "./arithmetic.js";

const MAX_LENGTH = 10000;
export const MAX_CELL_LENGTH = 200;
const MAX_BRACKETS = 400;

export const TOO_LONG = "This is too long to read. Give just the answer.";

export const AND_A = "\u2064"; // Unicode's invisible plus, which keeps 1½ in one piece
const BRACED = String.raw`\{((?:[^{}]|\{[^{}]*\})*)\}`;
const TEX = [
  [/\\(?:text[a-z]*|math[a-z]+|operatorname) ?\{([^{}]*)\}/g, "{$1}"],
  [new RegExp(String.raw`\\[dt]?frac ?${BRACED} ?${BRACED}`, "g"), "(($1)/($2))"],
  [/\\(?:cdot|times)/g, "×"],
  [/\\(?:left|right|[,!])/g, ""],
];
const SPELLINGS = [
  [/\\(?=[a-zA-Z%])|[\u200b-\u200f\u202a-\u202e\u2060\ufeff$]/g, ""],
  [/[−‐‑‒–—]/g, "-"],
  [/\*\*/g, "^"],
  [/[×⋅]|(?<!\d)·|·(?!\d)/g, "*"], // between digits, a raised dot may be a decimal point
  [/[÷⁄∕]/g, "/"],
  [/_(?:\{\{([^{}]*)\}\}|\{([^{}]*)\})/g, "_$1$2"],
  [/[[{]/g, "("],
  [/[\]}]/g, ")"],
  [/√/g, "sqrt "],
  [/π/g, "pi"],
  [/[\r\v\f\u2028\u2029]/g, "\n"],
];
// What may stand for a unit.
const SHORT_UNITS = new Map([
  ["*", ["x", "times"]],
  ["times", ["x", "*"]],
  ["million", ["m"]],
  ["billion", ["bn", "b"]],
  ["%", ["percent", "per cent"]],
  ["percent", ["%", "per cent"]],
  ["radians", ["rad"]],
]);
// Such as x, QK^T or (b_2, b_3).
const LABEL = String.raw`(?![0-9.+-])(?:[^=≈<>!(),;\n]|\([^=()]*\)){0,40}`;

/** What `read` makes of the normalised text. */
export function attempt(typed, read) {
  try {
    const text = normalise(typed);
    return text ? { status: "read", ...read(text) } : { status: "blank" };
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error;
    return { status: "unreadable", reason: error.message };
  }
}

/** The text with one spelling for each sign. Capitals are kept. */
function normalise(typed) {
  if (typed.length > MAX_LENGTH) throw new UnreadableError(TOO_LONG);
  // Left to NFKC, 2³ would become 23, 4/½ would become 4/1/2, and 1½ would become 11/2.
  let text = typed
    .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, "^($&)")
    .replace(/(?<!\d ?)[¼-¾⅐-⅞]/g, "($&)")
    .replace(/(?<=\d)(?=[¼-¾⅐-⅞])/g, AND_A);
  text = text.normalize("NFKC");
  for (const [pattern, spelling] of [...TEX, ...TEX, ...SPELLINGS]) {
    text = text.replace(pattern, spelling); // TeX twice, for a fraction inside a fraction
  }
  if (text.split("(").length - 1 > MAX_BRACKETS) throw new UnreadableError(TOO_LARGE);
  return text.trim();
}

/** The answer without a leading "x =", a final full stop, or a unit of `shortest` letters. */
export function bare(typed, unit, shortest = 1) {
  const text = typed.replace(new RegExp(String.raw`^${LABEL}[=≈]|^~|\.$`, "g"), "").trim();
  const fits = (each) =>
    text.toLowerCase().endsWith(each) && shortest <= each.length && each.length < text.length;
  const ending = endingsOf(unit).find(fits);
  return ending ? text.slice(0, -ending.length).trim() : text;
}

/** Several numbers, in small letters, without the unit after each. */
export function withoutUnits(text, unit) {
  const endings = endingsOf(unit).filter((each) => !["x", "*"].includes(each));
  const any = endings.map((each) => each.replace(/[^\w ]/g, "\\$&")).join("|");
  return any ? text.replace(new RegExp(String.raw`(?<=\d) ?(${any})(?![^\s,;)])`, "g"), "") : text;
}

function endingsOf(partUnit) {
  const unit = normalise(partUnit).toLowerCase();
  return [unit, unit.replace(/s$/, ""), ...(SHORT_UNITS.get(unit) ?? [])].filter(Boolean);
}
