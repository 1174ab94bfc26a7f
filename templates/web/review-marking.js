// Marking one part across the class. The teacher's page and an assistant's file both run this.

import { linesOf, reworded, signed, toggled, typedNumber } from "./review-comments.js";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const node = (id) => document.getElementById(id);
const steps = []; // for Undo: how each change is taken back
let answers;
let comments; // a deleted one keeps its place, with no text
let keys;
let store;
let current;
let wasWaiting; // whether the answer on show had no points when it came up
let editing = null;
let upcoming = []; // pictures that are fetched before they are needed

const isMarked = (answer) => (answer.points ?? answer.automatic) !== null;
const offered = () => comments.filter(({ text }) => text);
const isOffered = (line) => comments.some(({ text }) => text === line);

function image(src, alt) {
  const fetched = upcoming.find((each) => each.getAttribute("src") === src);
  return fetched ?? Object.assign(new Image(), { src, alt });
}

function picturesOf({ strips, extras }) {
  return [
    ...strips.map((src) => image(src, "The student's answer")),
    ...extras.map((src) => image(src, "An extra sheet of this student")),
  ];
}

function show(answer) {
  if (answer.key !== current?.key) {
    const wasOpen = node("key").querySelector("details")?.open ?? false;
    node("key").innerHTML = keys[answer.key];
    node("key").querySelector("details").open = wasOpen;
  }
  if (answer !== current) {
    wasWaiting = !isMarked(answer);
    node("pictures").replaceChildren(...picturesOf(answer));
    upcoming = answers
      .slice(answers.indexOf(answer) + 1)
      .slice(0, 2)
      .flatMap(picturesOf);
    history.replaceState(null, "", `#${answer.alias}`);
  }
  current = answer;
  node("fault").textContent = "";
  node("most").textContent = answer.most;
  node("points").value = answer.points ?? "";
  node("points").placeholder = answer.automatic ?? "";
  showOwnComment();
  node("retype").hidden = !(answer.retype && store.retype);
  node("written").value = answer.read ?? "";
  const read = answer.blank ? "It looks empty." : answer.read && `Read as ${answer.read}.`;
  const earns = answer.automatic !== null && `Without your points it earns ${answer.automatic}.`;
  const more = answer.extras.length && "There is an extra sheet below the answer.";
  node("reading").textContent = [read, answer.why, earns, more].filter(Boolean).join(" ");
  node("comments").replaceChildren(...offered().map(commentRow));
  showCount();
  node("points").focus({ preventScroll: true });
  node("points").select();
}

function showOwnComment() {
  node("own").value = linesOf(current)
    .filter((line) => !isOffered(line))
    .join("\n");
}

function showCount() {
  const left = answers.filter((answer) => !isMarked(answer)).length;
  const place = answers.indexOf(current) + 1;
  Object.assign(node("progress"), { max: answers.length, value: answers.length - left });
  node("count").textContent = `Answer ${place} of ${answers.length} · ${left} to mark`;
  node("undo").ariaDisabled = steps.length ? null : "true";
  if (left) node("finished").hidden = true;
}

function commentRow(comment, index) {
  const row = node("comment-row").content.firstElementChild.cloneNode(true);
  const [use, edit] = row.children;
  const texts = [LETTERS[index]?.toUpperCase() ?? "", comment.text, signed(comment.points)];
  for (const [place, text] of texts.entries()) use.children[place].textContent = text;
  use.ariaPressed = String(linesOf(current).includes(comment.text));
  use.addEventListener("click", (event) => event.detail > 1 || toggle(comment));
  edit.ariaLabel = `Edit: ${comment.text}`;
  edit.addEventListener("click", () => {
    startEditing(comment);
    store.refresh?.();
  });
  return row;
}

