// Parsing and working out "2 ln 2" or "4d(d+1)". Its twin is quizgen/answers/arithmetic.py.
//
// A tree is a Rational; the name of a variable or a constant; or an array of an operator or a
// function and what it works on.

import { Rational } from "./rational.js";

const MAX_DEPTH = 20;
const MAX_EXPONENT = 300; // of ten, in a number such as 1e-5
const MAX_SIZE = 10n ** 400n; // of a numerator or denominator

export const NOT_A_NUMBER =
  "This is not a number that can be read. Type one such as 0.25, -3 or 1/4.";
export const TOO_LARGE = "This is too large or too deeply nested to work out. Give a plain number.";
const NO_VALUE = "This has no value, as with 1/0 or ln(0). Check it, and give a number.";
const NEEDS_BRACKETS = "This can be read in two ways. Add brackets, as in (1/2)*pi or 1/(2*pi).";
const ARGUMENT_UNCLEAR = "This can be read in two ways. Add brackets, as in ln(2)/3 or ln(2/3).";
export const E_UNCLEAR =
  "This can be read in two ways. Type 2*e+3 for the constant e, or 2*10^3 for 2000.";

const CONSTANTS = { pi: Math.PI, e: Math.E };
export const FUNCTIONS = {
  sqrt: Math.sqrt,
  cbrt: Math.cbrt,
  exp: Math.exp,
  ln: Math.log,
  log: Math.log,
  log2: Math.log2,
  log10: Math.log10,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  tanh: Math.tanh,
};
export const DECIMAL = String.raw`(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
const DECIMAL_TOKEN = new RegExp(`^${DECIMAL}$`);
const TOKEN = new RegExp(
  String.raw`${DECIMAL}|log(?:2|10)(?= ?\()|sqrt|cbrt|exp|ln|log|sin|cos|tanh?|pi|\S`,
  "g",
);

/** Its message tells the student what to type instead. */
export class UnreadableError extends Error {}

/** The exact value of text that matches DECIMAL. */
export function decimal(text) {
  if (Math.abs(text.split("e")[1] ?? 0) > MAX_EXPONENT) throw new UnreadableError(TOO_LARGE);
  return Rational.parse(text);
}

/** What else the text may mean than it usually does, each with what to say if it does. */
export function otherReadings(text) {
  const root = text.replace(/sqrt ?([\d.]+|[A-Za-z_]+) ?\/ ?([\d.]+|[A-Za-z_]+)/g, "sqrt($1/$2)");
  const constant = text.replace(/(?<=\d)e(?=[-+]\d)/g, "*e^1");
  const found = [
    [root, ARGUMENT_UNCLEAR],
    [constant, E_UNCLEAR],
  ];
  return found.filter(([other]) => other !== text);
}

/** The value of text that has no variables. */
export function evaluate(text) {
  return valueAt(parse(text.match(TOKEN) ?? [], [], NOT_A_NUMBER), new Map())[0];
}

/** `complaint` is the message for tokens that make no expression. */
export function parse(tokens, variables, complaint) {
  const parser = new Parser([...tokens], [...Object.keys(CONSTANTS), ...variables], complaint);
  const tree = parser.sum();
  if (parser.peek()) throw new UnreadableError(complaint);
  return tree;
}

/** The value, and whether it was found without floats. */
export function valueAt(tree, point) {
  if (tree instanceof Rational) return [tree, true];
  if (point.has(tree)) return [point.get(tree), true];
  if (!Array.isArray(tree)) return [throughFloats(() => CONSTANTS[tree]), false];
  const found = tree.slice(1).map((operand) => valueAt(operand, point));
  const [sign, left, right] = [tree[0], found[0][0], found[1]?.[0]];
  const exact = found.every(([, each]) => each);
  if (!right) {
    return sign === "-" ? [left.negated(), exact] : [throughFloats(FUNCTIONS[sign], left), false];
  }
  if (sign !== "^") return [bounded(OPERATORS[sign](left, right)), exact];
  const power = wholePower(left, right);
  return power ? [power, exact] : [throughFloats(Math.pow, left, right), false];
}

function bounded(value) {
  if (value.abs().top > MAX_SIZE || value.bottom > MAX_SIZE) throw new UnreadableError(TOO_LARGE);
  return value;
}

function throughFloats(operation, ...values) {
  const floats = values.map((value) => value.toNumber());
  if (!floats.every(Number.isFinite)) throw new UnreadableError(TOO_LARGE);
  const result = operation(...floats);
  if (Number.isFinite(result)) return decimal(result.toExponential(13));
  throw new UnreadableError(Number.isNaN(result) || floats[0] === 0 ? NO_VALUE : TOO_LARGE);
}

/** Null if the exponent is no whole number, or the result would have too many digits. */
function wholePower(base, exponent) {
  if (base.top === 0n && exponent.top < 0n) throw new UnreadableError(NO_VALUE);
  const bits = Math.max(...[base.abs().top, base.bottom, 2n].map(bitLength)) - 1;
  if (exponent.bottom !== 1n || exponent.abs().toNumber() * bits > bitLength(MAX_SIZE)) return null;
  const power = base.power(exponent.top);
  return power.abs().top <= MAX_SIZE && power.bottom <= MAX_SIZE ? power : null;
}

function bitLength(whole) {
  return whole.toString(2).length;
}

function divide(top, bottom) {
  if (bottom.top === 0n) throw new UnreadableError(NO_VALUE);
  return top.times(bottom.power(-1n));
}

const OPERATORS = {
  "+": (left, right) => left.plus(right),
  "-": (left, right) => left.plus(right.negated()),
  "*": (left, right) => left.times(right),
  "/": divide,
};

class Parser {
  constructor(tokens, names, complaint) {
    Object.assign(this, { tokens, names, complaint, depth: 0 });
  }

  peek() {
    return this.tokens[0] ?? "";
  }

  take() {
    return this.tokens.shift() ?? "";
  }

  impliedProduct() {
    return ["(", ...this.names, ...Object.keys(FUNCTIONS)].includes(this.peek());
  }

  sum() {
    let tree = this.product();
    while (["+", "-"].includes(this.peek())) tree = [this.take(), tree, this.product()];
    return tree;
  }

  product() {
    let tree = this.signed();
    while (["*", "/"].includes(this.peek()) || this.impliedProduct()) {
      const sign = this.impliedProduct() ? "*" : this.take();
      tree = [sign, tree, this.signed()];
      if (sign === "/" && this.impliedProduct()) throw new UnreadableError(NEEDS_BRACKETS);
    }
    return tree;
  }

  signed() {
    this.depth += 1;
    if (this.depth > MAX_DEPTH) throw new UnreadableError(TOO_LARGE);
    let tree;
    if (["+", "-"].includes(this.peek())) {
      tree = this.take() === "-" ? ["-", this.signed()] : this.signed();
    } else {
      tree = this.atom();
      if (this.peek() === "^") tree = [this.take(), tree, this.signed()];
    }
    this.depth -= 1;
    return tree;
  }

  atom() {
    const token = this.take();
    if (this.names.includes(token) || !Object.hasOwn(FUNCTIONS, token)) return this.operand(token);
    if (this.peek() !== "^") return [token, this.argument(token)];
    this.take();
    const power = this.operand(this.take());
    // sin^(-1) may be the inverse.
    if (!(power instanceof Rational) || power.toNumber() < 2) {
      throw new UnreadableError(NEEDS_BRACKETS);
    }
    return ["^", [token, this.argument(token)], power];
  }

  /** What a function works on. Without brackets, nothing may follow that could belong to it. */
  argument(name) {
    if (this.peek() === "(") return this.operand(this.take());
    let tree = this.operand(this.take());
    const isAngle = ["sin", "cos"].includes(name) && tree instanceof Rational;
    if (isAngle && this.names.includes(this.peek())) tree = ["*", tree, this.take()]; // cos 2k
    const [sign, after] = this.tokens;
    const goesOn = ["*", "/"].includes(sign) && name !== "sqrt" && !Object.hasOwn(FUNCTIONS, after);
    if (goesOn || ["^", "(", ...this.names].includes(sign)) {
      throw new UnreadableError(ARGUMENT_UNCLEAR);
    }
    return tree;
  }

  operand(token) {
    if (this.names.includes(token)) return token;
    if (DECIMAL_TOKEN.test(token)) return decimal(token);
    if (token === "(") {
      const tree = this.sum();
      if (this.take() === ")") return tree;
    }
    throw new UnreadableError(this.complaint);
  }
}
