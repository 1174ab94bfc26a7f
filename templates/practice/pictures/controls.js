// What a student can move. Each control sets one `name` of a picture's state to one of `values`.

/** The numbers from `first` to `last`, free of the error that adding fractions would leave. */
export function range(first, last, step = 1) {
  const length = Math.round((last - first) / step) + 1;
  return Array.from({ length }, (_, at) => Number((first + at * step).toFixed(6)));
}

export function slider(name, label, values, unit = "") {
  return { kind: "slider", name, label, values, unit };
}

export function buttons(name, label, values, texts = values) {
  return { kind: "buttons", name, label, values, texts };
}

/** Its value is the place of the chosen word. */
export function wordButtons(name, label, words) {
  return buttons(name, label, range(0, words.length - 1), words);
}

export function onOff(name, label) {
  return buttons(name, label, [true, false], ["On", "Off"]);
}
