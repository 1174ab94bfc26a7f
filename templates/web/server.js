// Requests to the server, one at a time and in order.

export const home = new URL("../../", import.meta.url);

let queue = Promise.resolve();

export function get(route) {
  return inTurn(() => send(route, {}));
}

/** `body` may be a function, which is called once all earlier requests have been answered. */
export function post(route, body = {}) {
  return inTurn(() => {
    const json = JSON.stringify(typeof body === "function" ? body() : body);
    const keepalive = json.length < 15_000; // so that it outlasts the page, if it is small enough
    return send(
      route,
      { method: "POST", body: json, keepalive },
      { "Content-Type": "application/json" },
    );
  });
}

/** Settles when every request so far has been answered. */
export function answered() {
  return queue;
}

/** Send each file that is chosen on the page. `then` gets the promise of the answer. */
export function onUpload(then) {
  for (const input of document.querySelectorAll("[data-upload]")) {
    input.addEventListener("change", () => {
      const [file] = input.files;
      const fields = input.form ? Object.fromEntries(new FormData(input.form)) : {};
      if (file) then(upload(input.dataset.upload, file, { fields }));
      input.value = ""; // so that the same file can be chosen again once it is mended
    });
  }
}

/** The file is the request's body. Its name and any `fields` go in the address. */
export async function upload(route, file, { fields = {}, limits = document.body.dataset } = {}) {
  if (file.size > Number(limits.maxUpload)) throw new Error(limits.tooLarge);
  const query = { ...fields, name: file.name };
  return inTurn(() => send(route, { method: "POST", body: file }, {}, query));
}

function inTurn(task) {
  const result = queue.then(task);
  // The caller's own handlers come first, so that the next request starts from what they did.
  queue = result.catch(() => {}).then(() => new Promise((resolve) => setTimeout(resolve)));
  return result;
}

async function send(route, options, headers = {}, query = {}) {
  const address = new URL(route, home);
  const marker = document.getElementById("marker")?.value;
  for (const [name, value] of [["marker", marker], ...Object.entries(query)]) {
    if (value) address.searchParams.set(name, value);
  }
  let response;
  let answer;
  try {
    const accept = { Accept: "application/json", ...headers };
    response = await fetch(address, { ...options, headers: accept });
    answer = await response.json();
  } catch {
    throw new Error(
      "quizgen does not answer, so that was not saved. Start quizgen again, and open the address that it prints.",
    );
  }
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
