// From files or a pipeline to a running batch.

import { ask, toast } from "./actions.js";
import { ApiError, allBatches, call, get } from "./api.js";
import { h } from "./dom.js";
import { planView, previewView } from "./estimate.js";
import { count, label, number, size } from "./format.js";
import { draw, messageOf } from "./live.js";
import { batchLink, empty, field, heading, PROFILES, section, withCode } from "./parts.js";
import { Draft, dropped, picked } from "./uploads.js";

/** @import { Props, View } from "./dom.js" */
/** @import { Picked } from "./uploads.js" */
/** @typedef {{ name: string, type: string, required: boolean, default: unknown, description: string }} Input */
/** @typedef {{ name: string, description: string, inputs: Input[] }} Pipeline */

const FILMS = /\.(ya?ml|json)$/i;
const SHEETS = /\.(csv|tsv|xlsx|jsonl|ndjson)$/i;
const FILES_SHOWN = 200;

const blank = () => ({
  draft: new Draft(),
  /** @type {Record<string, string>} */
  form: { file: "", rows: "", values: "", batch: "", quality: "standard", sample: "", budget: "" },
  /** @type {Record<string, string>} */
  inputs: {},
  /** @type {Set<string>} */
  profiles: new Set(),
  /** What is under way, in words. */
  busy: "",
  error: "",
  /** @type {{ of: string, plan: import("./estimate.js").Plan, sheets?: import("./estimate.js").Sheet[] } | undefined} */
  checked: undefined,
});

// Kept outside the page, so that a look at another page loses no upload.
let state = blank();
/** @type {Pipeline[]} */
let pipelines = [];
/** @type {Set<string>} */
let taken = new Set();

addEventListener("pagehide", (event) => event.persisted || state.draft.discard());

function clear() {
  state.draft.discard();
  state = blank();
  draw();
}

const readNames = async () => new Set((await allBatches()).map((batch) => batch.name));

/** The others are steps that pipelines call. @param {Pipeline} pipeline */
const isForPeople = ({ name, inputs }) =>
  !/^read-|-smoke$/.test(name) && !inputs.some((it) => it.required && ["film", "data"].includes(it.type));

const chosenPipeline = () => pipelines.find((it) => it.name === state.form.file);

function freeName() {
  const stem = (state.form.rows || state.form.file || "batch").replace(/^.*\/|\.\w+$/g, "");
  const first = `${stem}-${new Date().toLocaleDateString("sv")}`;
  let name = first;
  for (let next = 2; taken.has(name); next++) name = `${first}-${next}`;
  return name;
}

/** All that the check depends on. */
function settings() {
  const { form, inputs, profiles } = state;
  const typed = form.values
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => [line.split("=")[0].trim(), line.split("=").slice(1).join("=").trim()]);
  const own = (chosenPipeline()?.inputs ?? [])
    .filter(({ name }) => inputs[name])
    .map(({ name }) => [name, inputs[name]]);
  const profile = profiles.size ? [...profiles] : undefined;
  return {
    file: form.file,
    rows: form.rows || undefined,
    set: Object.fromEntries([...own, ...typed]),
    profile,
    quality: form.quality,
  };
}

const signature = () => JSON.stringify([settings(), state.draft.version]);

/** @type {(verb: string) => Promise<any>} */
async function send(verb) {
  const { batch, sample, budget } = state.form;
  const limits = verb === "start" && {
    sample: sample ? Number(sample) : undefined,
    budget_usd: budget ? Number(budget) : undefined,
  };
  return call("POST", `${await state.draft.url()}/${verb}`, {
    ...settings(),
    batch: batch.trim() || freeName(),
    ...limits,
  });
}

/** @type {(busy: string) => void} */
function announce(busy) {
  state.busy = busy;
  draw();
}

/** @type {(work: () => Promise<unknown>) => Promise<void>} */
async function attempt(work) {
  if (state.busy) return toast("Wait for what is under way to finish.");
  state.error = "";
  await work().catch((error) => {
    state.error = messageOf(error);
    // A scheduler that restarts forgets its drafts.
    if (error instanceof ApiError && error.status === 404)
      Object.assign(state, { draft: new Draft(), checked: undefined });
  });
  announce("");
  if (state.error) document.querySelector(".outcome [role=alert]")?.scrollIntoView({ block: "nearest" });
}

