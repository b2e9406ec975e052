// The routes, and the bar above every page.

import { ApiError, allBatches, get } from "./api.js";
import { batchPage } from "./batch.js";
import { batchesPage } from "./batches.js";
import { byId, h, patch } from "./dom.js";
import { fleetPage } from "./fleet.js";
import { number } from "./format.js";
import { board, draw, refresh, show } from "./live.js";
import { newBatchPage } from "./new-batch.js";
import { countWaiting } from "./parts.js";
import { reviewPage } from "./review.js";
import { videoPage } from "./video.js";

/** @type {[RegExp, (...parts: string[]) => import("./live.js").Page][]} */
const ROUTES = [
  [/^\/$/, batchesPage],
  [/^\/batches\/([^/]+)$/, batchPage],
  [/^\/batches\/([^/]+)\/videos\/([^/]+)$/, videoPage],
  [/^\/review$/, reviewPage],
  [/^\/fleet$/, fleetPage],
  [/^\/new$/, newBatchPage],
];

let path = "";

function drawBar() {
  const section = path.startsWith("/batches") ? "/" : path;
  /** @type {(to: string) => import("./dom.js").Props} */
  const link = (to) => ({ href: `#${to}`, "aria-current": section === to && "page" });
  patch(byId("bar"), [
    h("a.brand", { href: "#/", title: board.version, "aria-label": "reelmill" }, h("span", null, "reelmill")),
    h(
      "nav",
      { "aria-label": "Pages" },
      h("a", link("/"), "Batches"),
      h("a", link("/review"), "Review", board.waiting > 0 && h("span.badge", null, number(board.waiting))),
      h("a", link("/fleet"), "Fleet"),
    ),
    board.has_token && h("form", { method: "post", action: "/sign-out" }, h("button.quiet", null, "Sign out")),
    h("a.button", link("/new"), "New batch"),
  ]);
}

function pageAtPath() {
  for (const [pattern, page] of ROUTES) {
    try {
      const parts = pattern.exec(path)?.slice(1).map(decodeURIComponent);
      if (parts) return page(...parts);
    } catch {
      // A broken escape names no page.
    }
  }
  const load = () => Promise.reject(new ApiError("The board has no such page.", 404));
  return { title: () => "", load, view: () => null };
}

function route() {
  const before = path;
  path = location.hash.slice(1).split("?")[0] || "/";
  if (path === before) return refresh();
  if (before) byId("page").focus({ preventScroll: true });
  scrollTo(0, 0);
  // Review counts for itself. A page reports a lost connection, so the count need not.
  if (path !== "/review")
    allBatches()
      .then(countWaiting)
      .then(draw, () => {});
  return show(pageAtPath(), drawBar);
}

addEventListener("hashchange", route);
get("/v1/board")
  .then((about) => Object.assign(board, about))
  .then(draw, () => {});
route();
