// Comments that carry points. A student's comment holds each one that was used as a line.

/** A number as people type it, or NaN. */
export function typedNumber(text) {
  const plain = text.trim().replace(",", ".").replace("−", "-");
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : Number.NaN;
}

export function signed(points) {
  return points ? `${points > 0 ? "+" : "−"}${Math.abs(points)}` : "";
}

export function linesOf(answer) {
  return answer.comment.split("\n").filter((line) => line.trim());
}

export function usedIn(answer, comments) {
  return comments.filter(({ text }) => linesOf(answer).includes(text));
}

/**
 * The points that an answer's comments give, or `start` if none carries any. They count from
 * `start` or the automatic score; or else from 0, or from full points if they all take away.
 */
export function tally(answer, comments, start = null) {
  const changes = changesIn(answer, comments);
  if (!changes.length) return start;
  const from = start ?? answer.start ?? (changes.some((points) => points > 0) ? 0 : answer.most);
  const sum = changes.reduce((total, points) => total + points, from);
  // Three thirds of a point, each rounded, are still a point.
  return sum > answer.most - 0.001 ? answer.most : Math.max(0, Number(sum.toFixed(4)));
}

function changesIn(answer, comments) {
  return usedIn(answer, comments)
    .map(({ points }) => points)
    .filter(Boolean);
}

const typedStarts = new WeakMap(); // by answer: the points that were typed before its comments

/** The typed points that an answer's comments count from, or null if none were typed. */
function typedStart(answer, comments) {
  const known = typedStarts.get(answer) ?? null;
  if (answer.points === tally(answer, comments, known)) return known;
  if (answer.points === null) return null;
  return changesIn(answer, comments).reduce((rest, points) => rest - points, answer.points);
}

/** What changes when a comment is put on an answer, or taken off. */
export function toggled(answer, comments, { text, points }) {
  const lines = linesOf(answer);
  const others = lines.filter((line) => line !== text);
  const comment = (others.length < lines.length ? others : [...lines, text]).join("\n");
  if (!points) return { comment };
  const start = typedStart(answer, comments);
  typedStarts.set(answer, start);
  const total = tally({ ...answer, comment }, comments, start);
  return { comment, points: total && Math.min(Math.max(total, 0), answer.most) };
}

/** What changes when a comment is edited. Points that were typed over the tally stay. */
export function reworded(answer, comments, before, after) {
  if (!usedIn(answer, [before]).length) return {};
  const lines = linesOf(answer).map((line) => (line === before.text ? after.text : line));
  const comment = lines.filter(Boolean).join("\n");
  if (answer.points !== tally(answer, comments)) return { comment };
  const now = comments.map((each) => (each.id === before.id ? after : each));
  return { comment, points: tally({ ...answer, comment }, now) };
}
