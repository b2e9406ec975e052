// A director stage that waits: its draft to read, edit, send back or approve.

import { act, ask, noteField, reject, toast } from "./actions.js";
import { amend, batchUrl, get } from "./api.js";
import { h } from "./dom.js";
import { label } from "./format.js";
import { draw, messageOf, refresh } from "./live.js";
import { changed, field, statusMark, videoLink, withCode } from "./parts.js";
import { isBlank, prose } from "./prose.js";

/** @import { Question, Video } from "./api.js" */
/** @import { View } from "./dom.js" */
/** @typedef {{ draft?: any, text?: string, faults?: string }} Edit Field by field in `draft`, or whole in `text`. */

/** Kept outside the page, so that a look at another page loses no edit. @type {Map<string, Edit>} */
const edits = new Map();
/** @type {Map<string, { skill: string, schema: unknown }>} */
const briefs = new Map();

/**
 * A box for each text that `original` has. Typing changes `holder`, its copy.
 * @type {(holder: any, original: any, place?: string) => View}
 */
function textFields(holder, original, place = "") {
  return Object.entries(holder).map(([key, value]) => {
    const name = Array.isArray(holder)
      ? `${place.replace(/s$/, "")} ${Number(key) + 1}`
      : [place, key].filter(Boolean).join(" · ");
    if (typeof value === "object" && value) return textFields(value, original?.[key], name);
    /** @param {{ target: HTMLTextAreaElement }} event */
    const oninput = ({ target }) => Reflect.set(holder, key, target.value);
    return (
      typeof value === "string" &&
      original?.[key] !== "" &&
      field(label(name), h("textarea", { rows: 1, value, oninput }))
    );
  });
}

/** Text that is not JSON goes as it is: a script may be Markdown. @type {(edit: Edit) => unknown} */
function artifactOf({ draft, text }) {
  if (text === undefined) return draft;
  return /^\s*\{/.test(text) ? JSON.parse(text) : text;
}

/** @type {(batch: string, video: Video, question: Question, key: string, edit: Edit) => View} */
function editor(batch, video, { stage, draft, produces }, key, edit) {
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      await amend(batch, "answer", { rows: [video.id], stage, artifact: artifactOf(edit) });
      toast(`Sent the ${stage} of ${video.id}.`);
      edits.delete(key);
    } catch (error) {
      edit.faults = `${error instanceof SyntaxError ? "This is not JSON: " : ""}${messageOf(error)}`;
    }
    await refresh();
  };
  /** @type {(next?: Edit) => void} */
  const become = (next) => {
    if (next) edits.set(key, next);
    else edits.delete(key);
    draw();
  };
  const hint =
    produces === "script" && !draft
      ? "Markdown or JSON. A line that starts with # is the title."
      : "JSON that fits the stage's schema.";
  const whole = h("textarea.whole", {
    rows: 8,
    required: true,
    value: edit.text,
    oninput: ({ target }) => Object.assign(edit, { text: target.value }),
  });
  return h(
    "form.stack",
    { onsubmit },
    edit.text === undefined ? textFields(edit.draft, draft) : field(`Your ${stage}`, whole, hint),
    edit.faults && h("p.notice.failed", { role: "alert" }, withCode(edit.faults)),
    h(
      "div.actions",
      null,
      h("button.primary", null, draft ? "Save and continue" : "Send"),
      edit.text === undefined &&
        h(
          "button",
          { key: "json", type: "button", onclick: () => become({ text: JSON.stringify(edit.draft, null, 2) }) },
          "Edit as JSON",
        ),
      draft && h("button.quiet", { type: "button", onclick: () => become() }, "Discard changes"),
    ),
  );
}

