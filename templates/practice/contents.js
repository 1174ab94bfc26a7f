// What the page holds. Problems and notes stay compressed until they are opened.

const contents = JSON.parse(document.getElementById("contents").textContent);
const packs = document.querySelectorAll("script[data-question]");

export const topics = new Map(contents.topics.map((topic) => [topic.id, topic]));

export const questions = new Map(
  contents.questions.map((question, index) => [
    question.id,
    // Each variant's fingerprint leads to its stamp, which changes if it is asked in another way.
    { ...question, variants: new Map(question.variants), pack: packs[index] },
  ]),
);

export const lessons = new Map(
  contents.lessons.map((lesson, index) => {
    const { id, variants, data } = lesson.example;
    const example = { id, variants: new Map(variants), pack: new Text(data) };
    return [lesson.id, { ...lesson, number: index + 1, example }];
  }),
);

export function questionsOf(topic) {
  return [...questions.values()].filter((question) => question.topic === topic.id);
}

export function factsOf({ level, minutes, calculator }) {
  return `${level} · ${minutes}\u00a0min · ${calculator ? "calculator" : "no\u00a0calculator"}`;
}

export function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

/** One variant: its `markup`, its `parts` with their stored answers, and the `mistakes` by id. */
export async function openProblem(question, variant) {
  const { problems, mistakes, pictures } = await unpack(question.pack.textContent);
  const index = [...question.variants.keys()].indexOf(variant);
  const { markup, parts, traces } = problems[index];
  const source = (_, name) => `<img src="${pictures[name]}"`;
  const filled = markup.replace(/<img src="picture:([\w.]+)"/g, source);
  return { markup: filled, parts, traces, mistakes: new Map(Object.entries(mistakes)) };
}

/** The mistakes that a question knows, by id. */
export async function mistakesOf(question) {
  return new Map(Object.entries((await unpack(question.pack.textContent)).mistakes));
}
