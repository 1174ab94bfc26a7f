// Sending scans in pieces, and then following the job that reads them.

import { byId, complain, tell } from "./dom.js";
import { follow, isFollowing } from "./job.js";
import { post, upload } from "./server.js";

const PIECE = 8_000_000; // bytes
const SYSTEM_FILE = /^(\.DS_Store|Thumbs\.db|desktop\.ini|\._.*)$/;
const NOTE = "scans-note";

const input = byId("scan-files");
const dialog = byId("sending");
const { route, most } = input.dataset;
let stopping = false;

async function send(files) {
  if (dialog.open || isFollowing()) return;
  if (!files.length) return tell("There are no files to upload.", "error");
  const huge = files.find((file) => file.size > Number(most));
  if (huge) {
    const limit = `${most / 1e9} GB`;
    return tell(`${huge.name} is larger than ${limit}. Scan smaller batches.`, "error");
  }
  stopping = false;
  tell("");
  dialog.showModal();
  let batch;
  try {
    batch = `${route}/${(await post(route)).batch}`;
    await sendPieces(batch, files);
  } catch (error) {
    stopping = error;
  }
  dialog.close();
  if (!stopping) return read(batch);
  if (stopping instanceof Error) complain(stopping);
  else tell("Stopped. Nothing was changed.");
  if (batch) post(`${batch}/drop`).catch(() => {}); // or else the next upload clears it
}

async function sendPieces(batch, files) {
  const bar = dialog.querySelector("progress");
  bar.value = 0;
  bar.max = files.reduce((sum, file) => sum + file.size, 1);
  for (const [number, file] of files.entries()) {
    dialog.querySelector("span").textContent = `File ${number + 1} of ${files.length}`;
    for (let at = 0; !stopping && (at === 0 || at < file.size); at += PIECE) {
      const bytes = await file
        .slice(at, at + PIECE)
        .arrayBuffer()
        .catch(() => {
          throw new Error(`${file.name} cannot be opened.`);
        });
      await upload(`${batch}/${number}/${at}`, new File([bytes], file.name));
      bar.value += bytes.byteLength;
    }
  }
}

/** A job that is stopped or fails may have added pages, so the page is loaded again then too. */
async function read(batch) {
  let done = false;
  await follow(post(`${batch}/read`), () => {
    done = true;
  });
  if (done) return;
  const message = byId("message");
  const note = [message.firstElementChild.textContent, message.className];
  if (!(await post(`${batch}/drop`).catch(() => null))) return; // quizgen has gone
  sessionStorage.setItem(NOTE, JSON.stringify(note));
  history.replaceState(null, "", "#scans");
  location.reload();
}

/** The files in a dropped folder and in its folders, without those that the system keeps there. */
async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const entries = [];
  for (let some = await next(); some.length; some = await next()) entries.push(...some);
  const own = entries.filter(({ name }) => !SYSTEM_FILE.test(name));
  own.sort((one, other) => one.name.localeCompare(other.name));
  return (await Promise.all(own.map(filesIn))).flat();
}

function stop(event) {
  event.preventDefault();
  stopping = true;
}

dialog.querySelector("button").addEventListener("click", stop);
dialog.addEventListener("cancel", stop);
input.addEventListener("change", () => {
  if (input.files.length) send([...input.files]);
  input.value = "";
});
byId("scans").addEventListener("dragover", (event) => event.preventDefault());
byId("scans").addEventListener("drop", (event) => {
  event.preventDefault();
  const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
  });
  Promise.all(found).then((files) => send(files.flat()), complain);
});
addEventListener("beforeunload", (event) => dialog.open && event.preventDefault());

if (sessionStorage.getItem(NOTE)) tell(...JSON.parse(sessionStorage.getItem(NOTE)));
sessionStorage.removeItem(NOTE);
