// The list of the teacher's own questions.

import { byId } from "./dom.js";
import { unsavedEdits } from "./editor-unsaved.js";

for (const { id, path } of unsavedEdits()) {
  const row = document.querySelector(`li[data-id="${CSS.escape(id)}"]`);
  if (!row) continue;
  const shared = path.match(/[\\/]((?:macros|mistakes)\.toml)$/);
  const link = row.querySelector(".unsaved");
  link.hidden = false;
  if (shared) link.search = `?file=${shared[1]}`;
}
// The last verdict goes as a new check starts, however that check ends.
byId("check")?.addEventListener("submit", () => byId("verdict").replaceChildren());
