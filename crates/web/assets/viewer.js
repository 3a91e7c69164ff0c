// Shows a record's documents, and lays the places of its evidence on them.

import { all, call, make, one } from "./api.js";
import { runsOf, sheetOf } from "./blocks.js";

/** @import { Block } from "./blocks.js" */

/** @typedef {[number, number, number, number]} Box Left, top, right and bottom, as fractions of a page. */
/** @typedef {{file: string, quote: string, start: number, end: number, page: number | null, bbox: Box | null}} Evidence */
/** @typedef {{text: string, pages: [number, number][], words: [number, number, number, Box][], blocks: Block[], excerpts?: {at: number, start: number}[]}} Text */
/** @typedef {Text & {element: HTMLElement, sheets: HTMLElement[], letters: string[]}} Shown */
/** @typedef {{document: number, start?: number, end?: number, page?: number, bbox?: Box}} Place */
/** @typedef {{owner: HTMLElement, start: number, end: number}} Stretch */

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4];
const MOST_PICTURES = 40;
const scroller = one("#sheets");
let zoom = 1;
/** @type {Shown[]} */
export const documents = [];
/**
 * The elements of the panel that each highlight belongs to.
 * @type {WeakMap<Element, HTMLElement[]>}
 */
const owners = new WeakMap();

/**
 * @param {HTMLElement} element
 * @param {number} page
 * @returns {string}
 */
function picture(element, page) {
  // A few sizes, so that a small change of zoom draws nothing again.
  const width = Math.ceil((scroller.clientWidth * zoom * devicePixelRatio) / 800) * 800;
  return `${element.dataset.url}/pages/${page}?width=${Math.max(width, 1600)}`;
}

/**
 * @param {HTMLElement} element
 * @param {[number, number]} size
 * @param {number} page
 * @returns {HTMLElement}
 */
function sheet(element, [width, height], page) {
  const made = make("div", "sheet");
  made.style.aspectRatio = `${width} / ${height}`;
  const alt = `Page ${page} of ${element.dataset.name}`;
  made.append(
    Object.assign(new Image(), { loading: "lazy", draggable: false, alt, src: picture(element, page) }),
  );
  return made;
}

/**
 * Shows what pages there are of a file that has no text, such as a scan that could not be read.
 * @param {HTMLElement} element
 * @returns {Promise<void>}
 */
async function showPictures(element) {
  for (let page = 1; page <= MOST_PICTURES; page += 1) {
    const image = Object.assign(new Image(), {
      alt: `Page ${page} of ${element.dataset.name}`,
      src: picture(element, page),
    });
    const isDrawn = await image.decode().then(
      () => true,
      () => false,
    );
    if (!isDrawn && page === 1)
      element.append(make("p", "notice", "This file can't be shown here. Download it to look at it."));
    if (!isDrawn) return;
    element.appendChild(make("div", "sheet picture")).append(image);
  }
}

/**
 * The text's characters at their offsets, which count Unicode scalar values. A shared sheet's other rows are holes.
 * @param {Text} text
 * @returns {string[]}
 */
function lettersOf({ text, excerpts }) {
  const own = Array.from(text);
  if (!excerpts) return own;
  /** @type {string[]} */
  const letters = [];
  for (const [number, { at, start }] of excerpts.entries()) {
    for (const [within, letter] of own.slice(at, excerpts[number + 1]?.at).entries())
      letters[start + within] = letter;
  }
  return letters;
}

/**
 * @param {HTMLElement} element
 * @returns {Promise<Shown>}
 */
async function open(element) {
  /** @type {Text} */
  const text = await call("GET", `${element.dataset.url}/text`).catch(() => {
    void showPictures(element);
    return { text: "", pages: [], words: [], blocks: [] };
  });
  const [sheets, letters] = [text.pages.map((size, at) => sheet(element, size, at + 1)), lettersOf(text)];
  const name = element.dataset.part ?? element.dataset.name ?? "";
  if (sheets.length === 0 && text.text) sheets.push(sheetOf(name, text.text, text.blocks, letters.length));
  element.append(...sheets);
  return { ...text, element, sheets, letters };
}

