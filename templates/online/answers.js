// From a part's boxes to the text that is handed in, and whether that text can be read.
// A part here has no key: its `printed` has only the key's shape.

import { kindOf, readAnswer } from "../practice/kinds/table.js";
import { printedCells } from "../practice/splitting.js";

const BLANK = "-";
const GAP = "?";

/** The answer as it would be typed into one cell of a responses file. */
export function textOf(part, typed) {
  const entries = typed.map((entry) => entry.trim());
  if (!entries.some(Boolean)) return BLANK;
  if (part.kind === "choice") return entries.join(" ");
  const rows = printedCells(part.printed);
  if (rows.flat().length === 1) return entries[0];
  // Brackets keep "0,5" or "1 + 2" in its own place.
  const cell = (entry) => (!entry ? GAP : /^[-−]?[\w./∞]+$/.test(entry) ? entry : `(${entry})`);
  return rows.map((row) => row.map(() => cell(entries.shift())).join(" ")).join("; ");
}

/** `status` is blank, unfinished, unreadable or complete. `cells` marks the unreadable boxes. */
export function stateOf(part, entries) {
  const text = textOf(part, entries);
  if (text === BLANK) return { status: "blank", cells: [] };
  if (["open", "choice"].includes(part.kind)) return { status: "complete", cells: [] };
  if (part.kind === "expression" && hasValueSomewhere(part, text)) {
    return { status: "complete", cells: [] };
  }
  const kind = kindOf(part);
  const states = kind.states(part, entries, part.printed);
  const cells = states.map((state) => (state === "unreadable" ? state : ""));
  const hasGaps = states.includes("blank");
  const reason = kind.whole(part, entries).reason ?? (!hasGaps && readAnswer(text, part).reason);
  return { status: reason ? "unreadable" : hasGaps ? "unfinished" : "complete", cells, reason };
}

/** The page's points are arbitrary, so ln(1 - s) may have no value at most of them. */
function hasValueSomewhere(part, text) {
  return part.variables[0].values.some((_, at) => {
    const variables = part.variables.map((each) => ({ ...each, values: [each.values[at]] }));
    return readAnswer(text, { ...part, variables }).status === "read";
  });
}

/** A responses file. As in quizgen/tables/table.py, no cell can start a spreadsheet's formula. */
export function responsesFile(id, paper, draft) {
  const guarded = (text) =>
    /^-\d+(\.\d+)?$/.test(text)
      ? text
      : text.replace(/(^|[;\t\r\n])(?=['"]*[-=+@＝＋－＠])/g, "$1'");
  const line = (cells) => cells.map((text) => `"${guarded(text).replaceAll('"', '""')}"`).join(",");
  const names = paper.parts.map((part) => part.name);
  const answers = paper.parts.map((part) => textOf(part, draft.entries(part)));
  return `\ufeff${line(["id", "code", ...names])}\r\n${line([id, paper.code, ...answers])}\r\n`;
}
