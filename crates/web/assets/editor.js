// The form for a correction, and the marking of its place in a document.

import { all, filled, one, Refusal } from "./api.js";
import { box, documents, locate, nearest } from "./viewer.js";

/** @import { Box, Evidence, Place } from "./viewer.js" */
/** @typedef {{action: string, item?: HTMLElement, before: Record<string, string>, marked?: {place: Place, words: string}}} Editing */

const scroller = one("#sheets");
/** @type {Editing | undefined} */
let editing;

/** @returns {HTMLFormElement} */
function form() {
  return one("#editor");
}

/** @returns {HTMLInputElement[]} */
function inputs() {
  return all("[data-of=row] [name], [data-of=about] [name], [data-of=field] [name]", form());
}

/** @returns {boolean} */
export function isOpen() {
  return editing !== undefined;
}

/**
 * Shows the fields that a row of the chosen outcome can have.
 * @returns {void}
 */
export function fit() {
  for (const label of all("[data-for]", form())) {
    const isShown = label.dataset.for?.split(" ").includes(filled(form()).outcome ?? "") ?? false;
    label.hidden = !isShown;
    /** @type {HTMLInputElement} */ (one("[name]", label)).disabled = !isShown;
  }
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
  const parts = isNew ? ["add", sort, "ground"] : action === "correct" ? [sort, "ground"] : [];
  form().reset();
  for (const part of /** @type {HTMLFieldSetElement[]} */ (all("fieldset", form()))) {
    part.hidden = ![...parts, "note"].includes(part.dataset.of ?? "");
    part.disabled = part.hidden;
  }
  const said = (/** @type {unknown} */ it) =>
    typeof it === "boolean" ? (it ? "yes" : "no") : String(it ?? "");
  for (const input of inputs()) input.value = said(value[input.name]);
  const section = form().querySelector("[name=section]");
  if (section instanceof HTMLInputElement && item?.dataset.outcome) section.value = item.dataset.name ?? "";
  editing = {
    action,
    item,
    before: isNew ? {} : Object.fromEntries(inputs().map((it) => [it.name, it.value])),
  };
  (isNew || !item ? one("#missed") : item).append(form());
  form().hidden = false;
  one(".problem", form()).textContent = "";
  one("button", form()).textContent = { flag: "Flag as misread", remove: "Remove the row" }[action] ?? "Save";
  scroller.classList.toggle("marking", parts.length > 0);
  fit();
  const first =
    value.outcome === "EXTRACTED" && action === "correct" && sort === "row"
      ? "[name=entity]"
      : "[name]:enabled";
  one(first, form()).focus();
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
 * The place of some typed words: the nearest to the item, in its own document first.
 * @param {string} words
 * @param {HTMLElement | undefined} item
 * @returns {Place}
 */
function find(words, item) {
  /** @type {Evidence[]} */
  const [evidence] = JSON.parse(item?.dataset.evidence ?? "[]");
  const near = evidence && locate(evidence);
  for (const shown of near ? [near.shown, ...documents] : documents) {
    const found = nearest(shown, words, shown === near?.shown ? near.start : 0);
    if (found) return { document: documents.indexOf(shown), start: found[0], end: found[1] };
  }
  throw new Refusal(
    "invalid",
    "Those words are in no document of this record. Mark the place, or give a source.",
  );
}

/**
 * The review that the form describes.
 * @returns {Record<string, unknown>}
 */
export function request() {
  if (!editing) return {};
  const { action, item, before, marked } = editing;
  const { quote, source, note, name, section } = filled(form());
  const isChanged = (/** @type {HTMLInputElement} */ it) =>
    it.name === "outcome" || it.value !== (before[it.name] ?? "");
  const changed = inputs().filter((it) => it.matches(":enabled") && (isChanged(it) || it.name === "value"));
  const values = { ...Object.fromEntries(changed.map((it) => [it.name, it.value])), section };
  const place = quote ? (quote === marked?.words ? marked.place : find(quote, item)) : undefined;
  return {
    action,
    item: action === "add" ? undefined : item?.dataset.key,
    name,
    values,
    place,
    source,
    note,
  };
}

/**
 * @param {Place} place
 * @param {string} quote
 * @returns {void}
 */
function mark(place, quote) {
  const words = quote.replace(/\s+/g, " ").trim() || `A box on page ${place.page}`;
  if (editing) editing.marked = { place, words };
  /** @type {HTMLInputElement} */ (one("[name=quote]", form())).value = words;
}

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (!scroller.matches(".marking") || !selection?.rangeCount || selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  const at = documents.findIndex(
    (it) => it.pages.length === 0 && it.sheets[0]?.contains(range.commonAncestorContainer),
  );
  const [sheet, before] = [documents[at]?.sheets[0], new Range()];
  if (!sheet || !range.toString().trim()) return;
  before.setStart(sheet, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = Array.from(before.toString()).length;
  mark({ document: at, start, end: start + Array.from(range.toString()).length }, range.toString());
});

scroller.addEventListener("pointerdown", (down) => {
  const sheet = /** @type {HTMLElement} */ (down.target).closest("div.sheet");
  const shown = documents.find((it) => it.element.contains(sheet));
  if (!scroller.matches(".marking") || !(sheet instanceof HTMLElement) || !shown) return;
  const page = shown.sheets.indexOf(sheet) + 1;
  /** @type {(event: PointerEvent) => [number, number]} */
  const point = ({ clientX, clientY }) => {
    const { left, top, width, height } = sheet.getBoundingClientRect();
    const within = (/** @type {number} */ share) => Math.min(Math.max(share, 0), 1);
    return [within((clientX - left) / width), within((clientY - top) / height)];
  };
  const [x0, y0] = point(down);
  const drag = (/** @type {PointerEvent} */ event) => {
    const [x, y] = point(event);
    const words = shown.words.filter((word) => word[2] === page);
    /** @type {Box} */
    const dragged = [Math.min(x0, x), Math.min(y0, y), Math.max(x0, x), Math.max(y0, y)];
    const holds = (/** @type {Box} */ [l, t, r, b], /** @type {number} */ px, /** @type {number} */ py) =>
      l <= px && px <= r && t <= py && py <= b;
    // A click marks the word under it.
    const bbox =
      Math.hypot(x - x0, y - y0) > 0.005 ? dragged : words.find((word) => holds(word[3], x, y))?.[3];
    if (!bbox) return;
    const inside = words.filter(([, , , [l, t, r, b]]) => holds(bbox, (l + r) / 2, (t + b) / 2));
    for (const it of all(".draft")) it.remove();
    box(sheet, bbox, "spot draft");
    mark(
      { document: documents.indexOf(shown), page, bbox },
      shown.letters.slice(inside[0]?.[0] ?? 0, inside.at(-1)?.[1] ?? 0).join(""),
    );
  };
  const ended = new AbortController();
  down.preventDefault();
  drag(down);
  addEventListener("pointermove", drag, { signal: ended.signal });
  for (const end of ["pointerup", "pointercancel"])
    addEventListener(end, () => ended.abort(), { signal: ended.signal });
});
