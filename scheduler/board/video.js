// One video: what it looks like, and how it came to be.

import { act, ask, reroll } from "./actions.js";
import { amend, batchUrl, fileUrl, get, stamp } from "./api.js";
import { choices, costs, events, sceneOf, stages } from "./decisions.js";
import { h } from "./dom.js";
import { capital, duration, label, money, shortName, withoutCommand } from "./format.js";
import { board, query } from "./live.js";
import {
  batchLink,
  changed,
  empty,
  heading,
  mediaOf,
  player,
  section,
  statusMark,
  videoLink,
  withCode,
} from "./parts.js";
import { prose, stressed } from "./prose.js";
import { questionCard } from "./question.js";

/** @import { Batch, Video } from "./api.js" */
/** @import { Decision } from "./decisions.js" */
/** @import { View } from "./dom.js" */
/**
 * @typedef {{ width: number, height: number, fps: number, quality: string, seconds: number,
 *   review: { name: string, passed: boolean, found: string }[] }} Measured
 */

/** @type {(trace: string) => View} */
function traceLink(trace) {
  const href = board.trace_url?.replace("{trace}", encodeURIComponent(trace)) ?? "";
  const id = h("code", null, trace);
  return /^https?:\/\//.test(href) ? h("a", { href, target: "_blank", rel: "noreferrer" }, id) : id;
}

/** @type {(video: Video, measured?: Measured) => View} */
function facts({ id, row, line }, measured) {
  const made = line?.package;
  const files = Object.entries(made ? { ...made.details, "report.json": made.report } : {});
  /** @type {[string, View][]} */
  const rows = [
    ["Length", measured && duration(measured.seconds)],
    [
      "Picture",
      measured && `${measured.width}×${measured.height}, ${Number(measured.fps.toFixed(3))} fps, ${measured.quality}`,
    ],
    ["Cost", money(line?.cost_usd ?? 0)],
    ["Row", row !== id && row],
    ["Trace", line && traceLink(line.trace)],
    [
      "Files",
      files.length > 0 && files.map(([name, file]) => h("a.file", { href: fileUrl(file, name), download: name }, name)),
    ],
  ];
  return h(
    "dl.facts",
    null,
    rows.map(([name, value]) => value && [h("dt", null, name), h("dd", null, value)]),
  );
}

/** @param {Measured} measured */
function checks({ review }) {
  const passed = review.filter((check) => check.passed).length;
  const rows = review.map(({ name, passed, found }) => [
    h("dt", null, statusMark(passed ? "ok" : "failed", capital(name))),
    h("dd", null, passed ? "" : "Failed: ", found),
  ]);
  return h(
    "details.checks",
    { open: true },
    h("summary", null, `Passed ${passed} of ${review.length} checks`),
    h("dl.facts", null, rows),
  );
}

/** @type {(batch: string, video: string, scenes: Record<string, any>[], decisions: Decision[]) => View} */
function storyboard(batch, video, scenes, decisions) {
  const bought = new Set(decisions.map((it) => sceneOf(it.call?.about)));
  const cards = scenes.map((scene, index) => {
    const words = [scene.value, scene.title, scene.text, scene.label, scene.subtitle].filter((it) =>
      ["string", "number"].includes(typeof it),
    );
    return h(
      "li.card",
      null,
      h(
        "p.between.muted",
        null,
        h("span", null, `${index + 1} · ${label(String(scene.type ?? "scene"))}`),
        Number(scene.seconds) > 0 && duration(Number(scene.seconds)),
      ),
      // A film does not give a file's format. Browsers tell them apart, except for SVG, which stays hidden.
      scene.type === "photo" &&
        scene.file?.$file &&
        h("img", {
          src: fileUrl(scene.file, "photo.jpg"),
          alt: "",
          loading: "lazy",
          onerror: ({ target }) => Object.assign(target, { hidden: true }),
        }),
      words.map((text, place) => h(place ? "p" : "h3", null, String(text))),
      typeof scene.say === "string" && h("p.said", null, "“", stressed(scene.say), "”"),
      bought.has(index + 1) &&
        h(
          "button.small",
          { "aria-label": `Reroll scene ${index + 1}`, onclick: () => reroll(batch, video, index + 1) },
          "Reroll",
        ),
    );
  });
  return section("Storyboard", h("ol.storyboard", null, cards));
}

