// Cutting a typed matrix into cells. Its twin is quizgen/answers/splitting.py.

/** The rows of a printed answer. A number is one cell, and a vector is one row. */
export function printedCells(printed) {
  return printed.split(";").map((row) => row.trim().split(/\s+/));
}

/** The text without the brackets that enclose all of it. */
export function unwrap(typed) {
  let text = typed.trim();
  while (text.startsWith("(") && text.endsWith(")") && !depths(text).slice(0, -1).includes(0)) {
    text = text.slice(1, -1).trim();
  }
  return text;
}

/** Each way to cut the text into this shape. A vector may stand as a row or as a column. */
export function grids(typed, height, width) {
  const text = typed.replace(
    /^[a-z.]*(?:array|tensor|matrix|size)(?=\()|, ?(?:dtype|grad_fn)=[^)]*/g,
    "",
  );
  const found = new Map();
  for (const rows of waysToRows(unwrap(text))) {
    for (const cut of [atTabs, atCommas, atSpaces]) {
      let grid = rows.map((row) => cut(unwrap(row)));
      const flat = grid.flat();
      const inLine = [1, flat.length].includes(grid.length) && grid.every((row) => row.length);
      if (Math.min(height, width) === 1 && inLine) {
        grid = height === 1 ? [flat] : flat.map((cell) => [cell]);
      }
      if (grid.length === height && grid.every((row) => row.length === width)) {
        found.set(JSON.stringify(grid), grid);
      }
    }
  }
  return [...found.values()];
}

/** How many brackets are open after each character. */
function depths(text) {
  let depth = 0;
  return [...text].map((character) => (depth += (character === "(") - (character === ")")));
}

/** The pieces between separators that stand outside all brackets. Empty ones are dropped. */
function splitOutside(text, separators) {
  const pieces = [""];
  const open = depths(text);
  [...text].forEach((character, i) => {
    if (open[i] === 0 && separators.includes(character)) pieces.push("");
    else pieces[pieces.length - 1] += character;
  });
  return pieces.map((piece) => piece.trim()).filter(Boolean);
}

function waysToRows(text) {
  const groups = splitOutside(text.replaceAll(")(", ") ("), ",; \t\n");
  const ways = [splitOutside(text, ";\n")];
  if (groups.every((group) => unwrap(group) !== group)) ways.push(groups);
  if (text.includes("\n")) {
    // Those who write 0,5 put semicolons between cells.
    ways.push(splitOutside(text, "\n").map((line) => line.replaceAll(";", "\t")));
  }
  return ways;
}

function atTabs(row) {
  return splitOutside(row, "\t");
}

function atCommas(row) {
  return splitOutside(row, ",");
}

function atSpaces(row) {
  const glued = row
    .replace(/\s+/g, " ")
    .replace(/ ?([*/^]) ?/g, "$1")
    .replace(/(-|\+|sqrt|cbrt|exp|ln|log|sin|cos|tanh?) /g, "$1")
    .replaceAll(" %", "%");
  return splitOutside(glued.replace(/,( |$)/g, " "), " ");
}
