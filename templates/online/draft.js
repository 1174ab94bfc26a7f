// What a student has typed, kept in the browser for each paper and id.

const BLOCKED =
  "This browser is not keeping your answers. Finish and save them before you leave the page.";

export class Draft {
  /** Each part is stored by itself, so that two tabs never undo each other's work. */
  constructor(paper) {
    this.prefix = `quizgen-online ${paper.code} ${paper.digest} `;
    this.unstored = new Map();
  }

  get(name) {
    if (this.unstored.has(name)) return this.unstored.get(name);
    try {
      return JSON.parse(localStorage.getItem(this.prefix + name));
    } catch {
      return null;
    }
  }

  set(name, value) {
    try {
      localStorage.setItem(this.prefix + name, JSON.stringify(value));
      this.unstored.delete(name);
    } catch {
      this.unstored.set(name, value);
      document.getElementById("storage-note").textContent = BLOCKED;
    }
  }

  entries(part) {
    const stored = this.get(part.name);
    return Array.isArray(stored) ? stored.map(String) : [];
  }
}

/** The id that was typed in this tab, so that a reload goes back to the work. */
export function rememberId(id) {
  try {
    sessionStorage.setItem("quizgen-online", id);
  } catch {
    // Then the id is asked for again.
  }
}

export function rememberedId() {
  try {
    return sessionStorage.getItem("quizgen-online") ?? "";
  } catch {
    return "";
  }
}
