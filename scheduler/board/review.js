// All that waits for a person, batch by batch and cause by cause.

import { act, ask, reject, reroll } from "./actions.js";
import { allBatches, amend, amendCause, listVideos, stamp } from "./api.js";
import { h } from "./dom.js";
import { capital, count, money, number, shortName, withoutCommand } from "./format.js";
import { board, query, refresh } from "./live.js";
import {
  batchLink,
  changed,
  countWaiting,
  empty,
  field,
  heading,
  mediaOf,
  player,
  statusMark,
  videoLink,
  withCode,
} from "./parts.js";
import { questionCard } from "./question.js";

/** @import { Batch, Cause, Video } from "./api.js" */
/** @import { View } from "./dom.js" */
/** @typedef {{ cause: Cause, videos: Video[] }} Group */
/** @typedef {{ stamp: string, groups: Group[], samples: Video[] }} Waiting */

/** How many batches, causes of a batch and videos of a cause are read at first. */
const STEP = 6;

/** @type {(group: Group) => import("./api.js").Hold[]} */
const holdsOf = (group) => group.videos[0]?.line?.holds ?? [];
/** @type {(group: Group) => boolean} */
const isSample = (group) => holdsOf(group).some((hold) => hold.grant === "sample");
/** @type {(group: Group, need: string) => boolean} */
const needs = (group, need) => holdsOf(group).some((hold) => hold.need === need);
/** @type {(group: Group) => boolean} */
const hasDrafts = (group) => group.videos.some((video) => video.line?.questions?.length);

/** @type {(batch: Batch, limit: number) => Promise<Omit<Waiting, "stamp">>} */
async function read({ id }, limit) {
  const first = await listVideos(id, { status: "waiting", limit });
  const causes = first.causes.filter((it) => it.status === "waiting");
  /** @type {(cause: Cause) => Promise<Group>} */
  const fill = async (cause) => ({
    cause,
    videos: (causes.length > 1 ? await listVideos(id, { status: "waiting", cause: cause.cause, limit }) : first).videos,
  });
  const groups = await Promise.all(causes.slice(0, limit).map(fill));
  // Drafts come first, since the sample may be among them.
  groups.sort((a, b) => Number(hasDrafts(b)) - Number(hasDrafts(a)));
  return { groups, samples: groups.some(isSample) ? (await listVideos(id, { status: "ok", limit })).videos : [] };
}

/** @type {(batch: Batch, video: Video) => View} */
function sample(batch, video) {
  const onclick = async () => {
    const scene = field(
      "Scene",
      h("input", { name: "scene", type: "number", min: 1, required: true }),
      "Counted from 1. The video's page has its storyboard.",
    );
    const given = await ask(
      `Which scene of ${video.id}?`,
      "Only scenes that a provider made can be rerolled.",
      "Next",
      scene,
    );
    if (given) await reroll(batch.id, video.id, Number(given.scene));
  };
  return h(
    "div.sample",
    { key: video.id, "--ratio": mediaOf(video)?.ratio },
    player(video),
    h(
      "p.between",
      null,
      h("a.name", { href: videoLink(batch.id, video.id) }, video.id),
      h("button.quiet.small", { onclick }, "Reroll a scene"),
    ),
  );
}

/** @param {Batch} batch */
async function raiseBudget({ id, spent_usd: spent, budget_usd: budget }) {
  const total = h("input", { name: "total", type: "number", min: 0, step: "any", required: true });
  const given = await ask(
    "Raise the budget",
    `The batch has spent ${money(spent)} of ${money(budget)}. This also approves all else that it waits for.`,
    "Set budget",
    field("New total in US dollars", total),
  );
  if (given)
    await act(
      () => amend(id, "approve", { budget_usd: Number(given.total) }),
      () => `The budget is now ${money(Number(given.total))}.`,
    );
}

