// Marking one part across the class, with every change saved in the mark book.

import "./ready.js";
import { byId, tell } from "./dom.js";
import { startMarking, update } from "./review-marking.js";
import { saver } from "./review-saving.js";
import { post } from "./server.js";

const { route, part } = byId("top").dataset;

if (byId("data")) {
  const data = JSON.parse(byId("data").textContent);
  const query = new URLSearchParams({ part });
  const { put, saved, isIdle } = saver(`${route}/part?${query}`, {
    body: (changes) => ({
      about: data.about,
      known: data.comments,
      refresh: changes.has("refresh"),
      comments: [...changes.values()].filter((change) => change.id),
      edits: [...changes.values()].filter((change) => change.alias),
    }),
    answered({ warning, news }) {
      if (warning) tell(warning, "error");
      if (news && isIdle()) update(news);
    },
    leaving: () => handIn(),
  });
  const refresh = () => put("refresh", {});
  addEventListener("focus", refresh); // another tab may have changed comments or points
  const handIn = startMarking(data, {
    refresh,
    keepComment: (comment) => put(comment.id, comment),
    keepAnswer({ alias, check }, change) {
      const points = "points" in change ? { points: String(change.points ?? "") } : {};
      put(alias, { alias, check, ...change, ...points });
    },
    async retype({ alias }, text) {
      await saved();
      return post(`${route}/expression?${query}`, { alias, text });
    },
  });
  byId("top").scrollIntoView();
}
