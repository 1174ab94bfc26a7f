// The earlier runs whose questions the sheet keeps out.

import { byId, counted, isRepeat } from "./dom.js";
import { tickList, update, watch } from "./draft.js";
import { post } from "./server.js";

const earlier = byId("earlier");
const swap = byId("swap-repeats");

watch(({ exclude, resit, repeats }) => {
  const said = [resit && `a resit of ${resit}`, exclude.length && `${exclude.length} kept out`];
  earlier.querySelector("summary span").textContent = said.filter(Boolean).join(", ");
  const appears = swap.hidden && repeats > 0 && earlier.contains(document.activeElement);
  swap.hidden = !repeats;
  if (appears) requestAnimationFrame(() => swap.scrollIntoView({ block: "center" }));
  swap.textContent = `Swap ${counted(repeats, "repeated question")} for others`;
});
tickList(
  earlier,
  ({ exclude }) => exclude,
  (runs) => post("draft/exclude", { runs }),
);
swap.addEventListener("click", (event) => isRepeat(event) || update(post("draft/swap-repeats")));
