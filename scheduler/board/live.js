// Shows one page, and keeps it fresh while the tab is visible.

import { ApiError } from "./api.js";
import { byId, h, patch } from "./dom.js";
import { capital, withoutCommand } from "./format.js";

/** @import { View } from "./dom.js" */
/** @typedef {{ title: () => string, load: () => Promise<unknown>, view: () => View }} Page */

const POLL_MS = 2000;

/** What all pages share. `waiting` is the count beside Review. */
export const board = { version: "", has_token: false, trace_url: /** @type {string | null} */ (null), waiting: 0 };

/** @type {{ page: Page, isLoaded: boolean, error?: Error, loading?: Promise<void>, isStale?: boolean } | undefined} */
let shown;
let timer = 0;
let drawBar = () => {};

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** The part of the address after `?`, which holds filters and paging. */
export const query = () => Object.fromEntries(new URLSearchParams(location.hash.replace(/^[^?]*/, "")));

/** @param {Error} error */
function failure(error) {
  const isMissing = error instanceof ApiError && error.status === 404;
  return h(
    "div.empty",
    { role: "alert" },
    h("h1", null, isMissing ? "Not found" : "This page could not be loaded"),
    h("p", null, capital(withoutCommand(error.message)).replaceAll("`", "")),
    isMissing ? h("a.button", { href: "#/" }, "All batches") : h("button", { onclick: refresh }, "Try again"),
  );
}

export function draw() {
  if (!shown) return;
  const { page, isLoaded, error } = shown;
  document.title = isLoaded ? `${page.title()} · reelmill` : "reelmill";
  drawBar();
  const waiting = error ? failure(error) : h("div.loading", { role: "status" }, "Loading…");
  const offline = error && h("p.offline", { role: "alert" }, `${error.message} This may be out of date; retrying.`);
  patch(byId("page"), isLoaded ? [offline, page.view()] : waiting);
}

/** Loads never overlap, so an old answer cannot replace a newer one. @returns {Promise<void>} */
export async function refresh() {
  const own = shown;
  if (!own) return;
  own.isStale = true;
  own.loading ??= (async () => {
    while (own.isStale && own === shown) {
      own.isStale = false;
      try {
        await own.page.load();
        Object.assign(own, { isLoaded: true, error: undefined });
      } catch (error) {
        own.error = error instanceof Error ? error : new Error(String(error));
        if (error instanceof ApiError && error.status === 404) own.isLoaded = false;
      }
    }
    own.loading = undefined;
    if (own !== shown) return;
    clearTimeout(timer);
    timer = setTimeout(() => document.hidden || refresh(), POLL_MS);
    draw();
  })();
  return own.loading;
}

/** @type {(page: Page, bar: () => void) => Promise<void>} */
export function show(page, bar) {
  shown = { page, isLoaded: false };
  drawBar = bar;
  draw();
  return refresh();
}

document.addEventListener("visibilitychange", () => document.hidden || refresh());
