// Sends the files that are chosen or dropped, and follows their reading.

import { all, call, cause, filled, one, pause, Refusal, refresh, say } from "./api.js";

/** @typedef {{name: string, file: File}} Chosen */
/** @typedef {{id: number, state: string, failures: {source: string, error: {message: string}}[]}} Upload */

const AT_ONCE = 3;
/** What an operating system or an editor leaves in a folder. */
const LITTER = /(^|\/)(\.|~\$|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/;

/** @type {HTMLFormElement} */
const form = one("#upload");
const to = form.dataset.to ? Number(form.dataset.to) : undefined;
let sending = 0;

/**
 * @param {string} name
 * @param {string} why
 * @returns {void}
 */
function refuse(name, why) {
  one("#refused").append(Object.assign(document.createElement("li"), { textContent: `${name}: ${why}` }));
}

/**
 * @param {string} words
 * @param {number} share
 * @returns {void}
 */
function progress(words, share) {
  one("#sending").hidden = words === "";
  one("#sending span").textContent = words;
  one("#sending progress").setAttribute("value", String(share));
}

/**
 * Sends each file, and gives the upload's address once all are stored.
 * @param {Chosen[]} files
 * @returns {Promise<string>}
 */
async function send(files) {
  /** @type {Upload} */
  const { id } = await call("POST", "/api/v1/uploads", { ...filled(form), to });
  const [url, limit, waiting] = [`/api/v1/uploads/${id}`, Number(form.dataset.limit), files.values()];
  let done = 0;
  const sender = async () => {
    for (const { name, file } of waiting) {
      progress(`Sent ${done} of ${files.length} files`, done / files.length);
      try {
        if (file.size > limit)
          throw new Refusal(
            "too_large",
            `it is larger than ${limit / 2 ** 20} MiB, the most that this server takes.`,
          );
        await call("PUT", `${url}/files?${new URLSearchParams({ name })}`, file);
      } catch (error) {
        refuse(`${name} was not stored`, cause(error));
      }
      done += 1;
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, sender));
  await call("POST", `${url}/close`);
  return url;
}

/**
 * Shows a record again once the files that join it are read, or says why they did not join.
 * @param {string} url
 * @returns {Promise<void>}
 */
async function join(url) {
  progress("Reading", 1);
  /** @type {Upload} */
  let upload = await call("GET", url);
  while (upload.state !== "done") upload = await pause().then(() => call("GET", url));
  for (const { source, error } of upload.failures) refuse(source, error.message.split("; ")[0] ?? "");
  if (!one("#refused").hasChildNodes()) setTimeout(() => location.reload());
}

/**
 * @param {() => Promise<unknown>} work
 * @returns {Promise<void>}
 */
async function whileSending(work) {
  say("");
  one("#refused").replaceChildren();
  sending += 1;
  await work().catch((error) => say(cause(error)));
  if (!to) await refresh("#live").catch(() => {});
  sending -= 1;
  progress("", 0);
}

/**
 * @param {Chosen[]} chosen
 * @returns {Promise<void>}
 */
async function add(chosen) {
  const files = chosen.filter(({ name }) => !LITTER.test(name));
  if (files.length === 0) say("There are no files in that.");
  else await whileSending(() => send(files).then((url) => (to ? join(url) : undefined)));
}

/**
 * Has the register remember a blank form, and says what it found in it.
 * @param {File} file
 * @returns {Promise<void>}
 */
async function remember(file) {
  progress(`Reading ${file.name}`, 0);
  try {
    /** @type {{id: string, title: string | null, questions: number}} */
    const { id, title, questions } = await call("POST", "/api/v1/forms", file);
    const found = `“${title ?? file.name}”, with ${questions} ${questions === 1 ? "question" : "questions"}`;
    const link = Object.assign(document.createElement("a"), {
      href: `/forms/${id}`,
      textContent: "Check them",
    });
    one("#blanks").replaceChildren(`Remembered ${found}. `, link, ", and then add its returns.");
  } catch (error) {
    refuse(file.name, cause(error));
  }
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Chosen[]>}
 */
async function walk(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((got, failed) =>
      /** @type {FileSystemFileEntry} */ (entry).file(got, failed),
    );
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Chosen[]} */
  const found = [];
  // A folder gives its entries a hundred at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((got, failed) => reader.readEntries(got, failed));
    if (some.length === 0) return found;
    found.push(...(await Promise.all(some.map(walk))).flat());
  }
}

for (const input of /** @type {HTMLInputElement[]} */ (all("[type=file]", form))) {
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    if (input.id === "blank") for (const file of files) void whileSending(() => remember(file));
    else void add(files.map((file) => ({ name: file.webkitRelativePath || file.name, file })));
    input.value = "";
  });
}
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("beforeunload", (event) => sending > 0 && event.preventDefault());

if (!to) {
  one("#examples").addEventListener("click", () =>
    whileSending(() => call("POST", "/api/v1/examples", { reader: filled(form).reader })),
  );
  addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("dragging");
  });
  addEventListener("dragleave", () => form.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("dragging");
    const dropped = [...(event.dataTransfer?.items ?? [])].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? walk(entry) : file ? [{ name: file.name, file }] : [];
    });
    Promise.all(dropped).then(
      (lists) => add(lists.flat()),
      (error) => say(cause(error)),
    );
  });
  // A server that is restarting is simply asked again.
  for (;;) {
    await pause();
    if (sending > 0 || document.querySelector("[data-busy]")) await refresh("#live").catch(() => {});
  }
}
