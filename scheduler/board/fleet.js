// Workers, their backlog, and the providers that hold work up.

import { get } from "./api.js";
import { h } from "./dom.js";
import { clock, count, label, number } from "./format.js";
import { figure, heading, meter, section, statusMark, table, withCode } from "./parts.js";

/**
 * @typedef {{ led: boolean, workers: { name: string, slots: Record<string, number>, ready: string[] }[],
 *   classes: { class: string, slots: number, running: number, waiting: number }[],
 *   providers: { name: string, throttled_until: number | null, paused: string | null }[] }} Fleet
 */

/** @param {Fleet["classes"][number]} load */
function backlog({ class: name, slots, running, waiting }) {
  const busy = meter(`${running} of ${count(slots, "slot")} busy`, [
    ["open", running],
    ["free", Math.max(slots, 1) - running],
  ]);
  const queue =
    waiting && !slots
      ? statusMark("failed", `${number(waiting)} queued, and no worker takes them`)
      : `${count(waiting, "job")} queued`;
  return figure(
    label(name),
    [number(running), h("small", null, ` of ${count(slots, "slot")} busy`)],
    busy,
    h("p.muted", null, queue),
  );
}

/** @param {Fleet["workers"][number]} worker */
const workerRow = ({ name, slots, ready }) => [
  h("strong", null, name),
  Object.entries(slots)
    .map(([kind, amount]) => `${amount}\u00a0${kind}`)
    .join(", "),
  ready.length
    ? h("details", null, h("summary", null, count(ready.length, "tool")), h("p.muted", null, ready.join(", ")))
    : h("span.muted", null, "None"),
];

/** @param {Fleet["providers"][number]} provider */
const providerRow = ({ name, paused, throttled_until: until }) => [
  h("strong", null, name),
  paused ? statusMark("failed", "Paused") : statusMark("waiting", "Throttled"),
  paused ? withCode(paused) : until && `Until ${clock(until)}`,
];

/** @returns {import("./live.js").Page} */
export function fleetPage() {
  /** @type {Fleet} */
  let fleet;
  /** @type {(names: string[], rows: import("./dom.js").View[][], otherwise: string) => import("./dom.js").View} */
  const listed = (names, rows, otherwise) =>
    h("div.card", null, rows.length ? table(names, rows) : h("p.muted", null, otherwise));
  return {
    title: () => "Fleet",
    async load() {
      fleet = await get("/v1/fleet");
    },
    view: () => [
      heading("Fleet", count(fleet.workers.length, "worker")),
      !fleet.led && h("p.notice.failed", null, "No scheduler leads, so no jobs are handed out."),
      h("div.figures", null, fleet.classes.map(backlog)),
      section(
        "Workers",
        listed(
          ["Name", "Slots", "Set up"],
          fleet.workers.map(workerRow),
          "No worker is connected. Start one with reelmill worker.",
        ),
      ),
      section(
        "Providers",
        listed(["Name", "State", "Detail"], fleet.providers.map(providerRow), "No provider is throttled or paused."),
      ),
    ],
  };
}
