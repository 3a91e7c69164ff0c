// Makes clicks and keys wait their turn while something is being saved, so that none is lost or misread.

import { all } from "./api.js";

/** @type {{work: () => Promise<void> | void, name?: string}[]} */
const waiting = [];
let isBusy = false;
/** @type {(error: unknown) => void} */
let report = () => {};

/**
 * @param {(error: unknown) => void} handler What is told of work that fails.
 * @returns {void}
 */
export function onFailure(handler) {
  report = handler;
}

/** @returns {boolean} */
export function busy() {
  return isBusy;
}

/**
 * Runs work once all that came before has ended. If any fails, what waited behind it is dropped, since it was meant
 * for a state that never came about.
 * @param {() => Promise<void> | void} work
 * @param {string} [name] Work of one name is not queued twice, as by a double click.
 * @returns {void}
 */
export function inTurn(work, name) {
  if (name && waiting.some((it) => it.name === name)) return;
  waiting.push({ work, name });
  if (!isBusy) void drain();
}

/** @returns {Promise<void>} */
async function drain() {
  isBusy = true;
  for (let next = waiting[0]; next; next = waiting[0]) {
    try {
      const result = next.work();
      if (result) await result;
      waiting.shift();
    } catch (error) {
      waiting.length = 0;
      report(error);
    }
  }
  isBusy = false;
}

/**
 * Does to the field that has the focus what a key would have done, had it not waited.
 * @param {KeyboardEvent} key
 * @param {HTMLElement} form
 * @returns {void}
 */
export function typeLate({ key, shiftKey }, form) {
  const field = document.activeElement;
  if (key === "Tab") {
    const fields = all(":is(input, select, button):enabled", form).filter((it) => it.offsetParent);
    const next = fields[fields.indexOf(/** @type {HTMLElement} */ (field)) + (shiftKey ? -1 : 1)];
    next?.focus();
    if (next instanceof HTMLInputElement) next.select();
  } else if (
    field instanceof HTMLInputElement &&
    field.type === "text" &&
    (key === "Backspace" || [...key].length === 1)
  ) {
    const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
    if (key === "Backspace")
      field.setRangeText("", start === end ? Math.max(start - 1, 0) : start, end, "end");
    else field.setRangeText(key, start, end, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
