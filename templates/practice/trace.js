// The working of one entry of an answer. practice_page/traces.py has worked it out beforehand.

import { inputsOf } from "./boxes.js";
import { copy, onPress, setMarkup } from "./dom.js";
import { diagnose, judge } from "./judge.js";
import { kindOf } from "./kinds/table.js";

const MARKS = 3; // the kinds of mark in trace.css

/**
 * Offer the working on a part's form. It stays shut in a test, and until the student has had a
 * try. After a wrong try it opens only on request, as a tap on a box may mean to correct it.
 */
export function wireTraces(task) {
  const traces = task.problem.traces?.parts[task.part.label];
  if (task.mode === "test" || !traces?.some(Boolean)) return;
  const view = copy("trace");
  const panel = { ...view, task, traces, path: [] }; // `path` has the entries stepped through
  const boxes = inputsOf(task.form);
  const refresh = () => {
    const wrong = firstWrong(task, traces);
    view.offer.hidden = !isOpen(task, task.index) || panel.path.length > 0;
    view.open.textContent = wrong < 0 ? "Work it out step by step" : "Show where it goes wrong";
    view.tip.hidden = boxes.length < 2 || !isFinished(task);
    if (panel.path.length) draw(panel);
  };
  const open = (at) => {
    panel.path = at < 0 ? [] : [{ index: task.index, at }];
    boxes.forEach((box, each) => {
      box.toggleAttribute("data-traced", each === at && boxes.length > 1);
    });
    view.sheet.hidden = at < 0;
    refresh();
  };
  const nextAfter = (at) => {
    const later = traces.findIndex((trace, each) => trace && each > at);
    return later < 0 ? traces.findIndex(Boolean) : later;
  };

  onPress(view.open, () => {
    open(nextAfter(firstWrong(task, traces) - 1));
    view.sheet.focus();
  });
  onPress(view.next, () => open(nextAfter(panel.path[0].at)));
  onPress(view.back, () => stepTo(panel, panel.path.slice(0, -1)));
  onPress(view.close, () => {
    open(-1);
    view.open.focus();
  });
  boxes.forEach((box, at) => {
    box.addEventListener("click", () => (panel.path.length || isFinished(task)) && open(at));
  });
  // These come after the form's own listeners, which bring the work up to date.
  task.form.addEventListener("submit", refresh);
  task.help.addEventListener("click", refresh);
  task.feedback.after(view.root);
  refresh();
}

function isFinished({ part, work }) {
  return work.solution || (work.checked !== null && judge(part, work.checked).status === "right");
}

/** Whether part `index` has nothing left to give away for free. */
function isOpen({ works, mode }, index) {
  return mode === "review" || works[index].solution || works[index].tries > 0;
}

function firstWrong({ part, work }, traces) {
  const states = work.checked ? judge(part, work.checked).cells : [];
  return states.findIndex((state, at) => state === "wrong" && traces[at]);
}

function stepTo(panel, path) {
  panel.path = path;
  draw(panel);
  panel.sheet.focus();
}

function draw(panel) {
  const { task, path } = panel;
  const { parts, traces } = task.problem;
  const { index, at } = path.at(-1);
  const trace = traces.parts[parts[index].label][at];
  const label = parts.length > 1 ? `(${parts[index].label})` : "";
  panel.title.textContent = [trace?.title || "The working", label].filter(Boolean).join(" of ");
  panel.back.hidden = path.length < 2;
  panel.next.hidden = path.length > 1 || panel.traces.filter(Boolean).length < 2;
  panel.sources.replaceChildren();
  panel.follow.hidden = true;
  if (!trace) {
    panel.lines.textContent = "This entry needs no arithmetic. The solution explains it.";
    return;
  }

  const lines = writeLines(panel.lines, trace);
  const numbers = [...panel.lines.querySelectorAll("[data-cell]")];
  const names = [...new Set(numbers.map((number) => number.dataset.cell.split(" ")[0]))];
  const partOf = (name) => parts.findIndex(({ label }) => label === traces.sources[name].part);
  const untried = names.map(partOf).find((each) => each >= 0 && !isOpen(task, each));
  if (untried !== undefined) {
    const earlier = `(${parts[untried].label})`;
    panel.lines.textContent = `This working uses the answer to ${earlier}. Try ${earlier} first.`;
    return;
  }
  names.forEach((name, order) => {
    const own = numbers.filter((number) => number.dataset.cell.split(" ")[0] === name);
    for (const number of own) number.dataset.mark = order % MARKS;
    const earlier = traces.parts[traces.sources[name].part];
    const follow =
      earlier && ((cell) => stepTo(panel, [...path, { index: partOf(name), at: cell }]));
    panel.sources.append(sourceGrid(traces.sources[name], own, follow));
    if (follow) panel.follow.hidden = false;
  });
  for (const grid of panel.sources.querySelectorAll(".trace-grid")) {
    if (grid.scrollWidth > grid.clientWidth) grid.tabIndex = 0; // so that keys can scroll it
  }
  pointAtParting(task, index, at, trace, lines);
}

