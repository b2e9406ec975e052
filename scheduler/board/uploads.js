// The files of a batch that has not started, which the scheduler keeps as a draft.

import { call, withQuery } from "./api.js";

/** @typedef {[path: string, file: File]} Picked */

/** @type {(name: string) => boolean} */
const isWanted = (name) => !name.startsWith(".") && name !== "node_modules";

/** @type {(entry: FileSystemEntry) => Promise<Picked[]>} */
async function walk(entry) {
  if (!isWanted(entry.name)) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  // A folder is read a part at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return found;
    found.push(...(await Promise.all(entries.map(walk))).flat());
  }
}

/** @type {(files: Iterable<File>) => Picked[]} */
export const picked = (files) =>
  [...files]
    .map((file) => /** @type {Picked} */ ([file.webkitRelativePath || file.name, file]))
    .filter(([path]) => path.split("/").every(isWanted));

/** @type {(transfer: DataTransfer) => Promise<Picked[]>} */
export async function dropped(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length ? (await Promise.all(entries.map(walk))).flat() : picked(transfer.files);
}

export class Draft {
  /** The size of each file that has arrived, by path. @type {Map<string, number>} */
  files = new Map();
  /** Goes up with each upload, since a new file may have an old one's path. */
  version = 0;
  #url = "";

  async url() {
    this.#url ||= `/v1/drafts/${(await call("POST", "/v1/drafts")).id}`;
    return this.#url;
  }

  /** @param {Picked} picked */
  async add([path, file]) {
    await call("PUT", withQuery(`${await this.url()}/files`, { path }), file);
    this.files.set(path, file.size);
    this.version += 1;
  }

  /** @param {RegExp} pattern The shallowest come first. */
  matching(pattern) {
    return [...this.files.keys()]
      .filter((path) => pattern.test(path))
      .sort((a, b) => a.split("/").length - b.split("/").length || a.localeCompare(b));
  }

  /** Nobody waits for this, as it is also sent while the tab closes. */
  discard() {
    if (this.#url) fetch(this.#url, { method: "DELETE", keepalive: true }).catch(() => {});
  }
}
