// Placing scanned pages by hand.

import { complain, tell } from "./dom.js";
import { fieldsOf } from "./forms.js";
import { post } from "./server.js";

let busy = false;

document.addEventListener("submit", async ({ target: form, submitter }) => {
  if (!form.dataset.place || busy) return;
  const fields = fieldsOf(form, submitter);
  if (fields.action === "place" && !fields.number) {
    form.elements.number.focus();
    return tell("Choose which page of the paper it is.", "error");
  }
  busy = true;
  form.ariaBusy = "true";
  try {
    const { ask } = await post(form.dataset.place, fields);
    const confirmed = ask && confirm(ask);
    if (confirmed) await post(form.dataset.place, { ...fields, confirmed });
    if (confirmed || !ask) return location.reload();
  } catch (error) {
    complain(error);
  }
  busy = false;
  form.ariaBusy = null;
});
// The second half of a double click must not land on the page that has moved up.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[data-place] button")) event.preventDefault();
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