/** Fill `element` with the trace's captions and lines, and return the lines. */
function writeLines(element, trace) {
  element.replaceChildren();
  return trace.stages.flatMap(([caption, lines]) => {
    const stage = copy("trace-stage");
    setMarkup(stage.caption, caption);
    element.append(stage.root);
    return lines.map(([markup, value]) => {
      const { line } = copy("trace-line");
      setMarkup(line, markup.replace(/([=≈]) /, "$1\u00a0"));
      line.dataset.value = value;
      return stage.lines.appendChild(line);
    });
  });
}

/** A given or an earlier answer, with the cells that `numbers` are read from marked. */
function sourceGrid({ symbol, part, rows }, numbers, follow) {
  const view = copy("trace-source");
  setMarkup(view.symbol, symbol ? `${symbol} =` : part && `(${part})`);
  const place = (number) =>
    [0, 0, ...number.dataset.cell.split(" ")[1].split(",").map(Number)].slice(-2).join();
  const used = new Set(numbers.map(place));
  view.grid.classList.toggle("brackets", rows.flat().length > 1);
  view.grid.style.setProperty("--columns", rows[0].length);
  rows.forEach((row, i) => {
    row.forEach((markup, j) => {
      const marked = used.has(`${i},${j}`);
      const cell = document.createElement(follow && marked ? "button" : marked ? "u" : "span");
      setMarkup(cell, markup);
      if (marked) cell.dataset.mark = numbers[0].dataset.mark;
      if (follow && marked) {
        cell.type = "button";
        cell.ariaLabel = `Where does ${cell.textContent} come from?`;
        cell.addEventListener("click", (event) => event.detail < 2 && follow(i * row.length + j));
      }
      view.grid.append(cell);
    });
  });
  return view.root;
}

/** If the student's entry is wrong, say so under the line where their way leaves this one. */
function pointAtParting({ problem, works }, index, at, trace, lines) {
  const [part, entries] = [problem.parts[index], works[index].checked];
  if (!entries || judge(part, entries).cells[at] !== "wrong") return;
  const gives = (printed) => kindOf(part).states(part, entries, printed)[at] === "right";
  const answers = works.map((work) => work.checked ?? work.entries);
  const likeliest = diagnose(problem.parts, answers, index).map(({ id }) => id);
  const fitting = part.wrong.filter((each) => trace.partings[each.mistake] && gives(each.printed));
  const known = fitting.find(({ mistake }) => likeliest.includes(mistake)) ?? fitting[0];
  const stopped = lines.findLastIndex(({ dataset }) =>
    gives(part.printed.replace(/[^\s;]+/g, dataset.value)),
  );
  const [line, instead] = known ? trace.partings[known.mistake] : [stopped + 1];
  const note = copy("trace-parting", { wrote: entries[at].trim() });
  if ((known || stopped >= 0) && lines[line]) {
    note.why.textContent = instead
      ? "In place of the line above, you probably had:"
      : "You probably left out the line above.";
    if (instead) setMarkup(note.instead, instead);
    lines[line].dataset.parting = "";
    lines[line].after(note.root);
  } else {
    note.why.textContent = "Compare each line with your own working.";
    lines.at(-1).after(note.root);
  }
}