/** Make changes, each a pair of an answer or a comment and its new values. Gives their reverse. */
function apply(changes) {
  return changes.flatMap(([thing, values]) => {
    const names = Object.keys(values).filter((name) => values[name] !== thing[name]);
    const pick = (from) => Object.fromEntries(names.map((name) => [name, from[name]]));
    const before = pick(thing);
    if (!names.length) return [];
    Object.assign(thing, values);
    if (thing.alias) store.keepAnswer(thing, pick(values));
    else store.keepComment({ ...thing });
    return [[thing, before]];
  });
}

function change(...changes) {
  const reverse = apply(changes);
  if (reverse.length) steps.push([current, reverse]);
  showCount();
}

/** Keep what has been typed. False if the points cannot be used. */
function handIn() {
  const typed = node("points").value.trim();
  const points = typed ? typedNumber(typed) : null;
  const fits = points === null || (points >= 0 && points <= current.most);
  const own = linesOf({ comment: node("own").value });
  const lines = [...new Set([...linesOf(current).filter(isOffered), ...own])];
  const same = [...lines].sort().join("\n") === linesOf(current).sort().join("\n");
  change([current, { ...(fits && { points }), ...(!same && { comment: lines.join("\n") }) }]);
  node("fault").textContent = fits ? "" : `Give a number from 0 to ${current.most}.`;
  return fits;
}

function toggle(comment) {
  handIn();
  change([current, toggled(current, comments, comment)]);
  show(current);
}

function move(by) {
  if (handIn()) show(answers[answers.indexOf(current) + by] ?? current);
}

/** From an answer that waited, to the next that waits. From any other, to the one after it. */
function goOn() {
  if (!handIn()) return node("points").select();
  if (!isMarked(current)) {
    node("fault").textContent = "Give points first, or press ↓ to come back to this one later.";
    return;
  }
  const later = answers.slice(answers.indexOf(current) + 1);
  const waiting = [...later, ...answers].find((answer) => !isMarked(answer));
  const next = wasWaiting ? waiting : (later[0] ?? waiting);
  if (next) return show(next);
  node("finished").hidden = false;
  node("finished").querySelector("a, button").focus();
}

function undo() {
  handIn();
  const [answer, reverse] = steps.pop() ?? [current, []];
  apply(reverse);
  show(answer);
}

function startEditing(comment) {
  editing = comment;
  node("new-label").textContent = comment ? "Change it in every answer" : "New comment to reuse";
  node("new-text").value = comment?.text ?? "";
  node("new-points").value = signed(comment?.points);
  node("delete").hidden = !comment;
  node("new-text").focus();
}

/** No `text` deletes the comment that is being edited. */
function keepComment(text, points) {
  handIn();
  if (editing) {
    const after = { ...editing, text, points };
    const each = answers.map((answer) => [answer, reworded(answer, comments, editing, after)]);
    change(...each, [editing, after]);
  } else {
    const id = `${Date.now()}-${Math.random().toString(36).slice(2)}`;
    const comment = { id, text: "", points };
    const others = linesOf(current).filter((line) => line !== text);
    apply([[current, { comment: others.join("\n") }]]);
    const used = toggled(current, [...comments, { text, points }], { text, points });
    comments.push(comment);
    change([comment, { text }], [current, used]);
  }
  startEditing(null);
  show(current);
}

function submitComment() {
  const text = node("new-text").value.trim().replace(/\s+/g, " ");
  const points = typedNumber(node("new-points").value.trim() || "0");
  let fault = "";
  if (!text) fault = "Type the comment first.";
  else if (text !== editing?.text && isOffered(text)) fault = "You have that comment already.";
  else if (!(Math.abs(points) <= current.most)) {
    fault = `A comment's points are a number from -${current.most} to +${current.most}.`;
  }
  node("fault").textContent = fault;
  if (!fault) keepComment(text, points);
}

async function retype(text) {
  const answer = current;
  if (!handIn()) return;
  if (answer.points !== null || answer.comment) {
    node("fault").textContent = "Take your points and comments off this answer first.";
    return;
  }
  try {
    Object.assign(answer, await store.retype(answer, text));
    if (answer === current) show(answer);
    else showCount();
  } catch (error) {
    node("fault").textContent = error.message;
  }
}

