// One typed number. Its twin is quizgen/answers/numerals.py.

import {
  DECIMAL,
  decimal,
  E_UNCLEAR,
  evaluate,
  NOT_A_NUMBER,
  otherReadings,
  UnreadableError,
} from "./arithmetic.js";
import { Rational } from "./rational.js";
import { AND_A, attempt, MAX_CELL_LENGTH, TOO_LONG } from "./reading.js";
import { printedCells, unwrap } from "./splitting.js";

const GIVE_A_NUMBER = "Work this out and give a number.";
export const UNCLEAR_NUMBER =
  "This can be read in two ways. Use a point for decimals, and no thousands separator.";
const UNCLEAR_DOT = "This can be read in two ways. Use a point for decimals, and * to multiply.";
const A_DATE = "This is a date. If a spreadsheet made it from a fraction, enter a decimal instead.";

const INFINITY = /(?:(?:np|numpy|math|torch)\.)?inf(?:inity|ty)?|∞|(?<![a-z])oo(?![a-z])/g;
const PLAIN = new RegExp(`^([-+]?) *(${DECIMAL}) *(%?)$`);
const MIXED = new RegExp(String.raw`^([-+]?) *(\d+)[ ${AND_A}]([1-9]\d*)/([1-9]\d*)$`);
const SPACED_E = /^[-+]?[\d.]+( e ?[-+]|e [-+]|e[-+] )\d+$/; // 2.5 e-1, but not 2e + 3
const E_IN_A_SUM = /(?<![\d.])(?!1e)[\d.]+e[-+]\d(?!\d)/; // as in 1/(2e+1)
const DATE = /^((19|20)\d\d([-/]\d\d?){2}|(\d\d?[-/]){2}(19|20)\d\d)$/;
const FRACTION = new RegExp(String.raw`^[-+]? *\(*[-+]?${DECIMAL}\)? */ *\(?[-+]?${DECIMAL}\)*$`);

/** Whether the part wants the exact value, and not a rounded one. */
export function isExact(part) {
  return (part.decimals ?? part.digits) === null;
}

