// Sends each form that has `data-api="METHOD /path"` to the API, then goes to its `data-then` or reloads.

import { all, call, cause, filled, one, say } from "./api.js";

/**
 * @param {HTMLFormElement} form
 * @param {string} api
 * @returns {Promise<void>}
 */
async function send(form, api) {
  const [method = "", path = ""] = api.split(" ");
  const fields = filled(form);
  const file = /** @type {HTMLInputElement | null} */ (form.querySelector("[type=file]"))?.files?.[0];
  const url = path.replace("{name}", encodeURIComponent(fields.name ?? ""));
  /** @type {{token?: string, kept?: [number, string][]}} */
  const answer = await (method === "DELETE"
    ? call(method, `${url}?${new URLSearchParams(fields)}`)
    : call(method, url, file ?? fields));
  if (answer.token)
    one("output", form).textContent = `Copy it now, as it is not shown again: ${answer.token}`;
  else if (answer.kept?.[0]) say(`The earlier reading is kept: ${answer.kept[0][1]}`);
  else if (form.dataset.then) location.assign(form.dataset.then);
  else location.reload();
}

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const { api, confirm: question, busyLabel } = form.dataset;
  if (busyLabel) one("button", form).textContent = busyLabel;
  if (!api) return;
  event.preventDefault();
  if (question && !confirm(question)) return;
  /** @type {HTMLButtonElement[]} */
  const buttons = all("button", form);
  say("");
  for (const button of buttons) button.disabled = true;
  await send(form, api).catch((error) => say(cause(error)));
  for (const button of buttons) button.disabled = false;
});

one("#toast").addEventListener("click", () => say(""));

// A narrow window stacks a table's cells, each beside its heading.
for (const cell of /** @type {HTMLTableCellElement[]} */ (all("td:not([colspan])"))) {
  cell.dataset.label = cell.closest("table")?.rows[0]?.cells[cell.cellIndex]?.textContent ?? "";
}
