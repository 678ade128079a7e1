// Building the page. Text only ever becomes a text node, so a fighter's name can't be markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `el("button.main", {onclick}, "Do it")`. Attributes and children that are false or null are left out. */
export function el(kind, attributes = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  if (classes.length) node.classList.add(...classes);
  node.append(...present(children));
  return node;
}

/** Replace what `parent` holds. The keyboard's place passes to the new element with the same `data-key`. */
export function fill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...present(children));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function field(label, control) {
  return el("label", {}, label, control);
}

/** `pairs` are [value, words]. */
export function options(pairs, chosen) {
  return pairs.map(([value, words]) => el("option", { value, selected: value === chosen }, words));
}

export const RESULTS = { escaped: "Escaped", standoff: "Stand-off", held: "Held" };
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** For a screen reader. */
export function announce(text) {
  if (byId("spoken").textContent !== text) byId("spoken").textContent = text;
}