/** Videos that wait for the same thing. @type {(batch: Batch, group: Group, samples: Video[]) => View} */
function holdCard(batch, group, samples) {
  const { cause, videos } = group;
  const what = count(cause.videos, "video");
  /**
   * Naming no rows is quicker, and also covers those that have yet to ask.
   * @type {(verb: string, details?: object) => Promise<number>}
   */
  const send = (verb, details) =>
    verb !== "retry" && cause.videos === batch.videos.waiting && !batch.videos.open
      ? amend(batch.id, verb, details)
      : amendCause(batch, verb, cause, details);
  const retry = async () => {
    if (
      needs(group, "unknown") &&
      !(await ask(`Retry ${what}?`, "Check the provider's bill first: the call may be paid for twice.", "Retry"))
    )
      return;
    await act(() => send("retry"), changed("Reopened"));
  };
  const buttons = needs(group, "approval")
    ? [
        h(
          "button.primary",
          { onclick: () => act(() => send("approve"), changed("Approved")) },
          isSample(group) ? "Approve the sample" : `Approve ${what}`,
        ),
        h("button.quiet", { onclick: () => reject(what, (note) => send("reject", note)) }, "Reject"),
      ]
    : needs(group, "budget")
      ? h("button.primary", { key: "budget", onclick: () => raiseBudget(batch) }, "Raise the budget")
      : h("button", { onclick: retry }, "Retry");
  const reasons = [...new Set(videos.flatMap((video) => video.line?.holds ?? []).map((hold) => hold.reason))];
  const title = isSample(group)
    ? `Watch the sample, and ${number(cause.videos)} more can start`
    : withCode(capital(withoutCommand(reasons.shift() ?? cause.cause)));
  const links = videos.map((video, index) => [
    index > 0 && ", ",
    h("a", { href: videoLink(batch.id, video.id) }, video.id),
  ]);
  const others = cause.videos > videos.length && [
    " and ",
    h(
      "a",
      { href: batchLink(batch.id, { status: "waiting", cause: cause.cause }) },
      `${number(cause.videos - videos.length)} more`,
    ),
  ];
  return h(
    "article.card.stack",
    { key: cause.cause },
    h("header.between", null, h("h3", null, title), statusMark("waiting", what)),
    isSample(group)
      ? h(
          "div.samples",
          null,
          samples.length
            ? samples.map((video) => sample(batch, video))
            : h("p.muted", null, "No video of the sample is finished yet."),
        )
      : reasons.map((reason) => h("p", null, withCode(capital(withoutCommand(reason))))),
    isSample(group) &&
      batch.videos.ok > samples.length &&
      h("a.muted", { href: batchLink(batch.id, { status: "ok" }) }, `See all ${number(batch.videos.ok)} of the sample`),
    h("p.muted", null, "Waiting: ", links, others),
    h("div.actions", null, buttons),
  );
}

/** @type {(batch: Batch, waiting: Waiting, more: () => void) => View} */
function batchSection(batch, { groups, samples }, more) {
  const cards = groups.flatMap((group) =>
    hasDrafts(group)
      ? group.videos.flatMap((video) => (video.line?.questions ?? []).map((it) => questionCard(batch.id, video, it)))
      : [holdCard(batch, group, samples)],
  );
  const hidden = groups.reduce(
    (left, it) => left - (hasDrafts(it) ? it.videos.length : it.cause.videos),
    batch.videos.waiting,
  );
  const approveAll = async () => {
    const text = `This grants every approval that ${count(batch.videos.waiting, "video")} wait for, read or not. The batch may then spend up to ${money(batch.budget_usd)}.`;
    if (await ask(`Approve all of ${shortName(batch.name)}?`, text, "Approve all"))
      await act(() => amend(batch.id, "approve"), changed("Approved"));
  };
  return h(
    "section.stack",
    { key: batch.id },
    h(
      "header.between",
      null,
      h(
        "h2",
        null,
        h("a", { href: batchLink(batch.id) }, shortName(batch.name)),
        h("span.muted", null, ` ${money(batch.spent_usd)} of ${money(batch.budget_usd)} spent`),
      ),
      (cards.length > 1 || hidden > 0) &&
        groups.some((it) => needs(it, "approval")) &&
        h("button", { onclick: approveAll }, "Approve all"),
    ),
    cards,
    hidden > 0 && h("button.more", { onclick: more }, `Show more of the other ${number(hidden)}`),
  );
}

/** @returns {import("./live.js").Page} */
export function reviewPage() {
  /** @type {[Batch, Waiting][]} */
  let shown = [];
  /** By batch, and under "" for the batches themselves. @type {Record<string, number>} */
  const limits = {};
  let unread = 0;
  /** @type {(id: string) => () => void} */
  const more = (id) => () => {
    limits[id] = Math.min((limits[id] ?? STEP) * 2, 200);
    refresh();
  };
  return {
    title: () => "Review",
    async load() {
      const [all, only] = [await allBatches(), query().batch];
      countWaiting(all);
      const batches = all.filter((batch) => batch.videos.waiting && (!only || batch.id === only));
      unread = batches.splice(limits[""] ?? STEP).length;
      /** @type {(batch: Batch) => Promise<[Batch, Waiting]>} */
      const update = async (batch) => {
        const limit = limits[batch.id] ?? STEP;
        const [now, known] = [stamp(batch) + limit, shown.find(([it]) => it.id === batch.id)?.[1]];
        return [batch, known?.stamp === now ? known : { stamp: now, ...(await read(batch, limit)) }];
      };
      shown = await Promise.all(batches.map(update));
    },
    view() {
      const only = query().batch;
      const back = h("a.button", { href: only ? batchLink(only) : "#/" }, only ? "Back to the batch" : "All batches");
      return h(
        "div.narrow",
        null,
        heading(
          "Review",
          board.waiting > 0 && `${count(board.waiting, "video")} waiting in all`,
          only && h("a.button", { href: "#/review" }, "Show every batch"),
        ),
        shown.map(([batch, waiting]) => batchSection(batch, waiting, more(batch.id))),
        unread > 0 && h("button.more", { onclick: more("") }, "Show more batches"),
        !shown.length &&
          empty("Nothing waits for you", "Scripts, samples and spending that need a decision show here.", back),
      );
    },
  };
}
