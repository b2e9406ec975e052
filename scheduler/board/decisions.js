// A video's log of decisions: its stages in time, its choices of provider, and the rest as a history.

import { h } from "./dom.js";
import { capital, clock, count, duration, label, money, withoutCommand } from "./format.js";
import { section, table, withCode } from "./parts.js";

/** @import { View } from "./dom.js" */
/**
 * @typedef {{ tool: string, estimate_usd: number, scores?: Record<string, number>, total?: number,
 *   excluded?: string }} Candidate
 * @typedef {{ capability: string, weights: Record<string, number>, candidates: Candidate[] }} Ranking
 * @typedef {{ at: number, stage: string, choice: string, worker?: string, waited_ms?: number, ran_ms?: number,
 *   retried_after?: string[], call?: { tool: string, estimate_usd: number, cost_usd: number, about?: string },
 *   reason?: string, kept?: boolean, ranking?: Ranking, estimate_usd?: number, by?: string, verdict?: string,
 *   faults?: string[], verb?: string }} Decision
 */

/** A longer time with no job, such as a night before an approval, would leave the bars too thin to see. */
const LONGEST_PAUSE_MS = 2000;

/** @type {(decisions: Decision[]) => View} */
export function stages(decisions) {
  const jobs = decisions
    .filter((it) => ["ran", "reused", "failed"].includes(it.choice))
    .map((it) => ({
      ...it,
      waited: it.waited_ms ?? 0,
      ran: it.ran_ms ?? 0,
      start: it.at - (it.ran_ms ?? 0) - (it.waited_ms ?? 0),
    }))
    .sort((a, b) => a.start - b.start);
  if (!jobs.length) return null;
  let [origin, end, paused] = [jobs[0].start, 0, 0];
  for (const job of jobs) {
    const pause = job.start - origin - end;
    if (pause > LONGEST_PAUSE_MS) [origin, paused] = [origin + pause, paused + pause];
    job.start -= origin;
    end = Math.max(end, job.start + job.waited + job.ran, 1);
  }
  /** @type {(kind: string, from: number, ms: number, title: string) => View} */
  const bar = (kind, from, ms, title) => h("span", { class: kind, title, "--from": from / end, "--length": ms / end });
  const lanes = [...new Set(jobs.map((job) => job.stage))].map((stage) => {
    const own = jobs.filter((job) => job.stage === stage);
    const ran = own.reduce((sum, job) => sum + job.ran, 0);
    const outcome = own.some((job) => job.choice === "failed")
      ? "failed"
      : own.every((job) => job.choice === "reused")
        ? "reused"
        : duration(ran / 1000);
    return h(
      "div.lane",
      { key: stage },
      h("span.name", { title: stage }, stage, own.length > 1 && h("span.muted", null, ` ×${own.length}`)),
      h(
        "div.track",
        null,
        own.map(
          (job) => job.waited > 0 && bar("queued", job.start, job.waited, `Queued for ${duration(job.waited / 1000)}`),
        ),
        own.map((job) =>
          bar(
            job.choice,
            job.start + job.waited,
            job.ran,
            job.worker ? `${duration(job.ran / 1000)} on ${job.worker}` : label(job.choice),
          ),
        ),
      ),
      h("span.muted", null, outcome),
    );
  });
  const axis = h(
    "div.axis",
    null,
    [0, 0.5, 1].map((share) => h("span", null, share ? duration((share * end) / 1000) : "0")),
  );
  const keys = ["ran", "queued", "reused"].map((kind) => h("span.status", { class: kind }, label(kind)));
  return section(
    "Stages",
    h(
      "div.card",
      null,
      h("div.lane.muted", null, h("span"), axis, h("span", null, "Work")),
      lanes,
      h("p.legend", null, keys, paused > 0 && h("span", null, `${duration(paused / 1000)} of pauses left out`)),
    ),
  );
}

/** @type {(decision: Decision, ranking: Ranking) => View} */
function choice({ stage, kept }, { capability, weights, candidates }) {
  const names = Object.keys(weights);
  const excluded = candidates.filter((it) => !it.scores);
  /** @type {(value?: number) => View} */
  const score = (value = 0) => h("span.score", { "--share": value }, value.toFixed(2));
  const rows = candidates
    .filter((it) => it.scores)
    .map(({ tool, scores, total, estimate_usd: usd }, index) => [
      index ? tool : h("span.status.ok", { title: "Chosen" }, h("strong", null, tool)),
      h("strong", null, total?.toFixed(3)),
      ...names.map((name) => score(scores?.[name])),
      money(usd),
    ]);
  return h(
    "div.card.stack",
    null,
    h("h3", null, label(capability), h("span.muted", null, ` for ${stage}${kept ? ", kept from an earlier run" : ""}`)),
    rows.length > 0 &&
      table(["Tool", "Total", ...names.map((name) => `${label(name)}\n×${weights[name]}`), "Estimate"], rows),
    excluded.length > 0 &&
      h(
        "details",
        null,
        h("summary", null, `${rows.length ? "" : "All "}${excluded.length} excluded`),
        table(
          ["Tool", "Why"],
          excluded.map((it) => [it.tool, withCode(it.excluded ?? "")]),
        ),
      ),
  );
}

/** @type {(decisions: Decision[]) => View} */
export function choices(decisions) {
  // A video that is opened again logs the same choices again.
  const distinct = new Map(decisions.map((it) => [JSON.stringify([it.stage, it.ranking]), it]));
  const cards = [...distinct.values()].flatMap((it) => (it.ranking ? [choice(it, it.ranking)] : []));
  return cards.length > 0 && section("Providers", h("div.stack", null, cards));
}

/** @type {(decisions: Decision[]) => View} */
export function costs(decisions) {
  const calls = decisions.flatMap(({ stage, choice, call }) =>
    call && choice !== "reused" ? [{ stage, ...call }] : [],
  );
  const rows = calls.map(({ stage, tool, about, estimate_usd: estimate, cost_usd: cost }) => [
    tool,
    stage,
    sceneOf(about) ?? "",
    money(estimate),
    money(cost),
  ]);
  return (
    rows.length > 0 &&
    section(
      `Cost of ${count(rows.length, "call")}`,
      h("div.card", null, table(["Tool", "Stage", "Scene", "Estimate", "Cost"], rows)),
    )
  );
}

/** The scene, counted from one, that a pointer into the film is in. @type {(pointer?: string) => number | undefined} */
export function sceneOf(pointer = "") {
  const index = /^\/scenes\/(\d+)/.exec(pointer)?.[1];
  return index === undefined ? undefined : Number(index) + 1;
}

/** @type {(decision: Decision) => string | undefined} */
function sentence({
  choice,
  reason = "",
  estimate_usd: usd = 0,
  by,
  verdict,
  faults = [],
  verb,
  retried_after: setbacks,
}) {
  if (setbacks?.length) return `retried after: ${setbacks.join("; ")}`;
  return {
    failed: `failed: ${reason}`,
    held: withoutCommand(reason),
    supplied: "supplied",
    admitted: usd ? `admitted at an estimate of ${money(usd)}` : undefined,
    directed: [`draft by ${by}: ${verdict}`, ...faults].join("; "),
    amended: `asked to ${verb}`,
  }[choice];
}

/** @type {(decisions: Decision[]) => View} */
export function events(decisions) {
  const rows = decisions.flatMap((it) => {
    const text = sentence(it);
    return text ? [[h("span.muted", null, clock(it.at)), it.stage, withCode(capital(text))]] : [];
  });
  return rows.length > 0 && section("History", h("div.card", null, table(["Time", "Stage", "Event"], rows)));
}
