// A director's draft, of any schema, as something to read.

import { h } from "./dom.js";
import { label } from "./format.js";

/** @import { View } from "./dom.js" */

const HEADINGS = ["title", "heading", "speaker"];
const BODIES = ["say", "text", "claim"];

/** @type {(value: unknown) => boolean} */
export const isBlank = (value) =>
  value === null || value === undefined || value === "" || (typeof value === "object" && !Object.keys(value).length);

/** Scripts stress words between two stars. @type {(text: string) => View} */
export const stressed = (text) =>
  text.split(/\*\*(.+?)\*\*/).map((part, index) => (index % 2 ? h("strong", null, part) : part));

/** @type {(value: any) => View} */
export function prose(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object" || value === null) {
    const text = String(value ?? "");
    return /^https?:\/\/\S+$/.test(text)
      ? h("a", { href: text, target: "_blank", rel: "noreferrer" }, text)
      : stressed(text);
  }
  if (value.$file) return "a file";
  if (Array.isArray(value)) {
    if (value.some((item) => typeof item === "object"))
      return h(
        "ol",
        null,
        value.map((item) => h("li", null, prose(item))),
      );
    return value.map((item, index) => [index > 0 && " · ", prose(item)]);
  }
  const entries = Object.entries(value).filter(([, item]) => !isBlank(item));
  /** @type {(names: string[]) => [string, any][]} */
  const take = (names) => entries.filter(([name, item]) => names.includes(name) && typeof item === "string");
  // What a scene shows heads what is said over it.
  const headings = take(value.say ? [...HEADINGS, "text"] : HEADINGS);
  const bodies = take(BODIES).filter((entry) => !headings.includes(entry));
  const rest = entries.filter((entry) => !headings.includes(entry) && !bodies.includes(entry));
  const lists = rest.filter(([, item]) => Array.isArray(item) && typeof item[0] === "object");
  /** @type {(entry: [string, any]) => View} */
  const fact = ([name, item]) => h("div", null, h("dt", null, label(name)), h("dd", null, prose(item)));
  const facts = rest.filter((entry) => !lists.includes(entry));
  return [
    headings.map(([, text]) => h("h4", null, text)),
    bodies.map(([, text]) => h("p", null, stressed(text))),
    facts.length > 0 && h("dl", null, facts.map(fact)),
    lists.map(([name, items]) => [lists.length > 1 && h("h5", null, label(name)), prose(items)]),
  ];
}
