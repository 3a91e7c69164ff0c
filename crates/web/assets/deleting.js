// Deletes a person, and says what went and what stays.

import { call, cause, make, one, say } from "./api.js";

/** @typedef {{title: string, source: string, period: string | null}} Entry */
/** @typedef {{gone: Entry[], cut: string[], roster: boolean, may_be_theirs: Entry[], named_in: Entry[], unfinished: string | null}} Erased */

/** @type {HTMLFormElement} */
const form = one("#deleting");

/**
 * @param {string} heading
 * @param {string[]} lines
 * @returns {void}
 */
function list(heading, lines) {
  const items = make("ul", "", "");
  items.append(...lines.map((it) => make("li", "", it)));
  if (lines.length > 0) one("#result").append(make("h2", "", heading), items);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const also = new URLSearchParams({ also: new FormData(form).getAll("also").join(",") });
  /** @type {Erased | void} */
  const done = await call("DELETE", `/api/v1/people/${form.dataset.person}?${also}`).catch((it) =>
    say(cause(it)),
  );
  if (!done) return;
  const named = (/** @type {Entry} */ it) => [it.title, it.period, it.source].filter(Boolean).join(", ");
  form.hidden = true;
  one("h1").textContent = done.unfinished ? "Not finished" : "Deleted";
  one(".lead").textContent = done.unfinished
    ? `So far ${done.unfinished}. The server also tries again each minute.`
    : "";
  list("What went", [
    ...done.gone.map(named),
    ...done.cut.map((it) => `Their part of ${it}`),
    ...(done.roster ? ["Their line in the roster"] : []),
  ]);
  list("What stays and may be theirs", done.may_be_theirs.map(named));
  list("Other people's returns that name them", done.named_in.map(named));
});
