// One batch: its figures, its failures by cause, and a page of its videos.

import { act, ask } from "./actions.js";
import { amend, amendCause, batchUrl, call, get, listVideos, stamp } from "./api.js";
import { h } from "./dom.js";
import { ago, capital, count, money, number, shortName, withoutCommand } from "./format.js";
import { grid } from "./grid.js";
import { board, query, refresh } from "./live.js";
import {
  batchLink,
  changed,
  empty,
  figure,
  heading,
  pager,
  progressMeter,
  STATUSES,
  skipped,
  spendMeter,
  standing,
  statusMark,
  totalOf,
  withCode,
} from "./parts.js";

/** @import { Batch, Cause, Listing } from "./api.js" */
/** @import { View } from "./dom.js" */

const PER_PAGE = 60;
const CAUSES_SHOWN = 4;

/** @param {Batch} batch */
function actions({ id, name, videos }) {
  const [unfinished, ended] = [videos.open + videos.waiting, videos.failed + videos.cancelled];
  const retry = async () => {
    const text =
      "Every video that failed, waits or was cancelled is opened again. A call whose outcome is unknown may be paid for twice.";
    if (await ask(`Retry ${count(ended + videos.waiting, "video")}?`, text, "Retry"))
      await act(() => amend(id, "retry"), changed("Reopened"));
  };
  const cancel = async () => {
    if (
      await ask(
        `Cancel ${count(unfinished, "video")}?`,
        "Finished videos stay, and Retry opens the rest again.",
        "Cancel videos",
      )
    )
      await act(() => amend(id, "cancel"), changed("Cancelled"));
  };
  const remove = async () => {
    if (
      !(await ask(
        `Delete ${shortName(name)}?`,
        "The batch stops and is forgotten. Download its videos first.",
        "Delete",
      ))
    )
      return;
    await act(
      () => call("DELETE", batchUrl(id)).then(() => location.assign("#/")),
      () => "Deleted the batch.",
    );
  };
  return [
    h("button.quiet", { key: "delete", onclick: remove }, "Delete"),
    unfinished > 0 && h("button", { key: "cancel", onclick: cancel }, "Cancel"),
    ended > 0 && h("button", { key: "retry", onclick: retry }, "Retry"),
    videos.ok > 0 &&
      h(
        "a.button",
        { key: "all", class: !videos.waiting && "primary", href: `${batchUrl(id)}/archive`, download: true },
        "Download all",
      ),
    videos.waiting > 0 &&
      h("a.button.primary", { key: "review", href: `#/review?batch=${id}` }, `Review ${number(videos.waiting)}`),
  ];
}

/** @param {Batch} batch */
function figures(batch) {
  const { jobs_running: running, jobs_waiting: waiting, held_by: heldBy } = batch.progress;
  const jobs = batch.videos.open > 0 && `${count(running, "job")} running, ${number(waiting)} queued`;
  const reserved = batch.held_usd ? `${money(batch.held_usd)} reserved · ` : "";
  return [
    h(
      "div.figures",
      null,
      figure(
        "Videos",
        [number(batch.videos.ok), h("small", null, ` of ${number(totalOf(batch))}`)],
        progressMeter(batch),
        h("p.between", null, standing(batch), h("span.muted", null, jobs)),
      ),
      figure(
        "Spent",
        [money(batch.spent_usd), h("small", null, ` of ${money(batch.budget_usd)}`)],
        spendMeter(batch),
        h("p.muted", null, `${reserved}${money(batch.holdback_usd)} held back for retries`),
      ),
    ),
    batch.videos.open > 0 && heldBy && h("p.notice.waiting", null, withCode(capital(heldBy))),
  ];
}

/** @type {(batch: Batch, causes: Cause[]) => View} */
function causeList(batch, causes) {
  const { status, cause: chosen } = query();
  const rows = causes
    .filter((it) => it.status === (status || "failed"))
    .map((it) => {
      const isChosen = it.cause === chosen;
      const href = batchLink(batch.id, { status: it.status, cause: isChosen ? "" : it.cause });
      /** @type {(rows: number) => string} */
      const report = (rows) =>
        rows
          ? changed("Reopened")(rows)
          : "These rows were refused as submitted. Correct them, and run the batch again.";
      return h(
        "div.cause",
        { key: it.cause },
        statusMark(it.status, `${number(it.videos)} ${it.status}`),
        h("a", { href, "aria-current": isChosen && "true" }, withCode(capital(withoutCommand(it.cause)))),
        it.status !== "waiting" &&
          h("button.small", { onclick: () => act(() => amendCause(batch, "retry", it), report) }, "Retry these"),
      );
    });
  const rest = rows.splice(CAUSES_SHOWN);
  const more = rest.length > 0 && h("details", null, h("summary", null, count(rest.length, "more cause")), rest);
  return rows.length > 0 && h("div.card.rows.causes", { role: "group", "aria-label": "Causes" }, rows, more);
}

/** @param {Batch} batch */
function filters(batch) {
  const { status = "", search = "" } = query();
  /** @type {(own: string, name: View, videos: number) => View} */
  const tab = (own, name, videos) =>
    h(
      "a",
      { key: own, href: batchLink(batch.id, { status: own, search }), "aria-current": own === status && "true" },
      name,
      h("span.muted", null, number(videos)),
    );
  /** @param {{ target: HTMLInputElement }} event */
  const oninput = ({ target }) => {
    history.replaceState(null, "", batchLink(batch.id, { ...query(), search: target.value, skip: 0 }));
    refresh();
  };
  const tabs = STATUSES.filter((it) => batch.videos[it] || it === status).map((it) =>
    tab(it, statusMark(it), batch.videos[it]),
  );
  return h(
    "div.filters",
    null,
    h("nav.tabs", { "aria-label": "Status" }, tab("", "All", totalOf(batch)), tabs),
    h("input", { type: "search", placeholder: "Search by id", "aria-label": "Search by id", value: search, oninput }),
  );
}

/** @type {(id: string) => import("./live.js").Page} */
export function batchPage(id) {
  /** @type {Batch} */
  let batch;
  /** @type {Listing} */
  let listing;
  let listed = "";
  return {
    title: () => shortName(batch.name),
    async load() {
      const before = batch?.videos.waiting;
      batch = await get(batchUrl(id));
      board.waiting += batch.videos.waiting - (before ?? batch.videos.waiting);
      const { status, search, cause } = query();
      const wanted = { status, search: search?.trim(), cause, skip: skipped(), limit: PER_PAGE };
      const now = stamp(batch) + JSON.stringify(wanted);
      if (now !== listed) listing = await listVideos(id, wanted);
      listed = now;
    },
    view: () => [
      h("nav.crumbs", { "aria-label": "Breadcrumb" }, h("a", { href: "#/" }, "Batches")),
      heading(
        h("span", { title: batch.name }, shortName(batch.name)),
        `${batch.pipeline} · ${batch.revision > 1 ? `revision ${batch.revision} · ` : ""}${ago(batch.submitted)}`,
        actions(batch),
      ),
      figures(batch),
      filters(batch),
      causeList(batch, listing.causes),
      listing.videos.length
        ? grid(id, listing.videos)
        : empty(
            "No videos match",
            "Try another status, or less of the id.",
            h("a.button", { href: batchLink(id) }, "Show all"),
          ),
      pager(batchLink(id), listing.total, PER_PAGE),
    ],
  };
}
