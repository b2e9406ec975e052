// Pages describe what they show, and `patch` changes only what differs, so that playback, focus and typing survive a
// refresh. Strings become text nodes: nothing here parses markup.

/** @typedef {{ [event: `on${string}`]: ((event: any) => unknown) | undefined, [name: string]: unknown }} Props */
/** @typedef {{ tag: string, props: Props, children: View[] }} Tag */
/** @typedef {Tag | string | number | false | null | undefined | Views} View */
/** @typedef {View[]} Views */

/** @type {WeakMap<Node, Props>} */
const applied = new WeakMap();

/**
 * `tag` may carry classes, as in `p.muted`. The prop `key` follows an element through a list, and `--name` sets a CSS
 * variable.
 * @type {(tag: string, props?: Props | null, ...children: View[]) => Tag}
 */
export const h = (tag, props, ...children) => ({ tag, props: props ?? {}, children });

/** @type {(view: View) => (Tag | string)[]} */
function flatten(view) {
  if (Array.isArray(view)) return view.flatMap(flatten);
  if (view === false || view === null || view === undefined || view === "") return [];
  return [typeof view === "object" ? view : String(view)];
}

/** @type {(element: HTMLElement, name: string, value: unknown) => void} */
function set(element, name, value) {
  if (name.startsWith("--")) element.style.setProperty(name, String(value ?? ""));
  else if (name.startsWith("on") || ["value", "checked", "muted"].includes(name)) {
    if (Reflect.get(element, name) !== value) Reflect.set(element, name, value ?? null);
  } else if (value === false || value === null || value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : String(value));
}

/** @type {(element: HTMLElement, view: Tag, identity: string) => void} */
function update(element, { tag, props: { key, ...props }, children }, identity) {
  // A select needs its options before its value.
  patch(element, children);
  const classes = [...tag.split(".").slice(1), props.class].filter(Boolean).join(" ");
  /** @type {Props} */
  const now = { ...props, class: classes || null };
  const before = applied.get(element) ?? {};
  for (const name of Object.keys({ ...before, ...now })) {
    if (name !== "identity" && (before[name] !== now[name] || name === "value")) set(element, name, now[name]);
  }
  applied.set(element, { ...now, identity });
}

/** Makes the children of `parent` show `view`. @type {(parent: HTMLElement, view: View) => void} */
export function patch(parent, view) {
  /** @type {Map<unknown, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const identity = applied.get(node)?.identity ?? node.nodeName;
    spare.set(identity, [...(spare.get(identity) ?? []), node]);
  }
  const nodes = flatten(view).map((child) => {
    if (typeof child === "string") {
      const text = spare.get("#text")?.shift() ?? document.createTextNode("");
      if (text.nodeValue !== child) text.nodeValue = child;
      return text;
    }
    const identity = `${child.tag} ${child.props.key ?? ""}`;
    const element = spare.get(identity)?.shift() ?? document.createElement(child.tag.split(".")[0]);
    update(/** @type {HTMLElement} */ (element), child, identity);
    return element;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  nodes.forEach((node, index) => {
    // Moving an element takes its focus away, so its neighbours are moved instead.
    if (node.contains(document.activeElement)) {
      while (parent.childNodes[index] !== node) parent.append(parent.childNodes[index]);
    } else if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