/** @type {(files: Picked[] | Promise<Picked[]>) => Promise<void>} */
const upload = (files) =>
  attempt(async () => {
    const [{ draft, form }, all] = [state, await files];
    for (const [index, file] of all.entries()) {
      announce(`Uploading ${file[0]} (${number(index + 1)} of ${number(all.length)})…`);
      await draft.add(file);
    }
    const films = draft.matching(/(?<!(^|\/)config)\.ya?ml$/i);
    form.file ||= films.find((path) => /(^|\/)film\./.test(path)) ?? films[0] ?? "";
    form.rows ||= draft.matching(SHEETS).find((path) => all.some(([own]) => own === path)) ?? "";
  });

const check = () =>
  attempt(async () => {
    state.checked = undefined;
    announce("Checking…");
    state.checked = { of: signature(), plan: await send("plan") };
    announce("Drawing the preview…");
    state.checked.sheets = (await send("preview")).sheets;
  });

const start = () =>
  attempt(async () => {
    announce("Starting…");
    taken = await readNames();
    const name = state.form.batch.trim();
    if (
      taken.has(name) &&
      !(await ask(`Revise ${name}?`, "A batch has this name already. Its rows are replaced by these.", "Revise"))
    )
      return;
    const { batch } = await send("start");
    location.assign(batchLink(batch));
    clear();
  });

/** Ties a control to an entry of `values`. @type {(values: Record<string, string>, name: string) => Props} */
const bound = (values, name) => ({
  value: values[name] ?? "",
  oninput: ({ target }) => {
    values[name] = target.value;
    draw();
  },
});

/** @type {(values: string[]) => View} */
const options = (values) => values.map((value) => h("option", { key: value, value }, value));

/** @type {(name: string, values: string[]) => View} */
const choices = (name, values) => [h("option", { value: "" }, name), options(values)];

function filesView() {
  const files = [...state.draft.files];
  /** @type {(name: string, props: Props) => View} */
  const picker = (name, props) => {
    /** @param {{ target: HTMLInputElement }} event */
    const onchange = ({ target }) => {
      upload(picked(target.files ?? []));
      // Otherwise the same file, once corrected, could not be picked again.
      target.value = "";
    };
    return h("label.button", null, name, h("input.unseen", { type: "file", onchange, ...props }));
  };
  const rows = files
    .slice(0, FILES_SHOWN)
    .map(([path, bytes]) => h("li.between", null, h("span.name", null, path), h("span.muted", null, size(bytes))));
  return [
    h(
      "div.drop",
      null,
      h("p.muted", null, "Drop a film with its sheet and media, or their whole folder"),
      h(
        "div.actions",
        null,
        picker("Choose files", { multiple: true }),
        picker("Choose a folder", { webkitdirectory: true }),
      ),
    ),
    files.length > 0 &&
      h(
        "ul.files",
        { tabindex: 0, "aria-label": count(files.length, "uploaded file") },
        rows,
        files.length > FILES_SHOWN && h("li.muted", null, `and ${number(files.length - FILES_SHOWN)} more`),
      ),
  ];
}

/** @param {Input} input */
function inputView({ name, type, description, default: usual }) {
  const props = bound(state.inputs, name);
  const placeholder = typeof usual === "object" ? "" : String(usual);
  if (type === "file")
    return field(
      label(name),
      h("select", props, choices(state.draft.files.size ? "None" : "Upload it above", state.draft.matching(/./))),
      description,
    );
  if (type === "bool")
    return field(label(name), h("select", props, choices(`Default (${placeholder})`, ["true", "false"])), description);
  const hint = [
    description,
    { files: "Uploaded paths or URLs, with ; between them", list: "With ; between the items" }[type],
  ]
    .filter(Boolean)
    .join(". ");
  return field(
    label(name),
    type === "number"
      ? h("input", { ...props, type, step: "any", placeholder })
      : h("textarea", { ...props, rows: 1, placeholder }),
    withCode(hint),
  );
}

