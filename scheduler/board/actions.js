// Asks before an action, and says what came of it.

import { amend } from "./api.js";
import { byId, h, patch } from "./dom.js";
import { messageOf, refresh } from "./live.js";
import { changed, field, withCode } from "./parts.js";

/** @import { View } from "./dom.js" */

let timer = 0;
let isActing = false;

/** @type {(message: string, isError?: boolean) => void} */
export function toast(message, isError = false) {
  patch(byId("toast"), h("p", { class: isError && "error" }, withCode(message)));
  clearTimeout(timer);
  timer = setTimeout(() => patch(byId("toast"), null), isError ? 12000 : 5000);
}

/**
 * Gives the values of `fields`, or null if dismissed.
 * @type {(title: string, text: string, verb: string, fields?: View) => Promise<Record<string, string> | null>}
 */
export function ask(title, text, verb, fields) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("dialog"));
  const back = h("button", { type: "button", onclick: () => dialog.close() }, "Back");
  const buttons = h("div.actions", null, back, h("button.primary", { value: "yes" }, verb));
  dialog.replaceChildren();
  patch(
    dialog,
    h("form", { method: "dialog" }, h("h2", { id: "dialog-title" }, title), h("p.muted", null, text), fields, buttons),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      const values = [...new FormData(dialog.querySelector("form") ?? undefined)];
      resolve(dialog.returnValue ? Object.fromEntries(values.map(([name, value]) => [name, String(value)])) : null);
    };
  });
}

/**
 * One at a time, so that a double click does not buy twice.
 * @type {<T>(work: () => Promise<T>, report: (result: T) => string) => Promise<void>}
 */
export async function act(work, report) {
  if (isActing) return;
  isActing = true;
  document.body.classList.add("busy");
  try {
    toast(report(await work()));
  } catch (error) {
    toast(messageOf(error), true);
  }
  await refresh();
  isActing = false;
  document.body.classList.remove("busy");
}

/** @type {(name: string, required: boolean) => View} */
export const noteField = (name, required) => field(name, h("textarea", { name: "note", rows: 3, required }));

/** @type {(what: string, send: (details: object) => Promise<number>) => Promise<void>} */
export async function reject(what, send) {
  const given = await ask(
    `Reject ${what}?`,
    "What you reject is cancelled. Retry opens it again.",
    "Reject",
    noteField("Why (optional)", false),
  );
  if (given) await act(() => send({ note: given.note || undefined }), changed("Rejected"));
}

/** @type {(batch: string, video: string, scene?: number) => Promise<void>} */
export async function reroll(batch, video, scene) {
  const what = scene ? `scene ${scene} of ${video}` : video;
  if (!(await ask(`Reroll ${what}?`, "What providers made for it is made anew, and paid for again.", "Reroll"))) return;
  await act(
    () => amend(batch, "reroll", { rows: [video], scene }),
    (rows) => (rows ? `Rerolling ${what}.` : `There is nothing to reroll: no provider made any of ${what}.`),
  );
}
