// Finding a student's paper. The page knows the class only by digests of its ids.

const contents = JSON.parse(document.getElementById("contents").textContent);
const packs = document.querySelectorAll("script[data-paper]");

/** One spelling for each id. Its twin is in quizgen/online/page.py. */
function asTyped(id) {
  const text = id.normalize("NFKC").toLowerCase().replace(/\s/g, "").replace(/^#+/, "");
  return contents.keepZeros ? text : text.replace(/^0+/, "") || text;
}

async function digestOf(id) {
  const [secret, salt] = [asTyped(id), contents.salt].map((text) => new TextEncoder().encode(text));
  const key = await crypto.subtle.importKey("raw", secret, "PBKDF2", false, ["deriveBits"]);
  const method = { name: "PBKDF2", hash: "SHA-256", salt, iterations: contents.rounds };
  const bytes = new Uint8Array(await crypto.subtle.deriveBits(method, key, 64));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The paper's `code`, `markup` and `parts`, and its owner's `digest`; or null for a stranger. */
export async function paperOf(id) {
  if (!asTyped(id)) return null;
  const digest = await digestOf(id);
  const hasRoster = Object.keys(contents.places).length > 0;
  const byChance = Number.parseInt(digest.slice(0, 8), 16) % packs.length;
  const pack = packs[hasRoster ? contents.places[digest] : byChance];
  if (!pack) return null;
  const bytes = Uint8Array.from(atob(pack.textContent), (character) => character.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
  const paper = await new Response(stream).json();
  const source = (_, name) => `<img src="${contents.pictures[name]}"`;
  return { ...paper, digest, markup: paper.markup.replace(/<img src="picture:([\w.]+)"/g, source) };
}
