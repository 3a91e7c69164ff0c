// The review page: which item is chosen, the keys, and the sending of reviews.

import { all, call, cause, one, Refusal, refresh, say } from "./api.js";
import * as editor from "./editor.js";
import { documents, draw, light, load, ownersOf, zoomBy } from "./viewer.js";

const KEYS_OFF = "affiant-keys-off";
/** @type {Record<string, string>} */
const KEYS = {
  j: "down",
  k: "up",
  d: "doubt",
  v: "verify",
  c: "correct",
  f: "flag",
  x: "remove",
  u: "undo",
  m: "add",
  a: "finish",
  n: "next",
  "+": "in",
  "=": "in",
  "-": "out",
  0: "fit",
  "?": "keys",
};
const reviews = `/api/v1/records/${one(".review").dataset.record}/reviews`;
/** A place that a link pointed to. */
const pointed = document.createElement("span");
/** Each action waits for the one before it, so that fast typing loses none. */
let turn = Promise.resolve();
/** The key of the item that was verified last. */
let verified = "";

/** @returns {HTMLElement | undefined} */
function chosen() {
  return all(".item[aria-current]")[0];
}

/**
 * @param {HTMLElement | undefined} holder An item, or anything else that has evidence.
 * @returns {void}
 */
function choose(holder) {
  const item = holder?.closest(".item");
  if (item instanceof HTMLElement) {
    if (item !== chosen()) editor.close();
    chosen()?.removeAttribute("aria-current");
    item.setAttribute("aria-current", "true");
    if (!item.contains(document.activeElement)) item.focus({ preventScroll: true });
    item.scrollIntoView({ block: "nearest" });
  }
  if (holder) light(holder);
}

/**
 * @param {string} selector
 * @returns {HTMLElement | undefined} The next such item after the chosen one.
 */
function following(selector) {
  const items = all(".item");
  return items.slice(items.indexOf(chosen() ?? pointed) + 1).find((it) => it.matches(selector));
}

/** @returns {Promise<void>} */
async function reload() {
  const [key, at, isLogOpen] = [
    chosen()?.dataset.key,
    all(".item").indexOf(chosen() ?? pointed),
    all("#log[open]").length > 0,
  ];
  editor.close();
  await refresh("#panel");
  for (const log of all("#log")) log.toggleAttribute("open", isLogOpen);
  draw([...all("#panel [data-evidence]"), pointed]);
  choose(all(".item").find((it) => it.dataset.key === key) ?? all(".item")[at] ?? all(".item")[0]);
}

/**
 * @param {Record<string, unknown>} request
 * @returns {Promise<void>}
 */
async function send(request) {
  try {
    await call("POST", reviews, { ...request, seen: one("#panel").dataset.version });
  } catch (error) {
    // What was typed is shown in the message, since the form goes with the old panel.
    if (error instanceof Refusal && error.code === "conflict") {
      const typed = Object.values(request.values ?? {})
        .filter((it) => it && it !== "EXTRACTED")
        .join(", ");
      await reload();
      throw new Refusal(error.code, typed ? `${error.message}. You had typed: ${typed}` : error.message);
    }
    throw error;
  }
  await reload();
}

/**
 * @param {string} action
 * @param {HTMLElement} [button]
 * @returns {Promise<void> | void}
 */