/** @type {(batch: string, video: Video, question: Question, key: string) => View} */
function brief(batch, video, { stage, given, notes, review_focus: focus }, key) {
  const shown = Object.entries(given).filter(([, value]) => typeof value !== "object" && !isBlank(value));
  const full = briefs.get(key);
  const ontoggle = async () => {
    if (briefs.has(key)) return;
    try {
      const { questions } = await get(`${batchUrl(batch)}/questions`, { video: video.id });
      briefs.set(
        key,
        questions.find((/** @type {Question} */ it) => it.stage === stage),
      );
      draw();
    } catch (error) {
      toast(messageOf(error), true);
    }
  };
  /** @type {(title: string, items: string[]) => View} */
  const list = (title, items) =>
    items.length > 0 && [
      h("h5", null, title),
      h(
        "ul",
        null,
        items.map((item) => h("li", null, withCode(item))),
      ),
    ];
  return h(
    "aside",
    null,
    list("Notes", notes),
    list("Look for", focus),
    shown.length > 0 && [h("h5", null, "Asked for"), h("div.prose.brief", null, prose(Object.fromEntries(shown)))],
    h(
      "details",
      { ontoggle },
      h("summary", null, "Skill and schema"),
      h("pre", { tabindex: 0 }, full ? `${full.skill}\n\n${JSON.stringify(full.schema, null, 2)}` : "Loading…"),
    ),
  );
}

/** A plan gives each scene's first sentence by number, and a reader wants its words. @param {Question} question */
function withNarration({ draft, given }) {
  /** @type {{ text: string }[] | undefined} */
  const sentences = given.script?.sentences;
  if (!Array.isArray(sentences) || !Array.isArray(draft?.scenes)) return draft;
  /** @type {(scene: any, index: number) => object} */
  const narrated = ({ sentence, ...scene }, index) => {
    const own = sentence ? sentences.slice(sentence - 1, (draft.scenes[index + 1]?.sentence ?? Infinity) - 1) : [];
    return own.length ? { say: `“${own.map((it) => it.text).join(" ")}”`, ...scene } : { sentence, ...scene };
  };
  return { ...draft, scenes: draft.scenes.map(narrated) };
}

/** @type {(batch: string, video: Video, question: Question) => View} */
export function questionCard(batch, video, question) {
  const { stage, draft, given } = question;
  const [key, rows] = [`${batch}/${video.id}/${question.asked}`, [video.id]];
  if (!draft && !edits.has(key)) edits.set(key, { text: "" });
  const edit = edits.get(key);
  const isGate = Boolean(video.line?.holds?.some((hold) => hold.need === "approval"));
  const startEdit = () => {
    edits.set(key, typeof draft === "string" ? { text: draft } : { draft: structuredClone(draft) });
    draw();
  };
  const sendBack = async () => {
    const asked = await ask(
      `Send back the ${stage}`,
      "Its director revises the draft, which then waits here again.",
      "Send back",
      noteField("What should change", true),
    );
    if (asked)
      await act(
        () => amend(batch, "reroll", { rows, stage, note: asked.note }),
        (sent) => (sent ? "Sent back." : "There is nothing to send back: no director wrote this draft."),
      );
  };
  const buttons = h(
    "div.actions",
    null,
    isGate &&
      h(
        "button.primary",
        { onclick: () => act(() => amend(batch, "approve", { rows }), changed("Approved")) },
        "Approve",
      ),
    h("button", { onclick: startEdit }, "Edit"),
    isGate && h("button", { onclick: sendBack }, "Send back"),
    isGate &&
      h(
        "button.quiet",
        { onclick: () => reject(video.id, (note) => amend(batch, "reject", { ...note, rows })) },
        "Reject",
      ),
  );
  // A plan makes little sense without the words that it is for.
  const script =
    given.script?.sections &&
    h(
      "details",
      { open: !draft },
      h("summary", null, "The script"),
      h("div.prose", null, prose({ title: given.script.title, sections: given.script.sections })),
    );
  return h(
    "article.card.question",
    { key },
    h(
      "header.between",
      null,
      h("h3", null, h("a", { href: videoLink(batch, video.id) }, video.id)),
      statusMark("waiting", `${label(stage)} ${isGate ? "to approve" : "to write"}`),
    ),
    h(
      "div.stack",
      null,
      script,
      edit
        ? editor(batch, video, question, key, edit)
        : [h("div.prose", null, prose(withNarration(question))), buttons],
    ),
    brief(batch, video, question, key),
  );
}