/** @returns {Promise<void>} */
export async function load() {
  documents.push(...(await Promise.all(all(".document").map(open))));
}

/**
 * @param {HTMLElement} owner
 * @returns {Evidence[]}
 */
function evidenceOf(owner) {
  return JSON.parse(owner.dataset.evidence ?? "[]") ?? [];
}

/**
 * The document and the stretch that evidence is of. Several documents can have one name, and evidence that was cut
 * from another reader's text is found by its words.
 * @param {Evidence} evidence
 * @returns {{shown: Shown, start: number, end: number} | undefined}
 */
function locate({ file, quote, start, end }) {
  const named = documents.filter((it) => it.element.dataset.name === file);
  const exact = named.find((it) => it.letters.slice(start, end).join("").startsWith(quote));
  if (exact) return { shown: exact, start, end };
  const shown = named.find((it) => it.text.includes(quote)) ?? named[0];
  const from = shown && nearest(shown, quote, start)?.[0];
  return shown && { shown, start: from ?? 0, end: from === undefined ? 0 : from + end - start };
}

/**
 * The stretch with these words that is nearest to an offset, whatever their case and spacing.
 * @param {Shown} shown
 * @param {string} words
 * @param {number} near
 * @returns {[number, number] | undefined}
 */
function nearest(shown, words, near) {
  const pattern = words
    .trim()
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/\s+/g, "\\s+");
  const from = shown.letters.slice(0, near).join("").length;
  // An answer follows its question, so a later match is taken to be nearer.
  const distance = (/** @type {number} */ at) => (at >= from ? at - from : 4 * (from - at));
  const [best] = [...shown.text.matchAll(new RegExp(pattern, "giu"))].sort(
    (a, b) => distance(a.index) - distance(b.index),
  );
  if (!best?.[0]) return undefined;
  const start = Array.from(shown.text.slice(0, best.index)).length;
  return [start, start + Array.from(best[0]).length];
}

/**
 * @param {HTMLElement | undefined} page
 * @param {Box} box
 * @param {string} className
 * @returns {HTMLElement}
 */
export function box(page, [left, top, right, bottom], className) {
  const spot = make("div", className);
  spot.style.inset = [top, 1 - right, 1 - bottom, left].map((edge) => `${100 * edge}%`).join(" ");
  page?.append(spot);
  return spot;
}

/**
 * @param {HTMLElement} spot
 * @param {HTMLElement[]} own
 * @returns {HTMLElement}
 */
function owned(spot, own) {
  owners.set(spot, own);
  spot.classList.toggle(
    "silent",
    own.every((it) => it.dataset.outcome === "NOT_STATED"),
  );
  return spot;
}

/**
 * Writes a text again, with a mark for each piece that some evidence covers.
 * @param {Shown} shown
 * @param {Stretch[]} stretches
 * @returns {void}
 */
function markText({ letters, sheets: [sheet] }, stretches) {
  for (const { element, start: first, end: last } of sheet ? runsOf(sheet) : []) {
    const inside = stretches.filter((it) => it.start < last && first < it.end);
    const edges = inside.flatMap((it) => [Math.max(it.start, first), Math.min(it.end, last)]);
    const cuts = [...new Set([first, last, ...edges])].sort((a, b) => a - b);
    const pieces = cuts.slice(0, -1).map((start, at) => {
      // A pilcrow parts the paragraphs of a cell.
      const words = letters
        .slice(start, cuts[at + 1])
        .join("")
        .replaceAll("¶", element.matches("td, th") ? "\n" : "¶");
      const own = inside.filter((it) => it.start <= start && start < it.end).map((it) => it.owner);
      return own.length === 0 ? words : owned(make("mark", "spot", words), own);
    });
    element.replaceChildren(...pieces);
  }
}

/**
 * Shows a value among the words around it, so that a conflict's places can be seen side by side.
 * @param {HTMLElement} option
 * @returns {void}
 */
