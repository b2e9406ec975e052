// What several pages show.

import { fileUrl, withQuery } from "./api.js";
import { h } from "./dom.js";
import { count, duration, money, number } from "./format.js";
import { board, query } from "./live.js";

/** @import { Batch, Status, Video } from "./api.js" */
/** @import { View } from "./dom.js" */

/** @type {Record<Status, string>} */
const STATUS_NAMES = { ok: "Done", open: "In progress", waiting: "Waiting", failed: "Failed", cancelled: "Cancelled" };
export const STATUSES = /** @type {Status[]} */ (Object.keys(STATUS_NAMES));

/** Each profile's width over its height. @type {Record<string, number>} */
export const PROFILES = {
  youtube_landscape: 16 / 9,
  youtube_4k: 16 / 9,
  linkedin: 16 / 9,
  tiktok: 9 / 16,
  youtube_shorts: 9 / 16,
  instagram_reels: 9 / 16,
  instagram_feed: 1,
  cinematic: 64 / 27,
};

/** @type {(profile: string) => number} */
export function ratioOf(profile) {
  const sides = /^(\d+)x(\d+)/.exec(profile);
  return sides ? Number(sides[1]) / Number(sides[2]) : (PROFILES[profile] ?? 16 / 9);
}

/** @type {(batch: string, filters?: Record<string, unknown>) => string} */
export const batchLink = (batch, filters) => withQuery(`#/batches/${encodeURIComponent(batch)}`, filters);

/** @type {(batch: string, video: string) => string} */
export const videoLink = (batch, video) => `${batchLink(batch)}/videos/${encodeURIComponent(video)}`;

/** @type {(batch: Batch) => number} */
export const totalOf = (batch) => STATUSES.reduce((sum, status) => sum + batch.videos[status], 0);

/** @type {(batches: Batch[]) => void} */
export function countWaiting(batches) {
  board.waiting = batches.reduce((sum, batch) => sum + batch.videos.waiting, 0);
}

/** @type {(status: Status, text?: string) => View} */
export const statusMark = (status, text = STATUS_NAMES[status]) => h("span.status", { class: status }, text);

/** The scheduler's messages put names between backticks. @type {(message: string) => View} */
export const withCode = (message) =>
  message.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? h("code", null, part) : part));

/** @type {(title: View, about: View, ...actions: View[]) => View} */
export const heading = (title, about, ...actions) =>
  h(
    "header.heading",
    null,
    h("div", null, h("h1", null, title), h("p.muted", null, about)),
    h("div.actions", null, actions),
  );

/** @type {(title: string, ...content: View[]) => View} */
export const section = (title, ...content) => h("section", { key: title }, h("h2", null, title), content);

/** @type {(title: string, text: View, action?: View) => View} */
export const empty = (title, text, action) => h("div.empty", null, h("h2", null, title), h("p", null, text), action);

/** @type {(name: string, value: View, ...more: View[]) => View} */
export const figure = (name, value, ...more) =>
  h("div.figure", { key: name }, h("span.muted", null, name), h("strong", null, value), more);

/** @type {(name: string, control: View, hint?: View) => View} */
export const field = (name, control, hint) =>
  h("div.field", { key: name }, h("label", null, h("span", null, name), control), hint && h("small", null, hint));

/** @type {(names: string[], rows: View[][]) => View} */
export const table = (names, rows) =>
  h(
    "div.scroll",
    { tabindex: 0 },
    h(
      "table",
      null,
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          names.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h(
        "tbody",
        null,
        rows.map((cells) =>
          h(
            "tr",
            null,
            cells.map((cell) => h("td", null, cell)),
          ),
        ),
      ),
    ),
  );

/** @type {(description: string, shares: [kind: string, amount: number][]) => View} */
export const meter = (description, shares) =>
  h(
    "div.meter",
    { role: "img", "aria-label": description, title: description },
    shares.map(([kind, amount]) => amount > 0 && h("span", { key: kind, class: kind, "--share": amount * 1000 })),
  );

