// Searching the bank, looking at examples and adding questions.

import { announce, byId, changes, copy, counted, isRepeat } from "./dom.js";
import { update, watch } from "./draft.js";
import { begin } from "./job.js";
import { showTab } from "./preview.js";
import { home, post } from "./server.js";

const bank = byId("bank");
const items = [...bank.querySelectorAll("li")];
const listing = bank.querySelector(".listing");
const topics = [...listing.querySelectorAll("section")];
const orderChanged = changes();
const [search, ...selects] = bank.querySelectorAll("search [name]");

/** So that "dot-product" finds "dot products", and "positional" finds "position". */
function stems(text) {
  const words = text.toLowerCase().split(/[^\p{L}\p{N}_]+/u);
  return words.map((word) => word.replace(/(?<=.{4})(al|ed|es|ing|s)$/, ""));
}

function filter() {
  const words = stems(search.value).map((stem) => new RegExp(`(?<!\\p{L})${stem}`, "iu"));
  const has = (text) => words.every((word) => word.test(text));
  const own = (item) => `${item.dataset.name} ${item.dataset.words}`;
  const fitting = items.filter((item) =>
    selects.every(({ name, value }) => !value || item.dataset[name] === value),
  );
  const direct = fitting.filter((item) => has(own(item)));
  const byTopic = (item) => has(item.closest("section").dataset.words);
  const found = new Set(direct.length ? direct : fitting.filter(byTopic));
  for (const item of items) item.hidden = !found.has(item);
  for (const topic of topics) topic.hidden = !topic.querySelector("li:not([hidden])");
  // Questions with the words in their title come first, and so do their topics.
  const sorted = items.toSorted((a, b) => has(b.dataset.name) - has(a.dataset.name));
  if (orderChanged(sorted.map((item) => items.indexOf(item)))) {
    for (const item of sorted) item.parentElement.append(item);
    listing.append(...new Set(sorted.map((item) => item.closest("section"))));
  }
  listing.scrollTop = 0;
  const how = direct.length ? "" : ", from the topics whose notes have these words";
  byId("found").textContent = found.size
    ? `${counted(found.size, "question")}${how}. Open one to see an example.`
    : "No question matches. Try fewer words, or widen the choice.";
}

function toggleExample(item, button) {
  const open = button.ariaExpanded !== "true";
  button.ariaExpanded = open;
  if (!item.querySelector(".example")) {
    item.append(copy("example"));
    item.querySelector("code").textContent = item.dataset.id;
    const withKey = item.querySelector("input");
    withKey.addEventListener("change", () => loadExample(item, withKey.checked));
    const change = () => post("questions/change", { id: item.dataset.id });
    item.querySelector(".change").addEventListener("click", () => begin(change));
    loadExample(item, false);
  }
  item.querySelector(".example").hidden = !open;
}

function loadExample(item, withKey) {
  const leaf = item.querySelector(".leaf");
  const id = item.dataset.id.split("/").map(encodeURIComponent).join("/");
  const frame = copy("frame");
  frame.src = new URL(`example/${id}${withKey ? "?key" : ""}`, home);
  frame.title = `Example of ${item.querySelector(".title").textContent}`;
  frame.addEventListener("load", () => {
    const page = frame.contentDocument?.documentElement;
    const fit = () =>
      page.offsetHeight && leaf.style.setProperty("height", `${page.offsetHeight}px`);
    if (page) new ResizeObserver(() => requestAnimationFrame(fit)).observe(page);
    leaf.ariaBusy = false;
  });
  leaf.ariaBusy = true;
  leaf.replaceChildren(frame);
}

watch(({ rows }) => {
  for (const item of items) {
    const count = rows.filter((row) => row.id === item.dataset.id).length;
    const used = count > 1 ? `On the sheet ${count} times` : "On the sheet";
    item.querySelector(".used").textContent = count ? used : "";
  }
});

for (const item of items) {
  const entry = item.querySelector(".entry");
  entry.addEventListener("click", () => toggleExample(item, entry));
  item.querySelector(".add").addEventListener("click", async (event) => {
    if (isRepeat(event)) return;
    const added = await update(post("draft/add", { id: item.dataset.id }));
    if (added) announce(`${item.querySelector(".title").textContent} was added.`);
  });
}
bank.querySelector("search").addEventListener("input", filter);
byId("add-questions").addEventListener("click", () => {
  showTab("bank", { insist: true });
  search.focus({ preventScroll: true });
});
filter();