/** @type {(batch: string, video: Video, index: number, hasCalls: boolean) => View} */
function actions(batch, video, index, hasCalls) {
  const { id, status, line } = video;
  const [rows, media] = [[id], mediaOf(video, index)];
  const cancel = async () => {
    if (await ask(`Cancel ${id}?`, "Retry opens it again.", "Cancel video"))
      await act(() => amend(batch, "cancel", { rows }), changed("Cancelled"));
  };
  const retry = () => act(() => amend(batch, "retry", { rows }), changed("Reopened"));
  return [
    (status === "open" || status === "waiting") && h("button", { key: "cancel", onclick: cancel }, "Cancel"),
    (status === "cancelled" || (status === "failed" && line?.stage !== undefined)) &&
      h("button", { key: "retry", onclick: retry }, "Retry"),
    hasCalls && status !== "open" && h("button", { key: "reroll", onclick: () => reroll(batch, id) }, "Reroll"),
    status === "waiting" && !line?.questions && h("a.button.primary", { href: `#/review?batch=${batch}` }, "Review"),
    media && h("a.button.primary", { href: media.src, download: media.name }, "Download"),
  ];
}

/** What stands in the player's place. @type {(batch: string, video: Video) => View} */
function obstacle(batch, video) {
  const { status, line } = video;
  if (status === "open") return empty("In progress", "Its stages show below as they end.");
  if (line?.questions) return line.questions.map((question) => questionCard(batch, video, question));
  const stage = line?.stage && [h("strong", null, label(line.stage)), ": "];
  return line?.problems?.map(({ at, message }) =>
    h(
      "p.notice",
      { class: status },
      stage,
      at && [h("code", null, at), " "],
      withCode(capital(withoutCommand(message))),
    ),
  );
}

/** @type {(batchId: string, id: string) => import("./live.js").Page} */
export function videoPage(batchId, id) {
  /** @type {{ batch: Batch, video: Video, decisions: Decision[], film: any, report: any }} */
  let state;
  let seen = "";
  return {
    title: () => id,
    async load() {
      /** @type {Batch} */
      const batch = await get(batchUrl(batchId));
      const now = stamp(batch) + (state?.video.status === "open" ? batch.progress.jobs_done : "");
      if (now === seen) return;
      /** @type {Video} */
      const video = await get(`${batchUrl(batchId)}/videos/${encodeURIComponent(id)}`).catch((error) => {
        // A row that makes several videos gives way to them when it ends.
        if (error.status === 404 && state?.video.status === "open")
          location.replace(batchLink(batchId, { search: id }));
        throw error;
      });
      if (video.status === "open" || JSON.stringify(video) !== JSON.stringify(state?.video)) {
        const made = video.line?.package;
        const [decisions, film, report] = await Promise.all([
          get(`${batchUrl(batchId)}/decisions`, { video: id }),
          made?.film && get(fileUrl(made.film, "film.json")),
          made && get(fileUrl(made.report, "report.json")),
        ]);
        state = { batch, video, decisions, film, report };
      }
      seen = now;
    },
    view() {
      const { batch, video, decisions, film, report } = state;
      const profiles = video.line?.package?.videos.map((it) => it.profile) ?? [];
      const index = Math.max(profiles.indexOf(query().profile), 0);
      const measured = report?.videos?.[index];
      const tabs = profiles.map((name, own) =>
        h(
          "a",
          {
            href: `${videoLink(batchId, id)}?profile=${encodeURIComponent(name)}`,
            "aria-current": own === index && "true",
          },
          name,
        ),
      );
      return [
        h(
          "nav.crumbs",
          { "aria-label": "Breadcrumb" },
          h("a", { href: "#/" }, "Batches"),
          h("a", { href: batchLink(batchId) }, shortName(batch.name)),
        ),
        heading(
          id,
          statusMark(video.status),
          actions(
            batchId,
            video,
            index,
            decisions.some((it) => it.call),
          ),
        ),
        profiles.length
          ? h(
              "div.screening",
              null,
              h("div.screen", null, player(video, index, "metadata")),
              h(
                "div.stack",
                null,
                tabs.length > 1 && h("nav.tabs", { "aria-label": "Profile" }, tabs),
                facts(video, measured),
                measured && checks(measured),
              ),
            )
          : h("div.stack", null, obstacle(batchId, video), video.line && facts(video)),
        Array.isArray(film?.scenes) && storyboard(batchId, id, film.scenes, decisions),
        stages(decisions),
        choices(decisions),
        costs(decisions),
        events(decisions),
        report?.direction &&
          section(
            "Direction",
            h(
              "details.card",
              null,
              h("summary", null, "What its pipeline reported"),
              h("div.prose.brief", null, prose(report.direction)),
            ),
          ),
      ];
    },
  };
}
