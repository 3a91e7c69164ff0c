// Calls to the API, and what every page does with their answers.

/** A request that the server turned down, or that never reached it. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message.charAt(0).toUpperCase() + message.slice(1));
    this.code = code;
  }
}

/**
 * @template T
 * @param {string} method
 * @param {string} url
 * @param {object} [body] A file, or what is sent as JSON.
 * @returns {Promise<T>}
 */
export async function call(method, url, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(url, {
    method,
    headers: isJson ? { "content-type": "application/json" } : {},
    body: isJson ? JSON.stringify(body) : body,
  }).catch(() => {
    throw new Refusal("unreachable", "The server can't be reached, or the file can't be read. Try again.");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) {
    throw new Refusal(
      answer.error?.code ?? "",
      answer.error?.message ?? `The server answered ${response.status}.`,
    );
  }
  return answer;
}

/**
 * An element that the page is known to have.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function one(selector, within = document) {
  const found = within.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {T[]}
 */
export function all(selector, within = document) {
  return /** @type {T[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string} className
 * @param {string} [textContent]
 * @returns {HTMLElementTagNameMap[T]}
 */
export function make(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

/**
 * Waits for as long as a page does between two looks at the server.
 * @returns {Promise<void>}
 */
export function pause() {
  return new Promise((resume) => setTimeout(resume, 700));
}

/**
 * Gives each cell its column's heading, which a narrow window shows beside it.
 * @param {ParentNode} [within]
 * @returns {void}
 */
export function labelCells(within = document) {
  for (const cell of /** @type {HTMLTableCellElement[]} */ (all(".scroll td:not([colspan])", within))) {
    const [headings, row] = [cell.closest("table")?.rows[0]?.cells, cell.closest("tr")?.cells];
    cell.dataset.label = headings?.[cell.cellIndex + headings.length - (row?.length ?? 0)]?.textContent ?? "";
  }
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function cause(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Shows a message until the next one. An empty one clears it.
 * @param {string} message
 * @returns {void}
 */
export function say(message) {
  one("#toast").textContent = message;
}

/**
 * Replaces one part of the page with the server's present version of it.
 * @param {string} selector
 * @returns {Promise<void>}
 */
export async function refresh(selector) {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  const [fresh, shown] = [page.querySelector(selector), one(selector)];
  labelCells(page);
  // The session has ended, or the record has been deleted.
  if (!fresh) location.reload();
  else if (!fresh.isEqualNode(shown)) shown.replaceWith(fresh);
}

/**
 * The fields of a form that are filled in.
 * @param {HTMLFormElement} form
 * @returns {Record<string, string>}
 */
export function filled(form) {
  const pairs = [...new FormData(form)].filter(([, value]) => typeof value === "string" && value !== "");
  return Object.fromEntries(pairs.map(([name, value]) => [name, String(value)]));
}
