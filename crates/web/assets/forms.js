// Sends each form that has `data-api="METHOD /path"` to the API, with its fields and the JSON in its `data-with`. Then
// it goes to `data-then`, in which `{id}` is the answer's, or shows the part `data-refresh` again, or reloads.

import { all, call, cause, filled, labelCells, one, pause, refresh, say } from "./api.js";

/** @typedef {{id?: string | number, token?: string, kept?: [number, string][], unfinished?: string}} Answer */

/** Forms that leave the page in place are sent one after another, so that quick clicks lose none. */
let turn = Promise.resolve();

/**
 * @param {HTMLFormElement} form
 * @param {string} api
 * @returns {Promise<void>}
 */
async function send(form, api) {
  const [method = "", path = ""] = api.split(" ");
  const fields = filled(form);
  const file = /** @type {HTMLInputElement | null} */ (form.querySelector("[type=file]"))?.files?.[0];
  // A choice from the roster reads "Ada Quill (E1)", and is sent as its key.
  for (const input of /** @type {HTMLInputElement[]} */ (all("[data-roster]", form))) {
    const picked = all("option", one("#roster-people")).find(
      (it) => it.getAttribute("value") === input.value,
    );
    if (!picked) throw new Error("Choose one of the people whom the roster offers as you type.");
    fields[input.name] = picked.dataset.key ?? "";
  }
  /** @type {HTMLInputElement[]} */
  const ticks = all("[data-list]", form);
  const lists = Object.fromEntries(ticks.map(({ name }) => [name, new FormData(form).getAll(name)]));
  /** @type {Answer | Answer[]} */
  const answers = await (method === "DELETE"
    ? call(method, `${path}?${new URLSearchParams(fields)}`)
    : call(method, path, file ?? { ...JSON.parse(form.dataset.with ?? "{}"), ...fields, ...lists }));
  const answer = (Array.isArray(answers) ? answers[0] : answers) ?? {};
  const next =
    form.dataset.then && new URL(form.dataset.then.replace("{id}", String(answer.id)), location.href);
  if (answer.token)
    one("output", form).textContent = `Copy it now, as it is not shown again: ${answer.token}`;
  else if (answer.unfinished) say(`So far ${answer.unfinished}.`);
  else if (answer.kept?.[0]) say(`The earlier reading is kept: ${answer.kept[0][1]}`);
  else if (form.dataset.refresh) await refresh(form.dataset.refresh);
  else if (form.dataset.done) {
    form.reset();
    one("output", form).textContent = form.dataset.done;
  } else if (next && next.pathname + next.search !== location.pathname + location.search)
    location.assign(next);
  else location.reload();
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const { api, confirm: question, busyLabel } = form.dataset;
  if (busyLabel) one("button", form).textContent = busyLabel;
  if (!api || event.defaultPrevented) return;
  event.preventDefault();
  if (question && !confirm(question)) return;
  /** @type {HTMLButtonElement[]} */
  const buttons = all("button", form);
  say("");
  for (const button of buttons) button.disabled = true;
  turn = turn
    .then(() => send(form, api))
    .catch((error) => say(cause(error)))
    .then(() => {
      for (const button of buttons) button.disabled = false;
      if (form.matches("[data-on-choice]")) form.reset();
    });
});

document.addEventListener("change", (event) => {
  const form = /** @type {HTMLElement} */ (event.target).closest("form");
  if (form?.matches("[data-on-choice]")) form.requestSubmit();
});

document.addEventListener("input", async (event) => {
  const input = /** @type {HTMLInputElement} */ (event.target);
  const typed = input.value;
  if (
    !input.matches("[data-roster]") ||
    all("#roster-people option").some((it) => it.getAttribute("value") === typed)
  )
    return;
  /** @type {{items: {name: string, id: string, unit: string | null, key: string}[]}} */
  const found = await call("GET", `/api/v1/roster?${new URLSearchParams({ name: typed, limit: "12" })}`);
  if (input.value !== typed) return;
  const options = found.items.map(({ name, id, unit, key }) => {
    const option = new Option(unit ?? "", id || unit ? `${name} (${id || unit})` : name);
    option.dataset.key = key;
    return option;
  });
  one("#roster-people").replaceChildren(...options);
});

one("#toast").addEventListener("click", () => say(""));
labelCells();

// A part that has `data-poll` is shown again until it has not.
for (let busy = all("[data-poll]")[0]; busy; busy = all("[data-poll]")[0]) {
  await pause();
  await refresh(`#${busy.id}`).catch(() => {});
}
