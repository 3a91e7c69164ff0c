// Shows a document that has no pages: as its lines and tables, or as it was typed.

import { all, make } from "./api.js";

/** @typedef {[number, number]} Stretch */
/** @typedef {{lines?: Stretch[], table?: Stretch[][], answers?: [Stretch, Stretch][]}} Block */

/**
 * An element for some of the text, which knows its offsets.
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {Stretch} stretch
 * @returns {HTMLElement}
 */
function run(tag, [start, end]) {
  const made = make(tag, "run");
  Object.assign(made.dataset, { start, end });
  return made;
}

/**
 * @param {HTMLElement[][]} rows
 * @param {string} className
 * @returns {HTMLElement}
 */
function table(rows, className) {
  const [made, width] = [make("table", className), rows.reduce((most, it) => Math.max(most, it.length), 0)];
  for (const cells of rows) {
    made.insertRow().append(...cells);
    if (cells.length < width) cells.at(-1)?.setAttribute("colspan", String(width - cells.length + 1));
  }
  return made;
}

/**
 * @param {Block} block
 * @returns {HTMLElement}
 */
function shown({ lines, table: rows, answers }) {
  if (rows)
    return table(
      rows.map((row) => row.map((it) => run("td", it))),
      "",
    );
  if (answers)
    return table(
      answers.map(([question, answer]) => [run("th", question), run("td", answer)]),
      "answers",
    );
  const made = make("div", "lines");
  made.append(...(lines ?? []).map((it) => run("p", it)));
  return made;
}

/**
 * The empty sheet for a text. `fill` puts the words in.
 * @param {string} name
 * @param {string} text
 * @param {Block[]} blocks
 * @param {number} length
 * @returns {HTMLElement}
 */
export function sheetOf(name, text, blocks, length) {
  const isTyped = /\.(txt|md|markdown)$/i.test(name) && !blocks.some((it) => it.answers);
  // Wrapping would break the columns of a short table that is drawn in text.
  const isDrawn =
    text.length < 20_000 && /^.*\S {3,}\S.* {3,}\S|^[+|].*[+|]$/m.test(text) && !/.{160}/.test(text);
  if (isTyped || (isDrawn && blocks.every((it) => it.lines))) {
    const made = make("pre", isDrawn ? "sheet tabular" : "sheet");
    made.append(run("span", [0, length]));
    return made;
  }
  const made = make("article", "sheet flow");
  // A wide table scrolls, and the keyboard must be able to scroll it.
  made.tabIndex = 0;
  made.append(...blocks.map(shown));
  return made;
}

/**
 * @param {HTMLElement} sheet
 * @returns {{element: HTMLElement, start: number, end: number}[]}
 */
export function runsOf(sheet) {
  return all(".run", sheet).map((element) => ({
    element,
    start: Number(element.dataset.start),
    end: Number(element.dataset.end),
  }));
}

/**
 * The offset in the text of a point of a selection.
 * @param {Node} node
 * @param {number} offset
 * @returns {number | undefined}
 */
export function offsetAt(node, offset) {
  const within = (node instanceof Element ? node : node.parentElement)?.closest(".run");
  if (!(within instanceof HTMLElement)) return undefined;
  const before = new Range();
  before.setStart(within, 0);
  before.setEnd(node, offset);
  return Number(within.dataset.start) + Array.from(before.toString()).length;
}