function showWhole() {
  const pages = current.pages.map((src) => image(src, "The page"));
  node("whole")
    .querySelector("div")
    .replaceChildren(...pages);
  node("whole").showModal();
}

function keyAction({ key, target, repeat, ctrlKey, metaKey, altKey }) {
  const inPoints = target === node("points");
  const typing = !inPoints && target.matches("input, textarea");
  if (key === "Escape") return () => startEditing(null) ?? node("points").focus();
  if (typing || altKey) return null;
  if (ctrlKey || metaKey) return key === "z" && undo;
  const comment = key.length === 1 && offered()[LETTERS.indexOf(key.toLowerCase())];
  if (comment) return () => repeat || toggle(comment);
  return {
    ArrowUp: inPoints && (() => move(-1)),
    ArrowDown: inPoints && (() => move(1)),
    " ": inPoints && showWhole,
    "+": () => startEditing(null),
    "=": !node("retype").hidden && (() => retype(current.retype)),
    Enter: repeat && (() => {}),
  }[key];
}

function listen() {
  const forms = { giving: goOn, "new-comment": submitComment };
  forms.retype = () => retype(node("written").value);
  for (const [id, action] of Object.entries(forms)) {
    node(id).addEventListener("submit", (event) => {
      event.preventDefault();
      action();
    });
    node(id).addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
  }
  const buttons = {
    undo,
    previous: () => move(-1),
    next: () => move(1),
    "show-whole": showWhole,
    pictures: showWhole,
    delete: () => editing && keepComment("", 0),
    "is-key": () => retype(current.retype),
  };
  for (const [id, action] of Object.entries(buttons)) node(id).addEventListener("click", action);
  // A click on a button leaves the keyboard where it is.
  document.addEventListener("mousedown", (event) => {
    if (event.target.closest(":is(.verdict, .moves) button")) event.preventDefault();
  });
  for (const id of ["points", "own"]) node(id).addEventListener("blur", handIn);
  node("whole").addEventListener("click", (event) => event.detail > 1 || node("whole").close());
  node("whole").addEventListener("close", () => node("points").focus({ preventScroll: true }));
  document.addEventListener("keydown", (event) => {
    const action = !node("whole").open && keyAction(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/** Take in what was changed elsewhere. What is being typed is left alone. */
export function update(news) {
  const byId = new Map(news.comments.map((comment) => [comment.id, comment]));
  const known = new Set(comments.map(({ id }) => id));
  const shown = () => JSON.stringify([current.points, current.comment, offered()]);
  const isTyping = node("points").value !== String(current.points ?? "");
  const before = shown();
  for (const comment of comments) Object.assign(comment, byId.get(comment.id) ?? { text: "" });
  comments.push(...news.comments.filter(({ id }) => !known.has(id)));
  const byAlias = new Map(news.answers.map((answer) => [answer.alias, answer]));
  for (const answer of answers) {
    const { points, comment, check } = byAlias.get(answer.alias) ?? answer;
    if (check.split("-")[0] === answer.check.split("-")[0])
      Object.assign(answer, { points, comment });
  }
  if (shown() !== before) {
    if (!isTyping) node("points").value = current.points ?? "";
    if (document.activeElement !== node("own")) showOwnComment();
    node("comments").replaceChildren(...offered().map(commentRow));
  }
  showCount();
}

/**
 * `keeper` has keepAnswer(answer, change) and keepComment(comment). It may have refresh() and
 * retype(answer, text) too.
 * Gives a function that hands in whatever is still being typed.
 */
export function startMarking(data, keeper) {
  ({ answers, comments, keys } = data);
  store = keeper;
  listen();
  const named = answers.find(({ alias }) => `#${alias}` === location.hash);
  show(named ?? answers.find((answer) => !isMarked(answer)) ?? answers[0]);
  return handIn;
}
