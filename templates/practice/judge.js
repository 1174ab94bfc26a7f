// Comparing what a student entered with the stored answers. Nothing here computes an answer.

import { fitting, kindOf } from "./kinds/table.js";

// Going on from a rounded wrong answer can stray further than going on from the right one.
const FOLLOWING_SLACK = 3;

/**
 * The verdict on one part. `status` is right, wrong, blank, unfinished (right so far), unreadable
 * or self (for the student to mark). `cells` has a state for each entry.
 */
export function judge(part, entries) {
  const { status, cells, reason } = kindOf(part).judge(part, entries);
  if (!part.accept) return { status, cells, reason };

  // Many answers are right, so only a stored one can be marked here.
  const unmarked = cells.map((state) => (["right", "wrong"].includes(state) ? "" : state));
  if (unmarked.some(Boolean)) return { status: reason ? status : "blank", cells: unmarked, reason };
  const is = (printed) => gives(within(part, 0), entries, printed);
  if (is(part.printed)) return { status, cells };
  const known = part.wrong.some(({ printed }) => is(printed));
  return { status: known ? "wrong" : "self", cells: unmarked };
}

/**
 * The listed mistakes that best explain a wrong answer to part `index`, the nearest first.
 * `answers` has every part's entries. `from` is the label of an earlier part with that mistake.
 */
export function diagnose(parts, answers, index) {
  const [part, entries] = [parts[index], answers[index]];
  const isRight = (at) => judge(parts[at], answers[at]).status === "right";
  const shows = (at, id) =>
    !isRight(at) &&
    parts[at].wrong.some((each) => each.mistake === id && explains(parts[at], answers[at], each));
  const origin = (id) => parts.find((_, at) => at < index && shows(at, id));
  const loosened = ({ mistake }) => (origin(mistake) ? within(part, FOLLOWING_SLACK) : part);
  const reading = kindOf(part).whole(part, entries);
  const inFull = [
    ...(reading.status === "read" ? fitting(reading, part) : []),
    ...part.wrong.filter((each) => gives(loosened(each), entries, each.printed)),
  ];
  const inPart = part.wrong.filter((each) => explains(loosened(each), entries, each));
  const ids = [...new Set((inFull.length ? inFull : inPart).map(({ mistake }) => mistake))];
  // Where several fit, keep those that also predict the most of the other parts.
  const predicts = (at, id) =>
    parts[at].wrong.some(({ mistake }) => mistake === id) ? shows(at, id) : isRight(at);
  const support = (id) => parts.filter((_, at) => predicts(at, id)).length;
  const most = Math.max(...ids.map(support));
  return ids.filter((id) => support(id) === most).map((id) => ({ id, from: origin(id)?.label }));
}

/** The ids of the mistakes that explain any wrong answer to a problem, each once. */
export function mistakesIn({ parts }, answers) {
  const found = parts.flatMap((part, at) =>
    judge(part, answers[at]).status === "wrong" ? diagnose(parts, answers, at) : [],
  );
  return [...new Set(found.map(({ id }) => id))];
}

function within(part, times) {
  return { ...part, tolerance: Number((part.tolerance * times).toPrecision(12)), tolerances: [] };
}

function gives(part, entries, printed) {
  const reading = kindOf(part).whole(part, entries);
  return reading.status === "read" && kindOf(part).matches(reading, printed, part);
}

function explains(part, entries, { printed }) {
  return gives(part, entries, printed) || kindOf(part).resembles(part, entries, printed);
}
