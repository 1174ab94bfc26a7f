// The dialog that follows a slow job, and leads to its result.

import { byId, complain, isRepeat, tell } from "./dom.js";
import { get, home, post } from "./server.js";

const dialog = byId("job");
const bar = dialog.querySelector("progress");
const words = dialog.querySelector("span");
let stopping = false;
let following = false;

function stop(event) {
  event.preventDefault();
  stopping = true;
  words.textContent = "Stopping…";
  post("job/stop").catch(complain);
}

// The second half of the double click that started the job may land on this button.
dialog.querySelector("button").addEventListener("click", (event) => isRepeat(event) || stop(event));
dialog.addEventListener("cancel", stop);
addEventListener("pageshow", ({ persisted }) => persisted && close()); // after Back
if ("running" in dialog.dataset) follow(get("job"));

export function isFollowing() {
  return following;
}

/** Call `start`, unless a job is being followed already, as after the first of a double click. */
export function begin(start, leaving) {
  if (!following) follow(start(), leaving);
}

/** `started` is the promise of the job's first status. `leaving` is called if it succeeds. */
export async function follow(started, leaving = () => {}) {
  following = true;
  stopping = false;
  tell("");
  try {
    let job = await started;
    while (job.state === "running") {
      show(job);
      await new Promise((resolve) => setTimeout(resolve, 250));
      job = await get("job");
    }
    if (job.state === "done") {
      leaving();
      return goTo(job); // the dialog stays until the next page is there
    }
    if (job.state === "failed") complain(new Error(job.error));
    else tell(`Stopped. ${job.note ?? "Nothing was changed."}`);
  } catch (error) {
    complain(error);
  }
  close();
}

function close() {
  following = false;
  dialog.close();
}

function show({ title, done, total }) {
  byId("job-title").textContent = title;
  if (done) bar.value = done / total;
  else bar.removeAttribute("value");
  if (!stopping) words.textContent = done ? `${Math.round(100 * bar.value)}%` : "Starting…";
  if (!dialog.open) dialog.showModal();
}

function goTo({ run, place, page }) {
  // The query makes this a new address, so that the page is loaded afresh and scrolls to the place.
  const path = [run && `runs/${encodeURIComponent(run)}`, page].filter(Boolean).join("/");
  const address = new URL(`${path}#${place}`, home);
  address.searchParams.set("done", Date.now());
  if (address.pathname === location.pathname) location.replace(address);
  else location.assign(address);
}
