// Thumbnails that play under the pointer or the focus.

import { h } from "./dom.js";
import { capital, money, withoutCommand } from "./format.js";
import { draw } from "./live.js";
import { mediaOf, statusMark, videoLink, withCode } from "./parts.js";

/** @import { Video } from "./api.js" */

/** The link of the one tile that has a video element. */
let playing = "";

/** @type {(link: string) => void} */
function play(link) {
  playing = link;
  draw();
}

addEventListener("hashchange", () => {
  playing = "";
});

/** @type {(batch: string, video: Video, usual: number) => import("./dom.js").View} */
function tile(batch, video, usual) {
  const [media, href] = [mediaOf(video), videoLink(batch, video.id)];
  const stage = video.line?.questions?.[0]?.stage;
  const reason = stage ? `its ${stage} is in Review` : video.line?.problems?.[0]?.message;
  const picture = media
    ? [
        media.poster && h("img", { src: media.poster, alt: "", loading: "lazy" }),
        playing === href &&
          h("video", { muted: true, src: media.src, autoplay: true, loop: true, playsinline: true, tabindex: -1 }),
      ]
    : h("div.slate", null, statusMark(video.status), reason && h("p", null, withCode(capital(withoutCommand(reason)))));
  const stop = () => playing === href && play("");
  const cost = video.line?.cost_usd;
  return h(
    "a.tile",
    {
      key: video.id,
      href,
      class: video.status,
      "--ratio": media?.ratio ?? usual,
      onpointerenter: (event) => event.pointerType === "mouse" && play(href),
      onfocus: (event) => event.target.matches(":focus-visible") && play(href),
      onpointerleave: stop,
      // A blur also comes in the middle of a patch that removes the tile.
      onblur: () => queueMicrotask(stop),
    },
    h("div.frame", null, picture),
    h(
      "p.between",
      null,
      h("span.name", { title: video.id }, video.id),
      cost ? h("span.muted", null, money(cost)) : null,
    ),
  );
}

/**
 * Videos of one shape stand in columns, and those of several in rows of one height.
 * @type {(batch: string, videos: Video[]) => import("./dom.js").View}
 */
export function grid(batch, videos) {
  const ratios = videos.flatMap((video) => mediaOf(video)?.ratio ?? []);
  const usual = ratios[0] ?? 16 / 9;
  const shape = ratios.some((ratio) => ratio !== usual) ? "mixed" : usual < 1 && "tall";
  return h(
    "div.grid",
    { class: shape },
    videos.map((video) => tile(batch, video, usual)),
  );
}
