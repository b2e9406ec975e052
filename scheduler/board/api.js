// The scheduler's HTTP API, and the parts of its answers that the board reads.

/** @typedef {"open" | "ok" | "waiting" | "failed" | "cancelled"} Status */
/** @typedef {{ $file: string }} FileRef */
/**
 * @typedef {{ id: string, name: string, pipeline: string, revision: number, submitted: number, results: number,
 *   sealed: boolean, led: boolean, preflight: boolean, rows_open: number, videos: Record<Status, number>,
 *   seconds_left: number | null, spent_usd: number, held_usd: number, budget_usd: number, holdback_usd: number,
 *   progress: { jobs_done: number, jobs_running: number, jobs_waiting: number, held_by: string | null } }} Batch
 * @typedef {{ reason: string, need: string, grant?: string, usd?: number }} Hold
 * @typedef {{ stage: string, asked: string, produces: unknown, review_focus: string[], given: Record<string, any>,
 *   draft: any, notes: string[] }} Question
 * @typedef {{ videos: { profile: string, file: FileRef }[], details: Record<string, FileRef>, film: FileRef | null,
 *   report: FileRef }} Package
 * @typedef {{ trace: string, stage?: string, problems?: { at?: string, message: string }[], holds?: Hold[],
 *   questions?: Question[], cost_usd?: number, package?: Package }} Line
 * @typedef {{ id: string, row: string, status: Status, line: Line | null }} Video
 * @typedef {{ status: Status, cause: string, videos: number }} Cause
 * @typedef {{ total: number, videos: Video[], causes: Cause[] }} Listing
 */

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 if nothing answered. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * A `File` is sent as it is, and any other body as JSON.
 * @type {(method: string, url: string, body?: unknown) => Promise<any>}
 */
export async function call(method, url, body) {
  const isJson = body !== undefined && !(body instanceof File);
  const request = isJson ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : { body };
  const response = await fetch(url, { method, ...request }).catch(() => {
    throw new ApiError("The scheduler does not answer.", 0);
  });
  // Without a session, the same address gives the form to sign in.
  if (response.status === 401) location.reload();
  if (response.ok) return response.status === 204 ? null : response.json();
  const fault = await response.json().catch(() => null);
  throw new ApiError(fault?.error ?? `The scheduler answered ${response.status}.`, response.status);
}

/** Leaves out what is empty. @type {(path: string, values?: Record<string, unknown>) => string} */
export function withQuery(path, values = {}) {
  const given = Object.entries(values).filter(([, value]) => value);
  return given.length ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : path;
}

/** @type {(path: string, query?: Record<string, unknown>) => Promise<any>} */
export const get = (path, query) => call("GET", withQuery(path, query));

/** @type {(batch: string) => string} */
export const batchUrl = (batch) => `/v1/batches/${encodeURIComponent(batch)}`;

/** @type {(file: FileRef, name: string) => string} */
export const fileUrl = (file, name) => `/v1/files/${encodeURIComponent(file.$file)}/${encodeURIComponent(name)}`;

/** @type {(batch: string, query: Record<string, unknown>) => Promise<Listing>} */
export const listVideos = (batch, query) => get(`${batchUrl(batch)}/videos`, query);

/** Gives the number of rows that changed. @type {(batch: string, verb: string, details?: object) => Promise<number>} */
export const amend = async (batch, verb, details = {}) =>
  (await call("POST", `${batchUrl(batch)}/${verb}`, details)).rows;

/**
 * Acts on the videos that have one cause.
 * @type {(batch: Batch, verb: string, cause: Cause, details?: object) => Promise<number>}
 */
export async function amendCause(batch, verb, { status, cause }, details = {}) {
  const ids = [];
  for (let total = 1; ids.length < total; ) {
    const page = await listVideos(batch.id, { status, cause, skip: ids.length, limit: 200 });
    ids.push(...page.videos.map((video) => video.id));
    total = page.videos.length ? page.total : 0;
  }
  let changed = 0;
  while (ids.length) changed += await amend(batch.id, verb, { ...details, rows: ids.splice(0, 1000) });
  return changed;
}

/** Every batch but the checks. @returns {Promise<Batch[]>} */
export async function allBatches() {
  /** @type {Batch[]} */
  const batches = [];
  for (let total = 1; batches.length < total; ) {
    const page = await get("/v1/batches", { skip: batches.length, limit: 100 });
    batches.push(...page.batches);
    total = page.batches.length ? page.total : 0;
  }
  return batches.filter((batch) => !batch.preflight);
}

/** It changes whenever a list of the batch's videos may have. @type {(batch: Batch) => string} */
export const stamp = (batch) => JSON.stringify([batch.revision, batch.results, batch.videos]);
