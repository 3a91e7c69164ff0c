// The form for a correction, and what it shows before it is saved.

import { all, call, cause, filled, make, one } from "./api.js";
import { onMark } from "./marking.js";

/** @import { Place } from "./viewer.js" */
/** @typedef {{place: Place, words: string}} Marked */
/** @typedef {{action: string, item?: HTMLElement, before: Record<string, string>, marked?: Marked}} Editing */
/** @typedef {{action: string, key?: string, name?: string, typed: [string, string][], marked?: Marked}} Typed */
/** @typedef {{alike: number, place: {before: string, after: string, evidence: {quote: string, page: number | null}} | null}} Preview */

/** How long typing must pause before its place is looked for. */
const PAUSE_MS = 150;
const scroller = one("#sheets");
/** @type {Editing | undefined} */
let editing;
let timer = 0;

/** @returns {HTMLFormElement} */
export function form() {
  return one("#editor");
}

/**
 * @param {string} [selector]
 * @returns {HTMLInputElement[]}
 */
function inputs(selector = ":is([data-of=row], [data-of=about], [data-of=field]) [name]") {
  return all(selector, form());
}

/** @returns {boolean} */
export function isOpen() {
  return editing !== undefined;
}

/**
 * What has been typed since the form was opened, if anything has.
 * @returns {Typed | undefined}
 */
export function typed() {
  if (!editing) return undefined;
  const { action, item, before, marked } = editing;
  const changed = inputs("[name]:not([type=checkbox])").filter((it) => it.value !== before[it.name]);
  if (changed.length === 0) return undefined;
  return {
    action,
    key: item?.dataset.key,
    name: item?.dataset.name,
    typed: changed.map((it) => [it.name, it.value]),
    marked,
  };
}

/**
 * Opens the form again with what was typed, on the same item or else in its section.
 * @param {Typed} earlier
 * @returns {void}
 */
export function reopen({ action, key, name, typed, marked }) {
  const items = all(".item:not(.removed)");
  const item = items.find((it) => it.dataset.key === key) ?? items.find((it) => it.dataset.name === name);
  open(item ? action : "add", item);
  for (const [field, value] of typed) for (const input of inputs(`[name=${field}]`)) input.value = value;
  if (editing) editing.marked = marked;
  fit();
}

/**
 * Shows the fields that the chosen section and outcome need, and looks at the place again.
 * @returns {void}
 */
export function fit() {
  const { outcome = "", section } = filled(form());
  for (const part of all("[data-for], #new-section", form())) {
    part.hidden = part.dataset.for ? !part.dataset.for.split(" ").includes(outcome) : section !== undefined;
    /** @type {HTMLInputElement} */ (one("[name]", part)).disabled = part.hidden;
  }
  clearTimeout(timer);
  timer = setTimeout(preview, PAUSE_MS);
}

/**
 * Shows the words that would be cited, and offers other returns that have the same answer.
 * @returns {Promise<void>}
 */
async function preview() {
  const asked = JSON.stringify(request());
  if (!editing) return;
  const url = `/api/v1/records/${one(".review").dataset.record}/previews`;
  /** @type {Preview | string} */
  const answer = await call("POST", url, { ...request(), seen: "" }).catch(cause);
  if (!editing || asked !== JSON.stringify(request())) return;
  const [shown, place] = [one("#place"), typeof answer === "string" ? undefined : answer.place];
  shown.classList.toggle("problem", typeof answer === "string");
  shown.replaceChildren(typeof answer === "string" ? answer : "");
  if (place) {
    const words = make("mark", "", place.evidence.quote || "a box with no words in it");
    shown.append(
      place.evidence.page ? `On page ${place.evidence.page}: ` : "It will cite: ",
      place.before,
      words,
      place.after,
    );
  }
  if (typeof answer === "string") return;
  one("#alike").hidden = answer.alike === 0 || !["correct", "remove"].includes(editing.action);
  const others = answer.alike === 1 ? "1 other return that has" : `${answer.alike} other returns that have`;
  one("#alike span").textContent = `Do the same in the ${others} this answer`;
}

