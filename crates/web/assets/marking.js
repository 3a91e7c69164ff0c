// Marks a place in a document, by selecting its words or dragging over a page.

import { all, one } from "./api.js";
import { offsetAt } from "./blocks.js";
import { box, documents } from "./viewer.js";

/** @import { Box, Place } from "./viewer.js" */

const scroller = one("#sheets");
/** @type {(place: Place, words: string) => void} */
let mark = () => {};

/**
 * @param {(place: Place, words: string) => void} handler What is told of each place that is marked.
 * @returns {void}
 */
export function onMark(handler) {
  mark = handler;
}

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (!scroller.matches(".marking") || !selection?.rangeCount || selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  const at = documents.findIndex((it) => it.sheets[0]?.contains(range.commonAncestorContainer));
  const letters = documents[at]?.letters;
  let start = offsetAt(range.startContainer, range.startOffset);
  if (!letters || start === undefined || !range.toString().trim()) return;
  // A triple click ends in the next cell, which in a sheet's row is far away.
  const length = Array.from(range.toString().trimEnd()).length;
  let end =
    range.endOffset > 0 ? (offsetAt(range.endContainer, range.endOffset) ?? start + length) : start + length;
  const isInWord = (/** @type {number} */ edge) =>
    /^[\p{L}\p{N}]{2}$/u.test(`${letters[edge - 1] ?? ""}${letters[edge] ?? ""}`);
  while (isInWord(start)) start -= 1;
  while (isInWord(end)) end += 1;
  mark({ document: at, start, end }, letters.slice(start, end).join(""));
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
