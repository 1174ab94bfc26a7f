// Text that has not reached its file yet. The browser keeps it, for each tab apart.

const PREFIX = "quizgen-unsaved:";
const own = PREFIX + crypto.randomUUID();

/** Keep this tab's `edit`, or forget it if there is none. */
export function keepUnsaved(edit) {
  if (edit) localStorage.setItem(own, JSON.stringify(edit));
  else localStorage.removeItem(own);
}

/** What all tabs have left, open or closed, each with its `key`. */
export function unsavedEdits() {
  return Object.entries(localStorage)
    .filter(([key]) => key.startsWith(PREFIX))
    .map(([key, edit]) => ({ ...JSON.parse(edit), key }));
}

/** Make an edit that was left for the file at `path` this tab's own, and return it. */
export function takeUnsaved(path) {
  const edit = unsavedEdits().find((each) => each.path === path);
  if (edit) {
    keepUnsaved(edit);
    localStorage.removeItem(edit.key);
  }
  return edit;
}