/**
 * @param {string} action `correct`, `add`, `flag` or `remove`.
 * @param {HTMLElement | undefined} item
 * @returns {void}
 */
export function open(action, item) {
  close();
  const isNew = action === "add";
  /** @type {Record<string, unknown>} */
  const value = isNew ? { outcome: "EXTRACTED", holder: "self" } : JSON.parse(item?.dataset.value ?? "{}");
  const sort = form().querySelector("[data-of=field]") ? "field" : "outcome" in value ? "row" : "about";
  const own = [sort, "ground", ...(sort === "row" ? ["section"] : [])];
  const parts = isNew ? ["add", ...own] : action === "correct" ? own : [];
  form().reset();
  for (const part of /** @type {HTMLFieldSetElement[]} */ (all("fieldset", form()))) {
    part.hidden = ![...parts, "note"].includes(part.dataset.of ?? "");
    part.disabled = part.hidden;
  }
  const said = (/** @type {unknown} */ it) =>
    typeof it === "boolean" ? (it ? "yes" : "no") : String(it ?? "");
  for (const input of inputs()) input.value = said(value[input.name]);
  for (const section of item?.dataset.outcome ? inputs("[name=section]") : [])
    section.value = item?.dataset.name ?? "";
  editing = { action, item, before: Object.fromEntries(inputs("[name]").map((it) => [it.name, it.value])) };
  (isNew || !item ? one("#missed") : item).append(form());
  form().hidden = false;
  one("#alike").hidden = true;
  for (const line of all("#place, p[role=alert]", form())) line.textContent = "";
  one("button", form()).textContent = { flag: "Flag as misread", remove: "Remove the row" }[action] ?? "Save";
  scroller.classList.toggle("marking", parts.length > 0);
  fit();
  const isRow = action === "correct" && sort === "row";
  const first = one(
    isRow ? `[name=${value.outcome === "EXTRACTED" ? "entity" : "outcome"}]` : "[name]:enabled",
    form(),
  );
  first.focus();
  if (first instanceof HTMLInputElement) first.select();
  form().scrollIntoView({ block: "nearest" });
}

/** @returns {void} */
export function close() {
  editing = undefined;
  for (const it of all("#editor")) it.hidden = true;
  for (const it of all(".draft")) it.remove();
  scroller.classList.remove("marking");
}

/**
 * The review that the form describes.
 * @returns {Record<string, unknown>}
 */
export function request() {
  if (!editing) return {};
  const { action, item, before, marked } = editing;
  const { quote: given, entity, source, note, name, section, heading, alike } = filled(form());
  // A name that was missed is most often its own place.
  const isMissed = action === "add" || before.outcome === "NOT_STATED";
  const quote = given ?? (isMissed && !source ? entity : undefined);
  const isSent = (/** @type {HTMLInputElement} */ it) =>
    ["outcome", "value"].includes(it.name) || it.value !== (action === "add" ? "" : before[it.name]);
  const sent = inputs().filter((it) => it.matches(":enabled") && isSent(it));
  const values = {
    ...Object.fromEntries(sent.map((it) => [it.name, it.value])),
    section: section ?? heading,
  };
  const place = quote !== undefined && quote === marked?.words ? marked.place : undefined;
  const key = action === "add" ? undefined : item?.dataset.key;
  return {
    action,
    item: key,
    name,
    values,
    place,
    quote: place ? undefined : quote,
    source,
    note,
    alike: !!alike,
  };
}

onMark((place, quote) => {
  const words = quote.replace(/\s+/g, " ").trim() || `A box on page ${place.page}`;
  if (editing) editing.marked = { place, words };
  /** @type {HTMLInputElement} */ (one("[name=quote]", form())).value = words;
  fit();
});