/** @type {(batch: Batch) => View} */
export function progressMeter({ videos }) {
  const order = /** @type {Status[]} */ (["ok", "failed", "waiting", "cancelled", "open"]);
  const words = order.filter((it) => videos[it]).map((it) => `${number(videos[it])} ${STATUS_NAMES[it].toLowerCase()}`);
  return meter(
    words.join(", "),
    order.map((it) => [it === "open" ? "free" : it, videos[it]]),
  );
}

/** @type {(batch: Batch) => View} */
export function spendMeter({ spent_usd: spent, held_usd: held, budget_usd: budget, holdback_usd: holdback }) {
  const left = Math.max(budget - spent - held, 0);
  return meter(`${money(spent)} spent, ${money(held)} reserved, ${money(holdback)} held back for retries`, [
    [spent > budget ? "failed" : "spent", spent],
    ["reserved", held],
    ["free", left - holdback],
    ["holdback", Math.min(left, holdback)],
  ]);
}

/** Where a batch stands, in a few words. @type {(batch: Batch) => View} */
export function standing({ videos, sealed, led, seconds_left: left }) {
  if (!sealed) return statusMark("open", "Receiving rows");
  if (videos.open && !led) return statusMark("waiting", "No scheduler leads");
  if (videos.open) return statusMark("open", left === null ? "Running" : `About ${duration(Math.max(left, 1))} left`);
  if (videos.waiting) return statusMark("waiting", `${number(videos.waiting)} waiting`);
  if (videos.failed) return statusMark("failed", `${number(videos.failed)} failed`);
  return videos.cancelled
    ? statusMark("cancelled", `${number(videos.cancelled)} cancelled`)
    : statusMark("ok", "Finished");
}

/** The first entry that the address asks for. */
export const skipped = () => Math.max(Number.parseInt(query().skip, 10) || 0, 0);

/** @type {(path: string, total: number, perPage: number) => View} */
export function pager(path, total, perPage) {
  const skip = skipped();
  if (!skip && total <= perPage) return null;
  const last = Math.max(Math.ceil(total / perPage) - 1, 0) * perPage;
  /** @type {(name: string, to: number, isOn: boolean) => View} */
  const step = (name, to, isOn) =>
    h(
      "a.button",
      isOn
        ? { href: withQuery(path, { ...query(), skip: to }), onclick: () => scrollTo(0, 0) }
        : { "aria-disabled": "true" },
      name,
    );
  const range =
    skip < total ? `${number(skip + 1)}–${number(Math.min(skip + perPage, total))} of ${number(total)}` : "";
  return h(
    "nav.pager",
    { "aria-label": "Paging" },
    h("span.muted", null, range),
    step("First", 0, skip > 0),
    step("Previous", Math.min(Math.max(skip - perPage, 0), last), skip > 0),
    step("Next", skip + perPage, skip < last),
    step("Last", last, skip < last),
  );
}

/** @type {(video: Video, index?: number) => { src: string, name: string, poster?: string, ratio: number } | undefined} */
export function mediaOf({ id, line }, index = 0) {
  const made = line?.package;
  const rendition = made?.videos[index];
  if (!made || !rendition) return undefined;
  const name = made.videos.length > 1 ? `${id}.${rendition.profile}.mp4` : `${id}.mp4`;
  const still = made.details[index ? `thumbnail.${rendition.profile}.jpg` : "thumbnail.jpg"];
  const poster = still && fileUrl(still, "thumbnail.jpg");
  return { src: fileUrl(rendition.file, name), name, poster, ratio: ratioOf(rendition.profile) };
}

/** @type {(video: Video, index?: number, preload?: string) => View} */
export function player(video, index = 0, preload = "none") {
  const media = mediaOf(video, index);
  if (!media) return null;
  const { src, poster, ratio } = media;
  return h("video.player", {
    key: src,
    src,
    poster,
    preload,
    controls: true,
    playsinline: true,
    "aria-label": video.id,
    "--ratio": ratio,
  });
}

/** @type {(verb: string) => (rows: number) => string} */
export const changed = (verb) => (rows) => (rows ? `${verb} ${count(rows, "row")}.` : "Nothing needed that any more.");
