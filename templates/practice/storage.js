// Keeping progress in the browser, and taking it in from a file.

const KEY = "quizgen-practice";
const VERSION = 2;
const DAY = 86_400_000; // milliseconds
export const MAX_FILE_SIZE = 20_000_000; // bytes

const NOTES = {
  blocked:
    "This browser is not saving your progress, so it will last only until you leave the page.",
  newer:
    "Your saved progress is from a newer practice page, so it is left as it is. " +
    "What you do here will last only until you leave.",
  damaged: "Your saved progress could not be read, so you are starting afresh.",
};

const isObject = (value) => value instanceof Object && !Array.isArray(value);
const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
const isText = (value) => typeof value === "string";
const isTexts = (value) => Array.isArray(value) && value.every(isText);
const listOf = (value, isSound) => (Array.isArray(value) ? value.filter(isSound) : []);

const isRecord = (record) => isTexts(record?.seen) && isCount(record.streak) && isCount(record.due);
const isWork = (work) =>
  isTexts(work?.entries) &&
  isCount(work.tries) &&
  (work.checked === null || isTexts(work.checked)) &&
  isTexts(work.counted ?? []);
const isAttempt = (attempt) =>
  isTexts([attempt?.question, attempt?.variant, attempt?.stamp]) &&
  Array.isArray(attempt.works) &&
  attempt.works.every(isWork) &&
  isTexts(attempt.mistakes ?? []);
const isLesson = (lesson) =>
  isTexts(lesson?.solved) && (!lesson.blanks || isAttempt(lesson.blanks));
const isMistake = (mistake) => isText(mistake?.question);

/** It has no prototype, so that any id is an ordinary key. */
function tableOf(value, isSound) {
  const entries = Object.entries(isObject(value) ? value : {});
  return Object.setPrototypeOf(
    Object.fromEntries(entries.filter(([, each]) => isSound(each))),
    null,
  );
}

/** The number of days since 1970, by the student's own calendar. */
export function today() {
  return Math.floor((Date.now() - new Date().getTimezoneOffset() * 60_000) / DAY);
}

/** Version 1 knew no days, so a miss is due today, and each right answer in a row buys a day. */
function upgraded(data) {
  const sound = salvaged(data);
  for (const record of data.version === 1 ? Object.values(sound.questions) : []) {
    if (record.outcome) record.day = today() + record.streak;
  }
  return sound;
}

/** Whatever is sound in stored data. One bad entry does not cost the others. */
function salvaged(data) {
  const test = listOf(data.test?.attempts, isAttempt);
  return {
    version: VERSION,
    clock: isCount(data.clock) ? data.clock : 0,
    choice: {
      topics: listOf(data.choice?.topics, isText),
      level: isText(data.choice?.level) ? data.choice.level : "",
      byHand: data.choice?.byHand === true,
    },
    questions: tableOf(data.questions, isRecord),
    lessons: tableOf(data.lessons, isLesson),
    mistakes: tableOf(data.mistakes, isMistake),
    attempts: listOf(data.attempts, isAttempt),
    test: test.length ? { attempts: test, finished: data.test.finished === true } : null,
  };
}

let mayWrite = true;

function say(trouble) {
  const note = document.getElementById("storage-note");
  const text = NOTES[trouble] ?? "";
  if (note.textContent !== text) note.textContent = text;
}

function load() {
  try {
    const data = JSON.parse(localStorage.getItem(KEY)) ?? { version: VERSION };
    mayWrite = !(data.version > VERSION);
    if ([1, VERSION].includes(data.version)) return upgraded(data);
    say(mayWrite ? "damaged" : "newer");
  } catch (error) {
    say(error instanceof SyntaxError ? "damaged" : "blocked");
  }
  return salvaged({});
}

/** Change it in place, then call `save`. */
export const saved = load();

export function save() {
  if (!mayWrite) return;
  try {
    localStorage.setItem(KEY, JSON.stringify(saved));
    say(null);
  } catch {
    say("blocked");
  }
}

export function reset() {
  Object.assign(saved, salvaged({}));
  save();
}

/** Join the text of a saved file to this browser's progress, and say what came of it. */
export function merge(text) {
  let data = null;
  try {
    data = JSON.parse(text);
  } catch {
    // It is refused below, like any other file that holds no progress.
  }
  if (data?.version > VERSION && isObject(data.questions)) {
    return "That file is from a newer practice page, so nothing was changed. Load it there.";
  }
  if (![1, VERSION].includes(data?.version) || !isObject(data.questions)) {
    return "That file holds no saved progress, so nothing was changed. Choose attention-progress.json.";
  }
  const other = upgraded(data);
  join(saved.questions, other.questions, "changed", "seen");
  join(saved.lessons, other.lessons, "opened", "solved");
  join(saved.mistakes, other.mistakes, "changed");
  const isHere = (attempt) =>
    saved.attempts.some(
      (each) => each.question === attempt.question && each.variant === attempt.variant,
    );
  saved.attempts.unshift(...other.attempts.filter((attempt) => !isHere(attempt)));
  saved.clock = Math.max(saved.clock, other.clock);
  saved.test ??= other.test;
  save();
  return "The file’s progress was added to yours.";
}

/** Of two records the later by `time` is kept, with what both have in their `list`. */
function join(ours, theirs, time, list) {
  for (const [id, record] of Object.entries(theirs)) {
    const own = ours[id] ?? record;
    const age = (each) => each[time] ?? Number(Boolean(each.outcome));
    ours[id] = age(record) > age(own) ? record : own;
    if (list) ours[id][list] = [...new Set([...own[list], ...record[list]])];
  }
}

/** Take over what another tab saves, so that neither tab undoes the other's work. */
export function followOtherTabs(onChange) {
  addEventListener("storage", (event) => {
    if (event.key !== KEY && event.key !== null) return;
    Object.assign(saved, load());
    onChange();
  });
}
