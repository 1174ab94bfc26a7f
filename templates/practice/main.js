// Showing the screen that the address names. Every screen has one, so Back and Reload work.

import { absorbDoubleTap, copy, message } from "./dom.js";
import { homeView, notesView, topicsView, topicView } from "./home.js";
import { lessonView } from "./lesson.js";
import { masteryView } from "./mastery.js";
import { practiseView, questionView, reviewView } from "./question.js";
import { resultsView } from "./results.js";
import { followOtherTabs } from "./storage.js";
import { testView } from "./test.js";

const VIEWS = new Map([
  ["", homeView],
  ["lesson", lessonView],
  ["progress", masteryView],
  ["review", reviewView],
  ["topics", topicsView],
  ["topic", topicView],
  ["notes", notesView],
  ["practise", practiseView],
  ["question", questionView],
  ["test", testView],
  ["results", resultsView],
]);
const MAY_SCROLL = ".displayed, .long-formula, .final, .data, .cells, .symbol, figure";

const main = document.querySelector("main");
const pageTitle = document.title;
const scrolled = new Map(); // how far down each entry of the history was left
let visit = null; // this entry of the history, and how many of ours lie before it
let latest = 0;
let stale = false;

async function currentView() {
  if (!globalThis.DecompressionStream) {
    return message("This browser is too old", "Open this file in a browser from 2024 or later.");
  }
  const [name, ...words] = location.hash.slice(2).split("/");
  try {
    const view = await VIEWS.get(name)?.(...words.map(decodeURIComponent));
    if (view) return view;
  } catch (error) {
    if (!(error instanceof URIError)) throw error;
  }
  return message("Not on this page", "That address names nothing in this practice page.");
}

async function show({ focus }) {
  absorbDoubleTap();
  scrolled.set(visit?.id, scrollY);
  visit = history.state?.id
    ? history.state
    : { id: Math.random(), depth: (visit?.depth ?? -1) + 1 };
  history.replaceState(visit, "");
  latest += 1;
  const turn = latest;
  const view = await currentView();
  if (turn !== latest) return;
  stale = false;
  main.replaceChildren(view);
  const heading = main.querySelector("h1");
  document.title = [...new Set([heading.textContent, pageTitle])].join(" · ");
  heading.tabIndex = -1;
  if (focus) heading.focus({ preventScroll: true });
  offerToEnlarge();
  markScrollers();
  scrollTo(0, scrolled.get(visit.id) ?? 0);
}

/** A figure that had to shrink to fit the screen gets a button, which shows it at its own size. */
function offerToEnlarge() {
  for (const svg of main.querySelectorAll("figure > svg")) {
    const figure = svg.parentElement;
    const fitted = svg.clientWidth;
    figure.classList.add("enlarged");
    const hasShrunk = svg.clientWidth > 1.25 * fitted;
    figure.classList.remove("enlarged");
    if (!hasShrunk) continue;
    const { button } = copy("enlarge");
    button.addEventListener("click", () => {
      button.textContent = figure.classList.toggle("enlarged") ? "Fit to the screen" : "Enlarge";
    });
    figure.after(button);
  }
}

/** A wide formula needs the keyboard's focus to scroll. One that fits should not cost a Tab. */
function markScrollers() {
  const boxes = [...main.querySelectorAll(MAY_SCROLL)];
  const wide = boxes.map((box) => box.scrollWidth > box.clientWidth + 1);
  boxes.forEach((box, at) => {
    if (wide[at]) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  });
}

history.scrollRestoration = "manual";
addEventListener("hashchange", () => show({ focus: true }));
new ResizeObserver(markScrollers).observe(main);
document.fonts.addEventListener("loadingdone", markScrollers);
// Redrawing may save, so it waits until the student is back, or two tabs would answer each other.
followOtherTabs(() => {
  stale = true;
});
addEventListener("focus", () => stale && show({ focus: false }));
show({ focus: false });
