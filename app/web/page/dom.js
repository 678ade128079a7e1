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
  for (const { name, value } of fresh.attributes) if (name !== "style") old.setAttribute(name, value);
  old.onclick = fresh.onclick;
  patchChildren(old, fresh);
}

export function field(label, control, help = "") {
  return el("label", {}, label, control, help && el("span.help", {}, help));
}

export const button = (words, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, words);

/** `share` is null until the work can tell how far it has got. */
export function progress(words, share) {
  const done = share != null && ` ${Math.floor(100 * share)}%`;
  return el("label.progress", {}, el("span", {}, words, done), el("progress", { value: share }));
}

/** With − and +, since a phone's keyboard covers half the screen and may have no minus. */
export function stepper(label, name, value, min = null) {
  const box = el("input", { name, id: `number-${name}`, type: "number", step: 1, min, value, autocomplete: "off" });
  const step = (by, sign, words) =>
    el("button.repeats", { type: "button", "aria-label": `${label}: ${words}`, onclick: () => box.stepUp(by) }, sign);
  const caption = el("label", { for: box.id }, label);
  return el("div.stepper", {}, caption, step(-1, "−", "one less"), box, step(1, "+", "one more"));
}

export function healthBar({ hp, max_hp }) {
  const left = el("span");
  left.style.width = `${(100 * hp) / max_hp}%`;
  return el("span.health", {}, left);
}

/** Fill `node`, or hide it if there is nothing to show. */
export function show(node, ...children) {
  fill(node, children);
  node.hidden = !node.childNodes.length;
}

/** `pairs` are [value, words]. */
export function options(pairs, chosen) {
  return pairs.map(([value, words]) => el("option", { value, selected: value === chosen }, words));
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** For a screen reader. */
export function announce(text) {
  if (byId("spoken").textContent !== text) byId("spoken").textContent = text;
}

// What is typed in a box for a number replaces the number that was there.
document.addEventListener("focusin", ({ target }) => {
  if (target.matches?.("input[type=number], input[inputmode=numeric]")) target.select();
});
