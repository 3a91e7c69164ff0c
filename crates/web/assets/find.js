// Sends a long list of names ahead, since it does not fit in an address.

import { call, cause, filled, one, say } from "./api.js";

const LONGEST_IN_ADDRESS = 1000;
/** @type {HTMLFormElement} */
const form = one("#find");
/** @type {HTMLInputElement} */
const chooser = one("[type=file]", form);

/**
 * @param {Blob} names
 * @returns {Promise<void>}
 */
async function search(names) {
  try {
    /** @type {{id: string}} */
    const { id } = await call("POST", "/api/v1/lists", names);
    const { name: _, ...rest } = filled(form);
    location.assign(`/find?${new URLSearchParams({ ...rest, list: id })}`);
  } catch (error) {
    say(cause(error));
    chooser.value = "";
  }
}

chooser.addEventListener("change", () => chooser.files?.[0] && search(chooser.files[0]));
form.addEventListener("submit", (event) => {
  const names = filled(form).name ?? "";
  if (names.length <= LONGEST_IN_ADDRESS) return;
  event.preventDefault();
  void search(new Blob([names]));
});
