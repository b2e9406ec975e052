// Numbers, times and names as people read them.

/** @type {(value: number) => string} */
export const number = (value) => value.toLocaleString("en");

/** @type {(amount: number, noun: string) => string} */
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** A single call may cost a fraction of a cent. @type {(usd: number) => string} */
export const money = (usd) =>
  usd.toLocaleString("en", { style: "currency", currency: "USD", maximumFractionDigits: usd < 0.1 ? 4 : 2 });

/** @type {(seconds: number) => string} */
export function duration(seconds) {
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 59.5) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @type {(ms: number) => string} */
export const clock = (ms) => new Date(ms).toLocaleTimeString();

/** @type {(ms: number) => string} */
export function ago(ms) {
  const seconds = (Date.now() - ms) / 1000;
  if (seconds < 60) return "just now";
  if (seconds < 3570) return `${duration(seconds)} ago`;
  return new Date(ms).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** A batch's default name is its files' whole paths. @type {(name: string) => string} */
export const shortName = (name) =>
  name
    .split(" + ")
    .map((part) => (part.startsWith("/") ? part.slice(part.lastIndexOf("/") + 1) : part))
    .join(" + ");

/** A file's name at the start keeps its case. @type {(text: string) => string} */
export const capital = (text) => (/^\S*[./]\w/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));

/** @type {(name: string) => string} */
export const label = (name) => capital(name.replaceAll("_", " "));

/** Reasons end with a command to type, where the board has a button. @type {(reason: string) => string} */
export const withoutCommand = (reason) =>
  reason.replace(/; ((run )?`reelmill (approve|answer|retry|status)\b[^;|]*|raise it with --budget)$/, "");

/** @type {(bytes: number) => string} */
export const size = (bytes) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${number(Number((bytes / 1e6).toFixed(1)))} MB`;
