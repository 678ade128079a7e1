// Building the page. Text only ever becomes a text node, so a fighter's name can't be markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `el("button.main", {onclick}, "Do it")`. Attributes and children that are false or null are left out. */
export function el(kind, attributes = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  if (classes.length) node.classList.add(...classes);
  node.append(...present(children));
  return node;
}

/** The keyboard's place passes to the new element with the same `data-key`. */
function keepingFocus(parent, change) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  change();
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** Replace what `parent` holds. */
export function fill(parent, ...children) {
  keepingFocus(parent, () => parent.replaceChildren(...present(children)));
}

/** As `fill`, but what can stay is changed in place: a button that is replaced while it is pressed loses the tap. */
export function patch(parent, ...children) {
  keepingFocus(parent, () => patchChildren(parent, el("div", {}, children)));
}

function patchChildren(parent, model) {
  const [olds, news] = [[...parent.childNodes], [...model.childNodes]];
  for (const spare of olds.slice(news.length)) spare.remove();
  for (const [index, fresh] of news.entries()) {
    const old = olds[index];
    if (!old) parent.append(fresh);
    else if (old.nodeName !== fresh.nodeName || old.dataset?.key !== fresh.dataset?.key) old.replaceWith(fresh);
    else if (old.nodeType !== Node.TEXT_NODE) patchElement(old, fresh);
    else if (old.data !== fresh.data) old.data = fresh.data;
  }
}

function patchElement(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  old.onclick = fresh.onclick;
  patchChildren(old, fresh);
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
