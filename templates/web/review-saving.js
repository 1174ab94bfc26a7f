// Saving in the background, so that the reviewer never waits. What piles up goes in one request.

import { byId, complain, tell } from "./dom.js";
import { post } from "./server.js";

/**
 * `body` makes a request from a Map of changes, and `answered` gets the answer and that Map.
 * `leaving` is called before the page is left, to hand in what is still being typed.
 * `isStuck` tells whether the page shows something that was refused, and has not been mended.
 */
export function saver(route, { body, answered, leaving = () => {}, isStuck = () => false }) {
  let waiting = new Map();
  let sending = null;

  async function send() {
    byId("saving").textContent = "Saving…";
    if (!byId("again").hidden) tell("");
    byId("again").hidden = true;
    await null; // so that changes which belong together go together
    while (waiting.size) {
      const sent = waiting;
      waiting = new Map();
      try {
        answered(await post(route, body(sent)), sent);
      } catch (error) {
        for (const [key, value] of waiting) sent.set(key, { ...sent.get(key), ...value });
        waiting = sent;
        complain(error);
        break;
      }
    }
    byId("saving").textContent = waiting.size || isStuck() ? "Not saved" : "Saved";
    byId("again").hidden = !waiting.size;
    sending = null;
  }

  function start() {
    sending ??= send();
  }

  byId("again").addEventListener("click", start);
  addEventListener("beforeunload", (event) => {
    leaving();
    if (sending || waiting.size || isStuck()) event.preventDefault();
  });
  document.addEventListener("visibilitychange", () => document.hidden && leaving());
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]:not([target])");
    if (link) leaving();
    if (!link || !sending) return;
    event.preventDefault();
    await sending;
    if (!waiting.size && !isStuck()) link.click();
  });
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

  return {
    /** `change` is an object, which joins any other for `key` that has not been sent. */
    put(key, change) {
      waiting.set(key, { ...waiting.get(key), ...change });
      start();
    },
    saved: () => sending,
    isIdle: () => !waiting.size,
  };
}

/** A saver of readings. `refused` is called with the id of each that cannot be used, and why. */
export function readingSaver(run, refused, options) {
  const { put } = saver(`${run}/review/boxes`, {
    body: (changes) => ({
      texts: Object.fromEntries([...changes].map(([id, { text }]) => [id, text])),
    }),
    answered(answer, sent) {
      for (const [id, why] of Object.entries(answer.refused)) refused(id, why, sent.get(id).text);
    },
    ...options,
  });
  return (id, text) => put(id, { text });
}
