// The review page: which item is chosen, the keys, and the sending of reviews.

import { all, call, cause, one, Refusal, refresh, say } from "./api.js";
import * as editor from "./editor.js";
import { busy, inTurn, onFailure, typeLate } from "./turns.js";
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
/** These only look, so a correction stays open through them. */
const LOOKING = ["show", "jump", "in", "out", "fit", "keys", "cancel"];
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
  const [key, at] = [chosen()?.dataset.key, all(".item").indexOf(chosen() ?? pointed)];
  const opened = all("#panel details[open]").map((it) => it.id);
  await refresh("#panel");
  editor.close();
  for (const it of all("#panel details")) it.toggleAttribute("open", opened.includes(it.id));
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
    if (error instanceof Refusal && error.code === "conflict") {
      const typed = editor.typed();
      await reload();
      if (typed) editor.reopen(typed);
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
      if (button?.dataset.ask && !confirm(button.dataset.ask)) return;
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
 * Does something that would close the correction form. If anything is typed there, it asks first.
 * @param {() => Promise<void> | void} work
 * @returns {Promise<void> | void}
 */
function leaving(work) {
  say("");
  if (!editor.typed()) return work();
  /** @type {HTMLDialogElement} */
  const dialog = one("#unsaved");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((closed) => dialog.addEventListener("close", closed, { once: true })).then(async () => {
    if (!dialog.returnValue) return;
    if (dialog.returnValue === "save") await send(editor.request());
    editor.close();
    await work();
  });
}

/**
 * Finds an element again once the panel has been replaced: by its item, and by what it is there.
 * @param {HTMLElement} element
 * @returns {() => HTMLElement | undefined}
 */
function again(element) {
  const key = element.closest(".item")?.getAttribute("data-key");
  const isSame = (/** @type {HTMLElement} */ it) =>
    it.tagName === element.tagName &&
    ["do", "request", "choice"].every((name) => it.dataset[name] === element.dataset[name]) &&
    (element.matches("[data-do]") || it.dataset.evidence === element.dataset.evidence);
  return () => {
    const item = all(".item").find((it) => it.dataset.key === key);
    if (element.isConnected || element.matches(".item")) return element.isConnected ? element : item;
    return all("[data-do], [data-evidence]", item ?? one(".review")).find(isSame);
  };
}

/**
 * Does what a key means on the page as it now is.
 * @param {KeyboardEvent} event
 * @returns {Promise<void> | void}
 */
function press(event) {
  const target = /** @type {HTMLElement} */ (document.activeElement);
  if (event.key === "Escape") return editor.isOpen() ? leaving(() => act("cancel")) : undefined;
  if (editor.isOpen() && target.closest("#editor")) {
    return event.key === "Enter" ? send(editor.request()) : typeLate(event, editor.form());
  }
  const arrow = target.matches(".item") ? { ArrowDown: "down", ArrowUp: "up" }[event.key] : undefined;
  const action = arrow ?? (useKeys.checked ? KEYS[event.key.toLowerCase()] : undefined);
  const choice = useKeys.checked
    ? all(".item[aria-current] [data-choice]")[Number(event.key) - 1]
    : undefined;
  // A key that is held down moves, and never reviews.
  if (event.repeat && action !== "down" && action !== "up") return;
  if (action) return LOOKING.includes(action) ? act(action) : leaving(() => act(action));
  if (choice) return leaving(() => act("choose", choice));
}

onFailure((error) => {
  if (editor.isOpen()) one("#editor p[role=alert]").textContent = cause(error);
  else say(cause(error));
});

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
  const [action, findHolder, findButton] = [
    button?.getAttribute("data-do") ?? "",
    ...[holder, button].map((it) => (it instanceof HTMLElement ? again(it) : () => undefined)),
  ];
  const work = () => {
    const [now, pressed] = [findHolder?.(), findButton?.()];
    if (action !== "cancel") choose(now);
    return pressed && act(action, pressed);
  };
  const stays = () => {
    const item = findHolder?.()?.closest(".item");
    return action === "cancel" || ((!action || LOOKING.includes(action)) && (!item || item === chosen()));
  };
  const name =
    button && !LOOKING.includes(action)
      ? `${holder?.getAttribute("data-key")} ${button.outerHTML}`
      : undefined;
  if (holder || button) inTurn(() => (stays() ? work() : leaving(work)), name);
  if (target.matches("#sheets .spot") && !editor.isOpen()) {
    // Where several rows cite the same words, each click goes to the next.
    const own = ownersOf(target).filter((it) => !it.matches(".option"));
    inTurn(() => choose(own[(own.indexOf(chosen() ?? pointed) + 1) % own.length]));
  }
});
one(".side").addEventListener("input", () => editor.isOpen() && editor.fit());
addEventListener("beforeunload", (event) => editor.typed() && event.preventDefault());
one(".side").addEventListener("submit", (event) => {
  if (event.target !== document.querySelector("#editor")) return;
  event.preventDefault();
  inTurn(() => (editor.isOpen() ? send(editor.request()) : undefined), "save");
});

/** @type {HTMLInputElement} */
const useKeys = one("#use-keys");
useKeys.checked = !localStorage.getItem(KEYS_OFF);
useKeys.addEventListener("change", () => localStorage.setItem(KEYS_OFF, useKeys.checked ? "" : "yes"));

addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || target.closest("dialog")) return;
  const isInEditor = !!target.closest("#editor");
  if (!isInEditor && target.closest("input, select, textarea")) return;
  const isCommand =
    event.key === "Escape" ||
    (!isInEditor && useKeys.checked && (event.key.toLowerCase() in KEYS || /^[1-9]$/.test(event.key))) ||
    (target.matches(".item") && ["ArrowDown", "ArrowUp"].includes(event.key));
  // What a key means can't be known until the save before it has ended.
  const mustWait =
    busy() && ([...event.key].length === 1 || ["Enter", "Tab", "Backspace"].includes(event.key));
  if (!isCommand && !mustWait) return;
  event.preventDefault();
  inTurn(() => press(event));
});
addEventListener("hashchange", () => inTurn(follow));

inTurn(async () => {
  await load();
  follow();
  one(".review").classList.add("ready");
});