/** Normalised text in small letters, with one spelling for infinity. */
export function inLowerCase(text) {
  return text
    .toLowerCase()
    .replace(/float\(['"](-?inf)['"]\)/g, "$1")
    .replace(INFINITY, "inf")
    .replace(/(?:minus|negative) (?=inf)/g, "-");
}

export function readNumber(typed, part) {
  if (typed.length > MAX_CELL_LENGTH) throw new UnreadableError(TOO_LONG);
  let text = unwrap(typed);
  if (/^[-+]? *inf$/.test(text)) {
    return { value: text.startsWith("-") ? -Infinity : Infinity, places: null };
  }
  if (DATE.test(text)) throw new UnreadableError(A_DATE);
  const mixed = MIXED.exec(text);
  if (mixed && BigInt(mixed[3]) < BigInt(mixed[4])) {
    const value = Rational.parse(mixed[2]).plus(Rational.parse(`${mixed[3]}/${mixed[4]}`));
    return { value: mixed[1] === "-" ? value.negated() : value, places: null };
  }
  text = withDecimalPoints(withoutRaisedDots(text, part), part);
  if (SPACED_E.test(text) || (E_IN_A_SUM.test(text) && !PLAIN.test(text))) {
    throw new UnreadableError(E_UNCLEAR);
  }
  const number = workedOut(text, part);
  for (const [other, reason] of otherReadings(text)) {
    const { value } = attempt(other, () => ({ value: evaluate(other) }));
    if (value && !isInKey(number.value, part) && isInKey(value, part)) {
      throw new UnreadableError(reason);
    }
  }
  return number;
}

function finiteKeys(part) {
  const cells = printedCells(part.printed).flat();
  return cells.filter((cell) => !cell.endsWith("inf")).map((cell) => Rational.parse(cell));
}

function isInKey(value, part) {
  const near = (key) => value.distance(key).toNumber() <= 1.001 * part.tolerance + 1e-9;
  return finiteKeys(part).some(near);
}

/** A decimal, a percentage or a calculation, from text with points for decimals. */
function workedOut(text, part) {
  const plain = PLAIN.exec(text.replace(/ ?[*x] ?10\^\(?([-+]?\d+)\)?$/, "e$1"));
  if (plain) {
    const [, sign, digits, percent] = plain;
    const [mantissa, exponent = 0] = digits.split("e");
    const shift = percent && !["%", "percent"].includes(part.unit) ? 2 : 0;
    const value = decimal(digits).times(Rational.parse(`${sign}1e-${shift}`));
    const places = (mantissa.split(".")[1] ?? "").length - Number(exponent) + shift;
    return { value, places: Math.max(places, 0) };
  }
  // "1 -2" is two numbers, and not a subtraction.
  if (/[\d.)]\s+-[\d.]/.test(text)) throw new UnreadableError(NOT_A_NUMBER);
  const value = evaluate(text.replace(/([\d)]) ?x ?(?=[\d(])/g, "$1*"));
  if (!part.expressions && !FRACTION.test(text)) throw new UnreadableError(GIVE_A_NUMBER);
  return { value, places: null };
}

function wantsWhole(part) {
  return part.decimals === 0 || (isExact(part) && !/[./]/.test(part.printed));
}

/** 1·5 is one and a half in Britain, and five elsewhere. Nobody multiplies by 0 or by 05. */
function withoutRaisedDots(typed, part) {
  const text = typed.replace(/·(?=0\d|0$)/g, ".").replace(/(?<![\d.,])0·/g, "0.");
  const lone = /^([-+]? *\d+)·(\d+(?: *%|e.*| ?[*x] ?10\^.*)?)$/.exec(text);
  if (!lone || wantsWhole(part)) return text.replaceAll("·", "*");
  if (!/\/|\.\d*[1-9]/.test(part.printed)) throw new UnreadableError(UNCLEAR_DOT); // as for 8.00
  return `${lone[1]}.${lone[2]}`;
}

/** The text with thousands separators dropped and decimal commas made points. */
function withDecimalPoints(text, part) {
  if (/^[-+]?[1-9]\d{0,2}( \d{3})+([.,]\d+)?$/.test(text)) {
    return text.replaceAll(" ", "").replace(",", ".");
  }
  return text.replace(/[\d.,]+/g, (digits) => resolveSeparators(digits, part));
}

function resolveSeparators(digits, part) {
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits)) return oneSeparator(digits, part);
  if (/^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits)) return digits.replaceAll(",", "");
  if (/^[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/.test(digits)) {
    return digits.replaceAll(".", "").replace(",", ".");
  }
  return /^\d*,\d+$/.test(digits) ? digits.replace(",", ".") : digits;
}

/** 1,050 and 1.050 are each a thousand and fifty somewhere, and just over one elsewhere. */
function oneSeparator(digits, part) {
  const keys = finiteKeys(part);
  const sizes = keys.length ? keys.map((key) => key.abs().toNumber()) : [0];
  const [whole, largest] = [wantsWhole(part), Math.max(...sizes)];
  const thousands = largest >= 1000;
  if (digits.includes(".")) {
    if (!(whole && thousands)) return digits;
    throw new UnreadableError(UNCLEAR_NUMBER);
  }
  const large = Number(digits.replace(",", ""));
  if (whole && (thousands || !sizes.includes(large / 1000))) return String(large);
  if (Math.min(...sizes) >= 1000) return String(large);
  const threePlaces = part.decimals >= 3 || part.digits >= 4;
  if (!(whole || thousands) && (threePlaces || (largest >= 0.5 && largest < large / 10))) {
    return digits.replace(",", ".");
  }
  throw new UnreadableError(UNCLEAR_NUMBER);
}
