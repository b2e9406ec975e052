// What a new batch would come to: its check, its price and its preview.

import { h } from "./dom.js";
import { capital, count, duration, money, number } from "./format.js";
import { figure, section, statusMark, table, withCode } from "./parts.js";

/** @import { View } from "./dom.js" */
/**
 * @typedef {{ sheet: string | null, row: number | null, columns: string[], file: string | null, at: string,
 *   message: string }} Finding
 * @typedef {{ rows: number, videos: number, seconds: number, cost_usd: number, problems: Finding[],
 *   stages: { stage: string, jobs: number, to_run: number, cost_usd: number }[] }} Plan
 * @typedef {{ id: string, reason: string | null, image: string | null }} Sheet
 */

const PROBLEMS_SHOWN = 50;

/** @param {Finding} finding */
function problem({ sheet, row, columns, file, at, message }) {
  const place = sheet ? [`${sheet}, row ${row}`, ...columns].join(", ") : [file, at].filter(Boolean).join(" ");
  return h("li", null, h("strong", null, place), h("p", null, withCode(capital(message))));
}

/** @type {(plan: Plan) => View} */
export function planView({ rows, videos, seconds, cost_usd: cost, problems, stages }) {
  const hidden = problems.length - PROBLEMS_SHOWN;
  const verdict = problems.length
    ? statusMark("failed", `${count(problems.length, "problem")}. A row that has one fails, and the others are made`)
    : statusMark("ok", `No problems in ${count(rows, "row")}`);
  const byStage = stages.map((it) => [it.stage, number(it.jobs), number(it.to_run), money(it.cost_usd)]);
  return h(
    "div.card.stack",
    null,
    h(
      "div.figures",
      null,
      figure("Videos", number(videos)),
      figure("Price", money(cost)),
      figure("Time", `about ${duration(Math.max(seconds, 1))}`),
    ),
    h("p", null, verdict),
    problems.length > 0 &&
      h(
        "ul.problems",
        { tabindex: 0 },
        problems.slice(0, PROBLEMS_SHOWN).map(problem),
        hidden > 0 && h("li.muted", null, `and ${number(hidden)} more`),
      ),
    byStage.length > 0 &&
      h("details", null, h("summary", null, "By stage"), table(["Stage", "Jobs", "To run", "Cost"], byStage)),
  );
}

/** @type {(sheets: Sheet[]) => View} */
export function previewView(sheets) {
  /** @param {Sheet} sheet */
  const picture = ({ id, reason, image }) =>
    h(
      "figure",
      null,
      image && h("img", { src: image, alt: `Frames of ${id}` }),
      h("figcaption", null, h("strong", null, id), reason && h("span.muted", null, " · ", withCode(reason))),
    );
  return section(
    "Preview",
    h("div.stack", null, sheets.length ? sheets.map(picture) : h("p.muted", null, "There is nothing to show yet.")),
  );
}