function sourceView() {
  const { form, draft } = state;
  const [pipeline, films] = [chosenPipeline(), draft.matching(FILMS)];
  const inputs = pipeline?.inputs ?? [];
  const sources = [
    h("option", { value: "" }, "Choose…"),
    films.length > 0 && h("optgroup", { key: "own", label: "Your files" }, options(films)),
    h("optgroup", { label: "Pipelines" }, options(pipelines.map((it) => it.name))),
  ];
  const values = h("textarea", { ...bound(form, "values"), rows: 2, placeholder: "name=value" });
  return [
    field("Film or pipeline", h("select", { ...bound(form, "file"), required: true }, sources), pipeline?.description),
    field(
      "Sheet",
      h("select", bound(form, "rows"), choices("None: make one video", draft.matching(SHEETS))),
      pipeline && "Its columns give the inputs that you leave empty.",
    ),
    inputs.filter((it) => it.required).map(inputView),
    h(
      "details",
      null,
      h("summary", null, "More inputs"),
      h(
        "div.stack",
        null,
        inputs.filter((it) => !it.required).map(inputView),
        field("Values for every row", values, "One on each line. script=@script.md reads an uploaded file."),
      ),
    ),
  ];
}

function settingsView() {
  const { form, profiles } = state;
  /** @param {string} name */
  const chip = (name) => {
    const onchange = () => {
      if (!profiles.delete(name)) profiles.add(name);
      draw();
    };
    return h(
      "label.chip",
      null,
      h("input.unseen", { type: "checkbox", checked: profiles.has(name), onchange }),
      h("i", { "--ratio": PROFILES[name] }),
      name,
    );
  };
  return [
    h(
      "div.pair",
      null,
      field(
        "Name",
        h("input", { ...bound(form, "batch"), placeholder: freeName() }),
        taken.has(form.batch.trim()) && "This revises the batch of that name.",
      ),
      field("Quality", h("select", bound(form, "quality"), options(["draft", "standard", "best"]))),
      field(
        "Sample",
        h("input", { ...bound(form, "sample"), type: "number", min: 1, placeholder: "None" }),
        "Rows to approve first",
      ),
      field(
        "Budget",
        h("input", { ...bound(form, "budget"), type: "number", min: 0, step: "any", placeholder: "The scheduler's" }),
        "In US dollars, for the batch",
      ),
    ),
    h(
      "fieldset",
      null,
      h("legend", null, "Profiles", h("span.muted", null, " in place of the film's")),
      h("div.chips", null, Object.keys(PROFILES).map(chip)),
    ),
  ];
}

function outcomeView() {
  const { checked, busy, error } = state;
  const isCurrent = checked?.of === signature();
  return h(
    "div.outcome",
    null,
    section(
      "Check and price",
      h(
        "div.stack",
        null,
        h(
          "div.actions",
          null,
          h("button", { value: "check", class: !isCurrent && "primary" }, "Check and preview"),
          h(
            "button",
            { value: "start", class: isCurrent && "primary", disabled: !isCurrent || Boolean(busy) },
            "Start batch",
          ),
          h("span.muted.name", { role: "status" }, busy || (checked && !isCurrent && "Changed since this check")),
        ),
        error && h("p.notice.failed", { role: "alert" }, withCode(error)),
        checked
          ? planView(checked.plan)
          : !error &&
              empty(
                "Nothing is spent until you start",
                "The check finds every bad cell, prices the batch and draws a few of its frames.",
              ),
      ),
    ),
    checked?.sheets && previewView(checked.sheets),
  );
}

/** @returns {import("./live.js").Page} */
export function newBatchPage() {
  let isRead = false;
  /** @type {Props} */
  const handlers = {
    onsubmit: (event) => {
      event.preventDefault();
      return event.submitter?.value === "start" ? start() : check();
    },
    ondragover: (event) => {
      if (event.dataTransfer.types.includes("Files")) event.preventDefault();
    },
    ondrop: (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      upload(dropped(event.dataTransfer));
    },
  };
  const startOver = async () =>
    (await ask("Start over?", "The uploaded files and these settings are discarded.", "Discard")) && clear();
  return {
    title: () => "New batch",
    async load() {
      if (isRead) return;
      pipelines = (await get("/v1/pipelines")).pipelines.filter(isForPeople);
      taken = await readNames();
      isRead = true;
    },
    view: () => [
      heading(
        "New batch",
        "One video for each row of a sheet, or from a topic or a recording",
        state.draft.files.size > 0 &&
          h("button.quiet", { disabled: Boolean(state.busy), onclick: startOver }, "Start over"),
      ),
      h(
        "form.composer",
        handlers,
        h(
          "div",
          null,
          section("Files", h("div.stack", null, filesView())),
          section("What to make", h("div.stack", null, sourceView())),
          section("Settings", h("div.stack", null, settingsView())),
        ),
        outcomeView(),
      ),
    ],
  };
}