function snippet(option) {
  const [evidence] = evidenceOf(option);
  const [found, into] = [evidence && locate(evidence), one(".snippet", option)];
  if (!evidence || !found) return;
  const { shown, start, end } = found;
  const size = shown.pages[(evidence.page ?? 0) - 1];
  if (size && evidence.page && evidence.bbox) {
    const [page, [left, top, right, bottom]] = [sheet(shown.element, size, evidence.page), evidence.bbox];
    const across = Math.min(Math.max((left + right) / 2, 0.26), 0.74);
    page.style.translate = `${-100 * across}% ${-50 * (top + bottom)}%`;
    box(page, evidence.bbox, "spot on");
    into.replaceChildren(page);
  } else {
    const words = (/** @type {number} */ from, /** @type {number} */ to) =>
      shown.letters.slice(Math.max(from, 0), to).join("");
    const [before, after] = [
      words(start - 50, start)
        .split("\n")
        .at(-1),
      words(end, end + 30).split("\n")[0],
    ];
    into.replaceChildren(before ?? "", make("mark", "spot on", words(start, end)), after ?? "");
  }
}

/**
 * Draws the highlights of all that has evidence.
 * @param {HTMLElement[]} holders
 * @returns {void}
 */
export function draw(holders) {
  for (const spot of all("div.spot", scroller)) spot.remove();
  /** @type {Map<Shown, Stretch[]>} */
  const stretches = new Map(documents.filter((it) => it.pages.length === 0).map((it) => [it, []]));
  /** @type {Map<string, HTMLElement[]>} */
  const drawn = new Map();
  for (const owner of holders) {
    for (const evidence of evidenceOf(owner)) {
      const found = locate(evidence);
      if (!found) continue;
      stretches.get(found.shown)?.push({ owner, ...found });
      if (!evidence.page || !evidence.bbox) continue;
      const key = [documents.indexOf(found.shown), evidence.page, ...evidence.bbox].join();
      const own = drawn.get(key) ?? [];
      drawn.set(key, own);
      if (own.push(owner) === 1)
        owned(box(found.shown.sheets[evidence.page - 1], evidence.bbox, "spot"), own);
    }
  }
  for (const [shown, all] of stretches) markText(shown, all);
  for (const option of holders.filter((it) => it.matches(".option"))) snippet(option);
}

/**
 * Lights the places of one holder of evidence, and brings the first into view unless one is.
 * @param {HTMLElement | undefined} owner
 * @returns {void}
 */
export function light(owner) {
  const lit = all(".spot", scroller).filter((spot) =>
    spot.classList.toggle("on", !!owner && ownersOf(spot).includes(owner)),
  );
  const view = scroller.getBoundingClientRect();
  const isSeen = (/** @type {DOMRect} */ it) =>
    it.top >= view.top && it.bottom <= view.bottom && it.left >= view.left && it.left < view.right;
  if (!lit.some((spot) => isSeen(spot.getBoundingClientRect())))
    lit[0]?.scrollIntoView({ block: "center", inline: "center" });
}

/**
 * @param {Element} spot
 * @returns {HTMLElement[]}
 */
export function ownersOf(spot) {
  return owners.get(spot) ?? [];
}

/**
 * @param {number} step 1 to zoom in, -1 to zoom out, and 0 to fit the width.
 * @returns {void}
 */
export function zoomBy(step) {
  const middle = (scroller.scrollTop + scroller.clientHeight / 2) / scroller.scrollHeight;
  zoom = step === 0 ? 1 : (ZOOMS[ZOOMS.indexOf(zoom) + step] ?? zoom);
  scroller.style.setProperty("--zoom", String(zoom));
  one("#zoom").textContent = `${100 * zoom}%`;
  for (const { element } of documents) {
    for (const [at, image] of all("img", element).entries()) {
      if (image.getAttribute("src") !== picture(element, at + 1))
        image.setAttribute("src", picture(element, at + 1));
    }
  }
  scroller.scrollTop = middle * scroller.scrollHeight - scroller.clientHeight / 2;
  scroller.querySelector(".spot.on")?.scrollIntoView({ block: "center", inline: "center" });
}
