// Every batch, with its progress and its spending.

import { get } from "./api.js";
import { h } from "./dom.js";
import { ago, count, money, number, shortName } from "./format.js";
import {
  batchLink,
  countWaiting,
  empty,
  heading,
  pager,
  progressMeter,
  skipped,
  spendMeter,
  standing,
  totalOf,
} from "./parts.js";

/** @import { Batch } from "./api.js" */

const PER_PAGE = 50;

/** @param {Batch} batch */
function row(batch) {
  const done = `${number(batch.videos.ok)} of ${count(totalOf(batch), "video")}`;
  return h(
    "a.batch",
    { key: batch.id, href: batchLink(batch.id) },
    h(
      "div",
      null,
      h("strong", { title: batch.name }, shortName(batch.name)),
      h("p.muted", null, `${batch.pipeline} · ${ago(batch.submitted)}`),
    ),
    h("div", null, h("p.between", null, h("span", null, done), standing(batch)), progressMeter(batch)),
    h(
      "div",
      null,
      h(
        "p.between",
        null,
        h("span", null, `${money(batch.spent_usd)} of ${money(batch.budget_usd)}`),
        h("span.muted", null, `${money(batch.holdback_usd)} held back`),
      ),
      spendMeter(batch),
    ),
  );
}

/** @returns {import("./live.js").Page} */
export function batchesPage() {
  /** @type {Batch[]} */
  let batches = [];
  let total = 0;
  return {
    title: () => "Batches",
    async load() {
      /** @type {{ total: number, batches: Batch[] }} */
      const page = await get("/v1/batches", { skip: skipped(), limit: PER_PAGE });
      batches = page.batches.filter((batch) => !batch.preflight);
      total = page.total - (page.batches.length - batches.length);
      if (page.total === page.batches.length) countWaiting(batches);
    },
    view() {
      if (!total) {
        const start = h("a.button.primary", { href: "#/new" }, "Start a batch");
        return [
          heading("Batches", null),
          empty(
            "No batches yet",
            "Upload a film and its sheet, or pick a pipeline. Batches from the command line and the API show here too.",
            start,
          ),
        ];
      }
      return [
        heading("Batches", `${number(total)} in all, the newest first`),
        batches.length > 0 && h("div.card.rows", null, batches.map(row)),
        pager("#/", total, PER_PAGE),
      ];
    },
  };
}