function act(action, button) {
  const [item, items] = [chosen(), all(".item")];
  const may = (/** @type {ParentNode | undefined} */ within) =>
    !!within?.querySelector(`[data-do="${action}"]`);
  switch (action) {
    case "down":
      return choose(following(".item"));
    case "up":
      return choose(items[items.indexOf(item ?? pointed) - 1]);
    case "doubt":
      return choose(following(".doubtful") ?? all(".doubtful")[0]);
    case "show":
      return choose(/** @type {HTMLElement} */ (button?.closest("[data-evidence]")));
    case "jump":
      return documents[Number(button?.dataset.document)]?.element.scrollIntoView();
    case "in":
    case "out":
    case "fit":
      return zoomBy({ in: 1, out: -1, fit: 0 }[action]);
    case "keys":
      return /** @type {HTMLDialogElement} */ (one("#keys")).showModal();
    case "next":
      return all("#next")[0]?.click();
    case "cancel":
      editor.close();
      return item?.focus();
    case "send":
      return send(JSON.parse(button?.dataset.request ?? "{}"));
    case "choose":
      return button && send({ action, item: item?.dataset.key, choice: Number(button.dataset.choice) });
    case "add":
      return may(document) ? editor.open(action, item) : undefined;
    case "finish": {
      const isDue = may(document) && all(".item.open, #panel header .reopened").length > 0;
      return isDue ? send({ action: "verify" }).then(() => act("next")) : act("next");
    }
  }
  // Verifying moves on, so an undo straight after it means the item that was left.
  const left = items.find((it) => it.dataset.key === verified);
  if (action === "undo" && !may(item) && may(left)) {
    verified = "";
    choose(left);
    return act(action);
  }
  if (!may(item)) return;
  if (action === "verify") verified = item?.dataset.key ?? "";
  if (action === "undo") return send({ action, review: Number(item?.dataset.undo) });
  if (action === "verify")
    return send({ action, item: item?.dataset.key }).then(() => choose(following(".open")));
  return editor.open(action, item);
}

/**
 * @param {() => Promise<void> | void} work
 * @returns {void}
 */
function inTurn(work) {
  turn = turn
    .then(() => say(""))
    .then(work)
    .catch((error) => {
      if (editor.isOpen()) one("#editor .problem").textContent = cause(error);
      else say(cause(error));
    });
}

/** @returns {void} */
function follow() {
  const at = new URLSearchParams(location.hash.slice(1)).get("at");
  const name = at ? "" : decodeURIComponent(location.hash.slice(1));
  if (at) pointed.dataset.evidence = at;
  draw([...all("#panel [data-evidence]"), pointed]);
  const named = all(".item").find((it) => [it.dataset.key, it.dataset.name].includes(name));
  choose(
    at ? pointed : (named ?? all(".item.doubtful, .cite")[0] ?? all(".item.open")[0] ?? all(".item")[0]),
  );
}

one(".review").addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const [button, holder] = ["[data-do]", "[data-evidence]"].map((it) => target.closest(it));
  if (target.closest("#editor") && !button) return;
  if (holder?.matches(".cite")) event.preventDefault();
  if (holder instanceof HTMLElement) inTurn(() => choose(holder));
  if (button instanceof HTMLElement) inTurn(() => act(button.dataset.do ?? "", button));
  if (target.matches("#sheets .spot") && !editor.isOpen()) {
    // Where several rows cite the same words, each click goes to the next.
    const own = ownersOf(target).filter((it) => !it.matches(".option"));
    inTurn(() => choose(own[(own.indexOf(chosen() ?? pointed) + 1) % own.length]));
  }
});
one(".side").addEventListener("change", () => editor.isOpen() && editor.fit());
one(".side").addEventListener("submit", (event) => {
  if (event.target !== document.querySelector("#editor")) return;
  event.preventDefault();
  inTurn(() => (editor.isOpen() ? send(editor.request()) : undefined));
});

/** @type {HTMLInputElement} */
const useKeys = one("#use-keys");
useKeys.checked = !localStorage.getItem(KEYS_OFF);
useKeys.addEventListener("change", () => localStorage.setItem(KEYS_OFF, useKeys.checked ? "" : "yes"));

addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.key === "Escape") return inTurn(() => (editor.isOpen() ? act("cancel") : undefined));
  const arrow = target.matches(".item") ? { ArrowDown: "down", ArrowUp: "up" }[event.key] : undefined;
  const isTyping =
    target.closest("input, select, textarea, dialog, #editor") ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey;
  if (isTyping || (!useKeys.checked && !arrow)) return;
  const [action, choice] = [arrow ?? KEYS[event.key.toLowerCase()], Number(event.key) - 1];
  // A key that is held down moves, and never reviews.
  if ((!action && !(choice >= 0)) || (event.repeat && action !== "down" && action !== "up")) return;
  event.preventDefault();
  inTurn(() => (action ? act(action) : act("choose", all(".item[aria-current] [data-choice]")[choice])));
});
addEventListener("hashchange", () => inTurn(follow));

inTurn(async () => {
  await load();
  follow();
  one(".review").classList.add("ready");
});
